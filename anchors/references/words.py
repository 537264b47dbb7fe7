"""The names that a span uses and does not bind itself.

They are read from its canonical form, so two spans with one fingerprint use the same names, in any language.
"""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from moorline.anchors.parse.canonical import CLOSE, OPEN
from moorline.grammars import load
from moorline.grammars.references import Chain

_FUNCTION = re.compile(
    r"(?:function|method|constructor)_(?:definition|declaration|item|expression)"
    r"|arrow_function|lambda(?:_expression)?|closure_expression|func_literal|method"
)
_BINDER = re.compile(r"(?:(?:formal|simple|method|lambda|block)_)?parameters?|variable_declarator")
_PATTERN = re.compile(r"\w*pattern|tuple|list_splat|expression_list|variable_name")
# After one of these comes a type or a value, until the next comma.
_BEFORE_VALUE = frozenset((b"=", b":=", b":"))
_BEFORE_ITERABLE = frozenset((b"in", b"of"))
# These stand within a chain without ending it, as in `a!.b`, `a?.b` and `self::$b`.
_DECORATIONS = frozenset((b"!", b"?", b"$"))


class Words(NamedTuple):
    chains: list[Chain]
    # Members of locals and of results, whose owner has no name to look up.
    members: tuple[str, ...]


class _Traits(NamedTuple):
    """What a type of node does with the words in it."""

    is_function: bool
    binds: bool
    binds_first: bool
    is_pattern: bool
    has_member: bool
    is_labelled: bool
    is_text: bool
    is_arguments: bool


class _Frame:
    """A node that is being read."""

    __slots__ = ("bound", "children", "is_binding", "outer_locals", "traits")

    def __init__(self, traits: _Traits) -> None:
        self.traits = traits
        self.children = 0
        self.is_binding = traits.binds or traits.binds_first
        self.bound: list[str] = []
        self.outer_locals: set[str] | None = None


def words(language: str, tokens: Iterable[bytes], defined: Iterable[str] = ()) -> Words:
    """`defined` has the name of each definition in the span, which is no use of that name."""
    scanner = _Scanner(language)
    scanner.read(tokens)
    counts = Counter(map(tuple, scanner.chains))
    counts.subtract((name,) for name in defined)
    return Words([chain for chain, count in counts.items() if count > 0], tuple(sorted(scanner.members)))


class _Scanner:
    def __init__(self, language: str) -> None:
        self.chains: list[list[str]] = []
        self.members: set[str] = set()
        self._language = language
        self._table = load.rules(language).references
        self._frames = [_Frame(_traits(language, OPEN))]
        self._locals: set[str] = set()
        # The chain that a member would extend.
        self._chain: list[str] | None = None
        self._after_accessor = False

    def read(self, tokens: Iterable[bytes]) -> None:
        is_word = self._table.word.fullmatch
        for token in tokens:
            if token == CLOSE:
                self._close()
                continue
            frame = self._frames[-1]
            frame.children += 1
            if frame.children == 2 and frame.traits.binds_first:
                frame.is_binding = False
            if token[:1] == OPEN:
                self._open(_traits(self._language, token), frame)
            elif is_word(token) and not (frame.is_binding and token in _BEFORE_ITERABLE):
                self._word(token.decode(errors="replace"), frame)
            else:
                self._mark(token, frame)

    def _open(self, traits: _Traits, parent: _Frame) -> None:
        frame = _Frame(traits)
        self._frames.append(frame)
        if traits.is_pattern and parent.is_binding:
            frame.is_binding, frame.bound = True, parent.bound
        if traits.is_function:
            frame.outer_locals = self._locals
            self._locals = set(self._locals)

    def _close(self) -> None:
        if len(self._frames) == 1:
            return
        frame = self._frames.pop()
        # Only now, because in `let config = config()` the value is still the outer name's.
        if frame.bound and frame.bound is not self._frames[-1].bound:
            self._locals.update(frame.bound)
        if frame.outer_locals is not None:
            self._locals = frame.outer_locals
        if frame.traits.is_arguments and not (self._chain and self._chain[-1] in self._table.supers):
            self._chain = None

    def _word(self, word: str, frame: _Frame) -> None:
        is_member = self._after_accessor or (frame.children > 1 and frame.traits.has_member)
        self._after_accessor = False
        if is_member:
            if self._chain is None:
                self.members.add(word)
            else:
                self._chain.append(word)
            return
        self._chain = None
        is_label = frame.children == 1 and frame.traits.is_labelled
        if not frame.traits.is_text and not is_label:
            self._name(word, frame)

    def _name(self, word: str, frame: _Frame) -> None:
        # A capital in a declaration or pattern is a type or a variant.
        if frame.is_binding and not word[0].isupper():
            frame.bound.append(word)
        elif word not in self._locals or word in self._table.selves:
            self._chain = [word]
            self.chains.append(self._chain)

    def _mark(self, token: bytes, frame: _Frame) -> None:
        if token in self._table.accessors:
            self._after_accessor = True
            return
        if token in _DECORATIONS:
            return
        self._chain, self._after_accessor = None, False
        if token == b"," and frame.traits.binds:
            frame.is_binding = True
        elif token in _BEFORE_ITERABLE:
            self._locals.update(frame.bound)
            frame.is_binding = False
        elif token in _BEFORE_VALUE and not (token == b":" and frame.traits.is_labelled):
            frame.is_binding = False
        elif self._table.interpolated and len(token) > 2:
            self._interpolated(self._table.interpolated.findall(token))

    def _interpolated(self, names: list[bytes]) -> None:
        self.chains += ([name] for name in map(bytes.decode, names) if name not in self._locals)


@cache
def _traits(language: str, label: bytes) -> _Traits:
    table, node_type = load.rules(language).references, label[1:].decode(errors="replace")
    return _Traits(
        is_function=bool(_FUNCTION.fullmatch(node_type)),
        binds=bool(_BINDER.fullmatch(node_type)) or node_type in table.binders,
        binds_first=node_type in table.first_binders,
        is_pattern=bool(_PATTERN.fullmatch(node_type)),
        has_member=node_type in table.member_nodes,
        is_labelled=node_type in table.labelled,
        is_text=node_type in table.textual,
        is_arguments="argument" in node_type,
    )
