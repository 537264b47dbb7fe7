"""Cuts the tokens of a file, namespace or class into declarations."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from moorline.grammars.c.declarators import ATTRIBUTES, TAGS, TYPES, looks_like_macro
from moorline.grammars.c.tokens import COMMENT, Tokens, is_word

_ACCESS = frozenset(b"public protected private signals Q_SIGNALS".split())
_COMMENT = re.compile(COMMENT, re.DOTALL)
_BLANK_LINE = re.compile(rb"\n[ \t]*\n")
_MARKER = re.compile(rb"(?:_|^)(?:BEGIN|END|PUSH|POP)(?:_|$)|^Q_(?:OBJECT|GADGET|PROPERTY|DISABLE_|DECLARE_)").search
_NEVER_IN_ANGLES = frozenset((b";", b"}", b")", b"]", b""))
_STARTERS = TYPES | {b"static", b"extern", b"typedef"}
_LONGEST_ANGLES = 400
_MOST_MACROS = 32


class Kind(Enum):
    DECLARATION = auto()
    FUNCTION = auto()
    NAMESPACE = auto()
    ACCESS = auto()
    MACROS = auto()
    UNFINISHED = auto()


class Record(NamedTuple):
    """A class, struct, union or enum with a body, by places among the statement's items."""

    name: tuple[bytes, ...]
    keyword: int
    body: int


class Statement(NamedTuple):
    kind: Kind
    start: int
    stop: int
    # The tokens outside brackets. An opener stands for its whole group; the body of a `requires` is left out.
    items: list[int]
    record: Record | None = None


def statements(tokens: Tokens, at: int, stop: int) -> Iterator[Statement]:
    while at < stop:
        if tokens.texts[at][:1] == b"#" or tokens.texts[at] == b"}":
            at = tokens.disabled.get(at, at) + 1
        else:
            found = _statement(tokens, at, stop)
            at = found.stop
            yield found


def _statement(tokens: Tokens, start: int, stop: int) -> Statement:
    texts, at = tokens.texts, start
    draft = _Draft(tokens, start, stop)
    while at < stop and texts[at] != b"}":
        if finished := draft.ended_by(at):
            return finished
        if texts[at][:1] == b"#":
            at = tokens.disabled.get(at, at) + 1
            continue
        draft.add(at)
        if texts[at] == b"{" and (finished := draft.ended_by_body(at)):
            return finished
        at = _after_angles(tokens, at) if texts[at] == b"<" else tokens.after(at)
    return draft.cut_off(min(at, stop))


class _Draft:
    """A statement whose end has not been found yet."""

    def __init__(self, tokens: Tokens, start: int, stop: int) -> None:
        self._tokens = tokens
        self._texts = tokens.texts
        self._start = start
        self._stop = stop
        self._items: list[int] = []
        self._record: Record | None = None
        self._is_assigned = False
        self._is_only_macros = True

    def add(self, at: int) -> None:
        text = self._texts[at]
        if self._is_only_macros:
            self._is_only_macros = bool(looks_like_macro(text) or (text == b"(" and self._items))
        if text == b"=" and self._texts[at - 1] != b"operator":
            self._is_assigned = True
        self._items.append(at)

    def ended_by(self, at: int) -> Statement | None:
        """The statement, if this token is its last or starts the next."""
        text = self._texts[at]
        if text == b";":
            return Statement(Kind.DECLARATION, self._start, at + 1, self._items, self._record)
        if self._is_only_macros and self._items and _stands_apart(self._tokens, self._items, at):
            return Statement(Kind.MACROS, self._start, at, self._items)
        if text == b":" and (label := self._access_label(at)):
            return Statement(Kind.ACCESS, self._start, at + 1, label)
        if self._is_assigned and text in _STARTERS and _ends_value(self._texts[at - 1]):
            return Statement(Kind.UNFINISHED, self._start, at, self._items, self._record)
        return None

    def ended_by_body(self, brace: int) -> Statement | None:
        """The statement, if this brace opens a function's or a namespace's body."""
        if self._is_assigned or self._record:
            return None
        words = [self._texts[item] for item in self._items]
        if self._texts[brace - 1] in (b"requires", b")") and _opens_requirements(words):
            self._items.pop()
            return None
        self._record = _record(words)
        kind = None if self._record else _block(words, self._texts[self._tokens.after(brace)])
        if kind is None:
            return None
        return Statement(kind, self._start, _after_body(self._tokens, brace, self._stop), self._items)

    def cut_off(self, at: int) -> Statement:
        """The statement, given that its container ends here."""
        items, texts = self._items, self._texts
        is_call = len(items) > 1 and texts[items[1]] == texts[items[-1]] == b"("
        kind = Kind.MACROS if self._is_only_macros or is_call else Kind.UNFINISHED
        return Statement(kind, self._start, at, items, self._record)

    def _access_label(self, colon: int) -> list[int]:
        # In C, `unsigned private : 1` is a bit-field.
        if self._texts[colon + 1].isdigit():
            return []
        return [item for item in self._items[-2:] if self._texts[item] in _ACCESS]


