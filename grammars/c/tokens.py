"""A file as preprocessing tokens, with its brackets paired across conditional branches."""

import re
from itertools import accumulate
from operator import add

_WORD = rb"[\w$\x80-\xff]"
COMMENT = rb"//(?:[^\\\n]++|\\(?:[ \t]*\n)?)*+|/\*.*?\*/"
# A line splice in the middle of a token is not mere layout.
_SPLICE = rb"(?:(?<!\w)|(?!\\\n\w))(?:(?<![-+&|<=])|(?!\\\n[-+&|<=>]))\\[ \t]*\n"
_BLANK = rb"\s*+(?:(?=[/\\])(?:" + COMMENT + rb"|" + _SPLICE + rb")\s*+)*+"
_RAW = rb'R"(?P<fence>[^\s()\\]{0,16})\(.*?\)(?P=fence)"'
_QUOTED = rb"(?:u8|[uUL])?(?:" + _RAW + rb"""|"(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'?)"""
_NUMBER = rb"\.?\d(?:[eEpP][+-]|'\w|[\w.])*+"
# `>>` is two tokens, as it is when it closes templates.
_OPERATOR = rb"/\*.*|\.\.\.|->\*?|<=>|<<=?|>>=|\+\+|--|&&|\|\||::|\#\#|\.\*|[-+*/%&|^<>=!]=|."
_OTHER = _NUMBER + rb"|" + _WORD + rb"++|" + _OPERATOR
_DIRECTIVE = (
    rb"""\#(?:[^\n\\/"']++|\\[ \t]*\n|""" + COMMENT + rb"""|"(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]|\\.){1,8}?'|[^\n])*+"""
)
# Most tokens are one of these, so trying them first saves time.
_COMMON = rb"[][(){};,]|[A-Za-z_]" + _WORD + rb"""*+(?!["'])"""
_TOKEN = rb"|".join((_COMMON, _QUOTED, _DIRECTIVE, _OTHER, rb"\Z"))
_IN_FILE = re.compile(rb"(" + _BLANK + rb")(" + _TOKEN + rb")", re.DOTALL)
_IN_DIRECTIVE = re.compile(_BLANK + rb"(" + _QUOTED + rb"|" + _OTHER + rb"|\Z)", re.DOTALL)
_CONDITIONAL = re.compile(rb"\#" + _BLANK + rb"(if|el|endif)", re.DOTALL)
_MACRO = re.compile(rb"\#" + _BLANK + rb"define\b" + _BLANK + rb"(" + _WORD + rb"+)(?:\\\n)*(\()?", re.DOTALL)
_UNDEF = re.compile(rb"\#" + _BLANK + rb"undef\b" + _BLANK + rb"(" + _WORD + rb"+)", re.DOTALL)

_NESTING = frozenset(b"()[]{}#")
_OPENERS = frozenset((b"(", b"[", b"{"))
_OPENER_OF = {b")": b"(", b"]": b"[", b"}": b"{"}
is_word = re.compile(rb"[A-Za-z_$\x80-\xff]" + _WORD + rb"*").fullmatch
is_shouted = re.compile(rb"_*[A-Z][A-Z0-9_]+").fullmatch


def directive_tokens(directive: bytes) -> list[bytes]:
    """Those after the `#`."""
    return [token for token, _ in _IN_DIRECTIVE.findall(directive, 1) if token]


def defined_macro(directive: bytes) -> tuple[bytes, bool] | None:
    """The name in a `#define`, and whether it takes arguments."""
    found = _MACRO.match(directive)
    return (found[1], bool(found[2])) if found else None


def undefined_macro(directive: bytes) -> bytes:
    """The name in an `#undef`, or empty for any other directive."""
    found = _UNDEF.match(directive)
    return found[1] if found else b""


def _scan(source: bytes) -> tuple[list[bytes], list[int]]:
    """The tokens and their offsets. `split` is used because it makes no object for each match."""
    pieces = _IN_FILE.split(source)
    step = _IN_FILE.groups + 1
    blanks, texts = pieces[1::step], pieces[2::step]
    if len(texts) > 1 and not texts[-2]:
        del blanks[-1], texts[-1]
    strides = map(add, map(len, [b"", *texts]), map(len, blanks))
    return texts, list(accumulate(strides))


def _nesting(texts: list[bytes]) -> list[tuple[int, bytes]]:
    """The brackets and directives, with their positions."""
    return [(at, text) for at, text in enumerate(texts) if text and text[0] in _NESTING]


class _Conditional:
    def __init__(self, before: list[int], disabled_from: int | None) -> None:
        self.before, self.disabled_from = before, disabled_from
        # The brackets that each finished branch left open.
        self.outcomes: list[list[int]] = []


class Tokens:
    """A directive is one token. The last token is empty, so that looking one past either end is safe."""

    def __init__(self, source: bytes) -> None:
        self.source = source
        self.texts, self.starts = _scan(source)
        self.count = len(self.texts) - 1
        self.closers: dict[int, int] = {}
        self.directives: list[int] = []
        # From each `#if 0` to the directive that ends it.
        self.disabled: dict[int, int] = {}
        self.damaged = self.texts[self.count - 1].startswith(b"/*")
        self._pair()

    def after(self, at: int) -> int:
        """The next token outside whatever this one opens."""
        return self.closers.get(at, at) + 1

    def end(self, at: int) -> int:
        return self.starts[at] + len(self.texts[at])

    def _pair(self) -> None:
        stack: list[int] = []
        conditionals: list[_Conditional] = []
        twins: list[tuple[int, int]] = []
        disabled = False
        for at, text in _nesting(self.texts):
            if text in _OPENERS:
                stack.append(at)
            elif text in _OPENER_OF:
                self._close(at, stack, disabled)
            else:
                self.directives.append(at)
                stack = self._branch(at, stack, conditionals, twins)
                disabled = any(conditional.disabled_from is not None for conditional in conditionals)
        for opener, twin in reversed(twins):
            if twin in self.closers:
                self.closers[opener] = self.closers[twin]
        self.damaged |= bool(stack or conditionals)

    def _close(self, at: int, stack: list[int], disabled: bool) -> None:
        if not stack or self.texts[stack[-1]] != _OPENER_OF[self.texts[at]]:
            self.damaged |= not disabled
            return
        opener = stack.pop()
        # A bracket within `#if 0` closes only one that opened there.
        if not disabled or opener > self.directives[-1]:
            self.closers[opener] = at

    def _branch(
        self, at: int, stack: list[int], conditionals: list[_Conditional], twins: list[tuple[int, int]]
    ) -> list[int]:
        """The brackets open after a directive. Each branch starts from those open at the `#if`."""
        kind = conditional_kind(self.texts[at])
        if kind == b"if":
            never = directive_tokens(self.texts[at]) == [b"if", b"0"]
            conditionals.append(_Conditional(stack.copy(), disabled_from=at if never else None))
        if kind in (b"", b"if") or not conditionals:
            return stack
        current = conditionals[-1]
        if current.disabled_from is None:
            current.outcomes.append(stack)
        else:
            self.disabled[current.disabled_from] = at
            current.disabled_from = None
        if kind == b"el":
            return current.before.copy()
        conditionals.pop()
        first, *others = current.outcomes or [current.before]
        self.damaged |= any(len(other) > len(first) for other in others)
        twins += [pair for other in others for pair in zip(other, first, strict=False) if pair[0] != pair[1]]
        return first


def conditional_kind(directive: bytes) -> bytes:
    """`if`, `el`, `endif`, or empty for any other directive."""
    found = _CONDITIONAL.match(directive)
    return found[1] if found else b""
