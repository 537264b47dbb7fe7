"""How a quote stands among the characters round it. The same words can be a whole value, or only the start of one."""

import re
from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple

# As in `management.` before `server.port`, and `-alpine` after `python:3.11`.
_JOINED_BEFORE = re.compile(r"(?:[\w)\]](?:[./-]|::|->|\?\.)|[!~])$")
_JOINED_AFTER = re.compile(r"[./:+@-]\w")
# A line that begins with a flag or with `&&` goes on with the command, but not with the value.
_OPERATOR = re.compile(r"[+*/%.?|^]|- |<<")
_CLOSER = re.compile(r"[)\]}]|[\"'`](?![\w ])|</|/>|>$")
# A quote that ends so has closed its own statement, or opened the next.
_COMPLETE = tuple(";,:{([>")
_NEAR_CHARS = 8


class End(StrEnum):
    """What follows a quote in code."""

    # More of the same expression.
    OPEN = "open"
    # A comma, and more on the same line.
    LISTED = "listed"
    # A closing bracket, or a comma that ends the line.
    ITEM = "item"
    STATEMENT = "statement"


# What each may become by reformatting, or by an edit to its neighbours.
_MAY_BECOME = {
    End.OPEN: set(End),
    End.LISTED: set(End) - {End.OPEN},
    End.ITEM: set(End) - {End.OPEN},
    End.STATEMENT: {End.ITEM, End.STATEMENT},
}


class Stance(NamedTuple):
    in_code: bool
    # Not run together with a longer name or value.
    free_start: bool = False
    free_end: bool = False
    end: End = End.OPEN

    def __str__(self) -> str:
        flags = ("code", self.in_code), ("start", self.free_start), ("end", self.free_end), (self.end, True)
        return " ".join(word for word, is_set in flags if is_set)

    @classmethod
    def read(cls, written: str) -> "Stance":
        words = written.split()
        end = next((end for end in End if end in words), End.OPEN)
        return cls("code" in words, "start" in words, "end" in words, end)

    @staticmethod
    def is_of_first_release(written: str) -> bool:
        """That wrote only whether a quote was in code, which asks nothing of its ends."""
        return written in ("", "code")

    def rank(self) -> tuple[bool, bool, bool, int]:
        """Of several occurrences, the one that stands most by itself is the quote."""
        return self.in_code, self.free_start, self.free_end, list(End).index(self.end)

    def has_grown_into(self, now: "Stance") -> bool:
        is_joined = (self.free_start and not now.free_start) or (self.free_end and not now.free_end)
        return is_joined or now.end not in _MAY_BECOME[self.end]


def in_prose(before: str, after: str, *, in_code: bool) -> Stance:
    """Given the rest of its first and last lines. Prose is re-wrapped, so where a line ends means nothing."""
    return Stance(in_code, not _JOINED_BEFORE.search(before[-_NEAR_CHARS:]), not _JOINED_AFTER.match(after))


def in_code(quote: str, before: str, after: str, continuation: Callable[[], str]) -> Stance:
    """`after` is without comments. `continuation` gives the next line of code, if that is indented further."""
    free = in_prose(before, after, in_code=True)
    if quote.endswith(_COMPLETE):
        return free._replace(free_end=True)
    return free._replace(end=_end(after.strip(), continuation))


def _end(rest: str, continuation: Callable[[], str]) -> End:
    if rest in ("", "\\"):
        return End.OPEN if _OPERATOR.match(continuation()) else End.STATEMENT
    if rest[0] == ";":
        return End.STATEMENT
    if rest[0] == ",":
        return End.LISTED if rest[1:].strip(" \t)]};") else End.ITEM
    return End.ITEM if _CLOSER.match(rest) else End.OPEN
