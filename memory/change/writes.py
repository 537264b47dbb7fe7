"""Which writes to the memory belong to a change."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from moorline.base.errors import GitError, InputError
from moorline.base.text import decode
from moorline.git.history import History
from moorline.git.repository import Repository
from moorline.git.tree import Tree
from moorline.graph.export import read_export
from moorline.graph.fields import Fields
from moorline.graph.model import Claim, Entry, Verification
from moorline.graph.replay import VERIFICATION_EVENTS
from moorline.memory.workspace import Workspace

# A line of an entry's history: when, in which batch, what happened, and its detail.
Step = tuple[str, str, str, str]
_ENDINGS = frozenset({"retired", "superseded"})


class Writes(Protocol):
    def new_steps(self, entry: Entry) -> list[Step]:
        """Those of its history that the change brings."""

    def was_live(self, entry: Entry) -> bool:
        """At the base."""

    def vanished(self, known: set[str]) -> list[str]:
        """The claims that were live at the base, and of which the change leaves no record."""


def writes_since(workspace: Workspace, base: str, tree: Tree, claims: Iterable[Entry]) -> Writes:
    # A treeless clone may lack the base's folders.
    with suppress(GitError):
        if at_base := workspace.snapshot_at(base):
            return SharedWrites(entry for entry in at_base.entries() if isinstance(entry.item, Claim))
    return LocalWrites(workspace.repository, base, tree, claims)


class SharedWrites:
    """The base has a shared folder, which says exactly what it knew."""

    def __init__(self, at_base: Iterable[Entry]) -> None:
        self._before = {entry.id: entry for entry in at_base}

    def new_steps(self, entry: Entry) -> list[Step]:
        before = self._before.get(entry.id)
        known = set(before.history) if before else ()
        return [] if entry.private else [step for step in entry.history if step not in known]

    def was_live(self, entry: Entry) -> bool:
        return entry.is_live if entry.private else entry.id in self._before and self._before[entry.id].is_live

    def vanished(self, known: set[str]) -> list[str]:
        return [entry.id for entry in self._before.values() if entry.is_live and entry.id not in known]


class LocalWrites:
    """One store serves every commit. The change has the writes made at its commits, and those that it exports."""

    def __init__(self, repository: Repository, base: str, tree: Tree, claims: Iterable[Entry]) -> None:
        history: History = repository.backend()
        self._commits = {commit.id for commit in history.walk(tree.commit, base)} if tree.commit else set()
        self._fork = history.merge_base(base, tree.commit) if tree.commit else None
        self._branch = tree.branch
        self._new = {step[:2] for entry in claims for step in entry.history if self._was_made_here(entry, step)}
        with suppress(GitError):
            self._new |= _newly_exported(repository, history, base, tree)

    def new_steps(self, entry: Entry) -> list[Step]:
        return [step for step in entry.history if step[:2] in self._new]

    def was_live(self, entry: Entry) -> bool:
        if entry.revoked or not self.new_steps(entry):
            return entry.is_live
        earlier = [event for at, batch, event, _ in entry.history if (at, batch) not in self._new]
        states = [event for event in earlier if event in {"created", "restored", *_ENDINGS}]
        return bool(states) and states[-1] not in _ENDINGS

    def vanished(self, known: set[str]) -> list[str]:
        return []

    def _was_made_here(self, entry: Entry, step: Step) -> bool:
        at, _, event, detail = step
        is_verification = event in VERIFICATION_EVENTS.values()
        commit = detail if is_verification else entry.origins.get(at, (None, None))[1]
        if not commit or commit != self._fork:
            return commit in self._commits
        # Before its first commit, a change is edits in this branch's working tree. A retirement cannot tell of those.
        return event == "retired" or (is_verification and any(map(self._is_of_our_edits, entry.verifications)))

    def _is_of_our_edits(self, verification: Verification) -> bool:
        return verification.commit == self._fork and verification.uncommitted and verification.branch == self._branch


def _newly_exported(repository: Repository, history: History, base: str, tree: Tree) -> set[tuple[str, str]]:
    """Nothing if the base has no export: a first one brings a whole memory's past, which is not the change's work."""
    changed = {file for change in history.changes(base, tree.commit or base) for file in change if file}
    files = [file for file in changed | tree.uncommitted() if file.endswith(".jsonl")]
    before = _exported_writes(repository.tree_at(base), files, repository.root)
    return _exported_writes(tree, files, repository.root) - before if before else set()


def _exported_writes(tree: Tree, files: Iterable[str], root: Path) -> set[tuple[str, str]]:
    writes = set()
    for content in map(tree.read, files):
        text = decode(content) if isinstance(content, bytes) else None
        # Most such files are no export.
        with suppress(InputError):
            writes |= {(record.at, record.batch) for record, _ in read_export(text or "", Fields(root))}
    return writes
