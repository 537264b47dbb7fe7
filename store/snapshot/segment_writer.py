"""Entries to a segment file."""

import os
from array import array
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import xxhash
from numpy.typing import NDArray

from moorline.base.keys import key_of
from moorline.base.paths import folders_above
from moorline.graph.model import Claim, Component, EdgeKind, Entry, Flow, Source
from moorline.store.snapshot import segment
from moorline.store.snapshot.fields import term_counts
from moorline.store.snapshot.segment import UNTRACED, Header, Listing, aligned, seal, signature_of
from moorline.store.snapshot.sketch import sketch
from moorline.store.snapshot.vectors import Vectors, pack, text_of

Sections = dict[str, bytes | NDArray[Any]]

_TYPES = {Claim: segment.CLAIM, Component: segment.COMPONENT, Flow: segment.FLOW, Source: segment.SOURCE}
_RANKED_EDGES = frozenset(EdgeKind) - {EdgeKind.SUPERSEDES}


def write_segment(path: Path, entries: Sequence[Entry], vectors: Vectors, hides: Iterable[int]) -> Listing:
    entries = sorted(entries, key=lambda entry: entry.item.id)
    records = pack([vectors.get(text_of(entry.item)) for entry in entries])
    width = records.dtype["codes"].shape[0]
    embedded = records["scale"] > 0
    # Vectors come first: they are the one thing worth salvaging from a file that was cut short.
    sections: Sections = {
        "vectors": records.view(np.uint8) if width else b"",
        # Side by side, since picking them from between the vectors reads a cache line for each.
        "scales": np.ascontiguousarray(records["scale"]),
        "flags": bytes(map(_flags, entries, embedded.tolist())),
        "hides": np.array(sorted(hides), np.uint32),
        **_entries(entries),
        **_table("ids", [[key_of(entry.id)] for entry in entries]),
        **_index("texts", records["key"][embedded], np.flatnonzero(embedded))[0],
        **_table("links", map(_link_keys, entries)),
        **_citations(entries),
        **_table("supports", map(_support_keys, entries)),
        **_terms(entries),
        "sketches": _sketches(entries),
    }
    return _write(path, len(entries), vectors.model_id, width, sections)


def _flags(entry: Entry, embedded: bool) -> int:
    return _TYPES[type(entry.item)] | segment.LIVE * entry.is_live | segment.EMBEDDED * embedded


def _entries(entries: Sequence[Entry]) -> Sections:
    blobs = list(map(msgspec.json.Encoder().encode, entries))
    return {
        "entries": b"".join(blobs),
        "offsets": np.cumsum([0, *map(len, blobs)], dtype=np.uint64),
        "checksums": np.array([xxhash.xxh32_intdigest(blob) for blob in blobs], np.uint32),
    }


def _link_keys(entry: Entry) -> set[int]:
    return {key_of(edge.target) for edge in entry.edges if edge.kind in _RANKED_EDGES and entry.is_live}


def _support_keys(entry: Entry) -> set[int]:
    if not entry.is_live:
        return set()
    latest = entry.verifications[-1].baselines if entry.verifications else ()
    is_untraced = any(baseline and baseline.path and not baseline.tracing for baseline in latest)
    return {*map(key_of, entry.supporting_files), *([UNTRACED] if is_untraced else [])}


def _citations(entries: Sequence[Entry]) -> Sections:
    cited = [entry.files if entry.is_live else set() for entry in entries]
    paths = sorted(set().union(*cited))
    above = {path: [key_of(folder) for folder in (".", *folders_above(path.rstrip("/")))] for path in paths}
    return {
        "paths": msgspec.json.encode(paths),
        **_table("files", ({key_of(path.rstrip("/")) for path in files} for files in cited)),
        **_table("folders", ({key for path in files for key in above[path]} for files in cited)),
    }


def _terms(entries: Sequence[Entry]) -> Sections:
    keys, weights, counts, lengths = array("Q"), array("I"), [], []
    for entry in entries:
        found = term_counts(entry) if entry.is_live else {}
        keys.extend(found)
        weights.extend(found.values())
        counts.append(len(found))
        lengths.append(sum(found.values()))
    table, order = _index("terms", np.asarray(keys), np.repeat(np.arange(len(counts), dtype=np.uint32), counts))
    capped = np.minimum(np.asarray(weights)[order], 255).astype(np.uint8)
    return {**table, "weights": capped, "lengths": np.array(lengths, np.uint32)}


def _sketches(entries: Sequence[Entry]) -> NDArray[np.uint32]:
    return sketch([entry.item.text if isinstance(entry.item, Claim) else "" for entry in entries]).ravel()


def _table(name: str, keys_by_row: Iterable[Iterable[int]]) -> Sections:
    keys, rows = array("Q"), array("I")
    for row, found in enumerate(keys_by_row):
        keys.extend(found)
        rows.extend([row] * (len(keys) - len(rows)))
    return _index(name, np.asarray(keys), np.asarray(rows))[0]


def _index(name: str, keys: NDArray[Any], rows: NDArray[Any]) -> tuple[Sections, NDArray[np.intp]]:
    """A table's sections, and the order in which it holds the rows."""
    order = np.argsort(keys, kind="stable")
    distinct, starts = np.unique(keys[order], return_index=True)
    sections: Sections = {
        f"{name}.keys": distinct.astype(np.uint64),
        f"{name}.starts": np.append(starts, len(keys)).astype(np.uint32),
        f"{name}.rows": rows[order].astype(np.uint32),
    }
    return sections, order


def _write(path: Path, rows: int, model_id: str | None, width: int, sections: Sections) -> Listing:
    parts = [content if isinstance(content, bytes) else content.data for content in sections.values()]
    places, offset = {}, 0
    for name, part in zip(sections, parts, strict=True):
        places[name] = (offset, memoryview(part).nbytes)
        offset += aligned(places[name][1])
    checksum = xxhash.xxh3_64()
    with path.open("xb") as file:
        for part in (seal(msgspec.msgpack.encode(Header(rows, model_id, width, places))), *parts):
            for piece in (part, bytes(-memoryview(part).nbytes % 8)):
                file.write(piece)
                checksum.update(piece)
        file.flush()
        os.fsync(file.fileno())
    # Backdated, so that an edit within the same tick of the file system's clock still changes the signature.
    earlier = path.stat().st_mtime - 10
    with suppress(OSError):
        os.utime(path, (earlier, earlier))
    return Listing(path.name, checksum.intdigest(), signature_of(path.stat()))
