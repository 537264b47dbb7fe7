"""Facts of a change that go plainly against a statement's words."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal

from moorline.anchors.diffs.change import Sign, squeezed
from moorline.freshness.impact.edits import Edit, edits_in, tokens_of
from moorline.freshness.impact.facts import Fact, Finding
from moorline.freshness.impact.reading import Passage, Reading, central_bearing
from moorline.freshness.impact.statement import Statement
from moorline.wording.mentions import count_words, numbers_in, stems_in, stems_of, words_in

# Prose gives seconds, minutes, megabytes and percentages where code has smaller units and fractions.
_SCALES = tuple(map(Decimal, ("1000", "60", "60000", "3600", "86400", "1024", "1048576", "0.01", "0.001")))
_LOGIC = frozenset(
    [
        "true",
        "false",
        "not",
        "and",
        "or",
        "!",
        "&&",
        "||",
        "<",
        ">",
        "<=",
        ">=",
        "==",
        "!=",
        "===",
        "!==",
        "+",
        "-",
        "min",
        "max",
        "any",
        "all",
    ]
)
# "One" and "once" are everywhere in prose.
_COMMONPLACE = frozenset({"0", "1"})
_ITEM_LINES = 3
_NEGATION = frozenset({"not", "!"})


def contradictions(statement: Statement, readings: Sequence[Reading]) -> list[Fact]:
    """The most telling first."""
    search = _Search(statement, readings)
    kinds = (search.names, search.values, search.logic, search.denials, search.orders, search.lists)
    return [fact for find in kinds for fact in find()]


class _Search:
    def __init__(self, statement: Statement, readings: Sequence[Reading]) -> None:
        self._statement = statement
        self._readings = readings
        self._before = [(index, passage) for index, reading in enumerate(readings) for passage in reading.before]
        self._after = [(index, passage) for index, reading in enumerate(readings) for passage in reading.after]
        self._edits = [(index, edit) for index, reading in enumerate(readings) for edit in edits_in(reading)]
        self._central = central_bearing(readings)

    def _is_central(self, passage: Passage) -> bool:
        return passage.bearing >= self._central

    def values(self) -> Iterator[Fact]:
        """A value that it states gave way to one that it does not."""
        repeats = Counter((edit.old, edit.new) for _, edit in self._edits)
        for index, edit in self._edits:
            if len(edit.old) == len(edit.new) == 1:
                is_renaming = repeats[edit.old, edit.new] > 1
                is_value = self._is_new_number(edit) or self._is_new_string(edit)
                if is_value or (not is_renaming and self._is_new_choice(edit)):
                    yield Fact(Finding.BECAME, edit.old[0], edit.new[0], (index, edit.passage.at))
            elif (old := self._lost_number(edit)) and (new := numbers_in(" ".join(edit.new))):
                yield Fact(Finding.BECAME, old, new[0], (index, edit.passage.at))

    def _is_new_number(self, edit: Edit) -> bool:
        old, new = _number(edit.old[0]), _number(edit.new[0])
        if old is None or new is None or old == new or new in self._statement.numbers:
            return False
        stated = _in_other_units(old) & self._statement.numbers
        return bool(stated - _COMMONPLACE or (stated and self._is_central(edit.passage)))

    def _lost_number(self, edit: Edit) -> str | None:
        stated = self._statement.numbers - _COMMONPLACE
        lost = (old for old in numbers_in(" ".join(edit.old)) if old in stated)
        return next((old for old in lost if not any(old in numbers_in(p.line.text) for _, p in self._after)), None)

    def _is_new_string(self, edit: Edit) -> bool:
        old, new = edit.old[0], edit.new[0]
        if not (old[0] == new[0] == '"' and self._quotes(old[1:-1])) or self._quotes(new[1:-1]):
            return False
        # A line that begins with it is an entry of a table, and the other line more likely a new entry.
        is_entry = tokens_of(edit.passage.line.text)[0] == old
        return not is_entry or not any(old in tokens_of(passage.line.text) for _, passage in self._after)

    def _quotes(self, text: str) -> bool:
        whole = rf"(?<![\w-]){re.escape(text.strip())}(?![\w-]|\.\w)"
        return any(map(str.isalnum, text)) and re.search(whole, self._statement.text, re.IGNORECASE) is not None

    def _is_new_choice(self, edit: Edit) -> bool:
        """One name in place of another, as of an enum's members or two functions."""
        old, new = stems_in(edit.old[0]), stems_in(edit.new[0])
        stems = self._statement.stems
        lost = old - new
        if not edit.is_alone or not self._is_central(edit.passage) or not lost or not new - old:
            return False
        remaining = frozenset().union(*(passage.stems for _, passage in self._after))
        return lost <= stems and lost.isdisjoint(remaining) and (new - old).isdisjoint(stems)

    def names(self) -> Iterator[Fact]:
        """Something that it names, as code or in prose, is no longer in any of the files."""
        files = {reading.exhibit.now for reading in self._readings}
        remaining = count_words("\n".join(passage.line.text for _, passage in self._after))
        lost = {name for name in self._statement.names if name not in remaining}
        for index, passage in self._before if lost else ():
            exhibit = self._readings[index].exhibit
            for word in words_in(passage.line.text) if passage.is_altered else ():
                if word not in lost:
                    continue
                if (exhibit.is_gone and word == exhibit.name) or not any(word in file.words for file in files):
                    yield Fact(Finding.GONE, word, place=(index, passage.at))

    def logic(self) -> Iterator[Fact]:
        """A comparison, a negation or a truth value was turned, and nothing else on the line."""
        for index, edit in self._edits:
            tokens = {token.strip('"').lower() for token in (*edit.old, *edit.new)}
            if not (edit.is_alone and tokens <= _LOGIC and self._is_central(edit.passage)):
                continue
            old, new, place = " ".join(edit.old), " ".join(edit.new), (index, edit.passage.at)
            if old and new and f"{old}=" != new:
                yield Fact(Finding.BECAME, old, new, place)
            elif tokens <= _NEGATION:
                yield Fact(Finding.INSERTED if new else Finding.DROPPED, old or new, place=place)

    def denials(self) -> Iterator[Fact]:
        """The code has gained a word for what it says that the code does not do."""
        earlier = frozenset().union(*(passage.stems for _, passage in self._before))
        arrived = self._statement.denied - earlier
        for index, passage in self._after:
            if passage.is_altered and passage.stems & arrived and self._readings[index].exhibit.kind is None:
                word = next(word for word in words_in(passage.line.text) if stems_of(word) & arrived)
                yield Fact(Finding.DENIED, word, place=(index, passage.at))

    def orders(self) -> Iterator[Fact]:
        """It says what comes first, and a line that it speaks of has moved past another."""
        for index, reading in enumerate(self._readings if self._statement.is_ordered else ()):
            earlier, later = _unique_lines(reading.before), _unique_lines(reading.after)
            spoken = [text for text in earlier if text in later and self._is_central(earlier[text])]
            for moved in (text for text in spoken if earlier[text].line.sign is Sign.REMOVED):
                for other in spoken:
                    was_first = earlier[moved].at < earlier[other].at
                    is_first = later[moved].at < later[other].at
                    if was_first != is_first and earlier[moved].stems != earlier[other].stems:
                        first, second = (moved, other) if is_first else (other, moved)
                        texts = later[first].line.text.strip(), later[second].line.text.strip()
                        yield Fact(Finding.REORDERED, *texts, (index, later[moved].at))
                        return

    def lists(self) -> Iterator[Fact]:
        """It rules out all that it does not list, and the code has one more like those that it lists."""
        listed = self._statement.listed
        for index, edit in self._edits:
            is_item = not edit.old and len(edit.new) == 1 and stems_in(edit.new[0]) - self._statement.stems
            if is_item and edit.is_alone and len(edit.passage.stems & listed) > 1:
                yield Fact(Finding.LIST_GREW, edit.new[0], place=(index, edit.passage.at))
        for index, reading in enumerate(self._readings if listed else ()):
            for passage in _new_items(reading, listed):
                yield Fact(Finding.LIST_GREW, passage.line.text.strip(), place=(index, passage.at))


