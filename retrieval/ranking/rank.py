"""From a query to the claims, components and flows of a packet. Knows nothing of freshness or trust."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from moorline.graph.model import Component, EdgeKind, Entry, Flow
from moorline.retrieval.embedders.embedder import Embedder
from moorline.retrieval.ranking.index import Index, Mask
from moorline.retrieval.ranking.scoring import Scores, Words, match_words, score
from moorline.store.snapshot.reader import Snapshot
from moorline.store.snapshot.vectors import Floats, Rows

USUAL_FEWEST, USUAL_MOST = 3, 10
# Shares of the best score that a claim needs: to be among the first three, and to follow them.
NEAR_SHARE, FAR_SHARE = 0.33, 0.6
RELATED_MOST = 5
_SAMPLE_STEP = 32
# Scores are rounded to six places, so those this close may tie.
_TIE = 2e-6


class Hit(NamedTuple):
    entry: Entry
    score: float


class Ranking(NamedTuple):
    claims: list[Hit]
    ranked: list[Hit]
    components: list[Hit]
    flows: list[Hit]
    # Whether the embedder took part. It cannot when the snapshot holds no vectors of its model.
    embedded: bool
    # Whether the claims may well be no answer, but only the nearest that the graph has.
    doubtful: bool


class Ranker:
    """One query on one snapshot. Its words can be matched before there is a model to embed it."""

    def __init__(self, snapshot: Snapshot, query: str) -> None:
        self._snapshot = snapshot
        self._query = query

    def likeliest(self, most: int) -> list[Entry]:
        """The best claims by words alone."""
        with _blaming_damage(self._snapshot):
            shares = self._words.shares + self._words.code_shares
            eligible = self._snapshot.derived(Index).claims & (shares > 0)
            return [hit.entry for hit in islice(_best_first(self._snapshot, shares, eligible), most)]

    def rank(
        self,
        embedder: Embedder | None,
        *,
        limit: int | None = None,
        among: Collection[str] | None = None,
        keep: Callable[[Entry], bool] | None = None,
    ) -> Ranking:
        """The top `limit` that match at all, or an adaptive cut. Every claim of `among` matches, and no other."""
        if embedder and embedder.model_id != self._snapshot.model_id:
            embedder = None
        with _blaming_damage(self._snapshot):
            return self._rank(embedder, limit, among, keep or (lambda entry: True))

    @cached_property
    def _words(self) -> Words:
        return match_words(self._snapshot.derived(Index), self._query)

    def _rank(
        self, embedder: Embedder | None, limit: int | None, among: Collection[str] | None, keep: Callable[[Entry], bool]
    ) -> Ranking:
        snapshot, index = self._snapshot, self._snapshot.derived(Index)
        has_vectors = bool(index.embedded.any())
        vector = None
        if embedder and has_vectors and any(character.isalnum() for character in self._query):
            vector = embedder.embed([self._query])[0]
        scores = score(snapshot, self._words, vector)
        claims = _best_claims(snapshot, scores, limit, among, keep)
        topics = _best_topics(snapshot, scores, limit) if among is None else []
        strong = _strong_topics(topics, claims) if claims or scores.answerable else []
        components, flows = _related([*strong, *_subjects(snapshot, claims, scores)])
        others = topics if limit is not None and among is None else components + flows
        ranked = _in_order(claims + others)[:limit]
        embedded = embedder is not None and (has_vectors or not index.count)
        return Ranking(claims, ranked, components, flows, embedded, bool(claims) and among is None and scores.doubtful)


@contextmanager
def _blaming_damage(snapshot: Snapshot) -> Iterator[None]:
    """Damage that left the file's signature alone shows up as a wild row number."""
    try:
        yield
    except (IndexError, ValueError):
        snapshot.verify()
        raise


