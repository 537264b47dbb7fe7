"""What one commit did to the anchors in the files that it touched."""

from typing import NamedTuple

from moorline.anchors.moves.fate import Fate
from moorline.anchors.moves.relocate import Found, Lost, Relocator
from moorline.anchors.parse.jobs import Capture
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


class Seen(NamedTuple):
    """None for `span` means absent, with `errors` syntax errors in the file."""

    span: Span | None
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
        moves = journal.moves() if base else []
        on_this_line = {each for each in {move.commit for move in moves} if base and history.is_ancestor(each, base)}
        for move in moves:
            if move.commit in on_this_line and move.to_file:
                self._move(Key(move.file, Target(move.path, move.quote)), move.to_file)

    def events(self, commit: Commit, budget: Budget) -> list[AnchorEvent]:
        parent = next(iter(commit.parents), None)
        touched = {path for change in self._history.changes(parent, commit.id) for path in change if path}
        keys = {file: own for file in sorted(touched) if (own := self._keys_in(file, commit.id))}
        if not keys or parent is None:
            return []
        resolver = Resolver(self._repository.tree_at(commit.id))
        before = _look(Resolver(self._repository.tree_at(parent)), keys, budget)
        after = _look(resolver, keys, budget)
        events, lost = [], {}
        for key in before.keys() & after.keys():
            file, old, new = self._moved.get(key, key.file), before[key], after[key]
            if old.span and not new.span and new.errors <= old.errors:
                texts = tuple(text for _, text in old.span.texts)
                lost[key] = Lost(file, key.target, old.span.fingerprint, old.span.body, parent, (), texts)
            elif new.span and (kind := self._kind(key, old.span, new.span)):
                events.append(_event(key, commit, kind, new.span.fingerprint, file))
        found = Relocator(self._repository, resolver, budget).relocate(set(lost.values())) if lost else {}
        if any(each.reason is Reason.OUT_OF_BUDGET for each in found.values()):
            raise OutOfBudget
        for key, each in lost.items():
            events += self._departure(key, commit, found.get(each))
        return events

    def _kind(self, key: Key, old: Span | None, new: Span) -> EventKind | None:
        if old and old.fingerprint == new.fingerprint:
            return None
        if old and new.fingerprint not in self._tracked[key.file][key].fingerprints:
            return EventKind.CHANGED
        # With no earlier event, this commit merely holds the edits that the claim was written about.
        earlier = [each for each in self._journal.events(key.file, key.target.path) if each.quote == key.target.quote]
        return EventKind.RESTORED if earlier else None

    def _departure(self, key: Key, commit: Commit, found: Found | None) -> list[AnchorEvent]:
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
        # What happened before a claim was written is not its history.
        commits = {each for key in here for each in self._tracked[key.file][key].commits}
        earlier = {each for each in commits if each is None or not self._history.is_ancestor(commit, each)}
        return [key for key in here if self._tracked[key.file][key].commits & earlier]

    def _baselined_in(self, file: str) -> dict[Key, Tracked]:
        if file not in self._anchored:
            return {}
        if file not in self._tracked:
            tracked = self._tracked[file] = {}
            for verification in (each for entry in self._snapshot.citing(file) for each in entry.verifications):
                for baseline in verification.baselines:
                    if baseline and baseline.file == file and not baseline.directory:
                        own = tracked.setdefault(Key(file, target_of(baseline)), Tracked(set(), set()))
                        own.fingerprints.add(baseline.fingerprint)
                        own.commits.add(verification.commit)
        return self._tracked[file]


def _look(resolver: Resolver, keys: dict[str, list[Key]], budget: Budget) -> dict[Key, Seen]:
    """Anchors that cannot be read are left out."""
    seen = {key: Seen(None) for file, own in keys.items() if isinstance(resolver.read(file), NoFile) for key in own}
    for files in budget.batches(keys):
        jobs = {file: Capture(tuple(key.target for key in keys[file])) for file, _ in resolver.versions(files)}
        for file, reading in resolver.resolve(jobs, "Catching up").items():
            if isinstance(reading, Unreadable):
                continue
            for key, found in zip(keys[file], reading.findings, strict=True):
                if not isinstance(found, Unreadable):
                    seen[key] = Seen(found if isinstance(found, Span) else None, reading.errors)
    return seen


def _event(key: Key, commit: Commit, kind: EventKind, fingerprint: str | None, file: str) -> AnchorEvent:
    to_file = None if file == key.file else file
    return AnchorEvent(
        key.file, *key.target, commit.id, commit.time, redact(commit.subject), kind, fingerprint, to_file
    )
