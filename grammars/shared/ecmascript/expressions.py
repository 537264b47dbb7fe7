"""Expressions that formatters write in more than one way."""

import re

from tree_sitter import Node

from moorline.grammars.rules import Form, Rewrite
from moorline.grammars.shared.ecmascript.values import string

_POSTFIX = frozenset(("member_expression", "subscript_expression", "call_expression", "non_null_expression"))
_OPERATIONS = frozenset(
    (
        "await_expression",
        "unary_expression",
        "update_expression",
        "binary_expression",
        "ternary_expression",
        "assignment_expression",
        "augmented_assignment_expression",
        "arrow_function",
        "yield_expression",
        "as_expression",
        "satisfies_expression",
        "type_assertion",
    )
)
_LOOSEST = frozenset(("assignment_expression", "augmented_assignment_expression", "arrow_function", "yield_expression"))
_OPERATORS = frozenset(("binary_expression", "unary_expression", "await_expression"))
_QUESTION_DOT = frozenset(("optional_chain", "?."))
WORD = re.compile(rb"(?!\d)[\w$\x80-\xff]+")
WORD_OR_NUMBER = re.compile(WORD.pattern + rb"|(?:0|[1-9]\d{0,14})(?:\.\d{0,5}[1-9])?")


def inside(node: Node) -> Node | None:
    """The one thing between a node's brackets."""
    parts = [child for child in node.children if child.type != "comment"]
    return parts[1] if len(parts) == 3 and not parts[2].is_missing else None


def bare(node: Node) -> Node:
    while node.type == "parenthesized_expression" and (inner := inside(node)):
        node = inner
    return node


def parentheses(node: Node, form: Form) -> None:
    inner = inside(node)
    if inner is None:
        form.branch(node)
        return
    if (inner.type in _POSTFIX or inner.type in _OPERATIONS) and _shields(node, inner):
        form.token(b"()")
    for child in node.children[1:-1]:
        form.node(child)


def _shields(node: Node, inner: Node) -> bool:
    """Whether the parentheses are needed in a way that the tree may not show.

    They end an optional chain in `(a?.b).c`. And TypeScript's grammar reads `await f<T>().x` as `(await f<T>()).x`,
    and accepts `a && b = c`.
    """
    if inner.type in _LOOSEST and (around := _around(node)) and around.type in _OPERATORS:
        return True
    optional = False
    while inner.type in _POSTFIX:
        optional = optional or _is_optional(inner)
        inner = inner.children[0]
    if not optional and inner.type not in _OPERATIONS:
        return False
    suffixed = _suffixed(node)
    # `(a?.b)?.c` is `a?.b?.c`.
    return suffixed is not None and (inner.type in _OPERATIONS or not _is_optional(suffixed))


def _suffixed(node: Node) -> Node | None:
    """The call, index or member access that is applied to it, if any."""
    parent = node.parent
    while parent and parent.type in ("parenthesized_expression", "non_null_expression"):
        node, parent = parent, parent.parent
    return parent if parent and parent.type in _POSTFIX and parent.start_byte == node.start_byte else None


def _around(node: Node) -> Node | None:
    parent = node.parent
    while parent and parent.type == "parenthesized_expression":
        parent = parent.parent
    return parent


def _is_optional(node: Node) -> bool:
    return any(child.type in _QUESTION_DOT for child in node.children)


def arrow(node: Node, form: Form) -> None:
    parameter = node.child_by_field_name("parameter")
    form.open(node.type)
    for child in node.children:
        if child == parameter:
            form.open("formal_parameters")
            for token in (b"(", form.text(child), b")"):
                form.token(token)
            form.close()
        else:
            form.node(child)
    mark_block(node.children[-1], form)
    form.close()


def mark_block(body: Node, form: Form) -> None:
    """A brace that starts a statement or an arrow's body opens a block, though the grammar may read an object."""
    if form.source.startswith(b"{", body.start_byte) and body.type != "statement_block":
        form.token(b"{}")


def construction(node: Node, form: Form) -> None:
    """`new A` is `new A()`."""
    arguments = node.child_by_field_name("arguments")
    form.branch(node, (arguments,) if arguments and len(form.significant(arguments)) == 2 else ())


def keyed(field: str, needless: re.Pattern[bytes] = WORD) -> Rewrite:
    """For a node whose `field` is a property name, which needs no quotes when it matches `needless`."""

    def write(node: Node, form: Form) -> None:
        key = node.child_by_field_name(field)
        if key is None:
            form.branch(node)
            return
        form.open(node.type)
        if key.type == "string":
            write_key(key, form, needless)
        else:
            form.node(key)
        form.children(node, (key,))
        form.close()

    return write


def write_key(node: Node, form: Form, needless: re.Pattern[bytes] = WORD) -> None:
    token = string(form.text(node))
    form.token(token[1:-1] if token[:1] == b'"' and needless.fullmatch(token, 1, len(token) - 1) else token)
