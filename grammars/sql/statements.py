"""Where statements end: at a semicolon, a client's separator, or the end of a routine's body."""

import re
from collections.abc import Iterator

from moorline.grammars.sql.tokens import Token, lex

ROUTINES = frozenset(b"function procedure proc trigger package event".split())
OBJECTS = ROUTINES | frozenset(
    b"table view index type domain sequence schema database policy rule role extension macro aggregate synonym".split()
)
_DELIMITER = re.compile(rb"^delimiter[ \t]+(\S+)[ \t]*$", re.IGNORECASE | re.MULTILINE)
_TRANSACTION = frozenset(b"tran transaction distributed work ;".split())
# END IF and its like close something whose start is not counted.
_UNCOUNTED = frozenset(b"if loop while repeat for".split())
_HEAD = 14


def statements(source: bytes) -> Iterator[list[Token]]:
    """Each without its terminator."""
    start, delimiter = 0, b";"
    for change in (*_DELIMITER.finditer(source), None):
        end = change.start() if change else len(source)
        if delimiter == b";":
            yield from _split(lex(source, start, end))
        else:
            yield from _delimited(source, start, end, delimiter)
        if change:
            start, delimiter = change.end(), change[1]


def object_at(tokens: list[Token], first: int = 0) -> int | None:
    """Where the kind of object stands in a CREATE, ALTER or DROP statement."""
    if tokens[first].key not in (b"create", b"alter", b"drop"):
        return None
    ahead = range(first + 1, min(first + _HEAD, len(tokens)))
    at = next((at for at in ahead if tokens[at].key in OBJECTS or tokens[at].key in (b";", b"operator", b"cast")), None)
    return at if at is not None and tokens[at].key in OBJECTS else None


def _delimited(source: bytes, start: int, end: int, delimiter: bytes) -> Iterator[list[Token]]:
    ends = re.compile(re.escape(delimiter) + rb"[ \t]*(?:--.*)?$", re.MULTILINE)
    for found in (*ends.finditer(source, start, end), None):
        if tokens := lex(source, start, found.start() if found else end):
            yield tokens
        start = found.end() if found else end


def _split(tokens: list[Token]) -> Iterator[list[Token]]:
    at = 0
    while at < len(tokens):
        if tokens[at].key == b";" or tokens[at].kind in ("line", "hint"):
            at += 1
            continue
        end = _routine_end(tokens, at) if _is_routine(tokens, at) else _plain_end(tokens, at)
        yield tokens[at:end]
        at = end


def _ends_batch(token: Token) -> bool:
    return token.kind == "line" and not token.text.startswith(b"#")


def _plain_end(tokens: list[Token], first: int) -> int:
    for at in range(first + 1, len(tokens)):
        token = tokens[at]
        if token.key == b";" or _ends_batch(token):
            return at
        if token.kind == "rows":
            return at + 1
        # T-SQL needs no semicolon between statements.
        if token.key == b"create" and tokens[at - 1].key == b")":
            return at
    return len(tokens)


def _routine_end(tokens: list[Token], first: int) -> int:
    body = _Body()
    for at in range(first + 1, len(tokens)):
        key, before = tokens[at].key, tokens[at - 1].key
        if _ends_batch(tokens[at]) or (key == b";" and body.is_closed):
            return at
        if key == b"create" and body.depth <= 0 and ((before == b"end" and body.is_closed) or _is_routine(tokens, at)):
            return at
        body.read(before, key, tokens[min(at + 1, len(tokens) - 1)])
    return len(tokens)


class _Body:
    """How far into a routine's blocks the reading is."""

    def __init__(self) -> None:
        self.depth = 0
        self._brackets = 0
        # A body that follows a bare AS or IS may have no BEGIN and END, and so runs to the next routine or batch.
        self._is_open_ended = False

    @property
    def is_closed(self) -> bool:
        return self.depth <= 0 and not self._is_open_ended

    def read(self, before: bytes, key: bytes, after: Token) -> None:
        self._brackets += (key == b"(") - (key == b")")
        if key in (b"as", b"is"):
            if not self.depth and not self._brackets and _starts_bare_body(before, after):
                self._is_open_ended = True
        elif (key == b"begin" and after.key not in _TRANSACTION) or (key == b"case" and before != b"end"):
            self.depth += 1
        elif key == b"end" and after.key not in _UNCOUNTED:
            self.depth -= 1


def _starts_bare_body(before: bytes, after: Token) -> bool:
    """Given the tokens round an AS or IS, which may as well be an alias's or a comparison's."""
    if before in (b"table", b"old", b"new"):
        return False
    return after.kind == "word" and after.key not in (b"not", b"null", b"distinct", b"begin")


def _is_routine(tokens: list[Token], at: int) -> bool:
    kind = object_at(tokens, at)
    return kind is not None and tokens[kind].key in ROUTINES and tokens[at].key != b"drop"
