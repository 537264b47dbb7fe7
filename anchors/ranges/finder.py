"""The ranges of one file: taking their marks, and finding them again."""

from collections.abc import Iterator
from functools import cached_property
from itertools import takewhile
from typing import TYPE_CHECKING, NamedTuple

from moorline.anchors.ranges.marks import Agreement, Marks, read_marks
from moorline.anchors.ranges.sketch import WORDLESS, Extent, FileSketch
from moorline.anchors.ranges.stream import Stream, Window
from moorline.anchors.span import Absent, Span, Target, digest
from moorline.base.redact import redact
from moorline.base.text import plural

if TYPE_CHECKING:
    from moorline.anchors.parse.syntax import Syntax

# From this level of agreement, nothing has come between a range and its neighbour.
_UNDISTURBED = 3


class _Place(NamedTuple):
    """Lines that hold the range's text or its tokens."""

    start: int
    end: int
    agreement: Agreement


class RangeFinder:
    def __init__(self, text: str, syntax: "Syntax | None") -> None:
        self._syntax = syntax
        self._lines = text.removesuffix("\n").split("\n") if text else []
        text = "\n".join(self._lines)
        # Redacted whole, since a piece cut from a secret no longer looks like one.
        shown = redact(text, keep_lines=True)
        self._shown = self._lines if shown == text else shown.split("\n")
        self._sketch = FileSketch(shown)

    def at(self, start: int, end: int) -> Span | Absent:
        """These very lines, with their marks in the span's target."""
        if end > len(self._lines):
            return Absent(f"lines {start}-{end} are outside the file, which has {plural(len(self._lines), 'line')}.")
        marks = self._marks(start, end)
        return self._span(Target(marks=marks.written()), start, end, marks.fingerprint)

    def find(self, target: Target) -> Span | Absent:
        marks = read_marks(target.marks)
        places = self._places(marks)
        chosen = self._choose(places, marks)
        is_certain = chosen is not None and (marks.twins > 0 or self._is_among_its_neighbours(chosen, marks))
        if not is_certain and (extent := self._edited_original(places, marks, has_rival=chosen is not None)):
            return self._changed(target, extent, marks)
        if chosen is None:
            return Absent(is_ambiguous=bool(places))
        return self._span(target, chosen.start, chosen.end, marks.fingerprint)

    def _choose(self, places: list[_Place], marks: Marks) -> _Place | None:
        if len(places) == 1 and not marks.twins:
            return places[0]
        chosen = _identified(places, marks) or self._beside_its_own_neighbours(places, marks)
        if chosen is None or len(places) > marks.twins:
            return chosen
        # One of the repetitions has gone, and that alone may have changed the tokens beside the others.
        then, now = marks.outline, self._sketch.outline(chosen.start, chosen.end)
        return chosen if then.above[-1:] == now.above[-1:] or then.below[:1] == now.below[:1] != "" else None

    def _beside_its_own_neighbours(self, places: list[_Place], marks: Marks) -> _Place | None:
        """Whole lines can tell repetitions apart where an edit lies between two levels of agreement."""
        then, (by_above, by_below) = marks.outline, marks.own_neighbours
        outlines = ((place, self._sketch.outline(place.start, place.end)) for place in places)
        beside = [
            place
            for place, now in outlines
            if (by_above and now.above == then.above) or (by_below and now.below == then.below)
        ]
        return beside[0] if len(beside) == 1 else None

    def _is_among_its_neighbours(self, place: _Place, marks: Marks) -> bool:
        then, now = marks.outline, self._sketch.outline(place.start, place.end)
        shared = len(set(then.above) & set(now.above)) + len(set(then.below) & set(now.below))
        return max(place.agreement) >= _UNDISTURBED or shared >= 2

    def _edited_original(self, places: list[_Place], marks: Marks, *, has_rival: bool) -> Extent | None:
        """What stands between its old neighbours, edited, is the range. The same text elsewhere is then a copy."""
        if len(places) > marks.twins + 1 and not has_rival:
            return None
        taken = {line for place in places for line in range(place.start, place.end + 1)}
        extent = self._sketch.best_extent(marks.outline, taken)
        if extent is None or not places:
            return extent
        return extent if extent.is_framed and (extent.kept >= 1 / 2 or not has_rival) else None

    def _marks(self, start: int, end: int) -> Marks:
        raw, outline, code = self._raw(start, end), self._sketch.outline(start, end), self._code
        lines_of_code = code.lines_of_code(start, end) if code else 0
        window = code.window(start, end) if code and lines_of_code else None
        if code and window:
            first, last = code.lines(window)
            shape = window.stop - window.start, code.head(window), (first - start, end - last)
            marks = Marks(raw, code.fingerprint(window), outline, code.surroundings(window), lines_of_code, *shape)
        else:
            marks = Marks(raw, raw, outline, self._text.surroundings(_around(self._text, start, end)), lines_of_code)
        may_repeat = code and window and code.is_repeated(window)
        if not may_repeat and len(self._sketch.starts_of(outline.lines)) == 1:
            return marks
        return self._with_twins(marks, [place for place in self._places(marks) if place[:2] != (start, end)])

    def _with_twins(self, marks: Marks, twins: list[_Place]) -> Marks:
        if not twins:
            return marks
        own, outlines = marks.outline, [self._sketch.outline(twin.start, twin.end) for twin in twins]
        return marks._replace(
            twins=len(twins),
            twin_agreement=_highest(twins),
            own_neighbours=(
                all(outline.above != own.above for outline in outlines),
                all(outline.below != own.below for outline in outlines),
            ),
        )

    def _places(self, marks: Marks) -> list[_Place]:
        verbatim = list(self._verbatim(marks))
        reformatted = (
            place for place in self._reformatted(marks) if not any(_overlap(place, other) for other in verbatim)
        )
        return [*verbatim, *reformatted]

    def _verbatim(self, marks: Marks) -> Iterator[_Place]:
        stream = self._code if marks.tokens and self._code else self._text
        for start in self._sketch.starts_of(marks.outline.lines):
            end = start + len(marks.outline.lines) - 1
            if self._raw(start, end) == marks.raw and self._is_code_as_before(start, end, marks):
                yield _Place(start, end, marks.surroundings.agreement(stream.surroundings(_around(stream, start, end))))

    def _is_code_as_before(self, start: int, end: int, marks: Marks) -> bool:
        """The same text is something else once a block comment or a string opens above it."""
        now = self._code.lines_of_code(start, end) if self._code else marks.lines_of_code
        return now <= 2 * marks.lines_of_code and marks.lines_of_code <= 2 * now

    def _reformatted(self, marks: Marks) -> Iterator[_Place]:
        code = self._code
        if code is None or not marks.tokens:
            return
        for window in code.windows_like(marks.head, marks.tokens, marks.fingerprint):
            start, end = self._with_margins(code, window, marks)
            place = _Place(start, end, marks.surroundings.agreement(code.surroundings(window)))
            if self._holds_nothing_more(code, window, place, marks):
                yield place

    def _with_margins(self, code: Stream, window: Window, marks: Marks) -> tuple[int, int]:
        first, last = code.lines(window)
        above, below = marks.margins
        lines = marks.outline.lines
        start = self._margin_end(code, first, -1, above, lines[0]) if above > 0 else first
        end = self._margin_end(code, last, 1, below, lines[-1]) if below > 0 else last
        if above < 0:
            start = self._within_token(range(first, last + 1), -above, lines[0])
        if below < 0:
            end = self._within_token(range(last, start - 1, -1), -below, lines[-1])
        return start, max(start, end)

    def _within_token(self, inwards: range, depth: int, outermost: str) -> int:
        """Where a range ends that cuts through a token: as deep in as before, unless the token was wrapped anew."""
        is_as_before = depth < len(inwards) and self._sketch.lines[inwards[depth] - 1] == outermost
        return inwards[depth] if is_as_before else inwards.start

    def _margin_end(self, code: Stream, line: int, outwards: int, size: int, outermost: str) -> int:
        """Among the lines without code beyond this one: that which ended the range, or else as many as it had."""
        beyond = range(line + outwards, len(self._lines) + 1 if outwards > 0 else 0, outwards)
        free = list(takewhile(lambda number: not code.is_code(number), beyond))
        same = [number for number in free if self._sketch.lines[number - 1] == outermost != WORDLESS]
        return min(same or [line, *free], key=lambda number: abs(abs(number - line) - size))

    def _holds_nothing_more(self, code: Stream, window: Window, place: _Place, marks: Marks) -> bool:
        """Its tokens could as well be the start of a longer line, or have new code between them and its comments."""
        inner = code.window(place.start + 1, place.end - 1)
        if (
            inner
            and (inner.start < window.start - 1 or inner.stop > window.stop + 1)
            and code.lines_of_code(place.start + 1, place.end - 1)
        ):
            return False
        lines = code.window(place.start, place.end)
        then, now = marks.outline.lines, self._sketch.lines[place.start - 1 : place.end]
        above, below = (max(margin, 0) for margin in marks.margins)
        is_top_same = lines is not None and lines.start >= window.start and then[:above] == now[:above]
        is_bottom_same = lines is not None and lines.stop <= window.stop and then[::-1][:below] == now[::-1][:below]
        return (is_top_same or place.agreement.above >= _UNDISTURBED) and (
            is_bottom_same or place.agreement.below >= _UNDISTURBED
        )

    def _changed(self, target: Target, extent: Extent, marks: Marks) -> Span:
        start, end = extent.start, min(extent.end, len(self._lines))
        window = self._code.window(start, end) if self._code and marks.tokens else None
        state = self._code.fingerprint(window) if self._code and window else self._raw(start, end)
        # Never the baseline's own fingerprint, even if these lines have the same tokens.
        span = self._span(target, start, end, digest(b"changed " + state.encode()))
        return span._replace(is_faint=extent.kept < 1 / 2 or not extent.is_framed)

    def _span(self, target: Target, start: int, end: int, fingerprint: str) -> Span:
        texts = ((start, "\n".join(self._shown[start - 1 : end])),)
        return Span(target, start, end, self._raw(start, end), fingerprint, texts=texts)

    def _raw(self, start: int, end: int) -> str:
        return digest("\n".join(self._lines[start - 1 : end]).encode())

    @cached_property
    def _code(self) -> Stream | None:
        return Stream.of_code(*self._syntax.located_tokens) if self._syntax else None

    @cached_property
    def _text(self) -> Stream:
        return Stream.of_text(self._shown)


def _identified(places: list[_Place], marks: Marks) -> _Place | None:
    """The one place that has more of the range's surroundings than a repetition had, and than any other has."""
    twin = marks.twin_agreement
    known = [place for place in places if place.agreement.above > twin.above or place.agreement.below > twin.below]
    best = _highest(known)
    leaders = [place for place in known if place.agreement == best]
    return leaders[0] if len(leaders) == 1 else None


def _highest(places: list[_Place]) -> Agreement:
    """On each side."""
    above = max((place.agreement.above for place in places), default=0)
    return Agreement(above, max((place.agreement.below for place in places), default=0))


def _around(stream: Stream, start: int, end: int) -> Window:
    return stream.window(start, end) or stream.gap_at(start)


def _overlap(one: _Place, other: _Place) -> bool:
    return one.start <= other.end and other.start <= one.end
