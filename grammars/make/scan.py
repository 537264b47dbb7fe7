"""A makefile's statements: assignments, `define` blocks, rules with their recipes, and directives."""

import re
from functools import lru_cache
from typing import NamedTuple

from moorline.grammars.make.lines import LINE, Kind, Line, read
from moorline.grammars.reader import Role
from moorline.grammars.shared.statements import Piece

_NESTING = re.compile(rb" *(?:(?:export|override) +)*(define)\s|\s*endef(?![^\s#])")
_KEYWORDS = frozenset(b"include -include sinclude export unexport override undefine vpath load -load if".split())
_PREFIX = re.compile(rb"^\.RECIPEPREFIX *[:+]*= *(\S)", re.MULTILINE)


class Branch(NamedTuple):
    condition: bytes
    # The branch whose condition was tested just before, and the one that holds the whole conditional.
    previous: "Branch | None"
    outer: "Branch | None"


@lru_cache(maxsize=1)
def recipe_prefixes(source: bytes) -> tuple[bytes, ...]:
    return (b"\t", *_PREFIX.findall(source))


def scan(source: bytes) -> list[Piece]:
    lines = list(LINE.finditer(source))
    prefixes = recipe_prefixes(source)
    pieces, at = [], 0
    while at < len(lines):
        line, last = read(lines[at][0]), at
        if line.kind is Kind.RULE or _may_expand_to_rule(lines[at][0], line):
            last = _recipe_end(lines, at, prefixes)
        elif line.kind is Kind.DEFINE:
            last = _define_end(lines, at)
        if line.kind is not Kind.BLANK:
            start, end = lines[at].start(), lines[min(last, len(lines) - 1)].end()
            end = start + len(source[start:end].rstrip(b"\n"))
            is_broken = last == len(lines) or _is_junk(line)
            pieces.append(Piece(start, end, _paths(line), _role(line), is_broken))
        at = last + 1
    return pieces


@lru_cache(maxsize=1)
def conditions(source: bytes) -> list[tuple[int, Branch | None]]:
    """Where each conditional line starts, and the branch that is open below it."""
    found: list[tuple[int, Branch | None]] = []
    branch = None
    for raw in LINE.finditer(source):
        if raw[0].startswith(recipe_prefixes(source)) or (line := read(raw[0])).kind is not Kind.CONDITIONAL:
            continue
        [text] = line.words
        if text.startswith(b"if"):
            branch = Branch(text, branch, branch)
        elif branch is not None:
            branch = Branch(text, branch, branch.outer) if text.startswith(b"else") else branch.outer
        found.append((raw.start(), branch))
    return found


def _may_expand_to_rule(raw: bytes, line: Line) -> bool:
    return line.kind is Kind.OTHER and (raw.startswith((b"$(call", b"@")) or (raw[:1] == b"$" and b" " not in raw))


def _recipe_end(lines: list[re.Match[bytes]], first: int, prefixes: tuple[bytes, ...]) -> int:
    """Comments and conditionals do not end a recipe."""
    last, depth, unclosed = first, 0, 0
    for at in range(first + 1, len(lines)):
        text = lines[at][0]
        if text.startswith(prefixes) and text.strip():
            last, unclosed = at, max(depth, 0)
            continue
        line = read(text)
        if line.kind is Kind.CONDITIONAL:
            depth += line.words[0].startswith(b"if") - line.words[0].startswith(b"endif")
            if depth < unclosed:
                last, unclosed = at, max(depth, 0)
        elif line.kind is not Kind.BLANK:
            break
    return last


def _define_end(lines: list[re.Match[bytes]], first: int) -> int:
    depth = 1
    for at in range(first + 1, len(lines)):
        if not lines[at][0].startswith(b"\t") and (found := _NESTING.match(lines[at][0])):
            depth += 1 if found[1] else -1
            if not depth:
                return at
    return len(lines)


def _is_junk(line: Line) -> bool:
    if line.kind is not Kind.OTHER or not line.words:
        return False
    return line.words[0] not in _KEYWORDS and not any(b"$" in word or b"@" in word for word in line.words)


def _paths(line: Line) -> tuple[tuple[str, ...], ...]:
    names = line.words if line.kind is Kind.RULE else line.words[-1:] if _role(line) is Role.VALUE else []
    return tuple((name.decode(),) for name in dict.fromkeys(names))


def _role(line: Line) -> Role:
    return Role.VALUE if line.kind in (Kind.ASSIGNMENT, Kind.DEFINE) else Role.SYMBOL
