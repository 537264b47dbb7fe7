"""What one commit did to the anchors in the files that it touched."""

from collections.abc import Iterator
from typing import NamedTuple

from moorline.anchors.moves.fate import Fate
from moorline.anchors.moves.relocate import Lost, Relocation, Relocator
from moorline.anchors.parse.jobs import Capture, FileFindings
from moorline.anchors.reasons import Reason
from moorline.anchors.resolver import Budget, OutOfBudget, Resolver
from moorline.anchors.span import Span, Target
from moorline.base.redact import redact
from moorline.freshness.sighting import target_of
from moorline.git.history import Commit, History
from moorline.git.repository import Repository
from moorline.git.tree import NoFile, Unreadable
from moorline.store.journal import AnchorEvent, EventKind, Journal
from moorline.store.snapshot.reader import Snapshot


class Key(NamedTuple):
    """An anchor, by where its baseline has it."""

    file: str
    target: Target


class Tracked(NamedTuple):
    fingerprints: set[str]
    commits: set[str | None]


class _State(NamedTuple):
    """An anchor at one commit."""

    # None if the file lacks it.
    span: Span | None
    # How many syntax errors the file has.
    errors: int = 0


class Tracker:
    """Follows anchors from file to file along one line of commits, starting after `base`."""

    def __init__(
        self, repository: Repository, history: History, snapshot: Snapshot, journal: Journal, base: str | None
    ) -> None:
        self._repository = repository
        self._history = history
        self._snapshot = snapshot
        self._journal = journal
        self._anchored = snapshot.files()
        self._tracked: dict[str, dict[Key, Tracked]] = {}
        self._moved: dict[Key, str] = {}
        self._moved_in: dict[str, set[Key]] = {}
        if base:
            self._replay_moves(base)

    def events(self, commit: Commit, budget: Budget) -> list[AnchorEvent]:
        if not commit.parents:
            return []
        parent = commit.parents[0]
        keys = self._keys_touched(parent, commit.id)
        if not keys:
            return []
        resolver = Resolver(self._repository.tree_at(commit.id))
        before = _states(Resolver(self._repository.tree_at(parent)), keys, budget)
        after = _states(resolver, keys, budget)
        events, lost = [], {}
        for key in before.keys() & after.keys():
            file, old, new = self._moved.get(key, key.file), before[key], after[key]
            if new.span:
                if kind := self._kind(key, old.span, new.span):
                    events.append(_event(key, commit, kind, new.span.fingerprint, file))
            elif old.span and new.errors <= old.errors:
                lost[key] = _lost(file, old.span, parent)
        return events + self._departures(lost, commit, resolver, budget)

    def _replay_moves(self, base: str) -> None:
        """The journal also holds the moves of other branches, which do not count here."""
        moves = self._journal.moves()
        commits = {move.commit for move in moves}
        ours = {commit for commit in commits if self._history.is_ancestor(commit, base)}
        for move in moves:
            if move.commit in ours and move.to_file:
                self._move(Key(move.file, Target(move.path, move.quote)), move.to_file)

    def _keys_touched(self, parent: str, commit: str) -> dict[str, list[Key]]:
        touched = {path for change in self._history.changes(parent, commit) for path in change if path}
        by_file = {file: self._keys_in(file, commit) for file in sorted(touched)}
        return {file: keys for file, keys in by_file.items() if keys}

    def _departures(
        self, lost: dict[Key, Lost], commit: Commit, resolver: Resolver, budget: Budget
    ) -> list[AnchorEvent]:
        if not lost:
            return []
        found = Relocator(self._repository, resolver, budget).relocate(set(lost.values()))
        if any(relocation.reason is Reason.OUT_OF_BUDGET for relocation in found.values()):
            raise OutOfBudget
        return [event for key, code in lost.items() for event in self._departure(key, commit, found.get(code))]

    def _kind(self, key: Key, old: Span | None, new: Span) -> EventKind | None:
        if old and old.fingerprint == new.fingerprint:
            return None
        if old and new.fingerprint not in self._tracked[key.file][key].fingerprints:
            return EventKind.CHANGED
        # With no earlier event, this commit merely holds the edits that the claim was written about.
        earlier = self._journal.events(key.file, key.target.path)
        return EventKind.RESTORED if any(event.quote == key.target.quote for event in earlier) else None

    def _departure(self, key: Key, commit: Commit, found: Relocation | None) -> list[AnchorEvent]:
        if found is None or found.span is None or found.fate is Fate.AMBIGUOUS:
            return [_event(key, commit, EventKind.DELETED, None, self._moved.get(key, key.file))]
        if found.fate is Fate.SUGGESTED:
            renamed = _event(key, commit, EventKind.RENAMED, None, found.file)
            return [renamed._replace(to_file=found.file, to_path=found.span.target.path)]
        self._move(key, found.file)
        moved = _event(key, commit, EventKind.MOVED, found.span.fingerprint, found.file)._replace(to_file=found.file)
        return [moved] if found.fate is Fate.MOVED else [moved, moved._replace(kind=EventKind.CHANGED)]

    def _move(self, key: Key, file: str) -> None:
        self._moved_in.get(self._moved.get(key, ""), set()).discard(key)
        self._moved_in.setdefault(file, set()).add(key)
        self._moved[key] = file

    def _keys_in(self, file: str, commit: str) -> list[Key]:
        here = [key for key in self._baselined_in(file) if key not in self._moved]
        here += [key for key in self._moved_in.get(file, ()) if key in self._baselined_in(key.file)]
        return self._verified_before(commit, here)

    def _verified_before(self, commit: str, keys: list[Key]) -> list[Key]:
        """What happened before a claim was written is not its history."""
        bases = {base for key in keys for base in self._tracked[key.file][key].commits}
        earlier = {base for base in bases if base is None or not self._history.is_ancestor(commit, base)}
        return [key for key in keys if self._tracked[key.file][key].commits & earlier]

    def _baselined_in(self, file: str) -> dict[Key, Tracked]:
        if file not in self._anchored:
            return {}
        if file not in self._tracked:
            self._tracked[file] = _tracked_in(file, self._snapshot)
        return self._tracked[file]


