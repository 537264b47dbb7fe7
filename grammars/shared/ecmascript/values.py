"""JavaScript's strings, numbers and regular expressions, by value."""

import re

_ESCAPE = re.compile(r"\\(?:x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|u\{0*([0-9a-fA-F]{1,5})\}|(0(?!\d)|[^\dxu])|(.))", re.S)
_SIMPLE = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f", "v": "\v", "0": "\0", "\n": ""}
# A backslash, and then a character that no escape can produce from text, mark an escape that is kept as written.
_UNREAD = "\\\U0010ffff"
_DECIMAL = re.compile(rb"(0|[1-9]\d*)?(?:\.(\d*))?(?:e([+-]?\d{1,9}))?")
_BASED = re.compile(rb"(0x[0-9a-f]{1,64}|0o[0-7]{1,64}|0b[01]{1,64})(n?)")
_MOST_ZEROS = 80


def _unescape(body: bytes) -> bytes:
    if b"\\" not in body:
        return body
    units = _ESCAPE.sub(_character, body.decode()).encode("utf-16-le", "surrogatepass")
    return units.decode("utf-16-le", "surrogatepass").encode("utf-8", "surrogatepass")


def string(text: bytes) -> bytes:
    closed = len(text) > 1 and text[0] == text[-1]
    return b'"' + _unescape(text[1:-1]) + b'"' if closed else b"'" + text


def number(text: bytes) -> bytes:
    if text.isdigit():
        return text
    text = text.lower().replace(b"_", b"")
    if based := _BASED.fullmatch(text):
        return b"%d" % int(based[1], 0) + based[2]
    found = _DECIMAL.fullmatch(text)
    if found is None:
        return text
    whole, fraction, exponent = (group or b"" for group in found.groups())
    padded = (whole + fraction).lstrip(b"0")
    digits = padded.rstrip(b"0")
    power = int(exponent or 0) - len(fraction) + len(padded) - len(digits)
    if not digits:
        return b"0"
    if 0 <= power <= _MOST_ZEROS:
        return digits + b"0" * power
    if 0 < -power <= _MOST_ZEROS:
        return (digits[:power] or b"0") + b"." + digits[power:].rjust(-power, b"0")
    return b"%se%d" % (digits, power)


def regex(text: bytes) -> bytes:
    pattern, slash, flags = text.rpartition(b"/")
    return pattern + slash + bytes(sorted(flags))


def _character(escape: re.Match[str]) -> str:
    if code := escape[1] or escape[2] or escape[3]:
        return chr(int(code, 16))
    return _SIMPLE.get(escape[4], escape[4]) if escape[4] else _UNREAD + escape[5]
