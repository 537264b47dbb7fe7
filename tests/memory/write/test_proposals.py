import json

import pytest

from moorline import InputError
from moorline.base import limits
from tests.repo import claim
from tests.samples import CLIENT, GOOD

TEXT = json.dumps(GOOD, indent=1, ensure_ascii=False)


@pytest.fixture
def repo(repo):
    repo.commit({"net/client.py": CLIENT})
    return repo


def apply(repo, content, *options):
    path = repo.root.parent / "proposal.json"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return repo.run("proposal", "apply", path, "--json", *options)


def problems(repo, *claims, **rest):
    with pytest.raises(InputError) as caught:
        repo.apply(*claims, **rest)
    return caught.value.problems


def test_apply_stores_everything_in_order_and_again_changes_nothing(repo):
    first = apply(repo, TEXT).json
    assert [(each["id"], each["outcome"]) for each in first["claims"]] == [
        ("claim.z", "created"),
        ("claim.a", "created"),
    ]
    graph = repo.run("graph", "read", "--json").json
    assert [len(graph[key]) for key in ("claims", "components", "flows", "sources", "edges")] == [2, 1, 1, 1, 4]
    assert {"kind": "evidenced_by", "from": "claim.a", "to": "source.adr7", "metadata": {"page": 2}} in graph["edges"]

    before = (repo.store_dir / "claims.duckdb").read_bytes()
    repo.write({"net/client.py": None})
    assert [each["outcome"] for each in apply(repo, TEXT).json["claims"]] == ["unchanged", "unchanged"]
    assert (repo.store_dir / "claims.duckdb").read_bytes() == before


def test_validate_stores_nothing(repo):
    ran = repo.spawn("proposal", "validate", "-", stdin=TEXT.encode())
    assert (ran.code, "2 claims" in ran.out, repo.store_dir.exists()) == (0, True, False)


def test_a_bad_proposal_lists_every_error_and_stores_nothing(repo):
    claims = [
        claim("ok", "Fine."),
        claim("a", "Typo.", "net/client.py#Client.fetch_all", kind="fakt"),
        claim("b", "Outside.", "../secret.py", abuot="x"),
        claim("c", "Too many.", *["net/client.py"] * 5),
        {"id": "d", "truth": "code_verified", "about": "component.none", "expires_at": "soon"},
        claim("ok", "Twice."),
        claim("e", "No such file.", "net/clients.py"),
    ]
    ran = apply(repo, json.dumps({"creates": {"claims": claims, "edges": [{"kind": "about", "from": "a", "to": "b"}]}}))
    assert ran.code == 2 and not repo.store_dir.exists()
    found = dict(error.split(": ", 1) for error in ran.json["errors"])
    expected = {
        "creates.claims[1].kind": 'Did you mean "fact"?',
        "creates.claims[1].code_anchors[0]": 'Did you mean "Client.fetch"',
        "creates.claims[2].code_anchors[0].file": "leaves the repository",
        "creates.claims[2].abuot": 'Did you mean "about"?',
        "creates.claims[3].code_anchors": "split the claim",
        "creates.claims[4].text": "required",
        "creates.claims[4].code_anchors": "needs 1 to 4",
        "creates.claims[4].about": "neither in this proposal nor stored",
        "creates.claims[4].expires_at": "ISO date",
        "creates.claims[5].id": "already the id",
        "creates.claims[6].code_anchors[0]": 'Did you mean "net/client.py"?',
        "creates.edges[0]": "joins claim to component",
    }
    assert found.keys() == expected.keys()
    assert all(expected[path] in found[path] and path in ran.err for path in expected)


