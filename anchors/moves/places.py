"""Which of many files define a target. Only files that hold the right word are parsed."""

import posixpath
import re
from collections.abc import Callable, Collection, Iterable

from moorline.anchors.resolver import Budget, Resolver
from moorline.anchors.span import Span, Target
from moorline.base.text import decode
from moorline.git.tree import Content
from moorline.grammars.detect import detect

Places = dict[Target, dict[str, Span]]

_WORD = re.compile(r"[^\W_]+")
_FEW_WORDS = 24


def find_places(
    resolver: Resolver,
    read: Callable[[str], Content],
    files: Iterable[str],
    targets: Collection[Target],
    budget: Budget,
) -> Places:
    """Where each symbol or quote is among the files."""
    places: Places = {target: {} for target in targets}
    clues = _Clues(targets)
    for batch in budget.batches(files if targets else ()):
        versions = [(file, data) for file in batch if clues.may_be_in(file) and isinstance(data := read(file), bytes)]
        asked = [(version, likely) for version in versions if (likely := clues.likely(*version))]
        for ((file, _), _), found in zip(asked, resolver.spans(asked), strict=True):
            for target, span in found.items():
                if isinstance(span, Span):
                    places[target][file] = span
    return places


def whole_files(
    resolver: Resolver, read: Callable[[str], Content], files: Iterable[str], budget: Budget
) -> dict[str, Span]:
    """Each file's own span."""
    spans: dict[str, Span] = {}
    for batch in budget.batches(files):
        asked = [((file, data), [Target()]) for file in batch if isinstance(data := read(file), bytes)]
        for ((file, _), _), found in zip(asked, resolver.spans(asked), strict=True):
            if isinstance(span := found.get(Target()), Span):
                spans[file] = span
    return spans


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
