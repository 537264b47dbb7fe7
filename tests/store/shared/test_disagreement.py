"""What two clones wrote without knowing of each other survives the merge, and is shown until it is settled."""

import re
import shlex

import pytest

from tests.repo import claim


def texts(repo):
    return sorted(each.text for each in repo.memory.audit().claims)


def offered(repo, label):
    """The command that triage gives under this label."""
    return shlex.split(re.search(rf"- {label}.*`moorline (.*)`", repo.run("triage").out)[1])


def revise_differently(repo, other):
    repo.memory.revise("tries", "Ours says five tries.")
    other.memory.revise("tries", "Theirs says eight tries.")


def use_one_id(repo, other):
    repo.memory.retire("tries", "Not needed.")
    repo.claim("db", "Ours says five tries.")
    other.claim("db", "Theirs says eight tries.")


@pytest.mark.parametrize("disagree", [revise_differently, use_one_id])
@pytest.mark.parametrize(("label", "left"), [("Keep the first", 1), ("Keep the second", 1), ("Keep both", 2)])
def test_both_survive_and_one_command_settles_them(repo, other, disagree, label, left):
    disagree(repo, other)
    repo.pull(other)
    assert texts(repo) == ["Ours says five tries.", "Theirs says eight tries."]
    [conflict] = repo.memory.triage().conflicts
    assert (conflict.author, conflict.other_author) == ("First Author", "Second Author")
    packet = repo.memory.context("ours five", limit=1)
    assert packet.claims[0].conflicts[0].id == conflict.other and conflict.other_text in packet.to_markdown()

    assert repo.run(*offered(repo, label)).code == 0
    other.pull(repo)
    assert len(texts(other)) == left and (conflict.text in texts(other)) == (label != "Keep the second")
    assert not other.memory.triage().conflicts


@pytest.mark.parametrize("disagree", [revise_differently, use_one_id])
def test_two_people_who_settle_it_in_opposite_ways_leave_one(repo, other, disagree):
    disagree(repo, other)
    repo.pull(other)
    other.pull(repo)
    repo.run(*offered(repo, "Keep the first"))
    other.run(*offered(other, "Keep the second"))
    repo.pull(other)
    assert texts(repo) == ["Theirs says eight tries."] or texts(repo) == ["Ours says five tries."]


def test_a_further_revision_inherits_the_conflict(repo, other):
    revise_differently(repo, other)
    repo.memory.revise(repo.memory.audit().claims[0].id, "Ours says six tries.")
    repo.pull(other)
    [conflict] = repo.memory.triage().conflicts
    assert {conflict.text, conflict.other_text} == {"Ours says six tries.", "Theirs says eight tries."}


def test_neither_the_same_revision_twice_nor_a_split_is_a_conflict(repo, other):
    for clone in (repo, other):
        [revised] = clone.memory.revise("tries", "Five tries.").claims
    repo.pull(other)
    assert texts(repo) == ["Five tries."]
    repo.apply(claim("a", "Five.", supersedes=revised.id), claim("b", "Tries.", supersedes=revised.id))
    assert not repo.memory.triage().conflicts


@pytest.mark.parametrize("dropping", [["retire", "db", "--reason", "Gone."], ["purge", "db"]])
def test_what_befalls_one_claim_spares_its_namesake(repo, other, dropping):
    repo.claim("db", "Ours.", "net.py#retries", "net.py#TIMEOUT")
    other.claim("db", "Theirs.", "net.py#retries")
    other.run("claim", "approve", "db")
    repo.run("claim", *dropping)
    repo.pull(other)
    assert {each.text: each.trust for each in repo.memory.audit().claims if each.id != "tries"} == {"Theirs.": 1.0}
    assert not repo.memory.audit().warnings


def test_a_namesake_can_be_purged_by_the_id_that_it_goes_by(repo, other):
    use_one_id(repo, other)
    repo.pull(other)
    assert repo.run("claim", "purge", repo.memory.triage().conflicts[0].other).code == 0
    assert texts(repo) == ["Ours says five tries."] and "Theirs" not in "".join(repo.claim_files().values())


def test_a_revoke_spares_a_teammates_batch_of_that_name(repo, other):
    repo.apply(claim("one", "Ours."), batch="notes")
    other.apply(claim("two", "Theirs."), batch="notes")
    repo.pull(other)
    repo.run("batch", "revoke", "notes")
    assert sorted(repo.verdicts()) == ["tries", "two"]


def test_two_clones_that_each_drop_one_of_a_pair_keep_one(repo, other):
    repo.apply(claim("a", "Deploys need approval."), claim("b", "Deploys need approval."))
    other.pull(repo)
    repo.run("maintain")
    other.memory.retire("a", "duplicate of b")
    repo.pull(other)
    assert texts(repo).count("Deploys need approval.") == 1


def test_claims_that_supersede_each_other_leave_one(repo, other):
    repo.apply(claim("a", "A."), claim("b", "B."))
    other.pull(repo)
    repo.apply(edges=[{"kind": "supersedes", "from": "a", "to": "b"}])
    other.apply(edges=[{"kind": "supersedes", "from": "b", "to": "a"}])
    repo.pull(other)
    assert sorted(repo.verdicts()) == ["a", "tries"]
