"""Numbers by value, for languages in which `1`, `1.0` and `0x1` are the same."""

import re

_DECIMAL = re.compile(rb"(0|[1-9]\d*)?(?:\.(\d*))?(?:e([+-]?\d{1,9}))?")
_BASED = re.compile(rb"(0x[0-9a-f]{1,64}|0o[0-7]{1,64}|0b[01]{1,64})(n?)")
_MOST_ZEROS = 80


def number(text: bytes) -> bytes:
    if text.isdigit():
        return text
    text = text.lower().replace(b"_", b"")
    if based := _BASED.fullmatch(text):
        return b"%d" % int(based[1], 0) + based[2]
    found = _DECIMAL.fullmatch(text)
    if found is None:
        return text
    whole, fraction, exponent = found.groups(b"")
    padded = (whole + fraction).lstrip(b"0")
    digits = padded.rstrip(b"0")
    if not digits:
        return b"0"
    return _scaled(digits, power=int(exponent or 0) - len(fraction) + len(padded) - len(digits))


def _scaled(digits: bytes, power: int) -> bytes:
    if abs(power) > _MOST_ZEROS:
        return b"%se%d" % (digits, power)
    if power >= 0:
        return digits + b"0" * power
    return (digits[:power] or b"0") + b"." + digits[power:].rjust(-power, b"0")
