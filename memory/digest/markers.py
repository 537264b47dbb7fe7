"""The job that finds one file's TODO and FIXME comments."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from moorline.anchors.names import SymbolPath, display
from moorline.anchors.parse.comments import CommentAt, by_leader, by_syntax
from moorline.anchors.parse.document import Document
from moorline.anchors.parse.syntax import Syntax
from moorline.base.redact import redact
from moorline.grammars.shared.comments import leader_of
from moorline.memory.digest.quoting import Quoter

# Neither part of a name, as in TODO.md or context.TODO(), nor mentioned in quotes.
_MARKER = re.compile(rb"(?<![\w.`'\"$=])(?:TODO|FIXME)(?![\w`'\"]|[.-][A-Za-z])", re.IGNORECASE)
_OPENING = re.compile(rb"\s*+(?:<!--|--\[=*\[|[#/*;%!-]++<?)?+\s*+")
_CLOSING = re.compile(rb"(?:\*+/|-->|(?:--)?\]=*\]|\s)\Z")
_NEW_CLAUSE = re.compile(rb"(?:[.,;:!?*/-]\s|[(\[#]|@[\w-]+\s)\s*\Z")
_LABELLED = re.compile(rb"(?:\([^()]*\))?:")
# What a comment says to a tool is no part of the sentence above it.
_NOT_PROSE = re.compile(
    rb"@\w|=end|[^A-Za-z0-9\x80-\xff]*\Z|(?:noqa|nolint|eslint-|prettier-|biome-|shellcheck |go:|NOTE\b|XXX\b|HACK\b)"
    rb"|(?:type|pylint|pyright|mypy|ruff|fmt|pragma|rubocop):"
)
_MOST_LINES = 12
_MOST_BYTES = 1000


class Position(NamedTuple):
    line: int
    column: int


class Marker(NamedTuple):
    word: str
    position: Position
    end_line: int
    text: str
    symbol: str | None
    quote: str


def may_hold_marker(text: str) -> bool:
    lowered = text.lower()
    return "todo" in lowered or "fixme" in lowered


class FindMarkers(NamedTuple):
    """The first `most` markers that lie beyond `after`."""

    after: Position
    most: int

    @property
    def parses(self) -> bool:
        return True

    def run(self, document: Document) -> list[Marker]:
        # Redacted whole and first, since a piece cut from a secret no longer looks like one.
        source = redact(document.text or "", keep_lines=True).encode()
        syntax = Syntax(document.language, source) if document.language else None
        comment_at = by_syntax(syntax) if syntax else by_leader(source, leader_of(document.file) or b"(?!)")
        found = list(islice((each for each in _comments(source, comment_at) if each[0] > self.after), self.most))
        if not found:
            return []
        quoter = Quoter(source)
        symbols = [
            (line, line + source.count(b"\n", start, end), path)
            for path in (syntax.symbols if syntax else ())
            for line, start, end in (syntax.regions(path) if syntax else ())
        ]
        return [_marker(source, position, pieces, quoter, symbols) for position, pieces in found]


def _marker(
    source: bytes,
    position: Position,
    pieces: list[tuple[int, int]],
    quoter: Quoter,
    symbols: list[tuple[int, int, SymbolPath]],
) -> Marker:
    joined = " ".join(b" ".join(source[start:end] for start, end in pieces).decode().split())
    text = redact(joined)
    around = [(last - first, -len(path), path) for first, last, path in symbols if first <= position.line <= last]
    # A secret may show itself only once the lines are joined.
    quote = quoter.quote(pieces[0][0], pieces[-1 if text == joined else 0][1])
    word = "TODO" if joined[0] in "Tt" else "FIXME"
    return Marker(
        word, position, position.line + len(pieces) - 1, text, display(min(around)[2]) if around else None, quote
    )


def _comments(source: bytes, comment_at: CommentAt) -> Iterator[tuple[Position, list[tuple[int, int]]]]:
    """Each marker, with the bytes of its text on each line."""
    line, counted, taken = 1, 0, 0
    for found in _MARKER.finditer(source):
        start = found.start()
        if start < taken or (comment := comment_at(start)) is None:
            continue
        line_start = source.rfind(b"\n", 0, start) + 1
        if not _is_marker(source, found, max(line_start, comment[0])):
            continue
        line, counted = line + source.count(b"\n", counted, start), start
        pieces = list(islice(_pieces(source, start, comment, comment_at), _MOST_LINES))
        taken = pieces[-1][1]
        yield Position(line, start - line_start), pieces


def _is_marker(source: bytes, found: re.Match[bytes], comment_line_start: int) -> bool:
    """As against a mention, such as "shows the TODO list"."""
    before = source[comment_line_start : found.start()]
    labelled = bool(_LABELLED.match(source, found.end()))
    leads = bool(_OPENING.fullmatch(before.rstrip(b"@\\")))
    if found[0].isupper():
        return leads or labelled or bool(_NEW_CLAUSE.search(before[-40:]))
    return leads and (labelled or before.endswith((b"@", b"\\")))


def _pieces(source: bytes, start: int, comment: tuple[int, int], comment_at: CommentAt) -> Iterator[tuple[int, int]]:
    limit = start + _MOST_BYTES
    column = _column(source, comment[0])
    while True:
        line_end = _line_end(source, start)
        end = min(line_end, comment[1])
        if end > limit:
            yield start, _last_break(source, start, limit)
            return
        trimmed = _without_closing(source, start, end)
        yield start, trimmed
        if source[trimmed:line_end].strip():
            return
        begins = line_end + 1
        rest = source[begins : _line_end(source, begins)]
        if comment[1] <= begins:
            following = comment_at(begins + len(rest) - len(rest.lstrip())) if rest.strip() else None
            if following is None or _column(source, following[0]) != column:
                return
            comment = following
        opening = _OPENING.match(rest)
        start = begins + (opening.end() if opening else 0)
        if _ends_the_text(source, begins, start, min(begins + len(rest), comment[1]), limit):
            return


def _ends_the_text(source: bytes, begins: int, start: int, end: int, limit: int) -> bool:
    if end > limit or _NOT_PROSE.match(source[start:end]):
        return True
    return any(_is_marker(source, found, begins) for found in _MARKER.finditer(source, start, end))


def _without_closing(source: bytes, start: int, end: int) -> int:
    while closing := _CLOSING.search(source, max(start, end - 8), end):
        end = closing.start()
    return end


def _last_break(source: bytes, start: int, limit: int) -> int:
    """The last place at which no word, number or character is cut."""
    if (space := source.rfind(b" ", start, limit)) > start + _MOST_BYTES // 2:
        return space
    leads = (at for at in range(limit, start, -1) if source[at] >= 0xC0 or source[at] in b" :(")
    return next(leads, start + len(b"TODO") + (source[start] in b"Ff"))


def _line_end(source: bytes, offset: int) -> int:
    end = source.find(b"\n", offset)
    return len(source) if end < 0 else end


def _column(source: bytes, offset: int) -> int:
    return offset - source.rfind(b"\n", 0, offset)
