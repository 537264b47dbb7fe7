import json
import random
import shutil
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from moorline.graph.model import Edge, EdgeKind
from moorline.memory.workspace import Workspace
from moorline.memory.write.commit import writing
from moorline.upkeep.maintenance import STAGES, memo, run, runner
from tests.repo import Repo, claim
from tests.upkeep.maintenance.passes import (
    CACHE,
    ago,
    changes,
    configure,
    contents,
    entries,
    line,
    live,
    maintain,
    tend,
)

MOORLINE = [sys.executable, "-P", "-m", "moorline"]
TEXTS = [CACHE, CACHE.lower(), "Uploads hang.", *(f"The billing worker retries invoices {n} times." for n in range(4))]


@pytest.fixture
def cluttered(repo):
    repo.commit({"a.txt": "a"})
    repo.apply(claim("over", "The freeze is on.", expires_at=ago(2)), claim("old", CACHE), claim("twin.zebra", CACHE))
    return repo


def random_corpus(repo, chance):
    code = {f"m{n}.py": f"def f{n}(x):\n    y = x + {n}\n    return y\n" for n in range(4)}
    repo.commit(code, date=ago(300))
    claims = []
    for at in range(chance.randint(15, 45)):
        options = {
            "kind": "problem",
            "tags": chance.sample(["Ops", "ops", "db"], 2),
            "created_at": ago(chance.randint(0, 400) + 0.5),
            "expires_at": ago(chance.choice([-9, 9])),
            "durability": chance.choice(["volatile", "episodic"]),
            "code_anchors": [{"file": f"m{at % 4}.py", "symbol": f"f{at % 4}"}],
        }
        if at:
            options[chance.choice(["because", "answers", "conflicts_with"])] = f"c{chance.randrange(at)}"
        chosen = {key: value for key, value in options.items() if chance.random() < 0.3}
        claims.append(claim(f"c{at}", chance.choice(TEXTS)) | chosen)
    repo.apply(*claims)
    edits = {"m0.py": None, "moved.py": code["m0.py"], "m1.py": None, "m2.py": code["m2.py"].replace("+", "-")}
    repo.commit(edits, date=ago(60))
    limits = {"demote_stale_after_days": 30, "retire_orphans_after_days": 50, "max_claims": chance.randint(3, 25)}
    configure(repo, **{key: value for key, value in limits.items() if chance.random() < 0.7})


def without_locks(files):
    return {path: data for path, data in files.items() if path.suffix != ".lock"}


