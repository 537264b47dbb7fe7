import os

import pytest

from tests.samples import CLIENT


@pytest.fixture
def repo(repo):
    repo.commit({"net.py": CLIENT})
    repo.claim("c", "Three tries.", "net.py#retries")
    return repo


def levels(repo, *options):
    ran = repo.run("doctor", "--json", *options)
    return ran.code, {each["name"]: each["level"] for each in ran.json["checks"] if each["level"] != "ok"}


def test_a_sound_installation_and_mere_warnings_exit_0(repo):
    assert levels(repo) == (0, {})
    repo.commit()
    assert levels(repo, "--fix") == (0, {"pins": "warning"})
    assert repo.run("status", "--json").json["drift"]["state"] == "behind"


def test_fix_rebuilds_what_is_derived_and_leaves_the_store_alone(repo):
    store = (repo.store_dir / "claims.duckdb").read_bytes()
    for path in (*(repo.store_dir / "snapshot").iterdir(), repo.store_dir / "journal.sqlite"):
        path.write_bytes(b"garbage" * 200)
    assert levels(repo) == (1, {"snapshot": "warning", "journal": "error", "pins": "error"})
    assert levels(repo, "--fix") == (0, {"snapshot": "fixed", "journal": "fixed"})
    assert levels(repo) == (0, {}) and (repo.store_dir / "claims.duckdb").read_bytes() == store


def test_a_damaged_journal_does_not_stop_a_query_or_a_write(repo):
    (repo.store_dir / "journal.sqlite").write_bytes(b"garbage" * 200)
    repo.edit("net.py", "return 3", "return 8")
    repo.claim("d", "Another.")
    assert repo.memory.context("tries").claims[0].freshness == "content"


def test_a_corrupt_store_is_an_error_that_fix_keeps(repo):
    (repo.store_dir / "claims.duckdb").write_bytes(b"garbage" * 2000)
    code, found = levels(repo, "--fix")
    assert (code, found["store"]) == (1, "error")
    assert (repo.store_dir / "claims.duckdb").read_bytes() == b"garbage" * 2000


@pytest.mark.skipif(os.name == "nt" or os.geteuid() != 0, reason="only root can give a folder away")
def test_a_repository_that_git_refuses_is_an_error_with_gits_remedy(repo):
    os.chown(repo.root, 12345, -1)
    ran = repo.run("doctor")
    assert (ran.code, "safe.directory" in ran.out) == (1, True)


def test_a_damaged_index_is_an_error(repo):
    (repo.root / ".git/index").write_bytes(b"garbage" * 20)
    assert levels(repo) == (1, {"git": "error"})
