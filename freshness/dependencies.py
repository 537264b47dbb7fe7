"""The pass that finds which of the things that cited code leans on have changed.

This file settles what file hashes can, and imports no parser. `seals.py` settles what one parse of each changed file
can, and `leanings.py` examines the rest.
"""

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from moorline.anchors.references.model import TRACING
from moorline.anchors.span import PLAIN
from moorline.base.errors import GitError
from moorline.freshness.request import Request
from moorline.freshness.sighting import Cited, Sighting, changed_supports, holds
from moorline.freshness.subject import Case
from moorline.freshness.verdicts import Status
from moorline.grammars.detect import detect
from moorline.graph.model import Baseline, Verification

if TYPE_CHECKING:
    from moorline.freshness.leanings import Examination

_FOUND = frozenset({Status.UNCHANGED, Status.MOVED, Status.CHANGED})


class Leaner(NamedTuple):
    """A baseline, and what has become of its code."""

    cited: Cited
    file: str
    is_changed: bool

    @property
    def is_in_place(self) -> bool:
        return self.file == self.cited.baseline.file


def add_dependencies(cases: list[Case], request: Request) -> list[Case]:
    screen = _Screen(request)
    doubtful = [screen.doubtful(case, case.verification) for case in cases]
    if any(doubtful):
        doubtful = _with_broken_seals(doubtful, request)
    if not any(doubtful):
        return cases
    from moorline.freshness.leanings import Examination

    examination = Examination(request)
    examination.examine(leaner for leaners in doubtful for leaner in leaners.values())
    examined = [_with_outcomes(case, leaners, examination) for case, leaners in zip(cases, doubtful, strict=True)]
    for at in _holding_by_another_verification(examined, screen, examination):
        examined[at] = cases[at]
    return examined


def _with_broken_seals(doubtful: list[dict[int, Leaner]], request: Request) -> list[dict[int, Leaner]]:
    """Without those whose code is where it was, and whose files changed in no other way that could matter to it."""
    from moorline.freshness.seals import intact

    in_place = [leaner.cited.baseline for leaners in doubtful for leaner in leaners.values() if leaner.is_in_place]
    spared = iter(intact(in_place, request.resolver))
    return [
        {at: leaner for at, leaner in leaners.items() if not (leaner.is_in_place and next(spared))}
        for leaners in doubtful
    ]


def _with_outcomes(case: Case, leaners: dict[int, Leaner], examination: "Examination") -> Case:
    sightings = list(case.sightings)
    for position, leaner in leaners.items():
        changed, is_known = examination.outcomes[leaner]
        sightings[position] = sightings[position]._replace(dependencies=changed, dependencies_known=is_known)
    return case._replace(sightings=sightings) if leaners else case


def _holding_by_another_verification(cases: list[Case], screen: "_Screen", examination: "Examination") -> set[int]:
    """A claim that was verified on two branches holds on both, as it does for its anchors."""
    alternatives = [
        (at, screen.doubtful(case, other).values())
        for at, case in enumerate(cases)
        if _only_dependencies_changed(case)
        for other in _of_the_same_code(case)
    ]
    examination.examine(leaner for _, leaners in alternatives for leaner in leaners)
    return {at for at, leaners in alternatives if all(examination.outcomes[leaner].holds for leaner in leaners)}


def _only_dependencies_changed(case: Case) -> bool:
    return any(sighting.dependencies for sighting in case.sightings) and holds(case.sightings)


def _of_the_same_code(case: Case) -> Iterator[Verification]:
    assert case.verification
    for other in case.subject.verifications:
        # One from before tracing may know nothing of the other files, and so seem to hold.
        is_traced = all(baseline.tracing or not baseline.path for baseline in other.baselines if baseline)
        if other is not case.verification and is_traced and _fingerprints(other) == _fingerprints(case.verification):
            yield other


def _fingerprints(verification: Verification) -> list[str | None]:
    return [baseline.fingerprint if baseline else None for baseline in verification.baselines]


class _Screen:
    """Tells, without a parser, which baselines can have no changed dependency."""

    def __init__(self, request: Request) -> None:
        self._request = request
        self._resolver = request.resolver
        self._changed_languages: dict[str, set[str]] = {}

    def doubtful(self, case: Case, verification: Verification | None) -> dict[int, Leaner]:
        """The others, by their position. The verification is the case's own, or another of the same code."""
        if verification is None or case.verification is None:
            return {}
        leaners = {}
        for at, (baseline, sighting) in enumerate(zip(verification.baselines, case.sightings, strict=True)):
            judged = case.verification.baselines[at]
            if baseline is None or judged is None or not baseline.has_dependencies or sighting.status not in _FOUND:
                continue
            file = _file_now(judged, sighting)
            if file != baseline.file or not self._is_untouched(baseline, verification.commit):
                leaners[at] = Leaner(Cited(baseline, verification.commit), file, sighting.status is Status.CHANGED)
        return leaners

    def _is_untouched(self, baseline: Baseline, commit: str | None) -> bool:
        resolver = self._resolver
        if resolver.file_hash(baseline.file) != baseline.file_hash:
            return False
        if baseline.tracing == TRACING:
            return not any(changed_supports(resolver, baseline))
        language = baseline.grammar.partition("@")[0]
        if commit is None or language == PLAIN:
            return True
        # It does not say which files it leans on, so any that it could import may be one.
        if commit not in self._changed_languages:
            self._changed_languages[commit] = self._languages_changed_since(commit)
        return not any(_can_import(language, other) for other in self._changed_languages[commit])

    def _languages_changed_since(self, commit: str) -> set[str]:
        history, tip = self._request.repository.history(), self._resolver.tree.commit
        try:
            if history is None or tip is None or history.commit(commit) is None:
                return set()
            files = self._resolver.tree.uncommitted() | {each.old for each in history.changes(commit, tip) if each.old}
        except GitError:
            return set()
        return {language for file in files if (language := detect(file))}


@cache
def _can_import(language: str, other: str) -> bool:
    from moorline.grammars import load

    modules = load.rules(language).references.modules
    return modules is not None and modules is load.rules(other).references.modules


def _file_now(baseline: Baseline, sighting: Sighting) -> str:
    return sighting.moved_to.file if sighting.moved_to else baseline.file
