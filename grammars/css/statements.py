"""A stylesheet as statements of tokens. The grammars reject too much real CSS and SCSS for their trees to be used."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from moorline.grammars.rules import Form
from moorline.grammars.shared import literals
from moorline.grammars.shared.ecmascript.values import number

_STRING = rb""""(?:\#\{[^{}\n]*+\}|\\[\s\S]|[^"\\\n])*+"?|'(?:\#\{[^{}\n]*+\}|\\[\s\S]|[^'\\\n])*+'?"""
_LETTER = rb"(?:[\w\x80-\xff-]|\\[\da-fA-F]{1,6}\s?|\\[\s\S])"
_TOKEN = (
    rb"(?P<space>\s+)|/\*[\s\S]*?\*/%b|(?P<token>/\*[\s\S]*|%b|(?i:url)\((?!\s*[\"'$])(?:\\.|[^)\\])*+\)?|\#\{"
    rb"|(?:\d*\.)?\d+(?:[eE][-+]?\d+)?[a-zA-Z%%]*|[-+](?=\.?\d)|[@$\#]?%b++|[\s\S])"
)
_LEXERS = {
    False: re.compile(_TOKEN % (b"", _STRING, _LETTER)),
    True: re.compile(_TOKEN % (rb"|//[^\n]*", _STRING, _LETTER)),
}
_DIMENSION = re.compile(rb"((?:\d*\.)?\d+(?:[eE][-+]?\d+)?)([a-zA-Z%]*)")
_COLOUR = re.compile(rb"#(?:[\da-fA-F]{3,4}){1,2}")
_PROPERTY = re.compile(rb"-?[A-Za-z][A-Za-z-]*")
_WORD = re.compile(rb"[\w-]+")
_SPACE = b" "
_OPENERS = frozenset((b"(", b"[", b"#{"))
_CLOSERS = frozenset((b")", b"]", b"}"))
# Spaces mean nothing beside these. They do beside `+` and `-` in a value, and beside `:` and `*` in a selector.
_SELECTOR_OPERATORS = frozenset((b",", b">", b"+", b"~", b"=", b"^"))
_VALUE_OPERATORS = frozenset((b",", b":", b"/", b"*", b"!", b"<", b">", b"="))
_SELECTOR_RULES = re.compile(rb"@(?:extend|at-root|nest|scope|custom-selector|page)")


def write(node: Node, form: Form, *, scss: bool) -> None:
    for tokens, end in _statements(form.source, scss):
        if tokens:
            at_rule = tokens[0].startswith(b"@")
            selects = bool(_SELECTOR_RULES.fullmatch(tokens[0])) if at_rule else end == b"{"
            written = _selector(tokens) if selects or b"selector" in tokens else _value(tokens, scss)
            form.open("statement")
            for token in written:
                form.token(token)
            form.close()
        if end in (b"{", b"}"):
            form.token(end)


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
    written: list[bytes] = []
    # For each open bracket, whether it is known to hold a list or a map: `(1,)` needs its comma.
    listed = [False]
    for token in _tight(tokens, _VALUE_OPERATORS):
        last = written[-1] if written else b""
        if token == b")" and last == b"," and scss and listed[-1]:
            written.pop()
        listed[-1] = listed[-1] or token == b":" or last == b","
        if token == b"(":
            listed.append(False)
        elif token == b")" and len(listed) > 1:
            listed.pop()
        if dimension := _DIMENSION.fullmatch(token):
            token = number(dimension[1]) + dimension[2].lower()
        elif _COLOUR.fullmatch(token) or last == b"!" or (not written and _PROPERTY.fullmatch(token)):
            token = token.lower()
        if token == _SPACE and _is_idle_space(written, scss):
            continue
        if last == b")" and token[:1].isalnum():
            written.append(_SPACE)
        written.append(token)
    return written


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
