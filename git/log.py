"""Questions about history that only the git command answers quickly: blame, and changes with their blobs' ids."""

import os
import re
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import IO, NamedTuple, cast

from moorline.git import process

_BLAMED = re.compile(r"^([0-9a-f]{40,64}) \d+ (\d+) (\d+)$", re.MULTILINE)
# Each is stated because a user's settings could change it.
_RAW = ("--raw", "-z", "--no-abbrev", "--no-renames", "--no-relative", "--no-color")
_SUBMODULE = "160000"


class Edit(NamedTuple):
    """One file's blobs before and after. `old` is None for an addition, and `new` for a deletion."""

    path: str
    old: str | None
    new: str | None


class Step(NamedTuple):
    commit: str
    time: int
    edits: list[Edit]
    deleted: list[str]


def blame(root: Path, file: str, commit: str | None) -> dict[int, str]:
    """The commit that wrote each line, of the working tree's file by default. Uncommitted lines are left out."""
    options = ("--incremental", "-w", "-M", "--no-textconv", "--ignore-revs-file", "")
    # Git exits 128 for a file that was never committed.
    output = process.run(root, "blame", *options, *filter(None, [commit]), "--", file, no=(128,))
    return {
        line: written
        for written, first, count in _BLAMED.findall(output)
        if written.strip("0")
        for line in range(int(first), int(first) + int(count))
    }


def edits_between(root: Path, old: str, new: str) -> list[Edit]:
    fields = process.run(root, "diff-tree", "-r", *_RAW, old, new).split("\0")
    return [edit for status, path in zip(fields[::2], fields[1::2], strict=False) if (edit := _edit(status, path))]


def staged_renames(root: Path) -> dict[str, str]:
    """From old paths to new. Empty if a partial clone lacks the content to compare."""
    options = ("--cached", "-z", "-M", "-l5000", "--diff-filter=R", "--name-status")
    fields = process.run(root, "diff-index", *options, "HEAD", "--", no=(128,)).split("\0")
    return dict(zip(fields[1::3], fields[2::3], strict=True))


def steps(root: Path, tip: str) -> Generator[Step, None, None]:
    """Commits other than merges, newest first. Git is stopped when the iterator is closed."""
    options = ("--format=%H %ct", "--no-merges", "--no-show-signature", "--no-follow", "--root", *_RAW)
    with process.start(root, "log", *options, tip, "--") as git:
        try:
            yield from _steps(_fields(cast(IO[bytes], git.stdout)))
        finally:
            git.kill()


def _steps(fields: Iterator[str]) -> Iterator[Step]:
    step = None
    for field in fields:
        if not field.lstrip().startswith(":"):
            if step:
                yield step
            commit, time = field.split()
            step = Step(commit, int(time), [], [])
        elif (edit := _edit(field, next(fields, ""))) and step:
            step.edits.append(edit)
            if not edit.new:
                step.deleted.append(edit.path)
    if step:
        yield step


def _edit(status: str, path: str) -> Edit | None:
    old_mode, new_mode, old, new, _ = status.strip().removeprefix(":").split()
    if _SUBMODULE in (old_mode, new_mode):
        return None
    return Edit(path, old if old.strip("0") else None, new if new.strip("0") else None)


def _fields(pipe: IO[bytes]) -> Iterator[str]:
    unfinished = b""
    while piece := os.read(pipe.fileno(), 1 << 16):
        *whole, unfinished = (unfinished + piece).split(b"\0")
        yield from map(os.fsdecode, whole)
