"""Where code went in the step at which it left its file. Only that step's files are looked at."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from moorline.anchors.moves.clues import shares, words_in, words_of
from moorline.anchors.moves.departures import Trail, clues_of
from moorline.anchors.moves.fate import Fate, Namesakes, decide, is_distinctive
from moorline.anchors.moves.places import Holders, holders, nearest_first, suffix_of, text_of
from moorline.anchors.moves.steps import Step
from moorline.anchors.parse.jobs import Survey
from moorline.anchors.reasons import Reason
from moorline.anchors.resolver import Budget, Resolver
from moorline.anchors.span import Span, Target
from moorline.git.tree import Unreadable

# Of its telling words, for code to count as the same after an edit.
_PART_KEPT = 1 / 4


class Arrival(NamedTuple):
    file: str
    # Why it is no more than a likely place.
    doubt: Reason | None = None


class Arrivals:
    def __init__(self, step: Step, resolver: Resolver, budget: Budget) -> None:
        self._step = step
        self._resolver = resolver
        self._budget = budget

    def find(self, trails: Sequence[Trail]) -> dict[Trail, Arrival]:
        """Code that went nowhere is left out."""
        found, others = {}, []
        for trail in trails:
            renamed = self._step.plain_rename(trail.file)
            if renamed and trail.lost.copies == ():
                found[trail] = Arrival(renamed, Reason.IGNORED_COPY if self._step.was_ignored(renamed) else None)
            else:
                others.append(trail)
        return found | self._by_content(others) if others else found

    def renamed(self, file: str) -> str | None:
        return self._step.renames.get(file) if self._step.is_deleted(file) else None

    def _by_content(self, trails: Sequence[Trail]) -> dict[Trail, Arrival]:
        step = self._step
        gainers = step.gainers(clues_of(_within_files(trails), _PART_KEPT))
        for trail in trails:
            for file in self._files_like(trail):
                gainers.setdefault(file, []).append(trail.lost.target)
        after = holders(self._resolver, step.read_after, gainers, self._budget)
        hopeful = [trail for trail in trails if trail.lost.target in after]
        if not hopeful:
            return {}
        losers = step.losers(clues_of(_within_files(hopeful), _PART_KEPT))
        before = holders(self._resolver, step.read_before, self._rivals(hopeful, after, losers), self._budget)
        # A file that only edited its namesake has lost words, but not the code.
        for target, spans in holders(self._resolver, step.read_after, losers, self._budget).items():
            after[target] = spans | after.get(target, {})
        found = {trail: self._decide(trail, before, after) for trail in hopeful}
        return {trail: arrival for trail, arrival in found.items() if arrival}

    def _files_like(self, trail: Trail) -> list[str]:
        """The file's new name, and for a whole file any new one with its words."""
        step, renamed = self._step, self.renamed(trail.file)
        files = [renamed] if renamed else []
        if trail.lost.target == Target():
            files += self._alike(trail.file, filter(step.is_added, step.files))
        return files

    def _alike(self, file: str, others: Iterable[str]) -> list[str]:
        """Of files that were added or deleted whole, those with half of this one's words."""
        words = self._step.edit(file).lost.words
        edits = {other: self._step.edit(other) for other in others if suffix_of(other) == suffix_of(file)}
        return [other for other, edit in edits.items() if shares(1 / 2, words, edit.gained.words | edit.lost.words)]

    def _rivals(
        self, trails: Sequence[Trail], after: Holders, losers: Mapping[str, list[Target]]
    ) -> dict[str, list[Target]]:
        """The files that may have had each target before the step."""
        asked = {file: list(targets) for file, targets in losers.items()}
        for trail in trails:
            files = [trail.file, *after[trail.lost.target]]
            if trail.lost.target == Target():
                files += self._alike(trail.file, filter(self._step.is_deleted, self._step.files))
            for file in files:
                asked.setdefault(file, []).append(trail.lost.target)
        return asked

    def _decide(self, trail: Trail, before: Holders, after: Holders) -> Arrival | None:
        lost = trail.lost
        earlier, later = dict(before.get(lost.target, {})), after[lost.target]
        own = earlier.pop(trail.file, None)
        if own is None and trail.held:
            # Its signature outlasted it, so this is not the step at which it left.
            return None
        fingerprint = own.fingerprint if own else lost.fingerprint
        renamed = self.renamed(trail.file)
        if lost.target == Target():
            # Every file is a namesake of a whole file, so only the same content counts.
            earlier = {file: span for file, span in earlier.items() if span.fingerprint == fingerprint}
            later = {file: span for file, span in later.items() if span.fingerprint == fingerprint or file == renamed}
        earlier = {file: span for file, span in earlier.items() if not span.is_faint}
        decision = decide(self._namesakes(trail, fingerprint, earlier, later))
        if decision is None:
            return None
        fate, file = decision
        if fate is Fate.AMBIGUOUS:
            return Arrival(file, Reason.SEVERAL_PLACES)
        return Arrival(file, self._doubt(trail, file, later[file]) if fate is Fate.MOVED or file != renamed else None)

    def _namesakes(self, trail: Trail, fingerprint: str, earlier: dict[str, Span], later: dict[str, Span]) -> Namesakes:
        step = self._step
        before: dict[str, str | None] = {file: span.fingerprint for file, span in earlier.items()}
        # History knows a copy that was uncommitted at the baseline only once it has been committed.
        unseen = (file for file in trail.lost.copies or () if file in later or not self._existed(file))
        before = dict.fromkeys(unseen) | before
        own = step.read_before(trail.file) if before else None
        return Namesakes(
            fingerprint,
            {file: later[file].fingerprint for file in nearest_first(later, trail.file) if file != trail.file},
            before,
            {file: renamed for file in before if (renamed := self.renamed(file))},
            self.renamed(trail.file),
            [file for file, same in before.items() if same == fingerprint and step.read_before(file) == own],
            _lookalikes(later, fingerprint),
        )

    def _existed(self, file: str) -> bool:
        return isinstance(self._step.read_before(file), bytes)

    def _doubt(self, trail: Trail, file: str, span: Span) -> Reason | None:
        if trail.lost.copies is None:
            return Reason.NO_HISTORY
        if self._step.was_ignored(file):
            return Reason.IGNORED_COPY
        if file == self.renamed(trail.file):
            return None
        if self._is_backup(file, trail.file):
            return Reason.BACKUP
        return None if self._is_distinctive(trail, file, span) else Reason.COMMONPLACE

    def _is_backup(self, file: str, original: str) -> bool:
        """A copy of the whole file, beside an original that defines something which did not just move in."""
        data = self._step.read_after(original)
        if not isinstance(data, bytes):
            return False
        if text_of(self._step.read_after(file)) != text_of(self._step.read_before(original)):
            return False
        [symbols] = self._resolver.search([(original, data, Survey())])
        if isinstance(symbols, Unreadable):
            return True
        lost_elsewhere = set().union(
            *(self._step.edit(other).lost.words for other in self._step.files if other != original)
        )
        return any(not words_in(span.target.path[0]) <= lost_elsewhere for span in symbols)

    def _is_distinctive(self, trail: Trail, file: str, span: Span) -> bool:
        step, path = self._step, span.target.path
        company = step.edit(trail.file).lost.words & step.edit(file).gained.words
        is_still_named = len(path) == 1 and path[0] in words_in(text_of(step.read_after(trail.file)))
        return is_distinctive(words_of(span) | company, trail.file, file, is_still_named=is_still_named)


def _within_files(trails: Iterable[Trail]) -> list[Trail]:
    """A quote follows only a renamed file, since a changelog may well quote the very line that was changed."""
    return [trail for trail in trails if trail.lost.target != Target() and trail.lost.target.quote is None]


def _lookalikes(spans: Mapping[str, Span], fingerprint: str) -> list[str]:
    """The files whose span is not the code with this fingerprint, but shares half its words with one that is."""
    exact = next((span for span in spans.values() if span.fingerprint == fingerprint), None)
    if exact is None:
        return []
    ours = words_of(exact)
    return [
        file for file, span in spans.items() if span.fingerprint != fingerprint and shares(1 / 2, ours, words_of(span))
    ]
