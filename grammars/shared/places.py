"""Where a file's lines and syntax errors are."""

import re
from functools import lru_cache

from tree_sitter import Node


@lru_cache(maxsize=2)
def line_starts(source: bytes) -> list[int]:
    """A tree's own rows are not used, since `Rules.prepare` may join lines. Callers share the list."""
    return [0, *map(re.Match.end, re.finditer(b"\n", source))]


def error_ranges(root: Node) -> list[tuple[int, int]]:
    ranges = []
    pending = [root] if root.has_error else []
    while pending:
        node = pending.pop()
        inside = [] if node.is_error else [child for child in node.children if child.has_error]
        # A missing token that the grammar hides leaves only its parent marked.
        if not inside:
            ranges.append(node.byte_range)
        pending += inside
    return ranges
