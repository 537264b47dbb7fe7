"""Words, which tell without a parser where code cannot be."""

from collections import Counter
from collections.abc import Iterable, Mapping, Set
from functools import cached_property

from moorline.anchors.ranges.marks import read_marks
from moorline.anchors.ranges.sketch import PUNCTUATION, WORDLESS, bare_lines, sketch_of
from moorline.anchors.span import Span, Target
from moorline.base.redact import MARK

_TO_SPACES = bytes.maketrans(PUNCTUATION, b" " * len(PUNCTUATION))
_TELLING_WORDS = 12
# Up to this many, a search for each word is quicker than splitting the text.
_FEW_WORDS = 24


def words_in(text: str) -> set[str]:
    return set(text.encode().translate(_TO_SPACES).decode().split())


def words_of(span: Span) -> set[str]:
    return words_in(" ".join(text for _, text in span.texts))


def telling_words(texts: Iterable[str], target: Target) -> frozenset[str]:
    """The longest words of some code, other than its name."""
    words = words_in(" ".join(texts)).difference(target.path)
    return frozenset(sorted(words, key=lambda word: (-len(word), word))[:_TELLING_WORDS])


def shares(part: float, ours: Set[object], theirs: Set[object]) -> bool:
    return len(ours & theirs) >= int(len(ours) * part)


class Lines:
    """Some lines of a file, such as those that a step added."""

    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def words(self) -> set[str]:
        return words_in(self.text)

    @cached_property
    def bare(self) -> set[bytes]:
        return set(bare_lines(self.text))


class Clues:
    """Targets, indexed by what a text must hold to have them: a word, or half of a range's lines."""

    def __init__(
        self, targets: Iterable[Target], telling: Mapping[Target, frozenset[str]] = {}, part: float = 0
    ) -> None:
        """A text must also hold that part of a target's telling words."""
        self._by_word: dict[str, list[tuple[Target, list[str]]]] = {}
        self._by_line: dict[str, list[Target]] = {}
        self._line_counts: dict[Target, int] = {}
        self._telling, self._part = telling, part
        self.need_a_grammar = True
        for target in dict.fromkeys(targets):
            self.need_a_grammar &= bool(target.path)
            if target.marks:
                lines = set(read_marks(target.marks).outline.lines) - {WORDLESS}
                self._line_counts[target] = len(lines)
                for line in lines:
                    self._by_line.setdefault(line, []).append(target)
            else:
                word, *others = _needed_words(target)
                self._by_word.setdefault(word, []).append((target, others))

    def __bool__(self) -> bool:
        return bool(self._by_word or self._by_line)

    def rule_out(self, text: str) -> bool:
        """Whether a glance shows that none of the targets is in the text."""
        return not self._line_counts and len(self._by_word) <= _FEW_WORDS and not self.likely(text)

    def likely(self, text: str, part: Lines | None = None) -> list[Target]:
        """Those that may be in the text, or in this part of it."""
        is_glance = part is None and len(self._by_word) <= _FEW_WORDS
        part = part or Lines(text)
        among: str | set[str] = text if is_glance else part.words
        words = self._by_word if is_glance else sorted(self._by_word.keys() & part.words) + [""] * ("" in self._by_word)
        named = [
            target
            for word in words
            if not word or word in among
            for target, others in self._by_word[word]
            if self._is_told(target, among) and all(other in text for other in others)
        ]
        return named + self._likely_ranges(part.text)

    def _likely_ranges(self, text: str) -> list[Target]:
        lines = sorted(self._by_line.keys() & set(sketch_of(text))) if self._by_line else []
        shared = Counter(target for line in lines for target in self._by_line[line])
        return [target for target, count in shared.items() if 2 * count >= self._line_counts[target]]

    def _is_told(self, target: Target, text: str | set[str]) -> bool:
        words = self._telling.get(target, ())
        return sum(word in text for word in words) >= int(len(words) * self._part)


def _needed_words(target: Target) -> list[str]:
    """The most selective comes first. It is empty for a target without any."""
    if target.quote is not None:
        return _longest_first(target.quote.replace(MARK, " "))
    return [_longest_first(segment)[0] for segment in reversed(target.path[-2:])] or [""]


def _longest_first(text: str) -> list[str]:
    # Scripts without spaces have no words to go by.
    words = (word for word in words_in(text) if word.isascii())
    return sorted(words, key=lambda word: (-len(word), word)) or [""]
