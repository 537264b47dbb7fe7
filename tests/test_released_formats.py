"""What users stored with a release opens whole in this one. The fixtures are never regenerated."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import moorline

RELEASES = sorted((Path(__file__).parent / "fixtures").iterdir())
pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


@pytest.fixture
def repo(repo, release):
    repo.commit({"net/client.py": (release / "client.txt").read_bytes()})
    return repo


@pytest.mark.parametrize("source", ["store", "export"])
def test_the_store_and_the_export_open_whole(repo, release, source):
    if source == "store":
        repo.store_dir.mkdir()
        shutil.copy(release / "claims.duckdb", repo.store_dir)
    else:
        repo.memory.import_(release / "claims.jsonl")
    assert {each.id: (each.freshness, each.basis, each.trust) for each in repo.memory.audit().claims} == {
        "claim.file": ("fresh", "unproven", 0.5),
        "claim.todo": ("fresh", "checked", 0.5),
        "claim.timeout": ("fresh", "checked", 1.0),
        "claim.why": ("fresh", "not_code_verified", 0.5),
        "claim.retries": ("fresh", "checked", 0.8),
    }
    dead = [repo.memory.show(f"claim.{name}").reason for name in ("old", "gone", "revoked")]
    assert dead == ["superseded by claim.retries", "Not needed.", "batch mistake was revoked"]
    graph = repo.run("graph", "read", "--json").json
    assert [len(graph[key]) for key in ("components", "flows", "sources", "edges")] == [1, 1, 1, 5]
    assert repo.run("claim", "add", "Again.", "--id", "claim.leak").code == 2

    repo.edit("net/client.py", "@retry(3)", "@retry(8)")
    repo.claim("claim.new", "Written by this release.")
    stale = [id for id, (freshness, _) in repo.verdicts().items() if freshness != "fresh"]
    assert sorted(stale) == ["claim.file", "claim.retries"]


def test_the_captured_baseline_is_judged(repo, release):
    baseline = json.loads((release / "baseline.json").read_text())
    for old, new, status in (("TODO: back off", "Later.", "unchanged"), ("@retry(3)", "@retry(8)", "changed")):
        repo.edit("net/client.py", old, new)
        assert moorline.check(repo.root, {1: baseline})[1].anchors[0].status == status


@pytest.mark.filterwarnings("error")
def test_a_baseline_of_each_language_keeps_its_verdicts(repo, release):
    """Each sample has an edit that the release called fresh, and one that it called content."""
    samples = json.loads((release / "languages.json").read_text("utf-8"))
    expected, found = [], []
    for language, sample in samples.items():
        for right in ("fresh", "content"):
            source = sample["source"]
            for old, new in sample[right]:
                source = source.replace(old, new, 1)
            repo.write({sample["file"]: source})
            verdict = moorline.check(repo.root, {1: sample["baseline"]})[1]
            expected.append((language, right, "checked"))
            found.append((language, verdict.freshness, verdict.basis))
        repo.write({sample["file"]: None})
    assert found == expected


def test_a_program_written_against_it_runs_and_finds_every_field(release, tmp_path):
    done = subprocess.run([sys.executable, "-P", release / "client.py"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    then, now = json.loads((release / "answers.json").read_text()), json.loads(done.stdout)

    # A list may now be empty and an object null, but an object that is there has all the fields that it had.
    fields = [path for path in then if not path.endswith("[]")]
    lost = [path for path in fields if path not in now and "dict" in now.get(path.rpartition(".")[0], ())]
    typed = [path for path in then if path in now and then[path] != ["NoneType"]]
    retyped = [path for path in typed if not set(now[path]) <= {*then[path], "NoneType"}]
    assert (lost, retyped) == ([], [])
