import pytest

from moorline.upkeep.maintenance import veto
from tests.repo import claim
from tests.upkeep.maintenance.passes import CACHE, FETCH, ago, confirm, entries, live, tend


def links(entry):
    return {(edge.kind, edge.target) for edge in entry.edges}


def fold(repo):
    return tend(repo, stage="fold").get("fold", 0)


def test_the_oldest_survives_with_the_links_and_the_lower_trust(repo):
    repo.apply(
        claim("new", CACHE, about="cache", because="why", tags=["ops"]),
        claim("old", CACHE.lower(), created_at=ago(9)),
        claim("why", "Formats change between releases."),
        claim("user", "Everyone is logged out weekly.", builds_on="new"),
        components=[{"id": "cache", "name": "Cache"}],
    )
    confirm(repo, "old")
    assert fold(repo) == 1
    after = entries(repo)
    assert (after["new"].state, after["new"].reason) == ("retired", "folded into old")
    assert links(after["old"]) == {("about", "cache"), ("because", "why")}
    assert ("builds_on", "old") in links(after["user"])
    assert (after["old"].trust, after["old"].claim.tags) == (0.5, ("ops",))


def test_a_rewording_is_folded(repo, model):
    repo.apply(claim("old", CACHE), claim("new", "On every deploy, the session cache gets flushed."))
    assert tend(repo) == {"fold": 1}
    assert live(repo) == {"old"}


def test_a_fold_makes_no_cycle(repo):
    repo.apply(
        claim("old", CACHE, because="middle"),
        claim("middle", "Formats change between releases.", because="new"),
        claim("new", CACHE, builds_on="old"),
    )
    assert fold(repo) == 1
    assert links(entries(repo)["old"]) == {("because", "middle")}
    assert links(entries(repo)["middle"]) == {("because", "new")}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ({"text": "The worker retries 3 times."}, {"text": "The worker retries 8 times."}),
        ({}, {"text": CACHE.replace("is", "is not")}),
        ({}, {"conflicts_with": "old"}),
        ({}, {"kind": "decision"}),
        ({}, {"truth": "source_verified"}),
        ({"intent": "intended"}, {"intent": "accidental"}),
        ({"expires_at": ago(-5)}, {}),
        ({"durability": "volatile"}, {}),
        ({"code_anchors": [{"file": "net.py"}]}, {"code_anchors": [{"file": "net.py", "symbol": "fetch"}]}),
        ({}, {"code_anchors": [{"file": "net.py"}]}),
    ],
)
def test_claims_that_differ_are_not_joined(repo, old, new):
    repo.commit({"net.py": FETCH})
    repo.apply(claim("old", CACHE) | old, claim("new", CACHE) | new)
    assert fold(repo) == 0


def test_distinct_claims_are_not_joined_through_a_third(repo):
    repo.apply(*(claim(id, CACHE) for id in "abc"))
    repo.run("claim", "distinct", "b", "c")
    assert [fold(repo), fold(repo)] == [1, 0]
    assert live(repo) == {"a", "c"}


def test_a_stale_claim_does_not_swallow_a_fresh_one(repo):
    repo.commit({"net.py": FETCH})
    repo.claim("old", CACHE, "net.py#fetch")
    repo.commit({"net.py": FETCH.replace(".body", ".text")})
    repo.claim("new", CACHE, "net.py#fetch")
    assert fold(repo) == 0
    confirm(repo, "old")
    assert fold(repo) == 1


def test_a_claim_without_a_baseline_does_not_swallow_a_verified_one(repo):
    repo.apply(claim("old", CACHE, "net.py#fetch"), allow_unresolved=True)
    repo.commit({"net.py": FETCH})
    repo.claim("new", CACHE, "net.py#fetch")
    assert fold(repo) == 0


def test_a_problem_that_came_back_stays_open(repo):
    repo.apply(claim("old", "Uploads hang.", kind="problem"), claim("fix", "The pool grew.", answers="old"))
    repo.claim("new", "Uploads hang.", kind="problem")
    assert fold(repo) == 0


def test_an_expired_claim_swallows_nothing(repo):
    repo.apply(claim("old", CACHE, expires_at=ago(1)), claim("new", CACHE), claim("newer", CACHE))
    assert tend(repo, dry_run=True) == tend(repo) == {"expire": 1, "fold": 1}
    assert live(repo) == {"new"}


def test_many_copies_fold_into_the_oldest_at_once(repo):
    repo.apply(*(claim(f"c{number}", CACHE) for number in reversed(range(40))))
    assert tend(repo) == {"fold": 39}
    assert {entry.reason for entry in entries(repo).values()} == {None, "folded into c39"}


@pytest.mark.parametrize("large", [False, True], ids=["whole graph", "neighbourhood"])
@pytest.mark.parametrize(("rivals", "folded"), [(3, 1), (14, 0)])
def test_the_survivor_must_be_in_the_top_ten(repo, monkeypatch, model, large, rivals, folded):
    if large:
        monkeypatch.setattr(veto, "FEW_QUERIES", 0)
        monkeypatch.setattr(veto, "SMALL_GRAPH", 0)
    repo.commit({f"m{n}.py": "" for n in range(rivals)})
    repo.apply(
        claim("old", "On every deploy, the session cache gets flushed.", tags=[f"tag{n}" for n in range(20)]),
        claim("new", CACHE),
        *(claim(f"r{n}", CACHE, f"m{n}.py") for n in range(rivals)),
    )
    assert fold(repo) == folded
