"""Asks git once for the history of all the spans concerned."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from moorline.anchors.authors.blame import Edit, edit_of
from moorline.anchors.authors.follow import BACKWARD, FORWARD, Touch, Versions
from moorline.anchors.diffs.stretches import stretches
from moorline.anchors.resolver import Resolver
from moorline.base.text import decode
from moorline.git.history import History
from moorline.git.patches import Ancestry, Hunk, Patch, patches
from moorline.git.repository import Repository
from moorline.git.tree import Content

WORKING_TREE = "working tree"
# How many files that code passed through, between the baseline's and today's, are found.
_MOST_STOPS = 3
_MOST_FILES_READ = 100


class Trail(NamedTuple):
    """A span at its baseline, and now. Its lines are None if it is gone."""

    base: str
    old_file: str
    old_lines: range
    file: str
    lines: range | None


class Search:
    """Raises GitError."""

    def __init__(self, repository: Repository, history: History, resolver: Resolver, tip: str) -> None:
        self._repository = repository
        self._history = history
        self._resolver = resolver
        self._tip = tip
        self._blobs: dict[tuple[str, str], str | None] = {}

    def edits(self, trails: Collection[Trail]) -> dict[Trail, list[Edit]]:
        """Newest first. Those of the working tree have WORKING_TREE for a commit."""
        root = self._repository.root
        ancestry = Ancestry(root, list(dict.fromkeys(trail.base for trail in trails)))
        files = {file for trail in trails for file in (trail.old_file, trail.file)}
        uncommitted = list(self._uncommitted(sorted(files)))
        moved = [trail for trail in trails if trail.file != trail.old_file]
        for _ in range(_MOST_STOPS + 1):
            versions = Versions([*uncommitted, *patches(root, self._tip, ancestry.common, sorted(files))])
            touches = {trail: self._touches(trail, versions, ancestry) for trail in moved}
            stops = {stop for found in touches.values() for stop in self._stops(found)}
            if stops <= files:
                break
            files |= stops
        touches |= {trail: self._touches(trail, versions, ancestry) for trail in trails if trail not in touches}
        return {trail: [edit_of(touch) for touch in found] for trail, found in touches.items()}

    def _touches(self, trail: Trail, versions: Versions, ancestry: Ancestry) -> list[Touch]:
        if trail.lines:
            blob, lines, way = self._blob(WORKING_TREE, trail.file), trail.lines, BACKWARD
        else:
            blob, lines, way = self._blob(trail.base, trail.old_file), trail.old_lines, FORWARD
        found = versions.touches(blob, lines, way, lambda commit: not ancestry.has(trail.base, commit)) if blob else ()
        return sorted(found, key=lambda touch: versions.ages[touch.patch.commit])

    def _blob(self, commit: str, file: str) -> str | None:
        if (commit, file) not in self._blobs:
            self._blobs[commit, file] = self._history.blob_id(self._tip if commit == WORKING_TREE else commit, file)
        return self._blobs[commit, file]

    def _uncommitted(self, files: Sequence[str]) -> Iterator[Patch]:
        """The working tree as one more commit."""
        at_tip = self._repository.tree_at(self._tip)
        for file in files if self._resolver.tree.is_working else ():
            old, new = at_tip.read(file), self._resolver.read(file)
            if old != new and (hunks := list(_hunks(_lines(old), _lines(new)))):
                self._blobs[WORKING_TREE, file] = f"{WORKING_TREE} {file}"
                yield Patch(WORKING_TREE, "", False, self._blob(self._tip, file), f"{WORKING_TREE} {file}", hunks)

    def _stops(self, touches: Sequence[Touch]) -> Iterator[str]:
        """Where code seems to appear or end, the other files of that commit that had its longest line."""
        for touch in touches:
            commit = self._history.commit(touch.patch.commit) if touch.is_end else None
            if commit is None or len(commit.parents) != 1:
                continue
            [parent] = commit.parents
            changes = self._history.changes(parent, commit.id)
            if touch.added:
                yield from self._holding(touch.added, parent, [change.old for change in changes if change.old])
            else:
                yield from self._holding(touch.removed, commit.id, [change.new for change in changes if change.new])

    def _holding(self, lines: Sequence[str], commit: str, files: list[str]) -> Iterator[str]:
        longest = max((line.strip() for line in lines), key=len).encode()
        tree = self._repository.tree_at(commit)
        for file in files if len(files) <= _MOST_FILES_READ else ():
            if isinstance(data := tree.read(file), bytes) and longest in data:
                yield file


def _lines(content: Content) -> list[str]:
    text = decode(content) if isinstance(content, bytes) else None
    return text.removesuffix("\n").split("\n") if text else []


def _hunks(old: list[str], new: list[str]) -> Iterator[Hunk]:
    for before, after, is_equal in stretches(old, new):
        if not is_equal:
            lines = [*(f"\n-{line}" for line in old[before]), *(f"\n+{line}" for line in new[after])]
            sides = (range(side.start + 1, side.stop + 1) for side in (before, after))
            yield Hunk(next(sides), next(sides), "".join(lines).encode())
