"""Follows code that is not where its baseline left it, from the step at which it left to where it arrived."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from moorline.anchors.moves.arrivals import Arrival, Arrivals
from moorline.anchors.moves.departures import Departures, Trail
from moorline.anchors.moves.departures import Lost as Lost
from moorline.anchors.moves.fate import Fate
from moorline.anchors.moves.steps import Step, Timeline
from moorline.anchors.moves.suggestions import Suggester, Suggestion
from moorline.anchors.reasons import Reason
from moorline.anchors.resolver import Budget, OutOfBudget, Resolver
from moorline.anchors.span import Span
from moorline.git.repository import Repository


class Relocation(NamedTuple):
    """With no `fate`, either a reason why the search stopped, or the last file to have had the code."""

    fate: Fate | None
    file: str = ""
    span: Span | None = None
    reason: Reason | None = None


class Relocator:
    """Serves one call of `relocate`."""

    def __init__(self, repository: Repository, resolver: Resolver, budget: Budget) -> None:
        self._repository = repository
        self._resolver = resolver
        self._budget = budget
        self._timeline = Timeline(repository, resolver)
        self._departures = Departures(self._timeline, budget)
        self._found: dict[Lost, Relocation] = {}
        # Trails that lead nowhere, and those that lead to no more than a likely place.
        self._ended: dict[Trail, Arrival | None] = {}

    def relocate(self, lost: Collection[Lost]) -> dict[Lost, Relocation]:
        """Code that is simply gone from its own file is left out."""
        trails = self._trails(lost)
        unfinished = Relocation(None, reason=Reason.OUT_OF_BUDGET)
        try:
            self._follow(trails)
        except OutOfBudget:
            ended = {trail.lost for trail in self._ended}
            return {trail.lost: unfinished for trail in trails if trail.lost not in ended} | self._found
        # A suggestion changes no verdict, so it may be left for later.
        with suppress(OutOfBudget):
            self._suggest(list(set(lost) - {trail.lost for trail in trails}))
        last_files = {trail.lost: trail.file for trail in self._ended if trail.file != trail.lost.file}
        return {code: Relocation(None, file) for code, file in last_files.items()} | self._found

    def _trails(self, lost: Collection[Lost]) -> list[Trail]:
        """Of the code whose baseline has a commit that this clone has."""
        history = self._repository.history() if self._resolver.tree.commit else None
        commits = [history.commit(id) for id in {code.commit for code in lost} if id and history]
        oldest_first = sorted((commit.time, commit.id) for commit in commits if commit)
        states = {id: self._timeline.since(id) for _, id in oldest_first}
        return [
            Trail(code, states[code.commit], code.file, 0, len(states[code.commit]) - 1, code.texts)
            for code in lost
            if code.commit is not None and len(states.get(code.commit, ())) > 1
        ]

    def _follow(self, trails: list[Trail]) -> None:
        self._budget.check()
        self._departures.start(trails)
        while trails:
            self._departures.narrow(trails)
            by_step: dict[Step, list[Trail]] = {}
            for trail in trails:
                by_step.setdefault(trail.step(self._timeline), []).append(trail)
            trails = self._settle([trail for step, group in by_step.items() for trail in self._cross(step, group)])

    def _cross(self, step: Step, trails: list[Trail]) -> list[Trail]:
        """Those that lead on, each from its new file."""
        arrivals = Arrivals(step, self._resolver, self._budget)
        found, onward = arrivals.find(trails), []
        for trail in trails:
            arrival = found.get(trail)
            if arrival and arrival.doubt is None:
                trail.file, trail.held, trail.gone = arrival.file, trail.gone, len(trail.states) - 1
                onward.append(trail)
            else:
                trail.file = trail.file if arrival else arrivals.renamed(trail.file) or trail.file
                self._ended[trail] = arrival
        return onward

    def _settle(self, trails: list[Trail]) -> list[Trail]:
        """Note those whose file has the code now, and return those whose code has left again."""
        again = []
        for trail, span in zip(trails, self._departures.spans([(trail, -1) for trail in trails]), strict=True):
            if span:
                fate = Fate.MOVED if span.fingerprint == trail.lost.fingerprint else Fate.EDITED
                self._found[trail.lost] = Relocation(fate, trail.file, span)
            elif trail.held < trail.gone:
                again.append(trail)
            else:
                trail.held -= 1
                self._ended[trail] = None
        return again

    def _suggest(self, without_history: list[Lost]) -> None:
        suggester = Suggester(self._timeline, self._budget)
        self._note(self._doubtful_arrivals())
        self._note(suggester.without_history(without_history))
        last_seen: dict[Lost, tuple[str, Step | None]] = {code: (code.file, None) for code in without_history}
        last_seen |= {trail.lost: (trail.file, trail.step(self._timeline)) for trail in self._ended}
        self._note(suggester.renamed({code: seen for code, seen in last_seen.items() if code not in self._found}))
        self._note(suggester.namesakes([trail for trail in self._ended if trail.lost not in self._found]))

    def _doubtful_arrivals(self) -> dict[Lost, Suggestion]:
        """Those that are still where they arrived."""
        doubts = [(trail, arrival) for trail, arrival in self._ended.items() if arrival]
        probes = [(replace(trail, file=arrival.file), -1) for trail, arrival in doubts]
        return {
            trail.lost: Suggestion(arrival.file, span, arrival.doubt)
            for (trail, arrival), span in zip(doubts, self._departures.spans(probes), strict=True)
            if span and arrival.doubt
        }

    def _note(self, suggestions: dict[Lost, Suggestion]) -> None:
        for code, (file, span, reason) in suggestions.items():
            fate = Fate.AMBIGUOUS if reason is Reason.SEVERAL_PLACES else Fate.SUGGESTED
            self._found[code] = Relocation(fate, file, span, reason)
