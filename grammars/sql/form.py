"""The canonical form of SQL: its tokens, with keywords in one case."""

import os
import re
from functools import cache

from moorline.grammars.reader import Sink
from moorline.grammars.shared.literals import number
from moorline.grammars.shared.statements import Piece
from moorline.grammars.sql.parentheses import without_redundant
from moorline.grammars.sql.tokens import Token, lex

_CODE_LANGUAGES = (b"sql", b"plpgsql")
# Some dialects tell tables apart by case, even those named like a keyword.
_BEFORE_TABLE = frozenset(b"table from join into references .".split())
_NEVER_A_TABLE = frozenset(b"if only lateral unnest as select new old current_date current_timestamp now".split())
# Where a string or a template may have been misread as code, whitespace counts.
_DOUBTFUL = re.compile(rb"\\['\"]|\A[{\\]\Z")


def statement(piece: Piece, form: Sink) -> None:
    form.open("sql")
    tokens = lex(form.source, piece.start, piece.end)
    if any(_DOUBTFUL.search(token.text) for token in tokens if token.kind != "dollar"):
        form.token(form.source[piece.start : piece.end])
    else:
        for token in _spelled(tokens):
            form.token(token)
    form.close()


def gap(text: bytes) -> bytes:
    kept = (token for token in lex(text) if token.key != b";" and not token.text.startswith(b"#"))
    return b" ".join(token.text.rstrip() for token in kept)


def _spelled(tokens: list[Token]) -> list[bytes]:
    has_code = _has_sql_body([token.key for token in tokens])
    spelled, before, end = [], b"", -1
    for token in without_redundant(tokens):
        if token.kind == "dollar" and has_code and before in (b"as", b"do"):
            spelled += _body(token.text)
        else:
            spelled.append(_spelling(token, before))
        if token.start == end and _is_prefix(before, token):
            spelled.append(b"\xffjoined")
        before, end = token.key, token.end
    return spelled


def _has_sql_body(keys: list[bytes]) -> bool:
    if b"language" in keys[:-1]:
        return keys[keys.index(b"language") + 1].strip(b"'") in _CODE_LANGUAGES
    return keys[:1] == [b"do"]


def _is_prefix(before: bytes, token: Token) -> bool:
    """`_utf8'a'` and `@"a"` are one thing, and two when apart."""
    if before in (b"$", b"@", b"&"):
        return token.key not in b",)"
    return token.kind == "string" and before[-1:].isalnum() and before not in _keywords()


def _body(text: bytes) -> list[bytes]:
    tag = text.index(b"$", 1) + 1
    tokens = lex(text[tag:-tag])
    if any(token.kind == "open" or _DOUBTFUL.search(token.text) for token in tokens):
        return [text]
    if tokens and tokens[-1].key == b";":
        tokens.pop()
    return [b"$$", *_spelled(tokens), b"$$"]


def _spelling(token: Token, before: bytes) -> bytes:
    if token.kind == "number":
        # The zeros of 1.50 give it a scale.
        return token.text.lower() if b"." in token.text else number(token.text)
    if token.key in _keywords() and (before not in _BEFORE_TABLE or token.key in _NEVER_A_TABLE):
        return token.key
    return token.text


@cache
def _keywords() -> frozenset[bytes]:
    with open(os.path.join(os.path.dirname(__file__), "keywords.txt"), "rb") as file:
        return frozenset(file.read().split())
