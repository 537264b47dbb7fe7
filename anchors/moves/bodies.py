"""Looks for a lost symbol's body under another name or container. What it finds is only ever a suggestion."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from moorline.anchors.moves.renames import Delta
from moorline.anchors.parse.document import Document
from moorline.anchors.resolver import Budget, Resolver
from moorline.anchors.span import Span, Target
from moorline.base.text import decode
from moorline.git.tree import Content, NoFile, Unreadable
from moorline.grammars.detect import detect

_PUNCTUATION_TO_SPACES = {code: " " for code in range(128) if not chr(code).isalnum() and chr(code) != "_"}
_TELLING_WORDS = 12
# Not all of them, since its comments may have changed.
_SHARE_OF_WORDS = 2 / 3

# Where to look, each with the words that it has gained. None stands for all of its words.
_Files = Mapping[str, set[str] | None]


class Sought(NamedTuple):
    file: str
    target: Target
    body: str
    # Its longest words, which spare most files a parse and most symbols a hash. Empty if its text is not known.
    words: frozenset[str]
    delta: Delta | None


def telling_words(texts: Iterable[str], target: Target) -> frozenset[str]:
    words = _words_in(" ".join(texts)).difference(target.path)
    return frozenset(sorted(words, key=lambda word: (-len(word), word))[:_TELLING_WORDS])


def lookalikes(spans: Mapping[str, Span], fingerprint: str) -> list[str]:
    """The files whose span is not the code with this fingerprint, but shares half its words with one that is."""
    exact = next((span for span in spans.values() if span.fingerprint == fingerprint), None)
    others = {file: span for file, span in spans.items() if span.fingerprint != fingerprint}
    if exact is None or not others:
        return []
    ours = _words_of(exact)
    return [file for file, span in others.items() if 2 * len(ours & _words_of(span)) >= len(ours)]


class Bodies(NamedTuple):
    """A job that gives the symbols with any of these body hashes."""

    bodies: frozenset[str]
    clues: frozenset[frozenset[str]]
    # The words of the lines that the file has gained, if code that came from elsewhere is sought.
    gained: set[str] | None = None

    @property
    def parses(self) -> bool:
        return True

    def run(self, document: Document) -> list[Span]:
        found = []
        for path in document.syntax.symbols if document.syntax else ():
            if self.gained is not None and not _words_in(path[-1]) <= self.gained:
                continue
            span = document.locate(Target(path))
            assert isinstance(span, Span)
            words = _words_of(span)
            if any(_has(words, clue) for clue in self.clues):
                found.append(document.described(span)._replace(texts=()))
        return [span for span in found if span.body in self.bodies]


class BodyFinder:
    def __init__(self, resolver: Resolver, budget: Budget) -> None:
        self._resolver = resolver
        self._budget = budget
        self._gained: dict[tuple[Delta, str | None], dict[str, tuple[set[str], bool]]] = {}

    def at_home(self, sought: Sequence[Sought]) -> dict[Sought, tuple[str, Span]]:
        return self._find({symbol: {_home(symbol): None} for symbol in sought}, at_home=True)

    def elsewhere(self, sought: Sequence[Sought]) -> dict[Sought, tuple[str, Span]]:
        likely = {symbol: self._likely_files(symbol, symbol.delta) for symbol in sought if symbol.delta}
        return self._find(likely, at_home=False)

    def _find(self, files: dict[Sought, _Files], *, at_home: bool) -> dict[Sought, tuple[str, Span]]:
        spans = self._search(files)
        found = {}
        for symbol, likely in files.items():
            hits = [(file, span) for file in likely for span in spans.get(file, ()) if span.body == symbol.body]
            hits.sort(key=lambda hit: not _has_same_name(hit[1], symbol))
            for file, span in hits:
                if (at_home or _is_telling(span, symbol)) and self._is_new(symbol, file, span.target):
                    found[symbol] = (file, span)
                    break
        return found

    def _search(self, files: dict[Sought, _Files]) -> dict[str, list[Span]]:
        by_file: dict[str, dict[Sought, set[str] | None]] = {}
        for symbol, likely in files.items():
            for file, gained in likely.items():
                by_file.setdefault(file, {})[symbol] = gained
        spans = {}
        for batch in self._budget.batches(by_file):
            tasks = [(file, data, _job(by_file[file])) for file, data in self._resolver.versions(batch)]
            for (file, _, _), answer in zip(tasks, self._resolver.search(tasks), strict=True):
                spans[file] = [] if isinstance(answer, Unreadable) else answer
        return spans

    def _likely_files(self, sought: Sought, delta: Delta) -> _Files:
        """Those that have gained its words since the baseline; with no words to go by, those that are new."""
        language = detect(sought.file)
        if (delta, language) not in self._gained:
            gained = {}
            for batch in self._budget.batches(file for file in delta.new_files if detect(file) == language):
                for file, data in self._resolver.versions(batch):
                    before = delta.before.read(delta.origins.get(file, file))
                    gained[file] = (_words_gained(before, data), before is NoFile.MISSING)
            self._gained[delta, language] = gained
        return {
            file: words
            for file, (words, is_new) in self._gained[delta, language].items()
            if (_has(words, sought.words) if sought.words else is_new) and file != _home(sought)
        }

    def _is_new(self, sought: Sought, file: str, target: Target) -> bool:
        """Whether this is another name, and one that the file did not have at the baseline."""
        if target == sought.target:
            return False
        if sought.delta is None:
            return True
        old_file = sought.delta.origins.get(file, file)
        data = sought.delta.before.read(old_file)
        return not isinstance(data, bytes) or not self._resolver.spans([((old_file, data), [target])])[0]


def _has_same_name(span: Span, sought: Sought) -> bool:
    return span.target.path[-1] == sought.target.path[-1]


def _is_telling(span: Span, sought: Sought) -> bool:
    """A one-line body such as `= 3` matches by chance, unless it keeps its name."""
    return span.start_line != span.end_line or _has_same_name(span, sought)


def _home(sought: Sought) -> str:
    return sought.delta.renames.get(sought.file, sought.file) if sought.delta else sought.file


def _job(sought: Mapping[Sought, set[str] | None]) -> Bodies:
    # Those of one baseline commit share a set.
    gained = {symbol.delta: words for symbol, words in sought.items() if words is not None}
    bodies = frozenset(symbol.body for symbol in sought)
    clues = frozenset(symbol.words for symbol in sought)
    return Bodies(bodies, clues, set().union(*gained.values()) if gained else None)


def _words_in(text: str) -> set[str]:
    return set(text.translate(_PUNCTUATION_TO_SPACES).split())


def _words_of(span: Span) -> set[str]:
    return _words_in(" ".join(text for _, text in span.texts))


def _words_gained(before: Content, now: bytes) -> set[str]:
    lines = Counter(now.splitlines()) - Counter(before.splitlines() if isinstance(before, bytes) else ())
    return _words_in(decode(b"\n".join(lines)) or "")


def _has(words: set[str], clue: frozenset[str]) -> bool:
    return len(clue & words) >= int(len(clue) * _SHARE_OF_WORDS)
