"""Text to search terms. Changing what this yields needs a new snapshot FORMAT."""

import re
import threading
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, pairwise

import Stemmer

from moorline.base.keys import key_of

# Scripts written without spaces (Thai, Lao, Myanmar, Khmer, kana, Han), and Hangul, whose particles join the word.
_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U000323af"
)
_ACCENTS = "[\u0300-\u036f\u0591-\u05bd\u064b-\u065f\ufe00-\ufe0f]"
# Indic vowel signs are not `\w`.
_LETTER = "[\\w\u0900-\u0963\u0966-\u0dff]"
_ASCII_WORD = re.compile(r"\w+(?:(?:[-./#']|::)\w+)*", re.ASCII)
_ONLY_NAMES = {code: " " for code in range(128) if not re.match(r"\w", chr(code))}
_CASE_CHANGE = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_JOINT = re.compile(r"[-./#:]+")

STOP_WORDS = frozenset(
    re.findall(
        r"\S+",
        """a about am an and any are as at be because been being but by can could did do does doing for from had has
        have having he her here him his how i if in into is it its just may me might must my no nor not of on onto or
        our shall she should so some such than that the their them then there these they this those to too us very was
        we were what when where whether which while who whom whose why will with would you your
        aren't can't cannot didn't doesn't don't i'd i'm i've isn't wasn't we're won't""",
    )
)

_stemmer = Stemmer.Stemmer("english", 0)
_stemming = threading.Lock()


def words(text: str) -> list[str]:
    """Words as written, with identifiers and paths in one piece, less accents and compatibility forms."""
    if text.isascii():
        return _ASCII_WORD.findall(text)
    plain = unicodedata.normalize("NFC", re.sub(_ACCENTS, "", unicodedata.normalize("NFKD", text)))
    # These patterns take milliseconds to compile, which an ASCII query is spared.
    spaced = re.sub(f"[{_UNSPACED}]+", r" \g<0> ", plain.replace("’", "'"))
    return re.findall(f"[{_UNSPACED}]+|{_LETTER}+(?:(?:[-./#']|::){_LETTER}+)*", spaced)


def terms(text: str) -> list[str]:
    return [term for word in words(text) for term in terms_of(word)]


def identifiers(text: str) -> set[str]:
    """The names of several words, in snake or camel case. One word alone may be a keyword or prose."""
    return set(filter(_is_identifier, set(text.translate(_ONLY_NAMES).split())))


@lru_cache(maxsize=1 << 16)
def _is_identifier(name: str) -> bool:
    return name.isascii() and not name[0].isdigit() and len(parts_of(name)) > 1


def term_keys(text: str) -> Iterator[int]:
    """The hash of each term. Cached by what lies between spaces, which makes indexing several times faster."""
    return chain.from_iterable(map(_keys_of, text.split()))


@lru_cache(maxsize=1 << 16)
def _keys_of(piece: str) -> tuple[int, ...]:
    return tuple(map(key_of, terms(piece)))


@lru_cache(maxsize=1 << 14)
def terms_of(word: str) -> tuple[str, ...]:
    """`net/retryCount` gives net, retri, count, retrycount and netretrycount."""
    if is_unspaced(word):
        return (*word, *(first + second for first, second in pairwise(word)))
    found: list[str] = []
    names = _JOINT.split(word)
    for name in names:
        parts = parts_of(name)
        found += [stem(part) for part in parts if part not in STOP_WORDS]
        if len(parts) > 2:
            # A change of case also splits what is one word elsewhere, as in OAuth2Client and GraphQLError.
            found += [stem(first + second) for first, second in pairwise(parts)]
        if len(parts) > 1:
            found.append(stem("".join(parts)))
    if len(names) > 1:
        # 1.5 is not 15.
        found.append(word if word[0].isdigit() else stem("".join(names).replace("_", "").casefold()))
    return tuple(found)


def parts_of(name: str) -> list[str]:
    return [part.removesuffix("'s") for part in _CASE_CHANGE.sub("_", name).casefold().split("_") if part]


def is_unspaced(word: str) -> bool:
    return not word.isascii() and re.match(f"[{_UNSPACED}]", word) is not None


@lru_cache(maxsize=1 << 15)
def stem(word: str) -> str:
    with _stemming:
        return str(_stemmer.stemWord(word))
