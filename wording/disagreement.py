"""Whether two claims that look alike say the same. An embedding hardly notices "3" for "8", so the words decide."""

from collections.abc import Callable, Mapping
from itertools import chain, pairwise

from moorline.wording import lexicon
from moorline.wording.lexicon import CHOICES, SENSES
from moorline.wording.order import in_same_order
from moorline.wording.phrasing import Wording, written_in
from moorline.wording.terms import STOP_WORDS, stem

# How far from the word between them two roles are looked for.
_ROLE_REACH = 4


def overlap(one: Wording, other: Wording) -> float:
    """The Dice coefficient of their terms."""
    total = len(one.terms) + len(other.terms)
    return 2 * len(one.terms & other.terms) / total if total else float(one.text == other.text)


def are_labels(extra: set[str], wording: Wording) -> bool:
    """Whether these words only say what sort of thing a name before them is."""
    if not extra or not extra <= lexicon.LABELS:
        return not extra
    return extra <= {word for name, word in pairwise(wording.tokens) if name in wording.names}


def substance(one: Wording, other: Wording) -> int:
    """How many words of substance they have between them. An identifier is one word, though several terms."""
    return len((one.vocabulary | other.vocabulary) - STOP_WORDS)


def disagree(one: Wording, other: Wording) -> bool:
    if one.text == other.text:
        return False
    return _differ_in_facts(one, other) or _differ_in_words(one, other) or _differ_in_form(one, other)


def _differ_in_facts(one: Wording, other: Wording) -> bool:
    """In numbers, signs, names or what they negate."""
    if one.exact != other.exact or not (one.names <= other.vocabulary and other.names <= one.vocabulary):
        return True
    return bool(one.exact.negations) and _negate_apart(one, other)


def _differ_in_words(one: Wording, other: Wording) -> bool:
    ours, theirs = one.vocabulary - other.vocabulary, other.vocabulary - one.vocabulary
    return bool(ours or theirs) and (_opposed(ours, theirs) or _reworded_unsafely(one, other))


def _differ_in_form(one: Wording, other: Wording) -> bool:
    """The same words can say something else by their order, grammar or spelling."""
    if _swapped(one.tokens, other.tokens) or _tied_apart(one, other):
        return True
    return _recast(one, other) or _respelled(one, other) or not in_same_order(one, other)


def unshared(one: Wording, other: Wording) -> tuple[set[str], set[str]]:
    """The words of substance that each has, and for which the other has not even a synonym."""
    ours, theirs = one.vocabulary - other.vocabulary, other.vocabulary - one.vocabulary
    return _unmatched(ours, theirs), _unmatched(theirs, ours)


def _unmatched(ours: frozenset[str], theirs: frozenset[str]) -> set[str]:
    own = ours - STOP_WORDS - lexicon.FILLERS
    senses = {sense for token in theirs for sense in SENSES.get(token, ())} if own else set()
    return {token for token in own if senses.isdisjoint(SENSES.get(token, ()))}


def _recast(one: Wording, other: Wording) -> bool:
    """Whether the mood or the tense differs. "We chose" and "was chosen" have one past each."""
    ours, theirs = one.grammar, other.grammar
    if ours.moods != theirs.moods:
        return True
    if ours.pasts == theirs.pasts:
        return False
    # A verb that only one of them has is an added word, not a changed tense.
    added = set.union(*unshared(one, other))
    mine, yours = (sum(past not in added for past in each.pasts) for each in (ours, theirs))
    return mine > yours + theirs.perfects or yours > mine + ours.perfects


def _negate_apart(one: Wording, other: Wording) -> bool:
    """Whether their negations fall on different words. In "so POST is not", only the word before can tell."""
    ours, theirs = _negated(one.tokens), _negated(other.tokens)
    if "" in ours ^ theirs:
        ours, theirs = _negated(one.tokens[::-1]), _negated(other.tokens[::-1])
    return ours.isdisjoint(theirs)


def _negated(tokens: list[str]) -> set[object]:
    """The first word of substance after each negation, or what it can mean."""
    return _meanings(_tied(tokens, {"not": "not"}, 1).get("not", set()))


def _tied_apart(one: Wording, other: Wording) -> bool:
    """Whether they differ in a condition, in which clause is the reason, or as "to the client" from "from" it."""
    ours, theirs = (_tied(each.tokens, lexicon.CLAUSE_TIES, 2) for each in (one, other))
    # Other words may stand for a missing tie, as "the next time" does for "when".
    if (ours.keys() ^ theirs.keys()) - {"because"} and not any(unshared(one, other)):
        return True
    if any(_meanings(ours[tie]).isdisjoint(_meanings(theirs[tie])) for tie in ours.keys() & theirs.keys()):
        return True
    ours, theirs = (_tied(each.tokens, lexicon.NOUN_TIES, 1) for each in (one, other))
    lost = {noun for tie, nouns in ours.items() for noun in nouns - theirs.get(tie, set())}
    return any(noun in lost for tie, nouns in theirs.items() for noun in nouns - ours.get(tie, set()))


