"""What a verdict may cost, as the request's resolver counts it."""

import pytest

from moorline.anchors.resolver import Resolver
from moorline.memory import judge as judging
from tests.repo import claim
from tests.samples import FILLER


@pytest.fixture
def counts(monkeypatch):
    """Of the one resolver that the next request makes."""
    made = []

    class Watched(Resolver):
        def __init__(self, *arguments):
            super().__init__(*arguments)
            made.append(self)

    def of(request):
        made.clear()
        request()
        [resolver] = made
        return resolver.counts.parses, resolver.counts.hashes, resolver.counts.reads

    monkeypatch.setattr(judging, "Resolver", Watched)
    return of


@pytest.fixture
def repo(repo):
    repo.commit({"a.py": FILLER, "b.py": FILLER})
    return repo


def edit_everything(repo):
    repo.write({name: FILLER.replace("value +", "value -") for name in ("a.py", "b.py")})


def test_a_file_with_the_baselines_bytes_is_not_parsed(repo, counts):
    repo.claim("c", "Steps add.", "a.py#step_0", "a.py#step_1")
    assert counts(repo.memory.audit) == (0, 0, 1)


def test_a_file_is_parsed_once_for_all_its_claims(repo, counts):
    repo.apply(*(claim(f"c{n}", f"Step {n} adds.", f"a.py#step_{n}", "a.py#step_5") for n in range(5)))
    edit_everything(repo)
    assert counts(repo.memory.audit) == (1, 6, 1)


def test_claims_that_were_not_selected_cost_nothing(repo, counts):
    repo.apply(claim("apples", "Apples are counted.", "a.py#step_0"), claim("pears", "Pears too.", "b.py#step_0"))
    edit_everything(repo)
    assert counts(lambda: repo.memory.context("apples")) == (1, 1, 1)


def test_claims_that_are_not_judged_cost_nothing(repo, counts):
    repo.apply(
        claim("adr", "We chose to add.", "a.py#step_0", truth="source_verified"),
        claim("old", "It once multiplied.", "a.py#gone"),
        allow_unresolved=True,
    )
    edit_everything(repo)
    assert counts(repo.memory.audit) == (0, 0, 0)


def test_a_structural_verdict_costs_no_hash(repo, counts):
    repo.claim("c", "Steps add.", "a.py#step_0", "a.py#step_1", "b.py#step_0")
    repo.write({"a.py": "def other():\n    pass\n", "b.py": None})
    assert counts(repo.memory.audit)[:2] == (1, 0)
    assert repo.verdicts() == {"c": ("structural", "checked")}


def test_no_claim_costs_more_than_four_hashes_however_often_it_was_confirmed(repo, counts):
    repo.claim("c", "Steps add.", *(f"a.py#step_{n}" for n in range(4)))
    for operator in "*/%":
        repo.write({"a.py": FILLER.replace("+", operator)})
        repo.memory.confirm("c", repo.memory.show("c").review_token)
    edit_everything(repo)
    assert counts(repo.memory.audit)[:2] == (1, 4)


def test_a_span_with_the_baselines_bytes_is_not_hashed(repo, counts):
    repo.claim("c", "Steps add.", "a.py#step_0")
    repo.write({"a.py": "import os\n" + FILLER})
    assert counts(repo.memory.audit)[:2] == (1, 0)
    assert repo.anchor("c").start_line == 4


def test_looking_for_moved_code_is_counted_apart(repo):
    repo.claim("c", "Steps add.", "a.py#step_0")
    repo.write({"a.py": None, "new.py": FILLER, "unrelated.py": "LIMIT = 3\n"})
    workspace = repo.memory._workspace
    snapshot = workspace.ledger.snapshot()
    judge = judging.Judge(workspace, snapshot, workspace.settings())
    [result] = judge.results(snapshot.claims())
    counted = judge.resolver.counts
    assert result.anchors[0].moved_to.file == "new.py"
    assert (counted.parses, counted.hashes) == (0, 0) and counted.search_parses > 0
