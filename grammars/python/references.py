"""Python's imports, and the files that its module names stand for."""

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

_MODULE_FILES = ("/__init__.py", ".py", "/__init__.pyi", ".pyi")


def _import(statement: Node) -> Iterator[Binding]:
    for name, alias in _imported(statement):
        package = name.partition(".")[0]
        yield Binding(alias, name) if alias else Binding(package, package)


def _import_from(statement: Node) -> Iterator[Binding]:
    module = "".join(text_of(statement.child_by_field_name("module_name")).split())
    if any(child.type == "wildcard_import" for child in statement.children):
        yield Binding(WILDCARD, module)
    for name, alias in _imported(statement):
        yield Binding(alias or name, module, (name,))


def _imported(statement: Node) -> Iterator[tuple[str, str]]:
    for node in statement.children_by_field_name("name"):
        yield text_of(node.child_by_field_name("name") or node), text_of(node.child_by_field_name("alias"))


def _locate(files: Files, importer: str, module: str, chain: Chain) -> Iterator[Place]:
    name = module.lstrip(".")
    segments = name.split(".") if name else []
    if dots := len(module) - len(name):
        roots = folders_round(importer)[dots - 1 : dots]
    else:
        roots = files.once(_roots, folder_of(importer), segments[0]) if segments else []
    for root in roots:
        # The chain may start with submodules, and its last name is never one.
        for taken in reversed(range(max(len(chain), 1))):
            if file := files.once(_module_file, "/".join(filter(None, (root, *segments, *chain[:taken])))):
                yield Place(file, chain[taken:])
                return


def _roots(files: Files, folder: str, package: str) -> list[str]:
    """The folders that are likely to be on the path, and that hold the package."""
    roots = []
    for above in folders_round(join(folder, "_")):
        if above and files.has(join(above, "__init__.py")):
            continue
        # The last three are the layouts of a repository with several distributions.
        project = package.replace("_", "-")
        for inner in ("", "src", "lib", f"{project}/src", project, f"{package}/src"):
            root = join(above, inner).rstrip("/")
            if not {package, f"{package}.py"}.isdisjoint(files.names(root)):
                roots.append(root)
    return roots


def _module_file(files: Files, path: str) -> str | None:
    candidates = ((path + ending).lstrip("/") for ending in _MODULE_FILES)
    return next(filter(files.has, candidates), None)


REFERENCES = References(
    modules=Modules(
        keyword=re.compile(rb"import\b"),
        readers={"import_statement": _import, "import_from_statement": _import_from},
        locate=_locate,
        offers=re.compile(r"\b(?:def|class|type) +(\w+)|^([\w, ]++)[:=]|\bimport\b *(\([^)]*|.*)", re.MULTILINE),
        forwards=re.compile(r"import(?<!\wimport) *\*"),
    ),
    member_nodes=("attribute",),
    labelled=("keyword_argument",),
    binders=("assignment", "for_statement", "for_in_clause", "as_pattern_target", "typed_parameter"),
    first_binders=("default_parameter", "typed_default_parameter", "named_expression"),
    selves=("self", "cls"),
    supers=("super",),
    implicit_self=False,
    initialisers=("__init__", "__new__", "__post_init__"),
)
