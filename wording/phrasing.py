"""What a claim says, as far as its words show: tokens, numbers, names, negations and grammar."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

from moorline.wording import lexicon
from moorline.wording.lexicon import MULTIPLIERS, NUMBERS
from moorline.wording.terms import STOP_WORDS, is_unspaced, stem, term_keys, words

_CODE_SHAPE = re.compile(r"[_./#:]|[a-z][A-Z]|[A-Z]{2}|\d")
_QUOTED = re.compile(r"`([^`\n]{1,200})`|\"([^\"\n]{1,200})\"|(?<!\w)'([^'\n]{1,200})'(?!\w)|\b(\w+)\(")
_CAPITALISED = re.compile(r"(?<=[\w,] )[A-Z][a-z]+\b")
_SIGNS = re.compile(
    r"[<>!=]=+|(?<![-=])[<>]|[≤≥≠←→%$€£÷?¿]|&&|\|\||\+\+?|(?<![\w-])-(?=\d)|(?<![\w-])--?[A-Za-z][\w-]*|(?<=[A-Z])#"
    r"|^[*/^&|~=]+$"
)
_IDENTIFIER = re.compile(r"[_/\\@~*^&|=\[]|[.!#:$]\w|[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}")
_LONE_CAPITAL = re.compile(r"(?<=\w )(?!A [A-Z])[A-HJ-Z]\b(?![-'])")
_ORDERED_OPERATORS = frozenset(["-", "/", "%", "<", ">", "<=", ">=", "->"])
_OPERATION = re.compile(r"\b(\w+) ([-/%<>=]+) (?=(\w+))")
_UNIT = re.compile(r"\d ?([kmgtp]i?b(?:ps)?|[a-z]|m[swv])\b", re.IGNORECASE)
_PUNCTUATION = "\"'`“”\u2018\u2019()*,;…"
_THOUSANDS = re.compile(r"(?<=\d)[,_](?=\d{3}\b)")
_QUANTITY = re.compile(r"(\d+(?:\.\d+)?)([a-z]{0,3})", re.IGNORECASE)
# How far before a participle its auxiliary is looked for.
_AUXILIARY_REACH = 3
_NUMBER_WORDS = frozenset(NUMBERS | MULTIPLIERS)


class Wording:
    def __init__(self, text: str) -> None:
        self.text = text
        # Capitals throughout would make every word look like code.
        self._prose = text.lower() if text.isupper() else text
        self.is_latin = text.isascii() or len(text.encode("utf-8", "replace")) < 1.3 * len(text)

    @cached_property
    def terms(self) -> frozenset[int]:
        return frozenset(term_keys(self.text))

    @cached_property
    def tokens(self) -> list[str]:
        """Stems, identifiers and numbers in order, with every negation as "not"."""
        prose = self._prose
        for phrase, word in lexicon.PHRASES.items():
            prose = prose.replace(f" {phrase} ", f" {word} ")
        found = list(chain.from_iterable(map(_tokens_in, prose.split())))
        return found if _NUMBER_WORDS.isdisjoint(found) else list(_with_numbers(found))

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        return frozenset(self.tokens)

    @cached_property
    def exact(self) -> "Exact":
        numbers = sorted(token for token in self.tokens if token[0].isdigit())
        signs = sorted(chain.from_iterable(map(_signs_in, self.text.split())))
        return Exact(numbers, self.tokens.count("not"), signs, self.vocabulary & lexicon.RESTRICTIONS)

    @cached_property
    def quoted(self) -> list[str]:
        has_marks = any(map(self.text.__contains__, "`\"'("))
        return list(map("".join, _QUOTED.findall(self.text))) if has_marks else []

    @cached_property
    def _capitalised(self) -> list[str]:
        return _CAPITALISED.findall(self.text)

    @cached_property
    def names(self) -> frozenset[str]:
        """The tokens that are code or proper names."""
        marked = " ".join([*self.quoted, *self._capitalised])
        named = chain(*map(_tokens_in, marked.split()), *map(_code_in, self._prose.split()))
        return self.vocabulary.intersection(named) - lexicon.FILLERS

    @cached_property
    def written(self) -> list[str]:
        return list(chain.from_iterable(map(written_in, self.text.split())))

    @cached_property
    def grammar(self) -> "Grammar":
        return _grammar(" ".join(self.written).casefold().split())

    @cached_property
    def spelling(self) -> "Spelling":
        pieces = self.text.split()
        identifiers = [*chain.from_iterable(map(_identifiers_in, pieces)), *_LONE_CAPITAL.findall(self.text)]
        operations = set() if _ORDERED_OPERATORS.isdisjoint(pieces) else set(_OPERATION.findall(self.text))
        proper = {name.lower() for name in self._capitalised}
        return Spelling(self.quoted, identifiers, proper, set(_UNIT.findall(self.text)), operations)


class Spelling(NamedTuple):
    quoted: list[str]
    identifiers: list[str]
    proper: set[str]
    units: set[str]
    operations: set[tuple[str, ...]]


class Grammar(NamedTuple):
    moods: list[str]
    # Some are adjectives, as in "failed jobs", but then both claims have them.
    pasts: list[str]
    # "Has chosen" can restate either tense.
    perfects: int


class Exact(NamedTuple):
    numbers: list[str]
    negations: int
    signs: list[str]
    restrictions: frozenset[str]


def _grammar(said: list[str]) -> Grammar:
    moods = ["?"] if said and said[0] in lexicon.QUESTION_OPENERS else []
    pasts, perfects = [], 0
    for at, (word, following) in enumerate(pairwise([*said, ""])):
        if mood := _mood(word, following):
            moods.append(mood)
        if word in lexicon.PAST_AUXILIARIES:
            pasts.append("was")
        elif _looks_past(word):
            before = said[max(at - _AUXILIARY_REACH, 0) : at]
            perfects += not lexicon.FORMS_OF_HAVE.isdisjoint(before)
            if lexicon.AUXILIARIES.isdisjoint(before) and word not in lexicon.PARTICIPLES:
                pasts += _tokens_in(word)[-1:]
    return Grammar(sorted(moods), pasts, perfects)


def _mood(word: str, following: str) -> str | None:
    if word in lexicon.MOODS:
        return lexicon.MOODS[word]
    if following == "to" and word in lexicon.FORMS_OF_HAVE:
        return "must"
    return "will" if word.endswith("'ll") else None


def _looks_past(word: str) -> bool:
    """Not "red" or "need"."""
    return word in lexicon.IRREGULAR_VERBS or (len(word) > 3 and word.endswith("ed") and not word.endswith("eed"))


def _is_code(word: str) -> bool:
    return _CODE_SHAPE.search(word) is not None and not _QUANTITY.fullmatch(word)


@lru_cache(maxsize=1 << 16)
def _tokens_in(piece: str) -> tuple[str, ...]:
    return tuple(token for word in words(_THOUSANDS.sub("", piece)) for token in _tokens_of(word))


@lru_cache(maxsize=1 << 16)
def _signs_in(piece: str) -> tuple[str, ...]:
    return tuple(_SIGNS.findall(piece))


@lru_cache(maxsize=1 << 16)
def _code_in(piece: str) -> tuple[str, ...]:
    return tuple(word.casefold().removesuffix("'s") for word in words(piece) if _is_code(word))


@lru_cache(maxsize=1 << 16)
def written_in(piece: str) -> tuple[str, ...]:
    return tuple(word.removesuffix("'s") for word in words(piece))


@lru_cache(maxsize=1 << 16)
def _identifiers_in(piece: str) -> tuple[str, ...]:
    bare = piece.lstrip(_PUNCTUATION).rstrip(_PUNCTUATION + ".:!?")
    bare = bare.replace("\u2019", "'").removesuffix("'s").rstrip(_PUNCTUATION)
    return (bare,) if _IDENTIFIER.search(bare) and not bare[0].isdigit() else ()


def _tokens_of(word: str) -> tuple[str, ...]:
    lower = word.casefold().removesuffix("'s")
    if is_unspaced(word):
        return tuple("not" if character in lexicon.NEGATIONS else character for character in word)
    if quantity := _QUANTITY.fullmatch(lower):
        return tuple(filter(None, quantity.groups()))
    if lower in lexicon.NEGATIONS or lower.endswith("n't"):
        return ("not",)
    if _is_code(word):
        return (lower,)
    if "-" in word:
        return tuple(token for part in word.split("-") for token in _tokens_of(part))
    if lower in STOP_WORDS or lower in _NUMBER_WORDS:
        return (lower,)
    return (stem(lexicon.IRREGULAR.get(lower, lower)),)


def _with_numbers(tokens: list[str]) -> Iterator[str]:
    """Turns "two hundred fifty" into "250"."""
    total: int | None = None
    for token in _with_once_as_after(tokens):
        if token in MULTIPLIERS and (total or 1) < MULTIPLIERS[token]:
            total = (total or 1) * MULTIPLIERS[token]
            continue
        value = NUMBERS.get(token)
        if total is not None and value is not None and _has_room_for(total, value):
            total += value
            continue
        if total is not None:
            yield str(total)
        total = value
        if value is None:
            yield token
    if total is not None:
        yield str(total)


def _with_once_as_after(tokens: list[str]) -> Iterator[str]:
    """In "once the lock is free", it is no number."""
    for token, following in pairwise([*tokens, ""]):
        yield "after" if token == "once" and following in lexicon.CLAUSE_OPENERS else token


def _has_room_for(total: int, value: int) -> bool:
    """Whether the value continues the number, as in "twenty one", rather than starting another, as in "ten one"."""
    place = 10 if value < 10 else 100
    return total >= 20 and total % place == 0
