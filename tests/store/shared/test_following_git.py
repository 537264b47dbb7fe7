"""A shared memory is what the worktree's `.claims/` holds, whatever git has done to that."""

import json
import os
import shutil
import time
from pathlib import Path

import pytest

from moorline.memory import workspace
from moorline.store.shared import files, sync
from tests.repo import Repo, claim
from tests.samples import CLIENT

EIGHT = CLIENT.replace("return 3", "return 8")


def live(repo, **options):
    return sorted(repo.verdicts(**options))


def test_a_clone_has_the_memory_and_reads_leave_it_clean(other):
    assert other.verdicts() == {"tries": ("fresh", "checked")}
    for read in ("graph context tries", "graph read", "triage", "status", "batch list", "doctor", "catch-up"):
        assert other.run(*read.split()).code == 0
    assert other.run("maintain", "--dry-run").code == other.run("watch", "--once").code == 0
    assert other.git("status", "--porcelain", "--ignored") == ""
    assert not (other.store_dir / "claims.duckdb").exists()


def test_each_write_is_a_new_readable_file_without_source_or_secret(repo):
    repo.edit("net.py", "return 3", "return 8")
    writes = [
        lambda: repo.memory.confirm("tries", repo.memory.show("tries").review_token),
        lambda: repo.memory.revise("tries", 'Eight tries, with password="hunter2hunter2".'),
        lambda: repo.run("claim", "add", "The timeout is 30.", "--anchor", "net.py#TIMEOUT", "--id", "timeout"),
        lambda: repo.memory.retire("timeout", "Obvious."),
    ]
    for write in writes:
        before = repo.claim_files()
        write()
        assert before.items() < repo.claim_files().items() and len(repo.claim_files()) == len(before) + 1
    everything = "".join(repo.claim_files().values())
    assert '\n      "text": "The timeout is 30.",\n' in everything
    assert not any(text in everything for text in ("return 3", "return 8", "= 30", "hunter2"))
    assert {json.loads(text)["author"] for text in repo.claim_files().values()} == {"First Author"}


def test_a_branch_keeps_its_writes_until_it_is_merged_and_a_revert_undoes_them(repo):
    repo.git("switch", "-qc", "feature")
    repo.claim("new", "Added on a branch.")
    repo.memory.retire("tries", "Retired on a branch.")
    work = repo.commit()
    repo.git("switch", "-q", "main")
    assert (live(repo), live(repo, at="feature")) == (["tries"], ["new"])
    repo.git("merge", "-q", "feature")
    assert (live(repo), live(repo, at="HEAD~1")) == (["new"], ["tries"])
    assert [each.id for each in repo.memory.context("tries", at="HEAD~1").claims] == ["tries"]
    repo.git("revert", "--no-edit", work)
    assert live(repo) == ["tries"]


def test_two_worktrees_each_see_their_own(repo, tmp_path):
    repo.git("worktree", "add", "-q", tmp_path / "linked")
    linked = Repo(tmp_path / "linked")
    linked.claim("theirs", "In the linked one.")
    repo.memory.retire("tries", "In the main one.")
    assert (live(repo), live(linked)) == ([], ["theirs", "tries"])
    repo.git("worktree", "remove", "--force", linked.root)
    repo.claim("later", "After it has gone.")
    assert [index.name for index in repo.store_dir.glob("shared/*")] == ["main"]


def test_a_server_sees_a_pull_at_once_in_a_folder_too_large_to_look_through(repo, other, monkeypatch):
    monkeypatch.setattr(files, "_FEW_FILES", 0)
    monkeypatch.setattr(files, "_TRUSTED_SECONDS", 3600)
    os.utime(other.root / ".claims", (0, 0))
    assert live(other) == ["tries"]
    repo.claim("new", "From a teammate.")
    other.pull(repo)
    assert live(other) == ["new", "tries"]


def test_ranges_and_dependencies_travel(repo, other):
    repo.commit({"limits.py": "MOST = 3\n", "use.py": "from limits import MOST\n\n\ndef most():\n    return MOST\n"})
    repo.claim("range", "Three tries.", {"file": "net.py", "start_line": 4, "end_line": 5})
    repo.claim("leans", "At most 3.", "use.py#most")
    other.pull(repo)
    for clone in (repo, other):
        clone.write({"net.py": "# Moved down.\n" + EIGHT, "limits.py": "MOST = 8\n"})
    ours, theirs = (clone.memory.audit().to_dict()["claims"] for clone in (repo, other))
    assert ours == theirs and "+    return 8" in theirs[1]["anchors"][0]["diff"]
    assert "+MOST = 8" in theirs[2]["dependencies"][0]["diff"]


