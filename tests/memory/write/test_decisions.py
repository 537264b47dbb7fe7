"""Many decisions in one call, re-anchoring, and the placeholders of our own commands."""

import json
import shlex

import pytest

from moorline import InputError
from moorline.base.caller import Caller, Cancelled
from moorline.base.locks import Busy
from moorline.memory.workspace import Workspace
from moorline.results.render.worklist import settling_commands
from tests.repo import anchor, claim
from tests.samples import CLIENT


@pytest.fixture
def repo(repo):
    repo.commit({"net.py": CLIENT})
    repo.apply(
        claim("retried", "Requests are retried.", "net.py#retries"),
        claim("three", "Requests are tried three times.", "net.py#retries", because="few"),
        claim("few", "Fewer than five tries are made.", "net.py#retries"),
    )
    repo.edit("net.py", "return 3", "return 8")
    return repo


def decision(repo, id, action, **fields):
    return {"id": id, "action": action, "seen": repo.memory.show(id).review_token} | fields


def three_decisions(repo):
    return [
        decision(repo, "retried", "confirm"),
        decision(repo, "three", "revise", text="Requests are tried eight times."),
        decision(repo, "few", "retire", reason="No longer so."),
    ]


def outcomes(result):
    return [each.outcome for each in result.decisions]


def test_one_call_is_one_batch_which_can_be_undone_and_decided_again(repo):
    before, decisions = repo.verdicts(), three_decisions(repo)
    for _ in range(2):
        result = repo.memory.settle(decisions)
        assert outcomes(result) == ["settled"] * 3
        assert repo.verdicts() == dict.fromkeys(["retried", result.decisions[1].new_id], ("fresh", "checked"))
        assert repo.run("batch", "revoke", result.batch).code == 0
        assert repo.verdicts() == before


def test_a_call_that_is_sent_again_adds_no_claim(repo):
    decisions = three_decisions(repo)
    repo.memory.settle(decisions)
    after = repo.verdicts()
    assert outcomes(repo.memory.settle(decisions))[1:] == ["unchanged"] * 2
    assert repo.verdicts() == after


def test_linked_claims_are_revised_together(repo):
    revisions = [decision(repo, id, "revise", text=f"Eight tries, not {id}.") for id in ("three", "few")]
    assert outcomes(repo.memory.settle(revisions)) == ["settled"] * 2


def test_a_decision_on_code_that_changed_again_comes_back_with_the_new_evidence(repo):
    decisions = three_decisions(repo)
    repo.edit("net.py", "return 8", "return 9")
    result = repo.memory.settle(decisions)
    assert (outcomes(result), result.batch) == (["refused"] * 3, None)
    current = result.decisions[0].current
    assert "return 9" in current.anchors[0].diff
    assert outcomes(repo.memory.settle([decisions[0] | {"seen": current.review_token}])) == ["settled"]


def test_a_refusal_leaves_the_other_decisions_standing(repo):
    decisions = [
        decision(repo, "retried", "confirm"),
        decision(repo, "three", "revise", anchors=["net.py#retrys"]),
        decision(repo, "few", "revise", text="Eight tries are made."),
        {"id": "nothing", "action": "retire", "reason": "Gone."},
    ]
    ran = repo.spawn("claim", "settle", "-", stdin=b"\xef\xbb\xbf" + json.dumps(decisions).encode())
    assert ran.code == 1 and "Settled 2 of 4" in ran.out and 'Did you mean "retries"?' in ran.out
    assert sorted(freshness for freshness, _ in repo.verdicts().values()) == ["content", "fresh", "fresh"]


@pytest.mark.parametrize(
    ("faulty", "advice"),
    [
        ({"id": "few", "action": "confirm"}, r"decisions\[1\].seen: is required"),
        ({"id": "few", "action": "confrim"}, 'Did you mean "confirm"'),
        ({"id": "few", "action": "confirm", "seen": "0", "text": "New."}, 'belongs to "revise"'),
        ({"id": "few", "action": "retire"}, "reason: is required"),
        ({"id": "retried", "action": "retire", "reason": "Gone."}, "decided 2 times"),
        ("few", r"decisions\[1\]"),
    ],
)
def test_a_malformed_decision_refuses_the_whole_call(repo, faulty, advice):
    with pytest.raises(InputError, match=advice):
        repo.memory.settle([decision(repo, "retried", "confirm"), faulty])
    assert repo.verdicts()["retried"] == ("content", "checked")


@pytest.mark.parametrize("anchors", [["net.py#retries", "net.py#TIMEOUT"], ["net.py"]])
def test_keeping_the_words_and_changed_code_takes_the_token(repo, anchors):
    anchors = [anchor(each) for each in anchors]
    for text in (None, "Requests are  tried three times."):
        with pytest.raises(InputError, match="needs `seen`"):
            repo.memory.revise("three", text, anchors=anchors)
    with pytest.raises(InputError, match="not the review token"):
        repo.memory.revise("three", anchors=anchors, seen="00000000")
    assert repo.memory.revise("three", anchors=anchors, seen=repo.memory.show("three").review_token).batch


def test_leaving_the_changed_code_behind_takes_no_token(repo):
    assert repo.run("claim", "revise", "retried", "--anchor", "net.py#TIMEOUT").code == 0


def test_our_own_placeholders_are_refused(repo):
    repo.claim("gone", "The timeout is fixed.", "net.py#TIMEOUT")
    repo.write({"net.py": "def retries():\n    return 8\n"})
    before = repo.verdicts()
    printed = settling_commands(repo.memory.show("three")) | settling_commands(repo.memory.show("gone"))
    del printed["Still true"]
    typed = ['claim revise three "TEXT"', "claim confirm three --seen TOKEN", 'claim add "TEXT"']
    for command in [*(line.removeprefix("moorline ") for line in printed.values()), *typed]:
        ran = repo.run(*shlex.split(command))
        assert ran.code == 2 and "is a placeholder" in ran.err, command
    assert outcomes(repo.memory.settle([decision(repo, "three", "revise", text="NEW TEXT")])) == ["refused"]
    assert repo.verdicts() == before


def test_a_caller_that_has_gone_or_will_not_wait_stores_nothing(repo):
    gone = Caller()
    gone.cancel()
    with gone.served(), pytest.raises(Cancelled):
        repo.memory.retire("few", "Gone.")
    with Workspace(repo.root).ledger.lock("another writer"), Caller(patience=0).served(), pytest.raises(Busy):
        repo.memory.retire("few", "Gone.")
    assert repo.memory.show("few").state == "live"
