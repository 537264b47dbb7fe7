"""Ruby's strings, symbols and word lists by value."""

import re

from tree_sitter import Node

from moorline.grammars.rules import Form
from moorline.grammars.shared import interpolated
from moorline.grammars.shared.literals import QUOTE_ESCAPES, string

_ESCAPES = QUOTE_ESCAPES | {b"#": b"#"}
_PLAIN_SYMBOL = re.compile(rb"""(?::?["'])([A-Za-z_]\w*[?!]?)["']""")


def text(node: Node, form: Form) -> None:
    children = node.children
    if node.has_error or len(children) < 2:
        form.token(form.text(node))
        return
    opening = form.text(children[0]).lstrip(b":")
    holes = [child for child in children if child.type == "interpolation"]
    pieces = interpolated.texts(form.source, children[0].end_byte, node.end_byte - 1, holes)
    if opening == b"'":
        form.token(interpolated.single_quoted(pieces[0]))
    elif opening != b'"' and b"\\" in form.text(node):
        form.branch(node, spaced=True)
    else:
        interpolated.write(form, pieces, holes, lambda piece: string(piece, _ESCAPES))


def symbol(node: Node, form: Form) -> None:
    if found := _PLAIN_SYMBOL.fullmatch(form.text(node)):
        form.token(b":" + found[1])
    else:
        form.open("symbol")
        text(node, form)
        form.close()


def words(node: Node, form: Form) -> None:
    """`%w[a b]` is written as `["a", "b"]` would be."""
    whole = form.text(node)
    if node.has_error or b"\\" in whole or b"#" in whole:
        form.token(whole)
        return
    form.open("array")
    form.token(b"[")
    for at, word in enumerate(whole[3:-1].split()):
        if at:
            form.token(b",")
        form.token(interpolated.quoted(word) if node.type == "string_array" else b":" + word)
    form.token(b"]")
    form.close()