@pytest.mark.parametrize(
    "variant",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.encode("utf-16-be"),
        TEXT.encode("cp1252"),
        TEXT.replace("\n", "\r\n"),
        TEXT.replace('"file": "net/', '"file": ".\\\\net\\\\'),
        TEXT.replace('"file": "net/', '"file": "ROOT/net/../net//'),
        TEXT.replace("Client.fetch", "Client.fetch()"),
        TEXT.replace('"code_verified"', '" Code Verified "').replace('"fact"', '"FACT"'),
        TEXT.replace('"page": 2', '"page": 2, // the second, "really"\n /* } */'),
        f"Here it is:\n```json\n{TEXT}\n```\nDone.",
        TEXT.replace('"from"', '"id": "e1", "from_type": "claim", "from_id"').replace('"to"', '"to_id"'),
    ],
    ids=range(12),
)
def test_a_proposal_as_people_write_it_means_the_clean_one(repo, variant):
    assert apply(repo, variant.replace("ROOT", str(repo.root)) if isinstance(variant, str) else variant).code == 0
    assert apply(repo, TEXT).json["batch"] is None


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ('{\n"creates": {\n"claims": [}}', "line 3"),
        ('{"creates": {}, "creates": {}}', "given twice"),
        ("[]", "expected an object"),
        ('{"claims": []}', "creates: is required"),
        ("[" * 100_000, "nested"),
        (b"\0\1\2", "not text"),
        ('{"creates": {"claims": [{"id": "a", "text": "\\ud800"}]}}', "not valid Unicode"),
        (json.dumps({"creates": {"claims": [claim("a", "x" * (limits.CLAIM_CHARS + 1))]}}), "over the limit"),
        (json.dumps({"creates": {"claims": [claim("a\nb", "x")]}}), "control characters"),
    ],
    ids=range(10),
)
def test_unusable_input_names_its_cause(repo, content, cause):
    ran = apply(repo, content)
    assert ran.code == 2 and cause in ran.err


def test_an_id_reused_with_other_content_is_an_error(repo):
    repo.claim("c", "Three tries.")
    assert "other content (text)" in problems(repo, claim("c", "Eight tries."))[0]
    assert "id of a claim" in problems(repo, components=[{"id": "c", "name": "C"}])[0]


def test_cycles_are_refused_across_proposals(repo):
    repo.apply(components=[{"id": "a", "name": "A", "contains": "b"}, {"id": "b", "name": "B"}])
    assert "cycle: b -> a -> b" in problems(repo, edges=[{"kind": "contains", "from": "b", "to": "a"}])[0]
    assert "cycle" in problems(repo, claim("x", "X.", supersedes="y"), claim("y", "Y.", supersedes="x"))[0]


def test_a_path_out_through_a_symlink_is_refused_even_unresolved(repo, tmp_path):
    (repo.root / "out").symlink_to(tmp_path)
    assert "symlink" in problems(repo, claim("c", "C.", "out/x.py"), allow_unresolved=True)[0]


def test_allow_unresolved_warns_and_points_to_at(repo):
    applied = repo.apply(claim("c", "C.", "net/client.py#retries", "gone.py"), allow_unresolved=True)
    assert "--at" in " ".join(applied.warnings)
    assert [each.status for each in repo.memory.show("c").anchors] == ["unchanged", "no_baseline"]
    assert repo.verdicts()["c"] == ("fresh", "unproven")


def test_superseded_items_leave_the_live_graph_and_stay_in_history(repo):
    repo.apply(claim("old", "Three tries.", about="k1"), components=[{"id": "k1", "name": "One"}])
    repo.apply(
        claim("new", "Eight tries.", supersedes="old"), components=[{"id": "k2", "name": "Two", "supersedes": "k1"}]
    )
    graph = repo.run("graph", "read", "--json").json
    assert [[each["id"] for each in graph[key]] for key in ("claims", "components")] == [["new"], ["k2"]]
    assert graph["edges"] == []
    assert [each.id for each in repo.memory.context("tries", limit=5).claims] == ["new"]
    assert [each.event for each in repo.memory.show("old").history] == ["created", "superseded"]


def test_a_problem_is_open_until_a_live_claim_answers_it(repo):
    repo.claim("p", "It leaks.", kind="problem")
    assert repo.memory.show("p").open is True
    repo.claim("r", "Fixed by closing.", kind="resolution", answers="p")
    assert repo.memory.show("p").open is False
    repo.memory.retire("r", "It did not help.")
    assert repo.memory.show("p").open is True


def test_stored_text_is_never_sql(repo):
    text = "'); DROP TABLE records; -- \t\n\0 %s ? $1"
    repo.claim("it's", text)
    (repo.store_dir / "snapshot" / "manifest").unlink()
    assert repo.memory.show("it's").text == text
