"""Code that is not gone or changed, but yet to come: it was verified on a branch that has not been merged."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from moorline.anchors.resolver import OutOfBudget
from moorline.anchors.span import Span
from moorline.base.errors import GitError
from moorline.freshness.lineage import Lineage
from moorline.freshness.request import Request
from moorline.freshness.sighting import Cited, Sighting, target_of
from moorline.freshness.subject import Case
from moorline.freshness.verdicts import Status
from moorline.git.history import Branch, History
from moorline.graph.model import Baseline

_NOT_HERE = frozenset({Status.MISSING_FILE, Status.MISSING_SYMBOL, Status.CHANGED})
# Those with the latest commits count as live.
_MOST_BRANCHES = 50
# Stands for a directory, which has no fingerprint.
_EXISTS = "exists"


def add_branches(cases: list[Case], request: Request) -> list[Case]:
    """Where the budget or the clone cannot tell, the code stays missing or changed, as it was found."""
    failing = [case for case in cases if case.subject.spans_branches and _lacks_code(case)]
    tip = request.resolver.tree.commit if failing else None
    history = request.repository.history() if tip else None
    if history is None or tip is None:
        return cases
    search, lineage = _Search(request, history, tip), Lineage(request)
    found: dict[Cited, Sighting] = {}
    with suppress(OutOfBudget, GitError):
        for case in failing:
            if search.branches and not any(map(lineage.is_ours, case.subject.verifications)):
                found |= search.only_on_branches(case)
    return [case.updated(found) if case.subject.spans_branches else case for case in cases]


def _lacks_code(case: Case) -> bool:
    return any(sighting.status in _NOT_HERE for sighting in case.sightings)


class _Search:
    def __init__(self, request: Request, history: History, tip: str) -> None:
        self._request = request
        self._history = history
        self._tip = tip
        self._budget = request.new_budget()
        self._forks: dict[str, str | None] = {}
        self._lines: dict[str, list[str]] = {}

    @cached_property
    def branches(self) -> list[Branch]:
        """Newest first."""
        others = [branch for branch in self._history.branches() if branch.tip != self._tip]
        times = {branch: commit.time for branch in others if (commit := self._history.commit(branch.tip))}
        return sorted(times, key=lambda branch: -times[branch])[:_MOST_BRANCHES]

    def only_on_branches(self, case: Case) -> dict[Cited, Sighting]:
        return {
            cited: sighting._replace(branch=str(branch))
            for cited, sighting in case.cited()
            if sighting.status in _NOT_HERE and (branch := self._home_of(cited.baseline, sighting))
        }

    def _home_of(self, baseline: Baseline, sighting: Sighting) -> Branch | None:
        """Code that has changed must be there as it was verified. Code that is missing need only be there."""
        is_changed = sighting.status is Status.CHANGED
        for branch in self.branches:
            fork = self._fork(branch)
            if fork is None or self._blob(fork, baseline) == self._blob(branch.tip, baseline):
                continue
            theirs = self._fingerprint(baseline, branch.tip)
            if theirs is None or (is_changed and theirs != baseline.fingerprint):
                continue
            # A squash or a rebase brings the code here, and leaves the branch behind as if it were unmerged.
            had_it = any(ours == theirs or not is_changed for ours in self._versions_since(fork, baseline))
            return None if had_it else branch
        return None

    def _fork(self, branch: Branch) -> str | None:
        """None unless the branch holds work that is still to come."""
        if branch.tip not in self._forks:
            self._forks[branch.tip] = self._history.merge_base(branch.tip, self._tip)
        fork = self._forks[branch.tip]
        is_our_old_self = branch.name == self._request.resolver.tree.branch and fork != self._tip
        return None if fork == branch.tip or is_our_old_self else fork

    def _versions_since(self, fork: str, baseline: Baseline) -> Iterator[str]:
        if fork not in self._lines:
            self._lines[fork] = [fork, *reversed([commit.id for commit in self._history.walk(self._tip, fork)])]
        seen: set[str | None] = {None}
        for commit in self._lines[fork]:
            blob = self._blob(commit, baseline)
            if blob not in seen and (fingerprint := self._fingerprint(baseline, commit)):
                yield fingerprint
            seen.add(blob)

    def _blob(self, commit: str, baseline: Baseline) -> str | None:
        self._budget.check()
        return self._history.blob_id(commit, baseline.file)

    def _fingerprint(self, baseline: Baseline, commit: str) -> str | None:
        if baseline.directory:
            return _EXISTS if self._blob(commit, baseline) else None
        data = self._request.repository.tree_at(commit).read(baseline.file)
        if not isinstance(data, bytes):
            return None
        target = target_of(baseline)
        [spans] = self._request.resolver.spans([((baseline.file, data), [target])])
        span = spans.get(target)
        return span.fingerprint if isinstance(span, Span) else None
