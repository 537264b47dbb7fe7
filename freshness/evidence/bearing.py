"""How much each changed line bears on a statement."""

import math
from collections import Counter, defaultdict

from moorline.anchors.diffs.change import Sign
from moorline.freshness.impact.reading import Passage, Reading
from moorline.freshness.subject import Study

# More than any line's words can weigh.
PROOF = 1000.0
_MOST_PROOFS = 3
_DEPENDENCY_SHARE = 0.35
_MOVED_SHARE = 0.3
# This many items that a statement speaks of make a list.
_LIST_ITEMS = 4


def line_bearings(study: Study) -> list[dict[int, float]]:
    """For each reading, by the line's place in its change. What proves the impact's reason comes before all else."""
    bearings = [_bearings(reading) for reading in study.readings]
    for fact in study.assessment.facts[:_MOST_PROOFS] if study.assessment else ():
        if fact.place:
            exhibit, at = fact.place
            bearings[exhibit][at] = bearings[exhibit].get(at, 0.0) + PROOF
    return bearings


def _bearings(reading: Reading) -> dict[int, float]:
    changed = [passage for passage in (*reading.before, *reading.after) if passage.line.is_change]
    lists = _lists(reading) if changed else {}
    bearings = {}
    for passage in changed:
        bearing = passage.bearing
        if passage.line.sign is Sign.ADDED:
            bearing += lists.get(_beginning(passage), 0.0)
        if not passage.is_altered:
            bearing *= _MOVED_SHARE
        bearings[passage.at] = bearing * (_DEPENDENCY_SHARE if reading.exhibit.kind else 1.0)
    return bearings


def _lists(reading: Reading) -> dict[str, float]:
    """Lines that begin alike are items of one list. If the statement goes through them, a new one bears on it too."""
    lengths = Counter(map(_beginning, reading.before))
    spoken_of: dict[str, dict[frozenset[str], float]] = defaultdict(dict)
    for passage in reading.before:
        if passage.stems:
            spoken_of[_beginning(passage)][passage.stems] = passage.weight

    def bearing(weights: list[float], length: int) -> float:
        certainty = min((len(weights) - 1) / (_LIST_ITEMS - 1), 1.0) * math.sqrt(len(weights) / length)
        return 2 * certainty * sum(weights) / len(weights)

    return {beginning: bearing(list(items.values()), lengths[beginning]) for beginning, items in spoken_of.items()}


def _beginning(passage: Passage) -> str:
    return passage.line.text.split(None, 1)[0].partition("(")[0]
