"""Warnings about a new claim's names and anchors."""

import json

import pytest

from moorline.base import limits
from tests.repo import claim

STEPS = "".join(f"    def step_{n}(self):\n        return {n}\n\n" for n in range(30))
CLIENT = f"""class Client:
    def __init__(self, pool_size):
        self.pool_size = pool_size

    def fetch(self, path):
        return send(path, MAX_RETRIES)

    def json(self): ...

    def close_session(self):
        self.socket.shutdown()

{STEPS}"""


@pytest.fixture
def repo(repo):
    settings = 'MAX_RETRIES = 3\nLOG = home / "state.json"\n\n\nclass RetryPolicy: ...\n'
    repo.commit({"net/client.py": CLIENT, "net/settings.py": settings, "package.json": "{}", "app.js": ""})
    return repo


def warnings(repo, text, anchor="net/client.py#Client.fetch", **fields):
    return list(repo.claim("c", text, anchor, **fields).warnings)


@pytest.mark.parametrize(
    ("text", "named", "meant"),
    [
        ("It gives up after `MAX_RETRY` tries.", "`MAX_RETRY`", "MAX_RETRIES"),
        ("It asks BackoffTimer and `Client.pause()`.", "`BackoffTimer`, `pause`", None),
        ("Its limit is in lib/settings.py.", "`lib/settings.py`", "net/settings.py"),
        ("Its adapters are in `net/adapters/`.", "`net/adapters/`", None),
        ("It has no cache, but retry_budget limits it.", "`retry_budget`", None),
    ],
)
def test_a_name_that_the_repository_lacks_is_warned_of(repo, text, named, meant):
    hint = f' Did you mean "{meant}"?' if meant else ""
    assert warnings(repo, text) == [f"c names {named}, which the repository does not have.{hint}"]


@pytest.mark.parametrize(
    "text",
    [
        "RetryPolicy and `LOG` are in settings.py, which is net/settings.py or `net/settings`.",
        "It writes cache/state.json.",
        "It feeds `Client.json`.",
        "There is no `retry_budget`, and it doesn't use BackoffTimer.",
        "`fetch_all` was removed.",
        "It reads `NET_*`, as https://example.com/api_docs says of Node.js and/or others.",
        "Run `make check` first.",
    ],
)
def test_what_is_there_or_is_not_said_to_be_gives_no_warning(repo, text):
    assert warnings(repo, text) == []


def test_only_backticks_count_in_a_claim_that_is_not_about_code(repo):
    [warning] = repo.claim("c", "We chose PostgreSQL for `job_queue`.", truth="source_verified").warnings
    assert warning.startswith("c names `job_queue`, which")


def test_a_task_may_name_what_is_yet_to_come(repo):
    assert warnings(repo, "Add `retry_budget`.", kind="task") == []


def test_the_proposal_does_not_vouch_for_its_own_names(repo):
    proposal = {"creates": {"claims": [claim("c", "It has a `retry_budget`.", "net/client.py#Client.fetch")]}}
    repo.write({"proposal.json": json.dumps(proposal)})
    ran = repo.run("proposal", "apply", "proposal.json")
    assert ran.code == 0 and "c names `retry_budget`" in ran.err


def test_names_are_looked_for_in_the_commit_that_a_claim_describes(repo):
    repo.commit({"net/settings.py": None})
    old = claim("c", "It follows RetryPolicy.", "net/client.py#Client.fetch")
    assert repo.apply(old, at="HEAD~1", dry_run=True).warnings == ()
    assert len(repo.apply(old, dry_run=True).warnings) == 1


def test_an_unfinished_search_warns_of_nothing(repo, monkeypatch):
    monkeypatch.setattr(limits, "NAME_SEARCH_BYTES", 100)
    assert warnings(repo, "It has a `retry_budget`.") == []


def test_a_bulk_write_gets_only_the_first_few(repo):
    claims = [claim(f"c{n}", f"It has `knob_{n}`.", "net/client.py#Client.fetch") for n in range(30)]
    *named, rest = repo.apply(*claims).warnings
    assert len(named) == 10 and rest.startswith("Further claims")


@pytest.mark.parametrize("anchor", ["net/client.py#Client", "net/client.py"])
@pytest.mark.parametrize(
    ("text", "members"),
    [
        ("`fetch` sends the path.", "`Client.fetch`"),
        ("Closing the session shuts the socket.", "`Client.close_session`"),
        ("It gives up after MAX_RETRIES, whatever the pool_size.", "`Client.__init__`, `Client.fetch`"),
    ],
)
def test_the_members_that_a_claim_speaks_of_are_suggested(repo, anchor, text, members):
    [warning] = warnings(repo, text, anchor)
    assert f"If it is about {members}, cite just" in warning


@pytest.mark.parametrize(
    "text",
    ["The client is synchronous.", "It has thirty steps.", "It can fetch, and owns a socket and a pool of some size."],
)
def test_a_claim_about_the_whole_keeps_its_anchor(repo, text):
    assert warnings(repo, text, "net/client.py#Client") == []
