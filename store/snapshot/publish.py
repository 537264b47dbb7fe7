"""Writing snapshots. All but `embed_entries` need the writer's lock."""

import os
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from moorline.base.errors import StoreError
from moorline.base.files import write_atomically
from moorline.base.report import SILENT, Reporter
from moorline.graph.model import Entry
from moorline.store.snapshot.reader import MANIFEST, Manifest, Snapshot, flags_of
from moorline.store.snapshot.segment import (
    CLAIM,
    EMBEDDED,
    LIVE,
    SOURCE,
    SUFFIX,
    Listing,
    Segment,
    SnapshotDamaged,
    seal,
)
from moorline.store.snapshot.segment_writer import write_segment
from moorline.store.snapshot.vectors import Embedder, Vectors, text_of

__all__ = ["Vectors", "embed_entries", "fill_vectors", "manifest_of", "publish", "rebuild", "salvaged"]

# A segment is merged into the new one unless it is this many times larger, which leaves at most eight at 100,000.
GROWTH = 4
SMALLEST_SEGMENT = 16


def embed_entries(
    entries: Iterable[Entry], previous: Snapshot | None, embedder: Embedder | None, reporter: Reporter = SILENT
) -> Vectors:
    """Vectors for these entries, loading the model only for texts that `previous` lacks."""
    vectors = Vectors(embedder.model_id if embedder else None)
    if embedder:
        _complete(vectors, entries, previous.segments if previous else (), embedder, reporter)
    return vectors


def publish(
    folder: Path,
    entries: Iterable[Entry],
    *,
    stamp: str,
    previous: Snapshot | None,
    vectors: Vectors | None = None,
    embedder: Embedder | None = None,
    reporter: Reporter = SILENT,
    removed: Collection[str] = (),
) -> Snapshot:
    """Add entries, replacing those with the same ids. Only an `embedder` changes the model of a snapshot."""
    if previous is None:
        return rebuild(folder, entries, stamp=stamp, embedder=embedder, vectors=vectors, reporter=reporter)
    new = list({entry.id: entry for entry in entries}.values())
    kept, size = len(previous.segments), len(new)
    while (new or removed) and kept and previous.segments[kept - 1].rows < max(SMALLEST_SEGMENT, GROWTH * size):
        kept -= 1
        size += previous.segments[kept].rows
    return _extend(folder, previous, kept, new, stamp, vectors, embedder, reporter, removed)


def rebuild(
    folder: Path,
    entries: Iterable[Entry],
    *,
    stamp: str,
    embedder: Embedder | None = None,
    vectors: Vectors | None = None,
    reporter: Reporter = SILENT,
) -> Snapshot:
    """Start afresh, taking nothing from the folder but intact vectors, and leave no earlier file in it."""
    new = list({entry.id: entry for entry in entries}.values())
    earlier = salvaged(folder)
    model_id = embedder.model_id if embedder else (vectors and vectors.model_id) or earlier.model_id
    pool = Vectors(model_id, earlier.records | (vectors.records if vectors else {}))
    _complete(pool, new, (), embedder, reporter)
    return _commit(folder, None, 0, new, (), stamp, pool)


def salvaged(folder: Path) -> Vectors:
    """Every intact vector in the folder, whatever has become of its manifest."""
    vectors = Vectors()
    for path in sorted(folder.glob(f"*{SUFFIX}"), key=_modified):
        with suppress(OSError, SnapshotDamaged, msgspec.DecodeError):
            segment = Segment(path)
            vectors.salvage(segment)
            vectors.model_id = segment.model_id or vectors.model_id
    return vectors


def fill_vectors(
    folder: Path, snapshot: Snapshot, embedder: Embedder, reporter: Reporter = SILENT, vectors: Vectors | None = None
) -> Snapshot:
    """Embed what lacks a vector of this model. Pass `vectors` from `embed_entries` to hold the lock only briefly."""
    missing = np.flatnonzero(_lacks_vector(snapshot.flags))
    if not len(missing) and snapshot.model_id == embedder.model_id:
        return snapshot
    kept = int(np.searchsorted(snapshot.bases, missing[0], "right")) - 1 if len(missing) else 0
    return _extend(folder, snapshot, kept, [], snapshot.stamp, vectors, embedder, reporter)


