"""Numbers, strings and runes, by value."""

import re

from moorline.grammars.shared import literals

_ESCAPE = re.compile(rb"\\([0-3][0-7]{2}|x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4}|.)")
_SIMPLE = dict(zip(b"\\'\"abfnrtv", b"\\'\"\a\b\f\n\r\t\v", strict=True))
_OLD_OCTAL = re.compile(rb"0[0-7]+")


def number(text: bytes) -> bytes:
    text = literals.number(text)
    return b"0o" + text[1:] if _OLD_OCTAL.fullmatch(text) else text


def quoted(text: bytes) -> bytes:
    quote, body = text[:1], text[1:-1]
    if len(text) < 2 or not text.endswith(quote):
        return b"`" + text
    if quote != b"`" and b"\\" in body:
        body = _ESCAPE.sub(_unescape, body)
    return b"'%b'" % body if quote == b"'" else b'"%b"' % body


def _unescape(found: re.Match[bytes]) -> bytes:
    escape = found[1]
    if len(escape) == 1:
        return bytes([_SIMPLE[escape[0]]]) if escape[0] in _SIMPLE else b"\xff" + found[0]
    if escape[0] in b"uU":
        return chr(int(escape[1:], 16)).encode("utf-8", "surrogatepass")
    return bytes([int(escape[1:], 16) if escape[0] == ord("x") else int(escape, 8)])
