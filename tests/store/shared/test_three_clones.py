"""Three clones write, merge, rebase, squash and are killed at random. They always converge, and lose nothing."""

import os
import random
import sys
from contextlib import closing, suppress
from itertools import count

import pytest
from msgspec.structs import replace

from moorline import InputError
from moorline.graph import claim_files
from moorline.graph.model import Claim
from moorline.memory.workspace import Workspace
from moorline.memory.write import batches, purge, settle
from tests.repo import Repo, claim

STEPS = int(os.environ.get("SHARING_STEPS", "45"))
SEEDS = range(int(os.environ.get("SHARING_SEEDS", "2")))
TOUCHES_A_FILE = {"open", "os.rename", "os.mkdir", "os.remove", "os.rmdir", "sqlite3.connect"}


def entries(clone):
    """Those of the snapshot, which must be what a replay of every file gives."""
    with closing(Workspace(clone.root)) as workspace:
        snapshot = workspace.ledger.snapshot()
        with workspace.ledger.reading("test") as records:
            assert list(snapshot.entries()) == records.entries()
        # Only its author has a baseline's source text.
        claims = (entry for entry in snapshot.entries() if isinstance(entry.item, Claim))
        return [replace(entry, verifications=len(entry.verifications)) for entry in claims]


def killed(at_touch, work):
    """Whether a process that did this work died, as it does with no clean-up at its nth use of a file."""
    if child := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert status in (0, 9)
        return status == 9
    touches, status = count(), 1

    def die_in_time(event, arguments):
        path = str(arguments[0]) if event in TOUCHES_A_FILE else ""
        if (".claims" in path or "moorline/shared" in path) and next(touches) == at_touch:
            os._exit(9)

    try:
        sys.addaudithook(die_in_time)
        work()
        status = 0
    finally:
        os._exit(status)


class Team:
    """Every claim has a text of its own, by which it is followed whatever becomes of its id."""

    def __init__(self, clones, seed):
        self.clones, self.chance, self.numbers = clones, random.Random(seed), count()
        self.written, self.dropped, self.purged = set(), set(), set()
        self.writes_that_were_killed = []

    def text(self):
        return f"Note {next(self.numbers)}."

    def pick(self, clone):
        return self.chance.choice([entry for entry in entries(clone) if entry.is_live] or [None])

    def add(self, clone):
        """Ids and batch names are few, so that clones often choose the same."""
        text, name = self.text(), f"c{self.chance.randrange(12)}"
        with suppress(InputError):
            clone.apply(claim(name, text), batch=self.chance.choice([None, "notes"]))
            self.written.add(text)

    def revise(self, clone):
        if old := self.pick(clone):
            text = self.text()
            clone.memory.revise(old.id, text)
            self.written.add(text)
            self.dropped.add(old.claim.text)

    def retire(self, clone):
        old, stand_in = self.pick(clone), self.pick(clone)
        if old:
            clone.memory.retire(old.id, f"duplicate of {stand_in.id}")
            self.dropped.add(old.claim.text)

    def approve(self, clone):
        if entry := self.pick(clone):
            settle.approve(clone.memory._workspace, entry.id)

    def revoke(self, clone):
        if entry := self.pick(clone):
            batches.revoke(clone.memory._workspace, entry.batch)
            self.dropped.update(
                each.claim.text for each in entries(clone) if each.revoked and each.batch == entry.batch
            )

    def purge(self, clone):
        if entry := self.pick(clone):
            purge.purge(clone.memory._workspace, entry.id)
            self.purged.add(entry.claim.text)

    def kill_a_write(self, clone):
        claims = [claim(f"k{next(self.numbers)}", self.text()) for _ in range(self.chance.choice([1, 6]))]
        texts = {each["text"] for each in claims}
        if killed(self.chance.randrange(40), lambda: Repo(clone.root).apply(*claims)):
            self.writes_that_were_killed.append(texts)
        else:
            self.written |= texts

    def merge(self, clone):
        clone.pull(self.chance.choice(self.clones))
        killed(self.chance.randrange(20), lambda: Repo(clone.root).verdicts())

    def rebase(self, clone):
        self.fetch(clone)
        clone.git("rebase", "-q", "FETCH_HEAD")

    def squash(self, clone):
        self.fetch(clone)
        clone.git("merge", "-q", "--squash", "FETCH_HEAD")

    def fetch(self, clone):
        source = self.chance.choice(self.clones)
        for side in (clone, source):
            side.commit()
        clone.git("fetch", "-q", source.root, "HEAD")

    def act(self):
        weights = {self.add: 6, self.revise: 4, self.retire: 2, self.approve: 1, self.revoke: 1, self.purge: 1}
        weights |= {self.kill_a_write: 3, self.merge: 3, self.rebase: 2, self.squash: 1}
        clone = self.chance.choice(self.clones)
        self.chance.choices(list(weights), list(weights.values()))[0](clone)
        entries(clone)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("seed", SEEDS)
def test_three_clones_converge_with_no_conflict_and_nothing_lost(repo, tmp_path, monkeypatch, seed):
    # So that a write of six claims is a folder of several files.
    monkeypatch.setattr(claim_files, "_PART_BYTES", 200)
    monkeypatch.setenv("MOORLINE_PARSER", "inline")
    team = Team([repo.clone(tmp_path / name) for name in "abc"], seed)
    for name, clone in zip("abc", team.clones, strict=True):
        clone.git("config", "user.name", name)
    for _ in range(STEPS):
        team.act()

    first, *others = team.clones
    for other in others:
        first.pull(other)
    # A squash or a rebase can bring back the file of a purged claim, which is void, and which this removes.
    assert first.run("share").code == 0
    for other in others:
        other.pull(first)
    fresh = first.clone(tmp_path / "fresh")
    final = entries(fresh)
    assert all(entries(clone) == final for clone in team.clones) and not fresh.memory.audit().warnings

    stored = {entry.claim.text for entry in final}
    assert team.written - team.purged <= stored
    assert team.written - team.purged - team.dropped <= {entry.claim.text for entry in final if entry.is_live}
    assert not any(text in content for text in team.purged for content in fresh.claim_files().values())
    assert all(texts - team.purged <= stored or texts.isdisjoint(stored) for texts in team.writes_that_were_killed)
