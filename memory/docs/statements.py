"""A Markdown document as statements: its sentences, table rows and fenced blocks, each with what introduces it."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

CODE_SPAN = re.compile(r"(?<![`\\])(`{1,3})(?!`)(.{1,500}?)(?<!`)\1(?!`)", re.DOTALL)
_FRONT_MATTER = re.compile(r"\A---\n.*?\n---(?=\n|\Z)", re.DOTALL)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<!etc\.)(?<!vs\.)(?<!\d\.)\s+(?![a-z])")
_IMPORT = re.compile(r"(?<!\S)@([\w./-]+\.\w+)(?![\w/])")
_LEADING_MARKS = re.compile(r"^[ \t>]*(?:(?:[-*+]|\d+[.)]|#+)[ \t]+)?", re.MULTILINE)
_LINKED = re.compile(r"\[([^\[\]]*)\]\([^()\s]*\)")
_SHELLS = {"sh", "bash", "zsh", "fish", "shell", "console", "shell-session", "terminal", "powershell", "pwsh", "cmd"}
_PLAIN = {"", "text", "txt", "plain", "plaintext", "tree", "ascii"}


class Form(Enum):
    PROSE = auto()
    ROW = auto()
    SHELL = auto()
    # A fenced block of no language: a drawing, commands or output.
    PLAIN = auto()


class Statement(NamedTuple):
    form: Form
    line: int
    column: int
    # As in the document, but that HTML comments are blanked.
    text: str
    headings: tuple[str, ...]
    # What introduces it: the items that hold it, a paragraph that ends in a colon, a table's header.
    lead: str
    # Statements of one paragraph, list, table or fence share this number.
    block: int

    def place(self, offset: int) -> tuple[int, int]:
        """The line and column of an offset in the text."""
        breaks = self.text.count("\n", 0, offset)
        column = offset - self.text.rfind("\n", 0, offset) - 1 if breaks else self.column + offset
        return self.line + breaks, column

    @property
    def plain_text(self) -> str:
        """On one line, without the marks of its list or quotation, or its links' targets."""
        return " ".join(_LINKED.sub(r"\1", _LEADING_MARKS.sub("", self.text)).split())

    @property
    def last_line(self) -> int:
        return self.line + self.text.count("\n")


def statements(text: str) -> list[Statement]:
    text = _FRONT_MATTER.sub(lambda found: blank(found[0]), text)
    return _Reader(text.split("\n")).read(_parser().parse(text))


def blank(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)


@lru_cache(maxsize=64)
def without_code(text: str) -> str:
    """Each code span is filled with backticks, so that offsets hold and its words are not taken for prose."""
    return CODE_SPAN.sub(lambda found: "`" * len(found[0]), text)


def imports(statement: Statement) -> list[tuple[int, str]]:
    """Each `@path`, with its offset."""
    if statement.form is not Form.PROSE or "@" not in statement.text:
        return []
    return [(found.start(1), found[1]) for found in _IMPORT.finditer(without_code(statement.text))]


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # Only blocks are wanted from it: its inline tokens have no positions. Markdown inside HTML is still read.
    return MarkdownIt("commonmark", {"html": False}).enable("table").disable(["inline", "reference"])


class _Reader:
    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        self._headings: dict[int, str] = {}
        # For the document and each open list item, the last paragraph in it.
        self._leads = [""]
        self._header = ""
        self._block = 0

    def read(self, tokens: "list[Token]") -> list[Statement]:
        self._blank_comments(tokens)
        return [statement for token in tokens for statement in self._read(token)]

    def _blank_comments(self, tokens: "list[Token]") -> None:
        prose = [without_code(line) for line in self._lines]
        for token in tokens:
            if token.type == "fence" and token.map:
                prose[slice(*token.map)] = map(blank, prose[slice(*token.map)])
        text = "\n".join(self._lines)
        pieces, end = [], 0
        for comment in _COMMENT.finditer("\n".join(prose)):
            pieces += [text[end : comment.start()], blank(comment[0])]
            end = comment.end()
        self._lines = "".join([*pieces, text[end:]]).split("\n")

    def _read(self, token: "Token") -> Iterator[Statement]:
        start, end = token.map or (0, 0)
        if token.level == 0 and token.map:
            self._block = start
        match token.type:
            case "heading_open":
                yield from self._heading(int(token.tag[1]), start)
            case "paragraph_open":
                yield from self._paragraph(start, end)
            case "list_item_open":
                self._leads.append("")
            case "list_item_close":
                self._leads.pop()
            case "thead_open":
                self._header = self._lines[start]
            case "tr_open":
                yield self._statement(Form.ROW, start, 0, self._lines[start], [*self._leads, self._header])
            case "fence":
                yield from self._fence(token.info, start + 1, start + 1 + token.content.count("\n"))

    def _heading(self, level: int, start: int) -> Iterator[Statement]:
        self._headings = {depth: title for depth, title in self._headings.items() if depth < level}
        self._leads[0] = ""
        yield self._statement(Form.PROSE, start, 0, self._lines[start], [])
        self._headings[level] = self._lines[start]

    def _paragraph(self, start: int, end: int) -> Iterator[Statement]:
        text = "\n".join(self._lines[start:end])
        whole = self._statement(Form.PROSE, start, 0, text, self._leads[:-1])
        begins = 0
        for gap in _SENTENCE_END.finditer(without_code(text)):
            yield _part(whole, begins, gap.start())
            begins = gap.end()
        yield _part(whole, begins, len(text))
        introduces = len(self._leads) > 1 or text.rstrip("* ").endswith((":", "**")) or text.endswith("**")
        self._leads[-1] = text[begins:] if introduces else ""

    def _fence(self, info: str, start: int, end: int) -> Iterator[Statement]:
        language = info.strip().lower().partition(" ")[0]
        if language in _SHELLS or language in _PLAIN:
            form = Form.SHELL if language in _SHELLS else Form.PLAIN
            yield self._statement(form, start, 0, "\n".join(self._lines[start:end]), self._leads)

    def _statement(self, form: Form, index: int, column: int, text: str, leads: list[str]) -> Statement:
        return Statement(form, index + 1, column, text, tuple(self._headings.values()), "\n".join(leads), self._block)


def _part(whole: Statement, start: int, end: int) -> Statement:
    line, column = whole.place(start)
    return whole._replace(line=line, column=column, text=whole.text[start:end])
