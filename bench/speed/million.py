"""A snapshot of many times a store's claims, for timing queries. Embedding a million would take most of an hour.

Each copy of a claim has its own id, text and links, and the original's vector with noise added. A query's work depends
on the number of vectors and not on their values. The database is left as it was, since a query never opens it.
"""

from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np
from msgspec.structs import replace

from bench.speed.progress import counted
from moorline.graph.model import Entry
from moorline.memory.workspace import Workspace
from moorline.store.snapshot.reader import MANIFEST, Manifest
from moorline.store.snapshot.segment import SUFFIX, seal
from moorline.store.snapshot.segment_writer import write_segment
from moorline.store.snapshot.vectors import Vectors, gather

# As a share of a vector's length. It leaves a cosine of about 0.9 with the original.
_NOISE = 0.5


def multiply(root: Path, times: int) -> None:
    # A copy's files have new times, so each query would check their whole checksums.
    snapshot = Workspace(root).ledger.rebuild()
    rows = snapshot.claim_rows()
    claims, records = snapshot.at(rows), gather(snapshot, np.array(rows))
    unit = records["codes"] * records["scale"][:, None]
    ids, listings = {entry.id for entry in claims}, list(snapshot.manifest.segments)
    for number in counted(f"Copies of {len(claims):,} claims", range(1, times)):
        copies = _copies(claims, ids, number)
        noise = np.random.default_rng(number).standard_normal(unit.shape, np.float32)
        vectors = Vectors(snapshot.model_id)
        vectors.add([entry.claim.text for entry in copies], unit + noise * (_NOISE / unit.shape[1] ** 0.5))
        listings.append(write_segment(snapshot.folder / f"copy{number}{SUFFIX}", copies, vectors, ()))
    manifest = Manifest(snapshot.stamp, snapshot.model_id, tuple(listings), times * len(claims))
    (snapshot.folder / MANIFEST).write_bytes(seal(msgspec.msgpack.encode(manifest)))


def _copies(claims: Sequence[Entry], ids: set[str], number: int) -> list[Entry]:
    def renamed(id: str) -> str:
        return f"{id}.{number}" if id in ids else id

    return [
        replace(
            entry,
            item=replace(entry.claim, id=renamed(entry.id), text=f"{entry.claim.text} Seen in build {number}."),
            edges=tuple(
                replace(edge, origin=renamed(edge.origin), target=renamed(edge.target)) for edge in entry.edges
            ),
        )
        for entry in claims
    ]
