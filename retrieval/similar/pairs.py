"""Duplicates, conflicts and clusters among claims. docs/retrieval.md shows how the thresholds were set."""

from collections.abc import Callable, Iterator, Sequence
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from moorline.graph.model import Claim, Entry, Kind
from moorline.retrieval.similar.neighbours import Pool, near_pairs, scan
from moorline.store.snapshot.reader import Snapshot
from moorline.store.snapshot.segment import CLAIM
from moorline.store.snapshot.sketch import sketch
from moorline.store.snapshot.vectors import Rows, Vectors, pack
from moorline.wording.disagreement import are_labels, disagree, overlap, substance, unshared
from moorline.wording.phrasing import Wording


class Relation(StrEnum):
    DUPLICATE = "duplicate"
    CONFLICT = "conflict"
    RETIRED = "retired"
    TOMBSTONE = "tombstone"


class Similar(NamedTuple):
    id: str
    relation: Relation
    score: float


class Threshold(NamedTuple):
    cosine: float
    # For a pair without vectors.
    overlap: float


RELATED = Threshold(cosine=0.6, overlap=0.4)
CLUSTERED = Threshold(cosine=0.7, overlap=0.5)
CLOSE = Threshold(cosine=0.8, overlap=0.65)
DUPLICATE_COSINE = DUPLICATE_OVERLAP = 0.85

MOST_REPORTED = 5
MOST_REWORDED = 12
WORDS_PER_SPARE_WORD = 10
LARGEST_CLUSTER = 12
# Up to this many new claims are compared with every stored one.
EXHAUSTIVE_UP_TO = 128
_CANDIDATES_FOR_FEW, _CANDIDATES_FOR_MANY = 16, 4


def similar(snapshot: Snapshot | None, claims: Sequence[Claim], vectors: Vectors | None) -> list[list[Similar]]:
    """For each claim, the stored claims and the earlier ones of the list that resemble it, best first."""
    if not claims:
        return []
    pool = _pool_of(claims, vectors, snapshot)
    are_few = len(claims) <= EXHAUSTIVE_UP_TO
    most = _CANDIDATES_FOR_FEW if are_few else _CANDIDATES_FOR_MANY
    stored: list[Entry] = []
    if snapshot:
        rows = _rows_with(snapshot, CLAIM)
        if are_few:
            rows = scan(snapshot, rows, pool, RELATED.cosine, most)
        stored = snapshot.at(rows.tolist())
        pool = Pool.of(snapshot, rows).then(pool)
    everything = [*(entry.claim for entry in stored), *claims]
    wording = _wordings(everything)
    found: list[list[Similar]] = [[] for _ in claims]
    for later, earlier, cosine in near_pairs(pool, RELATED.cosine, most, len(stored)):
        claim, other = everything[later], everything[earlier]
        pair = _Pair.of(wording(later), wording(earlier), cosine)
        relation = _relation(pair, claim, other, earlier >= len(stored) or stored[earlier].is_live)
        if relation and claim.id != other.id:
            found[later - len(stored)].append(Similar(other.id, relation, pair.score))
    return list(map(_best, found))


def _pool_of(claims: Sequence[Claim], vectors: Vectors | None, snapshot: Snapshot | None) -> Pool:
    """Vectors of another model than the snapshot's cannot be compared with its own, and are left out."""
    if vectors is None or (snapshot and snapshot.model_id not in (None, vectors.model_id)):
        vectors = Vectors()
    return Pool(pack([vectors.get(claim.text) for claim in claims]), sketch([claim.text for claim in claims]))


def duplicate_pairs(snapshot: Snapshot) -> list[tuple[str, str, float]]:
    """Live claims that restate each other, best first, with the lower id first in each pair."""
    pairs = ((snapshot.get(one), snapshot.get(other), score) for one, other, score in restatements(snapshot))
    return [(one.id, other.id, score) for one, other, score in pairs if one and other and are_suspect(one, other)]


def restatements(snapshot: Snapshot) -> list[tuple[str, str, float]]:
    """As `duplicate_pairs`, but among folded claims too, and whatever has been said of a pair.

    The search is approximate and depends on its pool. Since folding leaves this pool as it was, a fold cannot bring new
    pairs to light, and one search serves a whole maintenance pass.
    """
    pairs = [
        (one.id, other.id, pair.score)
        for one, other, pair in _pairs(snapshot, CLOSE.cosine, lambda entry: entry.is_live or entry.folded)
        if (one.claim.kind is Kind.TOMBSTONE) == (other.claim.kind is Kind.TOMBSTONE) and pair.is_duplicate()
    ]
    return sorted(pairs, key=lambda pair: (-pair[2], pair))


def are_suspect(one: Entry, other: Entry) -> bool:
    """Whether both are live, and nobody has said that they differ."""
    apart = other.id in one.distinct + one.conflicts or one.id in other.distinct + other.conflicts
    return one.is_live and other.is_live and not apart


