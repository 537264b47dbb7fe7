"""Bulk apply, the apply of one claim, and maintenance."""

import json
import shutil
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from statistics import median
from typing import Any

import moorline
from bench.speed import claims
from bench.speed.corpus import STORE, Corpus
from bench.speed.figures import Figure, duration, ratio
from bench.speed.parts.warm import against, run_cases
from bench.speed.processes import Run
from bench.speed.progress import BenchError, Skipped, counted
from bench.speed.symbols import grammars


def build(corpus: Corpus) -> Iterator[Figure]:
    """As recorded when each store was made. It has no floor, which would embed every text a second time."""
    for size in corpus.sizes:
        run = corpus.built(size)
        detail = f"{duration(run.seconds)}; {run.megabytes:,.0f} MB"
        yield Figure(f"Building the store of {size:,} claims", size / run.seconds, "claims/s", detail)


def bulk(corpus: Corpus) -> Iterator[Figure]:
    new, root, file = corpus.claims(corpus.middle_size), corpus.clone("bulk"), corpus.scratch / "texts.json"
    texts = [each.get("text") or each["name"] for items in claims.proposal(new)["creates"].values() for each in items]
    file.write_text(json.dumps(texts), "utf-8")
    corpus.install.embed("warm up")
    corpus.apply(root, new[:1], "onnx")
    runs, floors, work = [], [], f"Bulk apply, {len(new):,} claims"
    for _ in counted(work, range(corpus.few_rounds)):
        shutil.rmtree(root / STORE)
        floors.append(corpus.install.embed("--bulk", file))
        runs.append(corpus.apply(root, new, "onnx"))
    yield ratio(work, runs, floors, "times its embedding", 1.3 if len(new) == 10_000 else None)


def add(corpus: Corpus) -> Iterator[Figure]:
    if len(corpus.sizes) < 2:
        raise Skipped("it compares two sizes")
    small, large, rounds = corpus.sizes[0], corpus.sizes[-1], corpus.rounds
    roots = {size: corpus.copy_of_store(size) for size in (small, large)}
    extra = _unlinked(corpus.claims(large + 3 * (rounds + 1))[large:])
    runs: dict[int, list[Run]] = {small: [], large: []}
    work, file = f"Apply one claim to {large:,}", corpus.scratch / "one.json"
    for proposal in counted(work, extra[: rounds + 1]):
        file.write_text(json.dumps(proposal), "utf-8")
        for size, root in roots.items():
            runs[size].append(corpus.install.moorline(root, "proposal", "apply", file))
    most, unit = 2 if (small, large) == (1_000, 100_000) else None, f"times that to {small:,}"
    yield ratio(f"{work}, new process", runs[large][1:], runs[small][1:], unit, most)
    plan = {"root": str(roots[large]), "small": str(roots[small]), "queries": [], "proposals": extra[rounds + 1 :]}
    ours, floor = run_cases(corpus, "add", ["add"], **plan)["add"]
    yield Figure(f"{work}, library", median(ours) / median(floor), unit, against(ours, floor), most, None, ours, floor)


def maintain(corpus: Corpus) -> Iterator[Figure]:
    if len(corpus.sizes) < 2:
        raise Skipped("it compares two sizes")
    roots = {size: corpus.copy_of_store(size) for size in corpus.sizes}
    corpus.install.moorline(roots[corpus.sizes[0]], "maintain", "--dry-run")
    runs = {
        size: corpus.install.moorline(roots[size], "maintain", "--json") for size in counted("Passes", corpus.sizes)
    }
    for small, large in pairwise(corpus.sizes):
        stages = runs[large].json()["stages"]
        if failed := [stage for stage in runs[small].json()["stages"] + stages if stage["error"]]:
            raise BenchError(f"the stage {failed[0]['name']} failed: {failed[0]['error']}")
        work, note = f"`maintain`, {large:,} claims", f"{sum(stage['changed'] for stage in stages):,} changes"
        yield ratio(work, [runs[large]], [runs[small]], f"times that of {small:,}", 1.5 * large / small, note)
    size = corpus.sizes[-1]
    work, is_targeted = f"`maintain`, {size:,} claims", size == 100_000
    floor = corpus.install.parse(roots[size], grammars(corpus.cited(size)))
    yield ratio(work, [runs[size]], [floor], "P")
    yield Figure(f"{work}, peak memory", runs[size].megabytes, "MB", at_most=700 if is_targeted else None)
    later = _passes_after_writes(corpus, roots[size], size)
    yield ratio(f"{work}, after ten writes", later, [runs[size]], "times the first", 0.1 if is_targeted else None)


def _passes_after_writes(corpus: Corpus, root: Path, size: int) -> list[Run]:
    new, passes = _unlinked(corpus.claims(size + 10 * corpus.few_rounds)[size:]), []
    with moorline.open(root) as memory:
        for number, proposal in enumerate(new, 1):
            memory.apply(proposal)
            if number % 10 == 0:
                passes.append(corpus.install.moorline(root, "maintain", "--json"))
    return passes


def _unlinked(new: list[claims.Claim]) -> list[dict[str, Any]]:
    """A proposal for each, without its links, so that any store can take it."""
    kept = ("id", "kind", "text", "truth", "code_anchors")
    return [{"creates": {"claims": [{key: claim[key] for key in kept}]}} for claim in new]
