"""Divides a file into its plain functions and the frame round them.

A plain function is one whose text matters only to code that calls it. So while the frame stands, every name in the
file leads where it did, and only the callers of an edited function have to be traced again.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator

from moorline.anchors.names import SymbolPath, display
from moorline.anchors.parse.canonical import SEPARATOR
from moorline.anchors.parse.tree import TreeReader
from moorline.anchors.references.definitions import Definitions
from moorline.anchors.references.model import DependencyKind, Frame
from moorline.anchors.span import digest

_FUNCTION = re.compile(r"function|method")
# Where a comment that has its line to itself may begin. After a backslash, the line belongs to the one before.
_COMMENT_LINE = re.compile(rb"\n(?<!\\\n)[ \t]*(?=#|//|/\*|--)")
_Range = tuple[int, int]


def frame_of(definitions: Definitions) -> Frame | None:
    """None for a file that has no tree, or one with errors, in which a function's end is not known."""
    tree = definitions.syntax.tree
    if tree is None or tree.root.has_error:
        return None
    text = _Uncommented(definitions, tree)
    outside: list[bytes] = []
    functions: dict[str, str] = {}
    at = 0
    for (start, end), path in sorted(_plain_functions(definitions, tree)):
        name = display(path)
        outside += (text.between(at, start).lstrip(b"\n"), name.encode())
        functions[name] = functions.get(name, "") + digest(text.between(start, end).rstrip())
        at = end
    outside.append(text.between(at, len(definitions.syntax.source)).lstrip(b"\n"))
    return Frame(digest(SEPARATOR.join(outside)), functions)


def _plain_functions(definitions: Definitions, tree: TreeReader) -> Iterator[tuple[_Range, SymbolPath]]:
    starts = sorted(
        (found.node.start_byte, path) for path, namesakes in tree.definitions.items() for found in namesakes
    )

    def holds_only_its_own(path: SymbolPath, start: int, end: int) -> bool:
        """A method may define a field of its class."""
        inner = starts[bisect_left(starts, (start,)) : bisect_left(starts, (end,))]
        return all(other[: len(path)] == path for _, other in inner)

    for path, namesakes in tree.definitions.items():
        if all(_FUNCTION.search(found.node.type) for found in namesakes) and _stands_alone(definitions, path):
            ranges = dict.fromkeys(found.node.byte_range for found in namesakes)
            yield from ((each, path) for each in ranges if holds_only_its_own(path, *each))


def _stands_alone(definitions: Definitions, path: SymbolPath) -> bool:
    """An initialiser is part of its class, and any member is part of a constant, an interface or a function."""
    if definitions.kind(path) is not DependencyKind.CALLEE or path in definitions.surroundings.initialisers(path[:-1]):
        return False
    containers = (path[:depth] for depth in range(1, len(path)))
    return all(each not in definitions.syntax.symbols or definitions.is_class(each) for each in containers)


class _Uncommented:
    """A file's text without the comments that have their lines to themselves."""

    def __init__(self, definitions: Definitions, tree: TreeReader) -> None:
        self._source, rules = definitions.syntax.source, definitions.syntax.rules
        self._cuts: list[_Range] = []
        for line in _COMMENT_LINE.finditer(self._source):
            node = tree.root.named_descendant_for_byte_range(line.end(), line.end() + 1)
            if node and node.type in rules.comments and node.start_byte == line.end():
                comment = self._source[node.start_byte : node.end_byte].rstrip(b"\n")
                end = node.start_byte + len(comment)
                if self._source.startswith(b"\n", end) and not (rules.directives and rules.directives.match(comment)):
                    self._cuts.append((line.start(), end))

    def between(self, start: int, end: int) -> bytes:
        kept = []
        for first, last in self._cuts[bisect_left(self._cuts, (start,)) : bisect_left(self._cuts, (end,))]:
            kept.append(self._source[start:first])
            start = last
        return b"".join(kept) + self._source[start:end]
