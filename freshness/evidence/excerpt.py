"""Chooses the hunks that bear most on a statement, across all that it rests on."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from moorline.anchors.diffs.change import Line, Sign
from moorline.freshness.evidence.bearing import PROOF, line_bearings
from moorline.freshness.evidence.hunks import Piece, hunks_of, pieces_of, written
from moorline.freshness.impact.reading import Reading
from moorline.freshness.request import Detail
from moorline.freshness.subject import Study
from moorline.freshness.verdicts import Level
from moorline.wording.mentions import words_in

# Room is counted in characters of diff. A change this small is shown whole.
_SMALL = 350
# For an impact that scores 1. The likelier a statement is to be false, the more of the reader's attention it earns.
_MOST_ROOM = {Detail.GIST: 850, Detail.EVIDENCE: 2400}
_ROOM_WHEN_LOW = 200
# For a subject that has no words, and so no impact.
_MIDDLING_SCORE = 0.5
_LONGEST_WHOLE_HUNK = 16
# Of the best piece's bearing.
_LEAST_SHARE = {Detail.GIST: 0.4, Detail.EVIDENCE: 0.1}
# Each further piece on the same words of the statement is worth this much of the last.
_REPEAT_SHARE = 0.7


class Excerpt(NamedTuple):
    diff: str | None
    # The lines of it, those that bear most first.
    lines: list[Line]
    bearing: float


class _Candidate(NamedTuple):
    exhibit: int
    hunk: range
    piece: Piece
    bearing: float
    size: int
    # The statement's stems on its best line.
    topic: frozenset[str]


def excerpts(study: Study, detail: Detail) -> list[Excerpt]:
    """One for each reading."""
    bearings = line_bearings(study)
    candidates = [
        candidate
        for index, reading in enumerate(study.readings)
        for candidate in _candidates(index, reading, bearings[index])
    ]
    candidates.sort(key=lambda each: -each.bearing)
    is_cut = detail < Detail.FULL and sum(each.size for each in candidates) > _SMALL
    if is_cut:
        candidates = _chosen(_by_worth(candidates), study, detail)
    return [
        _excerpt(reading, [each for each in candidates if each.exhibit == index], bearings[index], is_cut)
        for index, reading in enumerate(study.readings)
    ]


def _candidates(index: int, reading: Reading, bearings: dict[int, float]) -> Iterator[_Candidate]:
    lines = reading.exhibit.change.lines
    stems = {passage.at: passage.stems for passage in (*reading.before, *reading.after)}
    for hunk in hunks_of(lines):
        for piece in pieces_of(hunk, lines):
            bearing, best = max((bearings.get(at, 0.0), at) for at in piece)
            size = sum(len(lines[at].text.lstrip()) + 4 for at in piece)
            yield _Candidate(index, range(hunk[0], hunk[-1] + 1), piece, bearing, size, stems.get(best, frozenset()))


def _by_worth(best_first: Sequence[_Candidate]) -> list[_Candidate]:
    """By bearing, with a leaning towards short pieces, and towards words that no better piece has."""
    repeats: Counter[frozenset[str]] = Counter()
    worth = {}
    for each in best_first:
        worth[each] = each.bearing * _REPEAT_SHARE ** repeats[each.topic] / (each.size + 60) ** 0.3
        repeats[each.topic] += 1
    return sorted(best_first, key=lambda each: -worth[each])


def _chosen(candidates: Sequence[_Candidate], study: Study, detail: Detail) -> list[_Candidate]:
    """The best hunk, a piece of each changed anchor, and then whatever else there is room for."""
    owed = _owed(candidates, study)
    chosen = dict.fromkeys(each for candidate in owed for each in _with_counterpart(candidate, candidates, study))

    room = _room(study, detail) - sum(each.size for each in chosen)
    least = _LEAST_SHARE[detail] * max(each.bearing % PROOF for each in candidates)
    for candidate in candidates:
        if candidate.bearing >= least and candidate.size <= room and candidate not in chosen:
            group = [each for each in _with_counterpart(candidate, candidates, study) if each not in chosen]
            if (size := sum(each.size for each in group)) <= room:
                chosen |= dict.fromkeys(group)
                room -= size
    return sorted(chosen, key=lambda each: -each.bearing)


def _owed(candidates: Sequence[_Candidate], study: Study) -> list[_Candidate]:
    best = candidates[0]
    same_hunk = [each for each in candidates if each.exhibit == best.exhibit and each.hunk == best.hunk]
    firsts = {each.exhibit: each for each in reversed(candidates)}
    of_anchors = [each for index, each in firsts.items() if _is_changed_anchor(study.readings[index])]
    return [*(same_hunk if len(best.hunk) <= _LONGEST_WHOLE_HUNK else [best]), *of_anchors]


def _room(study: Study, detail: Detail) -> float:
    assessment = study.assessment
    if assessment and assessment.level is Level.LOW:
        return _ROOM_WHEN_LOW
    return _MOST_ROOM[detail] * (assessment.score if assessment else _MIDDLING_SCORE)


def _is_changed_anchor(reading: Reading) -> bool:
    return reading.exhibit.kind is None and not reading.exhibit.is_missing


def _with_counterpart(candidate: _Candidate, candidates: Sequence[_Candidate], study: Study) -> list[_Candidate]:
    """Removed lines come with the added ones that are most like them, or else with the first that took their place.

    Without that, a rewrite or a move would look like a loss.
    """
    lines = study.readings[candidate.exhibit].exhibit.change.lines

    def words(piece: Piece, sign: Sign) -> set[str]:
        return {word for at in piece if lines[at].sign is sign for word in words_in(lines[at].text)}

    if words(candidate.piece, Sign.ADDED):
        return [candidate]
    removed = words(candidate.piece, Sign.REMOVED)
    others = (each for each in candidates if each.exhibit == candidate.exhibit)
    shared = {each: len(removed & words(each.piece, Sign.ADDED)) for each in others}
    counterpart = max(shared, key=shared.__getitem__)
    if 2 * shared[counterpart] > len(removed):
        return [candidate, counterpart]
    in_their_place = [each for each in shared if each.hunk == candidate.hunk and words(each.piece, Sign.ADDED)]
    return [candidate, *sorted(in_their_place, key=lambda each: each.piece)[:1]]


def _excerpt(reading: Reading, chosen: list[_Candidate], bearings: dict[int, float], is_cut: bool) -> Excerpt:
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
    return Excerpt(written(lines, set(places), exhibit.name, is_cut), [lines[at] for at in places], best)
