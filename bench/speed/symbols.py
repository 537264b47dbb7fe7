"""A repository's symbols, with the words that claims about them are made of, and a place to edit each function."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct
from tree_sitter import Node, Parser

from bench.speed.progress import BenchError, say
from bench.speed.source import git
from moorline.anchors.names import display
from moorline.anchors.parse.jobs import Survey
from moorline.anchors.parse.pool import parsers, run_all
from moorline.anchors.span import Span
from moorline.grammars.detect import detect
from moorline.grammars.load import grammar, rules

LINE_COMMENTS = {
    **dict.fromkeys(("python", "ruby", "bash"), b"#"),
    **dict.fromkeys(("c", "cpp", "csharp", "go", "java", "javascript", "typescript", "tsx"), b"//"),
    **dict.fromkeys(("kotlin", "php", "rust", "scala", "swift", "zig"), b"//"),
    "lua": b"--",
}
_LARGEST_FILE = 500_000
# A header of hardware registers would otherwise supply every claim.
_MOST_OTHERS_A_FILE = 30
_FILES_AT_ONCE = 250
_FUNCTION = re.compile(r"(function|method|constructor)_(definition|declaration|item)|(singleton_)?method")
_NAME = re.compile(r"(?<![\w'\"])[A-Za-z]\w*(?:_\w+|[a-z][A-Z]\w*|\w\w(?=\())")
_SENTENCE = re.compile(r"(?:\"\"\"|#|//|\*)\s*([A-Z][a-z]+(?:,?\s+[\w'()/-]+){3,20})\.(?:\s|\"\"\")")
_KEYWORDS = frozenset({"for", "while", "switch", "return", "sizeof", "super", "func", "function", "catch"})


class Symbol(Struct, frozen=True, array_like=True):
    file: str
    symbol: str
    line: int
    # Names that its code uses, and sentences from its comments.
    uses: tuple[str, ...]
    remarks: tuple[str, ...]
    is_function: bool
    # The end of a name in the function's body, as a byte offset.
    edit_at: int | None


def grammars(symbols: Sequence[Symbol]) -> dict[str, str]:
    return {file: rules(_language(file)).grammar for file in sorted({symbol.file for symbol in symbols})}


def comment_for(file: str) -> bytes:
    return LINE_COMMENTS[_language(file)] + b" Reviewed.\n"


def _language(file: str) -> str:
    return detect(file) or ""


def survey(root: Path, enough: int, under: str = "") -> list[Symbol]:
    """Of whole files in a seeded order, until there are enough."""
    listed = git(root, "ls-files", "-z").split("\0")
    files = [file for file in listed if file.startswith(under) and is_source(root, file)]
    random.Random(0).shuffle(files)
    say(f"  Reading symbols from up to {len(files):,} files")
    found: list[Symbol] = []
    for start in range(0, len(files), _FILES_AT_ONCE):
        tasks = [(file, (root / file).read_bytes(), Survey()) for file in files[start : start + _FILES_AT_ONCE]]
        for (file, data, _), spans in zip(tasks, run_all(tasks), strict=True):
            if isinstance(spans, list) and spans and len(found) < enough:
                found += _symbols(file, data, spans)
        if len(found) >= enough:
            break
    parsers.stop_idle()
    if not any(symbol.is_function for symbol in found):
        raise BenchError("found no functions to make claims about")
    return found


def is_source(root: Path, file: str) -> bool:
    if _language(file) not in LINE_COMMENTS or ".min." in file or not file.isprintable() or "\\" in file:
        return False
    path = root / file
    return not path.is_symlink() and path.is_file() and path.stat().st_size <= _LARGEST_FILE


def _symbols(file: str, data: bytes, spans: list[Span]) -> Iterator[Symbol]:
    functions = defaultdict(list)
    for node in _functions(Parser(grammar(_language(file))).parse(data).root_node):
        functions[_name(node)].append(node)
    lines, others = data.decode(errors="replace").split("\n"), 0
    for span in spans:
        name, first, last = span.target.path[-1], span.start_line or 1, span.end_line or 1
        node = next((node for node in functions.get(name, ()) if first <= node.start_point.row + 1 <= last), None)
        others += node is None
        if node or others <= _MOST_OTHERS_A_FILE:
            yield _symbol(file, span, "\n".join(lines[first - 1 : min(last, first + 80)]), node)


def _symbol(file: str, span: Span, text: str, function: Node | None) -> Symbol:
    path = span.target.path
    uses = [word for word in dict.fromkeys(_NAME.findall(text)) if word != path[-1] and word not in _KEYWORDS]
    remarks = tuple(" ".join(each.split()) for each in _SENTENCE.findall(text)[:3])
    place = _last_name(function.child_by_field_name("body") or function.children[-1]) if function else None
    return Symbol(file, display(path), span.start_line or 1, tuple(uses[:12]), remarks, bool(function), place)


def _functions(root: Node) -> Iterator[Node]:
    pending = [root]
    while pending:
        node = pending.pop()
        if _FUNCTION.fullmatch(node.type):
            yield node
        elif node.end_point.row > node.start_point.row or node is root:
            pending += reversed(node.named_children)


def _name(function: Node) -> str:
    node = function
    while inner := node.child_by_field_name("name") or node.child_by_field_name("declarator"):
        node = inner
    if node is function:
        node = next((child for child in function.children if child.type.endswith("identifier")), function)
    return (node.text or b"").decode(errors="replace")


def _last_name(body: Node) -> int | None:
    pending = [body]
    while pending:
        node = pending.pop()
        if node.type.endswith("identifier") and not node.child_count:
            return node.end_byte
        pending += node.named_children
    return None
