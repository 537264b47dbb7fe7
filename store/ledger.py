"""The store and its read snapshot, kept in step.

A write commits to the store and then publishes a snapshot stamped with the store's revision and file signature. A read
compares the signature, which costs no connection. When they differ and the lock is free, the writer died (or the store
was swapped), and the reader repairs the snapshot; when the lock is taken, that write is not yet acknowledged.
"""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from moorline.base.errors import StoreError
from moorline.base.files import write_atomically
from moorline.base.locks import Busy, locked
from moorline.graph.facts import Reach
from moorline.graph.model import Action, Entry, Record
from moorline.store.database.store import Store, load_engine
from moorline.store.folder import StoreFolder
from moorline.store.snapshot.reader import Snapshot, SnapshotDamaged

if TYPE_CHECKING:
    from tempfile import TemporaryDirectory

    from moorline.store.database.records import Records
    from moorline.store.snapshot.vectors import Vectors


class Stored(Protocol):
    def reach(self, action: Action) -> Reach: ...


# Refuses new records, given those stored, by raising.
Admit = Callable[[Stored, Sequence[Record]], None]


class Ledger:
    def __init__(self, folder: StoreFolder, timeout: Callable[[], float]) -> None:
        self.folder = folder
        self.store = Store(folder)
        self.snapshot_folder = folder.snapshot
        self._unpublished = folder.unpublished
        self._timeout = timeout
        self._latest: Snapshot | None = None
        self._scratch: TemporaryDirectory[str] | None = None

    def exists(self) -> bool:
        return self.store.exists()

    def adopt(self, earlier: StoreFolder) -> None:
        """Begin as a copy of that store, if there is one and this one has not begun."""
        files = ((earlier.database_log, self.folder.database_log), (earlier.database, self.folder.database))
        if not _is_plain_file(earlier.database) or self.exists():
            return
        with self.lock("taking over the earlier store"):
            for source, copy in files:
                if _is_plain_file(source) and not self.exists():
                    write_atomically(copy, source.read_bytes())

    def snapshot(self) -> Snapshot:
        """Holds every acknowledged write. Waits for a writer only when there is no snapshot at all."""
        if not self.store.exists():
            return Snapshot.empty(self.snapshot_folder)
        snapshot = self._open()
        if snapshot and self._is_in_step(snapshot):
            return snapshot
        try:
            with self.lock("repairing the snapshot", wait=snapshot is None, needed=False):
                return self._synchronise()
        except Busy:
            if snapshot is None:
                raise
            return self._open() or snapshot

    @contextmanager
    def lock(self, purpose: str, *, wait: bool = True, needed: bool = True) -> Iterator[None]:
        """Where the folder is read-only there can be no writer, so a lock that is not `needed` is done without."""
        if not needed and not self.is_writable():
            yield
            return
        try:
            self.folder.create()
            with locked(self.folder.write_lock, purpose, self._timeout() if wait else 0):
                yield
        except OSError as error:
            raise self.folder.cannot_write(error) from None

    def is_writable(self) -> bool:
        return os.access(self.folder.path, os.W_OK)

    @contextmanager
    def reading(self, purpose: str) -> Iterator["Records"]:
        """The records themselves, for what the snapshot does not hold. The store must exist."""
        with self.lock(purpose, needed=False), self.store.reading() as records:
            yield records

    @contextmanager
    def writing(self, purpose: str) -> Iterator[Snapshot]:
        """Hold the writer's lock, which `records`, `append` and `replace` need, and give the store as it stands."""
        # Loaded before the lock is taken, so that others do not wait for the imports.
        import moorline.store.snapshot.publish  # noqa: F401

        load_engine()
        with self.lock(purpose):
            yield self.in_step()

    def in_step(self) -> Snapshot:
        """The snapshot, for one who holds the lock."""
        return self._synchronise() if self.store.exists() else Snapshot.empty(self.snapshot_folder)

    def stays_here(self, entry: Entry) -> bool:
        """Whether other clones will never have it."""
        return entry.private

    def written_id(self, entry: Entry) -> str:
        """In a shared memory, an entry's id may have gained a suffix."""
        return entry.id

    def records(self, *types: str) -> list[Record]:
        """Of these types, or all."""
        if not self.store.exists():
            return []
        with self.store.reading() as stored:
            return stored.of_type(*types) if types else stored.all()

    def append(
        self,
        snapshot: Snapshot,
        records: Sequence[Record],
        vectors: "Vectors | None" = None,
        admit: Admit | None = None,
    ) -> Snapshot:
        """Store all or none, and give the snapshot that follows this one."""
        with self.store.writing() as stored:
            if admit:
                admit(stored, records)
            before = stored.revision
            self._unpublished.touch()
            stored.append(records)
            can_extend = before == revision_of(snapshot) and snapshot.folder == self.snapshot_folder
            changed = stored.entries_changed_since(before, snapshot.rows_of) if can_extend else None
            entries = stored.entries() if changed is None else changed
            revision = stored.revision
        return self._publish(None if changed is None else snapshot, entries, revision, vectors)

    def erase(self, added: Sequence[Record], vectors: "Vectors | None" = None) -> Snapshot:
        """Store records among which are purges, and leave no trace of those claims, here or in anything derived."""
        from moorline.graph.purging import without_purged

        stored = self.records()
        kept = without_purged(stored, Reach(Action.PURGE, [*stored, *added]))
        self.folder.clear_derived()
        return self.replace([*kept, *added], vectors)

    def replace(self, records: Sequence[Record], vectors: "Vectors | None" = None) -> Snapshot:
        """Rewrite the store and the snapshot to hold these records and no trace of any other."""
        self._unpublished.touch()
        self.store.replace(records)
        return self._synchronise(afresh=True, vectors=vectors)

    def rebuild(self) -> Snapshot:
        """Make the snapshot anew from the store."""
        if not self.store.exists():
            return self.snapshot()
        with self.lock("rebuilding the snapshot", needed=False):
            return self._synchronise(afresh=True)

    def close(self) -> None:
        self._latest = None
        if self._scratch:
            self._scratch.cleanup()
            self._scratch = None

    def _open(self) -> Snapshot | None:
        latest = self._latest
        try:
            if latest and latest.folder != self.snapshot_folder:
                return latest if self._has_signature(latest) else Snapshot.open(self.snapshot_folder)
            self._latest = latest.reopen() if latest else Snapshot.open(self.snapshot_folder)
        except SnapshotDamaged:
            self._latest = None
            return None
        return self._latest

    def _has_signature(self, snapshot: Snapshot) -> bool:
        return snapshot.stamp.partition("|")[2] == self.store.signature()

    def _is_in_step(self, snapshot: Snapshot) -> bool:
        is_scratch = snapshot.folder != self.snapshot_folder
        return self._has_signature(snapshot) and (is_scratch or not os.path.exists(self._unpublished))

    def _synchronise(self, *, afresh: bool = False, vectors: "Vectors | None" = None) -> Snapshot:
        """The lock is held."""
        snapshot = None if afresh else self._open()
        if snapshot and self._is_in_step(snapshot):
            return snapshot
        published = revision_of(snapshot) if snapshot else None
        with self.store.reading() as records:
            records.verify()
            revision = records.revision
            changed = [] if revision == published else records.entries_changed_since(published or "")
            if changed is None:
                snapshot, changed = None, records.entries()
        return self._publish(snapshot, changed, revision, vectors)

    def _publish(
        self, previous: Snapshot | None, entries: list[Entry], revision: str, vectors: "Vectors | None"
    ) -> Snapshot:
        from moorline.store.snapshot.publish import publish

        stamp = f"{revision}|{self.store.signature()}"
        try:
            if not self.is_writable() or (previous and previous.folder != self.snapshot_folder):
                raise StoreError("read-only")
            self._latest = publish(self.snapshot_folder, entries, stamp=stamp, previous=previous, vectors=vectors)
            with suppress(OSError):
                os.unlink(self._unpublished)
        except SnapshotDamaged:
            if previous is None:
                raise
            return self._synchronise(afresh=True, vectors=vectors)
        except StoreError:
            self._latest = self._publish_in_scratch(previous, entries, stamp, vectors)
        return self._latest

    def _publish_in_scratch(
        self, previous: Snapshot | None, entries: list[Entry], stamp: str, vectors: "Vectors | None"
    ) -> Snapshot:
        """On a read-only or full disk, this process reads from a snapshot of its own."""
        from tempfile import TemporaryDirectory

        from moorline.store.snapshot.publish import rebuild
        from moorline.store.snapshot.vectors import Vectors, text_of

        everything = [*(previous.entries() if previous else ()), *entries]
        if previous:
            vectors = vectors if vectors and vectors.model_id == previous.model_id else Vectors(previous.model_id)
            vectors.borrow(filter(None, (text_of(entry.item) for entry in everything)), previous.segments)
        self._scratch = self._scratch or TemporaryDirectory(prefix="moorline-", ignore_cleanup_errors=True)
        return rebuild(Path(self._scratch.name), everything, stamp=stamp, vectors=vectors)


def _is_plain_file(path: Path) -> bool:
    return os.path.isfile(path) and not os.path.islink(path) and not os.path.islink(path.parent)


def revision_of(snapshot: Snapshot) -> str:
    """The revision of the store that it was made from."""
    return snapshot.stamp.partition("|")[0]


def warnings_of(snapshot: Snapshot) -> list[str]:
    """What was wrong with the files of a shared memory when it was made."""
    return snapshot.stamp.split("\n")[1:]
