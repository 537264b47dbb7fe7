"""The one rule that turns what was read in a change into a score and its reason."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from moorline.anchors.diffs.change import Sign
from moorline.anchors.references.model import DependencyKind
from moorline.freshness.impact.contradictions import contradictions
from moorline.freshness.impact.edits import edits_in, is_of_a_value
from moorline.freshness.impact.exhibits import Exhibit
from moorline.freshness.impact.facts import Fact, Finding
from moorline.freshness.impact.reading import Passage, Reading, central_bearing
from moorline.freshness.impact.signals import Signals, measure
from moorline.freshness.impact.statement import Statement
from moorline.freshness.verdicts import Level
from moorline.wording.mentions import is_code_shaped, stems_of, words_in

# The sum of the signals that scores 1.
_WHOLLY_DISTURBED = 2.75
_MEDIUM_FROM = 0.35
_HIGH_FROM = 0.6
# Of the best bearing, beside `central_bearing`'s half: the lines that are the statement's very point.
_POINT = 1.8
_VALUES = (DependencyKind.CONSTANT, DependencyKind.IMPORT)


class Assessment(NamedTuple):
    score: float
    # The first is the reason.
    facts: list[Fact]

    @property
    def level(self) -> Level:
        if self.score >= _HIGH_FROM:
            return Level.HIGH
        return Level.MEDIUM if self.score >= _MEDIUM_FROM else Level.LOW


def assess(statement: Statement, readings: Sequence[Reading], *, dependencies_known: bool) -> Assessment:
    """A contradiction makes it high, and a doubt at least medium. Otherwise, and within a level, the signals decide."""
    score, facts = _weighed(statement, readings, dependencies_known)
    return Assessment(round(score, 3), facts)


def _weighed(statement: Statement, readings: Sequence[Reading], dependencies_known: bool) -> tuple[float, list[Fact]]:
    signals = measure(statement, readings)
    disturbance = min(sum(signals) / _WHOLLY_DISTURBED, 1.0)
    if against := [*_gone(statement, readings), *contradictions(statement, readings)]:
        return _HIGH_FROM + (1 - _HIGH_FROM) * disturbance, against
    doubts = list(_doubts(statement, readings, dependencies_known))
    if round(disturbance, 3) >= _MEDIUM_FROM:
        gone = [fact for fact in doubts if fact.finding in (Finding.GONE, Finding.MISPLACED)]
        return disturbance, [*gone, _strongest(signals, statement, readings)]
    if doubts:
        return _MEDIUM_FROM + disturbance / 10, doubts
    is_touched = any(passage.is_altered for passage in _spoken_of(readings))
    return disturbance, [Fact(Finding.MOSTLY_UNTOUCHED if is_touched else Finding.UNTOUCHED)]


def _gone(statement: Statement, readings: Sequence[Reading]) -> Iterator[Fact]:
    """Cited code that is gone goes against a statement that has nothing else to rest on, or that is about it."""
    cited = [reading.exhibit for reading in readings if reading.exhibit.kind is None]
    is_orphan = all(exhibit.is_gone for exhibit in cited)
    for exhibit in cited:
        is_named = exhibit.name in statement.names or exhibit.name in statement.paths
        if exhibit.is_gone and (is_orphan or is_named):
            yield Fact(Finding.GONE, exhibit.name)


def _doubts(statement: Statement, readings: Sequence[Reading], dependencies_known: bool) -> Iterator[Fact]:
    """Why a change that disturbed little may not be called harmless."""
    spoken_of = _spoken_of(readings)
    used = {*statement.names, *(word for passage in spoken_of for word in words_in(passage.line.text))}
    cited = [reading.exhibit for reading in readings if reading.exhibit.kind is None]
    for exhibit in (each for each in cited if each.is_missing):
        yield Fact(Finding.GONE if exhibit.is_gone else Finding.MISPLACED, exhibit.name)
    for reading in readings:
        exhibit = reading.exhibit
        is_used = exhibit.name in used or not spoken_of
        if exhibit.kind is DependencyKind.ENCLOSING and _may_matter(reading, cited):
            yield Fact(Finding.SURROUNDINGS)
        elif exhibit.kind in _VALUES and is_used and _may_matter(reading, cited):
            yield Fact(Finding.DEPENDENCY, exhibit.name)
    yield from _touches(readings, spoken_of)
    if not all(reading.exhibit.change.complete for reading in readings):
        yield Fact(Finding.UNSEEN)
    if not spoken_of:
        yield Fact(Finding.UNMATCHED)
    if not dependencies_known:
        yield Fact(Finding.UNTRACED)


def _may_matter(reading: Reading, cited: Sequence[Exhibit]) -> bool:
    """Where the cited code was edited too, its types and containers were often edited to go with it."""
    exhibit = reading.exhibit
    if exhibit.is_gone or exhibit.kind is DependencyKind.IMPORT or not any(each.change.is_visible for each in cited):
        return True
    if exhibit.kind is DependencyKind.CONSTANT:
        return any(map(is_of_a_value, edits_in(reading)))
    is_container = any((each.symbol or "").startswith(f"{exhibit.symbol}.") for each in cited)
    own_name = stems_of(exhibit.name)
    return not is_container or any(each.is_altered and each.stems - own_name for each in reading.before)


def _touches(readings: Sequence[Reading], spoken_of: Sequence[Passage]) -> Iterator[Fact]:
    point = central_bearing(readings) * _POINT
    if any(passage.is_altered and passage.weight and passage.bearing >= point for passage in spoken_of):
        yield _rewritten(spoken_of)
    if any(passage.line.is_change for passage in spoken_of) and not any(map(_is_altered, readings)):
        yield Fact(Finding.REARRANGED)


def _is_altered(reading: Reading) -> bool:
    return any(passage.is_altered for passage in (*reading.before, *reading.after))


def _spoken_of(readings: Sequence[Reading]) -> list[Passage]:
    """The earlier lines that the statement speaks of, and new ones that it speaks of as much."""
    central = central_bearing(readings)
    earlier = (passage for reading in readings for passage in reading.before)
    added = (passage for reading in readings for passage in reading.after if passage.is_altered)
    return [passage for passage in (*earlier, *added) if passage.bearing >= central]


def _strongest(signals: Signals, statement: Statement, readings: Sequence[Reading]) -> Fact:
    before = [passage for reading in readings for passage in reading.before]
    after = [passage for reading in readings for passage in reading.after]
    if signals.parted >= signals.grown and (word := _only_in(before, after, statement)):
        return Fact(Finding.PARTED, word, place=_best_place(word, readings))
    if word := _only_in(after, before, statement):
        return Fact(Finding.GROWN, word, place=_best_place(word, readings))
    return _rewritten(_spoken_of(readings))


def _best_place(word: str, readings: Sequence[Reading]) -> tuple[int, int]:
    """Of the altered lines that have this word, the one that bears most."""
    _, exhibit, at = max(
        (passage.bearing, exhibit, passage.at)
        for exhibit, reading in enumerate(readings)
        for passage in (*reading.before, *reading.after)
        if passage.is_altered and word in words_in(passage.line.text)
    )
    return exhibit, at


def _rewritten(spoken_of: Sequence[Passage]) -> Fact:
    has_lost = any(passage.is_altered and passage.line.sign is Sign.REMOVED for passage in spoken_of)
    return Fact(Finding.REWRITTEN if has_lost else Finding.EXTENDED)


def _only_in(these: Sequence[Passage], others: Sequence[Passage], statement: Statement) -> str | None:
    """The identifier that best matches the statement, of those that only one version has."""
    theirs = {word for passage in others for word in words_in(passage.line.text)}
    words = (word for passage in these if passage.is_altered and passage.stems for word in words_in(passage.line.text))

    def match(word: str) -> float:
        stems = stems_of(word)
        shared = stems & statement.stems
        return statement.weight(shared) * len(shared) / len(stems) if 2 * len(shared) > len(stems) else 0.0

    # A plain word, such as "view", would tell the reader nothing.
    names = (word for word in words if word not in theirs and (is_code_shaped(word) or word in statement.names))
    best = max(names, key=match, default=None)
    return best if best and match(best) else None
