"""One store serves every branch, so it holds claims about code that has not been merged."""

import pytest

from tests.repo import claim

RETRIES = "def retries():\n    return 3\n"
TTL = "def ttl():\n    return 60\n"


@pytest.fixture
def feature(repo):
    """On main, with a branch that adds a file, adds a function and changes one, and has a claim about each."""
    repo.commit({"net.py": RETRIES})
    repo.git("switch", "-qc", "feature")
    repo.commit({"cache.py": TTL, "net.py": RETRIES.replace("3", "5") + "\n\ndef wait():\n    return 2\n"})
    repo.apply(
        claim("file", "The cache lives sixty seconds.", "cache.py#ttl"),
        claim("symbol", "Tries are two seconds apart.", "net.py#wait"),
        claim("value", "Requests are tried five times.", "net.py#retries"),
    )
    repo.git("switch", "-q", "main")
    return repo


def branches(repo):
    return {each.id: each.anchors[0].branch for each in repo.memory.audit().claims}


def test_they_say_so_fail_no_audit_and_are_not_offered_for_retirement(feature):
    assert branches(feature) == dict.fromkeys(("file", "symbol", "value"), "feature")
    ran = feature.run("graph", "audit")
    assert (ran.code, "only on the branch `feature`, so these fail nothing: `file`" in ran.out) == (0, True)
    assert "Nothing needs attention" in feature.run("triage").out
    packet = feature.run("graph", "context", "cache seconds")
    best, _, rest = packet.out.partition("## Needs re-verification")
    assert (packet.code, "sixty" in best, "only on the branch `feature`" in rest) == (0, False, True)
    assert "retire" not in packet.out and "Review token" not in packet.out


def test_a_rebased_or_remote_branch_still_counts(feature):
    feature.commit({"other.txt": "more\n"})
    feature.git("rebase", "-q", "main", "feature")
    feature.git("switch", "-q", "main")
    feature.git("update-ref", "refs/remotes/origin/feature", "feature")
    feature.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/feature")
    feature.git("branch", "-qD", "feature")
    assert set(branches(feature).values()) == {"origin/feature"}
    assert feature.run("graph", "audit").code == 0


def test_a_shared_claim_is_judged_where_its_file_is(feature):
    assert feature.run("share").code == 0
    assert set(branches(feature).values()) == {None}


def test_a_deleted_branch_excuses_nothing(feature):
    feature.git("branch", "-qD", "feature")
    assert set(branches(feature).values()) == {None}
    assert feature.run("graph", "audit").code == 1


def test_a_branch_that_was_squashed_and_left_behind_excuses_nothing(feature):
    feature.git("merge", "-q", "--squash", "feature")
    feature.commit()
    feature.commit({"cache.py": None, "net.py": RETRIES.replace("3", "9")})
    assert set(branches(feature).values()) == {None}
    assert not feature.memory.audit().passed


def test_what_main_changed_after_the_fork_is_stale(repo):
    repo.commit({"net.py": RETRIES + "\n\n" + TTL})
    repo.git("switch", "-qc", "feature")
    repo.edit("net.py", "60", "90")
    repo.commit()
    repo.claim("c", "Three tries.", "net.py#retries")
    repo.git("switch", "-q", "main")
    repo.edit("net.py", "return 3", "return 8")
    assert branches(repo) == {"c": None}


def test_the_pushed_version_of_an_amended_branch_excuses_nothing(feature):
    feature.git("update-ref", "refs/remotes/origin/feature", "feature")
    feature.git("switch", "-q", "feature")
    feature.edit("cache.py", "60", "5")
    feature.git("commit", "-qa", "--amend", "--no-edit")
    assert branches(feature)["file"] is None


def test_maintenance_leaves_them_for_their_branch(feature):
    feature.commit({"net.py": RETRIES + "\nOTHER = 1\n"}, date="2020-01-01T00:00:00Z")
    feature.write({".moorline.toml": "[maintenance]\nmax_claims = 1\nretire_orphans_after_days = 1\n"})
    assert feature.run("maintain").code == 0
    assert len(branches(feature)) == 3


def test_retiring_warns_of_what_still_holds_on_the_default_branch(repo):
    repo.commit({"net.py": RETRIES, "cache.py": TTL})
    repo.apply(*(claim(id, f"Claim {id}.", "net.py#retries") for id in "abc"), claim("d", "Sixty.", "cache.py#ttl"))
    assert repo.run("claim", "retire", "a", "--reason", "Trivial.").err == ""
    repo.commit({"cache.py": None})
    repo.git("switch", "-qc", "spike")
    repo.commit({"net.py": None})
    assert repo.run("claim", "retire", "d", "--reason", "Removed.").err == ""
    [warning] = repo.memory.settle([{"id": "c", "action": "retire", "reason": "Removed."}]).warnings
    assert '"c" still holds on main' in warning
    undo = repo.run("claim", "retire", "b", "--reason", "Removed.").err.split("`")[1]
    assert repo.run(*undo.split()[1:]).code == 0
    assert repo.memory.show("b").state == "live"
