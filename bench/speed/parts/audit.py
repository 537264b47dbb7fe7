"""`graph audit` as a new process, against floor P."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from bench.speed.corpus import Corpus, forget
from bench.speed.edits import edited
from bench.speed.figures import Figure, ratio
from bench.speed.processes import Run
from bench.speed.progress import counted
from bench.speed.symbols import Symbol, grammars


def measure(corpus: Corpus) -> Iterator[Figure]:
    root, functions = corpus.function_store(), corpus.functions
    work = f"`graph audit`, {len(functions):,} functions in {len(grammars(functions)):,} files"
    audit(corpus, root)
    yield _figure(corpus, f"{work}, nothing changed", root, functions, 1, 0)
    with edited(root, functions, really=False):
        yield _figure(corpus, f"{work}, a comment added to each", root, functions, 3, 0)
    with edited(root, functions, really=True) as changed:
        yield _figure(corpus, f"{work}, a function edited in each", root, functions, 3, changed)
    size = corpus.sizes[-1]
    work = f"`graph audit`, {size:,} claims, nothing changed"
    yield _figure(corpus, work, corpus.store(size), corpus.cited(size), None, 0)
    megabytes = audit(corpus, corpus.store(size)).megabytes
    yield Figure(f"{work}, peak memory", megabytes, "MB", at_most=300 if size == 100_000 else None)


def audit(corpus: Corpus, root: Path, *, again: bool = False) -> Run:
    if not again:
        forget(root)
    return corpus.install.moorline(root, "graph", "audit", "--json", embedder="none", codes=(0, 1))


def _figure(corpus: Corpus, work: str, root: Path, cited: Sequence[Symbol], most: float | None, changed: int) -> Figure:
    runs, floors, files = [], [], grammars(cited)
    for _ in counted(work, range(corpus.few_rounds)):
        floors.append(corpus.install.parse(root, files))
        runs.append(audit(corpus, root))
    counts = runs[-1].json()["counts"]
    return ratio(work, runs, floors, "P", most, f"{counts['total'] - counts['fresh']:,} stale of {changed:,} changed")
