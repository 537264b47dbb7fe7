"""What a later release writes is imported, kept through every rewrite, and exported again as it came."""

import json

import pytest

import moorline
from tests.repo import claim
from tests.samples import CLIENT

ORIGIN = {"at": "2031-01-01T00:00:00.000000Z", "batch": "batch.later"}
NEW_LINES = [
    {"type": "page", "id": "page.intro", "sections": [{"title": "Intro"}]} | ORIGIN,
    {"type": "edge", "kind": "about", "from": "claim.m", "to": "page.intro"} | ORIGIN,
    {"type": "edge", "kind": "refines", "from": "claim.m", "to": "claim.twin"} | ORIGIN,
    {"type": "event", "action": "pin", "subject": "claim.m", "until": "2032-01-01"} | ORIGIN,
    {"type": "verification", "claim": "claim.m", "baselines": [None], "occasion": "doubted"} | ORIGIN,
    {"type": "claim", "id": "claim.law", "text": "Time is UTC.", "kind": "invariant", "truth": "proved"} | ORIGIN,
    {"type": "census", "claims": 4},
]


def grown(line):
    """With a new field at every depth, and spaced as we would not."""
    record = json.loads(line) | {"weight": 1.50}
    for member in record.get("code_anchors", []) + record.get("baselines", []):
        member["callees"] = [{"file": "é.py"}]
    return json.dumps(record)


@pytest.fixture
def later(repo, tmp_path):
    """The lines of the export, which is at `later.jsonl` in a clone with no store."""
    repo.commit({"net.py": CLIENT})
    author = repo.clone(tmp_path / "author")
    text = "Requests are tried three times."
    author.apply(claim("claim.m", text, "net.py#retries"), claim("claim.twin", text, "net.py#retries"))
    author.memory.apply({"title": "Hush", "creates": {"claims": [claim("claim.leak", "Hush."), claim("by", "By.")]}})
    author.memory.export(tmp_path / "first.jsonl")
    header, *lines = (tmp_path / "first.jsonl").read_text().splitlines()
    lines = [*map(grown, lines), *map(json.dumps, NEW_LINES)]
    repo.write({"later.jsonl": "\r\n".join([header, *lines])})
    return lines


def exported(repo):
    repo.memory.export(repo.root / "out.jsonl")
    lines = repo.read("out.jsonl").splitlines()[1:]
    repo.write({"out.jsonl": None})
    return lines


def test_it_is_imported_with_one_warning_and_exported_verbatim(repo, later):
    [warning] = repo.memory.import_(repo.root / "later.jsonl").warnings
    assert "newer release" in warning and "claim.weight" in warning
    assert sorted(exported(repo)) == sorted(later)
    assert repo.memory.import_(repo.root / "later.jsonl").records == 0


def test_what_is_understood_of_it_is_used(repo, later):
    repo.memory.import_(repo.root / "later.jsonl")
    assert repo.verdicts()["claim.m"] == ("fresh", "checked")
    assert repo.verdicts()["claim.law"] == ("fresh", "not_code_verified")
    repo.edit("net.py", "return 3", "return 8")
    assert repo.verdicts()["claim.m"] == ("content", "checked")
    assert repo.memory.revise("claim.m", "Requests are tried eight times.").batch
    assert repo.run("batch", "list").code == repo.run("doctor").code == 0


def test_it_survives_maintenance_and_the_purge_of_something_else(repo, later):
    repo.memory.import_(repo.root / "later.jsonl")
    assert repo.run("maintain").code == repo.run("claim", "purge", "claim.leak").code == 0
    after = exported(repo)
    assert {line for line in later if "Hush" not in line} <= set(after)
    assert "Hush" not in "".join(after)
    assert sum('"weight"' in line for line in after) == sum('"weight"' in line for line in later) - 1


def test_a_purge_reaches_into_what_is_not_understood(repo, later):
    unknown = {"type": "rank", "of": [{"claim": "claim.leak"}], "excerpt": "Hush."} | ORIGIN
    known = {"type": "flow", "id": "flow.f", "name": "F", "see": "claim.leak"} | ORIGIN
    repo.write({"later.jsonl": "\n".join([repo.read("later.jsonl"), json.dumps(unknown), json.dumps(known)])})
    repo.memory.import_(repo.root / "later.jsonl")
    repo.run("claim", "purge", "claim.leak")
    repo.memory.import_(repo.root / "later.jsonl")
    text = "".join(exported(repo))
    assert "flow.f" in text and "claim.leak" not in text and "Hush" not in text


def test_neither_a_secret_nor_source_text_is_carried(repo, later):
    text = repo.read("later.jsonl").replace(
        '"callees"', '"text": ["return 3"], "password": "hunter2hunter2", "callees"'
    )
    repo.write({"later.jsonl": text.replace('"retries", "text": ["return 3"],', '"retries",')})
    repo.memory.import_(repo.root / "later.jsonl")
    text = "".join(exported(repo))
    assert "callees" in text and "hunter2" not in text and "return 3" not in text


@pytest.mark.parametrize("order", [1, -1])
def test_a_copy_that_lost_its_new_fields_is_the_same_record(repo, later, tmp_path, order):
    for file in (tmp_path / "first.jsonl", repo.root / "later.jsonl")[::order]:
        repo.memory.import_(file)
    assert sorted(exported(repo)) == sorted(later)


def test_a_captured_baseline_with_new_fields_is_judged_with_one_warning(repo):
    repo.commit({"net.py": CLIENT})
    baseline = moorline.capture(repo.root, [{"file": "net.py", "symbol": "retries"}]) | {"weight": 1}
    for member in (*baseline["anchors"], *baseline["baselines"]):
        member["callees"] = [{"file": "a.py"}]
    given = json.dumps(baseline)
    for freshness in ("fresh", "content"):
        with pytest.warns(UserWarning, match="baseline.anchors.callees") as warned:
            verdicts = moorline.check(repo.root, {1: baseline, 2: given})
        assert [(verdict.freshness, verdict.basis) for verdict in verdicts.values()] == [(freshness, "checked")] * 2
        assert len(warned) == 1 and json.dumps(baseline) == given
        repo.write({"net.py": CLIENT.replace("return 3", "return 8")})