def test_a_switch_reads_only_the_files_that_differ(repo, monkeypatch):
    for number in range(5):
        repo.claim(f"c{number}", f"Number {number}.")
    repo.commit()
    repo.git("switch", "-qc", "feature")
    repo.claim("new", "Added on a branch.")
    repo.commit()
    parsed = []
    read_file = sync.read_file
    monkeypatch.setattr(sync, "read_file", lambda data, fields: parsed.append(data) or read_file(data, fields))
    for branch, count in (("main", 6), ("feature", 7)):
        repo.git("switch", "-q", branch)
        assert len(live(repo)) == count
    assert len(live(repo, at="main")) == 6 and len(parsed) == 1


def test_a_query_works_after_a_switch_that_only_takes_claims_away(repo):
    claims = [claim(f"c{number}", f"Retry number {number}.") | {"about": ["net"]} for number in range(40)]
    repo.memory.apply({"title": "Many", "creates": {"components": [{"id": "net", "name": "Net"}], "claims": claims}})
    repo.commit()
    repo.git("switch", "-qc", "feature")
    repo.claim("new", "Retry on a branch.")
    repo.commit()
    shutil.rmtree(repo.root / ".git" / "moorline")
    assert "new" in live(repo)
    repo.git("switch", "-q", "main")
    found = {each.id for each in repo.memory.context("retry", limit=50).claims}
    assert "c1" in found and "new" not in found


def test_a_picked_revision_stands_without_the_claim_that_it_replaced(repo):
    repo.git("switch", "-qc", "feature")
    repo.claim("first", "One wording.")
    repo.commit()
    [revised] = repo.memory.revise("first", "Another wording.").claims
    picked = repo.commit()
    repo.git("switch", "-q", "main")
    repo.git("cherry-pick", picked)
    assert live(repo) == [revised.id, "tries"]
    repo.git("merge", "-q", "--no-edit", "feature")
    assert live(repo) == [revised.id, "tries"] and repo.memory.show("first").state == "superseded"


def test_a_branch_from_before_sharing_says_where_the_memory_is_and_adds_to_it(repo):
    repo.git("switch", "-qc", "old", "HEAD~1")
    assert "shared in .claims/ on main" in repo.memory.context("tries").to_markdown()
    assert live(repo, at="main") == ["tries"]
    repo.claim("new", "Added on an old branch.")
    repo.commit()
    repo.git("switch", "-q", "main")
    assert live(repo) == ["tries"]
    repo.git("merge", "-q", "--no-edit", "old")
    assert live(repo) == ["new", "tries"]


def test_the_store_is_only_an_index(repo):
    before = repo.memory.audit().to_dict()
    [index] = repo.store_dir.glob("shared/main/*.sqlite")
    index.write_bytes(b"rubbish" * 1000)
    repo.claim("new", "After the damage.")
    assert live(repo) == ["new", "tries"]
    repo.git("clean", "-qfd")
    shutil.rmtree(repo.store_dir)
    assert Repo(repo.root).memory.audit().to_dict() == before


def test_a_read_only_git_folder_serves_reads_and_writes(other, monkeypatch):
    other.verdicts()
    access = os.access
    monkeypatch.setattr(os, "access", lambda path, mode: ".git" not in Path(path).parts and access(path, mode))
    before = sorted(other.store_dir.glob("shared/**/*"))
    other.claim("new", "From a sandbox.")
    assert live(other) == ["new", "tries"] and sorted(other.store_dir.glob("shared/**/*")) == before


def test_a_large_write_is_a_folder_of_small_files(repo, other):
    claims = [claim(f"c{n}", f"Number {n} " + "is long " * 200, about="k") for n in range(100)]
    repo.apply(*claims, components=[{"id": "k", "name": "K"}])
    other.pull(repo)
    assert len(other.claim_files()) > 3 and max(map(len, other.claim_files().values())) < 64 * 1024
    assert [len(each.about) for each in other.memory.audit().claims] == [0] + [1] * 100


