"""Lua's strings, keys, and parentheses, which may cut several values down to one."""

import re

from tree_sitter import Node

from moorline.grammars.rules import Form
from moorline.grammars.shared.interpolated import quoted
from moorline.grammars.shared.literals import QUOTE_ESCAPES, string

_NAME = re.compile(rb"""(["'])([A-Za-z_]\w*)\1""")


def text(literal: bytes) -> bytes:
    if literal[:1] != b"[":
        return string(literal[1:-1], QUOTE_ESCAPES)
    bracket = literal.find(b"[", 1) + 1
    return quoted(literal[bracket:-bracket].removeprefix(b"\n"))


def field(node: Node, form: Form) -> None:
    children = form.significant(node)
    if len(children) == 5 and children[0].type == "[" and (name := _NAME.fullmatch(form.text(children[1]))):
        form.open("field")
        form.token(name[2])
        form.children(node, children[:3])
        form.close()
    else:
        form.branch(node)


def group(node: Node, form: Form) -> None:
    inside = form.significant(node)
    if len(inside) != 3 or node.has_error or (_has_many_values(inside[1], form) and _takes_many_values(node, form)):
        form.branch(node)
    else:
        form.node(inside[1])


def _has_many_values(node: Node, form: Form) -> bool:
    while node.type == "parenthesized_expression" and len(inside := form.significant(node)) == 3:
        node = inside[1]
    return node.type in ("function_call", "vararg_expression")


def _takes_many_values(node: Node, form: Form) -> bool:
    parent = node.parent
    if parent is not None and parent.type == "field" and len(form.significant(parent)) == 1:
        node, parent = parent, parent.parent
    if parent is None or parent.type not in ("arguments", "expression_list", "table_constructor"):
        return False
    following = node.next_named_sibling
    while following is not None and following.type == "comment":
        following = following.next_named_sibling
    if following is not None:
        return False
    statement = parent.parent
    if statement is None or statement.type != "assignment_statement":
        return True
    return _commas(statement.children[0]) > _commas(parent)


def _commas(node: Node) -> int:
    return sum(child.type == "," for child in node.children)
