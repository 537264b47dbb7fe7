"""For every pair of binary operators, parentheses count exactly when they overrule the language's precedence."""

from itertools import product

import pytest

from moorline.anchors.parse.document import Document

_C = ["right = +=", "||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %"]
_SCRIPT = [*_C[:6], "== !== ===", "< > <= >= in instanceof", "<< >> >>>", *_C[9:], "right **"]
# Rows run from loosest to tightest. Operators in a `none` row cannot be chained.
LANGUAGES = {
    "a.js": ("function f() { return %s; }", _SCRIPT),
    "a.ts": ("function f() { return %s; }", _SCRIPT),
    "a.c": ("int f() { return %s; }", _C),
    "a.cpp": ("int f() { return %s; }", _C),
    "a.java": ("class A { int f() { return %s; } }", _C),
    "a.cs": ("class A { int f() { return %s; } }", _C),
    "a.rs": ("fn f() { g(%s); }", [*_C[:3], "none == != < > <= >=", "|", "^", "&", *_C[8:]]),
    "a.go": ("package p\nvar v = %s", ["||", "&&", "== != < > <= >=", "+ - | ^", "* / % << >> & &^"]),
    "a.php": (
        "<?php return %s;",
        ["or", "xor", "and", "right ??", *_C[1:6], "none == !== <=>", "none < > <=", ".", *_C[8:], "right **"],
    ),
    "a.kt": ("val v = %s", ["||", "&&", "== !=", "none < > <=", "in", "?:", "shl", "..", *_C[9:]]),
    "a.swift": ("let v = %s", ["||", "&&", "none == != < > <=", "right ??", "+ - | ^", "* / % &", "none << >>"]),
    "a.scala": ("val v = %s", ["max", "|| |", "^", "&& &", "== !=", "< > <= << >>", "right ::", *_C[9:]]),
    "a.dart": ("var v = %s;", ["??", "||", "&&", "none == !=", "none < > <=", "|", "^", "&", *_C[8:]]),
    "a.lua": ("v = %s", ["or", "and", "< > <= == ~=", "|", "~", "&", "<< >>", "right ..", *_C[9:], "right ^"]),
    "a.rb": ("v = %s", ["||", "&&", "none == != <=> =~", "< > <=", "| ^", "&", *_C[8:], "right **"]),
    "a.ex": ("v = %s", ["|| or", "&& and", "== !=", "< > <=", "|>", "right ++ <>", "+ -", "* /"]),
    "a.zig": ("const v = %s;", ["or", "and", "none == != < > <=", "& ^ | orelse", "<< >>", "+ - ++", "* / % **"]),
    "a.tf": ("v = %s", ["||", "&&", "== !=", "< > <= >=", *_C[9:]]),
}


def pairs(rows):
    """Two operators, and the side that `a first b second c` groups on. None where the language refuses it."""
    kinds = ("right", "none")
    operators = [(word, at, row.split()[0]) for at, row in enumerate(rows) for word in row.split() if word not in kinds]
    for (first, left, kind), (second, right, _) in product(operators, repeat=2):
        if left == right:
            yield first, second, {"right": "right", "none": None}.get(kind, "left")
        else:
            yield first, second, "left" if left > right else "right"


def faults(file):
    template, rows = LANGUAGES[file]

    def fingerprint(code):
        code = code.replace("_", "$" if file == "a.php" else "")
        return Document(file, (template % code + "\n").encode()).syntax.fingerprint(())

    for first, second, side in pairs(rows):
        # Prettier regroups these.
        if first == second and first in ("&&", "||") and rows is _SCRIPT:
            continue
        bare = fingerprint(f"_a {first} _b {second} _c")
        grouped = {"left": f"(_a {first} _b) {second} _c", "right": f"_a {first} (_b {second} _c)"}
        # Nothing can be assigned to the result of an operator, and `a < b > (c)` may be a generic call.
        is_doubtful = (second in ("=", "+=") and side == "left") or (first[0], second[0]) == ("<", ">")
        for each, code in grouped.items() if side else ():
            if each != side and fingerprint(code) == bare:
                yield f"missed: {code}"
            elif each == side and fingerprint(code) != bare and not is_doubtful:
                yield f"false alarm: {code}"


@pytest.mark.parametrize("file", LANGUAGES)
def test_parentheses_count_when_they_overrule_precedence(file):
    assert not list(faults(file))


@pytest.mark.parametrize("file", ["a.js", "a.java", "a.cs", "a.php", "a.swift", "a.dart", "a.scala", "a.kt", "a.rb"])
def test_a_line_may_end_in_any_operator(file):
    template, rows = LANGUAGES[file]
    for operator in {first for first, _, _ in pairs(rows)} - {"max"}:
        one, two = ((template % f"$a {operator}{space}$b" + "\n").encode() for space in (" ", "\n    "))
        assert Document(file, one).syntax.fingerprint(()) == Document(file, two).syntax.fingerprint(()), operator
