"""What a document's own comments, and the settings, ask to leave alone."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

from moorline.git.ignore import IgnoreRules, OuterRules
from moorline.memory.docs.documents import Page
from moorline.memory.docs.references import Reference, references
from moorline.memory.docs.statements import without_code

_COMMENT = re.compile(r"(?:<!--|\{/\*|(?<!\S)#) *moorline-ignore(?P<file>-file)?(?![\w-])")


def kept_documents(pages: list[Page], patterns: Sequence[str]) -> list[Page]:
    """The patterns are those of `.gitignore`."""
    rules = IgnoreRules(lambda _: b"", OuterRules(("\n".join(patterns).encode(),)))
    return [page for page in pages if not rules.ignores(page.file.lstrip("/"))]


def kept_references(page: Page, patterns: Sequence[str]) -> list[Reference]:
    lines = _ignored_lines(page)
    return [
        reference
        for reference in references(page.statements)
        if reference.line not in lines
        and not any(fnmatchcase(text, pattern) for pattern in patterns for text in (reference.written, reference.name))
    ]


def _ignored_lines(page: Page) -> set[int]:
    """A comment covers its line. Alone on a line, it covers the fenced block or the unbroken lines that follow."""
    if "moorline-ignore" not in page.text:
        return set()
    lines = page.text.split("\n")
    ignored: set[int] = set()
    for number, line in enumerate(lines, 1):
        comment = _COMMENT.search(without_code(line))
        if comment and comment["file"]:
            return set(range(1, len(lines) + 1))
        if comment:
            is_alone = not line[: comment.start()].strip(" \t>") and not line.partition("-->")[2].strip()
            ignored.update(range(number, (_end_of_next(page, lines, number) if is_alone else number) + 1))
    return ignored


def _end_of_next(page: Page, lines: list[str], number: int) -> int:
    """The last line of what follows a line."""
    first = next((at for at in range(number, len(lines)) if lines[at].strip()), number)
    end = next((at for at in range(first, len(lines)) if not lines[at].strip()), len(lines))
    # A fenced block may hold blank lines.
    return max([end, *(statement.last_line for statement in page.statements if number < statement.line <= end)])
