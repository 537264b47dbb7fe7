"""Vectors as they are stored: a byte a dimension, keyed by model and text.

Dot products are taken over whole numbers whose sums stay below 2**24. Float32 is exact there in any order of
addition, so a score does not depend on where its row lies, or on the BLAS that computed it.
"""

from collections.abc import Iterable, Sequence
from typing import Any, Protocol

import numpy as np
import xxhash
from numpy.typing import NDArray

from moorline.base.background import Background
from moorline.base.keys import key_of
from moorline.base.report import Reporter
from moorline.graph.model import Claim, Component, Flow, Item
from moorline.store.snapshot.reader import Snapshot
from moorline.store.snapshot.segment import Segment

Floats = NDArray[np.float32]
Rows = NDArray[np.intp]
Records = NDArray[np.void]

# A scan of many more rows than this trades a little time for holding only this many vectors at once.
_ROWS_KEPT_MAPPED = 1 << 17
_ROWS_WORTH_A_THREAD = 30_000


class Embedder(Protocol):
    """What a snapshot needs of a model."""

    model_id: str

    def embed(self, texts: Sequence[str], reporter: Reporter) -> Floats: ...


def record_type(width: int) -> np.dtype[Any]:
    return np.dtype([("checksum", "u4"), ("key", "u8"), ("scale", "f4"), ("codes", "i1", (width,))])


def text_of(item: Item) -> str | None:
    """What is embedded for an item."""
    if isinstance(item, Claim):
        return item.text
    return item.name if isinstance(item, Component | Flow) else None


class Vectors:
    def __init__(self, model_id: str | None = None, records: dict[int, bytes] | None = None) -> None:
        self.model_id = model_id
        self.records = records or {}

    def key(self, text: str) -> int:
        return key_of(f"{self.model_id}\0{text}")

    def get(self, text: str | None) -> bytes | None:
        return None if text is None else self.records.get(self.key(text))

    def add(self, texts: Iterable[str], matrix: Floats) -> None:
        records = np.zeros(len(matrix), record_type(matrix.shape[1]))
        records["codes"], records["scale"] = _quantised(matrix)
        records["key"] = keys = [self.key(text) for text in texts]
        for key, record in zip(keys, records, strict=True):
            body = record.tobytes()[4:]
            self.records[key] = _checksum(body) + body

    def borrow(self, texts: Iterable[str], segments: Iterable[Segment]) -> None:
        """Take what intact vectors these segments have for the texts."""
        wanted = {self.key(text) for text in texts} - self.records.keys()
        for segment in segments:
            if not segment.width:
                continue
            table, data, size = segment.table("texts"), segment.section("vectors"), record_type(segment.width).itemsize
            for key in wanted:
                for row in table.find(key)[:1]:
                    self._keep_if_intact(bytes(data[row * size : (row + 1) * size]))

    def salvage(self, segment: Segment) -> None:
        """Take every intact vector of a segment that may be cut short or garbled."""
        data, size = segment.section("vectors"), record_type(segment.width).itemsize
        for start in range(0, len(data) - size + 1, size):
            self._keep_if_intact(bytes(data[start : start + size]))

    def _keep_if_intact(self, record: bytes) -> None:
        if record[:4] == _checksum(record[4:]):
            self.records.setdefault(int(np.frombuffer(record, "u8", 1, 4)[0]), record)


def _quantised(matrix: Floats) -> tuple[NDArray[np.int8], Floats]:
    """Each row's codes, and the scale that gives them unit length."""
    codes = np.rint(matrix * (127 / np.maximum(np.abs(matrix).max(axis=1, keepdims=True), 1e-12)))
    return codes.astype(np.int8), 1 / np.maximum(np.linalg.norm(codes, axis=1), 1)


def _checksum(body: bytes) -> bytes:
    return xxhash.xxh32_digest(body)


def pack(records: list[bytes | None]) -> Records:
    """One array, with zeros for the vectors that are missing."""
    size = next((len(record) for record in records if record), record_type(0).itemsize)
    blank = bytes(size)
    return np.frombuffer(b"".join(record or blank for record in records), record_type(size - record_type(0).itemsize))


def records_of(segment: Segment) -> Records:
    return np.frombuffer(segment.section("vectors"), record_type(segment.width))


def gather(snapshot: Snapshot, rows: Rows) -> Records:
    width = max((segment.width for segment in snapshot.segments), default=0)
    found = np.zeros(len(rows), record_type(width))
    # NumPy copies records field by field, and plain bytes many times faster.
    plain = f"V{found.itemsize}"
    for base, segment in zip(snapshot.bases, snapshot.segments, strict=False):
        if segment.width:
            inside = (rows >= base) & (rows < base + segment.rows)
            found.view(plain)[inside] = records_of(segment).view(plain)[rows[inside] - base]
    return found


def dots(left: NDArray[np.int8], right: NDArray[np.int8]) -> Floats:
    """`left @ right.T`."""
    # It multiplies bytes as they lie. NumPy must first widen them, which takes three times as long in all.
    import numkong

    if not len(left) or not len(right):
        return np.zeros((len(left), len(right)), np.float32)
    return np.asarray(numkong.cdist(left, right, "dot")).reshape(len(left), len(right)).astype(np.float32)


def products(snapshot: Snapshot, codes: NDArray[np.int8]) -> Floats:
    """For each of these vectors, its dot product with every row's unit vector; zero where a row has none."""
    found = np.zeros((len(codes), len(snapshot.flags)), np.float32)
    for base, segment in zip(snapshot.bases, snapshot.segments, strict=False):
        if not segment.width:
            continue
        records, scales = records_of(segment), np.frombuffer(segment.section("scales"), np.float32)
        for start in range(0, segment.rows, _ROWS_KEPT_MAPPED):
            part = records[start : start + _ROWS_KEPT_MAPPED]
            end = start + len(part)
            found[:, base + start : base + end] = _dots_in_halves(part["codes"], codes).T * scales[start:end]
            if len(snapshot.flags) > 2 * _ROWS_KEPT_MAPPED:
                segment.release()
    return found


def _dots_in_halves(rows: NDArray[np.int8], codes: NDArray[np.int8]) -> Floats:
    """On two cores, which takes about a third off the scan."""
    if len(rows) < _ROWS_WORTH_A_THREAD:
        return dots(rows, codes)
    middle = len(rows) // 2
    later = Background(lambda: dots(rows[middle:], codes))
    return np.concatenate([dots(rows[:middle], codes), later.outcome()])


def cosines(snapshot: Snapshot, query: Floats) -> Floats:
    """Of every row with a unit vector."""
    codes, scale = _quantised(query[None])
    found: Floats = products(snapshot, codes)[0]
    found *= scale
    return found
