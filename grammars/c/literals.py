"""C's literals by value."""

import re

from moorline.grammars.shared import literals

_NUMBER = re.compile(rb"(?:0[xX][\da-fA-F'.]+(?:[pP][+-]?\d+)?|0[bB][01']+|[\d'.]+(?:[eE][+-]?\d+)?)[uUlLfFzZ]*")
_QUOTED = re.compile(rb"""(u8|[uUL]|)(["'])((?:[^\\]|\\.)*)\2""", re.DOTALL)
_ESCAPE = re.compile(rb"\\([0-7]{1,3}|x[\da-fA-F]+|u[\da-fA-F]{4}|U[\da-fA-F]{8}|.)", re.DOTALL)
_SIMPLE = dict(zip(b"abfnrtv\\'\"?", b"\a\b\f\n\r\t\v\\'\"?", strict=True))
_NUMBER_STARTS = frozenset(b"0123456789.")
_QUOTES = frozenset(b"\"'")


def plain(texts: list[bytes]) -> list[bytes]:
    """The tokens with literals respelled. Adjacent strings are joined in the first, leaving the others empty."""
    result = texts.copy()
    runs: dict[int, list[re.Match[bytes]]] = {}
    first = following = -1
    for at, text in enumerate(texts):
        if not text:
            continue
        if text[0] in _NUMBER_STARTS:
            if not text.isdigit() and text.strip(b".") and _NUMBER.fullmatch(text):
                result[at] = literals.number(text.replace(b"'", b""))
        elif text[-1] in _QUOTES and (found := _QUOTED.fullmatch(text)):
            if at != following or found[2] != b'"' or found[1] not in (b"", runs[first][0][1]):
                first = at
            runs.setdefault(first, []).append(found)
            result[at], following = b"", at + 1 if found[2] == b'"' else -1
    for at, run in runs.items():
        result[at] = run[0][1] + run[0][2] + b"".join(_ESCAPE.sub(_value, each[3]) for each in run) + run[0][2]
    return result


def _value(found: re.Match[bytes]) -> bytes:
    """What has no place in ASCII is marked by a byte that UTF-8 never holds."""
    escape = found[1]
    if escape == b"\n":
        return b""
    if escape[0] in _SIMPLE:
        return bytes((_SIMPLE[escape[0]],))
    if escape[0] in b"01234567" or (escape[0] in b"x" and len(escape) > 1):
        code = int(escape[1:], 16) if escape[0] in b"x" else int(escape, 8)
        return bytes((code,)) if 0 < code < 0x80 else b"\xff%x;" % code
    return b"\xfe" + (escape[:1] + escape[1:].lower())
