import os
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from moorline.store.journal import AnchorEvent, EventKind, Journal, JournalBusy, JournalDamaged, JournalError, Marker

pytestmark = pytest.mark.usefixtures("model")

EVENT = AnchorEvent("a.py", ("A", "f"), None, "c1", 10, "Move it", EventKind.MOVED, "ff", "b.py", ("A", "f"))


@pytest.fixture
def journal(tmp_path):
    return Journal(tmp_path / "odd ?#% name")


def pins(journal):
    return [(pin.branch, pin.commit) for pin in journal.pins()]


def test_a_missing_journal_is_empty_and_stays_missing(journal):
    journal.forget("a.py", (), None)
    assert (journal.pins(), journal.marker(), journal.events("a.py", ())) == ([], None, [])
    assert not journal.path.parent.exists()


def test_pins_are_per_branch_and_latest_first(journal):
    for branch, commit in [("main", "a"), (None, "b"), ("caf\udce9", "c"), ("main", "d")]:
        journal.set_pin(branch, commit)
    journal.set_pin("main", "e", replace=False)
    assert pins(journal) == [("main", "d"), ("caf\udce9", "c"), (None, "b")]


def test_a_replay_adds_nothing_and_events_come_oldest_first(journal):
    earlier = EVENT._replace(commit="c0", time=5, kind=EventKind.CHANGED, to_file=None, to_path=None)
    other = EVENT._replace(file="caf\udce9.py", path=(), quote="a comment")
    for commit, events in [("c1", [EVENT, other]), ("c0", [earlier]), ("c1", [EVENT, other])]:
        journal.checkpoint("main", commit, events)
    assert journal.events("a.py", ("A", "f")) == [earlier, EVENT]
    assert journal.events_for([(other.file, ()), ("a.py", ("A.f",))]) == {(other.file, ()): [other]}
    assert pins(journal) == [("main", "c1")]


def test_the_marker_follows_its_own_branch(journal):
    journal.set_marker(Marker("main", "c0", None))
    journal.checkpoint("main", "c1")
    journal.checkpoint("side", "s1", finished=True)
    assert journal.marker() == Marker("main", "c0", "c1")
    journal.checkpoint("main", "c2", finished=True)
    assert journal.marker() is None
    journal.set_marker(Marker(None, None, None))
    journal.checkpoint(None, "d1", finished=True)
    assert journal.marker() is None


def test_a_failed_checkpoint_leaves_nothing(journal):
    journal.set_pin("main", "c0")
    with pytest.raises(JournalError):
        journal.checkpoint("main", None, [EVENT])
    assert (pins(journal), journal.events(EVENT.file, EVENT.path)) == ([("main", "c0")], [])


def test_a_reader_recovers_from_a_writer_killed_halfway(journal):
    journal.checkpoint("main", "c1", [EVENT])
    script = """
import os, sqlite3, sys
db = sqlite3.connect(sys.argv[1])
db.executescript("PRAGMA synchronous = OFF; PRAGMA cache_size = 1; BEGIN; DELETE FROM events;")
db.executemany("INSERT INTO pins VALUES (?, ?, 0)", [(n, "x" * 4000) for n in range(200)])
os._exit(0)
"""
    subprocess.run([sys.executable, "-c", script, journal.path], check=True)
    assert journal.path.with_name("journal.sqlite-journal").exists()
    assert (pins(journal), journal.events(EVENT.file, EVENT.path)) == ([("main", "c1")], [EVENT])


def test_reading_changes_no_file_and_needs_no_permission(journal):
    journal.checkpoint("main", "c1", [EVENT])
    places = (journal.path, journal.path.parent)
    for place in places:
        place.chmod(0o555)
        os.utime(place, (1, 1))
    journal.verify()
    assert (pins(journal), journal.events(EVENT.file, EVENT.path)) == ([("main", "c1")], [EVENT])
    assert [place.stat().st_mtime for place in places] == [1, 1]


def test_a_reader_gives_up_on_a_stuck_writer(journal):
    journal.set_pin("main", "c1")
    with closing(sqlite3.connect(journal.path)) as db:
        db.execute("BEGIN EXCLUSIVE")
        with pytest.raises(JournalBusy):
            journal.pins()


def test_damage_is_reported_and_kept(journal):
    journal.set_pin("main", "c1")
    journal.path.write_bytes(b"junk" * 1000)
    for use in (journal.pins, journal.verify, lambda: journal.set_pin("main", "c2")):
        with pytest.raises(JournalDamaged, match="doctor --fix"):
            use()
    assert journal.path.read_bytes() == b"junk" * 1000


def test_a_newer_journal_is_refused(journal):
    journal.set_pin("main", "c1")
    with closing(sqlite3.connect(journal.path)) as db:
        db.execute("PRAGMA user_version = 99")
    with pytest.raises(JournalError, match="newer release"):
        journal.set_pin("main", "c2")


def test_forgetting_leaves_no_trace(journal):
    quoted = [EVENT._replace(quote=quote, commit=f"c{n}") for n in range(200) for quote in ("hunter2", "harmless")]
    journal.checkpoint("main", "c", quoted)
    assert b"hunter2" in journal.path.read_bytes()
    journal.forget(EVENT.file, EVENT.path, "hunter2")
    assert not any(b"hunter2" in file.read_bytes() for file in journal.path.parent.iterdir())
    assert journal.events(EVENT.file, EVENT.path) == quoted[1::2]


def test_first_writes_from_many_threads(journal):
    with ThreadPoolExecutor(16) as pool:
        list(pool.map(lambda n: journal.set_pin(f"b{n}", "c"), range(32)))
    assert len(journal.pins()) == 32
