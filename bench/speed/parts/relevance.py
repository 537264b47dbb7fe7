"""The scores of bench/relevance.py, each beside its target."""

from collections.abc import Iterator

from bench import relevance
from bench.graphs import from_proposals
from bench.speed.corpus import Corpus
from bench.speed.figures import Figure
from bench.speed.progress import Skipped

NDCG = {"iptvnator": 0.70, "rudel": 0.75, "greplica": 0.87}
# For any other graph.
ABOVE_EMBEDDINGS = 0.025


def measure(corpus: Corpus) -> Iterator[Figure]:
    if corpus.retrieval is None:
        raise Skipped("it needs --retrieval FOLDER")
    graphs = relevance.measure(from_proposals(corpus.retrieval))
    for name, graph in graphs.items():
        scores = graph["ndcg"]
        detail = f"embeddings alone {scores['embeddings']:.3f}, BM25 alone {scores['bm25']:.3f}"
        least = NDCG.get(name, round(scores["embeddings"] + ABOVE_EMBEDDINGS, 3))
        yield Figure(f"nDCG@10, {name}", scores["moorline"], "", detail, at_least=least)
    for kind, target in (("unanswerable", {"at_least": 75}), ("answerable", {"at_most": 5})):
        empty, asked = (sum(graph[kind][count] for graph in graphs.values()) for count in ("empty", "queries"))
        if asked:
            yield Figure(f"Empty packets, {kind} queries", 100 * empty / asked, "%", f"{empty} of {asked}", **target)
