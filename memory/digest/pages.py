"""Markers across a tree, a page at a time, in the order of path and position."""

import base64
import json
from bisect import bisect_left
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from moorline.anchors.parse.pool import run_all
from moorline.anchors.span import digest
from moorline.base.errors import InputError
from moorline.base.report import Reporter
from moorline.git.tree import Tree, Unreadable
from moorline.grammars.detect import detect
from moorline.grammars.shared.comments import leader_of
from moorline.memory.digest.files import own_text
from moorline.memory.digest.markers import FindMarkers, Marker, Position, may_hold_marker

_TOP = Position(0, 0)
_FILES_AT_ONCE = 64
_CHECK_CHARS = 8
_LABEL = "Scanning"


class Cursor(NamedTuple):
    """The last marker given. A place rather than a count, so that edits to other files skip and repeat nothing."""

    file: str = ""
    position: Position = _TOP

    def __str__(self) -> str:
        body = base64.urlsafe_b64encode(json.dumps([self.file, *self.position]).encode()).rstrip(b"=")
        return digest(body)[:_CHECK_CHARS] + body.decode()

    @classmethod
    def parse(cls, written: str) -> "Cursor":
        try:
            file, line, column = json.loads(base64.urlsafe_b64decode(written[_CHECK_CHARS:] + "=="))
            cursor = cls(str(file), Position(int(line), int(column)))
        except (ValueError, TypeError, OverflowError, RecursionError):
            cursor = None
        if cursor is None or str(cursor) != written:
            raise InputError("that is not a cursor from a digest scan. Give it unchanged, or none to start again.")
        return cursor


class Page(NamedTuple):
    markers: list[tuple[str, Marker]]
    # None on the last page.
    cursor: Cursor | None
    warnings: list[str]


def page(root: Path, tree: Tree, files: list[str], after: Cursor, size: int, reporter: Reporter) -> Page:
    markers: list[tuple[str, Marker]] = []
    warnings: list[str] = []
    marked = _marked_files(root, tree, files[bisect_left(files, after.file) :], reporter, warnings)
    while len(markers) <= size and (versions := list(islice(marked, _FILES_AT_ONCE))):
        tasks = [
            (file, data, FindMarkers(after.position if file == after.file else _TOP, size + 1))
            for file, data in versions
        ]
        for (file, _), found in zip(versions, run_all(tasks), strict=True):
            if not isinstance(found, Unreadable):
                markers += [(file, marker) for marker in found]
            elif len(markers) <= size:
                warnings.append(f"{file} was not scanned: {found.reason}.")
    reporter.progress(_LABEL, 1, 1)
    if len(markers) <= size:
        return Page(markers, None, warnings)
    file, last = markers[size - 1]
    return Page(markers[:size], Cursor(file, last.position), warnings)


def _marked_files(
    root: Path, tree: Tree, files: list[str], reporter: Reporter, warnings: list[str]
) -> Iterator[tuple[str, bytes]]:
    for done, file in enumerate(files):
        reporter.progress(_LABEL, done, len(files))
        # A file without an extension may yet name its language in a shebang.
        if not (detect(file) or leader_of(file) or "." not in file.rpartition("/")[2].lstrip(".")):
            continue
        text = own_text(root, tree, file)
        if text is None or not may_hold_marker(text) or not (detect(file, data := text.encode()) or leader_of(file)):
            continue
        if file.isprintable() and "\\" not in file and file == file.strip():
            yield file, data
        else:
            warnings.append(f"{file!a} was not scanned: an anchor cannot name it.")
