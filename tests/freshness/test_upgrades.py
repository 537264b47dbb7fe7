"""Baselines from another scheme or grammar: no flood of stale claims, and no hidden edit."""

import pytest

import moorline
from moorline.base import limits
from tests.samples import CLIENT, PARSE

REFORMATTED = "# A new comment.\n" + CLIENT.replace("path, timeout", "path,\n timeout")
EDITED = CLIENT.replace("@retry(3)", "@retry(8)")


@pytest.fixture(params=[{"scheme": 0}, {"grammar": "python@0.1.0/1"}, {"grammar": "text"}], ids=str)
def outdated(request, repo):
    def capture(symbol="Client.fetch", file="net.py", *, keep_text=True):
        baseline = moorline.capture(repo.root, [{"file": file, "symbol": symbol}])
        baseline["baselines"][0] |= request.param | {"fingerprint": "other", "raw": "other", "body": "other"}
        if not keep_text:
            baseline["baselines"][0] |= {"text": [], "whole": False}
        return lambda: moorline.check(repo.root, {1: baseline})[1].anchors[0]

    return capture


@pytest.mark.parametrize("symbol", ["Client.fetch", None])
@pytest.mark.parametrize("source", ["blob", "later blob", "text"])
def test_old_baseline_is_derived_again(repo, outdated, source, symbol):
    repo.commit({"net.py": CLIENT if source == "blob" else "pass\n"})
    repo.write({"net.py": CLIENT})
    look = outdated(symbol, keep_text=source == "text")
    if source == "later blob":
        repo.commit()
    repo.commit({"net.py": REFORMATTED})
    assert look().status == "unchanged"
    repo.commit({"net.py": EDITED})
    assert look().status == "changed"


def test_with_no_source_only_equal_bytes_are_trusted(repo, outdated):
    repo.write({"net.py": CLIENT})
    look = outdated(keep_text=False)
    assert look().status == "unchanged"
    repo.write({"net.py": REFORMATTED})
    assert look().status == "unreadable" and "scheme" in look().reason


@pytest.mark.parametrize("line", ['password = "correct-horse-9"', "x = 1; " * limits.BASELINE_TEXT_CHARS], ids=len)
def test_redacted_or_capped_text_is_no_source(repo, outdated, line):
    repo.write({"net.py": f"def f():\n    {line}\n"})
    look = outdated("f")
    repo.write({"net.py": f"def f():\n    {line}\n\n\nOTHER = 1\n"})
    assert look().status == "unreadable"


def test_old_baseline_still_follows_a_move(repo, outdated):
    repo.commit({"net.py": PARSE + CLIENT})
    look = outdated("parse")
    repo.commit({"net.py": CLIENT, "text.py": PARSE})
    assert look().status == "moved"


def test_what_cannot_be_compared_fails_the_audit_until_it_is_confirmed(repo, tmp_path):
    repo.write({"net.py": CLIENT})
    repo.claim("c", "Fetch retries.", "net.py#Client.fetch")
    repo.memory.export(export := tmp_path / "claims.jsonl")
    export.write_text(export.read_text().replace('"scheme":1', '"scheme":7'))
    other = type(repo).create(tmp_path / "other")
    other.commit({"net.py": REFORMATTED})
    other.memory.import_(export)
    assert (other.verdicts()["c"], other.run("graph", "audit").code) == (("fresh", "unproven"), 1)
    other.memory.confirm("c", other.memory.show("c").review_token)
    assert other.verdicts()["c"] == ("fresh", "checked")


def of_first_release(repo, language, file, symbol, **fields):
    """Today's baseline under that release's identity, with the fields that it gave otherwise. Git lacks its code."""
    baseline = moorline.capture(repo.root, [{"file": file, "symbol": symbol}])
    baseline["baselines"][0] |= {"grammar": language, **fields}
    return lambda: moorline.check(repo.root, {1: baseline})[1].anchors[0].status


def test_a_released_baseline_with_no_source_is_compared_as_it_stands(repo):
    repo.write({"net.py": CLIENT})
    look = of_first_release(repo, "python@0.13.0/1", "net.py", "Client.fetch", text=[], whole=False)
    repo.write({"net.py": REFORMATTED})
    assert look() == "unchanged"
    repo.write({"net.py": EDITED})
    assert look() == "changed"


def test_stored_text_is_not_read_as_another_kind_of_construct(repo):
    repo.write({"a.go": "package a\n\nconst (\n\tLimit = 3\n)\n"})
    look = of_first_release(repo, "go@0.13.0/1", "a.go", "Limit")
    repo.edit("a.go", "const", "var")
    assert look() == "changed"


def test_stored_text_corrects_a_released_miss(repo):
    repo.write({"ci.yaml": "python: 3.10\n"})
    look = of_first_release(repo, "yaml@0.7.2/1", "ci.yaml", "python", fingerprint="ed4646cada9534a3")
    repo.edit("ci.yaml", "3.10", "3.1")
    assert look() == "changed"


def test_a_released_baseline_of_a_yaml_alias_needs_no_history(repo):
    repo.write({"ci.yaml": "base: &base {tries: 2.0}\nunit: *base\nother: 1\n"})
    released = {"fingerprint": "1c7a8a100768bfff", "raw": "1e006175f92fded9", "context": "bca162b996ce6213"}
    look = of_first_release(repo, "yaml@0.7.2/1", "ci.yaml", "unit", **released)
    repo.edit("ci.yaml", "other: 1", "other: 2")
    assert look() == "unchanged"
    repo.edit("ci.yaml", "2.0", "3.0")
    assert look() == "changed"
