"""Export, import, and the audit of a pull request."""

import subprocess

import pytest

from tests.repo import claim
from tests.samples import CLIENT

EIGHT = CLIENT.replace("return 3", "return 8")


@pytest.fixture
def repo(repo):
    repo.commit({"net.py": CLIENT})
    repo.apply(
        claim("claim.m", "Requests are tried three times.", "net.py#retries", about="k"),
        claim("claim.n", "Fetch passes a timeout.", "net.py#Client.fetch"),
        components=[{"id": "k", "name": "HTTP"}],
    )
    repo.memory.revise("claim.n", "Fetch has a deadline.")
    share(repo)
    return repo


def share(repo):
    repo.memory.export(repo.root / "claims.jsonl")
    repo.commit()
    return repo.read("claims.jsonl")


def teammate(repo, *options):
    other = repo.clone(repo.root.parent / "other", *options)
    assert other.run("graph", "import", "claims.jsonl").code == 0
    return other


def test_export_holds_history_and_no_source_text(repo):
    text = repo.read("claims.jsonl")
    assert text.startswith('{"format":"moorline.export","version":1}\n')
    assert "Fetch passes a timeout." in text and "fingerprint" in text
    assert "return 3" not in text and "self.get" not in text


def test_import_is_repeatable_and_exports_the_same_bytes(repo):
    other = teammate(repo)
    assert other.run("graph", "import", "claims.jsonl", "--json").json["records"] == 0
    assert repo.memory.import_(repo.root / "claims.jsonl").records == 0
    assert share(other) == share(repo) == repo.git("show", "HEAD~1:claims.jsonl") + "\n"
    assert other.memory.show("claim.n").history == repo.memory.show("claim.n").history


def test_import_never_takes_a_new_baseline_even_in_a_shallow_clone(repo):
    repo.commit({"net.py": "# Moved down.\n" + EIGHT})
    verdicts = teammate(repo, "--depth", "1").verdicts()
    assert verdicts.pop("claim.m") == ("content", "checked")
    assert list(verdicts.values()) == [("fresh", "checked")]


def test_a_teammate_gets_the_diff_from_git(repo):
    other = teammate(repo)
    other.write({"net.py": EIGHT})
    assert other.anchor("claim.m").diff == "-    return 3\n+    return 8"


@pytest.mark.parametrize(("ours", "theirs", "conflicts"), [("claim.a", "claim.z", False), ("claim.a", "claim.b", True)])
def test_git_merges_two_exports_and_import_reads_even_a_conflict(repo, ours, theirs, conflicts):
    other = teammate(repo)
    for side, id in ((repo, ours), (other, theirs)):
        side.claim(id, f"Known to {id}.", "net.py#TIMEOUT")
        share(side)
    repo.git("fetch", "-q", other.root, "main")
    merged = subprocess.run(["git", "merge", "--no-edit", "FETCH_HEAD"], cwd=repo.root, capture_output=True)
    assert bool(merged.returncode) is conflicts
    for side in (repo, other):
        side.memory.import_(repo.root / "claims.jsonl")
        assert {ours, theirs} <= side.verdicts().keys()
    assert share(other) == share(repo)


def test_retirement_travels_and_an_old_export_does_not_undo_it(repo):
    other = teammate(repo)
    repo.memory.retire("claim.m", "Gone.")
    share(repo)
    for source in (repo, other):
        other.memory.import_(source.root / "claims.jsonl")
        assert "claim.m" not in other.verdicts()


def test_an_export_keeps_what_the_file_held(repo):
    other = repo.clone(repo.root.parent / "other")
    other.claim("mine", "Only mine.")
    assert "this store lacks" in other.run("graph", "export", "claims.jsonl").err
    assert set(repo.read("claims.jsonl").splitlines()) < set(other.read("claims.jsonl").splitlines())
    assert repo.memory.import_(other.root / "claims.jsonl").claims == 1


