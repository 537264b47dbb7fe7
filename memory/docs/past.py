"""What history says of a document's lines: what the tree held when each was written, and which commit removed it."""

import os
from collections.abc import Iterator
from functools import cached_property

from moorline.freshness.verdicts import UNCOMMITTED
from moorline.git import log
from moorline.git.repository import Repository
from moorline.git.tree import Tree
from moorline.memory.docs.code import as_text
from moorline.memory.docs.documents import Page
from moorline.memory.docs.listing import Listing
from moorline.memory.docs.missing import Missing, MissingFile, MissingText


class Then:
    """An earlier commit, as its differences from the tree that is being checked."""

    def __init__(self, commit: str, edits: list[log.Edit], present: Listing) -> None:
        self.commit = commit
        # The blob that each changed or deleted file had.
        self.blobs = {edit.path: edit.old for edit in edits if edit.old}
        self.added = {edit.path for edit in edits if not edit.old}
        self._present = present

    @cached_property
    def gone(self) -> Listing:
        """The files that it had and that are there no more."""
        return Listing(self.blobs.keys() - self._present.files).without(self._present)


class Past:
    def __init__(self, repository: Repository, tree: Tree, tip: str, present: Listing) -> None:
        self._repository = repository
        self._root = repository.root
        self._tree = tree
        self._tip = tip
        self._present = present
        self._blames: dict[str, dict[int, str]] = {}
        self._thens: dict[str, Then] = {}
        self._blobs: dict[str, bytes] = {}
        self._renames: dict[str, dict[str, str]] = {}
        self._steps: list[log.Step] = []
        self._log = log.steps(self._root, tip)

    def written_at(self, page: Page, line: int) -> str:
        """The commit of a line. One that is not committed was written against the tip."""
        if page.is_outside:
            saved = os.path.getmtime(page.file)
            return next((step.commit for step in self.steps() if 0 < step.time <= saved), self._tip)
        if page.file not in self._blames:
            self._blames[page.file] = log.blame(self._root, page.file, None if self._tree.is_working else self._tip)
        return self._blames[page.file].get(line, self._tip)

    def home(self, missing: Missing, page: Page) -> str | None:
        """The file or folder that it was, or was in, when its line was written."""
        then = self.then(self.written_at(page, missing.reference.line))
        if isinstance(missing, MissingFile):
            return missing.find(then.gone)
        return next((file for file, blob in then.blobs.items() if self.held(missing, file, blob)), None)

    def held(self, missing: MissingText, file: str, blob: str) -> bool:
        return missing.could_hold(file) and missing.word in self.blob(blob) and missing.is_in(file, self.blob(blob))

    def then(self, commit: str) -> Then:
        if commit not in self._thens:
            edits = log.edits_between(self._root, commit, self._tip) if commit != self._tip else []
            changed = {edit.path for edit in edits}
            edits += [edit for edit in self._uncommitted.edits if edit.path not in changed]
            self._thens[commit] = Then(commit, edits, self._present)
        return self._thens[commit]

    def blob(self, id: str) -> bytes:
        """Empty if it is not text, or this clone lacks it."""
        if id not in self._blobs:
            data = self._repository.backend().blob(id)
            self._blobs[id] = as_text(data) if isinstance(data, bytes) else b""
        return self._blobs[id]

    def after(self, edit: log.Edit) -> bytes:
        """The file as the edit left it."""
        if edit.new != UNCOMMITTED:
            return self.blob(edit.new) if edit.new else b""
        data = self._tree.read(edit.path)
        return as_text(data) if isinstance(data, bytes) else b""

    def steps(self) -> Iterator[log.Step]:
        """The uncommitted edits, and then commits, newest first. The log is read only as far as anyone has asked."""
        yield self._uncommitted
        yield from self._steps[:]
        for step in self._log:
            self._steps.append(step)
            yield step

    def renames(self, commit: str) -> dict[str, str]:
        """From old paths to new, as git sees them."""
        if commit not in self._renames:
            staged = commit == UNCOMMITTED
            self._renames[commit] = log.staged_renames(self._root) if staged else self._renamed_in(commit)
        return self._renames[commit]

    def close(self) -> None:
        self._log.close()

    def _renamed_in(self, commit: str) -> dict[str, str]:
        found = self._repository.backend().commit(commit)
        return renames_between(self._repository, found.parents[0], commit) if found and found.parents else {}

    @cached_property
    def _uncommitted(self) -> log.Step:
        backend = self._repository.backend()
        edits = [
            log.Edit(path, backend.blob_id(self._tip, path), UNCOMMITTED if path in self._present.files else None)
            for path in sorted(self._tree.uncommitted())
        ]
        return log.Step(UNCOMMITTED, 0, edits, [edit.path for edit in edits if not edit.new])


def renames_between(repository: Repository, old: str, new: str) -> dict[str, str]:
    changes = repository.backend().changes(old, new, renames=True)
    return {change.old: change.new for change in changes if change.old and change.new and change.old != change.new}
