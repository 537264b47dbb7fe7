"""Go's imports, and the folders that its packages stand for."""

import re
from collections.abc import Iterator
from posixpath import join

from tree_sitter import Node

from moorline.grammars.go.declarations import entries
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
_MODULE = re.compile(r'^\s*module\s+"?([^\s"]+)', re.MULTILINE)
_VERSION = re.compile(r"[/.]v\d+$")


def _import(declaration: Node) -> Iterator[Binding]:
    for spec in entries(declaration):
        if path := text_of(spec.child_by_field_name("path"))[1:-1]:
            customary = _VERSION.sub("", path).rpartition("/")[2].removeprefix("go-").removesuffix("-go")
            name = text_of(spec.child_by_field_name("name")) or customary
            yield Binding(WILDCARD if name == "." else name, path)


def _locate(files: Files, importer: str, module: str, chain: Chain) -> Iterator[Place]:
    is_own = module == _OWN_PACKAGE
    folder = folder_of(importer) if is_own else files.once(_package_folder, importer, module)
    if folder is None:
        return
    sees_tests = is_own and importer.endswith("_test.go")
    for name in files.names(folder):
        file = join(folder, name)
        if name.endswith(".go") and file != importer and (sees_tests or not name.endswith("_test.go")):
            yield Place(file, chain)


def _package_folder(files: Files, importer: str, path: str) -> str | None:
    for folder in folders_round(importer):
        declared = _MODULE.search(files.text(join(folder, "go.mod")))
        if declared is None:
            continue
        # Other modules of the repository are usually named after their folders too.
        repository = declared[1].removesuffix(f"/{folder}")
        for prefix, root in ((declared[1], folder), (repository, "" if repository != declared[1] else folder)):
            if f"{path}/".startswith(f"{prefix}/"):
                return join(root, path[len(prefix) + 1 :]).rstrip("/")
    return None


REFERENCES = References(
    modules=Modules(
        keyword=re.compile(rb"import\b"),
        readers={"import_declaration": _import},
        locate=_locate,
        offers=re.compile(
            r"\bfunc *(?:\([^()]*\) *)?(\w+)|\b(?:type|var|const)(?: +(\w+(?:, *\w+)*)| *\(((?:.|\n(?!\)))*+))"
        ),
        implicit=(_OWN_PACKAGE,),
        scattered_methods=True,
    ),
    labelled=("field_declaration",),
    binders=("short_var_declaration", "range_clause"),
    first_binders=("parameter_declaration", "variadic_parameter_declaration", "var_spec", "const_spec"),
    selves=(),
    supers=(),
    implicit_self=False,
    initialisers=("init",),
    preambles={"comment": re.compile(rb"//go:build |// ?\+build ")},
)
