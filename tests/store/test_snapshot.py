import errno
import os
import random
import shutil
import subprocess
import sys
import threading
import time

import msgspec
import pytest

from moorline.base.errors import StoreError
from moorline.base.keys import key_of
from moorline.graph.model import State
from moorline.retrieval.embedders.onnx_embedder import OnnxEmbedder
from moorline.retrieval.ranking.rank import Ranker
from moorline.store.snapshot import segment
from moorline.store.snapshot.publish import embed_entries, fill_vectors, publish, rebuild
from moorline.store.snapshot.reader import Snapshot, SnapshotDamaged
from tests.graphs import claim, ids, shop

pytestmark = pytest.mark.usefixtures("model")


class Counting(OnnxEmbedder):
    """The real model, noting what it is asked."""

    def __init__(self, model_id=OnnxEmbedder.model_id):
        super().__init__()
        self.model_id, self.texts = model_id, []

    def _embed(self, texts):
        self.texts += texts
        return super()._embed(texts)


def add(snapshot, *entries, **options):
    return publish(snapshot.folder, entries, stamp="next", previous=snapshot, **options)


def numbered(numbers):
    return [claim(f"n{number}", f"Note number {number}.") for number in numbers]


def largest(folder):
    return max(folder.iterdir(), key=lambda path: path.stat().st_size)


def test_reads_back_what_was_published(build, folder):
    entries = shop()
    build(reversed(entries))
    snapshot = Snapshot.open(folder)
    assert list(snapshot.entries()) == entries
    assert ids(snapshot.claims()) == [f"c{number}" for number in range(1, 8)]
    assert (snapshot.live_claims, snapshot.stamp, snapshot.model_id) == (7, "1", None)
    assert snapshot.get("c8").state is State.SUPERSEDED
    assert snapshot.get("c9") is None


@pytest.mark.parametrize(
    ("path", "citing"),
    [
        ("billing/tax.py", ["c3"]),
        ("billing/", ["c1", "c2", "c3"]),
        ("bill", []),
        ("inventory/deep/stock.py", ["c6"]),
        ("accounts/old.py", []),
        (".", ["c1", "c2", "c3", "c4", "c5", "c6"]),
    ],
)
def test_citing(build, path, citing):
    assert ids(build(shop()).citing(path)) == citing


def test_a_replaced_entry_is_hidden_from_every_reader(build):
    before = build(shop() + numbered(range(40)))
    after = add(before, msgspec.structs.replace(before.get("c3"), state=State.RETIRED))
    assert len(after.segments) == 2
    assert after.get("c3").state is State.RETIRED
    assert ids(after.entries()).count("c3") == 1
    assert after.live_claims == before.live_claims - 1
    assert before.files() - after.files() == {"billing/tax.py"}
    assert after.citing("billing/tax.py") == Ranker(after, "VAT").rank(None, limit=5).claims == []
    assert before.get("c3").is_live


def test_reopening_reuses_segments(build, folder):
    writer = build(numbered(range(40)))
    reader = Snapshot.open(folder)
    assert reader.is_current()
    publish(folder, [], stamp="later", previous=add(writer, *numbered([40])))
    assert not reader.is_current()
    fresh = reader.reopen()
    assert (fresh.stamp, fresh.live_claims) == ("later", 41)
    assert fresh.segments[0] is reader.segments[0]


def test_small_writes_leave_few_segments_and_a_large_one_alone(build, folder):
    snapshot = build(numbered(range(1000)))
    first = snapshot.segments[0].path
    (folder / "killed.segment").write_bytes(b"half")
    (folder / ".manifest.1234.tmp").write_bytes(b"half")
    for entry in numbered(range(1000, 1120)):
        snapshot = add(snapshot, entry)
        assert len(snapshot.segments) <= 4
    assert snapshot.segments[0].path == first
    assert set(folder.iterdir()) == {folder / "manifest", *(each.path for each in snapshot.segments)}
    assert snapshot.live_claims == 1120


