"""Snapshots of what is only planned, or is in a commit, so that similarity and ranking can be asked about it."""

import os
import tempfile
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from moorline.graph.model import Entry
from moorline.store.snapshot.publish import manifest_of
from moorline.store.snapshot.reader import MANIFEST, Snapshot
from moorline.store.snapshot.segment import Segment
from moorline.store.snapshot.segment_writer import write_segment
from moorline.store.snapshot.vectors import Vectors, text_of


class Preview(Snapshot):
    """These entries laid over a snapshot, or alone. Its manifest names no file."""

    def __init__(
        self,
        folder: Path,
        entries: Sequence[Entry],
        vectors: Vectors,
        under: Snapshot | None = None,
        *,
        removed: Collection[str] = (),
        stamp: str = "",
    ) -> None:
        segments = list(under.segments) if under else []
        if entries or removed:
            hidden = (*removed, *(entry.id for entry in entries))
            hides = [row for name in hidden for row in under.rows_of(name)] if under else []
            segments.append(_nameless_segment(folder, entries, vectors, hides))
        super().__init__(folder, manifest_of(segments, stamp, vectors.model_id), segments)


def borrowed(snapshot: Snapshot, entries: Iterable[Entry]) -> Vectors:
    vectors = Vectors(snapshot.model_id)
    vectors.borrow(filter(None, (text_of(entry.item) for entry in entries)), snapshot.segments)
    return vectors


def _nameless_segment(folder: Path, entries: Sequence[Entry], vectors: Vectors, hides: list[int]) -> Segment:
    """Deleted as soon as it is mapped. Should we be killed before that, any write or purge sweeps up this name."""
    while os.access(folder, os.W_OK):
        path = folder / f".{MANIFEST}.{os.urandom(8).hex()}.preview"
        try:
            # A writer may sweep it up too soon.
            with suppress(FileNotFoundError):
                write_segment(path, entries, vectors, hides)
                return Segment(path)
        finally:
            with suppress(OSError):
                path.unlink()
    with tempfile.TemporaryDirectory(prefix="moorline-", ignore_cleanup_errors=True) as scratch:
        path = Path(scratch, "preview")
        write_segment(path, entries, vectors, hides)
        return Segment(path)
