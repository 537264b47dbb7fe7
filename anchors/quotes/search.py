"""Finding a quote in a text, however either has been re-wrapped."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

# What a wrapped comment or block quote repeats at the start of each line.
LEADER = re.compile(r"\s*(?:(?:#+|//[/!]?|/?\*+|--+|;+|>+|%+|\{#|<!--)\s*)+")
_TRAILER = re.compile(r"(?:\*/|-->|#\})\s*$")
# Scripts that are written without spaces, and wrapped anywhere.
_UNSPACED = "\u0e00-\u0eff\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef"
_UNSPACED_CHARACTER = re.compile(f"[{_UNSPACED}]")
_WORD = re.compile(rf"[^\W{_UNSPACED}]+")
_INSIDE_A_WORD = re.compile(rf"(?<=[^\W{_UNSPACED}])[^\W{_UNSPACED}]|(?<=\d)[.,]\d|(?<=\d[.,])\d|(?<=(?<!\w)-)\d")
_RUN = re.compile(r"\S+")
# After this many scans, an index of the words is cheaper than going on.
_FEW_QUOTES = 64


class Occurrence(NamedTuple):
    """Lines count from 1, and columns from 0. The end is exclusive."""

    first_line: int
    start_column: int
    last_line: int
    end_column: int


class Haystack:
    """A text made ready once for any number of quotes."""

    def __init__(self, text: str) -> None:
        self.lines = text.split("\n")

    def find(self, quote: str) -> Iterator[Occurrence]:
        """Only whole words and numbers, so that `limit = 3` is in neither `limit = 30` nor `limit = 3.5`."""
        return self._exact.find(quote.strip().split("\n"))

    def find_without_leaders(self, quote: str) -> Iterator[Occurrence]:
        """Leaders are layout only within a comment, which is for the caller to tell."""
        return self._bare.find([_without_leaders(line) for line in quote.strip().split("\n")])

    @cached_property
    def _exact(self) -> "_Flat":
        return _Flat(self.lines)

    @cached_property
    def _bare(self) -> "_Flat":
        return _Flat([_without_leaders(line) for line in self.lines])


def _without_leaders(line: str) -> str:
    """What is left keeps its columns."""
    leader = LEADER.match(line)
    return _TRAILER.sub("", " " * leader.end() + line[leader.end() :] if leader else line)


class _Flat:
    """The words of some lines with one space between them."""

    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        self._text, self._starts = _flatten(lines)
        self._searches = 0

    def find(self, wanted: list[str]) -> Iterator[Occurrence]:
        needle = _flatten(wanted)[0]
        for start in self._offsets(needle) if needle else ():
            end = start + len(needle)
            if not _INSIDE_A_WORD.match(self._text, start) and not _INSIDE_A_WORD.match(self._text, end):
                last_line, last_column = self._place(end - 1)
                yield Occurrence(*self._place(start), last_line, last_column + 1)

    def _offsets(self, needle: str) -> Iterator[int]:
        self._searches += 1
        words = list(_WORD.finditer(needle)) if self._searches > _FEW_QUOTES else []
        if words:
            rarest = min(words, key=lambda word: len(self._index.get(word[0], ())))
            starts = (offset - rarest.start() for offset in self._index.get(rarest[0], ()))
            yield from (start for start in starts if start >= 0 and self._text.startswith(needle, start))
            return
        start = -1
        while (start := self._text.find(needle, start + 1)) >= 0:
            yield start

    @cached_property
    def _index(self) -> dict[str, list[int]]:
        offsets: dict[str, list[int]] = {}
        for word in _WORD.finditer(self._text):
            offsets.setdefault(word[0], []).append(word.start())
        return offsets

    def _place(self, offset: int) -> tuple[int, int]:
        """The line and column of a visible character."""
        line = bisect_right(self._starts, offset)
        start = self._starts[line - 1]
        runs_before = self._text.count(" ", start, offset)
        run = next(islice(_RUN.finditer(self._lines[line - 1]), runs_before, None))
        return line, run.start() + offset - max(start, self._text.rfind(" ", start, offset) + 1)


def _flatten(lines: list[str]) -> tuple[str, list[int]]:
    """The words with one space between them, and where each line starts among them."""
    pieces: list[str] = []
    starts, length = [], 0
    for line in lines:
        if words := " ".join(line.split()):
            if pieces and not (_UNSPACED_CHARACTER.match(words) and _UNSPACED_CHARACTER.match(pieces[-1][-1])):
                pieces.append(" ")
                length += 1
            pieces.append(words)
        starts.append(length)
        length += len(words)
    return "".join(pieces), starts
