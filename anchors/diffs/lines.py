"""One version of a span, as lines that know what they mean."""

from collections.abc import Iterable, Sequence

from moorline.anchors.names import SymbolPath, display
from moorline.anchors.parse.canonical import CLOSE, OPEN
from moorline.anchors.parse.syntax import Syntax
from moorline.anchors.span import Span
from moorline.base.redact import redact


class SourceLine:
    __slots__ = ("by_text", "continued", "depth", "is_redacted", "member", "number", "text", "tokens")

    def __init__(self, number: int, text: str, *, is_redacted: bool) -> None:
        self.number = number
        # Redacted, and less the indentation of the span's first line.
        self.text = text
        self.is_redacted = is_redacted
        # The canonical tokens that begin on it.
        self.tokens: list[bytes] = []
        # Tokens that began on an earlier line and run through this one, as a long string does.
        self.continued: list[bytes] = []
        # Whether its text must be compared, because its tokens do not stand for just this line.
        self.by_text = False
        self.member = ""
        self.depth = 0

    @property
    def is_comment(self) -> bool:
        return not self.tokens and not self.continued

    @property
    def indent(self) -> int:
        return len(self.text) - len(self.text.lstrip())


def text_lines(texts: Iterable[tuple[int, str]]) -> list[SourceLine]:
    """For text without a grammar, in which every character counts."""
    lines = _split(texts)
    for line in lines:
        line.tokens.append(line.text.encode("utf-8", "replace"))
    return lines


def parsed_lines(syntax: Syntax, span: Span) -> list[SourceLine]:
    lines = _split(span.texts)
    by_number = {line.number: line for line in lines}
    if span.target.is_range:
        _add_tokens(by_number, syntax.trace_of_lines(span.start_line or 1, span.end_line or 1))
    else:
        _add_tokens(by_number, syntax.trace(span.target.path))
        _add_members(by_number, syntax, span.target.path)
    return lines


def is_nesting_mark(token: bytes) -> bool:
    return token == CLOSE or token[:1] == OPEN


def _split(texts: Iterable[tuple[int, str]]) -> list[SourceLine]:
    lines = []
    for first, text in texts:
        redacted = redact(text, keep_lines=True).split("\n")
        margin = redacted[0][: len(redacted[0]) - len(redacted[0].lstrip())]
        for number, (shown, written) in enumerate(zip(redacted, text.split("\n"), strict=False), first):
            if shown.strip():
                lines.append(SourceLine(number, shown.removeprefix(margin), is_redacted=shown != written))
    return lines


def _add_tokens(lines: dict[int, SourceLine], trace: Sequence[tuple[bytes, int, int]]) -> None:
    depth = 0
    for token, first, last in trace:
        is_mark = is_nesting_mark(token)
        if is_mark:
            depth += -1 if token == CLOSE else 1
        line = lines.get(first)
        # Marks before a line's first token belong to the blocks round it, which come and go with its neighbours.
        if line and (line.tokens or not is_mark):
            line.depth = line.depth if line.tokens else depth
            line.tokens.append(token)
        if last > first and not is_mark:
            _run_through(lines, token, first, last)
    for line in lines.values():
        while line.tokens and is_nesting_mark(line.tokens[-1]):
            line.tokens.pop()


def _run_through(lines: dict[int, SourceLine], token: bytes, first: int, last: int) -> None:
    for number in range(first, last + 1):
        if line := lines.get(number):
            line.by_text = True
            if number > first:
                line.continued.append(token)


def _add_members(lines: dict[int, SourceLine], syntax: Syntax, path: SymbolPath) -> None:
    """Outer members are written first, so that the innermost remains."""
    members = [member for member in syntax.symbols if len(member) > len(path) and member[: len(path)] == path]
    for member in sorted(members, key=len):
        for first, start, end in syntax.regions(member):
            last = first + syntax.source.count(b"\n", start, end)
            if last == first:
                # A member of one line names itself.
                continue
            name = display(member[len(path) :])
            for number in range(first, last + 1):
                if line := lines.get(number):
                    line.member = name
