"""What `share` moves, what stays private, and what a purge removes."""

import shutil
from pathlib import Path

import pytest

from tests.repo import Repo, claim

RELEASED = Path(__file__).parents[2] / "fixtures" / "v1"


def everything_in(*folders):
    return b"".join(path.read_bytes() for folder in folders for path in folder.glob("**/*") if path.is_file())


def test_a_store_of_the_first_release_is_shared_whole(tmp_path):
    repo = Repo.create(tmp_path / "released")
    repo.commit({"net/client.py": (RELEASED / "client.txt").read_bytes()})
    repo.store_dir.mkdir()
    shutil.copy(RELEASED / "claims.duckdb", repo.store_dir)

    def seen(clone):
        dead = [clone.memory.show(f"claim.{name}").to_dict()["reason"] for name in ("old", "gone", "revoked")]
        return clone.run("graph", "read", "--json").json, clone.verdicts(), dead, clone.run("batch", "list").out

    before = seen(repo)
    assert "git add :/.claims" in repo.run("share").out
    repo.commit()
    assert seen(repo) == seen(repo.clone(tmp_path / "clone")) == before
    assert repo.run("share", "--json").json["files"] == 0 and repo.git("status", "--porcelain") == ""


def test_a_teammates_own_store_is_seen_until_they_share_it_too(repo, other, tmp_path):
    other.git("reset", "-q", "--hard", "HEAD~1")
    shutil.rmtree(other.store_dir, ignore_errors=True)
    other.git("remote", "remove", "origin")
    repo.memory.export(tmp_path / "old.jsonl")
    other.memory.import_(tmp_path / "old.jsonl")
    other.claim("own", "Never exported.")
    other.pull(repo)
    other.run("claim", "approve", "own")
    assert sorted(other.verdicts()) == ["own", "tries"] and "moorline share" in other.run("doctor").out
    assert other.run("share", "--json").json["files"] == 2
    repo.pull(other)
    assert repo.memory.show("own").trust == 1.0 and len(repo.memory.show("tries").history) == 2


def test_files_that_are_lost_before_their_commit_can_be_had_back(tmp_path):
    repo = Repo.create(tmp_path / "hasty")
    repo.claim("c", "Three tries.")
    repo.run("share")
    repo.git("clean", "-qfd")
    backup = repo.store_dir / "before-sharing.jsonl"
    assert str(backup) in repo.memory.context("tries").notes[-1]
    assert repo.memory.import_(backup).claims == 1


def test_share_refuses_a_folder_that_is_not_ours_and_warns_of_one_that_git_ignores(tmp_path):
    repo = Repo.create(tmp_path / "insurer")
    repo.commit({".claims/rates.json": "{}"})
    repo.claim("c", "Three tries.")
    assert "used for something else" in repo.run("share").err and list(repo.claim_files()) == [".claims/rates.json"]
    shutil.rmtree(repo.root / ".claims")
    repo.commit({".gitignore": ".c*\n"})
    assert "Git ignores .claims/" in repo.run("share").err


@pytest.mark.parametrize("shared_first", [True, False])
def test_a_private_claim_and_all_that_names_it_stay_in_the_clone(repo, other, shared_first):
    if not shared_first:
        repo = Repo.create(repo.root.parent / "unshared")
        repo.claim("tries", "Three tries.")
    repo.run("claim", "add", "Hush, a first wording.", "--id", "hush", "--private")
    [revised] = repo.memory.revise("hush", "Hush, a second wording.").claims
    repo.run("claim", "approve", revised.id)
    repo.claim("open", "For everyone.", because=revised.id)
    repo.memory.retire("tries", "Not needed.")
    assert repo.run("share", "--json").json["private"] == 1
    assert sorted(repo.verdicts()) == [revised.id, "open"]
    public = "".join(repo.claim_files().values()) + repo.spawn("graph", "export", "-").out
    assert "hush" not in public.lower() and "For everyone." in public


def test_an_import_lands_in_the_folder(repo, other, tmp_path):
    source = Repo.create(tmp_path / "source")
    source.claim("old", "One wording.")
    source.claim("new", "Another wording.", supersedes="old")
    source.memory.export(tmp_path / "source.jsonl")
    for clone in (repo, other):
        assert [bool(clone.memory.import_(tmp_path / "source.jsonl").records) for _ in range(2)] == [True, False]
    repo.pull(other)
    assert sorted(repo.verdicts()) == ["new", "tries"] and len(repo.memory.show("old").history) == 2


def test_a_purge_removes_the_text_and_says_that_history_has_it(repo, other):
    repo.memory.apply({"title": "Leaked", "creates": {"claims": [claim("leak", "Leaked."), claim("kept", "Kept.")]}})
    repo.run("claim", "approve", "leak")
    other.pull(repo)
    assert "leak" in other.verdicts()
    assert "git's history still has it" in repo.run("claim", "purge", "leak").err
    other.pull(repo)
    for clone in (repo, other):
        assert sorted(clone.verdicts()) == ["kept", "tries"]
        assert b"leak" not in everything_in(clone.root / ".claims", clone.store_dir).lower()
        assert "leak" not in " ".join(clone.claim_files())


def test_purges_of_neighbouring_claims_merge(repo, other):
    repo.apply(*(claim(name, f"Text {name}.", "net.py#retries") for name in "abc"))
    other.pull(repo)
    repo.run("claim", "purge", "a")
    other.run("claim", "purge", "b")
    repo.pull(other)
    assert sorted(repo.verdicts()) == ["c", "tries"] and not repo.memory.audit().warnings


def test_two_clones_that_each_reword_and_purge_one_claim_merge(repo, other):
    for clone, text in ((repo, "Tried thrice."), (other, "Three tries.")):
        clone.memory.revise("tries", text)
        clone.run("claim", "purge", "tries")
    repo.pull(other)
    assert sorted(each.text for each in repo.memory.audit().claims) == ["Three tries.", "Tried thrice."]


def test_a_purged_claim_that_a_merge_brings_back_is_void_and_named(repo):
    repo.git("switch", "-qc", "feature")
    repo.claim("leak", "Leaked.")
    repo.commit()
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--squash", "feature")
    repo.commit(message="Squashed")
    repo.run("claim", "purge", "leak")
    repo.commit()
    repo.git("merge", "-q", "--no-edit", "feature")
    assert list(repo.verdicts()) == ["tries"] and "A purged claim is still in" in repo.memory.audit().warnings[0]
    repo.run("share")
    assert "Leaked" not in "".join(repo.claim_files().values()) and not repo.memory.audit().warnings


def test_an_export_that_was_never_imported_is_pointed_to(tmp_path):
    author = Repo.create(tmp_path / "author")
    author.claim("c", "Three tries.")
    author.memory.export(author.root / "notes" / "team.jsonl")
    author.commit({"data.jsonl": '{"format": "other"}\n'})
    clone = author.clone(tmp_path / "clone")
    advice = "moorline graph import notes/team.jsonl"
    assert advice in clone.run("graph", "context", "tries").out and advice in clone.run("doctor").out
    clone.run(*advice.split()[1:])
    assert advice not in clone.run("doctor").out
