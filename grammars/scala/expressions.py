"""Scala's operators and blocks. Braces or indentation round one expression only group it, as parentheses do."""

import re

from tree_sitter import Node

from moorline.grammars.rules import Form
from moorline.grammars.shared.curly.expressions import Expressions, Item, Place
from moorline.grammars.shared.curly.parts import Part, kind, parts

_BLOCKS = ("block", "indented_block")
_PUNCTUATION = frozenset(("{", "}", "(", ")", ":", ";"))
_BY_FIRST_CHARACTER = {
    first: at for at, row in enumerate((b"|", b"^", b"&", b"=!", b"<>", b":", b"+-", b"*/%"), 3) for first in row
}
_PLACEHOLDER = re.compile(rb"(?<![\w$])_(?![\w$])")


def _level(operator: bytes) -> int | None:
    if operator[:1].isalpha():
        rank = 2
    elif operator.endswith(b"=") and operator not in (b"<=", b">=", b"!=") and not operator.startswith(b"="):
        return None
    else:
        rank = _BY_FIRST_CHARACTER.get(operator[0], 11) if operator else 11
    return 2 * rank + (not operator.endswith(b":"))


def contents(found: list[Part]) -> list[Part]:
    """Without brackets, semicolons and `end` markers."""
    kept: list[Part] = []
    for at, part in enumerate(found):
        is_marker = kind(part) == "end" or (at and kind(found[at - 1]) == "end")
        if isinstance(part, Node) and part.is_missing:
            kept.append(b"<missing>")
        elif kind(part) not in _PUNCTUATION and not is_marker:
            kept.append(part)
    return kept


def statements(found: list[Part], form: Form) -> list[Part]:
    """The body of a case or a lambda, whether or not it is a block."""
    while len(found) == 1 and isinstance(block := found[0], Node) and block.type in _BLOCKS:
        found = contents(parts(block, form))
    return found


def _content(node: Node, found: list[Part], form: Form) -> Part | None:
    inside = contents(found)
    if len(inside) != 1 or kind(inside[0]).endswith(("_definition", "_declaration")):
        return None
    if kind(inside[0]) == "assignment_expression" and node.parent and node.parent.type == "arguments":
        return None
    return None if node.type != "indented_block" and _has_placeholder(inside[0], form) else inside[0]


def _has_placeholder(part: Part, form: Form) -> bool:
    """`(_ + 1)` marks where the function ends."""
    if isinstance(part, bytes) or part.type == "wildcard":
        return kind(part) == "wildcard"
    reaches = part.type in ("infix_expression", "field_expression", "call_expression", "prefix_expression", "arguments")
    if not reaches or not _PLACEHOLDER.search(form.source, *part.byte_range):
        return False
    return any(
        kind(child) == "wildcard" if part.type == "arguments" else _has_placeholder(child, form)
        for child in part.children
    )


def _arguments(items: list[Item], node: Node, form: Form) -> list[Item]:
    """`map { f }` is `map(f)`."""
    written: list[Item] = []
    for item in items:
        inside: list[Part] = []
        if item.place is Place.SUFFIX and isinstance(item.part, Node) and item.part.type in ("block", "arguments"):
            inside = [part for part in contents(parts(item.part, form)) if kind(part) != ","]
        # `f(a = 1)` names an argument, and `f { a = 1 }` assigns.
        if len(inside) == 1 and not kind(inside[0]).endswith(("_definition", "assignment_expression")):
            written += (item._replace(part=part) for part in (b"<(>", inside[0], b"<)>"))
        else:
            written.append(item)
    return written


_EXPRESSIONS = Expressions(
    level=_level,
    infix=("infix_expression",),
    tests=(),
    prefix=("prefix_expression",),
    suffix=("call_expression", "field_expression", "generic_function"),
    groups=("parenthesized_expression", *_BLOCKS),
    closed=("string", "interpolated_string_expression", "boolean_literal", "tuple_expression", "identifier"),
    content=_content,
    kept=contents,
    finish=_arguments,
)
RULES = _EXPRESSIONS.rules()
