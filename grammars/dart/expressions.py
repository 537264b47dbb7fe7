"""Dart's expressions, written flat. The grammar nests `a - b - c` to the right, and gives `a.b()` no node at all."""

from tree_sitter import Node

from moorline.grammars.rules import Form
from moorline.grammars.shared.curly.expressions import OPEN, TIGHT, UNARY, Item, Place, is_redundant, levels
from moorline.grammars.shared.curly.parts import Part, kind, parts, text_of, write

FLAT = frozenset(
    f"{name}_expression"
    for names in (
        "additive multiplicative shift relational equality logical_and logical_or bitwise_and bitwise_or bitwise_xor",
        "if_null conditional type_cast type_test unary await postfix assignment assignable",
    )
    for name in names.split()
)
_LEVEL = levels(
    "right = += -= *= /= ~/= %= &= |= ^= <<= >>= >>>= ??=",
    "right ? :",
    *("??", "||", "&&", "== !=", "< > <= >= as is", "|", "^", "&", "<< >> >>>", "+ -", "* / % ~/"),
)
_OPEN_ENDED = ("function_expression", "throw_expression", "throw_expression_without_cascade", "pattern_assignment")


def group(node: Node, form: Form) -> None:
    found = parts(node, form)
    inside = _items(found[1:-1], form)
    before, after = _neighbour(node, form, forward=False), _neighbour(node, form, forward=True)
    has_cascade = any(kind(item.part) == "cascade_section" for item in inside)
    is_idle = not node.has_error and not has_cascade and is_redundant(inside, before, after, form)
    write(found[1:-1] if is_idle else found, form)


def _items(found: list[Part], form: Form) -> list[Item]:
    while len(found) == 1 and isinstance(only := found[0], Node) and only.type == "parenthesized_expression":
        found = parts(only, form)[1:-1]
    items: list[Item] = []
    pending = found[::-1]
    while pending:
        part = pending.pop()
        if isinstance(part, Node) and part.type in FLAT:
            pending += parts(part, form)[::-1]
        else:
            items.append(_item(part, form))
    return items


def _item(part: Part, form: Form) -> Item:
    shape = kind(part)
    if shape.endswith("selector") or shape in ("cascade_section", "postfix_operator"):
        return Item(Place.SUFFIX, UNARY if shape == "postfix_operator" else TIGHT, part)
    if shape in ("prefix_operator", "increment_operator", "await"):
        return Item(Place.PREFIX, UNARY, part)
    if shape in ("type_cast", "type_test"):
        return Item(Place.INFIX, _LEVEL(b"as"), part)
    if isinstance(part, bytes) or not part.is_named or shape.endswith("_operator"):
        return Item(Place.INFIX, _LEVEL(text_of(part, form)), part)
    return Item(Place.OPERAND, OPEN if shape in _OPEN_ENDED or shape.endswith("cascade") else TIGHT, part)


def _neighbour(node: Node, form: Form, *, forward: bool) -> Item | None:
    """The operator beside a group, however deep the grammar has put either."""
    while (beside := _sibling(node, forward=forward)) is None:
        if node.parent is None or not _is_in_operation(node):
            return None
        node = node.parent
    item = _item(beside, form)
    return item if _is_in_operation(node) or (forward and item.place is Place.SUFFIX) else None


def _sibling(node: Node, *, forward: bool) -> Node | None:
    beside = node.next_sibling if forward else node.prev_sibling
    while beside is not None and beside.is_extra and not beside.is_error:
        beside = beside.next_sibling if forward else beside.prev_sibling
    return beside


def _is_in_operation(node: Node) -> bool:
    return node.parent is not None and (node.parent.type in FLAT or node.parent.is_error)
