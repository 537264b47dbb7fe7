"""Finds the name that a declarator declares, among types, attributes and macros that are never expanded."""

import re
from typing import NamedTuple

from moorline.grammars.c.tokens import Tokens, is_shouted, is_word

TAGS = frozenset(b"struct class union enum".split())
TYPES = frozenset(b"void char short int long float double signed unsigned bool _Bool auto".split())
QUALIFIERS = frozenset(
    b"const volatile static extern inline register typedef constexpr consteval constinit mutable thread_local "
    b"restrict __restrict __restrict__ __extension__ __inline __inline__".split()
)
# Followed by brackets that hold no parameters.
ATTRIBUTES = frozenset(
    b"__attribute__ __attribute __declspec alignas _Alignas _Atomic decltype typeof __typeof __typeof__ asm __asm "
    b"__asm__ noexcept throw requires explicit static_assert _Static_assert _Pragma __pragma sizeof".split()
)
POINTERS = frozenset((b"*", b"&", b"&&", b"^"))
_RESERVED = TYPES | QUALIFIERS | ATTRIBUTES | {b"struct", b"union", b"enum"}
_DEFINING = re.compile(rb"DEFINE|DECLARE|LIST_HEAD").search
_SCALAR = re.compile(rb"_t$|^[us]\d+$").search
looks_like_macro = re.compile(rb"_*[A-Z][A-Z0-9_]+$|__|_[A-Z]|\w*[A-Z]{2}_[A-Z]{2}").match


class Declarator(NamedTuple):
    name: tuple[bytes, ...]
    # Where the specifiers end, as a place among the items.
    place: int
    is_function: bool


class _Call(NamedTuple):
    """How much `name(` looks like a function. The fields are in order of weight, so the greatest is the likeliest."""

    is_plain: bool
    has_parameters: bool
    has_type: bool


def declarator(tokens: Tokens, items: list[int], owner: bytes = b"", *, typed: bool = False) -> Declarator | None:
    """`items` are the tokens outside brackets and template arguments, up to any initialiser.

    `owner` is the enclosing class. With `typed`, the type stands elsewhere, as for `b` in `int a, b`.
    """
    words = [tokens.texts[at] for at in items]
    if b"operator" in words and b"(" in words[(place := words.index(b"operator")) :]:
        return _operator(tokens, items, words, place)
    if b"->" in words:
        words = words[: words.index(b"->")]
    if b"(" not in words:
        return _variable(words, typed)
    return _nested(tokens, items, words) or _among_calls(tokens, items, words, owner, typed)


def _among_calls(tokens: Tokens, items: list[int], words: list[bytes], owner: bytes, typed: bool) -> Declarator | None:
    """Brackets may be a function's parameters, or the arguments of a macro that decorates or defines a variable."""
    callees = _callees(words)
    ranks = {at: _rank(tokens, items, words, at, owner) for at in callees if _is_name(words[at])}
    best = max(ranks, key=ranks.__getitem__, default=None)
    if best is not None and _is_function(ranks[best], words[best], typed):
        return _named(words, best, True)
    if found := _variable([b"" if at in callees else word for at, word in enumerate(words)], typed):
        return found
    if best is not None and _DEFINING(words[best]):
        return _defined_by_macro(tokens, items[best] + 1)
    return None


def _callees(words: list[bytes]) -> list[int]:
    """The place of the word before each `(`, passing over template arguments."""
    before = [at - 1 for at, word in enumerate(words) if word == b"(" and at]
    return [at - 1 if at and words[at] == b"<" else at for at in before]


def _is_function(call: _Call, name: bytes, typed: bool) -> bool:
    if call.is_plain and (call.has_type or typed):
        return True
    return call.has_parameters and call.has_type and not _DEFINING(name)


def _defined_by_macro(tokens: Tokens, opener: int) -> Declarator | None:
    """The `lock` of `DEFINE_MUTEX(lock)`."""
    names = [argument for argument in macro_arguments(tokens, opener) if argument and not _SCALAR(argument)]
    return Declarator((names[0],), 0, False) if names else None


def macro_arguments(tokens: Tokens, opener: int) -> list[bytes]:
    """Each argument that is one name, and an empty string for any other."""
    arguments = b" ".join(tokens.texts[opener + 1 : tokens.after(opener) - 1]).split(b" , ")
    return [argument if _is_name(argument) else b"" for argument in arguments]


def _is_name(word: bytes) -> bool:
    return word not in _RESERVED and bool(is_word(word))


