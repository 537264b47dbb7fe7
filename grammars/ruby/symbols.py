"""Ruby's names, what a definition spans, and the visibility that it gets from the lines around it."""

from collections.abc import Iterator
from functools import lru_cache

from tree_sitter import Node

from moorline.grammars.ruby.heredocs import bodies_after
from moorline.grammars.rules import Definition, Extent, Form, Role

_SECTIONS = (b"private", b"protected", b"public", b"module_function")
_MODIFIERS = (*_SECTIONS, b"private_constant", b"private_class_method", b"public_class_method")


def outline(found: list[Definition], root: Node, source: bytes) -> Iterator[Definition]:
    for each in found:
        if each.node.type == "call":
            yield from _declared(each)
        else:
            yield each._replace(name=tuple(part.strip().lstrip(":") for part in each.name[0].split("::") if part))


def extent(definition: Definition, found: Extent, source: bytes) -> Extent:
    """With modifiers such as `private def`, a Sorbet signature and heredocs. A magic comment speaks for the file."""
    node = definition.node if definition.role is Role.VALUE else _statement(definition)
    while (parent := node.parent) and parent.type in ("if_modifier", "unless_modifier") and parent.children[0] == node:
        node = parent
    before = node.prev_named_sibling
    while before is not None and before.type == "comment":
        before = before.prev_named_sibling
    signature = [before] if before is not None and _method(before) == b"sig" else []
    return Extent([*signature, node, *bodies_after(node, source)], [*found.omit, *_other_targets(definition)])


def visibility(definition: Definition, form: Form) -> None:
    node = _statement(definition)
    body = node.parent
    if body is None or body.type not in ("body_statement", "program"):
        return
    sections, named = _visibilities(body)
    if body.parent is not None and body.parent.type == "singleton_class":
        form.token(b"singleton")
    elif (call := body.parent and body.parent.parent) and _method(call) == b"class_methods":
        # As in a Rails concern.
        form.token(b"singleton")
    is_method = definition.node.type == "method" or definition.shared is not None
    if is_method and sections.get(node.id, b"public") != b"public":
        form.token(sections[node.id])
    for modifier in named.get(definition.name[-1].encode(), ()):
        form.token(modifier)


def _other_targets(definition: Definition) -> list[Node]:
    """In `A, B = 1, 2`, all but the definition's own name and value."""
    left, right = definition.node.children[0:1], definition.node.children[-1:]
    if not left or left[0].type != "left_assignment_list" or right[0].type != "right_assignment_list":
        return []
    names, values = left[0].children, right[0].children
    texts = [name.text for name in names]
    is_paired = len(names) == len(values) and not any((each.text or b"*")[:1] in b"*#" for each in (*names, *values))
    if not is_paired or texts.count(name := definition.name[-1].encode()) != 1:
        return []
    return [each for side in (names, values) for at, each in enumerate(side) if at != texts.index(name)]


def _declared(call: Definition) -> Iterator[Definition]:
    macro, names = _method(call.node) or b"", _names(call.node)
    if macro.startswith(b"attr_"):
        for node, name in names:
            yield Definition((name.decode(),), node, Role.SYMBOL, node.byte_range, call.node)
    elif names:
        yield call._replace(name=(names[0][1].decode(),))


def _statement(definition: Definition) -> Node:
    node = definition.shared or definition.node
    while (parent := node.parent) and parent.type == "argument_list" and parent.parent:
        node = parent.parent
    return node


def _method(node: Node) -> bytes | None:
    method = node.child_by_field_name("method") if node.type == "call" else None
    return method.text if method else None


def _names(call: Node) -> list[tuple[Node, bytes]]:
    arguments = call.child_by_field_name("arguments")
    listed = (
        item
        for each in (arguments.children if arguments else ())
        for item in (each.children if each.type in ("array", "symbol_array") else (each,))
    )
    literals = [each for each in listed if each.type in ("simple_symbol", "bare_symbol", "string")]
    return [(each, (each.text or b"").strip(b":'\"")) for each in literals]


@lru_cache(maxsize=8)
def _visibilities(body: Node) -> tuple[dict[int, bytes], dict[bytes, list[bytes]]]:
    """The section that each statement is in, and the modifiers applied by name."""
    sections: dict[int, bytes] = {}
    named: dict[bytes, list[bytes]] = {}
    section = b"public"
    for child in body.named_children:
        sections[child.id] = section
        word = (child.text or b"").removesuffix(b"()") if child.type in ("identifier", "call") else b""
        if word in _SECTIONS:
            section = word
        elif (modifier := _method(child)) in _MODIFIERS:
            for _, name in _names(child):
                named.setdefault(name, []).append(modifier)
    return sections, named
