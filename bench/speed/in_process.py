"""pytest-benchmark cases, run by parts/warm.py. Each round's setup times the floor, so the two take turns."""

import json
import os
from itertools import cycle
from pathlib import Path
from time import perf_counter

import numpy as np
import pytest
from rank_bm25 import BM25Okapi

import moorline
from bench.speed.floors.embed import Model
from moorline.memory.judge import Judge
from moorline.memory.workspace import Workspace
from moorline.store.snapshot.vectors import gather
from moorline.wording.terms import terms

PLAN = json.loads(Path(os.environ["BENCH_PLAN"]).read_bytes())
QUERIES, ROUNDS = PLAN["queries"], PLAN["rounds"]


@pytest.fixture(scope="module")
def model():
    return Model(*PLAN["model"])


@pytest.fixture(scope="module")
def memory():
    with moorline.open(PLAN["root"]) as opened:
        assert opened.context("warm up").embedder == "onnx"
        yield opened


@pytest.fixture(scope="module")
def workspace():
    opened = Workspace(Path(PLAN["root"]))
    yield opened
    opened.close()


def take_turns(benchmark, work, floor, inputs, rounds):
    floors, pending = [], cycle(inputs)

    def setup():
        given = next(pending)
        # The work has just emptied the processor's caches, which would slow the floor and flatter the ratio.
        floor(inputs[-1])
        start = perf_counter()
        floor(given)
        floors.append(perf_counter() - start)
        return (given,), {}

    benchmark.pedantic(work, setup=setup, rounds=rounds, warmup_rounds=1)
    benchmark.extra_info["floor"] = floors[-rounds:]


def test_query(benchmark, memory, model):
    take_turns(benchmark, memory.context, model.one, QUERIES, len(QUERIES))


def test_aged(benchmark, memory, model):
    for query in QUERIES:
        memory.context(query, limit=8)
    take_turns(benchmark, lambda query: memory.context(query, limit=8), model.one, QUERIES, 4 * ROUNDS)


def test_against_rank_bm25(benchmark, memory, workspace, model):
    snapshot = workspace.ledger.snapshot()
    texts = [entry.claim.text for entry in snapshot.claims()]
    okapi = BM25Okapi([terms(text) for text in texts])
    stored = gather(snapshot, np.arange(len(texts)))
    vectors = stored["codes"].astype(np.float32) * stored["scale"][:, None]

    def baseline(query):
        words = okapi.get_scores(terms(query))
        scores = vectors @ model.one(query) + words / max(words.max(), 1)
        return np.argpartition(-scores, min(10, len(texts) - 1))[:10]

    take_turns(benchmark, memory.context, baseline, QUERIES, 2 * ROUNDS)


def test_freshness(benchmark, memory, workspace):
    snapshot, settings = workspace.ledger.snapshot(), workspace.settings()
    queries = QUERIES[: 10 * ROUNDS]
    packets = [[snapshot.get(claim.id) for claim in memory.context(query, limit=10).claims] for query in queries]
    # Each check is paired with another packet's query, so that its files were not read a moment before.
    pairs = [pair for pair in zip(queries[1:], packets, strict=False) if len(pair[1]) == 10]

    def check(pair):
        return Judge(workspace, snapshot, settings, budgeted=True).judgements(pair[1])

    assert {each.verdict.basis for each in check(pairs[0])} == {moorline.Basis.CHECKED}
    take_turns(benchmark, check, lambda pair: memory.context(pair[0], limit=10), pairs, len(pairs))


def test_chunks(benchmark, model):
    chunks = PLAN["chunks"]
    spread = chunks[:: max(1, len(chunks) // (100 * ROUNDS))]
    baselines = moorline.capture_many(PLAN["root"], {key: [chunk] for key, chunk in enumerate(spread)}).baselines
    keys = list(baselines)
    hits = [{key: baselines[key] for key in keys[start :: 10 * ROUNDS][:10]} for start in range(10 * ROUNDS)]
    question = "where is the timeout of a request set"
    take_turns(benchmark, lambda ten: moorline.check(PLAN["root"], ten), lambda _: model.one(question), hits, len(hits))


def test_add(benchmark):
    with moorline.open(PLAN["root"]) as large, moorline.open(PLAN["small"]) as small:
        for_large, for_small = iter(PLAN["proposals"]), iter(PLAN["proposals"])

        def add(memory, proposals):
            assert memory.apply(next(proposals)).batch

        take_turns(benchmark, lambda _: add(large, for_large), lambda _: add(small, for_small), [None], ROUNDS)


def test_shared(benchmark, memory):
    with moorline.open(PLAN["local"]) as local:
        take_turns(benchmark, memory.context, local.context, QUERIES, len(QUERIES))
