"""A file that cannot be judged costs only its own anchors, and is never called verified."""

import os
import signal

import pytest

import moorline
from moorline.anchors.parse.pool import parsers
from moorline.base import limits
from moorline.git.tree import Unreadable
from tests.anchors.unruly import Crash, ShortenWallTime, Spin, Stall
from tests.samples import CLIENT


@pytest.fixture
def repo(repo):
    repo.commit({"net.py": CLIENT, "other.py": CLIENT})
    repo.claim("hurt", "Three tries.", "net.py#retries")
    repo.claim("spared", "Three tries there too.", "other.py#retries")
    repo.edit("other.py", "return 3", "return 8")
    return repo


def fifo(path, outside):
    os.mkfifo(path)


def huge(path, outside):
    with path.open("wb") as file:
        file.truncate(200 * limits.MB)


def nested(path, outside):
    path.write_text("def retries():\n    return " + "[" * 50_000 + "]" * 50_000 + "\n")


def minified(path, outside):
    path.write_text(CLIENT + "x=1;" * (limits.PARSE_BYTES // 4))


def link_out(path, outside):
    (outside / "net.py").write_text(CLIENT)
    path.symlink_to(outside / "net.py")


def binary(path, outside):
    path.write_bytes(b"\0\1\2" * 101)


@pytest.mark.parametrize("damage", [fifo, huge, nested, minified, link_out, binary])
def test_only_its_own_anchors_are_affected(repo, tmp_path, damage):
    (repo.root / "net.py").unlink()
    damage(repo.root / "net.py", tmp_path)
    assert repo.verdicts() == {"hurt": ("fresh", "unproven"), "spared": ("content", "checked")}
    assert repo.anchor("hurt").status == "unreadable" and repo.anchor("hurt").reason
    with pytest.raises(moorline.InputError):
        repo.claim("new", "Again.", "net.py#retries")


def test_a_link_inside_the_repository_is_followed(repo):
    (repo.root / "alias.py").symlink_to("net.py")
    repo.claim("alias", "Through the link.", "alias.py#retries")
    repo.edit("net.py", "return 3", "return 8")
    assert repo.verdicts()["alias"] == ("content", "checked")


def test_a_parser_that_crashes_costs_one_answer(repo):
    assert parsers.run("a.py", b"x = 1\n", Crash(signal.SIGSEGV)) == Unreadable("the parser crashed on it")
    assert repo.verdicts()["spared"] == ("content", "checked")


def test_a_parser_that_hangs_in_c_is_ended(repo):
    assert "time limit" in parsers.run("a.py", b"hang = 1\n", Spin()).reason
    assert repo.verdicts()["spared"] == ("content", "checked")


@pytest.fixture(params=["ignores", "blocks"])
def host_without_timers(request):
    """Parsers that start now inherit its way with their signals."""
    timers = (signal.SIGPROF, signal.SIGALRM)
    parsers.stop_idle()
    if request.param == "blocks":
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, timers)
        parsers.start_early(0, "python")
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
    else:
        handlers = {each: signal.signal(each, signal.SIG_IGN) for each in timers}
        parsers.start_early(0, "python")
        for each, handler in handlers.items():
            signal.signal(each, handler)


def test_a_parser_that_stalls_is_ended_whatever_the_host_does_with_signals(host_without_timers):
    parsers.run("a.py", b"x = 1\n", ShortenWallTime())
    assert parsers.run("a.py", b"x = 1\n", Stall()) == Unreadable("the parser crashed on it")


def test_a_host_can_keep_parsing_in_its_own_process(repo, monkeypatch):
    parsers.stop_idle()
    monkeypatch.setenv("MOORLINE_PARSER", "inline")
    assert repo.verdicts()["spared"] == ("content", "checked")
    assert parsers.idle == []
