import time

import pytest

from tests.repo import claim
from tests.upkeep.maintenance.passes import FETCH, ago, configure, confirm, entries, line, live, maintain, tend

LIMITED = "LIMIT = 3\n\n\ndef fetch(url):\n    response = send(url, LIMIT)\n    return response.body\n"


def test_catch_up_journals_new_commits(repo):
    repo.commit({"net.py": FETCH})
    repo.claim("a", "fetch returns the body.", "net.py#fetch")
    repo.commit({"one.txt": "1"})
    repo.commit({"two.txt": "2"})
    assert [line(maintain(repo, dry_run=dry), "catch-up").changed for dry in (True, False, False)] == [2, 2, 0]


def test_a_claim_expires_after_its_last_day(repo):
    repo.apply(
        claim("past", "The freeze is on.", expires_at=ago(1)[:10]),
        claim("hour", "Staging is down.", expires_at=ago(0.04)),
        claim("today", "Deploys need approval.", expires_at=ago(-0.01)[:10]),
        claim("far", "Certificates are pinned.", expires_at="9999-12-31"),
    )
    assert tend(repo) == {"expire": 2}
    assert live(repo) == {"today", "far"}
    assert entries(repo)["past"].reason.startswith("expired")


def test_tags_are_tidied_and_the_proposal_still_applies(repo):
    written = claim("a", "Deploys need approval.", tags=["Ops", "ops", "Release  Train"])
    repo.apply(written)
    assert tend(repo) == {"repair": 1}
    assert entries(repo)["a"].claim.tags == ("ops", "release train")
    assert repo.apply(written).claims[0].outcome == "unchanged"


def test_a_moved_anchor_is_re_pointed_and_the_old_verification_kept(repo):
    before = repo.commit({"net.py": FETCH})
    repo.claim("a", "fetch returns the body.", "net.py#fetch")
    repo.commit({"net.py": None, "http.py": FETCH})
    assert tend(repo) == {"repair": 1}
    assert (repo.anchor("a").file, repo.anchor("a").status) == ("http.py", "unchanged")
    assert entries(repo)["a"].trust == 0.5
    assert tend(repo) == {}
    repo.edit("http.py", ".body", ".text")
    assert repo.verdicts()["a"][0] == "content"
    repo.git("checkout", "-qf", before)
    assert (repo.anchor("a").file, repo.anchor("a").status) == ("net.py", "unchanged")


@pytest.mark.parametrize(
    "files",
    [
        {"http.py": LIMITED.replace(".body", ".text")},
        {"http.py": LIMITED.replace("= 3", "= 8")},
        {"http.py": LIMITED, "port.py": "PORT = 81\n"},
        {"http.py": LIMITED, "port.py": None},
    ],
    ids=["edited", "constant", "other anchor changed", "other anchor gone"],
)
def test_re_pointing_accepts_no_change(repo, files):
    repo.commit({"net.py": LIMITED, "port.py": "PORT = 80\n"})
    repo.claim("a", "fetch is limited.", "net.py#fetch", "port.py#PORT")
    repo.commit({"net.py": None} | files)
    before = repo.memory.show("a").anchors
    assert tend(repo) == {}
    assert repo.memory.show("a").anchors == before


def test_re_pointing_gives_no_baseline_to_an_anchor_that_had_none(repo):
    repo.commit({"net.py": FETCH})
    repo.apply(claim("a", "fetch uses the port.", "net.py#fetch", "port.py#PORT"), allow_unresolved=True)
    repo.commit({"net.py": None, "http.py": FETCH, "port.py": "PORT = 80\n"})
    assert tend(repo) == {"repair": 1}
    assert [anchor.status for anchor in repo.memory.show("a").anchors] == ["unchanged", "no_baseline"]


def test_only_passing_unanchored_knowledge_decays(repo):
    repo.commit({"net.py": FETCH})
    old = {"created_at": ago(65), "durability": "episodic"}
    repo.apply(
        claim("episodic", "The demo went badly.", **old),
        claim("volatile", "Staging is down.", created_at=ago(65), durability="volatile"),
        claim("solved", "Logins time out.", kind="problem", **old),
        claim("fix", "The pool was enlarged.", answers="solved"),
        claim("young", "Lunch is late.", created_at=ago(29), durability="episodic"),
        claim("stable", "Money is kept in cents.", created_at=ago(65), durability="stable"),
        claim("anchored", "fetch returns the body.", "net.py#fetch", **old),
        claim("open", "Uploads hang.", kind="problem", **old),
        claim("approved", "Fridays are quiet.", **old),
        claim("confirmed", "The vendor is slow.", **old),
    )
    repo.run("claim", "approve", "approved")
    confirm(repo, "confirmed")
    assert tend(repo) == {"decay": 3}
    trusts = {id: entry.trust for id, entry in entries(repo).items() if entry.trust != 0.5}
    assert trusts == {"episodic": 0.32, "solved": 0.32, "volatile": 0.1, "approved": 1, "confirmed": 0.8}


def test_decay_follows_the_clock_and_not_the_runs(repo, monkeypatch):
    repo.claim("a", "The demo went badly.", durability="episodic")
    start, trusts = time.time(), []
    for days in (31, 32, 59, 61):
        monkeypatch.setattr(time, "time", lambda days=days: start + days * 86400)
        maintain(repo)
        trusts.append(entries(repo)["a"].trust)
    assert trusts == [0.4, 0.4, 0.4, 0.32]


