"""Confirm, revise, retire and approve."""

import pytest

from moorline import InputError
from tests.repo import claim
from tests.samples import CLIENT

EIGHT = CLIENT.replace("return 3", "return 8")


@pytest.fixture
def repo(repo):
    repo.commit({"net.py": CLIENT})
    repo.apply(
        claim("c", "Requests are tried three times.", "net.py#retries", about="k", kind="decision", tags=["net"]),
        components=[{"id": "k", "name": "HTTP"}],
    )
    return repo


def token(repo, id="c"):
    return repo.memory.show(id).review_token


def test_confirm_needs_the_token_of_the_change_that_was_shown(repo):
    before = token(repo)
    repo.write({"net.py": EIGHT})
    seen = repo.memory.context("tried").claims[0].review_token
    repo.edit("net.py", "return 8", "return 9")
    for wrong in (before, seen, "00000000"):
        ran = repo.run("claim", "confirm", "c", "--seen", wrong)
        assert ran.code == 2 and token(repo) not in ran.err
    assert repo.run("claim", "confirm", "c").code == 2

    repo.commit({"net.py": EIGHT.replace("return 8", "return 8  # eight")})
    assert repo.run("claim", "confirm", "c", "--seen", seen).code == 0
    shown = repo.memory.show("c")
    assert (shown.freshness, shown.trust) == ("fresh", 0.8)
    assert [each.event for each in shown.history] == ["created", "baselined", "confirmed"]


def test_a_token_is_for_one_claim(repo):
    repo.claim("d", "Tries are few.", "net.py#retries")
    repo.write({"net.py": EIGHT})
    assert repo.run("claim", "confirm", "d", "--seen", token(repo)).code == 2


def test_confirm_gives_a_first_baseline(repo):
    repo.apply(claim("late", "Late and timeout.", "late.py#late", "net.py#TIMEOUT"), allow_unresolved=True)
    with pytest.raises(InputError, match=r"late\.py#late: missing file"):
        repo.memory.confirm("late", token(repo, "late"))
    repo.write({"late.py": "late = 1\n"})
    repo.memory.confirm("late", token(repo, "late"))
    assert repo.verdicts()["late"] == ("fresh", "checked")
    repo.write({"late.py": "late = 2\n"})
    assert repo.verdicts()["late"] == ("content", "checked")


def test_a_broken_anchor_must_be_revised(repo):
    repo.edit("net.py", "def retries", "def attempts")
    ran = repo.run("claim", "confirm", "c", "--seen", token(repo))
    assert ran.code == 2 and "claim revise" in ran.err
    assert repo.run("claim", "revise", "c", "Other words.").code == 2
    new = repo.run("claim", "revise", "c", "--anchor", "net.py#attempts", "--json")
    assert repo.verdicts() == {new.json["id"]: ("fresh", "checked")}


def test_confirm_and_revise_follow_moved_code(repo):
    repo.commit({"net.py": None, "http.py": EIGHT})
    repo.memory.confirm("c", token(repo))
    assert (repo.anchor("c").file, repo.anchor("c").status) == ("http.py", "unchanged")
    repo.commit({"http.py": None, "web.py": EIGHT})
    assert repo.anchor(repo.memory.revise("c", "Eight times.").claims[0].id).file == "web.py"


def test_a_whole_verification_must_match(repo):
    repo.claim("both", "Three tries of 30 seconds.", "net.py#retries", "net.py#TIMEOUT")
    repo.write({"net.py": EIGHT.replace("30", "5")})
    repo.memory.confirm("both", token(repo, "both"))
    repo.write({"net.py": EIGHT})
    assert repo.verdicts()["both"] == ("content", "checked")


def test_confirming_on_a_branch_leaves_main_fresh(repo):
    repo.git("checkout", "-qb", "side")
    repo.commit({"net.py": EIGHT})
    repo.memory.confirm("c", token(repo))
    repo.git("checkout", "-q", "main")
    assert repo.verdicts()["c"] == ("fresh", "checked")
    repo.edit("net.py", "return 3", "return 5")
    assert repo.anchor("c").diff == "-    return 3\n+    return 5"


