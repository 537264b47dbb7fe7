"""The grammar's precedence is not always Python's, and parentheses are dropped on the strength of it."""

from itertools import product

from bench.accuracy import oracle
from moorline.anchors.parse.syntax import Syntax

INFIX = ("or", "and", "<", "not in", "|", "^", "&", "<<", "+", "*", "**", "if t else", ":=", ",")
PREFIX = ("not ", "-", "await ", "lambda: ", "yield ")


def spellings():
    for first, second in product(INFIX, INFIX):
        yield f"a {first} b {second} c", f"(a {first} b) {second} c", f"a {first} (b {second} c)"
    for prefix, infix in product(PREFIX, INFIX):
        yield f"{prefix}a {infix} b", f"({prefix}a) {infix} b", f"{prefix}(a {infix} b)"


def test_parentheses_count_exactly_when_cpython_says_so():
    compared = 0
    for group in spellings():
        sources = [f"x = ({each})\n".encode() for each in group]
        valid = [source for source in sources if oracle.meaning(source)]
        for one, other in product(valid, valid):
            is_same = Syntax("python", one).fingerprint(()) == Syntax("python", other).fingerprint(())
            assert is_same == (oracle.meaning(one) == oracle.meaning(other)), (one, other)
            compared += 1
    assert compared > 1000
