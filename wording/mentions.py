"""What a statement about code mentions, in a form that can be looked for in the code."""

import re
from collections import Counter
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from moorline.wording.lexicon import IRREGULAR, NUMBERS
from moorline.wording.terms import STOP_WORDS, parts_of, stem

_BACKTICKED = re.compile(r"`([^`\n]{1,200})`")
_WORD = re.compile(r"[^\W\d]\w*")
_PATH = re.compile(r"(?<![\w/.:<>*{}~$-])(?:[\w.@-]+/)*[\w.-]*\w\.[a-z][a-z0-9]{0,3}(?![\w/(*-]|\.\w)")
_CODE_SHAPE = re.compile(r"[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|_[^\W_]|[^\W_]_")
_NUMBER = re.compile(r"(?<![\w.])v?(\d+(?:[,_]\d{3})*(?!\d))((?:\.\d+)*)|(?<![\w.)\]])(\.\d+)")
_LONGEST_NUMBER = 24
_TO_SPACES = {code: " " for code in range(128) if not chr(code).isalnum() and chr(code) != "_"}


class Mentions(NamedTuple):
    # Words in backticks, and others shaped like identifiers. `Client.fetch` gives both of its parts.
    names: tuple[str, ...]
    # What is shaped like a file's name, with any folders. "Video.js" and `Client.get` have that shape too.
    paths: tuple[str, ...]
    # In digits, however they were written.
    numbers: frozenset[str]
    stems: frozenset[str]


def mentions(text: str) -> Mentions:
    quoted = {word for span in _BACKTICKED.findall(text) for word in words_in(span)}
    names = [word for word in words_in(text) if word in quoted or is_code_shaped(word)]
    spelled_out = {str(NUMBERS[word]) for word in words_in(text.lower()) if word in NUMBERS}
    return Mentions(
        names=tuple(dict.fromkeys(names)),
        paths=tuple(dict.fromkeys(_PATH.findall(text))),
        numbers=frozenset(numbers_in(text)) | spelled_out,
        stems=stems_in(text),
    )


def is_code_shaped(word: str) -> bool:
    return _CODE_SHAPE.search(word) is not None


def words_in(text: str) -> list[str]:
    """Words and identifiers, as written."""
    return _WORD.findall(text)


def count_words(text: str) -> Counter[str]:
    """Of `words_in`, and several times as quick for a whole file."""
    counts = Counter(text.translate(_TO_SPACES).split())
    for run in [run for run in counts if not (run.isascii() and run.isidentifier())]:
        counts.update(words_in(run) * counts.pop(run))
    return counts


def stems_in(text: str) -> frozenset[str]:
    """Of prose or code alike: `maxRetries` and "the max retry" give the same."""
    return frozenset().union(*map(stems_of, words_in(text)))


@lru_cache(maxsize=1 << 16)
def stems_of(word: str) -> frozenset[str]:
    parts = (part for part in parts_of(word) if len(part) > 1 and part not in STOP_WORDS)
    return frozenset(stem(IRREGULAR.get(part, part)) for part in parts)


def numbers_in(text: str) -> list[str]:
    """One spelling for each value: `30_000`, "30,000" and `30000.0` all give 30000. A version stays as it is."""
    numbers = []
    for whole, decimals, bare_fraction in _NUMBER.findall(text):
        written = re.sub("[,_]", "", whole) + decimals + bare_fraction
        if written.count(".") > 1 or len(written) > _LONGEST_NUMBER:
            numbers.append(written)
        else:
            numbers.append(f"{Decimal(written).normalize():f}")
    return numbers
