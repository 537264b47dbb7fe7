"""History as one line of steps, newest first. Step 0 is the uncommitted edits, and an age is a step's position."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

from moorline.base import limits
from moorline.freshness.verdicts import UNCOMMITTED
from moorline.git import log
from moorline.git.repository import Repository
from moorline.git.tree import Tree
from moorline.memory.docs.code import as_text
from moorline.memory.docs.documents import Page
from moorline.memory.docs.statements import Statement

_BLAMES_AT_ONCE = 4


class Version(NamedTuple):
    """A file as it was before the step of this age changed or deleted it."""

    age: int
    edit: log.Edit


class Past:
    """The log is read only as far back as anyone asks."""

    def __init__(self, repository: Repository, tree: Tree, tip: str) -> None:
        self._repository = repository
        self._root = repository.root
        self._tree = tree
        self._tip = tip
        self._threads = ThreadPoolExecutor(_BLAMES_AT_ONCE)
        self._blames: dict[str, Future[dict[int, str]]] = {}
        self._renames: dict[str, dict[str, str]] = {}
        self._log = log.steps(self._root, tip)
        self._fetched: dict[str, bytes] = {}
        self._ages: dict[str, int] = {}
        self.steps: list[log.Step] = []
        # For each path, newest first. An addition is listed too, with no old blob.
        self.versions: dict[str, list[Version]] = defaultdict(list)

    def expect(self, pages: Iterable[Page]) -> None:
        """Start to blame these, while the caller does other work."""
        commit = None if self._tree.is_working else self._tip
        for page in pages:
            if page.file not in self._blames and not page.is_outside:
                self._blames[page.file] = self._threads.submit(log.blame, self._root, page.file, commit)

    def written_in(self, page: Page, line: int) -> str:
        """The commit of a line. One that is not committed was written against the tip."""
        if page.is_outside:
            return self._commit_at(os.path.getmtime(page.file))
        return self._blame(page).get(line, self._tip)

    def is_committed(self, page: Page, statement: Statement) -> bool:
        lines = range(statement.line, statement.last_line + 1)
        return page.is_outside or all(line in self._blame(page) for line in lines)

    def file_at(self, file: str, age: int) -> tuple[str, str] | None:
        """The path that a file had at an earlier step, and its blob if it has changed since. None if it is newer."""
        newest = 0
        while since := [version for version in self.versions.get(file, ()) if newest <= version.age < age]:
            first = since[-1]
            if first.edit.old:
                return file, first.edit.old
            step = self.steps[first.age]
            is_move = not all(edit.new for edit in step.edits)
            sources = [old for old, new in self.renames(step.commit).items() if new == file] if is_move else []
            if not sources:
                return None
            file, newest = sources[0], first.age
        return file, ""

    def age_of(self, commit: str) -> int:
        while commit not in self._ages and self.reach(len(self.steps)):
            pass
        return self._ages.get(commit, len(self.steps))

    def age_of_oldest_line(self, page: Page) -> int:
        commits = {self.written_in(page, 1)} if page.is_outside else set(self._blame(page).values())
        return max(map(self.age_of, commits), default=1)

    def reach(self, age: int) -> bool:
        """Read the log as far as this step. False if history is shorter."""
        while len(self.steps) <= age:
            step = next(self._log, None) if self.steps else self._uncommitted()
            if step is None:
                return False
            self._ages[step.commit] = len(self.steps)
            for edit in step.edits:
                self.versions[edit.path].append(Version(len(self.steps), edit))
            self.steps.append(step)
        return True

    def blob(self, id: str) -> bytes:
        """Empty if it is not text, or this clone lacks it."""
        data = self._fetched.get(id) or self._repository.backend().blob(id)
        return as_text(data) if isinstance(data, bytes) else b""

    def blobs(self, ids: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        """Far quicker than one at a time."""
        return ((id, as_text(data)) for id, data in log.blobs(self._root, list(ids), limits.PARSE_BYTES))

    def prefetch(self, files: Iterable[tuple[str, int]]) -> None:
        """Say that these files will be read as they were at these ages."""
        earlier = (self.file_at(file, age) for file, age in set(files))
        self._fetched = dict(self.blobs({blob for _, blob in filter(None, earlier) if blob}))

    def after(self, edit: log.Edit) -> bytes:
        """The file as the edit left it."""
        if edit.new != UNCOMMITTED:
            return self.blob(edit.new)
        data = self._tree.read(edit.path)
        return as_text(data) if isinstance(data, bytes) else b""

    def renames(self, commit: str) -> dict[str, str]:
        """From old paths to new, as git sees them."""
        if commit not in self._renames:
            staged = commit == UNCOMMITTED
            self._renames[commit] = log.staged_renames(self._root) if staged else self._renamed_in(commit)
        return self._renames[commit]

    def close(self) -> None:
        self._log.close()
        self._threads.shutdown(cancel_futures=True)

    def _blame(self, page: Page) -> dict[int, str]:
        self.expect([page])
        return self._blames[page.file].result()

    def _commit_at(self, time: float) -> str:
        age = 1
        while self.reach(age) and self.steps[age].time > time:
            age += 1
        return self.steps[min(age, len(self.steps) - 1)].commit

    def _renamed_in(self, commit: str) -> dict[str, str]:
        found = self._repository.backend().commit(commit)
        return renames_between(self._repository, found.parents[0], commit) if found and found.parents else {}

    def _uncommitted(self) -> log.Step:
        backend, present = self._repository.backend(), set(self._tree.paths())
        edits = [
            log.Edit(backend.blob_id(self._tip, path) or "", UNCOMMITTED if path in present else "", path)
            for path in sorted(self._tree.uncommitted())
        ]
        return log.Step(UNCOMMITTED, 0, edits)


def renames_between(repository: Repository, old: str, new: str) -> dict[str, str]:
    changes = repository.backend().changes(old, new, renames=True)
    return {change.old: change.new for change in changes if change.old and change.new and change.old != change.new}
