"""What one clone does to its notes takes none of another's, and no output replaces what is not ours."""

import json

import pytest

import moorline
from moorline.memory.write import revise
from tests.repo import Repo, claim

DEPLOYS = "Deploys need approval."


@pytest.fixture
def other(tmp_path):
    return Repo.create(tmp_path / "other")


def send(source, target):
    file = source.root / "out.jsonl"
    file.unlink(missing_ok=True)
    source.memory.export(file)
    return target.memory.import_(file)


def exchange(one, other):
    send(one, other)
    send(other, one)
    assert one.verdicts().keys() == other.verdicts().keys()
    return sorted(one.verdicts())


@pytest.mark.parametrize("merged_first", [False, True])
def test_a_revoke_spares_another_clones_batch_of_that_name(repo, other, merged_first):
    repo.apply(claim("one", "Ours."), batch="notes")
    other.apply(claim("two", "Theirs."), batch="notes")
    if merged_first:
        exchange(repo, other)
    assert ("Someone else" in repo.run("batch", "revoke", "notes").err) == merged_first
    assert exchange(repo, other) == ["two"]
    assert "already" in repo.run("batch", "revoke", "notes").out


def test_a_teammates_batch_can_be_revoked(repo, other):
    other.apply(claim("two", "Theirs."), batch="notes")
    send(other, repo)
    repo.run("batch", "revoke", "notes")
    assert exchange(repo, other) == []


def test_a_revoke_by_the_first_release_spares_it_too(repo, other):
    repo.apply(claim("one", "Ours."), batch="notes")
    other.apply(claim("two", "Theirs."), batch="notes")
    repo.run("batch", "revoke", "notes")
    lines = map(json.loads, repo.spawn("graph", "export", "-").out.splitlines())
    other.write({"old.jsonl": "\n".join(json.dumps({k: v for k, v in line.items() if k != "tags"}) for line in lines)})
    assert [bool(other.memory.import_(other.root / "old.jsonl").records) for _ in range(2)] == [True, False]
    assert list(other.verdicts()) == ["two"]


def test_a_purge_spares_another_clones_claim_of_that_id(repo, other, tmp_path):
    third = Repo.create(tmp_path / "third")
    repo.claim("claim.db", "Leaked thing.")
    send(repo, third)
    third.run("claim", "approve", "claim.db")
    repo.run("claim", "purge", "claim.db")
    other.claim("claim.db", "Unrelated.")
    assert exchange(repo, other) == exchange(third, other) == ["claim.db"]
    for clone in (repo, other, third):
        assert (clone.memory.show("claim.db").text, clone.memory.show("claim.db").trust) == ("Unrelated.", 0.5)
        assert b"Leaked" not in (clone.store_dir / "claims.duckdb").read_bytes()


def test_purged_text_that_a_merge_brought_back_is_named_and_removed(repo):
    file = repo.root / "claims.jsonl"
    repo.claim("leak", "Leaked thing.")
    repo.memory.export(file)
    before = file.read_text()
    repo.run("claim", "purge", "leak")
    repo.memory.export(file)
    file.write_text(before + file.read_text())
    assert "still holds the text of 1 purged claim" in repo.memory.import_(file).warnings[0]
    repo.memory.export(file)
    assert "Leaked" not in file.read_text()


@pytest.mark.parametrize(
    "ours",
    [["maintain"], ["claim", "retire", "b", "--reason", "duplicate of a"], ["claim", "retire", "b", "--reason", "dup"]],
)
@pytest.mark.parametrize("reason", ["duplicate of b", "Said twice."])
def test_two_clones_that_each_drop_one_of_a_pair_keep_one(repo, other, ours, reason):
    repo.claim("a", DEPLOYS)
    repo.claim("b", DEPLOYS)
    send(repo, other)
    repo.run(*ours)
    other.memory.retire("a", reason)
    assert "is live again" in send(other, repo).warnings[0]
    [survivor] = exchange(repo, other)
    repo.memory.retire(survivor, "Obsolete, like b")
    assert exchange(repo, other) == []


def test_both_of_a_pair_can_be_retired_at_once(repo, other):
    repo.apply(claim("a", DEPLOYS), claim("b", DEPLOYS))
    repo.memory.settle([{"id": id, "action": "retire", "reason": "Obsolete."} for id in "ab"])
    assert exchange(repo, other) == []


def test_a_revoke_names_what_a_later_batch_relied_on(repo):
    shared = {"components": [{"id": "k", "name": "K"}]}
    repo.apply(claim("x", "One.", about="k"), **shared, batch="b1")
    repo.apply(claim("x", "One.", about="k"), claim("y", "Two.", about="k"), **shared, batch="b2")
    assert "still link to k. To keep any of what was revoked (k, x)" in repo.run("batch", "revoke", "b1").err


def test_of_two_racing_revisions_the_second_is_refused(repo, monkeypatch):
    repo.claim("c", "Three tries.")
    apply = revise.apply

    def overtaken(*arguments):
        monkeypatch.setattr(revise, "apply", apply)
        repo.memory.revise("c", "Five tries.")
        return apply(*arguments)

    monkeypatch.setattr(revise, "apply", overtaken)
    with pytest.raises(moorline.InputError, match='"c" is no longer live: superseded by'):
        repo.memory.revise("c", "Eight tries.")
    assert [each.text for each in repo.memory.audit().claims] == ["Five tries."]


def test_the_review_page_replaces_only_a_review_page(repo):
    repo.write({"a.py": "x = 1\n", "index.html": "<!doctype html>\n<title>Shop</title>"})
    repo.claim("c", "Three tries.")
    for out in ("a.py", "index.html", ".git/moorline/claims.duckdb"):
        before = (repo.root / out).read_bytes()
        assert "will not overwrite" in repo.run("graph", "view", "--no-open", "--out", out).err
        assert (repo.root / out).read_bytes() == before
    assert [repo.run("graph", "view", "--no-open", "--out", "page.html").code for _ in range(2)] == [0, 0]


def test_git_init_keeps_the_store_and_commits_none_of_it(tmp_path):
    project = Repo(tmp_path / "plain")
    project.write({"a.py": "def f():\n    return 1\n"})
    project.claim("before", "It gives one.", "a.py#f")
    project.git("init", "-q")
    project.commit()
    assert project.git("ls-files") == "a.py"
    project.run("claim", "add", "By a command.", "--id", "command")
    project.claim("server", "By a server that was open all along.")
    assert list(project.verdicts()) == ["before", "command", "server"]


def test_a_memory_whose_repository_was_renamed_says_so(repo, tmp_path):
    repo.claim("c", "Three tries.")
    repo.root.rename(tmp_path / "renamed")
    for use in (lambda: repo.claim("ghost", "Lost."), lambda: repo.memory.context("tries")):
        with pytest.raises(moorline.StoreError, match="has been moved"):
            use()
    assert not repo.root.exists()
