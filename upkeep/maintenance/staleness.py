"""Since when claims have been stale, by the commits that made them so."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import NamedTuple

from moorline.freshness.request import Detail
from moorline.freshness.sighting import Sighting
from moorline.freshness.verdicts import (
    BROKEN,
    UNCOMMITTED,
    Freshness,
    Status,
    Verdict,
    is_orphan,
    is_stale,
)
from moorline.git.history import Commit, History
from moorline.graph.ages import DAY
from moorline.graph.model import Entry
from moorline.upkeep.maintenance.run import Run


class Stale(NamedTuple):
    entry: Entry
    orphaned: bool
    cause: Commit

    @property
    def since(self) -> str:
        return f"{datetime.fromtimestamp(self.cause.time, UTC):%Y-%m-%d} (commit {self.cause.id[:7]})"


def long_stale(run: Run, days: int) -> Iterator[Stale]:
    history, head = run.workspace.repository.history(), run.resolver.tree.commit
    assert history and head
    limit = run.now - days * DAY
    stale = [entry for entry, judgement in run.unsettled() if is_stale(judgement.verdict)]
    for entry, judgement in run.judged(stale, Detail.EVIDENCE):
        verdict = judgement.verdict
        if not is_stale(verdict) or any(map(_is_doubtful, judgement.sightings)):
            continue
        cause = _cause(history, verdict)
        if cause and cause.time <= limit and not _verified_elsewhere(history, head, entry, limit):
            yield Stale(entry, is_orphan(verdict), cause)


def _is_doubtful(sighting: Sighting) -> bool:
    return sighting.status is Status.UNREADABLE


def _cause(history: History, verdict: Verdict) -> Commit | None:
    """One changed anchor makes a claim stale, but only the last to go makes it an orphan."""
    blamed = {Status.CHANGED} if verdict.freshness is Freshness.CONTENT else BROKEN
    ids = [anchor.commit for anchor in verdict.anchors if anchor.status in blamed]
    found = [history.commit(commit) if commit and commit != UNCOMMITTED else None for commit in ids]
    commits = [commit for commit in found if commit]
    if not is_orphan(verdict):
        return min(commits, key=lambda commit: commit.time, default=None)
    if None in found:
        return None
    return max(commits, key=lambda commit: commit.time, default=None)


def _verified_elsewhere(history: History, head: str, entry: Entry, limit: float) -> bool:
    """Lately, on a branch that may yet be merged."""
    commits = (history.commit(each.commit) for each in entry.verifications if each.commit)
    return any(commit and commit.time > limit and not history.is_ancestor(commit.id, head) for commit in commits)
