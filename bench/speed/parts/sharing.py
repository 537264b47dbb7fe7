"""A memory in `.claims/` against the same claims in a local store: unchanged, after a switch, and in a new clone."""

import json
import shutil
import time
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path
from statistics import median

from bench.speed.claims import questions
from bench.speed.corpus import STORE, Corpus
from bench.speed.figures import Figure, duration, ratio
from bench.speed.parts.warm import against, run_cases
from bench.speed.processes import Run
from bench.speed.progress import BenchError, counted
from bench.speed.source import git
from moorline.graph.facts import stamp

TIMES_LOCAL = {10_000: 1.15}
_CLAIMS_A_FILE = 5
# The shares of the files that another branch lacks.
_DIFFERENCES = (0.001, 0.01, 0.1)
_MOST_SECONDS_FOR_VECTORS = 900


def measure(corpus: Corpus) -> Iterator[Figure]:
    size = corpus.middle_size
    local = corpus.store(size)
    shared = _shared_copy(corpus, local)
    files = sorted((shared / ".claims").glob("*.json"))
    work, most = f"Shared, {size:,} claims in {len(files):,} files", TIMES_LOCAL.get(size)
    queries = questions(corpus.cited(size), 40 * corpus.rounds)
    yield from _in_a_new_clone(corpus, shared, queries[0], work)

    runs: dict[Path, list[Run]] = {shared: [], local: []}
    for query in counted(work, queries[: 2 * corpus.rounds]):
        for root in runs:
            runs[root].append(_query(corpus, root, query))
    yield ratio(f"{work}: `graph context`, new process", runs[shared], runs[local], "times a local store's", most)
    ours, theirs = run_cases(corpus, "shared", ["shared"], root=str(shared), local=str(local), queries=queries)[
        "shared"
    ]
    value, detail = median(ours) / median(theirs), against(ours, theirs)
    yield Figure(f"{work}: warm query", value, "times a local store's", detail, most, None, ours, theirs)

    for count in sorted({max(1, round(share * len(files))) for share in _DIFFERENCES}):
        differing = files[-count:]
        switched = _after_switches(corpus, shared, differing, queries)
        yield ratio(f"{work}: after a switch of {len(differing):,}", switched, runs[shared], "times unchanged")


def _query(corpus: Corpus, root: Path, query: str) -> Run:
    return corpus.install.moorline(root, "graph", "context", query, "--json")


def _shared_copy(corpus: Corpus, local: Path) -> Path:
    root, export = corpus.clone("shared"), corpus.scratch / "claims.jsonl"
    header, *lines = corpus.install.moorline(local, "graph", "export", "-").output.decode().splitlines()
    export.write_text("\n".join([header, *map(json.dumps, _as_small_writes(list(map(json.loads, lines))))]), "utf-8")
    corpus.install.moorline(root, "graph", "import", export, embedder="none")
    corpus.install.moorline(root, "share", embedder="none")
    git(root, "switch", "-qc", "shared")
    _commit(root)
    return root


def _as_small_writes(records: list[dict[str, str]]) -> Iterator[dict[str, str]]:
    """The store was built in one write, and a team's is not."""
    claims = [record["id"] for record in records if record["type"] == "claim"]
    writes = {claim: at // _CLAIMS_A_FILE for at, claim in enumerate(claims)}

    def origin(number: int) -> dict[str, str]:
        return {"batch": f"batch.{number}", "at": stamp(datetime(2025, 1, 1) + timedelta(hours=number))}

    for number in set(writes.values()):
        yield {"type": "batch", "id": f"batch.{number}", "operation": "apply"} | origin(number)
    for record in records:
        if record["type"] != "batch":
            yield record | origin(writes.get(record.get("id") or record.get("claim") or record["from"], 0))


def _commit(root: Path) -> None:
    git(root, "add", "-A", ".claims")
    git(root, "commit", "-qm", "Claims")


def _in_a_new_clone(corpus: Corpus, root: Path, query: str, work: str) -> Iterator[Figure]:
    shutil.rmtree(root / STORE)
    first, since = _query(corpus, root, query), time.monotonic()
    if first.json()["embedder"] != "none" or not first.json()["claims"]:
        raise BenchError("the first query of a clone was not answered from BM25")
    while _query(corpus, root, query).json()["embedder"] == "none":
        if time.monotonic() - since > _MOST_SECONDS_FOR_VECTORS:
            raise BenchError("the vectors were never computed")
        time.sleep(2)
    detail = f"{first.megabytes:,.0f} MB; vectors {duration(time.monotonic() - since)} later"
    yield Figure(f"{work}: a clone's first query", first.seconds, "s", detail)


def _after_switches(corpus: Corpus, root: Path, differing: list[Path], queries: list[str]) -> list[Run]:
    """To a branch without these files, and back."""
    branch = f"without-{len(differing)}"
    git(root, "switch", "-qc", branch)
    for path in differing:
        path.unlink()
    _commit(root)
    runs = []
    for query in counted("Switches", queries[: corpus.few_rounds]):
        for name in (branch, "shared"):
            git(root, "switch", "-q", name)
            runs.append(_query(corpus, root, query))
    return runs
