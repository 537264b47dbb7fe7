"""Writes that a test interrupts, and the check of what they left."""

import json
import os
import resource

from moorline.cli.main import main
from moorline.memory.workspace import Workspace
from moorline.store.database import migrations
from tests.repo import Repo, claim

BULK = 150


def add_a_column(connection):
    connection.execute("CREATE TABLE notes AS SELECT subject, fact FROM records")


def prepare(root):
    """A repository with a store, a proposal and an export that it has yet to take, and claims that have expired."""
    repo, other = Repo.create(root / "repo"), Repo.create(root / "other")
    repo.commit({"a.py": "".join(f"VALUE_{n} = {n}\n" for n in range(BULK))})
    repo.apply(*(claim(f"old{n}", f"Value {n} stands.", f"a.py#VALUE_{n}") for n in range(BULK)))
    repo.apply(*(claim(f"expired{n}", f"Note {n} is for now.", expires_at="2001-01-01") for n in range(BULK)))
    new = [claim(f"new{n}", f"Needle {n} is new.", because=f"new{(n + 1) % BULK}") for n in range(BULK)]
    other.apply(*new)
    other.memory.export(root / "export.jsonl")
    (root / "proposal.json").write_text(json.dumps({"creates": {"claims": new}}))
    return repo


COMMANDS = {
    "apply": "proposal apply ../proposal.json",
    "import": "graph import ../export.jsonl",
    "migration": "proposal apply ../proposal.json",
    "publication": "graph audit",
    "maintain": "maintain",
    "purge": "claim purge old0",
}


def run(root, operation, started, file_size_limit=None):
    """In a process of its own, whose exit code 0 is the acknowledgement."""
    os.environ["MOORLINE_EMBEDDER"] = "none"
    os.chdir(root)
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    assert main(["claim", "add", "Acknowledged just before.", "--id", "before"]) == 0
    if operation == "migration":
        migrations.MIGRATIONS.append(add_a_column)
    if operation == "publication":
        os.unlink(".git/moorline/snapshot/manifest")
    if file_size_limit:
        resource.setrlimit(resource.RLIMIT_FSIZE, (file_size_limit, file_size_limit))
    started.send(True)
    os._exit(main(COMMANDS[operation].split()))


def check(repo, operation, acknowledged):
    """Whether the operation took effect. It must have done so wholly or not at all."""
    live = set(repo.verdicts())
    assert live >= {"before", *(f"old{n}" for n in range(1, BULK))}
    new, expired = (sum(each.startswith(prefix) for each in live) for prefix in ("new", "expired"))
    assert new in (0, BULK) and expired in (0, BULK)
    done = {"maintain": not expired, "purge": "old0" not in live, "publication": True}.get(operation, bool(new))
    assert done or not acknowledged
    assert bool(repo.memory.context("needle").claims) is bool(new)
    ledger = Workspace(repo.root).ledger
    with ledger.reading("a test") as records:
        stored = records.entries()
    assert list(ledger.snapshot().entries()) == stored
    repo.claim("after", "Written afterwards.")
    assert "after" in repo.verdicts()
    return done
