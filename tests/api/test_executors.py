"""Bulk checking on somebody else's engine gives the same verdicts."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest

import moorline
from tests.repo import claim
from tests.samples import FILLER


@pytest.fixture
def repo(repo):
    repo.commit({f"m{n}.py": FILLER for n in range(6)})
    repo.apply(*(claim(f"c{n}", "It adds.", f"m{n}.py#step_{n}") for n in range(6)))
    repo.write({f"m{n}.py": FILLER.replace("+", "-" if n % 2 else " +") for n in range(6)})
    return repo


def assert_same_as_the_default(repo, executor):
    submitted = []

    class Counting:
        def map(self, function, tasks):
            submitted.extend(tasks)
            return executor.map(function, tasks)

    audit = repo.memory.audit(executor=Counting())
    assert submitted and audit == repo.memory.audit() and audit.counts.content == 3
    baseline = moorline.capture(repo.root, [{"file": "m1.py"}], at="HEAD")
    assert moorline.check(repo.root, {1: baseline}, executor=executor)[1].freshness == "content"


def test_threads(repo):
    with ThreadPoolExecutor(2) as executor:
        assert_same_as_the_default(repo, executor)


def test_processes(repo):
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as executor:
        assert_same_as_the_default(repo, executor)


def test_a_local_dask_cluster(repo):
    distributed = pytest.importorskip("distributed", reason="the dask extra is not installed")
    options = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"dashboard": False}}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        cluster.get_client() as client,
    ):
        assert_same_as_the_default(repo, client.get_executor(pure=False))
