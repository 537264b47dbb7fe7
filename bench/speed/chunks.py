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
# Prettier begins a union that it wraps with a bar.
_LEADING_BAR = re.compile(r"(?<=[=:])(\s*)\|(?![|=])")
# rustfmt also puts braces round a body that no longer fits its line, and sorts and regroups imports.
_RUST_LAYOUT = re.compile(r"""[\s"'`\\(),;{}#]""")
_RUST_IMPORT = re.compile(r"^[ \t]*(?:pub\S* )?use ([^;]*);", re.MULTILINE)
_RUST_GROUP = re.compile(r"([\w:]*)\{([^{}]*)\}")
# How many lines of a chunk's neighbours may have been wrapped onto its own.
_WRAPPED = 30


class Chunk(NamedTuple):
    file: str
    start_line: int
    end_line: int


class Version:
    """One file's text."""

    def __init__(self, file: str, data: bytes) -> None:
        self._file = file
        self._is_rust = file.endswith(".rs")
        self.text = data.decode(errors="replace").replace("\r\n", "\n")
        self.lines = self.text.removesuffix("\n").split("\n")

    def between(self, start: int, end: int) -> list[str]:
        return self.lines[start - 1 : end]

    def code(self, start: int, end: int) -> str:
        """Less comments, layout and Rust's imports."""
        return "".join(self._code_lines[max(start, 1) - 1 : end])

    def imports(self, start: int, end: int) -> set[str]:
        """The paths of the `use` statements that touch these lines."""
        return {path for first, last, paths in self._imports if first <= end and start <= last for path in paths}

    @cached_property
    def _uncommented(self) -> str:
        tokens = get_lexer_for_filename(self._file, stripnl=False).get_tokens(self.text)
        remarks = (Comment.Single, Comment.Multiline, String.Doc)
        return "".join(_line_breaks(text) if kind in remarks else text for kind, text in tokens)

    @cached_property
    def _code_lines(self) -> list[str]:
        text, layout = self._uncommented, _LAYOUT
        if self._is_rust:
            text, layout = _RUST_IMPORT.sub(lambda found: _line_breaks(found[0]), text), _RUST_LAYOUT
        elif self._file.endswith((".ts", ".tsx")):
            text = _LEADING_BAR.sub(r"\1", text)
        return [layout.sub("", line) for line in text.split("\n")]

    @cached_property
    def _imports(self) -> list[tuple[int, int, set[str]]]:
        imports = []
        for found in _RUST_IMPORT.finditer(self._uncommented) if self._is_rust else ():
            first = self._uncommented.count("\n", 0, found.start()) + 1
            imports.append((first, first + found[0].count("\n"), _paths("".join(found[1].split()))))
        return imports


def _line_breaks(text: str) -> str:
    return "\n" * text.count("\n")


def _paths(listed: str) -> set[str]:
    """`a::{b,c}` is `a::b` and `a::c`."""
    while "{" in listed:
        listed = _RUST_GROUP.sub(
            lambda group: ",".join(group[1] + each for each in group[2].split(",") if each), listed
        )
    return set(listed.split(","))


def has_same_tokens(chunk: Chunk, before: Version, place: Chunk, after: Version) -> bool:
    """Whether the place has all of the chunk's tokens, and no others but those of its old neighbours at either end."""
    (_, start, end), (_, new_start, new_end) = chunk, place
    # A brace at either end may have joined a neighbour's line.
    own, new = before.code(start, end).strip("{}"), after.code(new_start, new_end)
    with_neighbours = before.code(start - _WRAPPED, end + _WRAPPED)
    imports = after.imports(new_start, new_end)
    has_its_imports = before.imports(start, end) <= imports <= before.imports(start - _WRAPPED, end + _WRAPPED)
    return own in new and new in with_neighbours and has_its_imports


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
