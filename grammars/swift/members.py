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
    others = [node for each in _bindings(definition.shared) if each[0] != definition.node for node in each]
    own = next(each for each in _bindings(definition.shared) if each[0] == definition.node)
    # In `var a, b: Int` the type is both's.
    kept = ("type_annotation",) if len(own) == 1 else ()
    separators = [child for child in definition.shared.children if child.type in (",", ";")]
    return Extent(found.parts, [node for node in others if node.type not in kept] + separators)


def context(definition: Definition, form: Form) -> None:
    node = definition.shared or definition.node
    settings.conditions(node, form)
    body = node.parent
    owner = body.parent if body and body.type in _BODIES else None
    if body is None or owner is None:
        return
    if any(child.type == "extension" for child in owner.children):
        for child in owner.children:
            is_specialised = child.type == "user_type" and b"<" in form.text(child)
            if is_specialised or child.type in ("modifiers", "type_constraints"):
                form.node(child)
    elif node.type == "enum_entry":
        inherited = next((child for child in owner.children if child.type == "inheritance_specifier"), None)
        if inherited and form.text(inherited).rstrip(b"0123456789") in _NUMERIC:
            settings.implicit_value(definition.node, body, _cases, form)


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
