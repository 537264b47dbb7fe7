"""`graph context` as a new process, against floor E."""

from collections.abc import Iterator
from pathlib import Path
from statistics import median

from bench.speed.claims import questions
from bench.speed.corpus import Corpus, forget
from bench.speed.edits import edited
from bench.speed.figures import Figure, peak, ratio
from bench.speed.progress import BenchError, counted
from bench.speed.symbols import Symbol

TIMES_E = {10_000: 1.4, 100_000: 1.7}
MEGABYTES = {100_000: 400}


def measure(corpus: Corpus) -> Iterator[Figure]:
    for size in corpus.sizes:
        root, install = corpus.store(size), corpus.install
        packets = _packets(corpus, root, corpus.cited(size))
        install.embed("warm up")
        floors, unchanged, changed = [], [], []
        for query, cited in counted(f"Queries on {size:,} claims", packets):
            unchanged.append(install.moorline(root, "graph", "context", query))
            floors.append(install.embed(query))
            with edited(root, cited, really=True) as functions:
                forget(root)
                changed.append(install.moorline(root, "graph", "context", query))
            if b"[STALE" in unchanged[-1].output or (functions and b"[STALE" not in changed[-1].output):
                raise BenchError(f'the packet for "{query}" has the wrong verdicts')
        work = f"`graph context`, new process, {size:,} claims"
        files = median(len({symbol.file for symbol in cited}) for _, cited in packets)
        yield ratio(work, unchanged, floors, "E", TIMES_E.get(size))
        yield ratio(f"{work}, the packet's files edited", changed, floors, "E", TIMES_E.get(size), f"{files:g} files")
        if size in MEGABYTES:
            yield Figure(f"{work}, peak memory", peak(unchanged + changed), "MB", at_most=MEGABYTES[size])


def _packets(corpus: Corpus, root: Path, cited: list[Symbol]) -> list[tuple[str, list[Symbol]]]:
    """Queries with the symbols that their packets cite. An empty packet would leave freshness out of the time."""
    by_anchor = {(symbol.file, symbol.symbol): symbol for symbol in cited}
    found = []
    for query in questions(cited, 10 * corpus.rounds):
        packet = corpus.install.moorline(root, "graph", "context", query, "--json").json()
        if packet["embedder"] != "onnx":
            raise BenchError("the query ran without the embedding model")
        if anchors := [anchor for claim in packet["claims"] for anchor in claim["anchors"]]:
            found.append((query, [by_anchor[anchor["file"], anchor["symbol"]] for anchor in anchors]))
        if len(found) == corpus.rounds:
            return found
    raise BenchError("too few queries found any claim")
