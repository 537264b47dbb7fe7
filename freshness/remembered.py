"""`check`, with its verdicts kept for as long as nothing that they were worked out from has changed.

A verdict's key holds its subject, the settings and HEAD. Beside it is kept what the check saw of the working tree and
of the clone, all of which is looked at again before the verdict is used.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from moorline.anchors.reasons import Reason
from moorline.anchors.references.model import TRACING
from moorline.base.cache import Cache, key_for
from moorline.base.errors import GitError
from moorline.freshness.check import Judgement, check
from moorline.freshness.lineage import Lineage
from moorline.freshness.request import Request
from moorline.freshness.sighting import changed_supports
from moorline.freshness.subject import Subject
from moorline.freshness.verdicts import Verdict
from moorline.git.recheck import Recheck
from moorline.git.watched import WatchedTree
from moorline.graph.model import Baseline

# These may not happen again.
_MISHAPS = frozenset({Reason.UNREADABLE, Reason.SEARCH_FAILED, Reason.OUT_OF_BUDGET})


class Outcome(NamedTuple):
    verdict: Verdict
    review_token: str


class _Kept(NamedTuple):
    outcome: Outcome
    # The key of its circumstances.
    under: bytes


class _Circumstances(NamedTuple):
    """Shared by the verdicts of one check."""

    answers: bytes
    # The baselines' commits, and whether the clone had each.
    commits: list[tuple[str, bool]]
    # The tips of all branches, if any baseline may be from another.
    branches: list[str] | None


class Remembered(NamedTuple):
    """Verdicts of earlier requests, and the means to tell whether they stand."""

    kept: Cache
    recheck: Recheck


def outcomes(subjects: Sequence[Subject], request: Request, tree: WatchedTree, remembered: Remembered) -> list[Outcome]:
    """The request's resolver must read through this tree."""
    recall = _Recall(request, tree, remembered)
    keys = recall.keys_of_costly(subjects)
    known = recall.still_true(list(keys.values()))
    found = {at: known[key] for at, key in keys.items() if key in known}

    rest = [at for at in range(len(subjects)) if at not in found]
    judgements = dict(zip(rest, check([subjects[at] for at in rest], request), strict=True))
    found |= {at: Outcome(judgement.verdict, judgement.review_token) for at, judgement in judgements.items()}
    new = [at for at in rest if at in keys and _is_final(judgements[at])]
    if new and tree.is_steady and not request.ran_out:
        with suppress(GitError, UnicodeEncodeError):
            recall.keep({keys[at]: found[at] for at in new}, [subjects[at] for at in new])
    return [found[at] for at in range(len(subjects))]


def worth_preparing_for(
    subjects: Sequence[Subject], request: Request, tree: WatchedTree, remembered: Remembered
) -> list[Subject]:
    """Those that neither file hashes nor the cache would settle, unless the cache has most of the rest."""
    recall = _Recall(request, tree, remembered)
    keys = recall.keys_of_costly(subjects)
    known = recall.still_true(list(keys.values()))
    return [subjects[at] for at, key in keys.items() if key not in known] if 2 * len(known) < len(keys) else []


def _is_settled_by_hashes(subject: Subject, request: Request) -> bool:
    """Then checking it is quicker than looking it up."""
    resolver = request.resolver

    def is_untouched(baseline: Baseline) -> bool:
        if resolver.file_hash(baseline.file) != baseline.file_hash:
            return baseline.directory
        is_traced = baseline.tracing == TRACING or baseline.quote is not None
        return is_traced and not any(changed_supports(resolver, baseline))

    if not subject.code_verified or not subject.verifications:
        return True
    return all(is_untouched(baseline) for baseline in subject.verifications[-1].baselines if baseline)


def _is_final(judgement: Judgement) -> bool:
    return not any(sighting.why and sighting.why.reason in _MISHAPS for sighting in judgement.sightings)


class _Recall:
    def __init__(self, request: Request, tree: WatchedTree, remembered: Remembered) -> None:
        self._request = request
        self._tree = tree
        self._kept, self._recheck = remembered
        self._has = cache(self._has_commit)

    def keys_of_costly(self, subjects: Sequence[Subject]) -> dict[int, bytes]:
        """By their positions."""
        request, tree = self._request, self._tree
        costly = {at: subject for at, subject in enumerate(subjects) if not _is_settled_by_hashes(subject, request)}
        if not costly:
            return {}
        place = (str(request.repository.root), tree.kind, tree.commit, tree.branch, request.repository.reach())
        common = key_for("verdict", place, request.settings, request.effort)
        return {at: key_for(common, subject) for at, subject in costly.items()}

    def still_true(self, keys: Sequence[bytes]) -> dict[bytes, Outcome]:
        found = self._kept.get(keys, _Kept)
        circumstances = self._kept.get({each.under for each in found.values()}, _Circumstances)
        with suppress(GitError):
            holding = {key for key, each in circumstances.items() if self._hold(each)}
            return {key: each.outcome for key, each in found.items() if each.under in holding}
        return {}

    def keep(self, outcomes: dict[bytes, Outcome], subjects: Sequence[Subject]) -> None:
        verifications = [verification for subject in subjects for verification in subject.verifications]
        commits = sorted({verification.commit for verification in verifications if verification.commit})
        lineage = Lineage(self._request)
        are_ours = all(any(map(lineage.is_ours, each.verifications)) for each in subjects if each.spans_branches)
        circumstances = _Circumstances(
            answers=self._tree.written_answers(),
            commits=[(commit, self._has(commit)) for commit in commits],
            branches=None if are_ours else self._branches(),
        )
        under = key_for("circumstances", circumstances)
        self._kept.put({**{key: _Kept(outcome, under) for key, outcome in outcomes.items()}, under: circumstances})

    def _hold(self, circumstances: _Circumstances) -> bool:
        return (
            self._recheck.holds(circumstances.answers, self._tree.answers)
            and all(self._has(commit) == had for commit, had in circumstances.commits)
            and (circumstances.branches is None or circumstances.branches == self._branches())
        )

    def _has_commit(self, commit: str) -> bool:
        history = self._request.repository.history()
        return history is not None and history.commit(commit) is not None

    def _branches(self) -> list[str]:
        history = self._request.repository.history()
        return sorted(f"{branch} {branch.tip}" for branch in history.branches()) if history else []
