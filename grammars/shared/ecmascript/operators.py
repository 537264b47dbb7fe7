"""Binary operators, written flat with only the parentheses that they need.

The tree cannot decide this: the grammar nests `a < b < c` to the right, reads `a || b as T` as `(a || b) as T`,
and reads `await a as T` as `await (a as T)`.
"""

from collections.abc import Iterator

from tree_sitter import Node

from moorline.grammars.rules import Form
from moorline.grammars.shared.ecmascript.expressions import bare

BINARY = ("binary_expression", "as_expression", "satisfies_expression", "sequence_expression")
_ROWS = (
    *(",", "??", "||", "&&", "|", "^", "&", "== != === !==", "< > <= >= in instanceof as satisfies"),
    *("<< >> >>>", "+ -", "* / %", "**"),
)
_LEVELS = {operator: level for level, row in enumerate(_ROWS, 1) for operator in row.split()}
# Prettier writes `a && (b && c)` as `a && b && c`.
_ASSOCIATIVE = _LEVELS["&&"]


def operation(node: Node, form: Form) -> None:
    if node.has_error:
        form.branch(node)
        return
    form.open("operation")
    _write(_flat(node), form)
    form.close()


def await_(node: Node, form: Form) -> None:
    if _is_operation(node):
        operation(node, form)
    else:
        form.branch(node)


def _is_operation(node: Node) -> bool:
    kind = node.type
    return kind in BINARY or (kind == "await_expression" and node.child_count > 1 and node.children[-1].type in BINARY)


def _flat(node: Node) -> list[Node]:
    """Operands, operators and comments, as far as no parentheses intervene."""
    found, pending = [], node.children[::-1]
    while pending:
        part = pending.pop()
        if _is_operation(part):
            pending += part.children[::-1]
        else:
            found.append(part)
    return found


def _write(parts: list[Node], form: Form) -> None:
    before = ""
    for at, part in enumerate(parts):
        kind = part.type
        if kind in _LEVELS:
            before = kind
            form.node(part)
        elif kind == "await":
            before = kind
        elif before == "await" and kind != "comment":
            form.open("await_expression")
            form.token(b"await")
            form.node(part)
            form.close()
        elif before in ("as", "satisfies") and kind != "comment":
            # Types are flat too, and `a as T | b` is not `(a as T) | b`.
            form.open("type")
            form.node(part)
            form.close()
        elif kind == "parenthesized_expression" and _is_redundant(part, before, next(_levels(parts, at), 0)):
            _ungroup(part, form)
        else:
            form.node(part)


def _levels(parts: list[Node], start: int = 0) -> Iterator[int]:
    return (level for at in range(start, len(parts)) if (level := _LEVELS.get(parts[at].type)))


def _is_redundant(group: Node, before: str, right: int) -> bool:
    if not _is_operation(content := bare(group)):
        return False
    left, inner = _LEVELS.get(before, 0), min(_levels(_flat(content)))
    if inner == _LEVELS["**"]:
        return inner > right
    return inner >= right and (inner > left or inner == left <= _ASSOCIATIVE)


def _ungroup(group: Node, form: Form) -> None:
    for child in group.children[1:-1]:
        if child.type == group.type:
            _ungroup(child, form)
        else:
            _write(_flat(child) if _is_operation(child) else [child], form)
