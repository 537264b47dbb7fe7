"""JavaScript's strings and regular expressions, by value."""

import re

_ESCAPE = re.compile(r"\\(?:x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|u\{0*([0-9a-fA-F]{1,5})\}|(0(?!\d)|[^\dxu])|(.))", re.S)
_SIMPLE = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f", "v": "\v", "0": "\0", "\n": ""}
# A backslash, and then a character that no escape can produce from text, mark an escape that is kept as written.
_UNREAD = "\\\U0010ffff"


def _unescape(body: bytes) -> bytes:
    if b"\\" not in body:
        return body
    units = _ESCAPE.sub(_character, body.decode()).encode("utf-16-le", "surrogatepass")
    return units.decode("utf-16-le", "surrogatepass").encode("utf-8", "surrogatepass")


def string(text: bytes) -> bytes:
    closed = len(text) > 1 and text[0] == text[-1]
    return b'"' + _unescape(text[1:-1]) + b'"' if closed else b"'" + text


def regex(text: bytes) -> bytes:
    pattern, slash, flags = text.rpartition(b"/")
    return pattern + slash + bytes(sorted(flags))


def _character(escape: re.Match[str]) -> str:
    if code := escape[1] or escape[2] or escape[3]:
        return chr(int(code, 16))
    return _SIMPLE.get(escape[4], escape[4]) if escape[4] else _UNREAD + escape[5]
