"""Likely places for code that could not be followed. None of them makes a claim fresh."""

import posixpath
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from moorline.anchors.moves.bodies import BodyFinder, Sought
from moorline.anchors.moves.departures import Lost, Trail, clues_of
from moorline.anchors.moves.places import find_places, holders, nearest_first, whole_files
from moorline.anchors.moves.steps import Step, Timeline
from moorline.anchors.reasons import Reason
from moorline.anchors.resolver import Budget
from moorline.anchors.span import Span, Target

# Of its telling words, for a namesake to be worth a look.
_PART_SHARED = 2 / 3


class Suggestion(NamedTuple):
    file: str
    span: Span
    reason: Reason


class Suggester:
    def __init__(self, timeline: Timeline, budget: Budget) -> None:
        self._timeline = timeline
        self._resolver = timeline.resolver
        self._budget = budget

    def without_history(self, lost: Sequence[Lost]) -> dict[Lost, Suggestion]:
        """The same code anywhere in the tree, or else its only namesake."""
        resolver = self._resolver
        files = resolver.tree.paths() if lost else []
        places = find_places(resolver, resolver.read, files, {code.target for code in lost} - {Target()}, self._budget)
        names = {posixpath.basename(code.file) for code in lost if code.target == Target()}
        namesakes = [file for file in files if posixpath.basename(file) in names]
        places[Target()] = whole_files(resolver, resolver.read, namesakes, self._budget)
        found = {}
        for code in lost:
            spans = places[code.target]
            exact = [file for file, span in spans.items() if span.fingerprint == code.fingerprint]
            if likely := exact or (list(spans) if len(spans) == 1 and code.target.path else []):
                file = nearest_first(likely, code.file)[0]
                found[code] = Suggestion(file, spans[file], Reason.NO_HISTORY)
        return found

    def namesakes(self, trails: Sequence[Trail]) -> dict[Lost, Suggestion]:
        """Code like it that has appeared since its baseline. One search, since the oldest baseline, serves all."""
        trails = [trail for trail in trails if trail.lost.target != Target()]
        if not trails:
            return {}
        oldest = max(trails, key=lambda trail: len(trail.states))
        step = self._timeline.step(oldest.states[0], self._timeline.present)
        places = holders(
            self._resolver, self._resolver.read, step.gainers(clues_of(trails, _PART_SHARED)), self._budget
        )
        found = {}
        for code in (trail.lost for trail in trails):
            spans = places.get(code.target, {})
            nearest = nearest_first(spans.keys() - {code.file, *(code.copies or ())}, code.file)
            nearest.sort(key=lambda file: spans[file].fingerprint != code.fingerprint)
            if file := next((file for file in nearest if self._is_new(code, file)), None):
                reason = Reason.APART if code.target.quote is None else Reason.QUOTED_ELSEWHERE
                found[code] = Suggestion(file, spans[file], reason)
        return found

    def renamed(self, lost: Mapping[Lost, tuple[str, Step | None]]) -> dict[Lost, Suggestion]:
        """The same body under another name, given the last file to have it and the step at which it left."""
        finder = BodyFinder(self._resolver, self._budget)
        sought = {
            code: Sought.of(code, file, step) for code, (file, step) in lost.items() if code.body and code.target.path
        }
        # Its own file is the likeliest place, and the cheapest.
        hits = finder.at_home(list(sought.values()))
        hits |= finder.elsewhere([symbol for symbol in sought.values() if symbol not in hits])
        return {code: Suggestion(*hits[symbol], Reason.RENAMED) for code, symbol in sought.items() if symbol in hits}

    def _is_new(self, code: Lost, file: str) -> bool:
        read = self._timeline.reader(code.commit)
        return not find_places(self._resolver, read, [file], [code.target], self._budget)[code.target]
