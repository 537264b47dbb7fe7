"""Type operators, written flat with only the parentheses that they need: the grammar misjudges `readonly`."""

from tree_sitter import Node

from moorline.grammars.rules import Form
from moorline.grammars.shared.ecmascript.expressions import inside

_LOOSEST, _TIGHTEST = 0, 5
_BINDING = {
    "conditional_type": _LOOSEST,
    "function_type": _LOOSEST,
    "constructor_type": _LOOSEST,
    "union_type": 1,
    "intersection_type": 2,
    "readonly_type": 3,
    "index_type_query": 3,
    "infer_type": 3,
    "array_type": 4,
    "lookup_type": 4,
}
FLAT = ("readonly_type", "index_type_query", "array_type", "lookup_type")


def operands(node: Node, form: Form) -> None:
    """A union or an intersection, whose first operator may lead."""
    for child in node.children[0 if node.children[0].is_named else 1 :]:
        form.node(child)


def parentheses(node: Node, form: Form) -> None:
    inner = inside(node)
    if inner is None or _binding(inner) < _demanded(node):
        form.branch(node)
    else:
        for child in node.children[1:-1]:
            form.node(child)


def _binding(node: Node) -> int:
    """That of the loosest operator that no bracket encloses."""
    loosest, pending = _TIGHTEST, [node]
    while pending:
        node = pending.pop()
        if node.type not in _BINDING:
            continue
        parts = [child for child in node.named_children if child.type != "comment"]
        if node.type == "infer_type" and len(parts) > 1:
            return _LOOSEST
        if len(parts) > 1 or node.type not in ("union_type", "intersection_type"):
            loosest = min(loosest, _BINDING[node.type])
        if loosest == _LOOSEST:
            break
        pending += parts[:1] if node.type == "lookup_type" else parts
    return loosest


def _demanded(node: Node) -> int:
    """How tightly a type must bind to stand bare in this node's place."""
    parent = node.parent
    while parent and (parent.type == "parenthesized_type" or _is_lone_operand(parent)):
        node, parent = parent, parent.parent
    if parent is None or (parent.type == "lookup_type" and parent.start_byte != node.start_byte):
        return _LOOSEST
    return _LOOSEST if parent.type == "infer_type" else _BINDING.get(parent.type, _LOOSEST)


def _is_lone_operand(node: Node) -> bool:
    if node.type not in ("union_type", "intersection_type") or node.children[0].is_named:
        return False
    parent = node.parent
    return parent is None or parent.type != node.type
