"""A worktree's `.claims/` folder, with the private store laid over it, and their snapshot, kept in step.

The snapshot is stamped with a signature of the folder's listing and of the private store. While that holds, a read
opens nothing else. When it does not, the index says which files differ, and only their items are published again.
"""

import os
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from moorline.base.errors import StoreError
from moorline.base.version import VERSION
from moorline.graph.model import Action, Entry, Record
from moorline.store.ledger import Admit, Ledger, revision_of
from moorline.store.shared.files import ClaimsFolder, Listing
from moorline.store.snapshot.reader import Snapshot, SnapshotDamaged

if TYPE_CHECKING:
    from tempfile import TemporaryDirectory

    from moorline.store.shared.index import Difference, File, FileIndex
    from moorline.store.shared.records import LinkedRecords
    from moorline.store.shared.sync import Read
    from moorline.store.snapshot.vectors import Vectors


class SharedLedger:
    """It answers as a `Ledger` does. `author` gives the name to sign a write with."""

    def __init__(self, private: Ledger, root: Path, worktree: str, author: Callable[[], str]) -> None:
        self.folder = private.folder
        self.claims = ClaimsFolder(root)
        self.private = private
        self.author = author
        self._root = root
        self._home = self.folder.shared / worktree
        self._latest: Snapshot | None = None
        self._scratch: TemporaryDirectory[str] | None = None
        # Stands in for the writer's lock where the store's folder is read-only.
        self._threads = threading.RLock()

    @property
    def snapshot_folder(self) -> Path:
        return self._home / "snapshot"

    def exists(self) -> bool:
        return True

    def snapshot(self) -> Snapshot:
        """Of the folder as it is now. It waits for a writer only if the folder has changed."""
        snapshot = self._open()
        if snapshot and _signature_of(snapshot) == self._signature(self.claims.recent_listing()):
            return snapshot
        with self.lock("reading the claims folder"):
            return self._synchronise()

    def snapshot_of(self, blobs: Mapping[str, str], read: "Read") -> Snapshot:
        """Of the folder in a commit, given the id of each of its files. It lasts only for the caller."""
        from moorline.store.shared.sync import changes_in_commit, warnings_about
        from moorline.store.snapshot.preview import Preview, borrowed

        with self.lock("reading the claims folder"):
            present = self._synchronise()
            with self._index() as index:
                copy = index.copy()
        with closing(copy):
            changes = changes_in_commit(copy, blobs, read, self._root)
            if not changes:
                return present
            difference = copy.update(changes)
            entries, removed = difference or (copy.entries(), set())
            stamp = _stamp("", "", warnings_about(copy))
        under = present if difference else None
        return Preview(present.folder, entries, borrowed(present, entries), under, removed=removed, stamp=stamp)

    @contextmanager
    def lock(self, purpose: str, *, wait: bool = True, needed: bool = False) -> Iterator[None]:
        """It is never `needed`: with a read-only `.git`, as in some agents' sandboxes, files can still be added."""
        with suppress(OSError):
            self.folder.create()
        if self.private.is_writable():
            with self.private.lock(purpose, wait=wait):
                yield
        else:
            with self._threads:
                self._move_to_scratch()
                yield

    @contextmanager
    def reading(self, purpose: str) -> Iterator["LinkedRecords"]:
        from moorline.store.shared.records import LinkedRecords

        with self.lock(purpose):
            self._synchronise()
            with self._index() as index:
                yield LinkedRecords(index)

    @contextmanager
    def writing(self, purpose: str) -> Iterator[Snapshot]:
        with self.lock(purpose):
            yield self._synchronise()

    def records(self, *types: str) -> list[Record]:
        from moorline.store.shared.records import LinkedRecords

        with self._index() as index:
            stored = LinkedRecords(index)
            return stored.of_type(*types) if types else stored.all()

    def stays_here(self, entry: Entry) -> bool:
        """Whether the folder lacks it."""
        return entry.author is None

    def written_id(self, entry: Entry) -> str:
        with self._index() as index:
            return index.identities([entry.id]).by_id[entry.id].written_id

    def append(
        self,
        snapshot: Snapshot,
        records: Sequence[Record],
        vectors: "Vectors | None" = None,
        admit: Admit | None = None,
    ) -> Snapshot:
        from moorline.store.shared.writing import add_files, divide

        with self._index() as index:
            if admit:
                admit(index, records)
            shared, kept = divide(records, index)
            if kept:
                self._keep(kept)
            written = add_files(shared, self.author(), self.claims, index) if shared else {}
        return self._synchronise(vectors, written)

    def erase(self, added: Sequence[Record], vectors: "Vectors | None" = None) -> Snapshot:
        """The markers go first, so that if we are killed the claim is already void, and reads say what is left."""
        self.append(self._synchronise(), added, vectors)
        return self.remove_purged()

    def holds_purged(self) -> bool:
        with self._index() as index:
            return bool(index.lingering())

    def remove_purged(self) -> Snapshot:
        from moorline.graph.purging import without_purged
        from moorline.store.shared.writing import remove_purged
        from moorline.store.snapshot.publish import salvaged

        with self._index() as index:
            remove_purged(self.claims, index)
            markers = index.reach(Action.PURGE)
        vectors = salvaged(self.snapshot_folder)
        if self.private.exists():
            self.private.replace(without_purged(self.private.records(), markers))
        if self._scratch is None:
            self.folder.clear_derived()
        return self._synchronise(vectors, afresh=True)

    def publish(self, records: Sequence[Record]) -> int:
        """Copy records of the private store into the folder, less those that it has. Gives the number of new files."""
        from moorline.graph.export import known_line
        from moorline.graph.model import Batch
        from moorline.store.shared.writing import add_files, with_heads

        with self._index() as index:
            there = {known_line(member.record) for filed in index.shared().values() for member in filed}
            new = [
                record for record in records if known_line(record) not in there and not isinstance(record.fact, Batch)
            ]
            written = add_files(with_heads(new, records), self.author(), self.claims, index)
        self._synchronise(written=written)
        return len(written)

    def rebuild(self) -> Snapshot:
        with self.lock("rebuilding the snapshot"):
            return self._synchronise(afresh=True)

    def close(self) -> None:
        self._latest = None
        if self._scratch:
            self._scratch.cleanup()

    def _keep(self, records: Sequence[Record]) -> None:
        if not self.private.is_writable():
            raise StoreError(f"cannot keep anything private: {self.folder.path} is read-only.")
        self.private.append(self.private.in_step(), records)

    def _open(self) -> Snapshot | None:
        latest = self._latest
        try:
            is_ours = latest and latest.folder == self.snapshot_folder
            self._latest = latest.reopen() if latest and is_ours else Snapshot.open(self.snapshot_folder)
        except SnapshotDamaged:
            self._latest = None
        return self._latest

    def _signature(self, listing: Listing) -> str:
        return f"{VERSION} {listing.signature} {self.private.store.signature()}"

    @property
    def _index_file(self) -> Path:
        # Another release may understand more of the same files, or less.
        return self._home / f"files-{VERSION}.sqlite"

    @contextmanager
    def _index(self) -> Iterator["FileIndex"]:
        """The lock is held."""
        import sqlite3

        import msgspec

        from moorline.store.shared.index import FileIndex

        try:
            self._home.mkdir(parents=True, exist_ok=True)
            with closing(FileIndex(str(self._index_file))) as index:
                yield index
        except (sqlite3.Error, msgspec.DecodeError) as error:
            self._index_file.unlink(missing_ok=True)
            raise SnapshotDamaged(f"cannot use {self._index_file}: {error}.") from None

    def _synchronise(
        self, vectors: "Vectors | None" = None, written: Mapping[str, "File"] | None = None, *, afresh: bool = False
    ) -> Snapshot:
        """The lock is held. `written` has what the index should hold of files that were just added."""
        try:
            return self._bring_in_step(None if afresh else self._open(), vectors, written or {})
        except SnapshotDamaged:
            return self._bring_in_step(None, vectors, written or {})

    def _bring_in_step(
        self, previous: Snapshot | None, vectors: "Vectors | None", written: Mapping[str, "File"]
    ) -> Snapshot:
        from moorline.store.shared.sync import changes_in_worktree, warnings_about

        listing = self.claims.listing()
        signature = self._signature(listing)
        with self._index() as index:
            if previous and revision_of(previous) != index.revision:
                previous = None
            if previous and _signature_of(previous) == signature:
                return previous
            changes = changes_in_worktree(index, listing.stamps, self.claims.read, self._root, written)
            difference = index.update(changes | self._private_changes(index), afresh=previous is None)
            stamp = _stamp(os.urandom(8).hex(), signature, warnings_about(index))
            self._latest = self._publish(index, previous, difference, stamp, vectors)
            index.commit(revision_of(self._latest))
        return self._latest

    def _private_changes(self, index: "FileIndex") -> dict[str, "File"]:
        from moorline.graph.claim_files import Filed
        from moorline.store.shared.index import PRIVATE, File

        stamp = self.private.store.signature()
        if index.stamp_of(PRIVATE) == stamp:
            return {}
        return {PRIVATE: File(stamp, "", [Filed(replace(record, author=None)) for record in self.private.records()])}

    def _publish(
        self,
        index: "FileIndex",
        previous: Snapshot | None,
        difference: "Difference | None",
        stamp: str,
        vectors: "Vectors | None",
    ) -> Snapshot:
        from moorline.store.snapshot.publish import publish, rebuild

        folder = self.snapshot_folder
        if previous and difference:
            entries, removed = difference
            return publish(folder, entries, stamp=stamp, previous=previous, vectors=vectors, removed=removed)
        return rebuild(folder, index.entries(), stamp=stamp, vectors=self._with_known(vectors))

    def _with_known(self, vectors: "Vectors | None") -> "Vectors":
        """A new worktree need not embed what another has, nor a newly shared memory what its store had."""
        from moorline.store.snapshot.publish import salvaged
        from moorline.store.snapshot.vectors import Vectors

        found = [salvaged(folder) for folder in (self.private.snapshot_folder, *self.folder.shared.glob("*/snapshot"))]
        known = Vectors()
        for pool in (*found, vectors or Vectors()):
            known.model_id = pool.model_id or known.model_id
            known.records |= pool.records
        return known

    def _move_to_scratch(self) -> None:
        if self._scratch is None:
            import shutil
            from tempfile import TemporaryDirectory

            self._scratch = TemporaryDirectory(prefix="moorline-", ignore_cleanup_errors=True)
            scratch = Path(self._scratch.name)
            for path in (self._index_file, *self.snapshot_folder.glob("*")):
                with suppress(OSError):
                    (scratch / "snapshot").mkdir(exist_ok=True)
                    shutil.copyfile(path, scratch / path.relative_to(self._home))
            self._home = scratch


def _stamp(revision: str, signature: str, warnings: Sequence[str]) -> str:
    return "\n".join([f"{revision}|{signature}", *warnings])


def _signature_of(snapshot: Snapshot) -> str:
    return snapshot.stamp.partition("\n")[0].partition("|")[2]
