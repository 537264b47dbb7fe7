"""The store and its snapshot when they are damaged, foreign, old, read-only or much written to."""

import os
import shutil
import subprocess
import sys

import duckdb
import pytest

from moorline.store.database import migrations
from tests.repo import Repo, claim
from tests.samples import CLIENT
from tests.store.victim import add_a_column

WRITES = int(os.environ.get("SOAK_WRITES", "120"))
COMMANDS = ["graph context tries", "graph audit", "graph read", "claim add Another.", "graph export ../x", "maintain"]


@pytest.fixture
def repo(repo):
    repo.commit({"net.py": CLIENT})
    repo.claim("c", "Three tries.", "net.py#retries")
    repo.store = repo.store_dir / "claims.duckdb"
    return repo


def garble(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 3 :] = bytes(byte ^ 0x55 for byte in data[len(data) // 3 :])
    path.write_bytes(data)


DAMAGE = {
    "garbled": garble,
    "cut short": lambda path: path.write_bytes(path.read_bytes()[: path.stat().st_size // 2]),
    "emptied": lambda path: path.write_bytes(b""),
    "overwritten": lambda path: path.write_bytes(b"not a database\n" * 1000),
}


@pytest.mark.parametrize("damage", [*DAMAGE.values(), os.unlink], ids=[*DAMAGE, "deleted"])
def test_a_corrupt_snapshot_is_rebuilt(repo, damage):
    before = repo.memory.context("tries")
    for name in os.listdir(repo.store_dir / "snapshot"):
        copy = Repo(shutil.copytree(repo.root, repo.root.with_name(name)))
        damage(copy.store_dir / "snapshot" / name)
        assert copy.memory.context("tries").claims == before.claims


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=list(DAMAGE))
def test_a_corrupt_store_is_reported_and_kept(repo, damage):
    damage(repo.store)
    before = repo.store.read_bytes()
    for command in COMMANDS:
        ran = repo.run(*command.split())
        assert ran.code == 3 and "corrupt" in ran.err, command
    assert repo.store.read_bytes() == before


def test_a_lost_store_is_not_taken_for_an_empty_one(repo):
    repo.store.unlink()
    assert [repo.run(*command.split()).code for command in COMMANDS] == [3] * len(COMMANDS)
    shutil.rmtree(repo.store_dir)
    assert repo.verdicts() == {}


def test_a_store_from_a_newer_release_is_refused_untouched(repo):
    with duckdb.connect(repo.store) as connection:
        connection.execute("UPDATE meta SET value = '99' WHERE key = 'schema_version'")
    before = repo.store.read_bytes()
    for command in COMMANDS:
        ran = repo.run(*command.split())
        assert ran.code == 3 and "newer release" in ran.err, command
    assert repo.store.read_bytes() == before


def test_a_store_restored_from_a_backup_is_believed_over_the_snapshot(repo):
    backup = repo.store.read_bytes()
    repo.claim("later", "Later.")
    repo.store.write_bytes(backup)
    assert list(repo.verdicts()) == ["c"]


def test_migrations_run_on_a_copy_and_only_a_write_keeps_it(repo, monkeypatch):
    def fails(connection):
        connection.execute("DELETE FROM records")
        connection.execute("SELECT no_such_column FROM records")

    before = repo.store.read_bytes()
    released = migrations.MIGRATIONS
    monkeypatch.setattr(migrations, "MIGRATIONS", [*released, fails])
    assert repo.run("claim", "add", "Another.").code == 3
    monkeypatch.setattr(migrations, "MIGRATIONS", [*released, add_a_column])
    assert list(repo.verdicts()) == ["c"] and repo.store.read_bytes() == before
    repo.claim("d", "Another.")
    with duckdb.connect(repo.store, read_only=True) as connection:
        assert connection.execute("SELECT count(*) > 0 FROM notes").fetchone() == (True,)
    assert list(repo.verdicts()) == ["c", "d"]


@pytest.mark.parametrize("snapshot", ["kept", "copied", "missing"])
def test_reading_works_on_a_read_only_checkout(repo, snapshot):
    # Root may write anywhere unless it gives that right up.
    powerless = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] if os.geteuid() == 0 else []
    if powerless and (not shutil.which("setpriv") or subprocess.run([*powerless, "true"]).returncode):
        pytest.skip("root cannot give up its right to write here")
    repo.commit({"net.py": CLIENT.replace("return 3", "return 8")})
    if snapshot == "missing":
        shutil.rmtree(repo.store_dir / "snapshot")
    if snapshot == "copied":
        os.utime(repo.store, (0, 0))

    def run(command):
        words = [*powerless, sys.executable, "-P", "-m", "moorline", *command.split()]
        return subprocess.run(words, cwd=repo.root, capture_output=True, text=True)

    subprocess.run(["chmod", "-R", "a-w", repo.root], check=True)
    try:
        assert "[STALE" in run("graph context tries").stdout
        assert [run(command).returncode for command in ("graph audit", "status", "graph export -")] == [1, 0, 0]
        refused = run("claim add Another.")
        assert refused.returncode == 3 and "Permission denied" in refused.stderr
    finally:
        subprocess.run(["chmod", "-R", "u+w", repo.root], check=True)


def test_many_small_writes_leave_a_small_store(repo, tmp_path):
    for number in range(WRITES):
        repo.apply(claim(f"c{number}", f"Fact {number}: the step {number * 7919} is taken before {number * 104729}."))
    repo.memory.export(tmp_path / "claims.jsonl")
    fresh = Repo.create(tmp_path / "fresh")
    fresh.memory.import_(tmp_path / "claims.jsonl")

    def sizes(each):
        folder = each.store_dir
        return (folder / "claims.duckdb").stat().st_size, sum(
            p.stat().st_size for p in folder.rglob("*") if p.is_file()
        )

    ratios = [ours / theirs for ours, theirs in zip(sizes(repo), sizes(fresh), strict=True)]
    print(f"after {WRITES} writes: the store is {ratios[0]:.2f} times a fresh import, its folder {ratios[1]:.2f}")
    assert max(ratios) <= 3
    assert len(os.listdir(repo.store_dir / "snapshot")) <= 9
