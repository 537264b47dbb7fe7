"""Which of many files define a target. Only files that hold the right word are parsed."""

import posixpath
import re
from collections.abc import Callable, Collection, Iterable, Iterator

from moorline.anchors.resolver import Budget, Resolver, Version
from moorline.anchors.span import Span, Target
from moorline.base.text import decode
from moorline.git.tree import Content
from moorline.grammars.detect import detect

# For each target, the files that hold it.
Holders = dict[Target, dict[str, Span]]

_WORD = re.compile(r"[^\W_]+")
_FEW_WORDS = 24


def find_places(
    resolver: Resolver,
    read: Callable[[str], Content],
    files: Iterable[str],
    targets: Collection[Target],
    budget: Budget,
) -> Holders:
    """Where each symbol or quote is among the files."""
    places: Holders = {target: {} for target in targets}
    clues = _Clues(targets)
    for batch in budget.batches(files if targets else ()):
        versions = _versions(read, filter(clues.may_be_in, batch))
        asked = [(version, clues.likely(*version)) for version in versions]
        for file, span in _spans(resolver, asked):
            places[span.target][file] = span
    return places


def whole_files(
    resolver: Resolver, read: Callable[[str], Content], files: Iterable[str], budget: Budget
) -> dict[str, Span]:
    """Each file's own span."""
    spans: dict[str, Span] = {}
    for batch in budget.batches(files):
        spans.update(_spans(resolver, [(version, [Target()]) for version in _versions(read, batch)]))
    return spans


def _versions(read: Callable[[str], Content], files: Iterable[str]) -> list[Version]:
    return [(file, data) for file in files if isinstance(data := read(file), bytes)]


def _spans(resolver: Resolver, asked: list[tuple[Version, list[Target]]]) -> Iterator[tuple[str, Span]]:
    asked = [(version, targets) for version, targets in asked if targets]
    for ((file, _), _), found in zip(asked, resolver.spans(asked), strict=True):
        yield from ((file, span) for span in found.values() if isinstance(span, Span))


def suffix_of(file: str) -> str:
    return posixpath.splitext(file)[1].lower()


class _Clues:
    """The targets, indexed by a word that a file must hold to have them."""

    def __init__(self, targets: Iterable[Target]) -> None:
        self._by_word: dict[str, list[tuple[Target, str]]] = {}
        self._has_quotes = False
        for target in targets:
            self._has_quotes |= target.quote is not None
            name = target.path[-1] if target.quote is None else target.quote.replace("REDACTED", "")
            container = _longest_word(target.path[-2]) if len(target.path) > 1 else ""
            self._by_word.setdefault(_longest_word(name), []).append((target, container))

    def may_be_in(self, file: str) -> bool:
        # A file without a suffix may have a shebang.
        return self._has_quotes or not suffix_of(file) or detect(file) is not None

    def likely(self, file: str, data: bytes) -> list[Target]:
        text = decode(data) or ""
        words: Iterable[str]
        if len(self._by_word) <= _FEW_WORDS:
            words = [word for word in self._by_word if word in text]
        else:
            words = sorted(self._by_word.keys() & {"", *_WORD.findall(text)})
        parses = detect(file, data) is not None
        return [
            target
            for word in words
            for target, container in self._by_word[word]
            if container in text and (parses or target.quote is not None)
        ]


def _longest_word(name: str) -> str:
    return max(_WORD.findall(name), key=len, default="")
