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
    result = [_number(text) if text and text[0] in _NUMBER_STARTS else text for text in texts]
    for at, run in _quoted_runs(texts).items():
        prefix, quote, _ = run[0].groups()
        value = b"".join(_ESCAPE.sub(_value, literal[3]) for literal in run)
        result[at : at + len(run)] = [prefix + quote + value + quote] + [b""] * (len(run) - 1)
    return result


def _number(text: bytes) -> bytes:
    if text.isdigit() or not text.strip(b".") or not _NUMBER.fullmatch(text):
        return text
    return literals.number(text.replace(b"'", b""))


def _quoted_runs(texts: list[bytes]) -> dict[int, list[re.Match[bytes]]]:
    """By where it starts, each character literal and each run of strings that the compiler joins."""
    runs: dict[int, list[re.Match[bytes]]] = {}
    run: list[re.Match[bytes]] = []
    following = -1
    for at, text in enumerate(texts):
        if text and text[-1] in _QUOTES and (literal := _QUOTED.fullmatch(text)):
            if at != following or not _continues(run[0], literal):
                run = runs[at] = []
            run.append(literal)
            following = at + 1
    return runs


def _continues(first: re.Match[bytes], literal: re.Match[bytes]) -> bool:
    return first[2] == literal[2] == b'"' and literal[1] in (b"", first[1])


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
