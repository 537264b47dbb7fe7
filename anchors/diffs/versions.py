"""Finds the best text there is for each side of a comparison."""

from moorline.anchors.diffs.align import align
from moorline.anchors.diffs.change import Change, Sign
from moorline.anchors.diffs.job import Question
from moorline.anchors.diffs.lines import SourceLine, parsed_lines, text_lines
from moorline.anchors.parse.document import Document
from moorline.anchors.parse.jobs import Splice
from moorline.anchors.span import Span, Target


def span_change(question: Question, earlier: Document | None, document: Document) -> Change | None:
    earlier = earlier or _rebuilt(question, document)
    new = document.locate(question.now or question.target)
    old = earlier.locate(question.target) if earlier else None
    if earlier and isinstance(old, Span):
        if not isinstance(new, Span):
            return align(_lines(earlier, old), [])
        if earlier.syntax and document.syntax:
            return align(_lines(earlier, old), _lines(document, new))
        return align(text_lines(old.texts), text_lines(new.texts))
    if not question.texts:
        return None
    stored = text_lines((1, text) for text in question.texts)
    change = align(stored, text_lines(new.texts) if isinstance(new, Span) else [])
    return change if question.whole else _without_the_tail(change)


def _rebuilt(question: Question, document: Document) -> Document | None:
    """The earlier file, as far as the baseline's own text can restore it."""
    if not question.whole:
        return None
    if question.target == Target():
        return Document(document.file, question.texts[0].encode())
    data = Splice(question.target.path, question.texts).run(document)
    return None if data is None else Document(document.file, data)


def _lines(document: Document, span: Span) -> list[SourceLine]:
    return (
        parsed_lines(document.syntax, span) if span.target.quote is None and document.syntax else text_lines(span.texts)
    )


def _without_the_tail(change: Change) -> Change:
    """What follows the end of a capped text only seems new."""
    lines = list(change.lines)
    while len(lines) > 1 and lines[-1].sign is Sign.ADDED and lines[-2].sign is not Sign.REMOVED:
        lines.pop()
    return Change(tuple(lines), complete=False)
