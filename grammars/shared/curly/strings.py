"""String literals by value, with their interpolations written as code."""

import re
from collections.abc import Sequence

from moorline.grammars.rules import Form
from moorline.grammars.shared.curly.parts import Part, write

# Stands for an interpolation. Source text holds no NUL.
HOLE = b"\0"
_ESCAPE = re.compile(rb"\\(u\{[\da-fA-F]{1,6}\}|u[\da-fA-F]{4}|x[\da-fA-F]+|[0-7]+|.)", re.DOTALL)
_SIMPLE = {bytes((name,)): bytes((value,)) for name, value in zip(b"ntrb\\'\"$", b"\n\t\r\b\\'\"$", strict=True)}


def unescaped(text: bytes) -> bytes:
    """An escape that these languages do not agree on is marked by a byte that UTF-8 never holds."""
    return _ESCAPE.sub(_value, text) if b"\\" in text else text


def _value(found: re.Match[bytes]) -> bytes:
    escape = found[1]
    if escape[:1] == b"u" and len(escape) > 1:
        code = int(escape[1:].strip(b"{}"), 16)
        # Java reads these before it reads the string, so `\u005c` starts another escape.
        if 0 < code < 0x110000 and not 0xD800 <= code < 0xE000 and code != ord("\\"):
            return chr(code).encode()
    marked = escape.lower() if len(escape) > 1 else escape
    return _SIMPLE.get(escape) or b"\xff" + marked + b"\xff"


def quoted(text: bytes) -> bytes:
    """The token for a string or character between single quote marks."""
    return text[:1] + unescaped(text[1:-1]) + text[-1:] if len(text) > 1 else text


def with_holes(source: bytes, start: int, stop: int, holes: Sequence[tuple[int, int]]) -> bytes:
    edges = [start, *(edge for hole in holes for edge in hole), stop]
    return HOLE.join(source[begin:end] for begin, end in zip(edges[::2], edges[1::2], strict=True))


def template(text: bytes, holes: Sequence[Sequence[Part]], form: Form) -> None:
    """`text` is the value, with a HOLE for each interpolation."""
    first, *pieces = text.split(HOLE)
    if not holes:
        form.token(b'"' + text + b'"')
        return
    form.open("template")
    form.token(b'"' + first + b'"')
    for hole, piece in zip(holes, pieces, strict=True):
        write(hole, form, "interpolation")
        form.token(b'"' + piece + b'"')
    form.close()


def dedented_by_last_line(body: bytes) -> bytes | None:
    """The lines between the delimiters' own, less the closing delimiter's indentation. None if that is malformed."""
    first, *lines = body.split(b"\n")
    if first.strip() or not lines or lines[-1].strip():
        return None
    margin = lines.pop()
    if not all(line.startswith(margin) or not line.strip() for line in lines):
        return None
    return b"\n".join(line[len(margin) :] for line in lines)