def _tied(tokens: list[str], ties: Mapping[str, str], most: int) -> dict[str, set[str]]:
    """For each kind of tie, the first `most` words of substance that follow it."""
    found: dict[str, set[str]] = {}
    for at, token in enumerate(tokens):
        if token in ties:
            following = [each for each in tokens[at + 1 : at + 1 + _ROLE_REACH] if each not in STOP_WORDS]
            found.setdefault(ties[token], set()).update(following[:most] or [""])
    return found


def _meanings(tokens: set[str]) -> set[object]:
    return {*tokens, *(sense for token in tokens for sense in SENSES.get(token, ()))}


def _respelled(one: Wording, other: Wording) -> bool:
    """Whether code or a unit differs in what the tokens leave out: case, endings, punctuation and operand order."""
    ours, theirs = one.spelling, other.spelling
    if any(operation[::-1] in theirs.operations for operation in ours.operations - theirs.operations):
        return True
    if not (_spells(other.text, ours.quoted, str) and _spells(one.text, theirs.quoted, str)):
        return True
    # Payment and Payments may be two classes.
    if not {*map(stem, ours.proper - theirs.proper)}.isdisjoint(map(stem, theirs.proper - ours.proper)):
        return True
    case: Callable[[str], str] = str.lower if _recased(one, other) or _recased(other, one) else str
    if _has_recased_unit(ours.units, theirs.units, case) or _has_recased_unit(theirs.units, ours.units, case):
        return True
    return not (_spells(other.text, ours.identifiers, case) and _spells(one.text, theirs.identifiers, case))


def _has_recased_unit(ours: set[str], theirs: set[str], case: Callable[[str], str]) -> bool:
    """As with Mb and MB."""
    return any(case(unit) != case(each) and unit.lower() == each.lower() for unit in ours - theirs for each in theirs)


def _recased(one: Wording, other: Wording) -> bool:
    """Whether the whole of the first was put in one case, so that its case says nothing of its identifiers."""
    if one.text.isupper():
        return not other.text.isupper()
    return one.text.islower() and any(word.istitle() for word in other.written[:1])


def _spells(text: str, code: list[str], case: Callable[[str], str]) -> bool:
    if not code:
        return True
    pieces = case(text).split()
    written, unspaced = set(chain.from_iterable(map(written_in, pieces))), "".join(pieces)
    return all(
        "".join(each).removesuffix("()") in unspaced and all(written.issuperset(written_in(part)) for part in each)
        for each in map(str.split, map(case, code))
    )


def _opposed(ours: frozenset[str], theirs: frozenset[str]) -> bool:
    for first, second in ((ours, theirs), (theirs, ours)):
        if any(prefix + token in second for token in first if len(token) > 2 for prefix in lexicon.NEGATING_PREFIXES):
            return True
    mine, yours = ({choice for token in side for choice in CHOICES.get(token, ())} for side in (ours, theirs))
    return not {row for row, _ in mine - yours}.isdisjoint(row for row, _ in yours - mine)


def _reworded_unsafely(one: Wording, other: Wording) -> bool:
    """A qualifier added ("almost"), or one thing put in the place of another: "in redis", "in memcached"."""
    ours, theirs = unshared(one, other)
    if not lexicon.QUALIFIERS.isdisjoint(ours | theirs):
        return True
    if "then" in one.vocabulary ^ other.vocabulary and (ours or theirs):
        # Another word may have taken its place, as "meanwhile" does.
        return True
    if not (one.is_latin and other.is_latin) or STOP_WORDS.isdisjoint(one.vocabulary | other.vocabulary):
        # Probably not English, so any word may be a negation or a number.
        return bool(ours or theirs)
    if not ours or not theirs or len(ours) + len(theirs) > 4:
        return False
    return _frame(one, ours) == _frame(other, theirs)


def _frame(wording: Wording, own: set[str]) -> list[str]:
    """The words of substance that surround a claim's own words."""
    return [token for token in wording.tokens if token not in own and token not in STOP_WORDS]


def _swapped(one: list[str], other: list[str]) -> bool:
    """Whether two words trade sides round a third, as in "A calls B" and "B calls A"."""
    if one == other:
        return False
    theirs = _sides(other)
    for pivot, (before, after) in _sides(one).items():
        if pivot in theirs:
            their_before, their_after = theirs[pivot]
            if (before - after) & (their_after - their_before) and (after - before) & (their_before - their_after):
                return True
    return False


def _sides(tokens: list[str]) -> dict[str, tuple[set[str], set[str]]]:
    """The words of substance just before and after each word. The passive voice exchanges them."""
    found: dict[str, tuple[set[str], set[str]]] = {}
    for at, pivot in enumerate(tokens):
        if pivot not in STOP_WORDS or pivot in lexicon.PREPOSITIONS:
            near = (reversed(tokens[max(at - _ROLE_REACH, 0) : at]), tokens[at + 1 : at + 1 + _ROLE_REACH])
            sides = [set(side) - STOP_WORDS for side in near]
            following = tokens[at + 1] if at + 1 < len(tokens) else ""
            if following == "by":
                sides.reverse()
            elif following in lexicon.PREPOSITIONS and not lexicon.FORMS_OF_BE.isdisjoint(tokens[max(at - 2, 0) : at]):
                # "X is stored in Y" may or may not be "Y stores X", so it is compared only with its like.
                pivot = f"is {pivot}"
            for kept, side in zip(found.setdefault(pivot, (set(), set())), sides, strict=True):
                kept |= side
    return found
