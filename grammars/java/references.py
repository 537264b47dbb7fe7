"""Java's imports, and the files that its types stand in."""

import re
from collections.abc import Iterator
from posixpath import join

from tree_sitter import Node

from moorline.grammars.references import (
    WILDCARD,
    Binding,
    Chain,
    Files,
    Modules,
    Place,
    References,
    folder_of,
    folders_round,
    text_of,
)

_OWN_PACKAGE = "."
_NO_PACKAGE = ""
_PACKAGE = re.compile(r"^\s*package\s+([\w.]+)\s*;", re.MULTILINE)
_SOURCES = "src/main/java"


def _import(declaration: Node) -> Iterator[Binding]:
    kinds = {child.type: child for child in declaration.named_children}
    name = "".join(text_of(kinds.get("scoped_identifier") or kinds.get("identifier")).split())
    if "asterisk" in kinds:
        yield Binding(WILDCARD, name)
    else:
        owner, _, last = name.rpartition(".")
        yield Binding(last, owner, (last,))


def _locate(files: Files, importer: str, module: str, chain: Chain) -> Iterator[Place]:
    own_package = files.once(_package, importer)
    name = (*filter(None, (own_package if module == _OWN_PACKAGE else module).split(".")), *chain)
    # By custom a package is in lower case, so the first capital starts the type that names the file.
    at = next((at for at, segment in enumerate(name) if segment[0].isupper()), None)
    if at is None:
        return
    folders = [folder_of(importer)] if module == _OWN_PACKAGE and at == len(name) - len(chain) else []
    folders += [join(root, *name[:at]) for root in files.once(_source_roots, folder_of(importer), own_package)]
    for folder in folders:
        if f"{name[at]}.java" in files.names(folder):
            yield Place(join(folder, f"{name[at]}.java"), name[at:])
            return


def _package(files: Files, file: str) -> str:
    declared = _PACKAGE.search(files.text(file))
    return declared[1] if declared else ""


def _source_roots(files: Files, folder: str, package: str) -> list[str]:
    """The importer's own, then those of the projects round it and beside it."""
    own = folder.removesuffix(package.replace(".", "/")).rstrip("/")
    roots = [own]
    for above in folders_round(own):
        for project in (above, *(join(above, name) for name in files.names(above) if "." not in name)):
            if "src" in files.names(project):
                roots.append(join(project, _SOURCES))
    return list(dict.fromkeys(roots))


REFERENCES = References(
    modules=Modules(
        keyword=re.compile(rb"import\b"),
        readers={"import_declaration": _import},
        locate=_locate,
        offers=re.compile(r"\b(?:class|interface|enum|record) +(\w+)"),
        implicit=(_OWN_PACKAGE, _NO_PACKAGE),
    ),
    labelled=("element_value_pair",),
    binders=("enhanced_for_statement", "catch_formal_parameter"),
    supers=("super",),
    initialisers=("static",),
)
