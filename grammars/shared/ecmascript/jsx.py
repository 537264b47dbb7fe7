"""JSX as its compilers read it: line breaks and the spaces round them fold away, and other spaces count."""

import re

from tree_sitter import Node

from moorline.grammars.rules import Form
from moorline.grammars.shared.ecmascript.expressions import bare, inside
from moorline.grammars.shared.ecmascript.values import string

_MARKUP = frozenset(
    ("jsx_opening_element", "jsx_closing_element", "jsx_element", "jsx_self_closing_element", "jsx_expression")
)
_ENTITY = re.compile(rb"&(?:#(\d{1,6})|#x([0-9a-fA-F]{1,5})|(\w+));")


def element(node: Node, form: Form) -> None:
    # Text is read from the source, as the grammar drops some of its spaces and takes `//` for a comment.
    form.open(node.type)
    text: list[bytes] = []
    at = node.start_byte
    for child in node.children:
        if child.type not in _MARKUP:
            continue
        text.append(_folded(form.source[at : child.start_byte]))
        at = child.end_byte
        if child.type == "jsx_expression":
            if len(form.significant(child)) == 2:
                for comment in child.named_children:
                    form.node(comment)
                continue
            if literal := _literal(child, form):
                text.append(literal)
                continue
        _flush(text, form)
        form.node(child)
    text.append(_folded(form.source[at : node.end_byte]))
    _flush(text, form)
    form.close()


def attribute(node: Node, form: Form) -> None:
    form.open(node.type)
    for child in node.children:
        if child.type == "string" and not child.has_error:
            # A backslash is an ordinary character here.
            form.token(b'"' + _decoded(form.text(child)[1:-1]) + b'"')
        elif child.type == "jsx_expression" and (literal := _literal(child, form)) and b"\n" not in literal:
            form.token(b'"' + literal + b'"')
        else:
            form.node(child)
    form.close()


def _flush(text: list[bytes], form: Form) -> None:
    if joined := b"".join(text):
        form.token(b'"' + joined + b'"')
    text.clear()


def _literal(braces: Node, form: Form) -> bytes:
    inner = inside(braces)
    if inner is None or (inner := bare(inner)).type != "string" or braces.has_error:
        return b""
    return string(form.text(inner))[1:-1]


def _folded(text: bytes) -> bytes:
    if b"\n" in text:
        first, *middle, last = text.split(b"\n")
        lines = (first.rstrip(b" \t"), *(line.strip(b" \t") for line in middle), last.lstrip(b" \t"))
        text = b" ".join(filter(None, lines))
    return _decoded(text)


def _decoded(text: bytes) -> bytes:
    return _ENTITY.sub(_character, text) if b"&" in text else text


def _character(entity: re.Match[bytes]) -> bytes:
    from html.entities import name2codepoint

    if entity[3]:
        code = ord("'") if entity[3] == b"apos" else name2codepoint.get(entity[3].decode())
    else:
        code = int(entity[1]) if entity[1] else int(entity[2], 16)
    return chr(code).encode("utf-8", "surrogatepass") if code else entity[0]
