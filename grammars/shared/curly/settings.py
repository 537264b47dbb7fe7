"""What a definition means by where it stands: under `#if`, or after other cases of an enum."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

from tree_sitter import Node

from moorline.grammars.rules import Form
from moorline.grammars.shared.curly.gaps import gap

_CONDITIONAL = re.compile(rb"^[ \t]*#[ \t]*(if|elif|elseif|else|endif)\b([^\n/]*)", re.MULTILINE)
_LOOK_BACK = 2000
_NOT_CODE = re.compile(rb"""^[ \t]*#.*|//.*|/\*(?s:.*?)\*/|"(?:[^"\\\n]|\\.)*"|'\\?.'""", re.MULTILINE)


def conditions(node: Node, form: Form) -> None:
    """The `#if` lines over a node. If it ends inside an `#if` of its own, the other branches are its other endings."""
    starts, governing = _conditionals(form.source)
    first, last = (bisect_right(starts, at) - 1 for at in node.byte_range)
    for branches in governing[first]:
        form.token(branches)
    depth = len(governing[first])
    if len(governing[last]) > depth:
        ends = (starts[at] for at in range(last, len(starts)) if len(governing[at]) <= depth)
        form.token(gap(form.source[node.end_byte : next(ends, len(form.source))]))


@lru_cache(maxsize=2)
def _conditionals(source: bytes) -> tuple[list[int], list[tuple[bytes, ...]]]:
    starts = [0]
    governing: list[tuple[bytes, ...]] = [()]
    for found in _CONDITIONAL.finditer(source):
        current, line = governing[-1], b"#" + found[1] + b" " + b"".join(found[2].split())
        if found[1] == b"if":
            current = (*current, line)
        elif current:
            current = current[:-1] if found[1] == b"endif" else (*current[:-1], current[-1] + line)
        starts.append(found.end())
        governing.append(current)
    return starts, governing


def first_branches(source: bytes) -> bytes:
    """Blanks the later branches of each `#if` that holds only part of a construct, such as an opening brace."""
    repaired = bytearray(source)
    # For each `#if` that is open, its lines so far.
    pending: list[list[re.Match[bytes]]] = []
    for line in _CONDITIONAL.finditer(source):
        if line[1] == b"if":
            pending.append([line])
        elif pending and line[1] != b"endif":
            pending[-1].append(line)
        elif pending and len(lines := pending.pop()) > 1:
            start, end = lines[1].start(), line.start()
            above = source[max(lines[0].start() - _LOOK_BACK, 0) : lines[0].start()]
            if not _ends_statement(above) or not _is_whole(bytes(repaired[lines[0].end() : start])):
                repaired[start:end] = re.sub(rb".", b" ", source[start:end])
    return bytes(repaired)


def _is_whole(branch: bytes) -> bool:
    code = _NOT_CODE.sub(b"", branch)
    return code.count(b"{") == code.count(b"}") and code.count(b"(") == code.count(b")") and _ends_statement(branch)


def _ends_statement(text: bytes) -> bool:
    """Or an attribute, a label, a list's item or a block's opening, after which a whole construct may follow."""
    return _NOT_CODE.sub(b"", text).strip()[-1:] in (b"", b";", b"{", b"}", b"]", b",", b":")


# Each case of an enum, with the value that it is given, if any.
Cases = Callable[[Node], Iterable[tuple[Node, Node | None]]]


class _Run(NamedTuple):
    """Cases that count on from one value, or from the run before, under the same `#if` lines within the enum."""

    branches: tuple[bytes, ...]
    base: Node | None
    length: int


def implicit_value(case: Node, body: Node, cases: Cases, form: Form) -> None:
    """For a case that is given no value, those before it, back to the last value that every build gives."""
    for run in _numbering(body, cases, form.source).get(case.id, ()):
        for branch in run.branches:
            form.token(branch)
        if run.base is not None:
            form.node(run.base)
        form.token(b"+%d" % run.length)


@lru_cache(maxsize=1)
def _numbering(body: Node, cases: Cases, source: bytes) -> dict[int, tuple[_Run, ...]]:
    starts, governing = _conditionals(source)
    depth = len(governing[bisect_right(starts, body.start_byte) - 1])
    numbering: dict[int, tuple[_Run, ...]] = {}
    runs: tuple[_Run, ...] = ()
    for case, value in cases(body):
        branches = governing[bisect_right(starts, case.start_byte) - 1][depth:]
        if value is None:
            numbering[case.id] = runs
        elif not branches:
            runs = ()
        if value is None and runs and runs[-1].branches == branches:
            runs = (*runs[:-1], runs[-1]._replace(length=runs[-1].length + 1))
        else:
            runs = (*runs, _Run(branches, value, 1))
    return numbering
