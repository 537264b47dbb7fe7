"""One immutable file of a snapshot, read through a memory map. See store/README.md for the format."""

import mmap
import os
import struct
from bisect import bisect_left
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec
import xxhash

from moorline.base.errors import StoreError
from moorline.graph.model import Entry

FORMAT = 8
SUFFIX = ".segment"
# The format, the length of the body and its checksum.
_SEAL = struct.Struct("<IIQ")

# A row's flags: one of the four types, then its properties.
CLAIM, COMPONENT, FLOW, SOURCE = 1, 2, 4, 8
LIVE, EMBEDDED = 16, 32
# Reading this many rows or bytes at once is a sweep, which lets go of the pages that it has passed.
_SWEEP_ROWS, _SWEEP_BYTES = 256, 1 << 24
# In the table of supports, the key of claims whose baselines do not say what they lean on.
UNTRACED = 0

decode_entry = msgspec.json.Decoder(Entry).decode
_T = TypeVar("_T")


class SnapshotDamaged(StoreError):
    """The snapshot is missing, corrupt or of another format. It is derived, so rebuilding it loses nothing."""


class Header(msgspec.Struct, frozen=True):
    rows: int
    model_id: str | None
    # Of a vector; 0 when the segment has none.
    width: int
    # Each section's offset after the header, and its length.
    sections: dict[str, tuple[int, int]]


class Listing(msgspec.Struct, frozen=True):
    """What the manifest knows of a segment."""

    name: str
    checksum: int
    signature: tuple[int, int, int]


def signature_of(status: os.stat_result) -> tuple[int, int, int]:
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


def seal(body: bytes) -> bytes:
    return _SEAL.pack(FORMAT, len(body), xxhash.xxh3_64_intdigest(body)) + body


def unseal(data: bytes | memoryview, path: Path, *, any_format: bool = False) -> bytes:
    """The sealed body at the start of `data`."""
    if len(data) >= _SEAL.size:
        version, length, checksum = _SEAL.unpack_from(data)
        body = bytes(data[_SEAL.size : _SEAL.size + length])
        if (any_format or version == FORMAT) and xxhash.xxh3_64_intdigest(body) == checksum:
            return body
    raise SnapshotDamaged(f"{path} is corrupt or of another snapshot format")


def aligned(length: int) -> int:
    return (length + 7) & ~7


class Table(NamedTuple):
    """Sorted 64-bit keys, each with a run of rows."""

    keys: memoryview
    starts: memoryview
    rows: memoryview

    def run(self, key: int) -> slice:
        at = bisect_left(self.keys, key)
        if at == len(self.keys) or self.keys[at] != key:
            return slice(0, 0)
        return slice(self.starts[at], self.starts[at + 1])

    def find(self, key: int) -> memoryview:
        return self.rows[self.run(key)]


class Segment:
    def __init__(self, path: Path) -> None:
        self.path = path
        with path.open("rb") as file:
            self.signature = signature_of(os.fstat(file.fileno()))
            if not self.signature[0]:
                raise SnapshotDamaged(f"{path} is empty")
            self._map = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        self._data = memoryview(self._map)
        # The manifest vouches for the format. The vectors of any other are still worth salvaging.
        body = unseal(self._data, path, any_format=True)
        header = msgspec.msgpack.decode(body, type=Header)
        self.rows, self.width, self._sections = header.rows, header.width, header.sections
        self.model_id = header.model_id
        self._start = aligned(_SEAL.size + len(body))
        self._tables: dict[str, Table] = {}

    def section(self, name: str) -> memoryview:
        offset, length = self._sections[name]
        return self._data[self._start + offset : self._start + offset + length]

    def table(self, name: str) -> Table:
        if name not in self._tables:
            keys, starts, rows = (self.section(f"{name}.{part}") for part in Table._fields)
            self._tables[name] = Table(keys.cast("Q"), starts.cast("I"), rows.cast("I"))
        return self._tables[name]

    def decoded(self, rows: Iterable[int], decode: Callable[[memoryview], _T]) -> list[_T]:
        data, offsets = self.section("entries"), self.section("offsets").cast("Q")
        checksums = self.section("checksums").cast("I")
        found: list[_T] = []
        for row in rows:
            blob = data[offsets[row] : offsets[row + 1]] if row < self.rows else None
            if blob is None or xxhash.xxh32_intdigest(blob) != checksums[row]:
                raise SnapshotDamaged(f"{self.path} is corrupt at row {row}")
            try:
                found.append(decode(blob))
            except msgspec.DecodeError as error:
                raise SnapshotDamaged(f"{self.path} is from another release: {error}") from error
            if len(found) % _SWEEP_ROWS == 0:
                self.release()
        return found

    def verify(self, checksum: int) -> None:
        if self._map.size() != len(self._data) or self._checksum() != checksum:
            raise SnapshotDamaged(f"{self.path} is corrupt")

    def _checksum(self) -> int:
        found = xxhash.xxh3_64()
        for start in range(0, len(self._data), _SWEEP_BYTES):
            found.update(self._data[start : start + _SWEEP_BYTES])
            self.release()
        return found.intdigest()

    def release(self) -> None:
        """Take the pages read so far out of this process's memory. They stay in the system's cache."""
        if hasattr(mmap, "MADV_DONTNEED"):
            self._map.madvise(mmap.MADV_DONTNEED)

    def is_untouched(self) -> bool:
        """Whether the file is as it was when mapped. Reading the map of one that was cut short kills the process."""
        try:
            return signature_of(self.path.stat()) == self.signature
        except OSError:
            return False
