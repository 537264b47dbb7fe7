"""Duplicates and conflicts among claims. retrieval/README.md explains the thresholds."""

from collections.abc import Callable, Sequence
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
# Up to this many new claims are compared with every stored one.
EXHAUSTIVE_UP_TO = 128
CANDIDATES_FOR_FEW, CANDIDATES_FOR_MANY = 16, 4
_WORDINGS_KEPT = 20_000


def similar(snapshot: Snapshot | None, claims: Sequence[Claim], vectors: Vectors | None) -> list[list[Similar]]:
    """For each claim, the stored claims and the earlier ones of the list that resemble it, best first."""
    if not claims:
        return []
    pool = _pool_of(claims, vectors, snapshot)
    are_few = len(claims) <= EXHAUSTIVE_UP_TO
    most = CANDIDATES_FOR_FEW if are_few else CANDIDATES_FOR_MANY
    stored: list[Entry] = []
    if snapshot:
        rows = _rows_with(snapshot, CLAIM)
        if are_few:
            rows = scan(snapshot, rows, pool, RELATED.cosine, most)
        stored = snapshot.at(rows.tolist())
        pool = Pool.of(snapshot, rows).then(pool)
    everything = [*(entry.claim for entry in stored), *claims]
    wording = wordings([claim.text for claim in everything])
    found: list[list[Similar]] = [[] for _ in claims]
    for later, earlier, cosine in near_pairs(pool, RELATED.cosine, most, len(stored)):
        claim, other = everything[later], everything[earlier]
        pair = Pair.of(wording(later), wording(earlier), cosine)
        relation = _relation(pair, claim, other, earlier >= len(stored) or stored[earlier].is_live)
        if relation and claim.id != other.id:
            found[later - len(stored)].append(Similar(other.id, relation, pair.score))
    return list(map(_best, found))


def _pool_of(claims: Sequence[Claim], vectors: Vectors | None, snapshot: Snapshot | None) -> Pool:
    """Vectors of another model than the snapshot's cannot be compared with its own, and are left out."""
    if vectors is None or (snapshot and snapshot.model_id not in (None, vectors.model_id)):
        vectors = Vectors()
    return Pool(pack([vectors.get(claim.text) for claim in claims]), sketch([claim.text for claim in claims]))


class Pair(NamedTuple):
    one: Wording
    other: Wording
    cosine: float | None

    @classmethod
    def of(cls, one: Wording, other: Wording, cosine: float | None) -> "Pair":
        # To an English model, any two texts in another script are much alike.
        return cls(one, other, cosine if one.is_latin and other.is_latin else None)

    @property
    def score(self) -> float:
        return round(overlap(self.one, self.other) if self.cosine is None else self.cosine, 3)

    def is_duplicate(self) -> bool:
        return self.is_close() and self.says_as_much() and not disagree(self.one, self.other)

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


def _relation(pair: Pair, claim: Claim, other: Claim, other_is_live: bool) -> Relation | None:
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


def _rows_with(snapshot: Snapshot, flags: int) -> Rows:
    return np.flatnonzero(np.frombuffer(snapshot.flags, np.uint8) & flags == flags)


def wordings(texts: Sequence[str]) -> Callable[[int], Wording]:
    return lru_cache(maxsize=_WORDINGS_KEPT)(lambda at: Wording(texts[at]))
