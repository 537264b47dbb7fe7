"""The cache changes how long an answer takes, and nothing else."""

import os
import random
import subprocess
import sys
import time
from subprocess import DEVNULL

import pytest

import moorline
from moorline.anchors.resolver import Resolver
from moorline.base import limits
from moorline.base.cache import Cache
from moorline.git import witness
from moorline.git.disk import Disk
from tests.samples import FILLER, PARSE

SETTINGS = 'LIMIT = 3\nTOKEN = "ghp_' + "a1B2c3D4e5" * 4 + '"\n'
FETCH = "from settings import LIMIT\n\n\ndef fetch(url):\n    return get(url, tries=LIMIT, wait=5)\n"


@pytest.fixture
def repo(repo, no_model):
    repo.commit({"settings.py": SETTINGS, "net.py": FETCH, "text.py": PARSE + FILLER})
    repo.claim("fetch", "A fetch makes 3 tries, and waits 5 seconds.", "net.py#fetch")
    repo.claim("parse", "Text is split at commas.", "text.py#parse")
    repo.claim("settings", "The settings hold a limit and a token.", "settings.py")
    return repo


def cache_of(repo):
    return repo.store_dir / "cache.sqlite"


def answers(repo):
    return repo.memory.audit().claims, repo.memory.context("fetch text settings", limit=3).claims


def uncached_answers(repo, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Cache, "get", lambda *_: {})
        patch.setattr(Cache, "put", lambda *_: None)
        return answers(repo)


def change_something(repo, pick):
    def edit_a_number():
        file = pick.choice(sorted(repo.root.glob("*.py")))
        text = file.read_text()
        digits = [at for at, character in enumerate(text) if character.isdigit()]
        at = pick.choice(digits[:3]) if digits else 0
        file.write_text(text[:at] + str(pick.randrange(2, 6)) + text[at + 1 :] if digits else text)

    def move_parse():
        for file in repo.root.glob("*.py"):
            file.write_text(file.read_text().replace(PARSE, ""))
        repo.write({pick.choice(["moved.py", "other.py"]): pick.choice([PARSE, ""])})

    def switch():
        repo.commit()
        branch = pick.choice(["main", "side"])
        repo.git("checkout", "-q", *([] if repo.git("branch", "--list", branch) else ["-b"]), branch)

    def discard():
        repo.git("checkout", "-q", ".")
        repo.git("clean", "-fdq")

    def ignore():
        repo.write({".gitignore": pick.choice(["moved.py\n", ""])})

    def damage_the_cache():
        """As a kill or a power cut might leave it."""
        if cache_of(repo).exists():
            data = bytearray(cache_of(repo).read_bytes())
            at = pick.randrange(len(data) + 1)
            data[at:] = pick.choice([b"", bytes(len(data) - at), data[at:].replace(b"3", b"7")])
            cache_of(repo).write_bytes(data)

    pick.choice([edit_a_number, edit_a_number, move_parse, repo.commit, switch, discard, ignore, damage_the_cache])()


@pytest.mark.parametrize("seed", range(3))
def test_cached_and_uncached_answers_are_the_same(repo, monkeypatch, seed):
    pick = random.Random(seed)
    for _ in range(14):
        change_something(repo, pick)
        assert answers(repo) == answers(repo) == uncached_answers(repo, monkeypatch)


@pytest.fixture
def settle(repo, monkeypatch):
    """Lets the files' times come to rest, and asks until the answers are witnessed."""
    monkeypatch.setattr(witness, "_TICK_NS", 30_000_000)

    def ask():
        time.sleep(0.05)
        return [answers(repo) for _ in range(3)][-1]

    return ask


@pytest.mark.parametrize("seed", range(3, 5))
def test_witnessed_and_uncached_answers_are_the_same(repo, monkeypatch, settle, seed):
    pick = random.Random(seed)
    for _ in range(10):
        change_something(repo, pick)
        assert settle() == uncached_answers(repo, monkeypatch)


