"""Finds the parentheses that precedence makes redundant. Any that may be a cast, a call or a macro's are kept."""

import re

from moorline.grammars.c.declarators import ATTRIBUTES, POINTERS, QUALIFIERS, TAGS, TYPES, looks_like_macro
from moorline.grammars.c.tokens import Tokens, is_shouted, is_word

_LEVELS = (
    *(b",", b"= += -= *= /= %= &= |= ^= <<= >>= ? :", b"|| or", b"&& and", b"|", b"^", b"&", b"== !=", b"< > <= >="),
    *(b"<=>", b"<<", b"+ -", b"* / %", b".* ->*"),
)
_BINARY = {operator: level for level, row in enumerate(_LEVELS, 1) for operator in row.split()}
_COMMA, _ASSIGNMENT, _SHIFT, _UNARY, _POSTFIX = _BINARY[b","], _BINARY[b"="], _BINARY[b"<<"], 20, 21
_PREFIXES = frozenset(b"! ~ + - * & ++ --".split())
_SUFFIXES = frozenset(b". -> ++ --".split())
_STARTS = frozenset(b"( [ { ; return co_return case".split())
_ENDS = frozenset(b") ] } ;".split())
_TYPE_LIKE = re.compile(rb"[A-Z]|_t$|_type$|^_|^[us]\d+$|^u(?:int|long|short|char)|ptr$").search
_KEYWORDS = frozenset(b"new delete throw co_await co_yield not xor bitor bitand compl not_eq ...".split())
_NO_OPERANDS = TYPES | QUALIFIERS | TAGS | _KEYWORDS | {b"return", b"case", b"else", b"sizeof", b"co_return"}


def redundant_parentheses(tokens: Tokens, start: int, stop: int) -> set[int]:
    texts = tokens.texts
    # Under decltype(auto), `return (x)` returns a reference.
    is_deduced = any(texts[at + 2] == b"auto" for at in range(start, stop - 2) if texts[at] == b"decltype")
    dropped: set[int] = set()
    # For each open bracket, its closer and whether it holds a macro's arguments.
    enclosing = [(stop, False)]
    for at in range(start, stop):
        close = tokens.closers.get(at, stop)
        if close >= stop:
            continue
        while enclosing[-1][0] < at:
            enclosing.pop()
        before, after = _neighbours(at, close, dropped)
        may_go = texts[at] == b"(" and before >= start
        may_go = may_go and not _is_protected(texts[before], texts[after], enclosing[-1][1], is_deduced)
        if may_go and _is_redundant(tokens, at, before, after):
            dropped |= {at, close}
        else:
            enclosing.append((close, _opens_macro_arguments(texts, at)))
    return dropped


def _neighbours(opener: int, close: int, dropped: set[int]) -> tuple[int, int]:
    """The tokens on either side of a pair, once the pairs already dropped round it are gone."""
    before, after = opener - 1, close + 1
    while before in dropped and after in dropped:
        before, after = before - 1, after + 1
    return before, after


def _is_protected(before: bytes, after: bytes, in_macro: bool, is_deduced: bool) -> bool:
    is_argument = before in (b"(", b",") and after in (b")", b",")
    return (in_macro and is_argument) or (is_deduced and before == b"return")


def _opens_macro_arguments(texts: list[bytes], at: int) -> bool:
    return texts[at] == b"(" and (texts[at - 1] in ATTRIBUTES or bool(looks_like_macro(texts[at - 1])))


def _is_redundant(tokens: Tokens, opener: int, before: int, after: int) -> bool:
    texts = tokens.texts
    left, right = _pull_from_left(texts, before), _pull_from_right(texts, after)
    if left is None or right is None:
        return False
    start, stop = _innermost(tokens, opener)
    inner = _loosest(tokens, start, stop)
    if inner is None or _would_declare_function(texts, before, stop):
        return False
    is_one_word = stop == start + 1
    if _may_be_cast(texts, start, stop, after):
        return is_one_word and texts[after] in _BINARY and not _TYPE_LIKE(texts[start])
    # A macro's body may lack parentheses of its own.
    if is_one_word and is_shouted(texts[start]) and max(left, right) > _BINARY[b"&&"]:
        return False
    return _binds_tighter(inner, left, right)


def _innermost(tokens: Tokens, opener: int) -> tuple[int, int]:
    """The range of the `x` in `(((x)))`."""
    start, stop = opener + 1, tokens.closers[opener]
    while tokens.texts[start] == b"(" and tokens.after(start) == stop:
        start, stop = start + 1, stop - 1
    return start, stop


def _would_declare_function(texts: list[bytes], before: int, stop: int) -> bool:
    """As `T t((U()))` would without its inner pair."""
    return texts[before] == b"(" and texts[stop - 1] == b")" and _ends_declarator(texts, before - 1)


def _may_be_cast(texts: list[bytes], start: int, stop: int, after: int) -> bool:
    """As in `(T) -x`."""
    return texts[after] in _PREFIXES and all(is_word(text) or text == b"::" for text in texts[start:stop])


def _binds_tighter(inner: int, left: int, right: int) -> bool:
    # Assignment groups from the right, and the other operators from the left.
    if inner == _ASSIGNMENT:
        return left <= inner and right < inner
    return inner > max(left, _COMMA) and inner >= right


