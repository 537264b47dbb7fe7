"""How far the journal's pin is from HEAD. Only `pin_first_write` changes anything."""

from itertools import islice

import msgspec

from moorline.base.cache import Cache, key_for
from moorline.base.text import plural
from moorline.git.history import Commit, History
from moorline.git.repository import Repository
from moorline.results.status import DriftState
from moorline.store.journal import Journal, Pin

# How far a query looks commit by commit, before it turns to questions whose cost does not grow with the distance.
_NEARBY_COMMITS = 250
_CATCH_UP = "Run `moorline catch-up`"


class Drift(msgspec.Struct, frozen=True, kw_only=True):
    state: DriftState
    pin: str | None = None
    # Commits that only HEAD has, and that only the pin has, counted as `git rev-list` counts them.
    behind: int = 0
    ahead: int = 0
    # Where catch-up would continue from. None if it would pin HEAD afresh.
    base: str | None = None
    # The time of the oldest unprocessed commit, in seconds since the epoch.
    oldest: int | None = None
    advice: str
    # What was measured, since HEAD may move on before the caller asks more.
    head: str | None = None
    branch: str | None = None


def drift(repository: Repository, journal: Journal, kept: Cache | None = None) -> Drift:
    head, branch = repository.head()
    pins = journal.pins() if head else []
    if head is None or not pins:
        return Drift(state=DriftState.UNPINNED, advice=_why_unpinned(repository, head), head=head, branch=branch)
    candidates = _pins_of(branch, pins) or pins
    if any(pin.commit == head for pin in candidates):
        return Drift(state=DriftState.SYNCED, pin=head, base=head, advice="Nothing to do.", head=head, branch=branch)
    history = repository.backend()

    def measure() -> Drift:
        return _measure(history, head, _choose(history, head, candidates))

    pinned = [(pin.commit, history.commit(pin.commit) is not None) for pin in candidates]
    measured = kept.remember(key_for("drift", head, pinned, repository.reach()), Drift, measure) if kept else measure()
    return msgspec.structs.replace(measured, head=head, branch=branch)


def _pins_of(branch: str | None, pins: list[Pin]) -> list[Pin]:
    # Every detached HEAD shares one pin, so none of them owns it.
    return [pin for pin in pins if branch and pin.branch == branch]


def _why_unpinned(repository: Repository, head: str | None) -> str:
    if repository.git_dir is None:
        return "This folder is not in a git repository, so there is no history to follow."
    if head is None:
        return "There are no commits yet. After the first, the next write or `moorline catch-up` sets the pin."
    return "No commit is pinned yet. The first write, or `moorline catch-up`, pins HEAD."


def _choose(history: History, head: str, pins: list[Pin]) -> str:
    """The pin with the fewest commits between it and HEAD, else the latest that this clone still has."""
    commits = list(dict.fromkeys(pin.commit for pin in pins))
    if len(commits) == 1:
        return commits[0]
    if nearby := _pin_nearby(history, head, commits):
        return nearby
    present = [commit for commit in map(history.commit, commits) if commit]
    if not present:
        return commits[0]
    return _nearest_ancestor(history, head, present) or present[0].id


def _pin_nearby(history: History, head: str, pinned: list[str]) -> str | None:
    for commit in islice(history.walk(head, first_parent=True), _NEARBY_COMMITS):
        if commit.id in pinned:
            return commit.id
        if len(commit.parents) > 1:
            # A nearer pin may lie on the merged side.
            break
    return None


def _nearest_ancestor(history: History, head: str, pinned: list[Commit]) -> str | None:
    """The newest is tried first, since no later count need go beyond the best so far."""
    nearest, distance = None, None
    for commit in sorted(pinned, key=lambda commit: -commit.time):
        if history.is_ancestor(commit.id, head):
            count = sum(1 for _ in islice(history.walk(head, commit.id), distance))
            if distance is None or count < distance:
                nearest, distance = commit.id, count
    return nearest


def _unconnected(history: History, pin: str) -> Drift:
    if history.is_shallow():
        advice = (
            "This clone is shallow, and its history does not connect HEAD to the pin. "
            "Run `git fetch --unshallow`, or `moorline catch-up` to pin HEAD afresh."
        )
        return Drift(state=DriftState.SHALLOW, pin=pin, advice=advice)
    fate = "shares no history with HEAD" if history.commit(pin) else "is no longer in this repository"
    return Drift(state=DriftState.ORPHANED, pin=pin, advice=f"The pinned commit {fate}. {_CATCH_UP} to pin HEAD.")


def _measure(history: History, head: str, pin: str) -> Drift:
    base = history.merge_base(head, pin)
    if base is None:
        return _unconnected(history, pin)
    times = [commit.time for commit in history.walk(head, pin)] if base != head else []
    ahead = sum(1 for _ in history.walk(pin, head)) if base != pin else 0
    new, old = plural(len(times), "commit"), plural(ahead, "commit")
    if not ahead:
        state, advice = DriftState.BEHIND, f"{_CATCH_UP} to process {new}."
    elif not times:
        state, advice = DriftState.AHEAD, f"The pin is {old} past HEAD, as after a reset. {_CATCH_UP} to move it back."
    else:
        state = DriftState.DIVERGED
        advice = f"Since they parted, HEAD has {new} and the pin {old}. {_CATCH_UP} to continue from {base[:7]}."
    oldest = min(times, default=None)
    return Drift(state=state, pin=pin, behind=len(times), ahead=ahead, base=base, oldest=oldest, advice=advice)


def unprocessed(repository: Repository, drift: Drift) -> list[tuple[Commit, list[str]]]:
    """The commits counted in `behind`, oldest first, each with the files that differ from its first parent."""
    history = repository.history() if drift.behind else None
    if history is None or drift.head is None:
        return []
    commits = reversed(list(history.walk(drift.head, drift.pin)))
    return [(commit, sorted(_files(history, next(iter(commit.parents), None), commit.id))) for commit in commits]


def touched_files(repository: Repository, drift: Drift, *, with_undone: bool = True) -> set[str]:
    """Files touched on either leg; none if there is no base. A submodule appears as its folder.

    A change that was undone again takes a look at each commit, so over a long distance it is never counted.
    """
    history = repository.history() if drift.behind or drift.ahead else None
    if history is None or drift.head is None or drift.pin is None:
        return set()
    touched = _files(history, drift.base, drift.head) | _files(history, drift.base, drift.pin)
    if with_undone and 1 < drift.behind <= _NEARBY_COMMITS:
        for commit in history.walk(drift.head, drift.pin):
            # Against its first parent, a merge would also show what was processed on the other side.
            if len(commit.parents) == 1:
                touched |= _files(history, commit.parents[0], commit.id)
    return touched


def _files(history: History, old: str | None, new: str) -> set[str]:
    return {path for change in history.changes(old, new) for path in change if path}


def pin_first_write(repository: Repository, journal: Journal) -> None:
    """Give this branch a pin at HEAD, unless that would pass over commits that are still to be processed."""
    head, branch = repository.head()
    if head is None:
        return
    pins = journal.pins()
    if all(pin.branch != branch for pin in pins) and (not pins or any(pin.commit == head for pin in pins)):
        journal.set_pin(branch, head, replace=False)
