"""Questions about history that only the git command answers quickly: blame, the log with its blobs, many blobs."""

import os
import re
from collections.abc import Generator, Iterator, Sequence
from pathlib import Path
from typing import IO, NamedTuple, cast

from moorline.git import process

_BLAMED = re.compile(r"^([0-9a-f]{40,64}) \d+ (\d+) (\d+)$", re.MULTILINE)
# Each is stated because a user's settings could change it.
_RAW = ("--raw", "-z", "--no-abbrev", "--no-renames", "--no-relative", "--no-color", "--no-show-signature", "--root")
_STEP = b"\0\0commit "
# A submodule's mode, 160000, is left out. So is an id of zeros, which stands for no file.
_EDIT = re.compile(r":(?!16)\d+ (?!16)\d+ (?:0+|(\w+)) (?:0+|(\w+)) \w+\0([^\0]+)")
# So few that their ids fit in a pipe, which git does not drain while its answers wait to be read.
_BLOBS_AT_ONCE = 60


class Edit(NamedTuple):
    """One file's blobs before and after. `old` is empty for an addition, and `new` for a deletion."""

    old: str
    new: str
    path: str


class Step(NamedTuple):
    commit: str
    time: int
    # A merge has none.
    edits: list[Edit]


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


def commits_changing(root: Path, file: str, tip: str, most: int) -> list[str]:
    """Newest first."""
    return process.run(root, "rev-list", f"--max-count={most}", tip, "--", f":(literal){file}").split()


def staged_renames(root: Path) -> dict[str, str]:
    """From old paths to new. Empty if a partial clone lacks the content to compare."""
    options = ("--cached", "-z", "-M", "-l5000", "--diff-filter=R", "--name-status")
    fields = process.run(root, "diff-index", *options, "HEAD", "--", no=(128,)).split("\0")
    return dict(zip(fields[1::3], fields[2::3], strict=True))


def steps(root: Path, tip: str) -> Generator[Step, None, None]:
    """Newest first, with a branch's commits just after its merge. Git is stopped when the iterator is closed."""
    with process.start(root, "log", "--format=%x00%x00commit %H %ct", "--topo-order", *_RAW, tip, "--") as git:
        try:
            for record in filter(None, _records(cast(IO[bytes], git.stdout))):
                head, _, edits = os.fsdecode(record).partition("\0")
                commit, time = head.split()
                yield Step(commit, int(time), list(map(Edit._make, _EDIT.findall(edits))))
        finally:
            git.kill()


def blobs(root: Path, ids: Sequence[str], most_bytes: int) -> Iterator[tuple[str, bytes]]:
    """Those that the clone has and that are no larger, with their ids."""
    if not ids:
        return
    with process.start(root, "cat-file", "--batch") as git:
        questions, answers = cast(IO[bytes], git.stdin), cast(IO[bytes], git.stdout)
        for start in range(0, len(ids), _BLOBS_AT_ONCE):
            batch = ids[start : start + _BLOBS_AT_ONCE]
            os.write(questions.fileno(), "".join(f"{id}\n" for id in batch).encode())
            for id in batch:
                header = answers.readline().split()
                if not header:
                    # Some versions die of an object that they may not fetch.
                    return
                data = answers.read(int(header[2]) + 1)[:-1] if len(header) == 3 else None
                if data is not None and len(data) <= most_bytes:
                    yield id, data


def _records(pipe: IO[bytes]) -> Iterator[bytes]:
    unfinished = b""
    while piece := os.read(pipe.fileno(), 1 << 20):
        *whole, unfinished = (unfinished + piece).split(_STEP)
        yield from whole
    yield unfinished