@pytest.mark.parametrize("seed", range(3))
def test_scores_do_not_depend_on_history(build, tmp_path, embedder, seed):
    entries = shop() + numbered(range(70))
    vectors = embed_entries(entries, None, embedder)
    writes = entries + [msgspec.structs.replace(entry, state=State.RETIRED) for entry in entries[::3]]
    random.Random(seed).shuffle(writes)
    grown = build([])
    for entry in writes:
        grown = add(grown, entry, vectors=vectors)
    whole = rebuild(tmp_path / "whole", list(grown.entries())[::-1], stamp="", vectors=vectors)
    assert len(grown.segments) > 1
    assert {entry.id: entry for entry in writes} == {entry.id: entry for entry in grown.entries()}
    for query in ("how is a payment retried at checkout", "note", "billing invoice tax"):
        for model in (embedder, None):
            for limit in (None, 15, 200):
                assert Ranker(grown, query).rank(model, limit=limit) == Ranker(whole, query).rank(model, limit=limit)


def garble(path, at):
    with path.open("r+b") as file:
        file.seek(at)
        byte = file.read(1)[0]
        file.seek(at)
        file.write(bytes([byte ^ 1]))


DAMAGE = {
    "deleted": lambda path: path.unlink(),
    "emptied": lambda path: path.write_bytes(b""),
    "halved": lambda path: os.truncate(path, path.stat().st_size // 2),
    "garbled at the start": lambda path: garble(path, 20),
    "garbled at the end": lambda path: garble(path, path.stat().st_size - 1),
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("pattern", ["manifest", "*.segment"])
def test_damage_is_noticed(build, folder, damage, pattern):
    snapshot = build(shop())
    DAMAGE[damage](next(folder.glob(pattern)))
    assert not snapshot.is_current()
    with pytest.raises(SnapshotDamaged):
        snapshot.reopen()
    assert build(shop()).live_claims == 7


def test_damage_after_opening_is_noticed_by_checksums(snapshot, folder):
    path = largest(folder)
    garble(path, path.read_bytes().index(b"Argon2id"))
    for read in (lambda: snapshot.get("c5"), snapshot.claims, snapshot.verify, lambda: add(snapshot, *numbered([1]))):
        with pytest.raises(SnapshotDamaged):
            read()


def test_another_format_is_refused(build, folder, monkeypatch):
    build(shop())
    monkeypatch.setattr(segment, "FORMAT", segment.FORMAT + 1)
    with pytest.raises(SnapshotDamaged, match="format"):
        Snapshot.open(folder)


def test_the_vectors_of_another_format_are_kept(snapshot, folder, monkeypatch):
    monkeypatch.setattr(segment, "FORMAT", segment.FORMAT + 1)
    assert rebuild(folder, shop(), stamp="").missing_vectors == 0


def test_a_copy_opens_and_a_replaced_snapshot_still_verifies(snapshot, folder, tmp_path):
    assert Snapshot.open(shutil.copytree(folder, tmp_path / "copy")).claims() == snapshot.claims()
    rebuild(folder, [], stamp="")
    snapshot.verify()


def test_rebuilding_embeds_only_what_was_lost(snapshot, folder):
    (folder / "manifest").unlink()
    path = largest(folder)
    garble(path, path.read_bytes().index(bytes(snapshot.segments[0].section("vectors"))) + 100)
    os.truncate(path, path.stat().st_size - 3000)
    counting = Counting()
    assert rebuild(folder, shop(), stamp="", embedder=counting).missing_vectors == 0
    assert counting.texts == ["A failed charge is tried three times."]


def test_rebuilding_without_the_model_keeps_vectors_but_nothing_of_an_absent_entry(snapshot, folder, embedder):
    secret = claim("leak", "The password is xylophone42.", "vault/xylophone.txt")
    vector = embed_entries([secret], None, embedder).get(secret.claim.text)
    traces = [b"xylophone", key_of("xylophone42").to_bytes(8, sys.byteorder), vector]

    def found():
        return [any(trace in path.read_bytes() for path in folder.iterdir()) for trace in traces]

    add(snapshot, secret, embedder=embedder)
    assert all(found())
    rebuilt = rebuild(folder, shop(), stamp="")
    assert not any(found())
    assert (rebuilt.model_id, rebuilt.missing_vectors) == (embedder.model_id, 0)


def test_missing_vectors_are_filled_in_later(snapshot, folder):
    counting = Counting()
    snapshot = add(snapshot, claim("late", "Thumbnails are made by libvips."))
    assert snapshot.missing_vectors == 1
    assert ids(Ranker(snapshot, "libvips").rank(counting).claims)[0] == "late"
    filled = fill_vectors(folder, snapshot, counting)
    assert (filled.missing_vectors, filled.stamp) == (0, "next")
    assert counting.texts == ["libvips", "Thumbnails are made by libvips."]


def test_vectors_of_two_models_never_mix(snapshot, folder):
    other, new = Counting("another model"), numbered([1])
    assert not Ranker(snapshot, "passwords").rank(other).embedded
    snapshot = add(snapshot, *new, vectors=embed_entries(new, snapshot, other))
    assert snapshot.missing_vectors == 1
    other.texts.clear()
    switched = fill_vectors(folder, snapshot, other)
    assert (switched.model_id, switched.missing_vectors, len(other.texts)) == ("another model", 0, 12)


@pytest.mark.parametrize("failing", [1, 2])
def test_a_full_disk_changes_nothing(snapshot, folder, monkeypatch, failing):
    before, calls = set(folder.iterdir()), []

    def fsync(descriptor):
        calls.append(descriptor)
        if len(calls) == failing:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(StoreError, match="No space"):
        add(snapshot, *numbered([1]))
    assert set(folder.iterdir()) == before
    assert snapshot.is_current()


def test_readers_never_see_a_torn_snapshot(build, folder):
    def write(snapshot):
        for number in range(1, 80):
            snapshot = publish(folder, numbered([number]), stamp=str(number + 1), previous=snapshot)

    writer = threading.Thread(target=write, args=[build(numbered([0]))])
    writer.start()
    while writer.is_alive():
        snapshot = Snapshot.open(folder)
        assert len(snapshot.claims()) == int(snapshot.stamp)
    assert Snapshot.open(folder).live_claims == 80


WRITER = """
import sys, pathlib
from moorline.graph.model import Claim, Entry
from moorline.store.snapshot.publish import publish
from moorline.store.snapshot.reader import Snapshot
snapshot = Snapshot.open(pathlib.Path(sys.argv[1]))
while True:
    n = snapshot.live_claims + 1
    snapshot = publish(snapshot.folder, [Entry(Claim(str(n), "x"), "", "", n)], stamp=str(n), previous=snapshot)
    print(n, flush=True)
"""


def test_a_killed_writer_leaves_a_whole_snapshot(build, folder):
    build(numbered([0]))
    for delay in (0.001, 0.013, 0.029):
        with subprocess.Popen([sys.executable, "-c", WRITER, folder], stdout=subprocess.PIPE) as writer:
            acknowledged = int(writer.stdout.readline())
            time.sleep(delay)
            writer.kill()
        snapshot = Snapshot.open(folder)
        snapshot.verify()
        assert len(snapshot.claims()) == int(snapshot.stamp) >= acknowledged


def test_reading_imports_no_numpy(snapshot, folder):
    program = """
import sys, pathlib
from moorline.retrieval.embedders import choose
from moorline.store.snapshot.reader import Snapshot
choose("onnx").is_available()
s = Snapshot.open(pathlib.Path(sys.argv[1]))
s.claims(), s.get("c1"), s.citing("billing"), s.files(), list(s.entries()), s.verify(), s.is_current()
assert "numpy" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program, folder], check=True)
