"""Kotlin's names and spans, where the grammar leaves a declaration in pieces."""

from collections.abc import Iterator

from tree_sitter import Node

from moorline.grammars.rules import Definition, Extent, Form
from moorline.grammars.shared.curly import hanging

_COMMENTS = ("line_comment", "multiline_comment")


def outline(definitions: list[Definition], root: Node, source: bytes) -> Iterator[Definition]:
    def text(node: Node) -> str:
        return source[node.start_byte : node.end_byte].decode()

    for definition in definitions:
        node = definition.node
        if node.type == "companion_object":
            name = next((text(child) for child in node.children if child.type == "type_identifier"), None)
            # Members of a companion without a name are written as the class's own.
            scope = definition.scope if name else (node.start_byte, node.start_byte)
            yield definition._replace(name=(name or "Companion",), scope=scope)
            continue
        definition = definition._replace(name=(definition.name[0].strip("`"),))
        yield definition
        if (receiver := node.child_by_field_name("receiver")) and node.parent == root:
            owner = text(receiver).partition("<")[0].strip("? ")
            if owner.replace(".", "").isidentifier():
                # An extension answers to both names. This one must not fall in the other's scope.
                start = node.start_byte
                yield definition._replace(name=(*owner.split("."), *definition.name), scope=(start - 1, start - 1))


def extent(definition: Definition, found: Extent, source: bytes) -> Extent:
    node = definition.node
    parts = list(found.parts)
    before = node.prev_sibling
    while before is not None and (before.type in _COMMENTS or _is_stray_annotation(before)):
        if before.type not in _COMMENTS:
            parts.insert(0, before)
        before = before.prev_sibling
    after = node.next_sibling if node.type == "property_declaration" else None
    while after is not None and after.type in ("getter", "setter", *_COMMENTS):
        if after.type not in _COMMENTS:
            parts.append(after)
        after = after.next_sibling
    return hanging.extent(definition, found._replace(parts=parts), source)


def context(definition: Definition, form: Form) -> None:
    body = definition.node.parent
    if body and body.parent and body.parent.type == "companion_object":
        form.token(b"companion")


def _is_stray_annotation(node: Node) -> bool:
    """The grammar may read `@Suppress("x")` before a declaration as an annotated expression `("x")`."""
    if node.type != "prefix_expression" or node.children[0].type != "annotation":
        return False
    first, last = node.children[0], node.children[-1]
    return _is_stray_annotation(last) or (last.type == "parenthesized_expression" and last.start_byte == first.end_byte)
