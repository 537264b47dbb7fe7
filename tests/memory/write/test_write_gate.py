"""What a new claim is told about those that resemble it, with the real model."""

import pytest

from tests.repo import claim
from tests.samples import CLIENT

pytestmark = pytest.mark.usefixtures("model")

SAID = "The HTTP client retries a failed request 3 times."
RESTATED = "A failed request is retried 3 times by the HTTP client."


@pytest.fixture
def repo(repo):
    repo.commit({"net.py": CLIENT})
    repo.claim("c", SAID, "net.py#retries")
    return repo


def answer(repo, text, *anchors, **fields):
    [written] = repo.apply(claim("new", text, *anchors, **fields), skip_duplicates=True).claims
    return written.outcome, [(each.id, each.relation) for each in written.similar]


def test_a_restatement_is_matched_and_adds_nothing(repo):
    before = (repo.store_dir / "claims.duckdb").read_bytes()
    assert answer(repo, RESTATED, "net.py#retries") == ("matched", [("c", "duplicate")])
    assert (repo.store_dir / "claims.duckdb").read_bytes() == before


def test_links_to_a_matched_claim_go_to_the_stored_one(repo):
    repo.apply(claim("new", RESTATED), claim("why", "Servers restart nightly.", because="new"), skip_duplicates=True)
    assert [(each["from"], each["to"]) for each in repo.run("graph", "read", "--json").json["edges"]] == [("why", "c")]


@pytest.mark.parametrize("text", [SAID.replace("3", "8"), SAID.replace("retries", "never retries")])
def test_another_number_or_a_negation_is_a_conflict(repo, text):
    assert answer(repo, text) == ("created", [("c", "conflict")])


def test_the_same_words_about_other_code_are_another_claim(repo):
    assert answer(repo, SAID, "net.py#Client.fetch")[0] == "created"


def test_a_claim_that_supersedes_its_twin_is_created(repo):
    assert answer(repo, RESTATED, supersedes="c") == ("created", [])


def test_retired_knowledge_is_pointed_out(repo):
    repo.memory.retire("c", "Retries were removed.")
    assert answer(repo, RESTATED) == ("created", [("c", "retired")])


def test_a_suspected_pair_is_in_triage_until_declared_distinct(repo):
    repo.claim("d", RESTATED)
    assert [(each.id, each.other) for each in repo.memory.triage().duplicates] == [("d", "c")]
    assert "moorline claim distinct d c" in repo.run("triage").out
    assert repo.run("claim", "distinct", "c", "d").code == 0
    assert repo.memory.triage().duplicates == ()


def test_two_markers_alike_in_one_file_are_two_tasks(repo):
    repo.write({"a.py": "# TODO: tidy a\n# TODO: tidy b\n"})
    tasks = [
        claim(name, "This needs tidying.", {"file": "a.py", "quote": f"tidy {name}"}, kind="task") for name in "ab"
    ]
    again = [task | {"id": task["id"] + "2"} for task in tasks]
    written = repo.apply(*tasks, *again, skip_duplicates=True).claims
    assert [each.matched for each in written] == [None, None, "a", "b"]


@pytest.mark.parametrize(
    ("stored", "kind"),
    [({"kind": "task"}, "decision"), ({"expires_at": "2001-01-01"}, "fact"), ({"kind": "problem"}, "problem")],
)
def test_a_twin_of_another_standing_does_not_swallow_a_claim(repo, stored, kind):
    text = "The cache is cleared at midnight."
    repo.apply(claim("old", text, **stored), claim("fix", "It was mended.", answers="old" if kind == "problem" else []))
    assert answer(repo, text, kind=kind)[0] == "created"


@pytest.mark.parametrize("anchors", [(), ("net.py#retries",)])
def test_a_stale_claim_stands_in_for_nothing(repo, anchors):
    repo.edit("net.py", "return 3", "return 1 + 2")
    assert answer(repo, SAID, *anchors) == ("created", [("c", "duplicate")])
    repo.run("maintain")
    assert list(repo.verdicts()) == ["c", "new"]


def test_steps_in_another_order_are_neither_matched_nor_folded(repo):
    repo.claim("old", "The payload is compressed and then encrypted.")
    assert answer(repo, "The payload is encrypted and then compressed.") == ("created", [("old", "conflict")])
    repo.run("maintain")
    assert list(repo.verdicts()) == ["c", "old", "new"]
