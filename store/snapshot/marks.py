"""A number for each row, by which a later snapshot's rows are known to be the same without being decoded."""

import msgspec
import numpy as np
import xxhash
from numpy.typing import NDArray

from moorline.base.keys import key_of
from moorline.graph.model import Entry
from moorline.store.snapshot.reader import Snapshot

Marks = NDArray[np.uint64]


def id_keys(snapshot: Snapshot) -> Marks:
    found = np.zeros(len(snapshot.flags), np.uint64)
    for base, segment in zip(snapshot.bases, snapshot.segments, strict=False):
        keys, starts, rows = map(np.asarray, segment.table("ids"))
        found[rows + base] = np.repeat(keys, np.diff(starts))
    return found


def marks(snapshot: Snapshot) -> Marks:
    """Hidden rows have 0."""
    checksums = np.frombuffer(b"".join(segment.section("checksums") for segment in snapshot.segments), np.uint32)
    return (id_keys(snapshot) ^ checksums) * (np.frombuffer(snapshot.flags, np.uint8) > 0)


def mark_of(entry: Entry) -> int:
    return key_of(entry.id) ^ xxhash.xxh32_intdigest(msgspec.json.encode(entry))


def rows_unlike(snapshot: Snapshot, earlier: Marks) -> list[int]:
    """Those that were added or changed since these marks were taken."""
    now = marks(snapshot)
    rows: list[int] = np.flatnonzero((now > 0) & ~np.isin(now, earlier, kind="sort")).tolist()
    return rows
