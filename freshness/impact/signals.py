"""Four measures, each from 0 to 1, of how far a change disturbed the code that a statement speaks of."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple

from moorline.freshness.impact.reading import Passage, Reading
from moorline.freshness.impact.statement import Statement

_TOGETHER_LINES = 3
# About one rare word on one line. Added to each whole, so that a share of very little counts for little.
_DOUBT = 4.0

_Pairs = set[frozenset[str]]


class Signals(NamedTuple):
    # The share of the lines that it spoke of that were removed, and of those that it speaks of now that are new.
    removed: float
    added: float
    # The share of its words, singly and in pairs, that stood together in the code and no longer do.
    parted: float
    # How much more often the code uses its words, as when a limitation is lifted or a special case is added.
    grown: float


def measure(statement: Statement, readings: Sequence[Reading]) -> Signals:
    before = [passage for reading in readings for passage in reading.before]
    after = [passage for reading in readings for passage in reading.after]
    # The roots let one broken clause of a long statement count.
    parted, grown = math.sqrt(_parted(statement, readings)), math.sqrt(_grown(statement, before, after))
    return Signals(_altered_share(before), _altered_share(after), parted, grown)


def _altered_share(passages: Sequence[Passage]) -> float:
    """Squared, so that the few lines that match well outweigh the many that share a word."""
    altered = sum(passage.weight**2 for passage in passages if passage.is_altered)
    return altered / (sum(passage.weight**2 for passage in passages) + _DOUBT)


def _parted(statement: Statement, readings: Sequence[Reading]) -> float:
    earlier = _pairs(reading.before for reading in readings)
    in_place = _pairs(reading.after for reading in readings)
    moved = _pairs([passage for passage in reading.before if not passage.is_altered] for reading in readings)

    def weight(pairs: _Pairs) -> float:
        return math.fsum(map(statement.weight, pairs))

    # What went elsewhere in the file counts half, since the cited code may or may not still reach it.
    lost = (weight(earlier - in_place) + weight(earlier - in_place - moved)) / 2
    return lost / (weight(earlier) + _DOUBT)


def _pairs(versions: Iterable[Sequence[Passage]]) -> _Pairs:
    # Most lines have the same few stems, or none.
    together = {
        (passage.stems, near.stems)
        for passages in versions
        for at, passage in enumerate(passages)
        if passage.stems
        for near in passages[at : at + _TOGETHER_LINES]
    }
    ordered = {pair for ours, theirs in together for pair in product(ours, theirs)}
    return set(map(frozenset, ordered))


def _grown(statement: Statement, before: Sequence[Passage], after: Sequence[Passage]) -> float:
    """What the statement denies counts twice."""
    earlier = Counter(stem for passage in before for stem in passage.stems)
    later = Counter(stem for passage in after for stem in passage.stems)

    def weight(stem: str) -> float:
        return statement.weight([stem]) * (2 if stem in statement.denied else 1)

    growth = math.fsum(weight(stem) * more / later[stem] for stem, more in (later - earlier).items())
    return growth / (math.fsum(map(weight, earlier | later)) + _DOUBT)