def _new_items(reading: Reading, listed: frozenset[str]) -> Iterator[Passage]:
    """New lines beside others of their shape, all of which were listed."""
    items = Counter(_shape(each) for each in reading.before if each.stems & listed and not each.is_altered)
    earlier = Counter(map(_shape, reading.before))
    for at, passage in enumerate(reading.after):
        shape = _shape(passage)
        if passage.is_altered and 1 < items[shape] == earlier[shape]:
            near = reading.after[max(at - _ITEM_LINES, 0) : at + _ITEM_LINES + 1]
            if any(not each.is_altered and _shape(each) == shape for each in near):
                yield passage


def _number(token: str) -> str | None:
    """Of a number, one with a unit such as `30s`, or either in a string."""
    numbers = numbers_in(token) if token.lstrip('"')[:1].isdigit() else []
    return numbers[0] if len(numbers) == 1 else None


def _in_other_units(number: str) -> set[str]:
    is_version = number.count(".") > 1
    return {number, *(f"{(Decimal(number) / scale).normalize():f}" for scale in _SCALES if not is_version)}


def _unique_lines(passages: Sequence[Passage]) -> dict[str, Passage]:
    worded = [(squeezed(passage.line.text), passage) for passage in passages if passage.stems]
    counts = Counter(text for text, _ in worded)
    return {text: passage for text, passage in worded if counts[text] == 1}


def _shape(passage: Passage) -> tuple[int, tuple[str, ...]]:
    """A line's indentation and how it begins, with names and values left blank. Items of one list share it."""
    text = passage.line.text
    blanked = ("x" if token[0].isalnum() or token[0] in '_"' else token for token in tokens_of(text)[:3])
    return len(text) - len(text.lstrip()), tuple(blanked)
