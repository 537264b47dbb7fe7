"""A short diff of two versions of a span, showing the lines whose meaning changed and not those only reformatted."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple, TypeVar

from moorline.anchors.parse.document import Document
from moorline.anchors.parse.jobs import Splice
from moorline.anchors.span import Span, Target
from moorline.base.redact import redact
from moorline.base.text import plural

# A line's number in its file, and its text.
Line = tuple[int, str]
Token = tuple[bytes, int, int]
_Element = TypeVar("_Element", str, bytes)

MOST_LINES = 24
_MOST_COLUMNS = 240
_SMALL_HUNK = 2
# Above this, matching may be quadratic, so it is told to pass over very common elements.
_EXACT_UP_TO = 1500


class _Hunk(NamedTuple):
    removed: list[Line]
    added: list[Line]


class _RealChanges(NamedTuple):
    """The lines of each side on which canonical tokens differ."""

    old_lines: set[int]
    new_lines: set[int]


class Question(NamedTuple):
    target: Target
    # The baseline's text, for when the old file is not to be had; and whether that text is all of it.
    texts: tuple[str, ...]
    whole: bool


class Differences(NamedTuple):
    """A job that gives a diff, or None, for each question."""

    old_file: str
    old_data: bytes | None
    questions: tuple[Question, ...]

    @property
    def parses(self) -> bool:
        return True

    def run(self, document: Document) -> list[str | None]:
        earlier = None if self.old_data is None else Document(self.old_file, self.old_data)
        return [_answer(question, earlier or _rebuilt(question, document), document) for question in self.questions]


def small_diff(old: Sequence[str], new: Sequence[str]) -> str | None:
    """A diff that needs no parser: if just one line differs, or one run was added or removed, that is the change."""
    before, after = _numbered(old), _numbered(new)
    start, old_end, new_end = _differing([text for _, text in before], [text for _, text in after])
    if start == old_end == new_end or (min(old_end, new_end) > start and max(old_end, new_end) - start > 1):
        return None
    return _render([_Hunk(before[start:old_end], after[start:new_end])])


def _rebuilt(question: Question, document: Document) -> Document | None:
    if not question.whole:
        return None
    path = question.target.path
    data = Splice(path, question.texts).run(document) if path else question.texts[0].encode()
    return None if data is None else Document(document.file, data)


def _answer(question: Question, earlier: Document | None, document: Document) -> str | None:
    new = document.locate(question.target)
    old = earlier.locate(question.target) if earlier else None
    if not isinstance(new, Span):
        return None
    after = _lines(new.texts)
    if earlier is None or not isinstance(old, Span):
        return _from_stored_text(question, after)
    real = None
    if earlier.syntax and document.syntax:
        real = _really_changed(earlier.syntax.trace(old.target.path), document.syntax.trace(new.target.path))
    return _render(_hunks(_lines(old.texts), after, real))


def _from_stored_text(question: Question, after: list[Line]) -> str | None:
    before = _numbered(question.texts)
    if not before:
        return None
    hunks = _hunks(before, after, None)
    if hunks and not question.whole and len(after) > len(before) and hunks[-1].added[-1:] == after[-1:]:
        # What follows the end of a capped text only seems new.
        hunks.pop()
    return _render(hunks)


def _lines(texts: Sequence[tuple[int, str]]) -> list[Line]:
    """The lines of each definition, redacted and without its own indentation."""
    numbered = []
    for first, text in texts:
        lines = redact(text, keep_lines=True).removesuffix("\n").split("\n")
        margin = lines[0][: len(lines[0]) - len(lines[0].lstrip())]
        numbered += [(number, line.removeprefix(margin)) for number, line in enumerate(lines, first)]
    return numbered


def _numbered(texts: Sequence[str]) -> list[Line]:
    return _lines([(1, text) for text in texts])


def _differing(old: Sequence[_Element], new: Sequence[_Element]) -> tuple[int, int, int]:
    """Where the two stop agreeing, and where each agrees again to the end."""
    start, old_end, new_end = 0, len(old), len(new)
    while start < min(old_end, new_end) and old[start] == new[start]:
        start += 1
    while start < min(old_end, new_end) and old[old_end - 1] == new[new_end - 1]:
        old_end, new_end = old_end - 1, new_end - 1
    return start, old_end, new_end


def _edits(old: Sequence[_Element], new: Sequence[_Element]) -> list[tuple[slice, slice]]:
    start, old_end, new_end = _differing(old, new)
    large = max(old_end, new_end) - start > _EXACT_UP_TO
    matcher = SequenceMatcher(None, old[start:old_end], new[start:new_end], autojunk=large)
    return [
        (slice(start + old_from, start + old_to), slice(start + new_from, start + new_to))
        for kind, old_from, old_to, new_from, new_to in matcher.get_opcodes()
        if kind != "equal"
    ]


def _really_changed(old: list[Token], new: list[Token]) -> _RealChanges:
    lines = _RealChanges(set(), set())
    for edit in _edits([token[0] for token in old], [token[0] for token in new]):
        for tokens, part, changed in zip((old, new), edit, lines, strict=True):
            changed.update(line for _, first, last in tokens[part] for line in range(first, last + 1))
            # Something went from, or came into, the middle of this side's line.
            if 0 < part.start == part.stop < len(tokens) and tokens[part.start - 1][2] == tokens[part.start][1]:
                changed.add(tokens[part.start][1])
    return lines


def _hunks(old: list[Line], new: list[Line], real: _RealChanges | None) -> list[_Hunk]:
    edits = _edits([text for _, text in old], [text for _, text in new])
    hunks = [_Hunk(old[removed], new[added]) for removed, added in edits]
    if real is None:
        return hunks
    narrowed = [_narrowed(hunk, real) for hunk in hunks]
    return [hunk for hunk in narrowed if hunk.removed or hunk.added] or hunks


def _narrowed(hunk: _Hunk, real: _RealChanges) -> _Hunk:
    """The hunk without the lines that were only reformatted."""
    removed = [line for line in hunk.removed if line[0] in real.old_lines]
    added = [line for line in hunk.added if line[0] in real.new_lines]
    is_one_sided = bool(removed) != bool(added)
    if is_one_sided and max(len(hunk.removed), len(hunk.added)) <= _SMALL_HUNK:
        # A line without its counterpart would read as an addition or a removal.
        return hunk
    return _Hunk(removed, added)


def _render(hunks: list[_Hunk]) -> str | None:
    """When it is too long, the longest runs are cut first, so that each hunk still shows both sides."""
    sizes = [len(side) for hunk in hunks for side in hunk]
    longest_run = _longest_run_that_fits(sizes)
    lines: list[str] = []
    shown = 0
    for hunk in hunks:
        signed = _signed(hunk, longest_run)
        if shown + len(signed) > MOST_LINES:
            break
        if lines:
            lines.append("...")
        lines += signed
        shown += len(signed)
    if shown < sum(sizes):
        lines.append(f"... and {plural(sum(sizes) - shown, 'more line')}")
    return "\n".join(lines) or None


def _longest_run_that_fits(sizes: list[int]) -> int:
    for longest in range(MOST_LINES, 2, -1):
        if sum(min(size, longest) for size in sizes) <= MOST_LINES:
            return longest
    return 2


def _signed(hunk: _Hunk, longest_run: int) -> list[str]:
    """Its lines behind a minus or a plus. Long ones are clipped round the first column that differs."""
    column = _differing(hunk.removed[0][1], hunk.added[0][1])[0] if hunk.removed and hunk.added else 0
    removed = ["-" + _clipped(text, column) for _, text in hunk.removed[:longest_run]]
    added = ["+" + _clipped(text, column) for _, text in hunk.added[:longest_run]]
    return removed + added


def _clipped(text: str, column: int) -> str:
    if len(text) <= _MOST_COLUMNS:
        return text
    start = max(0, min(column - _MOST_COLUMNS // 4, len(text) - _MOST_COLUMNS))
    return (
        ("…" if start else "")
        + text[start : start + _MOST_COLUMNS]
        + ("…" if start + _MOST_COLUMNS < len(text) else "")
    )
