"""Which words of a diff are the claim's own."""

import re
from collections.abc import Sequence

from moorline.wording.mentions import mentions, numbers_in, stems_of

# WORDS in diff.js cuts a line in the same places.
_WORD = re.compile(r"\d+(?:\.\d+)+|\w+")


def words_to_mark(text: str, diffs: Sequence[str]) -> tuple[str, ...]:
    """Numbers that the claim gives, and names made only of its words: "the max retry" marks `maxRetries`."""
    if not diffs:
        return ()
    said = mentions(text)

    def is_said(word: str) -> bool:
        if word[0].isdigit():
            return not said.numbers.isdisjoint(numbers_in(word))
        stems = stems_of(word)
        return bool(stems) and stems <= said.stems

    return tuple(sorted(filter(is_said, {word for diff in diffs for word in _WORD.findall(diff)})))
