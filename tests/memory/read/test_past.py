"""As-of reads and writes, and triage."""

import shlex

import pytest

from tests.repo import claim
from tests.samples import CLIENT, PARSE


@pytest.fixture
def repo(repo):
    repo.first = repo.commit({"net.py": CLIENT, "text.py": PARSE}, date="2024-01-10T12:00:00Z")
    repo.second = repo.commit({"net.py": CLIENT.replace("return 3", "return 8")}, date="2024-02-10T12:00:00Z")
    repo.third = repo.commit({"text.py": None, "new.py": "NEW = 1\n"}, date="2024-03-10T12:00:00Z")
    repo.apply(
        claim("three", "Three tries.", "net.py#retries"), claim("parse", "Splits.", "text.py#parse"), at="2024-01-10"
    )
    repo.claim("new", "Tries a new thing.", "new.py#NEW")
    return repo


def test_an_old_claim_is_baselined_at_its_own_commit(repo):
    assert (repo.anchor("three").status, repo.anchor("three").commit) == ("changed", repo.second)
    assert (repo.anchor("parse").status, repo.anchor("parse").commit) == ("missing_file", repo.third)


def test_reads_at_a_commit_touch_neither_tree_nor_index_and_leave_later_claims_out(repo):
    repo.write({"net.py": "dirty = 1\n"})
    index = (repo.root / ".git" / "index").read_bytes()
    assert repo.verdicts(at=repo.first) == {"three": ("fresh", "checked"), "parse": ("fresh", "checked")}
    assert repo.memory.audit(at="HEAD~1").counts.out_of_scope == 1
    packet = repo.memory.context("tries", at="2024-02-20")
    assert ([(each.id, each.freshness) for each in packet.claims], packet.as_of) == (
        [("three", "content")],
        repo.second,
    )
    repo.memory.audit()
    assert (repo.read("net.py"), (repo.root / ".git" / "index").read_bytes()) == ("dirty = 1\n", index)


def test_a_claim_on_uncommitted_code_is_later_than_head(repo):
    repo.write({"draft.py": "DRAFT = 1\n"})
    repo.claim("draft", "A draft.", "draft.py#DRAFT")
    assert "draft" not in repo.verdicts(at="HEAD")
    repo.git("commit", "-q", "--allow-empty", "-m", "Unrelated")
    assert "draft" not in repo.verdicts(at="HEAD")
    assert repo.verdicts(at=repo.commit())["draft"] == ("fresh", "checked")


@pytest.mark.parametrize("command", ["graph context tries", "graph audit", "triage"])
def test_before_the_first_commit_reads_warn_and_an_unknown_revision_exits_2(repo, command):
    ran = repo.run(*command.split(), "--at", "2020-01-01", "--json")
    assert "before the first commit" in ran.err and ran.json["as_of"] is None
    assert repo.run(*command.split(), "--at", "no-such-revision").code == 2


def test_before_the_first_commit_writes_refuse(repo):
    assert repo.run("claim", "add", "Early.", "--anchor", "net.py", "--at", "2020-01-01").code == 2


def test_triage_gives_evidence_and_commands_that_settle(repo):
    listed = repo.run("triage", "--json").json
    assert [[each["id"] for each in listed[key]] for key in ("orphans", "changed")] == [["parse"], ["three"]]
    out = repo.run("triage").out
    assert "+    return 8" in out
    commands = [shlex.split(line.split("`")[1])[1:] for line in out.splitlines() if "`moorline " in line]
    for words in commands:
        if words[1:3] in (["confirm", "three"], ["retire", "parse"]):
            assert repo.run(*("Gone." if word == "WHY" else word for word in words)).code == 0
    assert "Nothing needs attention" in repo.run("triage").out


def test_triage_at_a_commit_says_how_to_look_there(repo):
    assert repo.memory.triage(at=repo.second).orphans == ()
    out = repo.run("triage", "--at", repo.second).out
    assert all(each in out for each in (repo.second, "2024-02-10", "git show", "git worktree add", "not yet dead"))