@pytest.fixture
def neglected(repo):
    """Claims whose code changed or went, long ago and lately."""
    names = ("edited_long", "edited_lately", "gone_long", "gone_lately", "sound")
    repo.commit({f"{name}.py": f"def {name}():\n    return {at}\n" for at, name in enumerate(names)}, date=ago(300))
    repo.apply(*(claim(name, f"{name} is a constant.", f"{name}.py#{name}") for name in names))
    for age, days in (("long", 100), ("lately", 2)):
        repo.commit(
            {f"edited_{age}.py": f"def edited_{age}():\n    return 9\n", f"gone_{age}.py": None}, date=ago(days)
        )
    return repo


def test_stale_claims_are_left_alone_unless_configured(neglected):
    report = maintain(neglected)
    assert report.batch is None
    assert all("is not set" in line(report, name).skipped for name in ("demote", "orphans", "evict"))


def test_long_is_measured_from_the_causing_commit(neglected):
    configure(neglected, demote_stale_after_days=30)
    assert tend(neglected, stage="demote") == {"demote": 2}
    assert {id for id, entry in entries(neglected).items() if entry.claim.truth == "unknown"} == {
        "edited_long",
        "gone_long",
    }
    configure(neglected, demote_stale_after_days=30, retire_orphans_after_days=90)
    assert tend(neglected, stage="orphans") == {"orphans": 1}
    assert entries(neglected)["gone_long"].reason.startswith(f"orphaned since {ago(100)[:7]}")
    confirm(neglected, "edited_long")
    assert neglected.verdicts()["edited_long"] == ("fresh", "checked")
    assert tend(neglected, stage="demote") == {}


@pytest.mark.parametrize("state", ["dirty", "branch", "detached"])
def test_only_a_clean_default_branch_may_demote_retire_or_evict(neglected, state):
    configure(neglected, demote_stale_after_days=0, retire_orphans_after_days=0, max_claims=0)
    if state == "dirty":
        neglected.write({"sound.py": "# wip\n" + neglected.read("sound.py")})
    else:
        neglected.git("checkout", "-q", *(["-b", "topic"] if state == "branch" else ["--detach"]))
    report = maintain(neglected)
    assert report.batch is None
    assert all(line(report, name).skipped for name in ("demote", "orphans", "evict"))


def test_unreadable_code_and_unmerged_work_never_count(repo):
    repo.commit({"net.py": FETCH, "port.py": "PORT = 80\n"}, date=ago(300))
    repo.claim("hidden", "fetch uses the port.", "net.py#fetch", "port.py#PORT")
    repo.git("checkout", "-qb", "topic")
    repo.commit({"new.py": "def soon():\n    return 1\n"}, date=ago(200))
    repo.claim("unmerged", "soon is a stub.", "new.py#soon")
    repo.git("checkout", "-q", "main")
    repo.commit({"net.py": "def (((fetch url:\n", "port.py": "PORT = 81\n"}, date=ago(100))
    assert repo.memory.show("hidden").anchors[0].status == "unreadable"
    configure(repo, demote_stale_after_days=1, retire_orphans_after_days=1, max_claims=0)
    assert tend(repo) == {}


def test_eviction_spares_what_awaits_re_verification_even_once_demoted(neglected):
    configure(neglected, demote_stale_after_days=30, max_claims=0)
    maintain(neglected)
    assert live(neglected) == {"edited_long", "edited_lately", "gone_long", "gone_lately"}


def test_eviction_takes_the_least_worth_first(repo):
    repo.commit({"net.py": FETCH})
    repo.apply(
        claim("verified", "fetch returns the body.", "net.py#fetch"),
        claim("open", "Uploads hang.", kind="problem"),
        claim("new", "Fridays are quiet."),
        claim("old", "The vendor is slow.", created_at=ago(50)),
        claim("faded", "Staging is down.", created_at=ago(8), durability="volatile"),
    )
    configure(repo, max_claims=3)
    assert tend(repo) == {"decay": 1, "evict": 2}
    assert live(repo) == {"verified", "open", "new"}
    assert "evicted" in entries(repo)["old"].reason


def test_triage_shows_what_was_queued_until_it_is_settled(repo):
    repo.commit({"net.py": FETCH})
    repo.apply(
        claim("old", "The vendor is slow.", created_at=ago(200)),
        claim("checked", "fetch returns the body.", "net.py#fetch", created_at=ago(200)),
        *(claim(f"n{n}", f"The billing worker retries failed invoices {n} times.") for n in (2, 3, 4)),
    )
    assert tend(repo) == {"queue": 2}
    triage = repo.memory.triage()
    assert [each.id for each in triage.review] == ["old"]
    assert [sorted(each.ids) for each in triage.consolidate] == [["n2", "n3", "n4"]]
    confirm(repo, "old")
    assert tend(repo) == {"queue": 1}
    assert repo.memory.triage().review == ()


@pytest.mark.parametrize("after", ["x = 1\n", "x = 1\n# LIMIT = 3\n"], ids=["deleted", "commented out"])
def test_a_quote_that_is_commented_out_is_an_orphan_like_a_deleted_one(repo, after):
    repo.commit({"a.py": "x = 1\nLIMIT = 3\n"}, date=ago(300))
    repo.claim("c", "The limit is three.", {"file": "a.py", "quote": "LIMIT = 3"})
    repo.commit({"a.py": after}, date=ago(100))
    configure(repo, retire_orphans_after_days=30)
    assert tend(repo, stage="orphans") == {"orphans": 1}
