"""MinHash keys of a text's words, to find claims that are worded alike without a model and without a scan."""

from array import array
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from moorline.base.keys import key_of
from moorline.store.snapshot.reader import Snapshot
from moorline.wording.terms import term_keys

# Texts that share half of their words agree in one of ten bands of two hashes 94 times in 100.
BANDS = 10

Sketches = NDArray[np.uint32]


def sketch(texts: Sequence[str]) -> Sketches:
    """A row of keys for each text. The first is shared only by texts with the very same terms."""
    keys, starts = array("Q"), []
    for text in texts:
        starts.append(len(keys))
        keys.extend(set(term_keys(text)) or [key_of(text)])
    found = np.zeros((len(texts), 1 + BANDS), np.uint64)
    if texts:
        hashes = np.asarray(keys, np.uint64)
        found[:, 0] = np.add.reduceat(hashes, starts)
        for number in range(2 * BANDS):
            permuted = hashes * np.uint64(key_of(f"permutation {number}") | 1)
            found[:, 1 + number // 2] += np.minimum.reduceat(permuted, starts)
    return (found ^ found >> np.uint64(32)).astype(np.uint32)


def sketches_of(snapshot: Snapshot) -> Sketches:
    data = b"".join(segment.section("sketches") for segment in snapshot.segments)
    return np.frombuffer(data, np.uint32).reshape(-1, 1 + BANDS)


def rows_worded_alike(snapshot: Snapshot) -> list[int]:
    """The live claims that have the very same terms as another."""
    rows = np.array(snapshot.claim_rows(), np.intp)
    _, groups, sizes = np.unique(sketches_of(snapshot)[rows, 0], return_inverse=True, return_counts=True)
    alike: list[int] = rows[sizes[groups] > 1].tolist()
    return alike