def _tracked_in(file: str, snapshot: Snapshot) -> dict[Key, Tracked]:
    tracked: dict[Key, Tracked] = {}
    for entry in snapshot.citing(file):
        for verification in entry.verifications:
            for baseline in verification.baselines:
                # The journal files its events under names, and a range has none.
                if baseline and baseline.file == file and not baseline.directory and not baseline.marks:
                    anchor = tracked.setdefault(Key(file, target_of(baseline)), Tracked(set(), set()))
                    anchor.fingerprints.add(baseline.fingerprint)
                    anchor.commits.add(verification.commit)
    return tracked


def _states(resolver: Resolver, keys: dict[str, list[Key]], budget: Budget) -> dict[Key, _State]:
    """Anchors that cannot be read are left out."""
    states: dict[Key, _State] = {}
    for files in budget.batches(keys):
        jobs = {}
        for file in files:
            content = resolver.read(file)
            if isinstance(content, NoFile):
                states |= dict.fromkeys(keys[file], _State(None))
            elif isinstance(content, bytes):
                jobs[file] = Capture(tuple(key.target for key in keys[file]))
        for file, answer in resolver.resolve(jobs, "Catching up").items():
            if not isinstance(answer, Unreadable):
                states.update(_readable(keys[file], answer))
    return states


def _readable(keys: list[Key], answer: FileFindings) -> Iterator[tuple[Key, _State]]:
    for key, found in zip(keys, answer.findings, strict=True):
        if not isinstance(found, Unreadable):
            yield key, _State(found if isinstance(found, Span) else None, answer.errors)


def _lost(file: str, span: Span, commit: str) -> Lost:
    texts = tuple(text for _, text in span.texts)
    return Lost(file, span.target, span.fingerprint, span.body, commit, (), texts)


def _event(key: Key, commit: Commit, kind: EventKind, fingerprint: str | None, file: str) -> AnchorEvent:
    to_file = None if file == key.file else file
    return AnchorEvent(
        key.file,
        key.target.path,
        key.target.quote,
        commit.id,
        commit.time,
        redact(commit.subject),
        kind,
        fingerprint,
        to_file,
    )
