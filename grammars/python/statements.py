"""Statements: docstrings, semicolons and optional parentheses."""

import re

from tree_sitter import Node

from moorline.grammars.python.expressions import TUPLES, members, ungrouped, write_tuple
from moorline.grammars.python.values import is_plain_text
from moorline.grammars.rules import Form

_STRINGS = ("string", "concatenated_string")
_MAY_DOCUMENT = (*_STRINGS, "parenthesized_expression")
_DOCUMENTED = ("function_definition", "class_definition")
_ATTRIBUTES = ("assignment", "type_alias_statement")
_SHEBANG = re.compile(rb"#!.*")
_ENCODING = re.compile(rb"(?:[ \t]*(?:#.*)?\n)??[ \t]*#.*?coding[:=][ \t]*([-\w.]+)")


def module(node: Node, form: Form) -> None:
    if shebang := _SHEBANG.match(form.source):
        form.token(shebang[0].rstrip(), node.child(0))
    if (encoding := _ENCODING.match(form.source)) and encoding[1].lower() not in (b"utf-8", b"utf8", b"utf_8"):
        form.token(b"#coding:" + encoding[1].lower(), node.child(0))
    block(node, form)


def block(node: Node, form: Form) -> None:
    docstrings = _docstrings(node, form)
    if docstrings and node.type == "block" and len(docstrings) == len(members(node.named_children)):
        # A body that is only a docstring does what `pass` does.
        form.open(node.type)
        form.open("pass_statement")
        form.token(b"pass")
        form.close()
        form.close()
    else:
        form.branch(node, docstrings)


def _docstrings(body: Node, form: Form) -> list[Node]:
    """The strings that open a definition or the file, or that follow an attribute's assignment there."""
    found = []
    before = None
    for statement in body.named_children:
        kind = statement.type
        if kind in _MAY_DOCUMENT and before in (None, *_ATTRIBUTES) and _is_docstring(statement, body, form):
            found.append(statement)
        if kind != "comment":
            before = kind
    return found


def _is_docstring(statement: Node, body: Node, form: Form) -> bool:
    text = ungrouped(statement)
    if text.type not in _STRINGS or text.has_error or not is_plain_text(text, form):
        return False
    parent = body.parent
    return parent is None or parent.type in _DOCUMENTED


def handler(node: Node, form: Form) -> None:
    """Since Python 3.14, `except A, B:` is `except (A, B):`."""
    children, caught = node.children, node.children_by_field_name("value")
    if len(caught) < 2:
        form.branch(node)
        return
    first, last = children.index(caught[0]), children.index(caught[-1])
    form.open(node.type)
    for child in children[:first]:
        form.node(child)
    write_tuple(caught, form)
    for child in children[last + 1 :]:
        form.node(child)
    form.close()


def class_definition(node: Node, form: Form) -> None:
    bases = node.child_by_field_name("superclasses")
    form.branch(node, [bases] if bases and not members(bases.children) else ())


def delete(node: Node, form: Form) -> None:
    """`del (a, b)`, which formatters write for a long line, deletes what `del a, b` does."""
    form.open(node.type)
    for child in node.children:
        inner = ungrouped(child)
        for target in members(inner.children) if inner.type in TUPLES else [child]:
            form.node(target)
    form.close()


def subjects(node: Node, form: Form) -> None:
    """After `match` and `case`, the grammar has no node for a tuple without parentheses."""
    children = node.children
    stop = next((at for at, child in enumerate(children) if child.type in (":", "if_clause")), len(children))
    form.open(node.type)
    write_tuple(children[1:stop], form)
    for child in children[stop:]:
        form.node(child)
    form.close()
