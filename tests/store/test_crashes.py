"""SIGKILL at seeded moments, and a disk that fills. `make soak` raises the number of each."""

import multiprocessing
import os
import random
import shutil
import signal
import time
from collections import Counter

import pytest

from moorline.store.database import migrations
from tests.repo import Repo
from tests.store import victim

KILLS = int(os.environ.get("SOAK_KILLS", "18"))
PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload(
    [
        "duckdb",
        "filelock",
        "moorline.memory.write.apply",
        "moorline.memory.write.exchange",
        "moorline.store.snapshot.publish",
        "moorline.retrieval.similar.pairs",
    ]
)


@pytest.fixture
def attempt(tmp_path, monkeypatch):
    victim.prepare(tmp_path / "template")

    def run(operation, *, kill_after=None, file_size_limit=None):
        shutil.rmtree(tmp_path / "copy", ignore_errors=True)
        repo = Repo(shutil.copytree(tmp_path / "template", tmp_path / "copy") / "repo")
        ours, theirs = PROCESSES.Pipe()
        process = PROCESSES.Process(target=victim.run, args=(repo.root, operation, theirs, file_size_limit))
        process.start()
        assert ours.poll(120)
        began = time.monotonic()
        process.join(kill_after)
        process.kill()
        process.join()
        took = time.monotonic() - began
        with monkeypatch.context() as later_release:
            if operation == "migration":
                later_release.setattr(migrations, "MIGRATIONS", [*migrations.MIGRATIONS, victim.add_a_column])
            return process.exitcode, victim.check(repo, operation, process.exitcode == 0), took

    return run


@pytest.mark.parametrize("operation", victim.COMMANDS)
def test_a_killed_write_is_whole_or_absent(attempt, operation):
    code, _, seconds = attempt(operation)
    assert code == 0
    rng, outcomes = random.Random(operation), Counter()
    while outcomes.total() < -(-KILLS // len(victim.COMMANDS)):
        code, done, took = attempt(operation, kill_after=seconds * rng.random())
        assert code in (0, -signal.SIGKILL)
        if code:
            outcomes["whole" if done else "absent"] += 1
        else:
            seconds = took
    print(f"{operation}: {outcomes.total()} kills, {outcomes['whole']} whole, {outcomes['absent']} absent")


@pytest.mark.parametrize("operation", victim.COMMANDS)
def test_a_write_that_runs_out_of_room_is_whole_or_absent(attempt, operation):
    rng = random.Random(operation)
    sizes = [1_000, *(int(2 ** rng.uniform(11, 19)) for _ in range(KILLS // 18))]
    codes = [attempt(operation, file_size_limit=size)[0] for size in sizes]
    assert set(codes) <= {0, 3} and 3 in codes
