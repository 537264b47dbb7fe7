"""Words, which tell without a parser where code cannot be."""

from collections.abc import Iterable, Mapping, Set

from moorline.anchors.span import Span, Target
from moorline.base.redact import MARK

_PUNCTUATION = bytes(byte for byte in range(128) if not chr(byte).isalnum() and chr(byte) not in "_\n")
_TO_SPACES = bytes.maketrans(_PUNCTUATION, b" " * len(_PUNCTUATION))
_TELLING_WORDS = 12
# Up to this many, a search for each word is quicker than splitting the text.
_FEW_WORDS = 24


def words_in(text: str) -> set[str]:
    return set(text.encode().translate(_TO_SPACES).decode().split())


def words_of(span: Span) -> set[str]:
    return words_in(" ".join(text for _, text in span.texts))


def bare_lines(text: str) -> list[bytes]:
    """Each line without its spaces and punctuation, which most reformatting leaves as it was."""
    return text.encode().translate(None, _PUNCTUATION).split(b"\n")


def telling_words(texts: Iterable[str], target: Target) -> frozenset[str]:
    """The longest words of some code, other than its name."""
    words = words_in(" ".join(texts)).difference(target.path)
    return frozenset(sorted(words, key=lambda word: (-len(word), word))[:_TELLING_WORDS])


def shares(part: float, ours: Set[object], theirs: Set[object]) -> bool:
    return len(ours & theirs) >= int(len(ours) * part)


class Clues:
    """Targets, indexed by a word that a text must hold to have them."""

    def __init__(
        self, targets: Iterable[Target], telling: Mapping[Target, frozenset[str]] = {}, part: float = 0
    ) -> None:
        """A text must also hold that part of a target's telling words."""
        self._by_word: dict[str, list[tuple[Target, list[str]]]] = {}
        self._telling, self._part = telling, part
        self.need_a_grammar = True
        for target in dict.fromkeys(targets):
            self.need_a_grammar &= bool(target.path)
            word, *others = _needed_words(target)
            self._by_word.setdefault(word, []).append((target, others))

    def __bool__(self) -> bool:
        return bool(self._by_word)

    def rule_out(self, text: str) -> bool:
        """Whether a glance shows that none of the targets is in the text."""
        return len(self._by_word) <= _FEW_WORDS and not self.likely(text)

    def likely(self, text: str, new_words: set[str] | None = None) -> list[Target]:
        """Those that may be in the text, or in the part of it that has just these words."""
        if new_words is None and len(self._by_word) > _FEW_WORDS:
            new_words = words_in(text)
        if new_words is None:
            words = [word for word in self._by_word if word in text]
        else:
            words = sorted(self._by_word.keys() & new_words) + [""] * ("" in self._by_word)
        return [
            target
            for word in words
            for target, others in self._by_word[word]
            if self._is_told(target, text if new_words is None else new_words)
            and all(other in text for other in others)
        ]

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