def _ends_value(text: bytes) -> bool:
    return text[-1:].isdigit() or text[-1:] in b'"}'


def _stands_apart(tokens: Tokens, items: list[int], at: int) -> bool:
    """Whether the macros before this token are a statement of their own, though they lack a semicolon."""
    text = tokens.texts[at]
    if text in (b"(", b"{", b"=", b":") or tokens.texts[items[0]] in ATTRIBUTES:
        return False
    if text[:1] == b"#" or len(items) > _MOST_MACROS or (_MARKER(tokens.texts[items[0]]) and is_word(text)):
        return True
    between = tokens.source[tokens.end(at - 1) : tokens.starts[at]]
    return bool(_BLANK_LINE.search(_COMMENT.sub(b"//", between)))


def _after_angles(tokens: Tokens, opener: int) -> int:
    texts = tokens.texts
    if texts[opener - 1] == b"operator" or not is_word(texts[opener - 1]):
        return opener + 1
    at, depth = opener, 0
    for _ in range(_LONGEST_ANGLES):
        text = texts[at]
        if text in _NEVER_IN_ANGLES or (text == b"=" and texts[opener - 1] != b"template"):
            break
        depth += (text == b"<" and bool(is_word(texts[at - 1]))) - (text == b">")
        at = tokens.after(at)
        if not depth:
            return at
    return opener + 1


def _after_body(tokens: Tokens, opener: int, stop: int) -> int:
    if opener not in tokens.closers:
        return stop
    at = tokens.after(opener)
    while tokens.texts[at : at + 2] == [b"catch", b"("] and tokens.texts[tokens.after(at + 1)] == b"{":
        at = tokens.after(tokens.after(at + 1))
    return min(at, stop)


def _block(words: list[bytes], following: bytes) -> Kind | None:
    """What the brace that ends these words opens. None for an initialiser."""
    if _opens_namespace(words):
        return Kind.NAMESPACE
    callees = [before for before, word in pairwise(words) if word == b"("]
    has_parameters = any(callee not in ATTRIBUTES and not callee.endswith(b"GUARDED_BY") for callee in callees)
    if has_parameters:
        is_initialiser = _initialises_member(words, following)
    else:
        is_initialiser = following in (b";", b",") and len(words) > 2
    return None if is_initialiser else Kind.FUNCTION


def _opens_namespace(words: list[bytes]) -> bool:
    if words[-3:-2] == [b"extern"] and words[-2][:1] == b'"':
        return True
    return b"namespace" in words and words[words.index(b"namespace") + 1] not in (b"(", b"*")


def _initialises_member(words: list[bytes], following: bytes) -> bool:
    """As the first brace of `Point() : x{0}, y{0} {}` does."""
    is_continued = following in (b",", b"{", b"...") or following[:1] == b"#"
    return b":" in words and words[-2] not in (b"(", b"{", b"...") and is_continued


def _opens_requirements(words: list[bytes]) -> bool:
    """Whether the last brace belongs to a `requires` expression, which is always within a `requires` clause."""
    head = words[:-2] if words[-2:-1] == [b"("] else words[:-1]
    return head[-1:] == [b"requires"] and b"requires" in head[:-1]


def _record(words: list[bytes]) -> Record | None:
    keyword = next((at for at in reversed(range(len(words))) if words[at] in TAGS), None)
    if keyword is None or b"->" in words[:keyword]:
        return None
    bases = words.index(b":", keyword) if b":" in words[keyword:] else -1
    names = _names_in_head(words[keyword + 1 : bases])
    if names is None:
        return None
    if keyword and words[keyword - 1] == b"enum":
        keyword -= 1
    return Record(_likeliest(names), keyword, len(words) - 1)


def _names_in_head(head: list[bytes]) -> list[list[bytes]] | None:
    """The qualified names between `struct` and its bases or body. None if no record's head reads so."""
    names: list[list[bytes]] = []
    before = b""
    for word in head:
        if word == b"(":
            if not _takes_arguments_in_head(before, len(names), head[-1]):
                return None
            names = names[:-1]
        elif not is_word(word):
            if word not in (b"::", b"<", b"["):
                return None
        elif before == b"::" and names:
            names[-1].append(word)
        elif word != b"final" or not names:
            names.append([word])
        before = word
    return names


def _takes_arguments_in_head(callee: bytes, names_so_far: int, last: bytes) -> bool:
    """Whether it is an attribute or a macro. `struct point MAKE(int x) {` is a function."""
    is_macro = looks_like_macro(callee) and (names_so_far < 2 or is_word(last))
    return bool(is_macro) or callee in ATTRIBUTES


def _likeliest(names: list[list[bytes]]) -> tuple[bytes, ...]:
    plain = [name for name in names if not looks_like_macro(name[-1])] or names
    return tuple(plain[-1]) if plain else ()
