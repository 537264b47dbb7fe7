"""Strings, charlists, sigils and quoted atoms by value."""

import re

from tree_sitter import Node

from moorline.grammars.rules import Form
from moorline.grammars.shared import interpolated
from moorline.grammars.shared.literals import QUOTE_ESCAPES, string

_NAME = re.compile(rb"[A-Za-z_]\w*[?!]?")
_SIGILS = {"string": b"~s", "charlist": b"~c", "quoted_atom": b":", "quoted_keyword": b"key"}


def quoted(node: Node, form: Form) -> None:
    start, end = node.child_by_field_name("quoted_start"), node.child_by_field_name("quoted_end")
    if start is None or end is None or node.has_error:
        form.token(form.text(node))
        return
    source = form.source
    holes = [child for child in node.children if child.type == "interpolation"]
    pieces = interpolated.texts(source, start.end_byte, end.end_byte - len(end.type), holes)
    kind = _SIGILS.get(node.type) or source[node.start_byte : start.start_byte]
    if node.type.startswith("quoted_") and not holes and _NAME.fullmatch(pieces[0]):
        form.token(b":" + pieces[0] if kind == b":" else pieces[0] + b":")
        return
    if len(start.type) == 3:
        pieces = interpolated.dedent(pieces, pieces[-1].rpartition(b"\n")[2])
        pieces[0] = pieces[0].lstrip(b" \t").removeprefix(b"\n")
    form.open("quoted")
    form.token(kind + b" " + source[end.end_byte : node.end_byte].strip())
    is_raw = node.type == "sigil" and kind not in (b"~s", b"~c")
    # What a backslash escapes depends on the delimiter.
    if is_raw and any(b"\\" + end.type[:1].encode() in piece for piece in pieces):
        form.token(end.type.encode())
    interpolated.write(form, pieces, holes, interpolated.quoted if is_raw else lambda text: string(text, QUOTE_ESCAPES))
    form.close()