def test_a_server_reads_only_the_cited_files_again(repo, monkeypatch, settle):
    repo.commit({"net.py": FETCH.replace("5", "9")})
    settle()
    read, real = [], Disk.read
    monkeypatch.setattr(Disk, "read", lambda disk, path: read.append(path) or real(disk, path))
    assert repo.memory.context("fetch", limit=1).claims[0].freshness == "content"
    assert read == ["net.py"]


def edit_keeping_size_and_time(repo):
    before = (repo.root / "settings.py").stat()
    with (repo.root / "settings.py").open("r+") as file:
        file.write("LIMIT = 4")
    os.utime(repo.root / "settings.py", ns=(before.st_atime_ns, before.st_mtime_ns))


def remove_the_dependency(repo):
    repo.write({"settings.py": None})


def exclude_outside_the_tree(repo):
    repo.git("rm", "-q", "--cached", "net.py")
    (repo.root / ".git" / "info" / "exclude").write_text("net.py\n")


@pytest.mark.parametrize("change", [edit_keeping_size_and_time, remove_the_dependency, exclude_outside_the_tree])
def test_a_witness_misses_no_quiet_change(repo, monkeypatch, settle, change):
    def fetch():
        return repo.memory.context("fetch", limit=1).claims[0]

    repo.commit({"net.py": FETCH.replace("5", "9")})
    settle()
    before = [fetch() for _ in range(3)][-1]
    change(repo)
    assert fetch() != before and answers(repo) == uncached_answers(repo, monkeypatch)


def test_a_new_process_gives_the_packet_that_a_warm_one_does(repo, monkeypatch):
    monkeypatch.delenv("MOORLINE_EMBEDDER")
    repo.memory.context("fetch")
    repo.write({"net.py": FETCH.replace("5", "9")})
    command = [sys.executable, "-m", "moorline", "graph", "context", "fetch"]
    cold = subprocess.run(command, cwd=repo.root, capture_output=True, text=True, check=True).stdout
    cache_of(repo).unlink()
    assert "wait=9" in cold and cold.strip() == repo.memory.context("fetch").to_markdown().strip()


def test_a_query_that_is_killed_as_it_writes_leaves_the_answers_as_they_were(repo, monkeypatch):
    journal = cache_of(repo).with_name("cache.sqlite-journal")
    for tries in range(4, 7):
        repo.write({"settings.py": SETTINGS.replace("3", str(tries), 1)})
        reader = subprocess.Popen([sys.executable, "-m", "moorline", "graph", "audit"], cwd=repo.root, stdout=DEVNULL)
        while reader.poll() is None and not journal.exists():
            pass
        reader.kill()
        reader.wait()
        assert answers(repo) == uncached_answers(repo, monkeypatch)


def test_a_repeated_query_parses_nothing(repo, monkeypatch):
    repo.commit({"net.py": FETCH.replace("5", "9"), "text.py": FILLER})
    first = answers(repo)
    for name in ("resolve", "search"):
        monkeypatch.setattr(Resolver, name, lambda *_: pytest.fail("a file was parsed"))
    with moorline.open(repo.root) as again:
        assert again.audit().claims == first[0]


def test_it_holds_no_secret_and_goes_with_a_purge(repo):
    repo.commit({"settings.py": None, "options.py": SETTINGS.replace("3", "4", 1)})
    answers(repo)
    kept = cache_of(repo).read_bytes()
    assert b"LIMIT = 4" in kept and b"a1B2c3D4e5" not in kept
    repo.run("claim", "purge", "settings")
    assert not cache_of(repo).exists()


def test_the_older_half_goes_when_it_is_full(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "CACHE_BYTES", 200_000)
    cache = Cache(tmp_path / "cache")
    keys = [bytes([number]) for number in range(100)]
    for key in keys:
        cache.put({key: "x" * 10_000})
    kept = cache.get(keys, str)
    assert keys[-1] in kept and keys[0] not in kept and (tmp_path / "cache").stat().st_size < 250_000
