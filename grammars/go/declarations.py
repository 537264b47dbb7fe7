"""The names that a declaration holds, the share of it that each one has, and what `iota` gives it."""

import re
from collections.abc import Iterator
from functools import lru_cache

from tree_sitter import Node

from moorline.grammars.rules import Definition, Extent, Form, Role

KEYWORDED = ("const_declaration", "var_declaration", "type_declaration")
_SPECS = ("const_spec", "var_spec", "type_spec", "type_alias")
_IOTA = re.compile(rb"\biota\b")


def entries(declaration: Node) -> list[Node]:
    """Its specs and comments, whether or not parentheses group them."""
    return [
        entry
        for child in declaration.named_children
        for entry in (child.named_children if child.type.endswith("_spec_list") else [child])
    ]


def outline(definitions: list[Definition], root: Node, source: bytes) -> Iterator[Definition]:
    for each in definitions:
        node = each.node
        if node.type in _SPECS and (parent := node.parent) and parent.end_byte == node.end_byte:
            # Outside a group, the keyword and any directive above it are part of the definition.
            each = each._replace(shared=parent)
        if node.type == "method_declaration":
            yield each._replace(name=(*_type_name(node.child_by_field_name("receiver")), *each.name))
        elif each.role is not Role.VALUE:
            yield each
        elif names := _names(node):
            yield from (each._replace(name=(_text(name),)) for name in names if name.text != b"_")
        elif embedded := _type_name(node.child_by_field_name("type")):
            yield each._replace(name=embedded)


def extent(definition: Definition, found: Extent, source: bytes) -> Extent:
    return Extent(found.parts, _others(definition)) if definition.role is Role.VALUE else found


def context(definition: Definition, form: Form) -> None:
    spec = definition.node
    if definition.role is not Role.VALUE or spec.type == "field_declaration":
        return
    group = spec.parent if spec.type == "const_spec" else None
    position, model = _constants(group).get(spec.id, (0, spec)) if group else (0, spec)
    values = _own_values(definition, _values(model), form)
    if model != spec:
        for node in (*model.children_by_field_name("type"), *values):
            form.node(node)
    if group and any(_IOTA.search(form.text(value)) and _has_iota(value) for value in values):
        form.token(b"iota %d" % position)


def _own_values(definition: Definition, values: list[Node], form: Form) -> list[Node]:
    """Where one call gives several names their values, this writes which result is the definition's."""
    names = [_text(name) for name in _names(definition.node)]
    column = names.index(definition.name[-1])
    if len(values) == len(names):
        return [values[column]]
    if values:
        form.token(b"result %d of %d" % (column, len(names)))
    return values


@lru_cache(maxsize=1)
def _constants(group: Node) -> dict[int, tuple[int, Node]]:
    """By node id, each spec's `iota` and the spec whose values it has or repeats."""
    found: dict[int, tuple[int, Node]] = {}
    model = None
    for spec in group.named_children:
        if spec.type == "const_spec":
            if model is None or spec.child_by_field_name("value"):
                model = spec
            found[spec.id] = (len(found), model)
    return found


def _has_iota(node: Node) -> bool:
    return node.text == b"iota" or any(_has_iota(child) for child in node.named_children)


def _others(definition: Definition) -> list[Node]:
    spec = definition.node
    names, values = _names(spec), _values(spec)
    if len(names) < 2:
        return []
    own = [_text(name) for name in names].index(definition.name[-1])
    omit = names[:own] + names[own + 1 :] + [child for child in spec.children if child.type == ","]
    if len(values) == len(names) and (listed := spec.child_by_field_name("value")):
        omit += [child for child in listed.children if child != values[own]]
    return omit


def _names(spec: Node) -> list[Node]:
    return [name for name in spec.children_by_field_name("name") if name.type.endswith("identifier")]


def _values(spec: Node) -> list[Node]:
    listed = spec.child_by_field_name("value")
    return [value for value in listed.named_children if value.type != "comment"] if listed else []


def _type_name(node: Node | None) -> tuple[str, ...]:
    """The bare name in a receiver or an embedded field: `Cache` for `(c *pkg.Cache[K])`."""
    while node is not None and node.type != "type_identifier":
        inner = node.child_by_field_name("type") or node.child_by_field_name("name")
        node = inner or next((child for child in node.named_children if child.type != "comment"), None)
    return (_text(node),) if node else ()


def _text(node: Node) -> str:
    return (node.text or b"").decode()
