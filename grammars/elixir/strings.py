"""Strings, charlists, sigils and quoted atoms by value."""

import re

from tree_sitter import Node

from moorline.grammars.rules import Form
from moorline.grammars.shared import interpolated
from moorline.grammars.shared.literals import QUOTE_ESCAPES, string

_NAME = re.compile(rb"[A-Za-z_]\w*[?!]?")
_UNQUOTED = {"quoted_atom": b":%b", "quoted_keyword": b"%b:"}
_SIGILS = {"string": b"~s", "charlist": b"~c", "quoted_atom": b":", "quoted_keyword": b"key"}


def quoted(node: Node, form: Form) -> None:
    start, end = node.child_by_field_name("quoted_start"), node.child_by_field_name("quoted_end")
    if start is None or end is None or node.has_error:
        form.token(form.text(node))
        return
    holes = [child for child in node.children if child.type == "interpolation"]
    pieces = interpolated.texts(form.source, start.end_byte, end.end_byte - len(end.type), holes)
    if node.type in _UNQUOTED and not holes and _NAME.fullmatch(pieces[0]):
        form.token(_UNQUOTED[node.type] % pieces[0])
        return
    kind = _SIGILS.get(node.type) or form.source[node.start_byte : start.start_byte]
    form.open("quoted")
    form.token(kind + b" " + form.source[end.end_byte : node.end_byte].strip())
    is_raw = node.type == "sigil" and kind not in (b"~s", b"~c")
    _write_body(pieces, holes, end.type.encode(), form, is_raw=is_raw)
    form.close()


def _write_body(pieces: list[bytes], holes: list[Node], delimiter: bytes, form: Form, *, is_raw: bool) -> None:
    is_heredoc = len(delimiter) == 3
    if is_heredoc:
        pieces = interpolated.dedent(pieces, pieces[-1].rpartition(b"\n")[2])
        pieces[0] = pieces[0].lstrip(b" \t").removeprefix(b"\n")
    # What a backslash escapes depends on the delimiter.
    if is_raw and any(b"\\" + delimiter[:1] in piece for piece in pieces):
        form.token(delimiter)
    interpolated.write(form, pieces, holes, interpolated.quoted if is_raw else lambda text: string(text, QUOTE_ESCAPES))
