"""PHP's strings by value."""

import re

from tree_sitter import Node

from moorline.grammars.rules import Form
from moorline.grammars.shared import interpolated

# Before anything else, a backslash is itself.
_ESCAPE = re.compile(rb'\\(?:([\\"$])|([nrtvef0-7{]|x[0-9A-Fa-f]|u\{))')
_TEXT = ("string_content", "escape_sequence", "nowdoc_string")


def single(node: Node, form: Form) -> None:
    text = form.text(node)
    form.token(interpolated.single_quoted(text[1:-1]) if text[:1] == b"'" and not node.has_error else b"\xff" + text)


def double(node: Node, form: Form) -> None:
    if node.has_error or form.text(node)[:1] != b'"':
        form.token(b"\xff" + form.text(node))
        return
    holes = _holes(node)
    pieces = interpolated.texts(form.source, node.start_byte + 1, node.end_byte - 1, holes)
    _unbrace(pieces, holes)
    interpolated.write(form, pieces, holes, _unescaped)


def heredoc(node: Node, form: Form) -> None:
    source, body = form.source, node.child_by_field_name("value")
    start, end = source.find(b"\n", node.start_byte, node.end_byte), source.rfind(b"\n", node.start_byte, node.end_byte)
    if node.has_error or start < 0:
        form.token(form.text(node))
        return
    closing = source[end + 1 : node.end_byte]
    holes = _holes(body) if body else []
    pieces = interpolated.texts(source, start, end, holes)
    form.open(node.type)
    form.token(closing.lstrip())
    interpolated.write(form, interpolated.dedent(pieces, closing[: len(closing) - len(closing.lstrip())]), holes)
    form.close()


def opening_tag(node: Node, form: Form) -> None:
    """`<?php` is no tag unless whitespace follows."""
    text = form.text(node).lower()
    form.token(text + form.source[node.end_byte : node.end_byte + 1].strip() if text == b"<?php" else text)


def inline_text(node: Node, form: Form) -> None:
    """PHP drops the newline that follows a closing tag."""
    form.token(form.text(node).replace(b"?>\n", b"?>", 1))


def _unescaped(text: bytes) -> bytes:
    return interpolated.quoted(_ESCAPE.sub(lambda found: found[1] or b"\xff" + found[2], text))


def _holes(node: Node) -> list[Node]:
    return [child for child in node.named_children if child.type not in _TEXT]


def _unbrace(pieces: list[bytes], holes: list[Node]) -> None:
    """`{$name}` is `$name`. Braces round anything more change how it is read."""
    for at, hole in enumerate(holes):
        before = hole.prev_sibling
        is_braced = before is not None and before.type == "{" and pieces[at + 1].startswith(b"}")
        if hole.type == "variable_name" and is_braced:
            pieces[at], pieces[at + 1] = pieces[at][:-1], pieces[at + 1][1:]
