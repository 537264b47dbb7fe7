"""A fold must not lose an answer: whoever asks in the folded claim's words must still find the survivor."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from moorline.base.report import Reporter
from moorline.retrieval.embedders.embedder import Embedder
from moorline.retrieval.ranking.rank import Ranker
from moorline.retrieval.similar.neighbours import Pool, near_pairs
from moorline.store.snapshot.preview import Preview, borrowed
from moorline.store.snapshot.reader import Snapshot
from moorline.store.snapshot.vectors import Floats, Vectors, pack
from moorline.upkeep.maintenance.run import Run

TOP = 10
# A query costs as much as the graph is large. Past both of these limits, it is put only to the text's neighbourhood.
FEW_QUERIES, SMALL_GRAPH = 200, 2000
_QUERIES_AT_ONCE = 64
_RIVALS, _RIVAL_COSINE = 16, 0.4

# A survivor's id and the text of a claim to be folded into it.
_Query = tuple[str, str]


class _Stored(Embedder):
    """Answers with the vector that a claim's text already has, which spares the model a run for every fold."""

    def __init__(self, vectors: Vectors) -> None:
        super().__init__()
        self.model_id = vectors.model_id or ""
        self._vectors = vectors

    def is_available(self) -> bool:
        return True

    def _load(self, reporter: Reporter) -> None:
        pass

    def _embed(self, texts: Sequence[str]) -> Floats:
        return pack([self._vectors.get(text) for text in texts])["codes"].astype(np.float32)


def allowed(run: Run, survivors: Mapping[str, str]) -> set[str]:
    """Of the claims that are mapped to a survivor, those for whose text it is in the top ten once its fold is done."""
    view = run.view
    queries = {(survivor, view[other].claim.text): other for other, survivor in survivors.items()}
    embedder = _Stored(borrowed(run.snapshot(), (view[other] for other in survivors))) if run.embedder else None
    arenas = _arenas(run, queries, survivors)
    passed = {query for arena, some in arenas for query in some if _finds(arena, query, embedder, survivors)}
    return {other for other, survivor in survivors.items() if (survivor, view[other].claim.text) in passed}


def _finds(arena: Snapshot, query: _Query, embedder: Embedder | None, survivors: Mapping[str, str]) -> bool:
    survivor, text = query
    ranking = Ranker(arena, text).rank(embedder, limit=TOP, keep=lambda entry: survivors.get(entry.id) != survivor)
    return any(hit.entry.id == survivor for hit in ranking.claims)


def _arenas(
    run: Run, queries: Mapping[_Query, str], survivors: Mapping[str, str]
) -> Iterator[tuple[Snapshot, Sequence[_Query]]]:
    snapshot, view, asked = run.snapshot(), run.view, list(queries)
    if len(asked) <= FEW_QUERIES or snapshot.live_claims - len(survivors) <= SMALL_GRAPH:
        yield snapshot, asked
        return
    staying = sorted(entry.id for entry in view.entries(view.stored.claim_rows()) if entry.is_live)
    staying = [claim_id for claim_id in staying if claim_id not in survivors]
    rivals = _rivals(snapshot, staying, list(queries.values()))
    for start in range(0, len(asked), _QUERIES_AT_ONCE):
        some = asked[start : start + _QUERIES_AT_ONCE]
        ids = {each for query in some for each in (query[0], *rivals.get(queries[query], ()))}
        # A claim's score draws on what it is linked to.
        ids |= {edge.target for each in ids for edge in view[each].edges}
        near = list(filter(None, map(view.get, ids)))
        yield Preview(snapshot.folder, near, borrowed(snapshot, near)), some


def _rivals(snapshot: Snapshot, staying: list[str], leaving: list[str]) -> dict[str, list[str]]:
    """The claims nearest to each that is leaving, by vector and by wording."""
    ids = [*staying, *leaving]
    rows = np.array([snapshot.rows_of(each)[0] for each in ids], np.intp)
    rivals: dict[str, list[str]] = {}
    for later, earlier, _ in near_pairs(Pool.of(snapshot, rows), _RIVAL_COSINE, _RIVALS, len(staying)):
        rivals.setdefault(ids[later], []).append(ids[earlier])
    return rivals