def _extend(
    folder: Path,
    previous: Snapshot,
    kept: int,
    new: list[Entry],
    stamp: str,
    vectors: Vectors | None,
    embedder: Embedder | None,
    reporter: Reporter,
    removed: Collection[str] = (),
) -> Snapshot:
    """Keep the first segments as they are, and write the rest with the new entries as one."""
    model_id = embedder.model_id if embedder else previous.model_id or (vectors.model_id if vectors else None)
    if previous.model_id not in (None, model_id):
        kept = 0
    boundary = previous.bases[kept]
    hides = {row for name in (*removed, *(entry.id for entry in new)) for row in previous.rows_of(name)}
    hides |= _hidden_by_merged(previous, kept)
    carried = [row for row in range(boundary, previous.bases[-1]) if previous.flags[row] and row not in hides]
    entries = previous.at(carried) + new
    pool = Vectors(model_id, dict(vectors.records) if vectors else {})
    _complete(pool, entries, previous.segments, embedder, reporter)
    return _commit(folder, previous, kept, entries, [row for row in hides if row < boundary], stamp, pool)


def _hidden_by_merged(previous: Snapshot, kept: int) -> set[int]:
    hides: set[int] = set()
    for segment, listing in zip(previous.segments[kept:], previous.manifest.segments[kept:], strict=True):
        # Or the new segment's checksum would vouch for damage copied into it.
        segment.verify(listing.checksum)
        hides.update(segment.section("hides").cast("I"))
    return hides


def _complete(
    pool: Vectors, entries: Iterable[Entry], segments: Sequence[Segment], embedder: Embedder | None, reporter: Reporter
) -> None:
    texts = dict.fromkeys(text for entry in entries if (text := text_of(entry.item)) is not None)
    pool.borrow(texts, segments)
    if embedder and (missing := [text for text in texts if not pool.get(text)]):
        pool.add(missing, embedder.embed(missing, reporter))


def _commit(
    folder: Path,
    previous: Snapshot | None,
    kept: int,
    entries: list[Entry],
    hides: Collection[int],
    stamp: str,
    pool: Vectors,
) -> Snapshot:
    listings = list(previous.manifest.segments[:kept]) if previous else []
    segments = list(previous.segments[:kept]) if previous else []
    path = folder / f"{os.urandom(8).hex()}{SUFFIX}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if entries or hides:
            listings.append(write_segment(path, entries, pool, hides))
            segments.append(Segment(path))
        manifest = manifest_of(segments, stamp, pool.model_id, listings)
        sealed = seal(msgspec.msgpack.encode(manifest))
        write_atomically(folder / MANIFEST, sealed)
    except OSError as error:
        with suppress(OSError):
            path.unlink()
        raise StoreError(f"cannot write the snapshot in {folder}: {error.strerror or error}") from error
    snapshot = Snapshot(folder, manifest, segments, sealed)
    _sweep(snapshot)
    return snapshot


def manifest_of(
    segments: Sequence[Segment], stamp: str, model_id: str | None, listings: Sequence[Listing] = ()
) -> Manifest:
    flags = flags_of(segments)
    live_claims = int(np.count_nonzero(np.frombuffer(flags, np.uint8) & (CLAIM | LIVE) == CLAIM | LIVE))
    return Manifest(stamp, model_id, tuple(listings), live_claims, int(_lacks_vector(flags).sum()))


def _sweep(snapshot: Snapshot) -> None:
    """Delete replaced segments, and whatever a killed writer left. Readers keep their maps."""
    wanted = {segment.path.name for segment in snapshot.segments}
    for path in (*snapshot.folder.glob(f"*{SUFFIX}"), *snapshot.folder.glob(f".{MANIFEST}.*")):
        if path.name not in wanted:
            # Windows cannot delete a mapped file. A later write will.
            with suppress(OSError):
                path.unlink()


def _lacks_vector(flags: bytes) -> NDArray[np.bool_]:
    array = np.frombuffer(flags, np.uint8)
    lacking: NDArray[np.bool_] = (array > 0) & (array & (EMBEDDED | SOURCE) == 0)
    return lacking


def _modified(path: Path) -> int:
    """Zero for a segment that a writer has just swept up."""
    try:
        return path.lstat().st_mtime_ns
    except OSError:
        return 0
