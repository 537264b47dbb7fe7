"""Chunks of a repository, and what git's diff and Pygments' tokens say became of them."""

import re
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from pygments.lexers import get_lexer_for_filename
from pygments.token import Comment, String

from bench.speed.source import git
from bench.speed.symbols import is_source

LINES = 15
_HUNK = re.compile(r"^@@ -(\d+)(?:,(\d+))? \+\d+(?:,(\d+))? @@", re.MULTILINE)
# What formatters add, drop or swap: spaces, quotes, parentheses and separators.
_LAYOUT = re.compile(r"""[\s"'`\\(),;]""")


class Chunk(NamedTuple):
    file: str
    start_line: int
    end_line: int


class Version:
    """One file's text."""

    def __init__(self, file: str, data: bytes) -> None:
        self._file = file
        self.text = data.decode(errors="replace").replace("\r\n", "\n")
        self.lines = self.text.removesuffix("\n").split("\n")

    def between(self, start: int, end: int) -> list[str]:
        return self.lines[start - 1 : end]

    def code(self, start: int, end: int) -> str:
        return _LAYOUT.sub("", "".join(self._code_lines[start - 1 : end]))

    @cached_property
    def _code_lines(self) -> list[str]:
        tokens = get_lexer_for_filename(self._file, stripnl=False).get_tokens(self.text)
        remarks = (Comment.Single, Comment.Multiline, String.Doc)
        return "".join("\n" * text.count("\n") if kind in remarks else text for kind, text in tokens).split("\n")


def cut(root: Path, under: str, most: int) -> list[Chunk]:
    """Every source file in runs of fifteen lines, wherever those begin and end, less their blank edges."""
    chunks = []
    for file in git(root, "ls-files", "-z").split("\0"):
        if file.startswith(under) and is_source(root, file):
            lines = Version(file, (root / file).read_bytes()).lines
            for first in range(0, len(lines), LINES):
                if filled := [n for n, line in enumerate(lines[first : first + LINES], first + 1) if line.strip()]:
                    chunks.append(Chunk(file, filled[0], filled[-1]))
    return chunks[:most]


class Diff:
    """Where the lines of one commit are in another."""

    def __init__(self, root: Path, old: str, new: str) -> None:
        self._root, self._commits = root, (old, new)
        fields = iter(git(root, "diff", "--name-status", "-z", "-M", old, new).split("\0"))
        # None for a file that was deleted.
        self.successors: dict[str, str | None] = {}
        for status in filter(None, fields):
            file = next(fields)
            self.successors[file] = next(fields) if status[0] == "R" else None if status == "D" else file
        self._hunks: dict[str, list[tuple[int, int, int]]] = {}

    def intact(self, chunk: Chunk) -> Chunk | None:
        """Where it is, if no hunk touches it."""
        if chunk.file not in self.successors:
            return chunk
        file = self.successors[chunk.file]
        if file is None:
            return None
        shift = 0
        for first, removed, added in self._hunks_of(chunk.file, file):
            if first + removed <= chunk.start_line:
                shift += added - removed
            elif first <= chunk.end_line:
                return None
        return Chunk(file, chunk.start_line + shift, chunk.end_line + shift)

    def _hunks_of(self, old: str, new: str) -> list[tuple[int, int, int]]:
        """The first line that each replaces or comes before, and how many it removes and adds."""
        if old not in self._hunks:
            before, after = self._commits
            patch = git(self._root, "diff", "--histogram", "-U0", f"{before}:{old}", f"{after}:{new}")
            counts = [
                (int(first), int(removed or 1), int(added or 1)) for first, removed, added in _HUNK.findall(patch)
            ]
            self._hunks[old] = [(first + (not removed), removed, added) for first, removed, added in counts]
        return self._hunks[old]
