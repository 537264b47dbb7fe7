"""Looks for code that is not where its baseline left it, among the files that have changed since."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from moorline.anchors.moves.bodies import BodyFinder, Sought, lookalikes, telling_words
from moorline.anchors.moves.fate import Fate, Namesakes, decide
from moorline.anchors.moves.places import Holders, find_places, suffix_of, whole_files
from moorline.anchors.moves.renames import Delta, Uncommitted
from moorline.anchors.reasons import Reason
from moorline.anchors.resolver import Budget, OutOfBudget, Resolver
from moorline.anchors.span import Span, Target
from moorline.git.repository import Repository
from moorline.git.tree import NoFile

_REASONS = {Fate.AMBIGUOUS: Reason.SEVERAL_PLACES}


class Lost(NamedTuple):
    file: str
    target: Target
    fingerprint: str
    body: str
    commit: str | None
    copies: tuple[str, ...] | None
    # Its source, if that is known, which tells where a search for its body need not look.
    texts: tuple[str, ...] = ()


class Relocation(NamedTuple):
    """With no `fate`, either a reason why the search stopped, or the renamed file that no longer has the code."""

    fate: Fate | None
    file: str = ""
    span: Span | None = None
    reason: Reason | None = None


class Relocator:
    def __init__(self, repository: Repository, resolver: Resolver, budget: Budget) -> None:
        self._repository = repository
        self._resolver = resolver
        self._budget = budget
        self._uncommitted = Uncommitted(repository, resolver)

    def relocate(self, lost: Collection[Lost]) -> dict[Lost, Relocation]:
        """Code that is simply gone is left out."""
        found: dict[Lost, Relocation] = {}
        try:
            groups = self._by_commit(lost)
            files = {file for delta, _ in groups for file in (delta.new_files if delta else self._all_files())}
            now = self._places(None, sorted(files), lost)
            for delta, group in groups:
                found |= self._follow(delta, group, now) if delta else self._suggest(group, now)
            for each, renamed in self._renamed({e: delta for delta, group in groups for e in group if e not in found}):
                found[each] = renamed
            for delta, group in groups:
                renames = delta.renames if delta else {}
                found |= {
                    each: Relocation(None, renames[each.file])
                    for each in group
                    if each not in found and each.file in renames
                }
        except OutOfBudget:
            return dict.fromkeys(lost, Relocation(None, reason=Reason.OUT_OF_BUDGET)) | found
        return found

    def _by_commit(self, lost: Collection[Lost]) -> list[tuple[Delta | None, list[Lost]]]:
        history = self._repository.history()
        groups: dict[str | None, list[Lost]] = {}
        for each in lost:
            groups.setdefault(each.commit, []).append(each)
        deltas: list[tuple[Delta | None, list[Lost]]] = []
        for commit, group in groups.items():
            self._budget.check()
            known = commit and history and self._resolver.tree.commit and history.commit(commit)
            deltas.append((Delta(self._repository, commit, self._uncommitted) if commit and known else None, group))
        return deltas

    def _follow(self, delta: Delta, group: list[Lost], now: Holders) -> dict[Lost, Relocation]:
        changed = set(delta.new_files)
        whole_now, whole_before = self._whole_files(delta, [each for each in group if each.target == Target()])
        candidates = {
            each: {file: span for file, span in now[each.target].items() if file in changed and file != each.file}
            if each.target != Target()
            else _same_or_renamed(whole_now, each, delta.renames.get(each.file))
            for each in group
        }
        hopeful = [each for each in group if candidates[each]]
        before = self._places(delta, delta.old_files, hopeful)
        found = {}
        for each in hopeful:
            earlier = before[each.target] if each.target != Target() else _same_or_renamed(whole_before, each, None)
            if decision := decide(self._namesakes(each, delta, candidates[each], earlier)):
                fate, file = decision
                reason = _REASONS.get(fate)
                if each.target.quote is not None and file != delta.renames.get(each.file):
                    # A changelog may well quote the very line that was changed.
                    fate, reason = Fate.SUGGESTED, Reason.QUOTED_ELSEWHERE
                elif each.copies is None and fate is Fate.MOVED:
                    fate, reason = Fate.SUGGESTED, Reason.NO_HISTORY
                elif fate is Fate.MOVED and delta.before.is_ignored(file):
                    fate, reason = Fate.SUGGESTED, Reason.IGNORED_COPY
                found[each] = Relocation(fate, file, candidates[each][file], reason)
        return found

    def _namesakes(self, lost: Lost, delta: Delta, now: dict[str, Span], earlier: dict[str, Span]) -> Namesakes:
        before: dict[str, str | None] = {file: span.fingerprint for file, span in earlier.items() if file != lost.file}
        before |= dict.fromkeys(lost.copies or ())
        own = delta.before.read(lost.file) if before else None
        return Namesakes(
            lost.fingerprint,
            # The likeliest first, for a suggestion.
            {file: now[file].fingerprint for file in sorted(now, key=lambda file: _distance(lost.file, file))},
            before,
            {file: delta.renames[file] for file in before if file in delta.renames},
            delta.renames.get(lost.file) if self._resolver.read(lost.file) is NoFile.MISSING else None,
            [file for file, same in before.items() if same == lost.fingerprint and delta.before.read(file) == own],
            lookalikes(now, lost.fingerprint),
        )

    def _whole_files(self, delta: Delta, group: list[Lost]) -> tuple[dict[str, Span], dict[str, Span]]:
        """Of the files that are new since the baseline, and of those that have gone."""
        if not group:
            return {}, {}
        suffixes = {suffix_of(each.file) for each in group}
        added = [f for f in delta.new_files if suffix_of(f) in suffixes and delta.before.read(f) is NoFile.MISSING]
        added += [delta.renames[each.file] for each in group if each.file in delta.renames]
        gone = [f for f in delta.old_files if suffix_of(f) in suffixes and self._resolver.read(f) is NoFile.MISSING]
        now = whole_files(self._resolver, self._resolver.read, added, self._budget)
        before = whole_files(self._resolver, delta.before.read, gone if now else (), self._budget)
        return now, before

    def _suggest(self, group: list[Lost], now: Holders) -> dict[Lost, Relocation]:
        names = {each.file.rpartition("/")[2] for each in group if each.target == Target()}
        namesakes = [file for file in self._all_files() if file.rpartition("/")[2] in names] if names else []
        whole = whole_files(self._resolver, self._resolver.read, namesakes, self._budget)
        found = {}
        for each in group:
            spans = now[each.target] if each.target != Target() else whole
            exact = [file for file, span in spans.items() if span.fingerprint == each.fingerprint]
            if likely := exact or (list(spans) if len(spans) == 1 and each.target.path else []):
                file = min(likely, key=lambda file: _distance(each.file, file))
                found[each] = Relocation(Fate.SUGGESTED, file, spans[file], Reason.NO_HISTORY)
        return found

    def _renamed(self, lost: dict[Lost, Delta | None]) -> Iterator[tuple[Lost, Relocation]]:
        """In its own file first, which is the likeliest place and the cheapest."""
        finder = BodyFinder(self._resolver, self._budget)
        sought = {
            each: Sought(each.file, each.target, each.body, telling_words(each.texts, each.target), delta)
            for each, delta in lost.items()
            if each.body and each.target.path
        }
        for search in (finder.at_home, finder.elsewhere):
            hits = search(list(sought.values()))
            for each in [each for each in sought if sought[each] in hits]:
                yield each, Relocation(Fate.SUGGESTED, *hits[sought.pop(each)], Reason.RENAMED)

    def _places(self, delta: Delta | None, files: Sequence[str], lost: Collection[Lost]) -> Holders:
        targets = {each.target for each in lost} - {Target()}
        read = delta.before.read if delta else self._resolver.read
        return find_places(self._resolver, read, files, targets, self._budget)

    def _all_files(self) -> list[str]:
        return self._resolver.tree.paths()


def _same_or_renamed(spans: dict[str, Span], lost: Lost, renamed: str | None) -> dict[str, Span]:
    return {file: span for file, span in spans.items() if span.fingerprint == lost.fingerprint or file == renamed}


def _distance(one: str, other: str) -> tuple[bool, int, str]:
    shared = len(set(one.split("/")) & set(other.split("/")))
    return one.rpartition("/")[2] != other.rpartition("/")[2], -shared, other
