"""Where a line break may end a statement, the grammars end some definitions too soon."""

import re

from tree_sitter import Node

from moorline.grammars.rules import Definition, Extent

_DEFINITIONS = ("_definition", "_declaration")
# Kotlin's `by` and Scala's `match` carry on from the line above, however they are indented.
_CONTINUING = re.compile(rb"(?:by|match) ")
_INDENT = re.compile(rb"[ \t]*")


def extent(definition: Definition, found: Extent, source: bytes) -> Extent:
    """With whatever is indented under the definition and defines nothing itself."""
    parts, last = list(found.parts), found.parts[-1]
    # A first member on its container's own line says nothing of the margin.
    if source[source.rfind(b"\n", 0, last.start_byte) + 1 : last.start_byte].strip():
        return found
    after = last.next_named_sibling if last.type.endswith(_DEFINITIONS) else None
    while after is not None and not after.type.endswith(_DEFINITIONS):
        if not after.type.endswith("comment"):
            if _indent(after, source) <= _indent(last, source) and not _CONTINUING.match(source, after.start_byte):
                break
            parts.append(after)
        after = after.next_named_sibling
    return found._replace(parts=parts)


def _indent(node: Node, source: bytes) -> int:
    found = _INDENT.match(source, source.rfind(b"\n", 0, node.start_byte) + 1)
    return len(found[0]) if found else 0
