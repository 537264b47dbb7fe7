"""`graph context` from end to end, with the real model."""

import pytest

from tests.repo import claim
from tests.samples import CLIENT

pytestmark = pytest.mark.usefixtures("model")

QUARANTINE = "## Needs re-verification"
QUERY = "how often is a request retried"


@pytest.fixture
def repo(repo):
    repo.commit({"net.py": CLIENT, "README.md": "# Net\n"})
    repo.apply(
        claim("claim.retries", "Requests are tried three times.", "net.py#retries", about="component.http"),
        claim("claim.timeout", "Requests time out after 30 seconds.", "net.py#TIMEOUT", about="component.http"),
        components=[{"id": "component.http", "name": "HTTP client"}],
    )
    return repo


def sections(repo, query=QUERY):
    best, _, stale = repo.memory.context(query, limit=10).to_markdown().partition("## Related")[0].partition(QUARANTINE)
    return best, stale


def test_fresh_claim_is_best_and_nothing_is_quarantined(repo):
    ran = repo.run("graph", "context", QUERY, "--strict")
    assert ran.code == 0
    assert ran.out.startswith(
        "# Graph Context\n\n## Best Claims\n\n### 1. claim.retries\nRequests are tried three times.\n"
        "Anchor: `net.py:4-5#retries`. About: component HTTP client.\n"
    )
    assert QUARANTINE not in ran.out


def test_changed_literal_is_quarantined_as_content(repo):
    repo.edit("net.py", "return 3", "return 8")
    best, stale = sections(repo)
    assert "claim.retries" not in best and "### 2. claim.timeout" in best
    assert "### 1. claim.retries\n[STALE: content drift - re-verify against current code]\n" in stale
    assert "    -    return 3\n    +    return 8\n" in stale


def test_deleted_symbol_is_quarantined_as_structural(repo):
    repo.edit("net.py", "def retries():\n    return 3\n", "")
    assert "### 1. claim.retries\n[STALE: structural drift" in sections(repo)[1]


def test_undoing_the_edit_makes_the_claim_fresh_again(repo):
    repo.edit("net.py", "return 3", "return 8")
    assert repo.run("graph", "context", QUERY, "--strict").code == 75
    repo.edit("net.py", "return 8", "return 3  # again")
    assert repo.run("graph", "context", QUERY, "--strict").code == 0


def test_without_strict_a_stale_packet_exits_0_and_an_audit_1(repo):
    repo.edit("net.py", "return 3", "return 8")
    assert repo.run("graph", "context", QUERY).code == 0
    assert repo.run("graph", "audit").code == repo.run("graph", "audit", "anchors").code == 1


def test_claims_that_cannot_be_judged_are_left_alone(repo):
    repo.apply(
        claim("claim.old", "A request is retried with jitter.", "gone.py#jitter"),
        claim("claim.adr", "We chose to retry requests.", "net.py#retries", truth="source_verified"),
        allow_unresolved=True,
    )
    repo.write({"net.py": None})
    best, _ = sections(repo)
    assert "claim.old" in best and "claim.adr" in best
    assert repo.verdicts()["claim.old"] == ("fresh", "no_baseline")
    assert repo.verdicts()["claim.adr"] == ("fresh", "not_code_verified")


def test_unreadable_span_stays_in_best_claims_flagged(repo):
    repo.write({"net.py": "TIMEOUT = 30\n\ndef retr(:\n"})
    best, stale = sections(repo)
    assert "### 1. claim.retries\n[UNPROVEN" in best and "unreadable; a syntax error" in best
    assert not stale
    assert repo.run("graph", "context", QUERY, "--strict").code == 0
    assert repo.run("graph", "audit").code == 1


def test_one_deleted_anchor_of_two_is_partial(repo):
    repo.claim("claim.both", "Fetching retries, and closing does not.", "net.py#Client.fetch", "net.py#Client.close")
    repo.write({"net.py": CLIENT.partition("    def close")[0]})
    assert "claim.both\n[PARTIAL" in sections(repo)[0]
    assert repo.run("graph", "context", "fetching retries", "--strict").code == 75
    repo.write({".moorline.toml": '[freshness]\nbroken_anchors = "any"\n'})
    assert repo.verdicts()["claim.both"] == ("structural", "partial")


