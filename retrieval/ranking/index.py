"""A snapshot's rows and links as arrays, and BM25 over them. Every statistic is of live rows alone."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from moorline.base.keys import key_of
from moorline.retrieval.ranking.about import About
from moorline.store.snapshot.reader import Snapshot
from moorline.store.snapshot.segment import CLAIM, COMPONENT, EMBEDDED, FLOW, LIVE, SOURCE, Segment
from moorline.store.snapshot.vectors import Floats, Rows

Mask = NDArray[np.bool_]

K1 = 1.5
B = 0.75


class Postings(NamedTuple):
    # The live rows that hold a term, each with its BM25 weight before idf: about 1 for a single use.
    rows: Rows
    weights: Floats
    # Those that have it only in a name in the code that they cite.
    in_code: Rows


class Index:
    def __init__(self, snapshot: Snapshot) -> None:
        self._parts = list(zip(snapshot.bases, snapshot.segments, strict=False))
        flags = np.frombuffer(snapshot.flags, np.uint8)
        self.size = len(flags)
        self.live: Mask = flags & LIVE > 0
        self.embedded: Mask = self.live & (flags & EMBEDDED > 0)
        self.unembedded: Rows = np.flatnonzero(~self.embedded)
        self.claims: Mask = self.live & (flags & CLAIM > 0)
        # Components and flows.
        self.topics: Mask = self.live & (flags & (COMPONENT | FLOW) > 0)
        self.sources: Mask = self.live & (flags & SOURCE > 0)
        self.count = int(np.count_nonzero(self.live))
        self._damping = self._length_damping()
        origins, targets = self._links()
        # Edges as (origins, targets): claim to topic, claim to source, and like to like.
        about, self.evidence, self.joined = (
            (origins[kind], targets[kind])
            for kind in (
                self.claims[origins] & self.topics[targets],
                self.sources[targets],
                (self.claims[origins] == self.claims[targets]) & ~self.sources[targets],
            )
        )
        self.about = About(*about, self.size)

    def idf(self, frequency: int) -> float:
        # Never negative, unlike Okapi's, so that a term in most claims of a tiny graph still finds them.
        return math.log(1 + (self.count - frequency + 0.5) / (frequency + 0.5))

    def postings(self, term: str) -> Postings:
        key, found, weights = key_of(term), [np.empty(0, np.intp)], [np.empty(0, np.uint8)]
        for base, segment in self._parts:
            table = segment.table("terms")
            run = table.run(key)
            if run.stop:
                found.append(np.asarray(table.rows[run], np.intp) + base)
                weights.append(np.asarray(segment.section("weights")[run]))
        rows = np.concatenate(found)
        alive = self.live[rows]
        rows, uses = rows[alive], np.concatenate(weights)[alive].astype(np.float32)
        in_code, rows, uses = rows[uses == 0], rows[uses > 0], uses[uses > 0]
        return Postings(rows, uses * np.float32(K1 + 1) / (uses + self._damping[rows]), in_code)

    def _length_damping(self) -> Floats:
        """Each row is measured against its own type, since a name is always shorter than a claim."""
        lengths = np.frombuffer(b"".join(segment.section("lengths") for _, segment in self._parts), np.uint32)
        relative = np.ones(self.size, np.float32)
        for mask in (self.claims, self.topics, self.sources):
            if total := int(lengths[mask].sum()):
                relative[mask] = lengths[mask] * (np.count_nonzero(mask) / total)
        return (K1 * (1 - B + B * relative)).astype(np.float32)

    def _links(self) -> tuple[Rows, Rows]:
        """The two ends of every edge between live rows."""
        origins, targets = [np.empty(0, np.intp)], [np.empty(0, np.intp)]
        for base, segment in self._parts:
            table = segment.table("links")
            origins.append(np.asarray(table.rows, np.intp) + base)
            targets.append(np.repeat(self._rows_of(np.asarray(table.keys)), _run_lengths(segment)))
        origin, target = np.concatenate(origins), np.concatenate(targets)
        alive = (target >= 0) & self.live[origin] & self.live[target]
        return origin[alive], target[alive]

    def _rows_of(self, ids: NDArray[np.uint64]) -> Rows:
        """The newest row of each id's key, or -1."""
        found = np.full(len(ids), -1, np.intp)
        for base, segment in self._parts:
            keys, starts, rows = map(np.asarray, segment.table("ids"))
            # A segment may do nothing but hide rows.
            if not len(keys):
                continue
            at = np.minimum(np.searchsorted(keys, ids), len(keys) - 1)
            here = keys[at] == ids
            found[here] = rows[starts[at[here]]].astype(np.intp) + base
        return found


def _run_lengths(segment: Segment) -> Rows:
    table = segment.table("links")
    starts = np.minimum(np.asarray(table.starts, np.intp), len(table.rows))
    return np.diff(starts)
