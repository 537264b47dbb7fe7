"""The quotes of one file: where each is, and how it stands."""

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import accumulate, islice
from typing import NamedTuple

from moorline.anchors.parse.comments import CommentAt
from moorline.anchors.quotes.search import LEADER, Haystack, Occurrence
from moorline.anchors.quotes.stance import Stance, in_code, in_prose
from moorline.base.redact import MARK, mask_for

_MOST_OCCURRENCES = 200
# How far along a line, and how many lines down, a quote's neighbours are read.
_NEAR_CHARS = 200
_NEAR_LINES = 20


class Quoted(NamedTuple):
    """Lines count from 1."""

    first_line: int
    last_line: int
    stance: Stance
    # Its lines, with long ones cut short.
    text: str


class Quoter:
    def __init__(self, text: str, comments: Callable[[], CommentAt], *, is_prose: bool) -> None:
        """`comments` is called only once a quote is found, since it may take a parse."""
        self._text = text
        self._comments = comments
        self._is_prose = is_prose
        self._haystack = Haystack(text)

    def find(self, quote: str) -> Quoted | None:
        haystack, found = self._occurrences(quote)
        stances = [self._stance(haystack, quote, occurrence) for occurrence in found]
        if not stances:
            return None
        stance, best = max(zip(stances, found, strict=True), key=lambda pair: pair[0].rank())
        lines = haystack.lines[best.first_line - 1 : best.last_line]
        lines[-1] = lines[-1][: best.end_column + _NEAR_CHARS]
        lines[0] = lines[0][max(0, best.start_column - _NEAR_CHARS) :]
        return Quoted(best.first_line, best.last_line, stance, "\n".join(lines))

    def unmasked(self, quote: str) -> set[str]:
        """What each occurrence of a redacted quote hides, with the little that shares its lines."""
        haystack, found = self._occurrences(quote)
        return {" ".join(self._hidden(haystack, occurrence)) for occurrence in found}

    def _hidden(self, masked: Haystack, found: Occurrence) -> Iterator[str]:
        last = found.last_line
        # A secret of several lines leaves its mark on the first.
        while (
            last < len(masked.lines)
            and masked.lines[last] != self._haystack.lines[last]
            and MARK not in masked.lines[last]
        ):
            last += 1
        for number in range(found.first_line - 1, last):
            line, shown = self._haystack.lines[number], masked.lines[number]
            if line != shown:
                yield line.removeprefix(shown.partition(MARK)[0] if MARK in shown else "").removesuffix(
                    shown.rpartition(MARK)[2]
                )

    def _occurrences(self, quote: str) -> tuple[Haystack, list[Occurrence]]:
        haystack = self._haystack
        if MARK in quote:
            quote, masked = mask_for(quote, self._text)
            haystack = Haystack(masked)
        found = list(islice(haystack.find(quote), _MOST_OCCURRENCES))
        if not found:
            rewrapped = islice(haystack.find_without_leaders(quote), _MOST_OCCURRENCES)
            found = [occurrence for occurrence in rewrapped if self._may_be_wrapped(occurrence)]
        return haystack, found

    def _may_be_wrapped(self, found: Occurrence) -> bool:
        """Outside a comment, what looks like a leader may be an operator."""
        return self._looks_like_a_comment(found) or self._is_comment(found.first_line, found.start_column)

    def _looks_like_a_comment(self, found: Occurrence) -> bool:
        """Every line has a leader, as in a block quote, or in a comment that is shown inside a string."""
        return all(map(LEADER.match, self._haystack.lines[found.first_line - 1 : found.last_line]))

    def _stance(self, haystack: Haystack, quote: str, found: Occurrence) -> Stance:
        before = haystack.lines[found.first_line - 1][: found.start_column]
        last = haystack.lines[found.last_line - 1]
        after = last[found.end_column : found.end_column + _NEAR_CHARS]
        if self._is_comment(found.first_line, found.start_column):
            return in_prose(before, after, in_code=False)
        # Masking shifts the columns, so that a comment's place after a secret is counted from the line's end.
        shift = len(self._haystack.lines[found.last_line - 1]) - len(last)
        # Even in prose, `name = value` is a setting.
        is_prose = self._is_prose and "=" not in quote
        if is_prose or self._is_comment(found.last_line, found.end_column - 1 + shift):
            return in_prose(before, after, in_code=True)
        code = self._without_comments(found.last_line, found.end_column + shift, after)
        return in_code(quote.rstrip(), before, code, lambda: self._continuation(found))

    def _without_comments(self, line: int, column: int, text: str) -> str:
        """Of some text of a line. Only comments before its first two visible characters of code matter."""
        kept = ""
        for offset, character in enumerate(text):
            if character.isspace() or not self._is_comment(line, column + offset):
                kept += character
            if len("".join(kept.split())) == 2:
                return kept + text[offset + 1 :]
        return kept

    def _continuation(self, found: Occurrence) -> str:
        lines = self._haystack.lines
        depth = _indentation(lines[found.first_line - 1])
        for number, line in enumerate(lines[found.last_line : found.last_line + _NEAR_LINES], found.last_line + 1):
            if line.strip() and not self._is_comment(number, _indentation(line)):
                return line.strip() if _indentation(line) > depth else ""
        return ""

    def _is_comment(self, line: int, column: int) -> bool:
        text = self._haystack.lines[line - 1]
        if not 0 <= column < len(text):
            return False
        offset = self._line_starts[line - 1] + (column if text.isascii() else len(text[:column].encode()))
        return self._comment_at(offset) is not None

    @cached_property
    def _comment_at(self) -> CommentAt:
        return self._comments()

    @cached_property
    def _line_starts(self) -> list[int]:
        """In bytes."""
        return [0, *accumulate(len(line.encode()) + 1 for line in self._haystack.lines)]


def _indentation(line: str) -> int:
    return len(line) - len(line.lstrip())
