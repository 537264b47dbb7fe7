"""Rust's `use` and `mod`, and the files that its paths stand for."""

import re
import tomllib
from collections.abc import Iterator
from posixpath import basename, join, normpath
from typing import Any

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

# A path may be written out in full where it is used.
_ANYWHERE = ""
_CRATE_ROOTS = ("lib.rs", "main.rs")
_FOLDER_MODULES = ("mod.rs", *_CRATE_ROOTS)


def _use(declaration: Node) -> Iterator[Binding]:
    argument = declaration.child_by_field_name("argument")
    for path, alias in _paths(argument, ()) if argument else ():
        if path[-1:] == ("self",):
            path = path[:-1]
        # Above an inline module is its own file.
        if path[:1] == ("super",) and _is_in_module(declaration):
            path = ("self", *path[1:])
        if path:
            yield Binding(alias or path[-1], "::".join(path[:-1]), () if path[-1] == WILDCARD else path[-1:])


def _paths(node: Node, prefix: Chain) -> Iterator[tuple[Chain, str]]:
    if node.type == "use_list":
        for child in node.named_children:
            if not child.is_extra:
                yield from _paths(child, prefix)
    elif listed := node.child_by_field_name("list"):
        yield from _paths(listed, prefix + _segments(node.child_by_field_name("path")))
    elif alias := node.child_by_field_name("alias"):
        yield prefix + _segments(node.child_by_field_name("path")), text_of(alias)
    else:
        yield prefix + _segments(node), ""


def _segments(path: Node | None) -> Chain:
    return tuple(filter(None, "".join(text_of(path).split()).split("::")))


def _is_in_module(node: Node) -> bool:
    parent = node.parent
    return parent is not None and (parent.type == "mod_item" or _is_in_module(parent))


def _locate(files: Files, importer: str, module: str, chain: Chain) -> Iterator[Place]:
    path = (*filter(None, module.split("::")), *chain)
    file: str | None = importer
    taken = 0
    while file and taken < len(path) - 1:
        following = files.once(_step, file, path[taken], "" if taken else "first")
        if following is None:
            break
        file, taken = following, taken + 1
    if file and taken:
        yield Place(file, path[taken:])
    elif module and files.once(_names_itself, importer, path[0]):
        yield Place(importer, path)


def _step(files: Files, file: str, segment: str, is_first: str) -> str | None:
    """The file that one segment of a path leads to."""
    if segment == "self":
        return file
    if segment == "super":
        return _module_at(files, folder_of(_children_folder(file)))
    if segment == "crate":
        roots = (join(folder, name) for folder in folders_round(file) for name in _CRATE_ROOTS)
        return file if basename(file) in _CRATE_ROOTS else next(filter(files.has, roots), None)
    child = _module_at(files, join(_children_folder(file), segment))
    if child is None and is_first:
        return files.once(_crates, folder_of(file)).get(segment)
    return child


def _names_itself(files: Files, file: str, name: str) -> bool:
    """As in `use Colour::*`, or `use inner::f` for an inline module."""
    return re.search(rf"\b(?:enum|mod) +{re.escape(name)}\b", files.text(file)) is not None


def _children_folder(file: str) -> str:
    return folder_of(file) if basename(file) in _FOLDER_MODULES else file.removesuffix(".rs")


def _module_at(files: Files, folder: str) -> str | None:
    for file in (f"{folder}.rs", *(join(folder, name) for name in _FOLDER_MODULES)):
        if basename(file) in files.names(folder_of(file)):
            return file
    return None


def _crates(files: Files, folder: str) -> dict[str, str]:
    """By name, the root file of the package's own library and of each that it has by a path."""
    crates: dict[str, str] = {}
    for above in folders_round(join(folder, "_")):
        crates = files.once(_crates_in_manifest, above) | crates
    return crates


def _crates_in_manifest(files: Files, folder: str) -> dict[str, str]:
    try:
        manifest = tomllib.loads(files.text(join(folder, "Cargo.toml")))
    except tomllib.TOMLDecodeError:
        return {}
    folders = {str(_table(manifest, "package").get("name")): folder}
    for holder in (manifest, _table(manifest, "workspace")):
        listed = _table(holder, "dev-dependencies") | _table(holder, "dependencies")
        for name in listed:
            if path := _table(listed, name).get("path"):
                folders[name] = join(folder, str(path))
    roots = {name.replace("-", "_"): normpath(join(path, "src/lib.rs")) for name, path in folders.items()}
    return {name: root for name, root in roots.items() if files.has(root)}


def _table(holder: dict[str, Any], key: str) -> dict[str, Any]:
    value = holder.get(key)
    return value if isinstance(value, dict) else {}


REFERENCES = References(
    modules=Modules(
        keyword=re.compile(rb"use\b"),
        readers={"use_declaration": _use},
        locate=_locate,
        offers=re.compile(
            r"\b(?:fn|struct|enum|union|trait|type|mod|macro_rules!|(?:const|static)(?: +(?:fn|mut|ref))?) +(\w+)"
            r"|^\s*(?:pub\S* +)?use +([^;]*)",
            re.MULTILINE,
        ),
        forwards=re.compile(r"\bpub\S* +use [^;]*\*"),
        implicit=(_ANYWHERE,),
    ),
    labelled=("field_initializer", "field_pattern"),
    interpolated=re.compile(rb"(?<!\{)\{([A-Za-z_]\w*)[:}]"),
    binders=("let_declaration", "let_condition", "for_expression", "closure_parameters"),
    selves=("self", "Self"),
    supers=(),
    implicit_self=False,
    initialisers=(),
    preambles={"inner_attribute_item": re.compile(rb"#!\s*\[\s*(?:cfg\s*\(|no_std)")},
)
