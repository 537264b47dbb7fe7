"""`graph audit --base` tells all that a change does to the memory."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from moorline.results.render.job_summary import _plain
from tests.repo import claim

NAMES = ("retries", "timeout", "backoff", "pool", "port")


def code(**values):
    return "\n\n".join(f"def {name}():\n    return {value}\n" for name, value in values.items())


def ids(claims):
    return [each.id for each in claims]


@pytest.fixture(params=["local", "exported", "shared"])
def change(request, repo, tmp_path):
    """A branch that does one of each, where it was written or as a clone of it sees it."""

    def commit(files=None):
        repo.write(files or {})
        if request.param == "exported":
            repo.memory.export(repo.root / "claims.jsonl")
        repo.commit()

    def confirm(id):
        repo.memory.confirm(id, repo.memory.show(id).review_token)

    repo.commit({"net.py": code(**dict.fromkeys(NAMES, 3))})
    repo.apply(*(claim(name, f"`{name}` returns 3.", f"net.py#{name}") for name in NAMES))
    if request.param == "shared":
        assert repo.run("share").code == 0
    commit({"net.py": code(**dict.fromkeys(NAMES, 3) | {"port": 80})})
    repo.git("switch", "-qc", "change")
    repo.write({"net.py": code(retries=5, timeout="1 + 2", pool=9, port=80), "cache.py": code(ttl=60, size=10)})
    repo.run("claim", "revise", "retries", "`retries` returns 4.", "--id", "retries.4")
    repo.run("claim", "revise", "retries.4", "`retries` returns 5.", "--id", "retries.5")
    confirm("timeout")
    repo.apply(claim("ttl", "`ttl` returns 60.", "cache.py#ttl"), claim("size", "`size` returns 10.", "cache.py#size"))
    repo.memory.retire("backoff", "It was removed.")
    commit()
    commit({"cache.py": code(ttl=60, size=99)})
    if request.param == "local":
        return repo
    clone = repo.clone(tmp_path / "clone")
    clone.git("branch", "main", "origin/main")
    if request.param == "exported":
        clone.memory.import_(clone.root / "claims.jsonl")
    return clone


def test_every_kind_of_write_is_listed_and_one_both_added_and_broken_fails(change):
    audit = change.memory.audit(base="main")
    assert (sorted(ids(audit.claims)), audit.passed) == (["pool", "size"], False)
    assert (sorted(ids(audit.added)), ids(audit.confirmed)) == (["size", "ttl"], ["timeout"])
    [revised], [retired] = audit.revised, audit.retired
    assert (revised.id, ids(revised.replaces), revised.impact.level) == ("retries.5", ["retries"], "high")
    assert (retired.id, retired.reason, retired.impact.level) == ("backoff", "It was removed.", "high")
    last_line = change.run("graph", "audit", "--base", "main").out.splitlines()[-1]
    assert last_line.endswith("The change adds 2, confirms 1, revises 1, retires 1.")
    markdown = change.run("graph", "audit", "--base", "main", "--format", "markdown")
    headings = [line for line in markdown.out.splitlines() if line.startswith("### ")]
    assert headings == ["### Broken (2)", "### Retired (1)", "### Revised (1)", "### Confirmed (1)", "### Added (2)"]
    assert markdown.code == 1 and "```diff" in markdown.out


def test_deleting_a_shared_claims_file_is_listed_without_its_text(repo):
    repo.commit({"net.py": code(port=80)})
    repo.claim("port", "It listens on 80.", "net.py#port")
    assert repo.run("share").code == 0
    repo.commit()
    assert repo.run("claim", "purge", "port").code == 0
    ran = repo.run("graph", "audit", "--base", "HEAD", "--format", "markdown")
    assert ("### Retired (1)" in ran.out, "listens" in ran.out) == (True, False)


def test_markdown_is_ordered_by_impact(repo):
    body = "def send(message):\n    log(message)\n    check(message)\n    return post(message, tries=3)\n"
    repo.commit({"a.py": body, "b.py": body})
    repo.apply(*(claim(name, "`send` posts with 3 tries.", f"{name}.py#send") for name in "ab"))
    repo.write({"a.py": body.replace("log(", "trace("), "b.py": body.replace("3", "9")})
    out = repo.run("graph", "audit", "--base", "HEAD", "--format", "markdown").out
    assert [line for line in out.splitlines() if line.startswith("####")] == ["#### `b`", "#### `a`"]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from([*"`\\*_[]()<>!&#~| \n", "``", "<b>", "![a](b)", "&amp;", "a"]), max_size=12).map("".join)
)
def test_stored_text_is_never_markup_in_a_summary(text):
    [inline] = MarkdownIt("commonmark").enable("strikethrough").parseInline(f"Claim: {_plain(text)}")
    assert {token.type for token in inline.children} <= {"text", "code_inline"}


@pytest.mark.parametrize("left_out", ["blob:none", "tree:0"])
def test_a_partial_clone_blames_only_what_it_can_prove(repo, tmp_path, left_out):
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.commit({"old.py": code(port=3), "new.py": code(pool=3)})
    repo.apply(claim("old", "Port 3.", "old.py#port"), claim("new", "Pool of 3.", "new.py#pool"))
    repo.memory.export(repo.root / "claims.jsonl")
    repo.commit({"old.py": code(port=80)})
    repo.commit({"old.py": code(port=80, other=1), "new.py": code(pool=9)})
    clone = repo.clone(tmp_path / "clone", f"--filter={left_out}")
    clone.memory.import_(clone.root / "claims.jsonl")
    audit = clone.memory.audit(base="HEAD^")
    assert ids(audit.claims) == (["new"] if left_out == "blob:none" else [])
    [warning] = audit.warnings
    assert "old" in warning
    clone.git(*warning.split("`")[1].split()[1:])
    audit = clone.memory.audit(base="HEAD^")
    assert (ids(audit.claims), audit.warnings) == (["new"], ())


def test_code_moved_to_a_file_that_was_never_added_fails_the_commit(repo):
    repo.commit({"net.py": code(retries=3, port=80)})
    repo.claim("c", "Three tries.", "net.py#retries")
    repo.write({"net.py": code(port=80), "retry.py": code(retries=3)})
    audit = ("graph", "audit", "--base", "HEAD")
    assert (repo.run(*audit).code, repo.run(*audit, "--tracked").code) == (0, 1)
    repo.git("add", "retry.py")
    assert repo.run(*audit, "--tracked").code == 0
