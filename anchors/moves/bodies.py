"""Looks for a lost symbol's body under another name or container. What it finds is only ever a suggestion."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from moorline.anchors.moves.clues import Lines, shares, telling_words, words_in, words_of
from moorline.anchors.moves.departures import Lost
from moorline.anchors.moves.places import find_places, text_of
from moorline.anchors.moves.steps import Step
from moorline.anchors.parse.document import Document
from moorline.anchors.ranges.sketch import bare_lines
from moorline.anchors.resolver import Budget, Resolver
from moorline.anchors.span import Span, Target
from moorline.git.tree import Unreadable
from moorline.grammars.detect import detect

# Not all of them, since its comments may have changed.
_PART_OF_WORDS = 2 / 3
_PART_OF_LINES = 2 / 3


class Sought(NamedTuple):
    # The last file that had it, under the name that it then took.
    file: str
    target: Target
    body: str
    # Its longest words, which spare most symbols a hash. Empty if its text is not known.
    words: frozenset[str]
    # Its lines that do not name it, which spare most files a parse.
    lines: frozenset[bytes]
    # At which it left, if there is history.
    step: Step | None

    @classmethod
    def of(cls, code: Lost, file: str, step: Step | None) -> "Sought":
        name = bare_lines(code.target.path[-1])[0]
        lines = frozenset(line for line in bare_lines("\n".join(code.texts)) if line and name not in line)
        return cls(file, code.target, code.body, telling_words(code.texts, code.target), lines, step)

    def may_be_among(self, lines: set[bytes]) -> bool:
        return len(self.lines & lines) >= len(self.lines) * _PART_OF_LINES - 1 / 2


class Bodies(NamedTuple):
    """A job that gives the symbols with any of these body hashes."""

    bodies: frozenset[str]
    clues: frozenset[frozenset[str]]
    # The words of the lines that the file gained, if that is known. A new name must be among them.
    gained: frozenset[str] | None = None

    @property
    def parses(self) -> bool:
        return True

    def run(self, document: Document) -> list[Span]:
        found = []
        for path in document.syntax.symbols if document.syntax else ():
            if self.gained is not None and not any(words_in(name) <= self.gained for name in path):
                continue
            span = document.locate(Target(path))
            assert isinstance(span, Span)
            words = words_of(span)
            if any(shares(_PART_OF_WORDS, clue, words) for clue in self.clues):
                found.append(document.described(span)._replace(texts=()))
        return [span for span in found if span.body in self.bodies]


class BodyFinder:
    def __init__(self, resolver: Resolver, budget: Budget) -> None:
        self._resolver = resolver
        self._budget = budget
        self._lines: dict[str, set[bytes]] = {}
        self._kindred: dict[tuple[Step, str | None], list[str]] = {}

    def at_home(self, sought: Sequence[Sought]) -> dict[Sought, tuple[str, Span]]:
        return self._find({symbol: [symbol.file] for symbol in sought if self._may_be_in(symbol.file, symbol)})

    def elsewhere(self, sought: Sequence[Sought]) -> dict[Sought, tuple[str, Span]]:
        return self._find({symbol: self._likely_files(symbol, symbol.step) for symbol in sought if symbol.step})

    def _find(self, files: Mapping[Sought, list[str]]) -> dict[Sought, tuple[str, Span]]:
        spans = self._search(files)
        found = {}
        for symbol, likely in files.items():
            hits = [(file, span) for file in likely for span in spans.get(file, ()) if span.body == symbol.body]
            hits.sort(key=lambda hit: not _has_same_name(hit[1], symbol))
            for file, span in hits:
                if (file == symbol.file or _is_telling(span, symbol)) and self._is_new(symbol, file, span.target):
                    found[symbol] = (file, span)
                    break
        return found

    def _search(self, files: Mapping[Sought, list[str]]) -> dict[str, list[Span]]:
        by_file: dict[str, list[Sought]] = {}
        for symbol, likely in files.items():
            for file in likely:
                by_file.setdefault(file, []).append(symbol)
        spans = {}
        for batch in self._budget.batches(by_file):
            tasks = [(file, data, _job(file, by_file[file])) for file, data in self._resolver.versions(batch)]
            for (file, _, _), answer in zip(tasks, self._resolver.search(tasks), strict=True):
                spans[file] = [] if isinstance(answer, Unreadable) else answer
        return spans

    def _likely_files(self, sought: Sought, step: Step) -> list[str]:
        """Those that gained its words as it left; with no words to go by, those that were new."""
        language = detect(sought.file)
        if (step, language) not in self._kindred:
            self._kindred[step, language] = [file for file in step.files if detect(file) == language]
        others = (file for file in self._kindred[step, language] if file != sought.file)
        if not sought.words:
            return list(filter(step.is_added, others))
        return [
            file for file in others if _may_have_come(sought, step.edit(file).gained) and self._may_be_in(file, sought)
        ]

    def _may_be_in(self, file: str, sought: Sought) -> bool:
        if file not in self._lines:
            self._lines[file] = set(bare_lines(text_of(self._resolver.read(file))))
        return sought.may_be_among(self._lines[file])

    def _is_new(self, sought: Sought, file: str, target: Target) -> bool:
        """Whether this is another name, and one that the file did not have before."""
        if target == sought.target:
            return False
        if sought.step is None:
            return True
        return not find_places(self._resolver, sought.step.read_before, [file], [target], self._budget)[target]


def _may_have_come(sought: Sought, gained: Lines) -> bool:
    """A body of one line matches by chance, so it must bring its name."""
    if len(sought.lines) < 2 and not words_in(sought.target.path[-1]) <= gained.words:
        return False
    return sought.may_be_among(gained.bare)


def _has_same_name(span: Span, sought: Sought) -> bool:
    return span.target.path[-1] == sought.target.path[-1]


def _is_telling(span: Span, sought: Sought) -> bool:
    """A one-line body such as `= 3` matches by chance, unless it keeps its name."""
    return span.start_line != span.end_line or _has_same_name(span, sought)


def _job(file: str, sought: Sequence[Sought]) -> Bodies:
    steps = {symbol.step for symbol in sought}
    gained = None if None in steps else frozenset().union(*(step.edit(file).gained.words for step in steps if step))
    return Bodies(frozenset(symbol.body for symbol in sought), frozenset(symbol.words for symbol in sought), gained)
