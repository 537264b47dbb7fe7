"""`graph context` as a new process on ten times the largest store, against floor E."""

from collections.abc import Iterator

from bench.speed.claims import questions
from bench.speed.corpus import Corpus
from bench.speed.figures import Figure, peak, ratio
from bench.speed.million import multiply
from bench.speed.progress import BenchError, counted

TIMES = 10


def measure(corpus: Corpus) -> Iterator[Figure]:
    size, install = corpus.sizes[-1], corpus.install
    root = corpus.copy_of_store(size)
    multiply(root, TIMES)
    work, is_a_million = f"`graph context`, new process, {size * TIMES:,} claims", size * TIMES == 1_000_000
    install.moorline(root, "graph", "context", "warm up")
    runs, floors = [], []
    for query in counted(work, questions(corpus.cited(size), corpus.rounds)):
        floors.append(install.embed(query))
        runs.append(install.moorline(root, "graph", "context", query, "--limit", 8))
        if b"### 1." not in runs[-1].output or b"BM25 alone" in runs[-1].output:
            raise BenchError(f'the packet for "{query}" is empty, or was ranked without the model')
    yield ratio(work, runs, floors, "E", 2 if is_a_million else None)
    yield Figure(f"{work}, peak memory", peak(runs), "MB", at_most=600 if is_a_million else None)
