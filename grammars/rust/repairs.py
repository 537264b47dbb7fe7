"""Stand-ins for valid Rust that the grammar rejects."""

import re

from tree_sitter import Node, Parser

from moorline.grammars import load
from moorline.grammars.shared.standins import as_name, blanked, in_turn, nested, spelled

_ATTRIBUTE = re.compile(rb"#" + nested(b"[]"))
# The grammar allows no attribute directly within these, and only one on each of a function's parameters.
_WITHOUT_ATTRIBUTES = ("struct_pattern", "closure_parameters", "tuple_expression", "let_declaration")
_TOKEN = re.compile(rb'"(?:[^"\\]|\\.)*"|//.*|\w+|\S')
_QUALIFIED_ITEM = rb"(?=\s+(?:fn|static)\s)"


def gap(text: bytes) -> bytes:
    """Without the layout of what `repair` blanked."""
    if b"#[" not in text:
        return text.strip()
    return b" ".join(token for token in _TOKEN.findall(text) if not token.startswith(b"//"))


def _without_misplaced_attributes(source: bytes) -> bytes:
    """A parse with every attribute blanked shows where each one stands."""
    bare = _ATTRIBUTE.sub(lambda found: b" " * len(found[0]), source)
    root = Parser(load.grammar("rust")).parse(bare).root_node
    return _ATTRIBUTE.sub(lambda found: b" " * len(found[0]) if _is_misplaced(found, root) else found[0], source)


def _is_misplaced(attribute: re.Match[bytes], root: Node) -> bool:
    holder = root.descendant_for_byte_range(*attribute.span())
    if holder is None:
        return False
    if holder.type == "parameters":
        return attribute.string[holder.start_byte : attribute.start()].rstrip().endswith(b"]")
    return holder.type in _WITHOUT_ATTRIBUTES


repair = in_turn(
    # Macros with the name of a keyword or a type, and tokens that only a macro may hold.
    as_name(rb"\b(try|str|char|bool|[iuf](?:\d+|size))!(?=\s*[(\[{])"),
    spelled(rb"(~|\$(?![\w(]))", b"^"),
    blanked(rb":\s*expr(_2021)\b"),
    # In an `extern` block, `safe fn` and `unsafe static`. First in an item, the word stands for its visibility.
    blanked(rb"\bpub(?:\([\w: ]+\))?\s+(safe|unsafe(?=\s+static))" + _QUALIFIED_ITEM),
    spelled(rb"(?:^|[{;\]])[ \t]*(safe|unsafe(?=\s+static))" + _QUALIFIED_ITEM, b"pub"),
    # `dyn 'a + Trait`
    blanked(rb"\bdyn\s+('\w+\s*\+)"),
    _without_misplaced_attributes,
)