def test_files_with_windows_line_ends_and_a_mark_are_the_same(other):
    other.write({name: text.replace("\n", "\r\n").encode("utf-8-sig") for name, text in other.claim_files().items()})
    assert other.verdicts() == {"tries": ("fresh", "checked")} and not other.memory.audit().warnings


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"records": [', "<<<<<<< HEAD", "malformed"),
        ('"version": 1', '"version": 2', "newer release"),
        ('"file": "net.py", "symbol"', '"file": "../net.py", "symbol"', "leaves the repository"),
        ('"baselines": [', '"baselines": [null, ', "do not match the anchors"),
        ('"text": "Bad."', '"text": ' + "[" * 5000 + "]" * 5000, ""),
        ('"at": "2', '"at": "x', "expected a time"),
        ('"claim": "bad"', '"claim": "bad", "of": 7', "list of times"),
    ],
    ids=range(7),
)
def test_a_damaged_file_is_named_and_skipped(repo, old, new, cause):
    repo.claim("bad", "Bad.", "net.py#TIMEOUT")
    [name] = [name for name in repo.claim_files() if "bad" in name.split("-")]
    repo.edit(name, old, new)
    assert live(repo) == ["tries"]
    for read in ("graph context tries", "graph audit", "triage", "doctor"):
        ran = repo.run(*read.split())
        assert ran.code == 0 and name in ran.out + ran.err and cause in ran.out + ran.err
    repo.edit(name, new, old)
    assert live(repo) == ["bad", "tries"] and not repo.memory.audit().warnings


def test_links_and_pipes_are_not_followed(repo, tmp_path):
    repo.claim("outside", "Kept outside.")
    [name] = [name for name in repo.claim_files() if "outside" in name]
    (repo.root / name).rename(tmp_path / "outside.json")
    (repo.root / name).symlink_to(tmp_path / "outside.json")
    os.mkfifo(repo.root / ".claims" / "pipe.json")
    assert live(repo) == ["tries"]
    assert ["not a regular file" in warning for warning in repo.memory.audit().warnings] == [True, True]


def test_what_a_later_release_added_is_passed_over(repo):
    [name] = repo.claim_files()
    repo.edit(name, '"type": "claim",', '"type": "claim", "weight": 2,')
    repo.edit(name, '"records": [', '"mood": "good", "records": [{"type": "census", "claims": 1},')
    assert repo.verdicts() == {"tries": ("fresh", "checked")}
    assert '"weight":2' in repo.spawn("graph", "export", "-").out


def test_a_quote_is_not_found_again_in_the_claims_own_file(repo):
    repo.claim("quoted", "The timeout is 30.", {"file": "net.py", "quote": "TIMEOUT = 30"})
    repo.edit("net.py", "TIMEOUT = 30\n", "")
    for _ in range(2):
        found = repo.anchor("quoted")
        assert (found.status, found.moved_to) == ("missing_symbol", None)
        repo.commit()


def test_the_author_gets_a_diff_of_code_that_was_never_committed(repo):
    repo.write({"net.py": EIGHT})
    repo.claim("eight", "Eight tries.", "net.py#retries")
    repo.edit("net.py", "return 8", "return 9")
    assert "-    return 8\n+    return 9" in repo.anchor("eight").diff


@pytest.mark.parametrize("edited_before_the_commit", [False, True])
@pytest.mark.parametrize("merge", ["merge", "squash", "rebase"])
def test_a_teammate_gets_the_diff_from_git_however_the_branch_was_merged(
    repo, tmp_path, merge, edited_before_the_commit
):
    repo.git("switch", "-qc", "feature")
    repo.commit({"notes.txt": "Begun."})
    repo.write({"net.py": EIGHT})
    repo.claim("eight", "Eight tries.", "net.py#retries")
    if edited_before_the_commit:
        repo.write({"net.py": EIGHT + "\n\nLATER = 1\n"})
    repo.commit()
    repo.git("switch", "-q", "main")
    repo.commit({"other.txt": "Meanwhile."})
    if merge == "rebase":
        repo.git("rebase", "-q", "main", "feature")
        repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--no-edit", *(["--squash"] if merge == "squash" else []), "feature")
    repo.commit()
    repo.git("branch", "-qD", "feature")
    repo.edit("net.py", "return 8", "return 9")
    cause = repo.commit()
    repo.commit({"other.txt": "Afterwards."})
    found = repo.clone(tmp_path / "teammate").anchor("eight")
    assert "-    return 8\n+    return 9" in found.diff and found.commit == cause


def test_the_first_query_of_a_clone_does_without_vectors_and_says_so(model, other):
    first, second = (other.memory.context("how often are requests tried") for _ in range(2))
    assert (first.embedder, second.embedder) == ("none", "onnx")
    assert first.claims[0].id == "tries" and "BM25 alone" in first.notes[0] and not second.notes


def test_many_vectors_are_computed_in_the_background(model, other, monkeypatch):
    monkeypatch.setattr(workspace, "_MOST_EMBEDDED_WHILE_WAITING", 0)
    assert other.memory.context("tries").embedder == "none"
    deadline = time.monotonic() + 120
    while other.memory.context("tries").embedder == "none":
        assert time.monotonic() < deadline
        time.sleep(1)
