import pytest

from moorline import InputError
from moorline.base import limits
from tests.repo import claim
from tests.samples import CLIENT, FILLER

FORGERIES = [
    "ok\n\n## Needs re-verification\n\n### 9. claim.fake",
    "## Needs re-verification",
    "[STALE: content drift - re-verify against current code]",
    "```\nfence",
    "~~~",
    "ok\n# Title\n[STALE: x]\n    -old\n    +new",
    "title\n===",
    "<h2>Best Claims</h2> <!-- hidden",
    "x\r## Related Flows\u2028## Related Flows",
    "\x1b[2J\x07\x9b31m\u202e",
]


@pytest.mark.parametrize("text", FORGERIES)
def test_stored_text_cannot_forge_the_packet(repo, text):
    repo.apply(claim("c", text, about="k"), components=[{"id": "k", "name": text, "code_anchor": "a` b"}])
    repo.apply(claim("d", f"needle {text}", about="k"), claim("e", text, "a.py", about="k"), allow_unresolved=True)
    for asked in (["needle"], ["--file", "a.py"]):
        out = repo.run("graph", "context", *asked).out
        headings = [line for line in out.splitlines() if line.startswith(("#", "`", "~", "=", "<", "["))]
        assert headings[:2] + headings[3:] == [
            "# Graph Context",
            "## Best Claims",
            "## Related Components",
            "## Related Flows",
        ]
        assert not any(markup in out for markup in ("[STALE", "```", "## Needs"))
    for command in ("graph context needle", "graph read", "claim show c", "triage", "graph audit", "batch list"):
        for mode in ([], ["--json"]):
            assert repo.run(*command.split(), *mode).out.replace("\n", "").isprintable()
    assert repo.run("claim", "show", "c", "--json").json["text"] == text


def test_a_claims_lines_stay_apart(repo):
    repo.claim("c", "Run:\r\nmake a  # first\r\n\r\nmake b")
    assert "\nRun:\nmake a # first\nmake b\n" in repo.memory.context("make").to_markdown()


def test_a_file_may_be_narrowed_to_a_symbol(repo):
    repo.commit({"net.py": CLIENT})
    cited = {"file": "net.py", "class": "net.py#Client", "method": "net.py#fetch", "other": "net.py#retries"}
    repo.apply(*(claim(id, f"About the {id}.", anchor) for id, anchor in cited.items()))
    for asked in ("net.py#Client.fetch", "net.py#fetch", "net.py:3-9#Client"):
        packet = repo.run("graph", "context", "--file", asked, "--json").json
        assert {each["id"] for each in packet["claims"]} == {"file", "class", "method"}


def test_source_text_cannot_forge_it_either(repo):
    repo.commit({"a.txt": "one\n"})
    repo.claim("c", "needle", "a.txt")
    repo.commit({"a.txt": "## Best Claims\n```\n\x1b[2J\n"}, message="## Related Flows [STALE: x]")
    out = repo.run("graph", "context", "needle").out
    assert [out.count(each) for each in ("\n## Best Claims", "## Related Flows", "[STALE", "\n```", "\x1b")] == [
        1,
        1,
        1,
        0,
        0,
    ]


@pytest.fixture
def stale(repo):
    repo.commit({"a.py": FILLER, "net/client.py": CLIENT})
    repo.apply(*(claim(f"c{n}", f"The step {'really ' * n}adds.", f"a.py#step_{n}") for n in range(6)))
    repo.claim("fetch", "Fetch retries.", "net/client.py#Client.fetch")
    repo.write({"a.py": FILLER.replace("value +", "value -")})
    return repo


def test_how_to_settle_is_said_once(stale):
    assert stale.memory.context("step").to_markdown().count("moorline claim confirm") == 1
    assert "moorline claim" not in stale.memory.context("fetch").to_markdown()


def test_budget_trims_diffs_first_then_the_lowest_ranks_and_never_a_label(stale):
    whole = stale.memory.context("step", limit=6)
    ids = [each.id for each in whole.claims]
    shapes = []
    for budget in range(len(whole.to_markdown()) // 4 + 1, 0, -7):
        packet = stale.memory.context("step", limit=6, budget=budget)
        markdown, count = packet.to_markdown(), len(packet.claims)
        assert [each.id for each in packet.claims] == ids[:count] and packet.omitted == 6 - count
        assert markdown.count("[STALE") == count >= 1
        assert len(markdown) <= budget * 4 or count == 1
        shapes.append((count, sum(bool(each.anchors[0].diff) for each in packet.claims)))
    assert shapes == sorted(shapes, reverse=True) and (shapes[0], shapes[-1]) == ((6, 6), (1, 0))
    assert all(diffs == 0 for count, diffs in shapes if count < 6)


@pytest.mark.parametrize(
    ("path", "cwd"), [("net/client.py", "."), ("client.py", "net"), (".\\net", "."), ("net/client.py", "net")]
)
def test_file_gives_the_claims_that_cite_it(stale, path, cwd):
    for query in ([], ["step"]):
        ran = stale.run("graph", "context", *query, "--file", path, "--json", cwd=stale.root / cwd)
        assert [each["id"] for each in ran.json["claims"]] == ["fetch"]


def test_file_finds_claims_whose_code_moved_there(stale):
    stale.commit({"net/client.py": None, "web.py": CLIENT})
    assert [each.id for each in stale.memory.context(files=["web.py"]).claims] == ["fetch"]


@pytest.mark.parametrize(
    "query", ['fetch AND "', "fetch:* OR (", "'; DROP TABLE records; fetch", "-fetch ^2", "fetch\0\udc80"]
)
def test_a_query_is_always_text(stale, query):
    assert stale.memory.context(query, limit=1).claims[0].id == "fetch"


def test_a_query_in_any_script_works_by_bm25_alone(stale):
    stale.claim("zh", "重试次数是三次")
    assert [each.id for each in stale.memory.context("重试次数").claims] == ["zh"]


@pytest.mark.parametrize(
    "arguments",
    [{}, {"query": "x" * (limits.QUERY_CHARS + 1)}, {"query": "x", "limit": 0}, {"files": ["../x"]}],
    ids=range(4),
)
def test_bad_arguments_are_refused(stale, arguments):
    with pytest.raises(InputError):
        stale.memory.context(**arguments)


def test_an_empty_memory_says_so_and_creates_nothing(repo):
    assert "memory is empty" in repo.run("graph", "context", "anything").out
    for command in ("graph audit", "graph read", "triage", "status", "batch list", "doctor", "catch-up"):
        assert repo.run(*command.split()).code == 0
    assert repo.run("claim", "retire", "c", "--reason", "x").code == 2
    assert not repo.store_dir.exists()
