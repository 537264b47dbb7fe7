"""Stand-ins for valid code that a grammar rejects: other code of the same length, which it accepts.

The form is written from the saved bytes, so the code still counts. A token's text is whatever was saved in its place,
and what is blanked becomes a gap. A gap before a definition's first token or after its last is not part of it, so such
code needs a token to stand in for it.
"""

import re
from collections.abc import Callable

Repair = Callable[[bytes], bytes]
_QUOTED = rb'"(?:[^"\\\n]|\\.)*+"'


def in_turn(*repairs: Repair) -> Repair:
    def repair(source: bytes) -> bytes:
        for step in repairs:
            source = step(source)
        return source

    return repair


def changing(pattern: bytes, change: Repair) -> Repair:
    """Changes the pattern's one group. A match without it is passed over, as a string or a comment should be."""

    def replacement(found: re.Match[bytes]) -> bytes:
        if found[1] is None:
            return found[0]
        start, end = found.span(1)
        return found.string[found.start() : start] + change(found[1]) + found.string[end : found.end()]

    # Most files need no repair, so the pattern is compiled on first use.
    return lambda source: re.sub(pattern, replacement, source, flags=re.MULTILINE)


def spelled(pattern: bytes, spelling: bytes, fill: bytes = b" ") -> Repair:
    return changing(pattern, lambda text: spelling.ljust(len(text), fill))


def blanked(pattern: bytes) -> Repair:
    return spelled(pattern, b"")


def as_name(pattern: bytes) -> Repair:
    """For a name that the grammar takes for a keyword, or does not allow."""
    return spelled(pattern, b"", fill=b"_")


def nested(brackets: bytes, skipping: bytes = _QUOTED, depth: int = 4) -> bytes:
    """A pattern for a pair of brackets, such as `()`, with all that they hold."""
    opener, closer = re.escape(brackets[:1]), re.escape(brackets[1:])
    inner = b"|" + nested(brackets, skipping, depth - 1) if depth else b""
    return b"%b(?:%b|[^%b%b]%b)*+%b" % (opener, skipping, opener, closer, inner, closer)