@pytest.mark.parametrize(("old", "new"), [('"name":"HTTP"', '"name":"HTTP'), ("three times", "four times")])
def test_an_export_replaces_no_file_that_it_cannot_keep_whole(repo, old, new):
    repo.edit("claims.jsonl", old, new)
    assert "will not overwrite" in repo.run("graph", "export", "claims.jsonl").err and new in repo.read("claims.jsonl")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version":1', '"version":2', "newer release"),
        ('{"format":"moorline.export","version":1}\n', "", "not a Moorline export"),
        ('"name":"HTTP"', '"name":"HTTP', "is not one whole JSON object"),
        ('"name":"HTTP"', '"name":7', "Expected `str`"),
        ('"truth":"code_verified"', '"truth":7', "Expected `str`"),
        ('"to":"k"', '"to":"nowhere"', "neither in this export nor stored"),
        ('"file":"net.py"', '"file":"../net.py"', "leaves the repository"),
    ],
)
def test_a_bad_export_is_refused_whole(repo, old, new, cause):
    other = repo.clone(repo.root.parent / "other")
    other.write({"claims.jsonl": other.read("claims.jsonl").replace(old, new)})
    ran = other.run("graph", "import", "claims.jsonl")
    assert ran.code == 2 and cause in ran.err and not other.store_dir.exists()


def test_one_id_for_two_claims_is_refused(repo):
    other = repo.clone(repo.root.parent / "other")
    other.claim("claim.m", "Something else.")
    ran = other.run("graph", "import", "claims.jsonl")
    assert ran.code == 2 and "other content" in ran.err and list(other.verdicts()) == ["claim.m"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_export_survives_windows(repo, encoding):
    other = repo.clone(repo.root.parent / "other")
    other.write({"claims.jsonl": other.read("claims.jsonl").replace("\n", "\r\n").encode(encoding)})
    other.memory.import_(other.root / "claims.jsonl")
    assert share(other) == repo.read("claims.jsonl")


def test_audit_with_a_base_reports_only_what_the_change_breaks(repo):
    base = repo.commit({"net.py": CLIENT.replace("@retry(3)", "@retry(4)")})
    assert repo.run("graph", "audit", "--base", base).code == 0
    repo.edit("net.py", "return 3", "return 8")
    ran = repo.run("graph", "audit", "--base", base, "--json")
    assert (ran.code, [each["id"] for each in ran.json["claims"]]) == (1, ["claim.m"])
    assert repo.run("graph", "audit", "--base", "no-such-branch").code == 2


def test_annotations_cannot_be_forged(repo):
    repo.claim("a,b:c", "100% sure\n::warning::forged \x1b[2J", "net.py#TIMEOUT")
    repo.edit("net.py", "30", "31")
    annotation, _ = repo.run("graph", "audit", "--format", "github").out.splitlines()
    assert annotation.startswith("::error file=net.py,line=1,endLine=1,title=Stale claim a%2Cb%3Ac::100%25 sure ")
    assert "%0A-TIMEOUT = 30%0A+TIMEOUT = 31" in annotation and "\x1b" not in annotation


def test_two_halves_of_a_cycle_are_refused_until_one_is_revoked(repo):
    repo.apply(claim("a", "A."), claim("b", "B."))
    share(repo)
    other = teammate(repo)
    repo.apply(edges=[{"kind": "supersedes", "from": "a", "to": "b"}])
    share(repo)
    ours = other.apply(edges=[{"kind": "supersedes", "from": "b", "to": "a"}])
    assert "cycle" in other.run("graph", "import", repo.root / "claims.jsonl").err
    other.run("batch", "revoke", ours.batch)
    assert other.run("graph", "import", repo.root / "claims.jsonl").code == 0


def test_export_overwrites_nothing_but_an_export(repo):
    assert repo.run("graph", "export", "net.py").code == 2 and repo.read("net.py") == CLIENT


def test_what_is_just_within_the_limits_can_be_imported(repo):
    deep = "x"
    for _ in range(32):
        deep = {"k": deep}
    edge = {"kind": "because", "from": "long", "to": "claim.m", "metadata": deep}
    repo.apply(claim("long", "x " * 9_985 + 'password="q1"'), edges=[edge])
    share(repo)
    assert "long" in teammate(repo).verdicts()