def test_stale_is_shown_beside_supporting_claims(repo):
    repo.edit("net.py", "return 3", "return 8")
    markdown = repo.memory.context(QUERY, limit=10).to_markdown()
    assert "ID: `component.http`. Supporting claims: `claim.retries` (stale), `claim.timeout`." in markdown


@pytest.mark.parametrize("limit", [None, 1, 10])
def test_freshness_changes_no_id_order_or_score(repo, limit):
    before = repo.memory.context(QUERY, limit=limit)
    repo.write({"net.py": "def retries():\n    return 8\n"})
    after = repo.memory.context(QUERY, limit=limit)
    assert after.ranked == before.ranked
    assert [(each.id, each.score) for each in after.claims] == [(each.id, each.score) for each in before.claims]
    assert after.claims[0].freshness == "content"


def test_reads_leave_the_database_as_it_is(repo):
    database = repo.store_dir / "claims.duckdb"
    before = database.read_bytes()
    repo.commit({"net.py": CLIENT.replace("return 3", "return 8")})
    (repo.store_dir / "snapshot" / "manifest").unlink()
    reads = ["graph context retry", "graph audit", "graph read", "claim show claim.retries", "triage", "status"]
    for command in [*reads, "batch list", "doctor", "catch-up", "graph export ../out.jsonl"]:
        assert repo.run(*command.split()).code in (0, 1)
    assert database.read_bytes() == before


def test_library_and_commands_agree(repo):
    repo.edit("net.py", "return 3", "return 8")
    packet = repo.memory.context(QUERY)
    assert repo.spawn("graph", "context", QUERY, "--json").json == packet.to_dict()
    assert repo.run("graph", "context", QUERY).out == packet.to_markdown()
    assert repo.run("graph", "audit", "--json").json == repo.memory.audit().to_dict()
    assert repo.run("claim", "show", "claim.retries", "--json").json == repo.memory.show("claim.retries").to_dict()
    assert packet.embedder == "onnx"


def test_without_model_or_network_bm25_serves_and_vectors_come_later(repo, monkeypatch, tmp_path):
    with monkeypatch.context() as offline:
        for name in ("MOORLINE_CACHE", "HF_HOME", "HF_HUB_CACHE"):
            offline.setenv(name, str(tmp_path / "empty"))
        offline.setenv("HF_HUB_OFFLINE", "1")
        added = repo.spawn("claim", "add", "Invoices are rounded to whole cents.", "--id", "claim.cents")
        assert added.code == 0 and "BM25" in added.err
        ran = repo.spawn("graph", "context", "invoices", "--json")
        assert ran.json["embedder"] == "none" and ran.json["claims"][0]["id"] == "claim.cents"
        assert "BM25 alone" in repo.spawn("graph", "context", "invoices").out
    assert repo.memory.context("billing precision for money", limit=1).claims[0].id == "claim.cents"


def test_each_worktree_is_judged_by_its_own_files(repo, tmp_path):
    repo.git("worktree", "add", "-q", tmp_path / "linked")
    (tmp_path / "linked" / "net.py").write_text(CLIENT.replace("return 3", "return 8"))
    (tmp_path / "linked" / "sub").mkdir()
    assert repo.run("graph", "audit", cwd=tmp_path / "linked" / "sub").code == 1
    assert repo.run("-C", repo.root, "graph", "audit", cwd=tmp_path / "linked").code == 0


def test_outside_git_the_store_is_in_the_folder(tmp_path):
    from tests.repo import Repo

    folder = Repo(tmp_path / "plain")
    folder.write({"src/net.py": CLIENT})
    assert folder.run("claim", "add", "Three tries.", "--anchor", "src/net.py#retries").code == 0
    assert (folder.root / ".moorline" / "claims.duckdb").exists()
    folder.edit("src/net.py", "return 3", "return 8")
    [result] = folder.run("graph", "audit", "--json", cwd=folder.root / "src").json["claims"]
    assert (result["freshness"], result["anchors"][0]["commit"]) == ("content", None)


def test_demo_sets_apart_only_what_changed(repo):
    shown = repo.run("demo", "--json").json
    assert {each["freshness"] for each in shown["before"]["claims"]} == {"fresh"}
    stale = {each["id"]: each["freshness"] for each in shown["after"]["claims"] if each["freshness"] != "fresh"}
    assert stale == {"claim.retries": "content", "claim.back_off": "structural"}
