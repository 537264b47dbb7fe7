"""What users stored with a release opens whole in this one. The fixtures are never regenerated."""

import json
import shutil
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
