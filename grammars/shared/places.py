"""Where a file's lines and syntax errors are."""

import re

from tree_sitter import Node


def line_starts(source: bytes) -> list[int]:
    """A tree's own rows are not used, since `Rules.prepare` may join lines."""
    return [0, *(found.end() for found in re.finditer(b"\n", source))]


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
