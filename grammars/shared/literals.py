"""Building blocks for comparing literals by value. A language uses those that are safe for it."""

import re
from collections.abc import Mapping

_DECIMAL = re.compile(rb"(\d*)(?:\.(\d*))?(?:e([+-]?)0*(\d+))?([a-z]\w*)?")


def number(text: bytes) -> bytes:
    """Without letter case, `_` separators or a float's idle zeros. The base, the suffix and `1` against `1.0` stay."""
    text = text.lower().replace(b"_", b"")
    found = _DECIMAL.fullmatch(text)
    if found is None or (found[2] is None and found[4] is None):
        return text
    whole, fraction, sign, exponent, suffix = (group or b"" for group in found.groups())
    power = b"e" + sign.lstrip(b"+") + exponent if exponent.strip(b"0") else b""
    return (whole.lstrip(b"0") or b"0") + b"." + fraction.rstrip(b"0") + power + suffix


def string(body: bytes, escapes: Mapping[bytes, bytes]) -> bytes:
    """The token for a string with this text between its quotes.

    `escapes` maps the character after a backslash to its value. Any other escape is kept as written, and cannot be
    mistaken for an escaped backslash followed by the same character.
    """
    if b"\\" in body:
        body = re.sub(rb"\\(.)", lambda found: escapes.get(found[1], b"\xff" + found[1]), body, flags=re.DOTALL)
    return b'"' + body + b'"'


QUOTE_ESCAPES = {b"\\": b"\\", b"'": b"'", b'"': b'"'}
