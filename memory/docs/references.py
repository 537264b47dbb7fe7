"""What in a statement looks like a reference to the repository. Nothing here knows what the repository holds."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from moorline.memory.docs import drawings, shell
from moorline.memory.docs.mention import Mention, Origin, as_path
from moorline.memory.docs.statements import CODE_SPAN, Form, Statement, blank, imports, without_code
from moorline.results.docs import ReferenceKind

_LINK = re.compile(
    r"""\]\(\s*(?:<([^<>\n]+)>|((?:[^\s()]|\([^\s()]*\))+))(?:\s+["'][^\n]*?["'])?\s*\)"""
    r"""|^ {0,3}\[[^\]^\n]+\]:[ \t]+(\S+)[ \t]*$|\b(?:href|src)="([^"\n]+)\"""",
    re.MULTILINE,
)
_LINK_TEXT = re.compile(r"\[[^\[\]]*\](?=[(\[])")
_WHOLE_LINK = re.compile(rf"\[[^\[\]]*(?=\][(\[])|{_LINK.pattern}", re.MULTILINE)
_ELSEWHERE = re.compile(r"[A-Za-z][\w+.-]*:(?!\d)|//|www\.|.*[{}<>$*|`]")
_BARE_PATH = re.compile(r"(?<![^\s(*|│\"'])(?:\./)?\.?[\w-]+/[\w./-]*[\w/](?![^\s)*|│,:;.\"'])(?!\.\S)")
_NAME = r"[A-Za-z_]\w*"
_SYMBOL = re.compile(
    rf"(?:(?:new|await|class|def|fn|func|function|struct|enum|trait|interface|type) |[@<&])?"
    rf"(?P<name>{_NAME}(?:(?:\.|::|#|->|\\){_NAME})*)(?:<[^<>]*>)?(?P<call>!?\(.*\))?(?:\[\]| ?/?>|;)?",
    re.ASCII,
)
_VARIABLE = re.compile(r"(?:\$\{?|process\.env\.)?([A-Z][A-Z0-9]*(?:_+[A-Z0-9]+)+)\}?(?: ?=.*)?")
_KEY = re.compile(rf"({_NAME}(?:[.-]\w+)*)(?: ?= ?|: )\S+", re.ASCII)
_DASHED = re.compile(r"[a-z][a-z0-9]*(?:-[a-z0-9]+)+")
_FLAG = re.compile(r"(--([a-z][a-z0-9]*(?:-[a-z0-9]+)+))(?:[ =]\S+)?")
_SAID_TO_BE_IN = re.compile(r"(?:\s+\w+){0,3}?\s+\(?(?:in|from)\s+`([^`\s]+\.\w+)`")
_IN_FILE = re.compile(
    rf"(?P<file>[\w./-]+\.\w+)(?:#|::?)(?!L\d)(?P<name>{_NAME}(?:(?:\.|::){_NAME})*)(?:\(\))?", re.ASCII
)


class Reference(NamedTuple):
    statement: Statement
    mention: Mention
    line: int
    column: int

    @property
    def written(self) -> str:
        return self.mention.written

    @property
    def name(self) -> str:
        return self.mention.name

    @property
    def kind(self) -> ReferenceKind:
        return self.mention.kind

    @property
    def place(self) -> tuple[int, int]:
        return self.line, self.column

    @property
    def line_text(self) -> str:
        return self.statement.text.split("\n")[self.line - self.statement.line].strip()


def references(statements: list[Statement]) -> list[Reference]:
    rows = drawings.Drawing()
    return [
        Reference(statement, mention, *statement.place(mention.offset))
        for statement in statements
        for mention in _mentions(statement, rows)
    ]


def _mentions(statement: Statement, rows: drawings.Drawing) -> Iterator[Mention]:
    text = statement.text
    if statement.form not in (Form.SHELL, Form.PLAIN):
        yield from _in_prose(statement, rows)
    elif drawings.is_tree(text):
        yield from drawings.Drawing().read(text)
    elif statement.form is Form.SHELL or shell.has_commands(text):
        yield from shell.mentions(text)
    else:
        yield from _bare_paths(text)


def _in_prose(statement: Statement, rows: drawings.Drawing) -> Iterator[Mention]:
    text, prose = statement.text, without_code(statement.text)
    yield from _links(text, prose)
    yield from (Mention(ReferenceKind.LINK, at, path, path, Origin.IMPORT) for at, path in imports(statement))
    # A link's text only labels its target.
    labels = [found.span() for found in _LINK_TEXT.finditer(prose)]
    for span in CODE_SPAN.finditer(text):
        if not any(start < span.start() < end for start, end in labels):
            yield from _in_span(span, statement, rows)
    if "/" in prose:
        yield from _bare_paths(_WHOLE_LINK.sub(_blanked, prose))


def _in_span(span: re.Match[str], statement: Statement, rows: drawings.Drawing) -> Iterator[Mention]:
    code = span[2].strip()
    offset = span.start(2) + span[2].index(code)
    for mention in rows.read(code) if statement.form is Form.ROW and drawings.is_tree(code) else _in_code(code):
        placed = _placed(mention, statement.text, span.end())
        yield placed._replace(offset=offset + placed.offset)


def _placed(mention: Mention, text: str, end: int) -> Mention:
    """A symbol that the next words say is in a file."""
    said = _SAID_TO_BE_IN.match(text, end) if mention.kind is ReferenceKind.SYMBOL and not mention.within else None
    file = as_path(said[1]) if said and mention.name.isidentifier() else None
    return mention._replace(within=file, origin=Origin.BARE) if file else mention


def _blanked(found: re.Match[str]) -> str:
    return blank(found[0])


def _links(text: str, prose: str) -> Iterator[Mention]:
    for found in _LINK.finditer(prose):
        group = found.lastindex or 0
        # Cursor's rules link from the root in this way.
        written = found[group].removeprefix("mdc:")
        if not _ELSEWHERE.match(written):
            origin = Origin.LINK if written == found[group] else Origin.IMPORT
            yield Mention(ReferenceKind.LINK, found.end(group) - len(written), written, unquote(written), origin)


def _bare_paths(text: str) -> Iterator[Mention]:
    for found in _BARE_PATH.finditer(text):
        if path := as_path(found[0]):
            yield Mention(ReferenceKind.PATH, found.start(), found[0], path, Origin.BARE)


def _in_code(code: str) -> Iterator[Mention]:
    """A span such as `client.py` reads both as a path and as a symbol. The repository decides between them later."""
    if (found := _IN_FILE.fullmatch(code)) and (file := as_path(found["file"])):
        yield Mention(ReferenceKind.PATH, 0, found["file"], file, Origin.SPAN)
        yield Mention(ReferenceKind.SYMBOL, 0, code, found["name"], Origin.SPAN, within=file)
    elif found := _VARIABLE.fullmatch(code):
        yield Mention(ReferenceKind.SETTING, found.start(1), found[1], found[1], Origin.SPAN)
    elif found := _SYMBOL.fullmatch(code):
        written = code if found["call"] in (None, "()") else found["name"]
        yield Mention(ReferenceKind.SYMBOL, code.index(written), written, found["name"], Origin.SPAN)
        if not found["call"] and "." in code and (path := as_path(code)):
            yield Mention(ReferenceKind.PATH, 0, code, path, Origin.SPAN)
    elif path := as_path(code):
        yield Mention(ReferenceKind.PATH, 0, code, path, Origin.SPAN)
    elif found := _FLAG.fullmatch(code):
        yield Mention(ReferenceKind.SETTING, 0, found[1], found[2], Origin.ARGUMENT)
    elif _DASHED.fullmatch(code):
        yield Mention(ReferenceKind.SYMBOL, 0, code, code, Origin.SPAN)
    elif found := _KEY.fullmatch(code):
        yield Mention(ReferenceKind.SETTING, 0, found[1], found[1], Origin.SPAN)
    elif " " in code:
        yield from shell.mentions(code)
