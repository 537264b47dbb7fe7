"""The text that could belong to a symbol, where a syntax error hides how far it goes.

A parser that meets an error may close a definition early, or lose another definition of the same name. Indentation
survives that, so it is what the doubtful text is measured by.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import islice, pairwise
from typing import NamedTuple

from moorline.anchors.names import SymbolPath
from moorline.anchors.parse.comments import CommentAt, by_syntax
from moorline.anchors.parse.syntax import Syntax
from moorline.anchors.span import ONLY_ITSELF, digest
from moorline.grammars.reader import Role

Stretch = tuple[int, int]

# Some languages read these lines as valid code, or have no notion of an error.
_CONFLICT = re.compile(rb"^(?:<{7}|>{7})(?: .*)?$", re.MULTILINE)
_NEXT_LINE = re.compile(rb"\n([ \t]*)\S")
# A keyword or a type, and then a name.
_DECLARES = re.compile(rb"[ \t]*\w+ +\w")
_INDENTATION = re.compile(rb"[ \t]*")


class _Opening(NamedTuple):
    """A line that plainly begins a definition."""

    offset: int
    depth: int


class Reach:
    def __init__(self, syntax: Syntax) -> None:
        self._syntax = syntax
        self._source = source = syntax.source
        has_conflict = b"<<<<<<<" in source and b">>>>>>>" in source
        self._conflicts = [found.span() for found in _CONFLICT.finditer(source)] if has_conflict else []
        self._errors = [*syntax.errors, *self._conflicts]

    def of(self, path: SymbolPath) -> str:
        """A hash of the doubtful text round a symbol. Empty if no error lies in or next to it."""
        if not self._errors:
            return ""
        regions = self._regions(path)
        pieces = [piece for start, end in regions for piece in self._beside(start, end)]
        pieces += [self._without_heading(*block) for block in self._may_hide_more_of(path)]
        if not pieces:
            return ""
        own = {b"", *(self._source[start:end].strip() for start, end in regions)}
        return (ONLY_ITSELF if own.issuperset(pieces) else "") + digest(b"\0".join(pieces))

    def _beside(self, start: int, end: int) -> Iterator[bytes]:
        """Up to the next definition that is indented no further and has no error of its own."""
        top, boundaries = self._top(start), self._boundaries(end, self._depth(start))
        bottom = next(boundaries)
        near = top, self._line_end(bottom)
        if not _overlaps(self._errors, *near) and not self._is_cut(start, end, bottom):
            return
        for following in boundaries:
            if not _overlaps(self._errors, bottom, following) and not _overlaps(self._conflicts, *near):
                break
            bottom = following
        if _overlaps(self._errors, top, end):
            # After an error, even what seems a comment may be code.
            yield self._source[top if _overlaps(self._errors, top, start) else start : end].strip()
        yield self._without_heading(end, bottom)

    def _is_cut(self, start: int, end: int, bottom: int) -> bool:
        """A stray closing bracket is noticed only much later, but leaves the rest of the body just below."""
        if not _overlaps(self._errors, end, self._block_at(start)[1]):
            return False
        depth = self._depth(start)
        below = _NEXT_LINE.finditer(self._source, end, bottom)
        return any(len(line[1]) > depth and self._comment_at(line.end(1)) is None for line in below)

    def _may_hide_more_of(self, path: SymbolPath) -> list[Stretch]:
        """An overload may have been thrown out of its container, or be lost in a block with an error."""
        if not self._conflicts and self._syntax.is_clear_of_errors(path[-1]):
            return []
        start = self._regions(path)[0][0]
        home, depth = self._block_at(start), self._depth(start)
        namesakes = self._by_name[path[-1]]
        thrown_out = [region for other in namesakes if len(other) < len(path) for region in self._regions(other)]
        accounted = [region for other in namesakes for region in self._regions(other)]
        name = re.compile(rb"(?<!\w)" + re.escape(path[-1].encode()) + rb"(?!\w)", re.IGNORECASE)
        return thrown_out + [
            block
            for block in self._damaged_blocks
            if any(
                not _overlaps(accounted, *found.span()) and (block == home or self._depth(found.start()) <= depth)
                for found in name.finditer(self._source, *block)
            )
        ]

    def _top(self, start: int) -> int:
        """Where the lines that lead up to a definition begin, as a misread annotation's would."""
        before = bisect_left(self._starts, start)
        previous = self._starts[before - 1] if before else 0
        paragraph = self._source.rfind(b"\n\n", previous, start)
        return paragraph + 2 if paragraph >= 0 else previous

    def _block_at(self, offset: int) -> Stretch:
        """From one definition that is not indented to the next."""
        after = bisect_right(self._block_starts, offset, hi=len(self._block_starts) - 1)
        return self._block_starts[after - 1], self._block_starts[after]

    def _boundaries(self, after: int, depth: int) -> Iterator[int]:
        """The later definitions that are indented no further, and then the end of the file."""
        later = islice(self._openings, bisect_left(self._openings, (after,)), None)
        yield from (opening.offset for opening in later if opening.depth <= depth)
        yield len(self._source)

    def _without_heading(self, start: int, end: int) -> bytes:
        """The text, less the comments that introduce the next definition."""
        while (line_start := self._source.rfind(b"\n", start, end - 1) + 1) > start:
            if self._source[line_start:end].strip():
                comment = self._comment_at(line_start + self._depth(line_start))
                if comment is None or self._source[comment[1] : end].strip():
                    break
            end = line_start
        return self._source[start:end].rstrip()

    def _regions(self, path: SymbolPath) -> list[Stretch]:
        return [(start, end) for _, start, end in self._syntax.regions(path)]

    def _depth(self, offset: int) -> int:
        """The indentation of the line that holds the offset."""
        found = _INDENTATION.match(self._source, self._source.rfind(b"\n", 0, offset) + 1)
        assert found
        return len(found[0])

    def _line_end(self, offset: int) -> int:
        end = self._source.find(b"\n", offset)
        return end if end >= 0 else len(self._source)

    @cached_property
    def _roles(self) -> dict[int, Role]:
        """Of the definitions that begin a line, by where they do."""
        roles = {start: role for path, role in self._syntax.symbols.items() for start, _ in self._regions(path)}
        return {start: roles[start] for start in sorted(roles) if start == 0 or self._source[start - 1] == 0x0A}

    @cached_property
    def _starts(self) -> list[int]:
        return list(self._roles)

    @cached_property
    def _openings(self) -> list[_Opening]:
        """`name = 1` in the middle of other lines may as well be an argument."""
        return [
            _Opening(start, self._depth(start))
            for start, role in self._roles.items()
            if role is not Role.VALUE
            or self._source[start - 2 : start] == b"\n\n"
            or _DECLARES.match(self._source, start)
        ]

    @cached_property
    def _block_starts(self) -> list[int]:
        return sorted({0, *(opening.offset for opening in self._openings if not opening.depth), len(self._source)})

    @cached_property
    def _damaged_blocks(self) -> list[Stretch]:
        return [block for block in pairwise(self._block_starts) if _overlaps(self._errors, *block)]

    @cached_property
    def _by_name(self) -> dict[str, list[SymbolPath]]:
        paths: dict[str, list[SymbolPath]] = {}
        for path in self._syntax.symbols:
            paths.setdefault(path[-1], []).append(path)
        return paths

    @cached_property
    def _comment_at(self) -> CommentAt:
        return by_syntax(self._syntax)


def _overlaps(stretches: list[Stretch], start: int, end: int) -> bool:
    """A missing token has no width, and lies where the text before it ends."""
    return any((first < end and last > start) or start < first == last <= end for first, last in stretches)
