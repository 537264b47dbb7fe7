"""Which of a subject's verifications speak for the tree being judged. Others may have been made on other branches."""

from collections.abc import Sequence

from moorline.freshness.request import Request
from moorline.freshness.sighting import Cited
from moorline.graph.model import Verification


class Lineage:
    def __init__(self, request: Request) -> None:
        self._request = request
        self._ancestry: dict[str, bool] = {}

    def candidates(self, oldest_first: Sequence[Verification]) -> Sequence[Verification]:
        """Newest first.

        A verification that lacks a baseline for some anchor would pass whatever happened to that anchor. So it is left
        out once this tree's history has a verification with more baselines.
        """
        if len(oldest_first) == 1:
            return oldest_first
        needed = min(map(_coverage, oldest_first))
        for verification in oldest_first:
            if _coverage(verification) > needed and self.is_ours(verification):
                needed = _coverage(verification)
        return [verification for verification in reversed(oldest_first) if _coverage(verification) >= needed]

    def is_ours(self, verification: Verification) -> bool:
        """Whether it was made of code that this tree's history has had."""
        if verification.commit is None:
            return True
        if not self._is_ancestor(verification.commit):
            return False
        if not verification.uncommitted or verification.branch == self._request.resolver.tree.branch:
            return True
        # It was of edits on another branch, which are ours only if they have been merged.
        files = (baseline for baseline in verification.baselines if baseline and not baseline.directory)
        return all(self._request.past.file(Cited(baseline, verification.commit)) is not None for baseline in files)

    def _is_ancestor(self, commit: str) -> bool:
        if commit not in self._ancestry:
            tip = self._request.resolver.tree.commit
            history = self._request.repository.history() if tip else None
            self._ancestry[commit] = bool(history and tip and history.is_ancestor(commit, tip))
        return self._ancestry[commit]


def _coverage(verification: Verification) -> int:
    return sum(baseline is not None for baseline in verification.baselines)