def _best_claims(
    snapshot: Snapshot, scores: Scores, limit: int | None, among: Collection[str] | None, keep: Callable[[Entry], bool]
) -> list[Hit]:
    index = snapshot.derived(Index)
    eligible = index.claims & (scores.matching if among is None else _mask_of(snapshot, among))
    kept = (hit for hit in _best_first(snapshot, scores.values, eligible) if keep(hit.entry))
    claims = list(islice(kept, USUAL_MOST if limit is None else min(limit, index.size)))
    if limit is not None or among is not None:
        return claims
    if not scores.answerable:
        return []
    return _cut(claims[:USUAL_FEWEST] if scores.doubtful else claims)


def _best_topics(snapshot: Snapshot, scores: Scores, limit: int | None) -> list[Hit]:
    index = snapshot.derived(Index)
    wanted = min(max(limit or 0, USUAL_MOST), index.size)
    return list(islice(_best_first(snapshot, scores.values, index.topics & scores.matching), wanted))


def _related(topics: list[Hit]) -> tuple[list[Hit], list[Hit]]:
    """The best few components, and the best few flows."""
    distinct = _in_order({hit.entry.id: hit for hit in topics}.values())
    components = [hit for hit in distinct if isinstance(hit.entry.item, Component)]
    flows = [hit for hit in distinct if isinstance(hit.entry.item, Flow)]
    return components[:RELATED_MOST], flows[:RELATED_MOST]


def _cut(claims: list[Hit]) -> list[Hit]:
    shares = [NEAR_SHARE] * USUAL_FEWEST + [FAR_SHARE] * (USUAL_MOST - USUAL_FEWEST)
    return [hit for hit, share in zip(claims, shares, strict=False) if hit.score >= share * claims[0].score]


def _strong_topics(topics: list[Hit], claims: list[Hit]) -> list[Hit]:
    best = max((hit.score for hit in topics[:1] + claims[:1]), default=0)
    return [hit for hit in topics if hit.score >= FAR_SHARE * best]


def _subjects(snapshot: Snapshot, claims: list[Hit], scores: Scores) -> list[Hit]:
    """The live components and flows that the claims are about."""
    ids = {id for hit in claims for id in hit.entry.targets(EdgeKind.ABOUT)}
    mask = snapshot.derived(Index).topics & _mask_of(snapshot, ids)
    return list(_best_first(snapshot, scores.values, mask))


def _mask_of(snapshot: Snapshot, ids: Collection[str]) -> Mask:
    mask = np.zeros(len(snapshot.flags), np.bool_)
    mask[[row for id in ids for row in snapshot.rows_of(id)]] = True
    return mask


def _in_order(hits: Iterable[Hit]) -> list[Hit]:
    return sorted(hits, key=lambda hit: (-hit.score, hit.entry.id))


def _best_first(snapshot: Snapshot, values: Floats, mask: Mask) -> Iterator[Hit]:
    """Decodes entries in growing batches, since a caller seldom wants many."""
    done, wanted, count = 0, USUAL_MOST, np.count_nonzero(mask)
    while done < count:
        rows = _contenders(values, mask, wanted)
        points = np.rint(np.nan_to_num(values[rows]).astype(np.float64) * 1e6)
        least = np.partition(points, -wanted)[-wanted] if wanted < len(rows) else -np.inf
        tied = np.flatnonzero(points == least)
        # A segment is sorted by id, so only its first few ties can win.
        winners = [part[:wanted] for part in np.split(tied, np.searchsorted(rows[tied], snapshot.bases[1:-1]))]
        taken = np.concatenate([np.flatnonzero(points > least), *winners])
        hits = map(Hit, snapshot.at(rows[taken].tolist()), (points[taken] / 1e6).tolist())
        yield from _in_order(hits)[done:wanted]
        done, wanted = wanted, wanted * 8


def _contenders(values: Floats, mask: Mask, wanted: int) -> Rows:
    """Rows that include the best `wanted` and their ties. The best of a sample bound them from below, cheaply."""
    sample = values[::_SAMPLE_STEP][mask[::_SAMPLE_STEP]]
    if len(sample) <= wanted:
        return np.flatnonzero(mask)
    return np.flatnonzero(mask & ~(values < np.partition(sample, -wanted)[-wanted] - _TIE))