def test_after_revising_on_a_branch_main_sees_its_own_wording(repo):
    repo.git("checkout", "-qb", "side")
    repo.commit({"net.py": EIGHT})
    repo.memory.revise("c", "Requests are tried eight times.")
    assert "three times" not in repo.memory.context("tried").to_markdown()
    repo.git("checkout", "-q", "main")
    packet = repo.memory.context("tried")
    assert (packet.claims[0].freshness, packet.claims[0].earlier.id) == ("content", "c")
    assert "Earlier wording that holds here (`c`): Requests are tried three times." in packet.to_markdown()


def test_revise_keeps_kind_tags_and_links_and_can_be_repeated(repo):
    [new] = repo.memory.revise("c", "Tried thrice.").claims
    shown = repo.memory.show(new.id)
    assert (shown.kind, shown.tags, [each.id for each in shown.about]) == ("decision", ("net",), ["k"])
    assert repo.memory.revise("c", "Tried thrice.").claims[0].outcome == "unchanged"
    with pytest.raises(InputError, match=f"superseded by {new.id}"):
        repo.memory.revise("c", "Something else.")


def test_revise_is_no_way_round_the_token(repo):
    repo.write({"net.py": EIGHT})
    with pytest.raises(InputError, match="confirm"):
        repo.memory.revise("c", "Requests are tried three times.")


def test_retire_needs_a_reason_and_erases_nothing(repo):
    assert repo.run("claim", "retire", "c").code == repo.run("claim", "retire", "c", "--reason", " ").code == 2
    assert repo.run("claim", "retire", "c", "--reason", "Retries were removed.").code == 0
    assert repo.verdicts() == {}
    assert (repo.memory.show("c").state, repo.memory.show("c").reason) == ("retired", "Retries were removed.")


def test_trust_is_shown_and_never_ranked_on(repo):
    repo.claim("d", "Requests are tried until they work.")
    before = repo.memory.context("requests tried", limit=5)
    assert repo.run("claim", "approve", before.claims[-1].id).code == 0
    after = repo.memory.context("requests tried", limit=5)
    assert [each.trust for each in after.claims] == [0.5, 1.0] and after.ranked == before.ranked
    assert "Trust: 1." in after.to_markdown()


def test_an_unknown_id_names_the_nearest(repo):
    repo.claim("claim.timeout", "Thirty seconds.")
    ran = repo.run("claim", "show", "claim.timeot")
    assert ran.code == 2 and 'Did you mean "claim.timeout"?' in ran.err


def test_the_token_of_a_claim_without_a_baseline_goes_out_of_date(repo):
    repo.apply(claim("late", "Late is one.", "late.py#late"), allow_unresolved=True)
    repo.write({"late.py": "late = 1\n"})
    seen = token(repo, "late")
    repo.write({"late.py": "late = 22\n"})
    assert repo.run("claim", "confirm", "late", "--seen", seen).code == 2


@pytest.mark.parametrize("commit_first", [True, False])
def test_a_fuller_confirmation_on_a_branch_leaves_main_alone_until_it_is_merged(repo, commit_first):
    repo.apply(claim("two", "Three, and late.", "net.py#retries", "late.py#late"), allow_unresolved=True)
    repo.git("checkout", "-qb", "side")
    (repo.commit if commit_first else repo.write)({"net.py": EIGHT, "late.py": "late = 1\n"})
    repo.memory.confirm("two", token(repo, "two"))
    repo.commit()
    repo.git("checkout", "-q", "main")
    assert repo.verdicts()["two"] == ("fresh", "unproven")
    repo.edit("net.py", "return 3", "return 5")
    assert repo.memory.show("two").anchors[0].diff == "-    return 3\n+    return 5"
    repo.git("checkout", "net.py")
    repo.git("merge", "-q", "side")
    repo.write({"net.py": CLIENT, "late.py": "late = 2\n"})
    assert repo.verdicts()["two"] == ("content", "checked")


def test_a_reworded_problem_stays_answered_and_takes_no_past_expiry(repo):
    repo.apply(claim("p", "It leeks.", kind="problem", expires_at="2001-01-01"), claim("r", "Closed.", answers="p"))
    new = repo.memory.revise("p", "It leaks.").claims[0].id
    repo.run("maintain")
    assert (repo.memory.show(new).state, repo.memory.show(new).open) == ("live", False)


def test_going_back_to_an_earlier_wording_is_not_likened_to_that_wording(repo):
    [eight] = repo.memory.revise("c", "Requests are tried eight times.").claims
    [three] = repo.memory.revise(eight.id, "Requests are tried three times.").claims
    assert three.similar == ()
