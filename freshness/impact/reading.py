"""Reads each line of an exhibit for how much the statement speaks of it."""

import math
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from moorline.anchors.diffs.change import Line, Sign, flattened, squeezed
from moorline.freshness.impact.exhibits import Exhibit
from moorline.freshness.impact.statement import Statement
from moorline.wording.mentions import stems_in

_NEIGHBOURS = 2
_CENTRAL_SHARE = 0.5
# A shorter line may stand elsewhere by chance.
_SHORTEST_TELLING = 12

_stems_in = lru_cache(maxsize=1 << 15)(stems_in)


class Passage(NamedTuple):
    """A line of code in one version, with its neighbours there."""

    line: Line
    # Its place among the lines of the change.
    at: int
    # The statement's stems that stand on it.
    stems: frozenset[str]
    weight: float
    # The weight of the stems on it, near it, and in the name of what holds it.
    weight_around: float
    # Whether the other version lacks it. One that only moved is in both.
    is_altered: bool

    @property
    def bearing(self) -> float:
        return self.weight + self.weight_around


class Reading(NamedTuple):
    exhibit: Exhibit
    before: list[Passage]
    after: list[Passage]


def read(statement: Statement, exhibits: Sequence[Exhibit]) -> list[Reading]:
    lines = [line for exhibit in exhibits for line in exhibit.change.lines]
    removed = {squeezed(line.text) for line in lines if line.sign is Sign.REMOVED}
    added = {squeezed(line.text) for line in lines if line.sign is Sign.ADDED and not line.is_comment}
    flat_added = set(map(flattened, added))
    files = list(dict.fromkeys(exhibit.now for exhibit in exhibits))
    weight = cache(statement.weight)

    def is_altered(line: Line) -> bool:
        if line.sign is Sign.KEPT:
            return False
        text = squeezed(line.text)
        if line.sign is Sign.ADDED:
            return text not in removed
        if text in added:
            return False
        flat = flattened(text)
        is_elsewhere = len(flat) >= _SHORTEST_TELLING and any(flat in file.flattened for file in files)
        return flat in flat_added or not is_elsewhere

    def passages(exhibit: Exhibit, without: Sign) -> Iterator[Passage]:
        places, stems = _worded_lines(statement, exhibit, without)
        # A dependency is spoken of by its name, which most of its lines do not repeat.
        own_name = _stems_in(exhibit.name) if exhibit.kind else frozenset()
        for index, at in enumerate(places):
            line = exhibit.change.lines[at]
            holder = (_stems_in(line.member) | own_name) & statement.stems
            around = holder.union(*stems[max(index - _NEIGHBOURS, 0) : index + _NEIGHBOURS + 1])
            yield Passage(line, at, stems[index], weight(stems[index]), weight(around), is_altered(line))

    return [Reading(each, list(passages(each, Sign.ADDED)), list(passages(each, Sign.REMOVED))) for each in exhibits]


def central_bearing(readings: Sequence[Reading]) -> float:
    """The lines with at least this bearing are those that the statement speaks of. Infinite if it matches none."""
    best = max((passage.bearing for reading in readings for passage in reading.before), default=0.0)
    return best * _CENTRAL_SHARE or math.inf


def _worded_lines(statement: Statement, exhibit: Exhibit, without: Sign) -> tuple[list[int], list[frozenset[str]]]:
    """The places of one version's lines, less comments and lone brackets, and the statement's stems on each."""
    places, stems = [], []
    for at, line in enumerate(exhibit.change.lines):
        if line.sign is not without and not line.is_comment and line.text.strip(" \t()[]{},;"):
            places.append(at)
            stems.append(_stems_in(line.text) & statement.stems)
    return places, stems
