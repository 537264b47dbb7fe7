"""The type that an `impl` lends its name from, and what an item takes from the item round it."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache

from tree_sitter import Node

from moorline.grammars.rules import Definition, Extent, Form, Role
from moorline.grammars.rust import declared

_WRAPPED = ("generic_type", "reference_type", "pointer_type", "scoped_type_identifier", "dynamic_type")
_ITEM_LISTS = ("source_file", "declaration_list")
_REPR = re.compile(rb"#\s*\[\s*repr\s*\(")
_MACRO = re.compile(rb"^[ \t]*(macro_rules!)\s*(\w+)", re.MULTILINE)
_CONDITION = re.compile(rb"#\s*\[\s*cfg\s*\(")
_INERT = re.compile(rb"#\s*\[\s*(?:cfg_attr\s*\(.*,\s*)?(?:allow|expect|warn|deny|forbid|doc|rustfmt)\b", re.DOTALL)


def outline(definitions: list[Definition], root: Node, source: bytes) -> Iterator[Definition]:
    for each in definitions:
        if each.node.type == "token_tree":
            yield from declared.definitions(each.node, statics_only=not _stands_for_items(each.node))
        elif each.role is Role.SCOPE:
            yield each._replace(name=_type_name(each.node.child_by_field_name("type")))
        elif each.name == ("_",):
            yield each._replace(name=(), role=Role.SCOPE)
        else:
            yield each._replace(name=(each.name[0][2:],)) if each.name[0].startswith("r#") else each


def _stands_for_items(arguments: Node) -> bool:
    """Within a function, a macro such as `quote!` may hold code that is only data."""
    holder = arguments.parent.parent if arguments.parent else None
    if holder is not None and holder.type == "expression_statement":
        holder = holder.parent
    return holder is not None and holder.type in _ITEM_LISTS


def extent(definition: Definition, found: Extent, source: bytes) -> Extent:
    return declared.extent(definition.node) if definition.node.type == "identifier" else found


def context(definition: Definition, form: Form) -> None:
    node = definition.node
    # A later macro shadows an earlier one of the same name, so these may not be reordered.
    namesakes = _macros(form.source).get(definition.name[-1], []) if node.type == "macro_definition" else []
    if count := bisect_left(namesakes, node.start_byte):
        form.token(b"shadows %d" % count)
    body = node.parent
    owner = body.parent if body else None
    _write_containers(node, form)
    if node.type == "identifier":
        declared.write_context(node, form)
    elif owner is not None and node.type == "enum_variant" and (implied := _discriminants(owner).get(node.id)):
        base, offset = implied
        if base is not None:
            form.node(base)
        form.token(b"+%d" % offset)


def _write_containers(item: Node, form: Form) -> None:
    """When each module round it is compiled, and the header of an `impl` or `extern` block, which is no symbol."""
    node = item
    while parent := node.parent:
        node = parent
        if node.type == "mod_item":
            parts = [each for each in _attributes(node) if _CONDITION.match(form.text(each))]
        elif node.type in ("impl_item", "foreign_mod_item"):
            parts = [each for each in _attributes(node) if not _INERT.match(form.text(each))] + _header(node)
        else:
            continue
        for part in parts:
            form.node(part)


def _header(block: Node) -> list[Node]:
    """An inherent impl's bounds are left out, so that a method may move between a type's impls."""
    if block.type == "impl_item" and not block.child_by_field_name("trait"):
        return block.children_by_field_name("type")
    return block.children[:-1]


@lru_cache(maxsize=1)
def _macros(source: bytes) -> dict[str, list[int]]:
    """By name, where each definition starts."""
    starts: dict[str, list[int]] = {}
    for found in _MACRO.finditer(source):
        starts.setdefault(found[2].decode(), []).append(found.start(1))
    return starts


@lru_cache(maxsize=1)
def _discriminants(enum: Node) -> dict[int, tuple[Node | None, int]]:
    """By node id, the last explicit value and the distance from it. Empty unless the enum shows that values matter."""
    body = enum.child_by_field_name("body")
    variants = [child for child in body.named_children if child.type == "enum_variant"] if body else []
    values = [variant.child_by_field_name("value") for variant in variants]
    if not any(values) and not any(_REPR.match(each.text or b"") for each in _attributes(enum)):
        return {}
    implied: dict[int, tuple[Node | None, int]] = {}
    base, start = None, 0
    for at, (variant, value) in enumerate(zip(variants, values, strict=True)):
        if value is None:
            implied[variant.id] = (base, at - start)
        else:
            base, start = value, at
    return implied


def _attributes(item: Node) -> Iterator[Node]:
    before = item.prev_sibling
    while before is not None and (before.type == "attribute_item" or before.type.endswith("_comment")):
        if before.type == "attribute_item":
            yield before
        before = before.prev_sibling


def _type_name(node: Node | None) -> tuple[str, ...]:
    """`Ring` for `&mut crate::Ring<T>`. A type without a name, such as `[T]`, goes by its text."""
    if node is not None and node.type == "bounded_type":
        return _type_name(node.child(0))
    while node is not None and node.type in _WRAPPED:
        node = node.child_by_field_name("type") or node.child_by_field_name("name") or node.child_by_field_name("trait")
    text = b"".join((node.text or b"").split()).decode() if node else ""
    return (text.replace(",)", ")"),) if text else ()
