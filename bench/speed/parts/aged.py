"""Queries on a memory whose code has moved on by hundreds of commits, and an audit under a long history."""

from collections.abc import Iterator
from pathlib import Path
from statistics import median

from bench.sheets import Sheet, aged, oldest_of_each, read_sheets
from bench.speed.corpus import Corpus, forget
from bench.speed.figures import Figure, ratio
from bench.speed.parts.audit import audit
from bench.speed.parts.warm import against, run_cases
from bench.speed.processes import Run
from bench.speed.progress import BenchError, Skipped, counted
from bench.speed.source import append_commits, git

_FEW_COMMITS, _MANY_COMMITS = 200, 2000
_FUNCTIONS = 50


def packets(corpus: Corpus) -> Iterator[Figure]:
    if corpus.truth is None or corpus.clones is None:
        raise Skipped("give --truth FOLDER and --clones FOLDER")
    for sheet in oldest_of_each(read_sheets(corpus.truth), corpus.clones):
        corpus.install.embed("warm up")
        root = aged(sheet, corpus.clones, corpus.scratch / sheet.name, embedder="onnx")
        yield from _packets(corpus, sheet, root)


def _packets(corpus: Corpus, sheet: Sheet, root: Path) -> Iterator[Figure]:
    def packet(query: str) -> Run:
        return corpus.install.moorline(root, "graph", "context", "--limit", "8", "--", query)

    first, again, floors = [], [], []
    for query in counted(f"Queries on {sheet.name}", sheet.queries * corpus.few_rounds):
        forget(root)
        first.append(packet(query))
        floors.append(corpus.install.embed(query))
        again.append(packet(query))
        if first[-1].output != again[-1].output:
            raise BenchError(f'the packet for "{query}" was not the same the second time')
    work = f"Aged packet of 8 claims, {sheet.project}"
    yield ratio(f"{work}, new process, first time", first, floors, "E", 3)
    yield ratio(f"{work}, new process, again", again, floors, "E", 1.3)
    ours, bare = run_cases(corpus, f"aged-{sheet.name}", ["aged"], root=str(root), queries=sheet.queries)["aged"]
    times = median(ours) / median(bare)
    yield Figure(f"{work}, warm process, again", times, "embeddings", against(ours, bare), 6, None, ours, bare)


def commits(corpus: Corpus) -> Iterator[Figure]:
    """Each commit changes one function of the cited file, in turn, and none has been journalled."""
    roots = {count: _with_history(corpus, count) for count in (_FEW_COMMITS, _MANY_COMMITS)}
    few, many, logs = [], [], []
    for _ in counted("Audits under a long history", range(corpus.few_rounds)):
        few.append(audit(corpus, roots[_FEW_COMMITS]))
        many.append(audit(corpus, roots[_MANY_COMMITS]))
        logs.append(corpus.install.time(roots[_MANY_COMMITS], "git", "log", "-p", "--", "steps.py"))
    counted_commits = sum(claim["anchors"][0]["commits"] for claim in many[-1].json()["claims"])
    if counted_commits != _MANY_COMMITS:
        raise BenchError(f"the audit counted {counted_commits:,} commits of {_MANY_COMMITS:,}")
    work = f"`graph audit`, {_MANY_COMMITS:,} commits on the cited file"
    yield ratio(f"{work}, against {_FEW_COMMITS}", many, few, "times", 10)
    yield ratio(f"{work}, against `git log -p` of it", many, logs, "times", 3)


def _with_history(corpus: Corpus, count: int) -> Path:
    root = corpus.scratch / f"commits-{count}"
    git(corpus.scratch, "init", "--quiet", "--initial-branch=bench", root)
    values = [0] * _FUNCTIONS

    def version(commit: int) -> dict[str, bytes]:
        values[commit % _FUNCTIONS] = commit
        text = "".join(f"def step_{at}(x):\n    return x + {value}\n\n\n" for at, value in enumerate(values))
        return {"steps.py": text.encode()}

    append_commits(root, [version(0)])
    claims = [
        {"id": f"c{at}", "text": f"Step {at} adds 0.", "code_anchors": [{"file": "steps.py", "symbol": f"step_{at}"}]}
        for at in range(_FUNCTIONS)
    ]
    corpus.apply(root, claims, "none")
    append_commits(root, map(version, range(1, count + 1)))
    return root
