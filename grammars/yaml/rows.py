"""The grammar counts rows in 16 signed bits, and misses the line break at which that count overflows.

It does accept a comment there. So a long file is parsed with blank lines and a comment that take the count past each
overflow, which are then edited out of the tree.
"""

import re

from tree_sitter import Node, Parser, Tree

from moorline.grammars.shared.places import line_starts

_FIRST_OVERFLOW = 1 << 15
_PERIOD = 1 << 16
_ENTRIES = ("block_mapping_pair", "block_sequence_item", "flow_pair", "flow_node")
_INDENT = re.compile(rb" *")


def parse(parser: Parser, source: bytes) -> Tree:
    paddings: list[tuple[int, int, bytes]] = []
    overflow = _FIRST_OVERFLOW
    while source.count(b"\n") >= overflow:
        row = _last_entry(parser, source, overflow)
        if row is None:
            break
        at, padding = line_starts(source)[row], b"\n" * (overflow - row) + b"#\n"
        source = source[:at] + padding + source[at:]
        paddings.append((at, row, padding))
        overflow += _PERIOD
    tree = parser.parse(source)
    for at, row, padding in reversed(paddings):
        tree.edit(at, at + len(padding), at, (row, 0), (row + padding.count(b"\n"), 0), (row, 0))
    return tree


def _last_entry(parser: Parser, source: bytes, overflow: int) -> int | None:
    """The last row before the overflow that starts an entry. A comment within a scalar would change it."""
    starts = line_starts(source)
    root = parser.parse(source[: starts[overflow] - 1]).root_node
    for row in range(overflow - 1, max(overflow - _PERIOD, -1), -1):
        if _starts_entry(root, starts[row], source):
            return row
    return None


def _starts_entry(root: Node, line: int, source: bytes) -> bool:
    indent = _INDENT.match(source, line)
    at = indent.end() if indent else line
    node = root.descendant_for_byte_range(at, at + 1)
    while node is not None and node.start_byte == at:
        if node.type in _ENTRIES:
            return True
        node = node.parent
    return False
