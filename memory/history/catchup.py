"""Walks the commits since the pin and journals what they did to anchors. It never changes a claim or a baseline."""

from contextlib import suppress

from msgspec import Struct

from moorline.anchors.resolver import Budget, OutOfBudget
from moorline.base.locks import Busy, locked
from moorline.git.history import Commit, History
from moorline.git.repository import Repository
from moorline.memory.history.drift import Drift, drift
from moorline.memory.history.tracking import Tracker
from moorline.memory.workspace import Workspace
from moorline.store.journal import Journal, Marker

_COMMITS_WORTH_A_BAR = 100


class CaughtUp(Struct, frozen=True):
    commits: int = 0
    events: int = 0
    pin: str | None = None
    # False if the budget ran out, or another catch-up was running and this one would not wait.
    complete: bool = True

    def then(self, later: "CaughtUp") -> "CaughtUp":
        return CaughtUp(self.commits + later.commits, self.events + later.events, later.pin, later.complete)


def catch_up(
    workspace: Workspace, *, since: str | None = None, wait: bool = True, seconds: float | None = None
) -> CaughtUp:
    repository = workspace.repository
    start = repository.resolve_when(since) if since is not None else None
    history = _history_with_commits(repository)
    if history is None:
        return CaughtUp()
    timeout = workspace.settings().store.lock_timeout_s if wait else 0
    total = CaughtUp()
    budget = Budget(seconds)
    must_rewind = since is not None
    try:
        workspace.folder.create()
        while True:
            with locked(workspace.folder.catch_up_lock, "catch-up", timeout):
                if must_rewind:
                    _rewind(workspace, history, start)
                    must_rewind = False
                total = total.then(_one_pass(workspace, history, budget))
            if not _has_more_to_do(repository, total):
                return total
    except Busy:
        if wait:
            raise
        return CaughtUp(total.commits, total.events, complete=False)
    except OSError as error:
        raise workspace.folder.cannot_write(error) from None


def _history_with_commits(repository: Repository) -> History | None:
    return repository.history() if repository.head().commit else None


def _has_more_to_do(repository: Repository, done: CaughtUp) -> bool:
    # A hook that fired meanwhile found the lock taken and left its commit to us.
    return done.complete and repository.head().commit not in (done.pin, None)


def _rewind(workspace: Workspace, history: History, start: str | None) -> None:
    head, branch = workspace.repository.head()
    assert head
    # Nothing comes before the first commit for it to have changed, so a replay of everything starts there.
    base = (start and history.merge_base(start, head)) or list(history.walk(head, first_parent=True))[-1].id
    workspace.journal.set_marker(Marker(branch, start, base))
    workspace.journal.set_pin(branch, base)


def _one_pass(workspace: Workspace, history: History, budget: Budget) -> CaughtUp:
    measured = drift(workspace.repository, workspace.journal)
    head, base = measured.head, measured.base
    if head is None:
        return CaughtUp()
    commits = list(history.walk(head, base, first_parent=True))[::-1] if base and base != head else []
    if not commits:
        _pin_head(workspace.journal, measured.branch, head)
        return CaughtUp(pin=head)
    too_slow = workspace.folder.slow_commit
    attempt = _attempt(commits[0].id, budget)
    if budget.is_limited and too_slow.is_file() and too_slow.read_bytes() == attempt:
        return CaughtUp(pin=base, complete=False)
    done = _journal_commits(workspace, history, measured, commits, budget)
    if not done.commits:
        too_slow.write_bytes(attempt)
    return done


def _pin_head(journal: Journal, branch: str | None, head: str) -> None:
    owns_pin = any(pin.branch == branch and pin.commit == head for pin in journal.pins())
    if not owns_pin or journal.marker():
        journal.checkpoint(branch, head, finished=True)


def _journal_commits(
    workspace: Workspace, history: History, measured: Drift, commits: list[Commit], budget: Budget
) -> CaughtUp:
    """As many as the budget allows, oldest first."""
    journal = workspace.journal
    tracker = workspace.read(lambda snapshot: Tracker(workspace.repository, history, snapshot, journal, measured.base))
    shows_progress = len(commits) >= _COMMITS_WORTH_A_BAR and not budget.is_limited
    done = CaughtUp(pin=measured.base, complete=False)
    with suppress(OutOfBudget):
        for commit in commits:
            budget.check()
            events = tracker.events(commit, budget)
            journal.checkpoint(measured.branch, commit.id, events, finished=commit.id == measured.head)
            done = done.then(CaughtUp(1, len(events), commit.id, complete=commit is commits[-1]))
            if shows_progress:
                workspace.reporter.progress("Catching up", done.commits, len(commits))
    return done


def _attempt(commit: str, budget: Budget) -> bytes:
    return f"{commit} {budget.seconds}".encode()
