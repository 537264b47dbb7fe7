"""The pairs of stored claims that are alike, for triage and maintenance."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec
import numpy as np

from moorline.graph.model import Entry, Kind, State
from moorline.retrieval.similar.neighbours import Pool, near_pairs, scan
from moorline.retrieval.similar.pairs import CANDIDATES_FOR_FEW, CANDIDATES_FOR_MANY, CLUSTERED, RELATED, Pair, wordings
from moorline.store.snapshot.marks import id_keys
from moorline.store.snapshot.reader import Snapshot
from moorline.store.snapshot.segment import CLAIM, LIVE
from moorline.store.snapshot.vectors import Rows
from moorline.wording.phrasing import Wording
from moorline.wording.terms import identifiers

# Two ids, the lower first, and how alike their claims are.
Scored = tuple[str, str, float]


class Likeness(NamedTuple):
    # Whatever has been said of a pair. Best first.
    restatements: list[Scored]
    # Those that are close enough to be in one cluster.
    related: list[Scored]


def duplicate_pairs(snapshot: Snapshot) -> list[Scored]:
    """Live claims that restate each other, best first, with the lower id first in each pair."""
    pairs = ((snapshot.get(one), snapshot.get(other), score) for one, other, score in likeness(snapshot).restatements)
    return [(one.id, other.id, score) for one, other, score in pairs if one and other and are_suspect(one, other)]


def likeness(snapshot: Snapshot, among: Sequence[int] | None = None) -> Likeness:
    """Of all live claims, by an approximate search; or of the pairs that have one of a few rows."""
    rows, first = _searched_rows(snapshot, among)
    entries = _outlines(snapshot, rows)
    # Scoring a pair that has vectors reads no words, so these stay small.
    unread = [Wording(entry.item.text) for entry in entries]
    restates = _Restatements([entry.item for entry in entries])
    found = Likeness([], [])
    for later, earlier, cosine in near_pairs(Pool.of(snapshot, rows), CLUSTERED.cosine, CANDIDATES_FOR_MANY, first):
        pair = Pair.of(unread[earlier], unread[later], cosine)
        if not pair.reaches(RELATED):
            continue
        one, other = entries[earlier], entries[later]
        scored = (min(one.item.id, other.item.id), max(one.item.id, other.item.id), pair.score)
        if pair.reaches(CLUSTERED) and are_suspect(one, other):
            found.related.append(scored)
        if restates(earlier, later, cosine):
            found.restatements.append(scored)
    found.restatements.sort(key=lambda scored: (-scored[2], scored))
    return found


class _Restatements:
    """Tells whether two of many claims are duplicates, with the cheap tests first."""

    def __init__(self, claims: list["_Said"]) -> None:
        self._claims = claims
        self._names = [tuple(map(str.lower, identifiers(claim.text))) for claim in claims]
        self._wording = wordings([claim.text for claim in claims])

    def __call__(self, one: int, other: int, cosine: float | None) -> bool:
        if not (self._has_names_of(one, other) and self._has_names_of(other, one)):
            return False
        if (self._claims[one].kind is Kind.TOMBSTONE) != (self._claims[other].kind is Kind.TOMBSTONE):
            return False
        return Pair.of(self._wording(one), self._wording(other), cosine).is_duplicate()

    def _has_names_of(self, one: int, other: int) -> bool:
        """Naming other code is the commonest disagreement."""
        return all(map(self._claims[one].text.lower().__contains__, self._names[other]))


def _searched_rows(snapshot: Snapshot, among: Sequence[int] | None) -> tuple[Rows, int]:
    """The pool, and the place in it from which each row is to be paired with those before it."""
    is_searched = np.frombuffer(snapshot.flags, np.uint8) & (CLAIM | LIVE) == CLAIM | LIVE
    if among is None:
        # The search depends on the order of the pool, which must not be the order of writing.
        rows = np.argsort(id_keys(snapshot), kind="stable")
        return rows[is_searched[rows]], 0
    new = np.array([row for row in among if is_searched[row]], np.intp)
    if not len(new):
        return new, 0
    is_searched[new] = False
    near = scan(snapshot, np.flatnonzero(is_searched), Pool.of(snapshot, new), CLUSTERED.cosine, CANDIDATES_FOR_FEW)
    return np.concatenate([near, new]), len(near)


class _Said(msgspec.Struct, gc=False):
    id: str
    text: str
    kind: Kind = Kind.FACT


class _Outline(msgspec.Struct, gc=False):
    """As much of an entry as a comparison needs."""

    item: _Said
    state: State = State.LIVE
    conflicts: tuple[str, ...] = ()
    distinct: tuple[str, ...] = ()


def _outlines(snapshot: Snapshot, rows: Rows) -> list[_Outline]:
    ascending = np.sort(rows).tolist()
    by_row = dict(zip(ascending, snapshot.decoded(ascending, msgspec.json.Decoder(_Outline).decode), strict=True))
    return [by_row[row] for row in rows.tolist()]


def are_suspect(one: Entry | _Outline, other: Entry | _Outline) -> bool:
    """Whether both are live, and nobody has said that they differ."""
    apart = other.item.id in one.distinct + one.conflicts or one.item.id in other.distinct + other.conflicts
    return one.state is other.state is State.LIVE and not apart
