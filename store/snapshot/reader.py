"""The read side of the store: immutable segments named by one manifest. Takes no lock, and imports no NumPy."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, groupby
from operator import attrgetter
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from moorline.base.keys import key_of
from moorline.base.paths import folders_above
from moorline.graph.model import Entry
from moorline.store.snapshot.segment import (
    CLAIM,
    LIVE,
    UNTRACED,
    Listing,
    Segment,
    SnapshotDamaged,
    decode_entry,
    unseal,
)

__all__ = ["MANIFEST", "Manifest", "Snapshot", "SnapshotDamaged"]

MANIFEST = "manifest"
BATCH = 10_000
_by_position = attrgetter("position", "item.id")
_T = TypeVar("_T")


class Manifest(msgspec.Struct, frozen=True):
    stamp: str = ""
    model_id: str | None = None
    segments: tuple[Listing, ...] = ()
    live_claims: int = 0
    missing_vectors: int = 0


class Snapshot:
    """Rows are numbered through the segments, oldest first. A segment hides the earlier rows that it replaces."""

    def __init__(self, folder: Path, manifest: Manifest, segments: Sequence[Segment], sealed: bytes = b"") -> None:
        """`sealed` is the manifest as its file holds it, if it has one."""
        self.folder = folder
        self._sealed = sealed
        self.manifest = manifest
        self.stamp, self.model_id = manifest.stamp, manifest.model_id
        self.live_claims, self.missing_vectors = manifest.live_claims, manifest.missing_vectors
        self.segments = tuple(segments)
        self.bases = tuple(accumulate((segment.rows for segment in self.segments), initial=0))
        self.flags = flags_of(self.segments)
        self._derived: dict[Callable[[Snapshot], Any], Any] = {}

    @classmethod
    def empty(cls, folder: Path) -> "Snapshot":
        return cls(folder, Manifest(), ())

    @classmethod
    def open(cls, folder: Path, known: Sequence[Segment] = ()) -> "Snapshot":
        while True:
            sealed = _read_manifest(folder)
            try:
                manifest = msgspec.msgpack.decode(unseal(sealed, folder / MANIFEST), type=Manifest)
                segments = [_open_segment(folder, listing, known) for listing in manifest.segments]
                return cls(folder, manifest, segments, sealed)
            except (OSError, SnapshotDamaged, msgspec.DecodeError) as error:
                # A writer deletes segments only after replacing the manifest that named them.
                if _read_manifest(folder) == sealed:
                    raise SnapshotDamaged(f"cannot read the snapshot in {folder}: {error}") from error

    def is_current(self) -> bool:
        try:
            return _read_manifest(self.folder) == self._sealed and all(each.is_untouched() for each in self.segments)
        except SnapshotDamaged:
            return False

    def reopen(self) -> "Snapshot":
        return self if self.is_current() else Snapshot.open(self.folder, self.segments)

    def verify(self) -> None:
        for segment, listing in zip(self.segments, self.manifest.segments, strict=True):
            segment.verify(listing.checksum)

    def get(self, id: str) -> Entry | None:
        return next((entry for entry in self.at(self.rows_of(id)) if entry.id == id), None)

    def rows_of(self, id: str) -> list[int]:
        """Decodes nothing, so it may also give the row of another id with the same hash."""
        return self.find("ids", key_of(id))

    def entries(self) -> Iterator[Entry]:
        return iter(sorted(self.at(row for row, flags in enumerate(self.flags) if flags), key=_by_position))

    def claims(self) -> list[Entry]:
        return sorted(self.at(self.claim_rows()), key=_by_position)

    def claim_rows(self) -> list[int]:
        """Of the live claims."""
        wanted = CLAIM | LIVE
        return [row for row, flags in enumerate(self.flags) if flags & wanted == wanted]

    def batches(self, rows: Sequence[int]) -> Iterator[list[Entry]]:
        """For work on more entries than should be in memory at once. Those that cite one file come together."""
        if len(rows) > BATCH:
            rows = self._by_file(rows)
        for start in range(0, len(rows), BATCH):
            yield sorted(self.at(sorted(rows[start : start + BATCH])), key=_by_position)

    def _by_file(self, rows: Sequence[int]) -> list[int]:
        file_keys = dict.fromkeys(rows, 0)
        for base, segment in zip(self.bases, self.segments, strict=False):
            table = segment.table("files")
            for key, start, end in zip(table.keys, table.starts, table.starts[1:], strict=False):
                for row in table.rows[start:end]:
                    file_keys[base + row] = key
        return sorted(rows, key=file_keys.__getitem__)

    def citing(self, path: str) -> list[Entry]:
        """Live claims that cite this path, something under it, or a directory above it."""
        path = path.rstrip("/") or "."
        rows = set(self.find("folders", key_of(path)))
        for cited in (path, ".", *folders_above(path)):
            rows.update(self.find("files", key_of(cited)))
        return sorted(self.at(sorted(rows)), key=_by_position)

    def leaning_on(self, file: str) -> list[Entry]:
        """Live claims that cite code in another file, which leans on something in this one."""
        return sorted(self.at(self.find("supports", key_of(file))), key=_by_position)

    def untraced(self) -> list[Entry]:
        """Live claims that `leaning_on` cannot know of, such as those that the first release stored."""
        return self.at(self.find("supports", UNTRACED))

    def files(self) -> set[str]:
        found: set[str] = set()
        for base, segment in zip(self.bases, self.segments, strict=False):
            table = segment.table("files")
            try:
                paths = msgspec.json.decode(segment.section("paths"), type=list[str])
            except (msgspec.DecodeError, UnicodeError) as error:
                raise SnapshotDamaged(f"{segment.path} is corrupt") from error
            for path in paths:
                if any(self.flags[base + row] for row in table.find(key_of(path.rstrip("/")))):
                    found.add(path)
        return found

    def find(self, table: str, key: int) -> list[int]:
        """The rows under a key, less those that are hidden."""
        flags = self.flags
        try:
            return [
                base + row
                for base, segment in zip(self.bases, self.segments, strict=False)
                for row in segment.table(table).find(key)
                if flags[base + row]
            ]
        except IndexError:
            raise SnapshotDamaged(f"an index of the snapshot in {self.folder} is corrupt") from None

    def at(self, rows: Iterable[int]) -> list[Entry]:
        return self.decoded(rows, decode_entry)

    def decoded(self, rows: Iterable[int], decode: Callable[[memoryview], _T]) -> list[_T]:
        """A decoder that knows only some of an entry's fields passes quickly over the rest."""
        found = []
        for after, run in groupby(rows, lambda row: bisect_right(self.bases, row)):
            base = self.bases[after - 1]
            found += self.segments[after - 1].decoded([row - base for row in run], decode)
        return found

    def derived(self, build: Callable[["Snapshot"], _T]) -> _T:
        """`build(self)`, kept for the life of this snapshot."""
        if build not in self._derived:
            self._derived[build] = build(self)
        kept: _T = self._derived[build]
        return kept


def flags_of(segments: Sequence[Segment]) -> bytes:
    """A byte for each row, which is zero if the row is hidden."""
    flags = bytearray().join(segment.section("flags") for segment in segments)
    for segment in segments:
        for row in segment.section("hides").cast("I"):
            if row >= len(flags):
                raise SnapshotDamaged(f"{segment.path} is corrupt")
            flags[row] = 0
    return bytes(flags)


def _read_manifest(folder: Path) -> bytes:
    try:
        return (folder / MANIFEST).read_bytes()
    except OSError as error:
        raise SnapshotDamaged(f"cannot read the snapshot in {folder}: {error.strerror}") from error


def _open_segment(folder: Path, listing: Listing, known: Sequence[Segment]) -> Segment:
    for segment in known:
        if segment.path.name == listing.name and segment.is_untouched():
            return segment
    segment = Segment(folder / listing.name)
    # The signature also differs in a copy of the folder, which is no damage.
    if segment.signature != listing.signature:
        segment.verify(listing.checksum)
    return segment
