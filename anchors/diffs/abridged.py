"""Stands in for an earlier file, whose parse would cost as much again as today's did."""

from collections.abc import Iterator, Mapping, Sequence

from moorline.anchors.diffs.job import Question
from moorline.anchors.names import SymbolPath
from moorline.anchors.parse.document import Document
from moorline.anchors.parse.syntax import Syntax
from moorline.anchors.span import Span
from moorline.grammars.reader import Role

# A range of bytes, and what takes its place.
_Replacement = tuple[int, int, bytes]


def abridged(questions: Sequence[Question], document: Document) -> Document | None:
    """Today's file with the earlier texts in their places, and without the functions and classes beside them.

    None unless each text is whole, and reads there as the same symbol.
    """
    if not all(question.whole and question.target.path and len(question.texts) == 1 for question in questions):
        return None
    syntax, texts = document.syntax, {question.target.path: question.texts[0] for question in questions}
    if syntax is None or not syntax.rules.references.is_code or not texts.keys() <= syntax.symbols.keys():
        return None
    pieces: list[bytes] = []
    done = 0
    for start, end, text in sorted(_replacements(syntax, texts), key=lambda each: (each[0], -each[1])):
        if start >= done:
            pieces += (syntax.source[done:start], text)
            done = end
    earlier = Document(document.file, b"".join(pieces) + syntax.source[done:])
    return earlier if all(_holds(earlier, question) for question in questions) and not earlier.errors else None


def _replacements(syntax: Syntax, texts: Mapping[SymbolPath, str]) -> Iterator[_Replacement]:
    containers = {path[:depth] for path in texts for depth in range(len(path))}
    for path, role in syntax.symbols.items():
        is_beside = role is Role.SYMBOL and path not in containers and path[:-1] in containers
        if path in texts or is_beside:
            yield from ((start, end, texts.get(path, "").encode()) for _, start, end in syntax.regions(path))


def _holds(earlier: Document, question: Question) -> bool:
    found = earlier.locate(question.target)
    return isinstance(found, Span) and tuple(text for _, text in found.texts) == question.texts
