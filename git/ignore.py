"""Git's ignore rules, matched in process: they are needed outside git, and for files that do not exist.

The pathspec library is not used, since it disagreed with git in 40 of the 150 rounds of tests/git/test_ignore.py
(release 1.1.1). A wrong answer here stores the text of a file that its owner keeps out of git.
"""

import os
import re
import stat
from collections.abc import Callable, Iterable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from moorline.base import limits
from moorline.base.paths import folders_above

_TOKEN = re.compile(r"(?<![^/])\*\*+(?:/|$)|\*|\?|\[[!^]?+\]?+(?:\[:\w+:\]|\\.|[^\]])*+\]|\\.|.", re.DOTALL)
_CLASSES = {
    "alnum": "a-zA-Z0-9",
    "alpha": "a-zA-Z",
    "blank": r" \t",
    "cntrl": r"\x00-\x1f\x7f",
    "digit": "0-9",
    "graph": "!-~",
    "lower": "a-z",
    "print": " -~",
    "punct": r"!-/:-@\[-`{-~",
    "space": r"\s",
    "upper": "A-Z",
    "xdigit": "0-9a-fA-F",
}
# The contents of the files whose rules apply from one folder, weakest first.
_Sheet = tuple[bytes, ...]


class Rule(NamedTuple):
    pattern: str
    # Text that every match contains. It spares compiling the many rules that cannot apply.
    literal: str
    ignores: bool
    folders_only: bool
    anchored: bool

    def matches(self, path: str, is_folder: bool, ignore_case: bool = False) -> bool:
        has_literal = self.literal.lower() in path.lower() if ignore_case else self.literal in path
        if not has_literal or (self.folders_only and not is_folder):
            return False
        # Git folds the case of ASCII letters alone.
        flags = re.DOTALL | re.ASCII | (re.IGNORECASE if ignore_case else 0)
        try:
            return re.fullmatch(self.pattern, path if self.anchored else path.rpartition("/")[2], flags) is not None
        except re.error:
            return False


class OuterRules(NamedTuple):
    """What the tree's own files do not say."""

    # They apply to the whole tree, weakest first.
    contents: _Sheet = ()
    ignore_case: bool = False

    @classmethod
    def of_files(cls, files: Iterable[Path], ignore_case: bool) -> "OuterRules":
        return cls(tuple(_read(os.path.realpath(file)) for file in files), ignore_case)


_NO_OUTER_RULES = OuterRules()


class IgnoreRules:
    def __init__(self, file_of: Callable[[str], bytes], outer: OuterRules = _NO_OUTER_RULES) -> None:
        """`file_of` gives a folder's `.gitignore`."""
        self._file_of = file_of
        self._outer, self._ignore_case = outer
        self._sheets: dict[str, _Sheet] = {}
        self._folders: dict[str, bool] = {}

    @classmethod
    def on_disk(cls, root: Path, outer: OuterRules = _NO_OUTER_RULES) -> "IgnoreRules":
        def file_of(folder: str) -> bytes:
            data = _read(os.path.join(root, folder, ".gitignore"))
            return data if data and os.path.realpath(root / folder) == str(root / folder) else b""

        return cls(file_of, outer)

    def ignores(self, path: str, is_folder: bool = False) -> bool:
        for folder in folders_above(path):
            if folder not in self._folders:
                self._folders[folder] = self._matches(folder, True)
            if self._folders[folder]:
                return True
        return self._matches(path, is_folder)

    def _matches(self, path: str, is_folder: bool) -> bool:
        for folder in reversed(["", *folders_above(path)]):
            if sheet := self._sheet_in(folder):
                inner = path[len(folder) + 1 :] if folder else path
                if (ignores := _ruling(sheet, inner, is_folder, self._ignore_case)) is not None:
                    return ignores
        return False

    def _sheet_in(self, folder: str) -> _Sheet:
        if folder not in self._sheets:
            files = (*(() if folder else self._outer), self._file_of(folder))
            self._sheets[folder] = tuple(filter(None, files))
        return self._sheets[folder]


def _read(file: str) -> bytes:
    try:
        status = os.lstat(file)
        return Path(file).read_bytes() if stat.S_ISREG(status.st_mode) and status.st_size <= limits.FILE_BYTES else b""
    except OSError:
        return b""


@lru_cache(maxsize=1 << 14)
def _ruling(sheet: _Sheet, path: str, is_folder: bool, ignore_case: bool) -> bool | None:
    """That of the last rule to match, if any does. A server asks about the same paths with each query."""
    matching = (rule for rule in reversed(_rules_of(sheet)) if rule.matches(path, is_folder, ignore_case))
    return next((rule.ignores for rule in matching), None)


@lru_cache(maxsize=64)
def _rules_of(sheet: _Sheet) -> list[Rule]:
    lines = (line for data in sheet for line in os.fsdecode(data).removeprefix("\ufeff").split("\n"))
    rules = (parse_rule(line.removesuffix("\r")) for line in lines)
    return [rule for rule in rules if rule]


def parse_rule(line: str) -> Rule | None:
    """A pattern of `.gitignore` or `.gitattributes`. None for a comment, a blank line or a malformed pattern."""
    glob = line.rstrip(" ")
    if glob.endswith("\\") and glob != line:
        glob += " "
    if not glob or glob.startswith("#"):
        return None
    body = glob.removeprefix("!").removesuffix("/")
    tokens = _TOKEN.findall(body.removeprefix("/"))
    if "[" in tokens or "\\" in tokens:
        return None
    plain = "".join(token if len(token) == 1 and token not in "*?" else "\0" for token in tokens)
    return Rule(
        pattern="".join(map(_translate, tokens)),
        literal=max(plain.split("\0"), key=len),
        ignores=not glob.startswith("!"),
        folders_only=glob.endswith("/"),
        anchored="/" in body,
    )


def _translate(token: str) -> str:
    if token.startswith("**"):
        return "(?:.*/)?" if token.endswith("/") else ".*"
    if token[0] in "*?":
        return "[^/]*" if token == "*" else "[^/]"
    if token[0] != "[":
        return re.escape(token[-1])
    negated = token[1] in "!^"
    members = re.sub(
        r"\[:(\w+):\]|\\?([^-])|\\(-)",
        lambda found: _CLASSES.get(found[1], "") if found[1] else re.escape(found[2] or found[3]),
        token[1 + negated : -1],
    )
    return f"(?!/)[{'^' * negated}{members}]"
