"""Swift's names and spans. One `let` or `case` may declare several names, with no node for each."""

from collections.abc import Iterator

from tree_sitter import Node

from moorline.grammars.rules import Definition, Extent, Form, Role
from moorline.grammars.shared.curly import hanging, settings

_NUMERIC = (b"Int", b"UInt", b"Float", b"Double", b"CGFloat", b"CInt")
_BODIES = ("class_body", "enum_class_body")


def outline(definitions: list[Definition], root: Node, source: bytes) -> Iterator[Definition]:
    def text(node: Node) -> str:
        return source[node.start_byte : node.end_byte].decode().strip("`")

    for definition in definitions:
        node = definition.node
        if definition.name:
            yield definition._replace(name=(definition.name[0].strip("`"),))
        elif definition.role is Role.VALUE:
            for first, *rest in _bindings(node):
                scope = (first.start_byte, (rest or [first])[-1].end_byte)
                yield from (Definition((text(name),), first, Role.VALUE, scope, node) for name in _bound(first))
        elif name := node.child_by_field_name("name") or next(iter(_bound(node)), None):
            path = text(name).partition("<")[0].split(".") if definition.role is Role.SCOPE else [text(name)]
            yield definition._replace(name=tuple(path))


def extent(definition: Definition, found: Extent, source: bytes) -> Extent:
    # The grammar ends a declaration before a second trailing closure that starts a line.
    if (after := found.parts[-1].next_named_sibling) and after.is_error:
        found = hanging.extent(definition, found, source)
    if definition.shared is None:
        return found
    return Extent(found.parts, _other_bindings(definition.node, definition.shared))


def _other_bindings(name: Node, declaration: Node) -> list[Node]:
    bindings = _bindings(declaration)
    others = [node for binding in bindings if binding[0] != name for node in binding]
    if [name] in bindings:
        # In `var a, b: Int` the type is both's.
        others = [node for node in others if node.type != "type_annotation"]
    return others + [child for child in declaration.children if child.type in (",", ";")]


def context(definition: Definition, form: Form) -> None:
    node = definition.shared or definition.node
    settings.conditions(node, form)
    body = node.parent
    if body is None or body.type not in _BODIES or body.parent is None:
        return
    header = body.parent.children
    if any(child.type == "extension" for child in header):
        _write_extension(header, form)
    elif node.type == "enum_entry" and _has_numbers(header, form):
        settings.implicit_value(definition.node, body, _cases, form)


def _write_extension(header: list[Node], form: Form) -> None:
    for child in header:
        is_specialised = child.type == "user_type" and b"<" in form.text(child)
        if is_specialised or child.type in ("modifiers", "type_constraints"):
            form.node(child)


def _has_numbers(header: list[Node], form: Form) -> bool:
    raw_type = next((child for child in header if child.type == "inheritance_specifier"), None)
    return raw_type is not None and form.text(raw_type).rstrip(b"0123456789") in _NUMERIC


def _bindings(declaration: Node) -> list[list[Node]]:
    """The children from each name to the next comma."""
    bindings: list[list[Node]] = []
    is_open = False
    for child in declaration.children:
        if child.type in (",", ";"):
            is_open = False
        elif is_open:
            bindings[-1] += [] if child.is_extra and not child.is_error else [child]
        elif child.type in ("pattern", "simple_identifier"):
            bindings.append([child])
            is_open = True
    return bindings


def _bound(node: Node) -> list[Node]:
    if node.type == "simple_identifier":
        return [node]
    return [name for child in node.children if child.type in ("pattern", "simple_identifier") for name in _bound(child)]


def _cases(body: Node) -> Iterator[tuple[Node, Node | None]]:
    for entry in body.named_children:
        if entry.type == "enum_entry":
            for name, *rest in _bindings(entry):
                yield name, rest[-1] if rest else None