def clusters(snapshot: Snapshot) -> list[list[str]]:
    """Disjoint groups of three or more live claims. Each is close to the group's first, so groups do not chain."""
    around: dict[str, list[tuple[float, str]]] = {}
    for one, other, pair in _pairs(snapshot, CLUSTERED.cosine, lambda entry: entry.is_live):
        if pair.reaches(CLUSTERED) and are_suspect(one, other):
            around.setdefault(one.id, []).append((-pair.score, other.id))
            around.setdefault(other.id, []).append((-pair.score, one.id))
    groups: list[list[str]] = []
    taken: set[str] = set()
    for centre in sorted(around, key=lambda id: (-len(around[id]), id)):
        free = [] if centre in taken else [id for _, id in sorted(around[centre]) if id not in taken]
        if len(free) >= 2:
            groups.append([centre, *free[: LARGEST_CLUSTER - 1]])
            taken.update(groups[-1])
    return groups


class _Pair(NamedTuple):
    one: Wording
    other: Wording
    cosine: float | None

    @classmethod
    def of(cls, one: Wording, other: Wording, cosine: float | None) -> "_Pair":
        # To an English model, any two texts in another script are much alike.
        return cls(one, other, cosine if one.is_latin and other.is_latin else None)

    @property
    def score(self) -> float:
        return round(overlap(self.one, self.other) if self.cosine is None else self.cosine, 3)

    def is_duplicate(self) -> bool:
        return self.is_close() and not disagree(self.one, self.other) and self.says_as_much()

    def says_as_much(self) -> bool:
        own, others = unshared(self.one, self.other)
        if (not others and are_labels(own, self.one)) or (not own and are_labels(others, self.other)):
            return True
        ours, theirs = len(own), len(others)
        # In a short claim every word counts. In a long one, words added on one side only are news, not rewording.
        spare = substance(self.one, self.other) // WORDS_PER_SPARE_WORD
        if not spare or abs(ours - theirs) > spare:
            return False
        # The model reads only the start of a long text.
        if ours + theirs > MOST_REWORDED:
            return False
        vouched_for = self.cosine is not None and self.cosine >= DUPLICATE_COSINE
        return vouched_for or ours + theirs <= 1 or overlap(self.one, self.other) >= DUPLICATE_OVERLAP

    def reaches(self, threshold: Threshold) -> bool:
        if self.cosine is None:
            return overlap(self.one, self.other) >= threshold.overlap
        return self.cosine >= threshold.cosine

    def is_close(self) -> bool:
        """One word moves a short text's vector far, so shared wording can make up for a middling cosine."""
        return self.reaches(CLOSE) or (self.reaches(RELATED) and overlap(self.one, self.other) >= CLOSE.overlap)


def _relation(pair: _Pair, claim: Claim, other: Claim, other_is_live: bool) -> Relation | None:
    if not other_is_live:
        return Relation.RETIRED if pair.is_duplicate() else None
    if other.kind is Kind.TOMBSTONE and claim.kind is not Kind.TOMBSTONE:
        # A tombstone is worded as the rejection of an idea, so its negations and reasons do not count against it.
        return Relation.TOMBSTONE if pair.reaches(RELATED) else None
    if not pair.is_close():
        return None
    if disagree(pair.one, pair.other):
        return Relation.CONFLICT
    return Relation.DUPLICATE if pair.says_as_much() else None


def _best(found: list[Similar]) -> list[Similar]:
    """Look-alikes that differ in a number score above a true restatement, and must not crowd it out."""
    kept = sorted(found, key=lambda each: (each.relation is Relation.CONFLICT, -each.score, each.id))[:MOST_REPORTED]
    return sorted(kept, key=lambda each: (-each.score, each.id))


def _pairs(snapshot: Snapshot, floor: float, keep: Callable[[Entry], bool]) -> Iterator[tuple[Entry, Entry, _Pair]]:
    rows = _rows_with(snapshot, CLAIM)
    entries = snapshot.at(rows.tolist())
    # The search depends on the order of the pool, which must not be the order of writing.
    order = sorted((at for at, entry in enumerate(entries) if keep(entry)), key=lambda at: entries[at].id)
    entries = [entries[at] for at in order]
    wording = _wordings([entry.claim for entry in entries])
    for later, earlier, cosine in near_pairs(Pool.of(snapshot, rows[order]), floor, _CANDIDATES_FOR_MANY):
        yield entries[earlier], entries[later], _Pair.of(wording(earlier), wording(later), cosine)


def _rows_with(snapshot: Snapshot, flags: int) -> Rows:
    return np.flatnonzero(np.frombuffer(snapshot.flags, np.uint8) & flags == flags)


def _wordings(claims: Sequence[Claim]) -> Callable[[int], Wording]:
    return lru_cache(maxsize=None)(lambda at: Wording(claims[at].text))