def _rank(tokens: Tokens, items: list[int], words: list[bytes], at: int, owner: bytes) -> _Call:
    opener = items[words.index(b"(", at)]
    inside = tokens.texts[opener + 1 : min(tokens.after(opener) - 1, opener + 4)]
    parameters = not inside or inside[0] in _RESERVED
    if len(inside) > 1 and is_word(inside[0]):
        parameters |= bool(is_word(inside[1])) or inside[1] in POINTERS or inside[1] in (b"::", b"<")
    member = words[at] == owner or (at > 0 and words[at - 1] in (b"::", b"~"))
    has_type = any(word not in QUALIFIERS for word in words[:at])
    return _Call(member or not looks_like_macro(words[at]), parameters, has_type or words[at] == owner)


def _nested(tokens: Tokens, items: list[int], words: list[bytes]) -> Declarator | None:
    """A name in brackets, as in `int (*handler)(int)`."""
    for place in reversed(range(len(words) - 1)):
        if words[place] != b"(" or words[place + 1] not in (b"(", b"[") or tokens.texts[items[place + 1] + 1] == b"[":
            continue
        if place and words[place - 1] in ATTRIBUTES:
            continue
        inner, at = [], items[place] + 1
        while at < tokens.after(items[place]) - 1:
            inner.append(at)
            at = tokens.after(at)
        if found := declarator(tokens, inner, typed=True):
            # `int (Limits::max)()` is a function, bracketed to keep a macro of that name away.
            if len(inner) == 2 * len(found.name) - 1:
                return Declarator(found.name, place, True)
            return Declarator(found.name[-1:], place, found.is_function)
    return None


def _operator(tokens: Tokens, items: list[int], words: list[bytes], place: int) -> Declarator:
    first = items[place] + 1
    last = tokens.texts.index(b"(", first + (tokens.texts[first] == b"(" and b"(" in words[place + 2 :]))
    name = b"operator"
    for text in tokens.texts[first:last]:
        name += b" " + text if is_word(text) and name[-1:].isalnum() else text
    found = _named(words, place, True)
    return found._replace(name=(*found.name[:-1], name))


def _variable(words: list[bytes], typed: bool) -> Declarator | None:
    end = _array_bounds(words)
    place = _variable_name(words, end, typed)
    if place is None or any(word in TYPES or word in POINTERS for word in words[place:end]):
        return None
    found = _named(words, place, False)
    return found if typed or _follows_type(words, found, place) else None


def _array_bounds(words: list[bytes]) -> int:
    """Where they start, or else the end of the words."""
    for at in range(1, len(words)):
        if words[at] == b"[" and _is_name(words[at - 1]):
            return at
    return len(words)


def _variable_name(words: list[bytes], end: int, typed: bool) -> int | None:
    """The place of the last name that is no attribute."""
    places = [at for at in range(end) if _is_name(words[at])]
    while len(places) > 1 and _is_attribute(words, places[-2], places[-1], typed):
        places.pop()
    return places[-1] if places else None


def _is_attribute(words: list[bytes], previous: int, at: int, typed: bool) -> bool:
    if not looks_like_macro(words[at]) or not _ends_declarator(words, previous, typed):
        return False
    return not any(word in POINTERS or word in TYPES or word == b"::" for word in words[previous:at])


def _follows_type(words: list[bytes], found: Declarator, name: int) -> bool:
    """The name in `struct point;` is the type's own."""
    before = [word for word in words[: found.place] if word not in QUALIFIERS]
    if not before:
        return False
    is_tag = before[-1] in TAGS and found.place == name and before[-2:-1] != [b"struct"]
    return not is_tag


def _ends_declarator(words: list[bytes], at: int, typed: bool) -> bool:
    """Whether a type and then a name end here, so that what follows is an attribute like `__read_mostly`."""
    before = [word for word in words[:at] if word not in QUALIFIERS]
    if not before:
        return typed and not words[at].startswith(b"__")
    last = before[-1]
    if last in TAGS or last == b"::" or is_shouted(words[at]):
        return False
    # Without `template`, these may be names in C.
    if words[at] in (b"class", b"using", b"concept") and b"template" in before:
        return False
    return last in TYPES or last in POINTERS or not (looks_like_macro(words[at]) or is_shouted(last))


def _named(words: list[bytes], at: int, is_function: bool) -> Declarator:
    name = [words[at]]
    if at and words[at - 1] == b"~":
        name[0], at = b"~" + name[0], at - 1
    while at > 1 and words[at - 1] == b"::":
        outer = at - 3 if words[at - 2] == b"<" and at > 2 else at - 2
        if not _is_name(words[outer]):
            break
        name.insert(0, words[outer])
        at = outer
    for earlier in reversed(range(at)):
        if words[earlier] in POINTERS:
            at = earlier
        elif words[earlier] not in QUALIFIERS:
            break
    return Declarator(tuple(name), at, is_function)
