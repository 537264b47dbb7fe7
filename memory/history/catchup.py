"""Walks the commits since the pin and journals what they did to anchors. It never changes a claim or a baseline."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec import Struct

from moorline.anchors.resolver import Budget, OutOfBudget
from moorline.base.errors import StoreError
from moorline.base.locks import Busy, locked
from moorline.git.history import History
from moorline.memory.history.drift import drift
from moorline.memory.history.tracking import Tracker
from moorline.memory.workspace import Workspace
from moorline.results.status import DriftState
from moorline.store.journal import AnchorEvent, EventKind, JournalError, Marker

if TYPE_CHECKING:
    from moorline.freshness.cause import Trail

_COMMITS_WORTH_A_BAR = 100
# Names a commit that took a whole budget without being finished, so that every later query does not pay for it again.
_TOO_SLOW = "catch-up.slow"


class CaughtUp(Struct, frozen=True):
    commits: int = 0
    events: int = 0
    pin: str | None = None
    # False if the budget ran out, or another catch-up was running and this one would not wait.
    complete: bool = True


def catch_up(
    workspace: Workspace, *, since: str | None = None, wait: bool = True, seconds: float | None = None
) -> CaughtUp:
    repository = workspace.repository
    start = repository.resolve_when(since) if since is not None else None
    history = repository.history() if repository.head().commit else None
    if history is None:
        return CaughtUp()
    timeout = workspace.settings().store.lock_timeout_s if wait else 0
    commits = events = 0
    budget = Budget(seconds)
    try:
        repository.store_dir.mkdir(parents=True, exist_ok=True)
        while True:
            with locked(repository.store_dir / "catch-up.lock", "catch-up", timeout):
                if since is not None:
                    _rewind(workspace, history, start)
                    since = None
                done = _one_pass(workspace, history, budget)
            commits, events = commits + done.commits, events + done.events
            # A hook that fired meanwhile found the lock taken and left its commit to us.
            if not done.complete or repository.head().commit in (done.pin, None):
                return CaughtUp(commits, events, done.pin, done.complete)
    except Busy:
        if wait:
            raise
        return CaughtUp(commits, events, complete=False)
    except OSError as error:
        raise StoreError(f"cannot write to {repository.store_dir}: {error.strerror or error}.") from None


def _rewind(workspace: Workspace, history: History, start: str | None) -> None:
    head, branch = workspace.repository.head()
    assert head
    # Nothing comes before the first commit for it to have changed, so a replay of everything starts there.
    base = (start and history.merge_base(start, head)) or list(history.walk(head, first_parent=True))[-1].id
    workspace.journal.set_marker(Marker(branch, start, base))
    workspace.journal.set_pin(branch, base)


def _one_pass(workspace: Workspace, history: History, budget: Budget) -> CaughtUp:
    journal = workspace.journal
    measured = drift(workspace.repository, journal)
    head, branch, base = measured.head, measured.branch, measured.base
    if head is None:
        return CaughtUp()
    commits = list(history.walk(head, base, first_parent=True))[::-1] if base and base != head else []
    if not commits:
        owns_pin = any(pin.branch == branch and pin.commit == head for pin in journal.pins())
        if not owns_pin or journal.marker():
            journal.checkpoint(branch, head, finished=True)
        return CaughtUp(pin=head)
    too_slow = workspace.repository.store_dir / _TOO_SLOW
    if budget.is_limited and too_slow.is_file() and too_slow.read_bytes() == _attempt(commits[0].id, budget):
        return CaughtUp(pin=base, complete=False)
    tracker = workspace.read(lambda snapshot: Tracker(workspace.repository, history, snapshot, journal, base))
    done, count, pin = 0, 0, base
    try:
        for commit in commits:
            budget.check()
            events = tracker.events(commit, budget)
            journal.checkpoint(branch, commit.id, events, finished=commit.id == head)
            done, count, pin = done + 1, count + len(events), commit.id
            if len(commits) >= _COMMITS_WORTH_A_BAR and not budget.is_limited:
                workspace.reporter.progress("Catching up", done, len(commits))
    except OutOfBudget:
        if not done:
            too_slow.write_bytes(_attempt(commits[0].id, budget))
    return CaughtUp(done, count, pin, done == len(commits))


def _attempt(commit: str, budget: Budget) -> bytes:
    return f"{commit} {budget.seconds}".encode()


def shortcuts(workspace: Workspace, trails: Sequence["Trail"]) -> list[tuple[str, str] | None]:
    """Where the journal saw code become what it is now. It knows only when it has reached HEAD."""
    places = [(trail.baseline_file, trail.target.path) for trail in trails]
    try:
        measured = drift(workspace.repository, workspace.journal)
        journal = workspace.journal.events_for(places) if measured.state is DriftState.SYNCED else {}
    except JournalError:
        return [None] * len(trails)
    history, commits = workspace.repository.history(), {each.commit for events in journal.values() for each in events}
    ours = {each for each in commits if history and measured.head and history.is_ancestor(each, measured.head)}
    starts = []
    for trail, place in zip(trails, places, strict=True):
        events = [each for each in journal.get(place, ()) if each.quote == trail.target.quote and each.commit in ours]
        starts.append(_last_change(events, trail.fingerprint))
    return starts


def _last_change(events: Sequence[AnchorEvent], fingerprint: str | None) -> tuple[str, str] | None:
    start, file = None, events[0].file if events else ""
    for event in events:
        if event.kind is EventKind.MOVED:
            file = event.to_file or file
        else:
            start = (event.commit, file) if event.fingerprint == fingerprint else None
    return start
