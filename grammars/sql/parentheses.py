"""Parentheses that group an expression which would hold together without them, in every dialect."""

from moorline.grammars.sql.tokens import Token

_BINDING = {
    word: strength
    for strength, words in enumerate(
        (b"or", b"and", b"not", b"= <> != < > <= >= like ilike in is", b"+ -", b"* / %"), 1
    )
    for word in words.split()
}
_COMPARISON, _SIGN, _ATOM = 4, 8, 9
_STARTS = frozenset(b"select where having on when then else by return ( ,".split())
_ENDS = frozenset(
    b"""as from where group order having limit union except intersect when then else end asc desc join left right inner
    full cross returning ) , ;""".split()
)
_CLAUSES = frozenset(b"select from where having on by set join values using into table".split())
_EXPRESSION_CLAUSES = (b"select", b"where", b"having", b"on", b"by", b"set", b"")
_NOT_EXPRESSIONS = frozenset(b"select with values table between case join , as".split())


def without_redundant(tokens: list[Token]) -> list[Token]:
    kept: list[Token] = []
    # For each open bracket: where it stands, the clause that it is in, and the loosest operator seen before it.
    opened: list[tuple[int, bytes, int]] = []
    clause, loosest, in_between = b"", _ATOM, False
    for at, token in enumerate(tokens):
        if token.key == b"(":
            opened.append((len(kept), clause, loosest))
            loosest = _ATOM
        elif token.key == b")" and opened:
            inner = loosest
            first, clause, loosest = opened.pop()
            after = tokens[at + 1].key if at + 1 < len(tokens) else b";"
            if first and clause in _EXPRESSION_CLAUSES and _is_redundant(kept, first, after, inner, in_between):
                del kept[first]
                loosest = min(loosest, inner)
                continue
        else:
            loosest = min(loosest, _strength(token, tokens[at - 1]))
            if token.key in _CLAUSES or token.key == b";":
                clause, in_between = token.key.strip(b";"), False
            in_between |= token.key == b"between"
        kept.append(token)
    return kept


def _strength(token: Token, before: Token) -> int:
    """Zero for what is not understood."""
    if token.key in _BINDING:
        return _BINDING[token.key]
    if token.key in _NOT_EXPRESSIONS or (token.kind == "sign" and token.key != b"."):
        return 0
    return _ATOM if token.kind == "sign" or _is_operator(before) else 0


def _is_operator(token: Token) -> bool:
    return (token.kind == "sign" and token.key != b")") or token.key in _BINDING


def _is_redundant(kept: list[Token], first: int, after: bytes, inner: int, in_between: bool) -> bool:
    earlier, before = kept[first - 2], kept[first - 1].key
    is_list = before == b"in" or first == len(kept) - 1 or (earlier.key, before) == (b"distinct", b"on")
    left, right = _pull_from_left(earlier, before, in_between), _pull_from_right(after)
    if is_list or inner <= left or right == _ATOM:
        return False
    # Operators group to the left, but comparisons do not chain.
    return inner > right or (inner == right and inner != _COMPARISON)


def _pull_from_left(earlier: Token, before: bytes, in_between: bool) -> int:
    # The AND of a BETWEEN binds as a comparison does, and so does the NOT of IS NOT.
    if (before == b"and" and in_between) or (earlier.key, before) == (b"is", b"not"):
        return _COMPARISON
    if before in (b"+", b"-") and (earlier.key in _STARTS or _is_operator(earlier)):
        return _SIGN
    return 0 if before in _STARTS else _BINDING.get(before, _ATOM)


def _pull_from_right(after: bytes) -> int:
    # After an operand, NOT starts NOT LIKE or NOT IN.
    if after == b"not":
        return _COMPARISON
    return 0 if after in _ENDS else _BINDING.get(after, _ATOM)
