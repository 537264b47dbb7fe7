"""Scores ranking on labelled graphs, beside BM25 alone and embeddings alone: `python -m bench.relevance FOLDER`.

FOLDER holds a folder for each graph, as bench/README.md describes.
"""

import argparse
import json
import math
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from rank_bm25 import BM25Okapi

import moorline
from bench.graphs import Graph, from_proposals, from_sheets
from bench.speed.progress import BenchError
from moorline.graph.model import Claim, Entry, type_of
from moorline.retrieval.embedders.onnx_embedder import OnnxEmbedder
from moorline.retrieval.ranking.rank import Ranker
from moorline.store.snapshot.reader import MANIFEST, Snapshot
from moorline.store.snapshot.vectors import text_of
from moorline.wording.terms import terms

DEPTH = 10
Search = Callable[[str], list[str]]


def ndcg(ranked: Sequence[str], grades: Mapping[str, int]) -> float:
    def gain(found: Sequence[int]) -> float:
        return sum((2**grade - 1) / math.log2(place + 2) for place, grade in enumerate(found[:DEPTH]))

    return gain([grades.get(id, 0) for id in ranked]) / gain(sorted(grades.values(), reverse=True))


def measure(graphs: Sequence[Graph]) -> dict[str, dict[str, Any]]:
    """By graph: each ranker's `ndcg`, and how many `answerable` and `unanswerable` queries got no claims."""
    results = {}
    for graph in graphs:
        with tempfile.TemporaryDirectory() as root:
            graph.build(Path(root))
            results[graph.name] = _score(Path(root), graph.queries)
    return results


def _score(root: Path, queries: Mapping[str, Mapping[str, int]]) -> dict[str, Any]:
    answerable = {query: grades for query, grades in queries.items() if any(grades.values())}
    unanswerable = [query for query in queries if query not in answerable]
    mixed = any(id.startswith(("component:", "flow:", "claim:")) for grades in answerable.values() for id in grades)
    with moorline.open(root) as memory:

        def whole(query: str) -> list[str]:
            packet = memory.context(query, limit=DEPTH)
            if packet.embedder == "none":
                raise moorline.MoorlineError("the benchmark needs the embedding model")
            return [f"{hit.type}:{hit.id}" for hit in packet.ranked] if mixed else [hit.id for hit in packet.claims]

        def silence(asked: Sequence[str]) -> dict[str, int]:
            return {"queries": len(asked), "empty": sum(not memory.context(query).claims for query in asked)}

        snapshot = Snapshot.open(next(root.rglob(f"snapshot/{MANIFEST}")).parent)
        rankers = {"moorline": whole, **_baselines(snapshot, mixed)}
        return {
            "claims": snapshot.live_claims,
            "ndcg": {
                name: round(fmean(ndcg(ranker(query), grades) for query, grades in answerable.items()), 3)
                for name, ranker in rankers.items()
            },
            "answerable": silence(list(answerable)),
            "unanswerable": silence(unanswerable),
        }


def _baselines(snapshot: Snapshot, mixed: bool) -> dict[str, Search]:
    def name(entry: Entry) -> str:
        return f"{type_of(entry.item)}:{entry.id}" if mixed else entry.id

    live = [entry for entry in snapshot.entries() if entry.is_live and (mixed or isinstance(entry.item, Claim))]
    texts = {name(entry): text for entry in live if (text := text_of(entry.item))}
    embedder = OnnxEmbedder()
    okapi, vectors = BM25Okapi([terms(text) for text in texts.values()]), embedder.embed(list(texts.values()))

    def best(scores: Any) -> list[str]:
        return [id for score, id in sorted(zip(-scores, texts, strict=True)) if score < 0]

    def without_model(query: str) -> list[str]:
        ranking = Ranker(snapshot, query).rank(None, limit=DEPTH)
        return [name(hit.entry) for hit in (ranking.ranked if mixed else ranking.claims)]

    return {
        "without_model": without_model,
        "embeddings": lambda query: best(vectors @ embedder.embed([query])[0]),
        "bm25": lambda query: best(okapi.get_scores(terms(query))),
    }


def table(results: Mapping[str, Mapping[str, Any]]) -> str:
    lines = [
        "| Graph | Claims | Moorline | Without the model | Embeddings alone | BM25 alone "
        "| Empty, answerable | Empty, unanswerable |",
        "|---" * 8 + "|",
    ]
    for graph, result in results.items():
        scores = [f"{score:.3f}" for score in result["ndcg"].values()]
        empty = [f"{result[kind]['empty']} of {result[kind]['queries']}" for kind in ("answerable", "unanswerable")]
        lines.append("| " + " | ".join([graph, str(result["claims"]), *scores, *empty]) + " |")
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sheets", nargs=2, type=Path, metavar=("SHEETS", "CLONES"), help="also the aged memories")
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    try:
        aged = from_sheets(*arguments.sheets) if arguments.sheets else []
        results = measure(from_proposals(arguments.folder) + aged)
    except (OSError, BenchError, moorline.MoorlineError) as error:
        sys.exit(f"error: {error}")
    print(json.dumps(results, indent=2) if arguments.json else table(results))


if __name__ == "__main__":
    main()
