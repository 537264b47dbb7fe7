"""Chooses the hunks that bear most on a statement, across all that it rests on."""

from collections.abc import Iterator
from typing import NamedTuple

from moorline.anchors.diffs.change import Line, Sign
from moorline.freshness.evidence.hunks import Piece, hunks_of, pieces_of, written
from moorline.freshness.impact.reading import Reading
from moorline.freshness.subject import Study
from moorline.freshness.verdicts import Level
from moorline.wording.mentions import words_in

# Characters of diff for one statement.
_ROOM = {Level.HIGH: 1500, Level.MEDIUM: 1100, Level.LOW: 300, None: 1100}
# A change this small is shown whole.
_SMALL = 400
_DEPENDENCY_SHARE = 0.6
_MOVED_SHARE = 0.3
_LEAST_SHARE = 0.15
_PROOF = 1000.0
_ALIKE = 0.5


class Excerpt(NamedTuple):
    diff: str | None
    # The lines of it, those that bear most first.
    lines: list[Line]
    bearing: float


class _Candidate(NamedTuple):
    exhibit: int
    hunk: Piece
    piece: Piece
    bearing: float
    size: int


def excerpts(study: Study, *, in_full: bool) -> list[Excerpt]:
    """One for each reading."""
    facts = study.assessment.facts if study.assessment else []
    proofs = {fact.place for fact in facts[:3]}
    bearings = [_bearings(index, reading, proofs) for index, reading in enumerate(study.readings)]
    candidates = [
        each for index, reading in enumerate(study.readings) for each in _candidates(index, reading, bearings)
    ]
    candidates.sort(key=lambda each: -each.bearing)
    if not in_full and sum(each.size for each in candidates) > _SMALL:
        candidates = _chosen(candidates, study)
    return [
        _excerpt(reading, [each for each in candidates if each.exhibit == index], bearings[index])
        for index, reading in enumerate(study.readings)
    ]


def _bearings(index: int, reading: Reading, proofs: set[tuple[int, int] | None]) -> dict[int, float]:
    share = _DEPENDENCY_SHARE if reading.exhibit.kind else 1.0
    return {
        passage.at: passage.bearing * share * (1.0 if passage.is_altered else _MOVED_SHARE)
        + (_PROOF if (index, passage.at) in proofs else 0.0)
        for passage in (*reading.before, *reading.after)
        if passage.line.is_change
    }


def _candidates(index: int, reading: Reading, bearings: list[dict[int, float]]) -> Iterator[_Candidate]:
    lines = reading.exhibit.change.lines
    for hunk in hunks_of(lines):
        for piece in pieces_of(hunk, lines):
            bearing = max(bearings[index].get(at, 0.0) for at in piece)
            yield _Candidate(index, hunk, piece, bearing, sum(len(lines[at].text) + 2 for at in piece))


def _chosen(best_first: list[_Candidate], study: Study) -> list[_Candidate]:
    """Each changed anchor gets its best piece. The rest of the room goes by bearing."""
    room = _ROOM[study.assessment.level if study.assessment else None]
    firsts = {each.exhibit: each for each in reversed(best_first)}
    owed = [each for index, each in firsts.items() if _is_changed_anchor(study.readings[index])]
    least = _LEAST_SHARE * next((each.bearing for each in best_first if each.bearing < _PROOF), 0.0)
    chosen: dict[_Candidate, None] = {}
    for candidate in (*best_first[:1], *owed, *(each for each in best_first if each.bearing >= least)):
        group = [each for each in _with_counterpart(candidate, best_first, study) if each not in chosen]
        size = sum(each.size for each in group)
        if size <= room or candidate in owed or not chosen:
            chosen |= dict.fromkeys(group)
            room -= size
    return list(chosen)


def _is_changed_anchor(reading: Reading) -> bool:
    return reading.exhibit.kind is None and not reading.exhibit.is_missing


def _with_counterpart(candidate: _Candidate, candidates: list[_Candidate], study: Study) -> list[_Candidate]:
    """Removed lines come with the added ones that are most like them, or a rewrite or move would look like a loss."""
    lines = study.readings[candidate.exhibit].exhibit.change.lines
    if any(lines[at].sign is Sign.ADDED for at in candidate.piece):
        return [candidate]

    def words(piece: Piece, sign: Sign) -> set[str]:
        return {word for at in piece if lines[at].sign is sign for word in words_in(lines[at].text)}

    removed = words(candidate.piece, Sign.REMOVED)
    others = (each for each in candidates if each.exhibit == candidate.exhibit)
    shared, counterpart = max(((len(removed & words(each.piece, Sign.ADDED)), each) for each in others), key=_first)
    return [candidate, counterpart] if shared > _ALIKE * len(removed) else [candidate]


def _first(pair: tuple[int, _Candidate]) -> int:
    return pair[0]


def _excerpt(reading: Reading, chosen: list[_Candidate], bearings: dict[int, float]) -> Excerpt:
    exhibit, lines = reading.exhibit, reading.exhibit.change.lines
    best = max(bearings.values(), default=0.0)
    if not chosen:
        return Excerpt(None, [], best)
    # An added line says who wrote today's code. A removed one may have been edited several times on its way out.
    places = [
        at
        for each in chosen
        for at in sorted(each.piece, key=lambda at: (lines[at].sign is not Sign.ADDED, -bearings.get(at, 0.0)))
    ]
    return Excerpt(written(lines, set(places), exhibit.name), [lines[at] for at in places], best)
