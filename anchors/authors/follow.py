"""Follows a range of lines from one version of a file through every patch that leads to it, or away from it."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from moorline.anchors.diffs.change import squeezed
from moorline.git.patches import Hunk, Patch

# The share of a range's lines that another place must have, to be where it came from or went.
_MOVED_SHARE = 0.5
_SHORTEST_TELLING = 6


class Touch(NamedTuple):
    """What one patch did to the range."""

    patch: Patch
    removed: list[str]
    added: list[str]
    # The whole range appeared here, or ended here, and nothing in the same commit looks like it.
    is_end: bool = False


class _Direction(NamedTuple):
    """Which side of a patch the range is known in, and which it is sought in."""

    known: str
    sought: str

    def blob(self, patch: Patch, sign: str) -> str | None:
        return patch.new_blob if sign == "+" else patch.old_blob

    def side(self, hunk: Hunk, sign: str) -> range:
        return hunk.new if sign == "+" else hunk.old

    def touch(self, patch: Patch, known: list[str], sought: list[str], is_end: bool = False) -> Touch:
        return Touch(patch, sought, known, is_end) if self.known == "+" else Touch(patch, known, sought, is_end)


BACKWARD = _Direction("+", "-")
FORWARD = _Direction("-", "+")


class _Side(NamedTuple):
    """What one commit removed, or what it added."""

    hunks: list[tuple[Patch, Hunk]]
    # For each telling line, the positions of the hunks that have it.
    holders: dict[str, list[int]]


class Versions:
    """Patches, joined by their blobs. So a file that is only renamed needs no following, and merges no special case."""

    def __init__(self, patches: Sequence[Patch]) -> None:
        self._by_blob: dict[tuple[str, str | None], list[Patch]] = {}
        self._by_commit: dict[str, list[Patch]] = {}
        self._side_of = cache(self._index_side)
        self.ages = {patch.commit: age for age, patch in enumerate(patches)}
        for patch in patches:
            self._by_blob.setdefault(("+", patch.new_blob), []).append(patch)
            self._by_blob.setdefault(("-", patch.old_blob), []).append(patch)
            self._by_commit.setdefault(patch.commit, []).append(patch)

    def touches(self, blob: str, lines: range, way: _Direction, is_wanted: Callable[[str], bool]) -> Iterator[Touch]:
        """Through the wanted commits only."""
        pending, reached = [(blob, lines)], {blob}
        while pending:
            blob, lines = pending.pop()
            for patch in self._by_blob.get((way.known, blob), ()):
                if not is_wanted(patch.commit):
                    continue
                other_blob = way.blob(patch, way.sought)
                other_lines, known, sought = _across(patch.hunks, lines, way)
                if len(known) == len(lines) and _share(known, sought) < _MOVED_SHARE and len(lines) > 1:
                    other_blob, other_lines, sought = self._elsewhere(patch, known, way) or (None, range(0), [])
                if known or sought:
                    yield way.touch(patch, known, sought, is_end=not other_lines)
                if other_blob and other_lines and other_blob not in reached:
                    reached.add(other_blob)
                    pending.append((other_blob, other_lines))

    def _elsewhere(self, patch: Patch, lines: list[str], way: _Direction) -> tuple[str | None, range, list[str]] | None:
        """The same lines, or most of them, on the other side of any hunk of the commit."""
        side, wanted = self._side_of(patch.commit, way.sought), _telling(lines)
        counts = Counter(at for line in wanted for at in side.holders.get(line, ()))
        shared, at = max(((count, at) for at, count in counts.items()), default=(0, 0))
        if not shared or shared < _MOVED_SHARE * len(wanted):
            return None
        found, hunk = side.hunks[at]
        theirs = hunk.lines(way.sought)
        within = _matching(lines, theirs)
        return way.blob(found, way.sought), way.side(hunk, way.sought)[within], theirs[within]

    def _index_side(self, commit: str, sign: str) -> _Side:
        side = _Side([(patch, hunk) for patch in self._by_commit[commit] for hunk in patch.hunks], {})
        for at, (_, hunk) in enumerate(side.hunks):
            for line in _telling(hunk.lines(sign)):
                side.holders.setdefault(line, []).append(at)
        return side


def _across(hunks: Sequence[Hunk], lines: range, way: _Direction) -> tuple[range, list[str], list[str]]:
    """The range on the other side, and the lines of it that each side alone has."""
    start, stop = lines.start, lines.stop
    known: list[str] = []
    sought: list[str] = []
    for hunk in hunks:
        here, there = way.side(hunk, way.known), way.side(hunk, way.sought)
        if here.start >= lines.stop and not _continues(hunk, lines, way):
            break
        if here.stop <= lines.start:
            start, stop = start + len(there) - len(here), stop + len(there) - len(here)
            continue
        ours = hunk.lines(way.known)[max(lines.start - here.start, 0) : lines.stop - here.start]
        theirs = hunk.lines(way.sought)
        # A hunk that reaches past the range also holds its neighbours' lines.
        within = _matching(ours, theirs) if len(ours) < len(here) else slice(None)
        kept = there[within]
        start = kept.start if here.start <= lines.start else start
        stop = kept.stop if here.stop >= lines.stop else stop + len(there) - len(here)
        known += ours
        sought += theirs[within]
    return range(start, stop), known, sought


def _continues(hunk: Hunk, lines: range, way: _Direction) -> bool:
    """Whether the other side has indented lines straight after the range, which would be the end of its body."""
    if way.side(hunk, way.known) != range(0) or way.side(hunk, way.known).start != lines.stop:
        return False
    theirs = hunk.lines(way.sought)
    return theirs[0][:1].isspace() and all(map(str.strip, theirs))


def _matching(ours: Sequence[str], theirs: Sequence[str]) -> slice:
    """The stretch of their lines, as long as ours, that has most of ours."""
    wanted = _telling(ours)
    hits = [squeezed(line) in wanted for line in theirs]
    if not any(hits):
        return slice(0, len(ours))
    first = max((at for at, hit in enumerate(hits) if hit), key=lambda at: sum(hits[at : at + len(ours)]))
    # Our lines before the first that they share stand before it there too.
    first = max(first - next(at for at, line in enumerate(ours) if squeezed(line) == squeezed(theirs[first])), 0)
    return slice(first, first + len(ours))


def _share(ours: Sequence[str], theirs: Sequence[str]) -> float:
    wanted = {squeezed(line) for line in ours}
    return len(wanted & {squeezed(line) for line in theirs}) / len(wanted)


def _telling(lines: Sequence[str]) -> set[str]:
    return {text for line in lines if len(text := squeezed(line)) >= _SHORTEST_TELLING}
