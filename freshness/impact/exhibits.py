"""The code that a statement rests on, as impact and evidence see it."""

from collections import Counter
from functools import cached_property
from typing import NamedTuple

from moorline.anchors.diffs.change import Change, flattened
from moorline.anchors.references.model import DependencyKind
from moorline.base.redact import redact
from moorline.wording.mentions import count_words, stems_of


class FileText:
    """A file as it is now. It says how rare a word is, and whether removed code has only moved."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.line_count = text.count("\n") + 1

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def words(self) -> Counter[str]:
        return count_words(self.text)

    @cached_property
    def stems(self) -> Counter[str]:
        stems: dict[str, int] = {}
        for word, count in self.words.items():
            for stem in stems_of(word):
                stems[stem] = stems.get(stem, 0) + count
        return Counter(stems)

    @cached_property
    def flattened(self) -> str:
        return flattened(self.text)


class Exhibit(NamedTuple):
    """One anchor's code, changed or not, or one changed dependency."""

    file: str
    symbol: str | None
    change: Change
    now: FileText
    # None for the cited code itself.
    kind: DependencyKind | None = None
    is_gone: bool = False
    # Gone, or perhaps only elsewhere.
    is_missing: bool = False
    quote: str | None = None

    @property
    def name(self) -> str:
        if self.quote:
            return redact(self.quote)
        return self.symbol.rpartition(".")[2] if self.symbol else self.file
