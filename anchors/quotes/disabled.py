"""Where words do nothing: in a comment, or in what people use for one."""

import re
from typing import TYPE_CHECKING

from moorline.anchors.parse.comments import CommentAt, by_pattern, by_syntax
from moorline.grammars.shared.comments import IDLE_STRING_PARENTS, remarks_of

if TYPE_CHECKING:
    from tree_sitter import Node

    from moorline.anchors.parse.syntax import Syntax

_PROSE_FILE = re.compile(r"(?:\.(?:txt|rst|adoc|org|tex)|(?:^|/)(?:README|LICEN[CS]E|CHANGES|CHANGELOG|NOTICE))$")


def is_prose(file: str, language: str | None) -> bool:
    return language in ("markdown", "html") if language else bool(_PROSE_FILE.search(file))


def disabled_in(file: str, source: bytes, syntax: "Syntax | None") -> CommentAt:
    finders = [by_syntax(syntax)] if syntax else []
    if pattern := remarks_of(file, syntax.language if syntax else None):
        finders.append(by_pattern(source, pattern))
    if syntax and syntax.tree and syntax.language in IDLE_STRING_PARENTS:
        finders.append(_idle_strings(syntax.tree.root, IDLE_STRING_PARENTS[syntax.language]))
    return lambda offset: next(filter(None, (finder(offset) for finder in finders)), None)


def _idle_strings(root: "Node", parents: tuple[str, ...]) -> CommentAt:
    def string_at(offset: int) -> tuple[int, int] | None:
        node = root.descendant_for_byte_range(offset, offset + 1)
        while node is not None and node.type != "string":
            node = node.parent
        return node.byte_range if node and node.parent and node.parent.type in parents else None

    return string_at
