"""A stylesheet as statements of tokens. The grammars reject too much real CSS and SCSS for their trees to be used."""

import re
from collections.abc import Iterator

from moorline.grammars.reader import Declaration, Role, Sink, Stretch, SymbolPath
from moorline.grammars.shared import literals
from moorline.grammars.shared.numbers import number

_STRING = rb""""(?:\#\{[^{}\n]*+\}|\\[\s\S]|[^"\\\n])*+"?|'(?:\#\{[^{}\n]*+\}|\\[\s\S]|[^'\\\n])*+'?"""
_LETTER = rb"(?:[\w\x80-\xff-]|\\[\da-fA-F]{1,6}\s?|\\[\s\S])"
_TOKEN = (
    rb"(?P<space>\s+)|/\*[\s\S]*?\*/%b|(?P<token>/\*[\s\S]*|%b|(?i:url)\((?!\s*[\"'$])(?:\\.|[^)\\])*+\)?|\#\{"
    rb"|\b[uU]\+[\da-fA-F?-]++|(?:\d*\.)?\d+(?:[eE][-+]?\d+)?[a-zA-Z%%]*|[-+](?=\.?\d)|[@$\#]?%b++|[\s\S])"
)
_LEXERS = {
    False: re.compile(_TOKEN % (b"", _STRING, _LETTER)),
    True: re.compile(_TOKEN % (rb"|//[^\n]*", _STRING, _LETTER)),
}
_DIMENSION = re.compile(rb"((?:\d*\.)?\d+(?:[eE][-+]?\d+)?)([a-zA-Z%]*)")
_HEXADECIMAL = re.compile(rb"#(?:[\da-fA-F]{3,4}){1,2}|[uU]\+.*")
_PROPERTY = re.compile(rb"-?[A-Za-z][A-Za-z-]*")
_WORD = re.compile(rb"[\w-]+")
_SPACE = b" "
_OPENERS = frozenset((b"(", b"[", b"#{"))
_CLOSERS = frozenset((b")", b"]", b"}"))
# Spaces mean nothing beside these. They do beside `+` and `-` in a value, and beside `:` and `*` in a selector.
_SELECTOR_OPERATORS = frozenset((b",", b">", b"+", b"~", b"=", b"^"))
_VALUE_OPERATORS = frozenset((b",", b":", b"/", b"*", b"!", b"<", b">", b"="))
_SELECTOR_RULES = re.compile(rb"@(?:extend|at-root|nest|scope|custom-selector|page)")


class Stylesheet:
    """The reader. It offers no symbols, and takes any text for a stylesheet."""

    def __init__(self, source: bytes, *, scss: bool) -> None:
        self._source = source
        self._scss = scss
        self.symbols: dict[SymbolPath, Role] = {}
        self.errors: list[tuple[int, int]] = []

    def declarations(self, path: SymbolPath) -> list[Declaration[Sink]]:
        raise KeyError(path)

    def write(self, form: Sink) -> None:
        with form.within(Stretch(0, len(self._source))):
            self.write_statements(form)

    def write_statements(self, form: Sink) -> None:
        for tokens, end in _statements(self._source, self._scss):
            if tokens:
                form.open("statement")
                for token in _selector(tokens) if _selects(tokens, end) else _value(tokens, self._scss):
                    form.token(token)
                form.close()
            if end in (b"{", b"}"):
                form.token(end)


def _selects(tokens: list[bytes], end: bytes) -> bool:
    if b"selector" in tokens:
        return True
    return bool(_SELECTOR_RULES.fullmatch(tokens[0])) if tokens[0].startswith(b"@") else end == b"{"


def _statements(source: bytes, scss: bool) -> Iterator[tuple[list[bytes], bytes]]:
    """Each one's tokens, with single spaces between those that any whitespace parts, and the mark that ends it."""
    tokens: list[bytes] = []
    depth, spaced = 0, False
    for found in _LEXERS[scss].finditer(source):
        token = found["token"]
        if token is None:
            spaced = spaced or found["space"] is not None
        elif depth == 0 and token in (b"{", b"}", b";"):
            yield tokens, token
            tokens = []
        else:
            depth = max(0, depth + (token in _OPENERS or token == b"{") - (token in _CLOSERS))
            if spaced and tokens:
                tokens.append(_SPACE)
            tokens.append(_string(token))
            spaced = False
    yield tokens, b""


def _string(token: bytes) -> bytes:
    quoted = token[:1] in b"\"'" and len(token) > 1 and token[0] == token[-1]
    return literals.string(token[1:-1], literals.QUOTE_ESCAPES) if quoted else token


def _selector(tokens: list[bytes]) -> list[bytes]:
    tokens = _tight(tokens, _SELECTOR_OPERATORS)
    for at in range(1, len(tokens) - 1):
        if tokens[at - 1] == b"=" and tokens[at + 1] == b"]" and _WORD.fullmatch(tokens[at]):
            tokens[at] = b'"' + tokens[at] + b'"'
    return tokens


def _value(tokens: list[bytes], scss: bool) -> list[bytes]:
    tokens = _tight(tokens, _VALUE_OPERATORS)
    written: list[bytes] = []
    for token in _without_trailing_commas(tokens) if scss else tokens:
        last = written[-1] if written else b""
        if token == _SPACE and _is_idle_space(written, scss):
            continue
        spelled = _spelled(token, last)
        if last == b")" and spelled[:1].isalnum():
            written.append(_SPACE)
        written.append(spelled)
    return written


def _without_trailing_commas(tokens: list[bytes]) -> list[bytes]:
    kept: list[bytes] = []
    # For each open bracket, whether it is known to hold a list or a map: `(1,)` needs its comma.
    listed = [False]
    for token in tokens:
        follows_comma = kept[-1:] == [b","]
        if token == b")" and follows_comma and listed[-1]:
            kept.pop()
        if token == b":" or follows_comma:
            listed[-1] = True
        if token == b"(":
            listed.append(False)
        elif token == b")" and len(listed) > 1:
            listed.pop()
        kept.append(token)
    return kept


def _spelled(token: bytes, last: bytes) -> bytes:
    """Case means nothing in a unit, a colour, a Unicode range, `!important` or a property's name."""
    if dimension := _DIMENSION.fullmatch(token):
        return number(dimension[1]) + dimension[2].lower()
    is_property = not last and _PROPERTY.fullmatch(token)
    return token.lower() if is_property or last == b"!" or _HEXADECIMAL.fullmatch(token) else token


def _is_idle_space(before: list[bytes], scss: bool) -> bool:
    """As after the words that open `@media (a)`, `@if not (a)` and `@include name (a)`."""
    if len(before) == 1:
        return before[0].startswith(b"@")
    return scss and len(before) == 2 and (before[0] in (b"@include", b"@mixin") or before == [b"@if", b"not"])


def _tight(tokens: list[bytes], operators: frozenset[bytes]) -> list[bytes]:
    after, before = operators | _OPENERS, operators | _CLOSERS
    return [
        token
        for at, token in enumerate(tokens)
        if token != _SPACE or not (tokens[at - 1] in after or tokens[at + 1] in before)
    ]
