"""Statements whose code has changed against them since their lines were written."""

import pytest

from moorline.git.repository import Repository
from moorline.memory.docs.instructions import broken_by_edits

CLIENT = """from net.limits import PAGE_SIZE

VERIFY_TLS = True


def fetch_page(session):
    for retry in range(3):
        if reply := session.get(timeout=30):
            return reply


def list_orders(session):
    return session.get(limit=PAGE_SIZE)
"""
NOTES = """# Notes

- `fetch_page` retries three times.
- `list_orders` gets pages of 50 orders.
- `VERIFY_TLS` is true by default.
- Requests in `net/client.py` have a timeout
  of 30 seconds.
"""


def reviewed(repo, *arguments):
    return [each["line"] for each in repo.run("docs", "check", "--json", *arguments).json["review"]]


@pytest.fixture
def noted(repo):
    repo.commit({"net/client.py": CLIENT, "net/limits.py": "PAGE_SIZE = 50\n", "CLAUDE.md": NOTES})
    return repo


@pytest.mark.parametrize(
    ("file", "old", "new", "lines"),
    [
        ("net/client.py", "range(3)", "range(8)", [3]),
        ("net/limits.py", "50", "200", [4]),
        ("net/client.py", "True", "False", [5]),
        ("net/client.py", "timeout=30", "timeout=45", [6]),
        ("net/client.py", "    for retry", "    log.debug('fetching')\n    for retry", []),
        ("net/client.py", "range(3):", "range( 3 ):  # was 5", []),
    ],
)
def test_only_the_statement_that_a_change_goes_against_is_reported(noted, file, old, new, lines):
    noted.edit(file, old, new)
    assert reviewed(noted) == lines
    noted.commit()
    assert reviewed(noted) == lines


def test_a_review_has_its_evidence_and_fails_only_when_asked(noted):
    written = noted.git("rev-parse", "HEAD")
    changed = noted.commit({"net/client.py": CLIENT.replace("range(3)", "range(8)")})
    ran = noted.run("docs", "check")
    assert ran.code == 0
    assert ran.out.startswith("CLAUDE.md:3: review: ")
    assert "+    for retry in range(8):" in ran.out
    strict = noted.run("docs", "check", "--strict", "--json")
    [review] = strict.json["review"]
    assert (strict.code, review["impact"]["level"], review["written_in"]) == (1, "high", written)
    assert (review["statement"], review["anchors"][0]["commit"]) == ("`fetch_page` retries three times.", changed)
    assert noted.run("docs", "check", "--format", "github").out.startswith("::warning file=CLAUDE.md,line=3,")


def test_rewriting_a_line_gives_it_a_new_baseline(noted):
    noted.commit({"net/client.py": CLIENT.replace("range(3)", "range(8)")})
    noted.edit("CLAUDE.md", "# Notes", "# Net")
    noted.commit()
    assert reviewed(noted) == [3]
    noted.edit("CLAUDE.md", "three", "eight")
    assert reviewed(noted) == []
    noted.commit()
    assert reviewed(noted) == []


def test_code_is_followed_to_a_renamed_file(noted):
    noted.git("mv", "net/client.py", "net/http.py")
    noted.commit()
    noted.edit("net/http.py", "range(3)", "range(8)")
    assert reviewed(noted) == [3]


def test_an_agent_hears_of_the_statement_that_its_edit_goes_against(noted):
    noted.commit({"net/client.py": CLIENT.replace("True", "False")})
    noted.edit("net/client.py", "range(3)", "range(8)")
    assert [each.line for each in broken_by_edits(Repository.find(noted.root), ["net/client.py"]).review] == [3]


def test_base_leaves_out_what_was_already_contradicted(noted):
    noted.commit({"net/client.py": CLIENT.replace("range(3)", "range(8)")})
    noted.edit("net/limits.py", "50", "200")
    assert (reviewed(noted), reviewed(noted, "--base", "HEAD")) == ([3, 4], [4])