def _pull_from_left(texts: list[bytes], at: int) -> int | None:
    text = texts[at]
    if text in _STARTS:
        return 0
    if text == b">":
        # After `>` they may hold the arguments of a template function.
        if not _is_comparison(texts, at):
            return None
        return _SHIFT if texts[at - 1] == b">" else _BINARY[b">"]
    if texts[at - 1] == b"operator" or text in (b"++", b"--"):
        return None
    return _pull_of_sign(texts, at) if text in _PREFIXES else _BINARY.get(text)


def _pull_of_sign(texts: list[bytes], at: int) -> int | None:
    """For an operator that may be unary or binary, or may declare a pointer."""
    text, before = texts[at], texts[at - 1]
    if not _ends_operand(before):
        return None if text in POINTERS and before in _NO_OPERANDS - _STARTS else _UNARY - 1
    # `(T) -(a * b)` and `(x) - (a * b)` cannot be told apart, unless the brackets are a call's.
    if before == b")" and not _closes_expression(texts, at - 1):
        return _UNARY - 1
    return _BINARY.get(text)


def _is_comparison(texts: list[bytes], at: int) -> bool:
    """Whether a `>` is an operator: no `<` within its reach may open a template's arguments."""
    if b"operator" in texts[max(at - 2, 0) : at]:
        return False
    depth = 0
    for back in range(at - 1, max(at - 60, 0), -1):
        text = texts[back]
        depth += (text in (b")", b"]")) - (text in (b"(", b"["))
        if depth < 0 or text in (b";", b"{"):
            return True
        if depth == 0 and text == b"<" and not texts[back - 1][:1].isdigit():
            return False
        # The `&&` in `forward<T &&>(x)` is no operator.
        if depth == 0 and (text in (b"?", b"||") or (text == b"&&" and texts[back + 1] not in (b">", b",", b"..."))):
            return True
    return False


def _closes_expression(texts: list[bytes], close: int) -> bool:
    for at in range(close - 1, max(close - 12, 0), -1):
        if texts[at] == b"(":
            return bool(is_word(texts[at - 1])) and (texts[at - 1] not in _NO_OPERANDS or texts[at - 1] == b"sizeof")
        if texts[at][:1].isdigit() or texts[at] in (b"+", b"-", b"/", b".", b"->"):
            return texts[close - 1] not in (b"]", b">", b")", b"*")
    return False


def _pull_from_right(texts: list[bytes], at: int) -> int | None:
    text = texts[at]
    if text in _ENDS:
        return 0
    if text == b":":
        return _COMMA
    if text in _SUFFIXES:
        return _POSTFIX
    return _SHIFT if text == b">" and texts[at + 1] == b">" else _BINARY.get(text)


def _ends_declarator(texts: list[bytes], at: int) -> bool:
    is_typed = texts[at - 1] == b">" or (bool(is_word(texts[at - 1])) and _ends_operand(texts[at - 1]))
    return is_typed and bool(is_word(texts[at])) and texts[at] not in (b"if", b"while", b"switch")


def _ends_operand(text: bytes) -> bool:
    if text in (b")", b"]") or text[-1:] in (b'"', b"'") or text.lstrip(b".")[:1].isdigit():
        return True
    return text not in _NO_OPERANDS and bool(is_word(text))


def _loosest(tokens: Tokens, at: int, stop: int) -> int | None:
    """The precedence of the operator that binds last. None unless the tokens are plainly an expression."""
    texts = tokens.texts
    expression = _Expression()
    while at < stop:
        text = texts[at]
        if text == b"{" or text[:1] == b"#" or (text in _NO_OPERANDS and text != b"sizeof"):
            return None
        # `>>` is two tokens.
        is_shift = text == b">" and texts[at + 1] == b">"
        if expression.take_operator(b"<<" if is_shift else text):
            at += 2 if is_shift else 1
        elif expression.take_operand(text):
            at = tokens.after(at)
        else:
            return None
    return expression.loosest if expression.is_complete else None


class _Expression:
    """Read from left to right. Each method says whether the token can be that, where it stands."""

    def __init__(self) -> None:
        self.loosest = _POSTFIX
        self.is_complete = False
        self._may_follow_cast = False

    def take_operator(self, text: bytes) -> bool:
        if self.is_complete and text in _BINARY:
            self.loosest = min(self.loosest, _BINARY[text])
            self.is_complete = False
        elif text in (b".", b"->", b"::"):
            self.is_complete = False
        elif text not in _PREFIXES and text != b"sizeof":
            return False
        elif not self.is_complete:
            self.loosest = min(self.loosest, _UNARY)
        self._may_follow_cast = False
        return True

    def take_operand(self, text: bytes) -> bool:
        is_bracket = text in (b"(", b"[")
        if not is_bracket and not _ends_operand(text):
            return False
        if self._may_follow_cast:
            self.loosest = min(self.loosest, _UNARY)
        elif self.is_complete and not is_bracket and text[-1:] != b'"':
            return False
        self._may_follow_cast = text == b"(" and not self.is_complete
        self.is_complete = True
        return True
