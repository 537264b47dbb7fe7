"""Pairs of claims that may be alike, by vector and by wording, without comparing every pair."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from moorline.base.keys import key_of
from moorline.store.snapshot.reader import Snapshot
from moorline.store.snapshot.sketch import Sketches, sketches_of
from moorline.store.snapshot.vectors import Floats, Records, Rows, dots, gather, products

TREES = 6
LEAF = 256
_PAIRS_AT_ONCE = 4096
_BAND = 64


class Pool(NamedTuple):
    """Claims by number, each with its vector (zero if it has none) and its sketch."""

    records: Records
    sketches: Sketches

    @classmethod
    def of(cls, snapshot: Snapshot, rows: Rows) -> "Pool":
        return cls(gather(snapshot, rows), sketches_of(snapshot)[rows])

    def then(self, later: "Pool") -> "Pool":
        """Both pools as one. Their vectors are of one model, unless a pool has none."""
        widest = max(self.records.dtype, later.records.dtype, key=lambda dtype: dtype.itemsize)
        parts = [
            each if each.dtype == widest else np.zeros(len(each), widest) for each in (self.records, later.records)
        ]
        return Pool(np.concatenate(parts), np.concatenate([self.sketches, later.sketches]))


def scan(snapshot: Snapshot, rows: Rows, new: Pool, floor: float, most: int) -> Rows:
    """Those of the snapshot's rows that are nearest to each of a few new claims. Exhaustive."""
    found = []
    if new.records["scale"].any() and any(segment.width for segment in snapshot.segments):
        cosines = products(snapshot, np.ascontiguousarray(new.records["codes"]))
        found += [
            _best(rows, row[rows] * scale, floor, most)
            for row, scale in zip(cosines, new.records["scale"], strict=True)
        ]
    stored = sketches_of(snapshot)
    for keys in new.sketches:
        shared = np.bincount(np.flatnonzero(stored == keys) // len(keys), minlength=len(stored))
        found.append(_best(rows, shared[rows].astype(np.float32), 1, most))
    return _distinct(found)


def _best(rows: Rows, values: Floats, floor: float, most: int) -> Rows:
    above = np.flatnonzero(values >= floor)
    return rows[above[np.argsort(-values[above], kind="stable")[:most]]]


def near_pairs(pool: Pool, floor: float, most: int, first: int = 0) -> Iterator[tuple[int, int, float | None]]:
    """(later, earlier, cosine) in order, for each claim from `first` on: its `most` nearest of each kind before it.

    The cosine is None unless both have vectors.
    """
    size = len(pool.records)
    pairs = _distinct([_by_vector(pool.records, floor, most, first), _by_sketch(pool.sketches, most, first)])
    for start in range(0, len(pairs), _PAIRS_AT_ONCE):
        later, earlier = np.divmod(pairs[start : start + _PAIRS_AT_ONCE], size)
        left, right = pool.records[later], pool.records[earlier]
        scales = left["scale"] * right["scale"]
        cosines = np.einsum("ij,ij->i", left["codes"], right["codes"], dtype=np.int32) * scales
        for pair in zip(later.tolist(), earlier.tolist(), cosines.tolist(), scales.tolist(), strict=True):
            yield pair[0], pair[1], min(pair[2], 1.0) if pair[3] else None


def _by_vector(records: Records, floor: float, most: int, first: int) -> Rows:
    """Pairs, as `later * size + earlier`, that share a leaf of a random projection tree."""
    size, members = len(records), np.flatnonzero(records["scale"])
    pairs, cosines = np.empty(0, np.intp), np.empty(0, np.float32)
    for tree in range(TREES if len(members) > LEAF else min(len(members), 1)):
        found = [_within(records, leaf, floor, most, first) for leaf in _leaves(records, members, str(tree))]
        pairs, at = np.unique(np.concatenate([pairs, *(each for each, _ in found)]), return_index=True)
        cosines = np.concatenate([cosines, *(each for _, each in found)])[at]
        kept = _strongest(pairs // size, cosines, most)
        pairs, cosines = pairs[kept], cosines[kept]
    return pairs


def _leaves(records: Records, members: Rows, path: str) -> Iterator[Rows]:
    """Halves the members along the line between two of them, until the halves are small."""
    if len(members) <= LEAF:
        yield np.sort(members)
        return
    codes = records["codes"]
    one, other = (members[key_of(f"{path} {end}") % len(members)] for end in "ab")
    ends = codes[[one, other]]
    parts = (codes[members[at : at + _PAIRS_AT_ONCE]] for at in range(0, len(members), _PAIRS_AT_ONCE))
    to_ends = np.concatenate([dots(part, ends) for part in parts])
    along = to_ends[:, 0] - to_ends[:, 1]
    ordered = members[np.argsort(along * records["scale"][members], kind="stable")]
    for side, half in enumerate(np.array_split(ordered, 2)):
        yield from _leaves(records, half, f"{path}{side}")


def _within(records: Records, leaf: Rows, floor: float, most: int, first: int) -> tuple[Rows, Floats]:
    codes, scales = records["codes"][leaf], records["scale"][leaf]
    start = int(np.searchsorted(leaf, first))
    # Only the lower triangle is wanted, so each band of rows is multiplied with no more than comes before its end.
    cosines = np.zeros((len(leaf), len(leaf)), np.float32)
    for band in range(start, len(leaf), _BAND):
        end = band + _BAND
        cosines[band:end, :end] = dots(codes[band:end], codes[:end]) * np.outer(scales[band:end], scales[:end])
    later, earlier = np.divmod(np.flatnonzero(cosines >= floor), len(leaf))
    later, earlier = later[earlier < later], earlier[earlier < later]
    found = cosines[later, earlier]
    kept = _strongest(later, found, most)
    return leaf[later[kept]] * len(records) + leaf[earlier[kept]], found[kept]


def _by_sketch(sketches: Sketches, most: int, first: int) -> Rows:
    """Pairs each claim with the first that has the same key, and with the two just before it."""
    size = len(sketches)
    found = [np.empty(0, np.intp)]
    for keys in sketches.T:
        order = np.argsort(keys, kind="stable")
        places, leaders = np.arange(size), np.searchsorted(keys[order], keys[order])
        paired = (leaders < places) & (order >= first)
        for partners in (leaders, np.maximum(places - 1, leaders), np.maximum(places - 2, leaders)):
            found.append(order[paired] * size + order[partners[paired]])
    pairs = _distinct(found)
    later, earlier = np.divmod(pairs, max(size, 1))
    shared = np.zeros(len(pairs), np.float32)
    for keys in sketches.T:
        shared += keys[later] == keys[earlier]
    return pairs[_strongest(later, shared, most)]


def _distinct(parts: list[Rows]) -> Rows:
    """As np.unique, which hashes, and on millions of pairs is many times slower."""
    ordered = np.sort(np.concatenate(parts))
    return ordered[np.diff(ordered, prepend=-1) > 0]


def _strongest(groups: Rows, values: Floats, most: int) -> NDArray[np.intp]:
    """The places of the `most` highest values of each group."""
    order = np.lexsort((-values, groups))
    ordered = groups[order]
    return order[np.arange(len(order)) - np.searchsorted(ordered, ordered) < most]
