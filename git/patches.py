"""What each commit did to some files, from one run of `git log`."""

import os
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from moorline.git import process

_MOST_COMMITS = 20_000
# Most are stated because a user's settings could change them.
_OPTIONS = (
    *("--patch", "--unified=0", "--inter-hunk-context=0", "--full-index", "--diff-algorithm=histogram"),
    *("--diff-merges=separate", "--topo-order", "--format=%x00%H %P%x00%s", "--encoding=UTF-8", "--submodule=short"),
    *("--no-renames", "--no-follow", "--no-color", "--no-ext-diff", "--no-textconv", "--no-relative"),
    *("--no-show-signature", "--no-notes", f"--max-count={_MOST_COMMITS}"),
)
_COMMIT = re.compile(rb"^\0([0-9a-f ]+)\0(.*)\n", re.MULTILINE)
_BLOBS = re.compile(rb"\nindex ([0-9a-f]+)\.\.([0-9a-f]+)")
_HUNK = re.compile(rb"\n@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@.*((?:\n[-+\\].*)*)")


@dataclass
class Hunk:
    """Each side is a range of line numbers. An empty one starts at the line before which the other side goes."""

    old: range
    new: range
    # Its lines as git prints them, each after a newline and a sign.
    text: bytes

    def lines(self, sign: str) -> list[str]:
        return self._by_sign[sign]

    @cached_property
    def _by_sign(self) -> dict[str, list[str]]:
        """Every span in a rewritten file asks about the same long hunk."""
        lines = self.text.decode("utf-8", "replace").split("\n")
        return {sign: [line[1:] for line in lines if line.startswith(sign)] for sign in "+-"}


class Patch(NamedTuple):
    """One file's change in one commit, against one parent. A file that is absent has no blob."""

    commit: str
    subject: str
    is_merge: bool
    old_blob: str | None
    new_blob: str | None
    hunks: list[Hunk]


def patches(root: Path, tip: str, since: str | None, files: Collection[str]) -> list[Patch]:
    """Newest first, of the commits that `tip` has and `since` lacks."""
    paths = (f":(literal){file}" for file in files if "\n" not in file)
    asked = "\n".join([tip, *([f"^{since}"] if since else []), "--", *paths, ""])
    _, *fields = _COMMIT.split(process.output(root, "log", *_OPTIONS, "--stdin", given=os.fsencode(asked)))
    found = []
    for ids, subject, text in zip(fields[::3], fields[1::3], fields[2::3], strict=True):
        commit, *parents = ids.decode().split()
        _, *parts = _BLOBS.split(text)
        for old, new, hunks in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
            heading = commit, subject.decode("utf-8", "replace"), len(parents) > 1
            found.append(Patch(*heading, _blob(old), _blob(new), list(_hunks(hunks))))
    return found


class Ancestry:
    """Which of some base commits already had a commit, from one walk of history."""

    def __init__(self, root: Path, bases: Collection[str]) -> None:
        self._bits = {base: 1 << at for at, base in enumerate(bases)}
        # For each commit after `common`, the bits of the bases that descend from it.
        self._below = dict(self._bits)
        # A commit that all of them have, if there is one.
        self.common: str | None = next(iter(bases))
        if len(bases) > 1:
            self.common = process.run(root, "merge-base", "--octopus", *bases, no=(1,)).strip() or None
            self._walk(root)

    def _walk(self, root: Path) -> None:
        ends = [*self._bits, *([f"^{self.common}"] if self.common else [])]
        for line in process.run(root, "rev-list", "--topo-order", "--parents", *ends, "--").splitlines():
            commit, *parents = line.split()
            for parent in parents:
                self._below[parent] = self._below.get(parent, 0) | self._below[commit]

    def has(self, base: str, commit: str) -> bool:
        """Only for commits that `common` lacks."""
        return bool(self._below.get(commit, 0) & self._bits[base])


def _blob(id: bytes) -> str | None:
    return id.decode() if id.strip(b"0") else None


def _hunks(text: bytes) -> Iterator[Hunk]:
    for old_start, old_count, new_start, new_count, lines in _HUNK.findall(text):
        yield Hunk(_side(old_start, old_count), _side(new_start, new_count), lines)


def _side(start: bytes, count: bytes) -> range:
    length = int(count or 1)
    first = int(start) + (length == 0)
    return range(first, first + length)
