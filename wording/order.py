"""Whether two claims put their words in the same order.

Order carries steps, precedence and direction, and no list of the words that signal them is complete. So any change of
order counts, but for those that English makes freely: a phrase put first, the passive voice, "to B from A".
"""

from collections.abc import Iterator
from itertools import product

from moorline.wording import lexicon
from moorline.wording.phrasing import Wording
from moorline.wording.terms import STOP_WORDS

# A phrase that is put first and has no comma after it is at most this long.
_LONGEST_OPENING = 3
_PHRASE_ENDS = lexicon.PHRASE_OPENERS | {"and", "or", "then"}


def in_same_order(one: Wording, other: Wording) -> bool:
    """Of the words that they share, counting a synonym as the word that it stands in for."""
    small = _small_words_that_count(one) | _small_words_that_count(other)
    ours = {word: word for word in one.vocabulary & other.vocabulary if _has_a_place(word) or word in small}
    theirs = dict(ours)
    for word, synonym in _synonyms(one, other):
        ours[word] = theirs[synonym] = min(word, synonym)
    readings = product(_arrangements(one, ours), _arrangements(other, theirs))
    return any(_is_within(first, second) or _is_within(second, first) for first, second in readings)


def _has_a_place(word: str) -> bool:
    return word == "not" or word not in STOP_WORDS


def _small_words_that_count(wording: Wording) -> set[str]:
    """The one that opens a phrase put first, and the A of "plan A"."""
    opener = lexicon.PHRASE_OPENERS.intersection(wording.tokens[:1])
    return {*opener, *(name.lower() for name in wording.spelling.identifiers if len(name) == 1)}


def _synonyms(one: Wording, other: Wording) -> Iterator[tuple[str, str]]:
    """Pairs of words that each has and the other lacks."""
    ours = sorted(filter(_has_a_place, one.vocabulary - other.vocabulary))
    theirs = sorted(filter(_has_a_place, other.vocabulary - one.vocabulary))
    for word, candidate in product(filter(lexicon.SENSES.get, ours), filter(lexicon.SENSES.get, theirs)):
        if lexicon.SENSES[word] & lexicon.SENSES[candidate]:
            yield word, candidate


def _arrangements(wording: Wording, shared: dict[str, str]) -> Iterator[list[str]]:
    """The shared words, in each order that says the same."""
    tokens = _source_first(wording.tokens)
    for cut in _openings(wording):
        opening, clause = tokens[:cut], tokens[cut:]
        for voiced in (clause, *_in_active_voice(clause)):
            yield [shared[word] for word in (*voiced, *opening) if word in shared]


def _openings(wording: Wording) -> list[int]:
    """Where a phrase that could as well come last may end: "On login, it is refreshed"."""
    if not wording.tokens or wording.tokens[0] not in lexicon.PHRASE_OPENERS:
        return [0]
    opening, comma, _ = wording.text.partition(", ")
    return [0, len(Wording(opening).tokens)] if comma else [0, *range(2, _LONGEST_OPENING + 1)]


def _in_active_voice(tokens: list[str]) -> Iterator[list[str]]:
    """Reads "A is stored in B" as "stores A in B" and as "B stores A", which "A is stored by B" also says."""
    be = next((at for at, word in enumerate(tokens) if word in lexicon.FORMS_OF_BE), None)
    if not be:
        return
    subject, verb, rest = tokens[:be], tokens[be + 1 : be + 2], tokens[be + 2 :]
    yield [*verb, *subject, *rest]
    if "by" in rest or rest[:1] == ["in"]:
        start = rest.index("by") if "by" in rest else 0
        end = _end_of_phrase(rest, start)
        yield [*rest[start:end], *verb, *subject, *rest[:start], *rest[end:]]


def _source_first(tokens: list[str]) -> list[str]:
    """Reads "to B from A" as "from A to B"."""
    if "to" not in tokens:
        return tokens
    start = tokens.index("to")
    middle = _end_of_phrase(tokens, start)
    if tokens[middle : middle + 1] != ["from"]:
        return tokens
    end = _end_of_phrase(tokens, middle)
    return [*tokens[:start], *tokens[middle:end], *tokens[start:middle], *tokens[end:]]


def _end_of_phrase(tokens: list[str], start: int) -> int:
    later = range(start + 1, len(tokens))
    return next((at for at in later if tokens[at] in _PHRASE_ENDS), len(tokens))


def _is_within(part: list[str], whole: list[str]) -> bool:
    """One may repeat a word where the other has "it"."""
    remaining = iter(whole)
    return all(word in remaining for word in part)