@pytest.mark.parametrize("embedder", ["none", "onnx"])
@settings(
    derandomize=True,
    max_examples=4,
    deadline=None,
    database=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
@given(seed=st.integers(0, 2**32))
def test_a_dry_run_foretells_a_pass_and_a_second_changes_nothing(tmp_path_factory, monkeypatch, embedder, seed):
    monkeypatch.setenv("MOORLINE_EMBEDDER", embedder)
    repo = Repo.create(tmp_path_factory.mktemp("corpus") / "repo")
    random_corpus(repo, random.Random(seed))
    before, ids = contents(repo), entries(repo).keys()
    foretold = maintain(repo, dry_run=True)
    assert contents(repo) == before
    first = maintain(repo)
    assert first.batch and first.stages == foretold.stages
    after = contents(repo)
    assert changes(maintain(repo)) == {}
    assert contents(repo) == after
    assert entries(repo).keys() == ids


@pytest.mark.parametrize("seed", range(3))
def test_a_pass_that_remembers_the_last_does_what_a_whole_one_would(repo, monkeypatch, seed):
    monkeypatch.setattr(memo, "FEWEST_CLAIMS", 0)
    chance = random.Random(seed)
    random_corpus(repo, chance)
    maintain(repo)
    later = time.time() + 40 * 86400
    late = [claim("late", "Refunds need a manager.", tags=["Late"]), claim("later", "Refunds need a manager.")]
    steps = (
        lambda: repo.apply(*late, claim("brief", "A freeze is on.", expires_at=ago(-1))),
        lambda: repo.claim("cites", "It adds three.", "m3.py#f3"),
        lambda: repo.commit({"m3.py": None, "n3.py": repo.read("m3.py")}),
        lambda: monkeypatch.setattr(time, "time", lambda: later),
    )
    for step in steps:
        assert (repo.store_dir / "maintained").exists()
        step()
        remembering = maintain(repo, dry_run=True)
        with monkeypatch.context() as patch:
            patch.setattr(memo, "read_memo", lambda folder: None)
            whole = maintain(repo, dry_run=True)
        assert [line(remembering, name) for name in runner.PLANNERS] == [line(whole, name) for name in runner.PLANNERS]
        assert changes(maintain(repo)) == changes(remembering)
        assert changes(maintain(repo)) == {}


def test_a_pass_that_remembers_judges_only_what_was_written_since(repo, monkeypatch):
    monkeypatch.setattr(memo, "FEWEST_CLAIMS", 0)
    repo.commit({"a.py": "A = 1\nB = 2\n"})
    repo.claim("a", "The first is one.", "a.py#A")
    maintain(repo)
    repo.claim("b", "Two comes second.", "a.py#B")
    judged, check = [], run.check
    monkeypatch.setattr(run, "check", lambda subjects, request: judged.extend(subjects) or check(subjects, request))
    assert changes(maintain(repo)) == {}
    assert [subject.key for subject in judged] == ["b"]


def test_a_pass_is_one_batch_that_can_be_revoked(cluttered):
    before = entries(cluttered)
    ran = cluttered.run("maintain")
    [_, batch] = cluttered.run("batch", "list", "--json").json["batches"]
    assert "twin.zebra: folded into old" in ran.out and f"batch revoke {batch['id']}" in ran.out
    cluttered.run("batch", "revoke", batch["id"])
    assert entries(cluttered) == before


def test_an_unknown_stage_is_refused_with_the_names(repo):
    ran = repo.run("maintain", "--stage", "fould")
    assert ran.code == 2 and ", ".join(STAGES) in ran.err
    assert ", ".join(STAGES) in " ".join(repo.run("maintain", "--help").out.split())


def test_without_a_store_nothing_is_created(repo):
    repo.commit({"a.txt": "a"})
    ran = repo.run("maintain", "--json")
    assert (ran.code, ran.json["stages"]) == (0, [])
    assert not repo.store_dir.exists()


def test_it_works_outside_git(tmp_path):
    folder = Repo(tmp_path)
    folder.apply(claim("old", CACHE), claim("new", CACHE))
    configure(folder, max_claims=0)
    assert changes(maintain(folder)) == {"fold": 1}


def test_a_failing_stage_is_a_line_and_the_rest_run(cluttered, monkeypatch):
    monkeypatch.setitem(runner.PLANNERS, "expire", lambda run: 1 / 0)
    ran = cluttered.run("maintain", "--json")
    assert ran.code == 0
    assert [stage["name"] for stage in ran.json["stages"]] == list(STAGES)
    assert [stage["name"] for stage in ran.json["stages"] if stage["error"]] == ["expire"]
    assert live(cluttered) == {"over", "old"}


@pytest.mark.parametrize("harm", ["missing", "garbled"])
def test_a_damaged_snapshot_is_rebuilt_but_not_by_a_dry_run(cluttered, harm):
    cluttered.commit({"b.txt": "b"})
    folder = cluttered.store_dir / "snapshot"
    if harm == "missing":
        shutil.rmtree(folder)
    else:
        [segment] = folder.glob("*.segment")
        segment.write_bytes(segment.read_bytes().replace(b"freeze", b"FREEZE"))
    before = contents(cluttered)
    assert cluttered.run("maintain", "--stage", "audit").code == 1
    foretold = tend(cluttered, dry_run=True)
    assert without_locks(contents(cluttered)) == without_locks(before)
    assert foretold == tend(cluttered) == {"expire": 1, "fold": 1, "snapshot": 1}
    assert tend(cluttered) == {}


def test_vectors_are_added_to_claims_written_without_the_model(cluttered, monkeypatch):
    monkeypatch.delenv("MOORLINE_EMBEDDER")
    assert tend(cluttered, dry_run=True) == tend(cluttered) == {"expire": 1, "fold": 1, "snapshot": 1}
    assert tend(cluttered) == {}


@pytest.mark.parametrize("harm", ["edge", "journal.sqlite"])
def test_the_audit_finds_damage(cluttered, harm):
    if harm == "edge":
        with closing(Workspace(cluttered.root)) as workspace, writing(workspace, "test") as write:
            write.commit([Edge(EdgeKind.BECAUSE, "old", "nowhere")])
    else:
        (cluttered.store_dir / harm).write_bytes(b"rubbish" * 5000)
    ran = cluttered.run("maintain", "--json")
    assert ran.code == 1
    assert ("nowhere" if harm == "edge" else harm) in ran.json["stages"][-1]["details"][0]["what"]


@pytest.mark.parametrize(
    "write",
    [
        ("claim", "distinct", "old", "twin.zebra"),
        ("claim", "retire", "old", "--reason", "wrong"),
        ("claim", "purge", "old"),
    ],
    ids=lambda write: write[1],
)
def test_a_write_during_the_pass_outdates_only_what_it_touches(cluttered, monkeypatch, write):
    def meddle(run):
        assert cluttered.run(*write).code == 0
        monkeypatch.setitem(runner.PLANNERS, "evict", lambda run: ())
        return ()

    monkeypatch.setitem(runner.PLANNERS, "evict", meddle)
    report = maintain(cluttered)
    assert changes(report) == {"expire": 1}
    assert "outdated" in line(report, "fold").skipped
    assert "twin.zebra" in live(cluttered)


def test_other_callers_wait_and_get_the_same_report(cluttered, monkeypatch):
    started, proceed, waiting = threading.Event(), threading.Event(), threading.Event()

    def pause(run):
        started.set()
        assert proceed.wait(60)
        return ()

    monkeypatch.setitem(runner.PLANNERS, "evict", pause)
    with ThreadPoolExecutor() as threads, closing(Workspace(cluttered.root)) as workspace:
        first = threads.submit(maintain, cluttered)
        assert started.wait(60)
        monkeypatch.setattr(workspace.reporter, "warn", lambda message: waiting.set())
        second = threads.submit(runner.maintain, workspace)
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        with subprocess.Popen([*MOORLINE, "maintain", "--json"], cwd=cluttered.root, **pipes) as third:
            said, heard = third.stderr.readline(), waiting.wait(60)
            proceed.set()
            printed = json.loads(third.stdout.read())
    assert "Waiting" in said and heard
    assert first.result() == second.result()
    assert printed["batch"] == first.result().batch is not None


def test_a_killed_pass_blocks_nobody_and_leaves_nothing_for_purge_to_miss(cluttered):
    script = (
        "import os, pathlib; from moorline.upkeep.maintenance import runner;"
        "from moorline.memory.workspace import Workspace;"
        "runner.commit = lambda run: os._exit(9); runner.maintain(Workspace(pathlib.Path()))"
    )
    assert subprocess.run([sys.executable, "-P", "-c", script], cwd=cluttered.root).returncode == 9
    assert cluttered.run("claim", "purge", "twin.zebra").code == 0
    assert [path for path, data in contents(cluttered).items() if b"zebra" in data] == []
    assert tend(cluttered) == {"expire": 1}
