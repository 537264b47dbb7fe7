"""Enum members: their optional quotes, and the values that position gives them."""

from functools import lru_cache

from tree_sitter import Node

from moorline.grammars.rules import Form
from moorline.grammars.shared.ecmascript.expressions import write_key


def body(node: Node, form: Form) -> None:
    form.open(node.type)
    for child in node.children:
        if child.type == "string":
            write_key(child, form)
        elif child.type != ",":
            form.node(child)
    form.close()


def position(node: Node, form: Form) -> None:
    if node.type in ("property_identifier", "string") and (parent := node.parent) and parent.type == "enum_body":
        start, steps = _positions(parent)[node.start_byte]
        if start:
            form.node(start)
        form.token(b"+%d" % steps)


@lru_cache(maxsize=1)
def _positions(members: Node) -> dict[int, tuple[Node | None, int]]:
    """For each member without a value, the last value given before it, and how far back that is."""
    positions: dict[int, tuple[Node | None, int]] = {}
    start, steps = None, 0
    for member in members.named_children:
        if member.type == "enum_assignment":
            start, steps = member.child_by_field_name("value"), 1
        elif member.type != "comment":
            positions[member.start_byte] = (start, steps)
            steps += 1
    return positions
