"""Stand-ins for valid Python that the grammar rejects."""

import re

from moorline.grammars.shared.standins import changing, in_turn, nested, spelled

_LONG_STRING = rb""""{3}(?:\\.|[^\\])*?(?:"{3}|\Z)|'{3}(?:\\.|[^\\])*?(?:'{3}|\Z)"""
_SHORT_STRING = rb""""(?:\\.|[^\\"])*+"?|'(?:\\.|[^\\'])*+'?"""
_STRING = rb"(?s:%b|%b)" % (_LONG_STRING, _SHORT_STRING)
_TOKEN = rb"(?P<string>%b)|\\\n|(?P<open>[(\[{])|(?P<close>[)\]}])|(?P<end>(?:#.*)?\n)|#.*" % _STRING
_FORMATTED = re.compile(rb"[ft]r?\Z", re.IGNORECASE)
# A replacement field is within brackets too. A doubled brace opens none.
_FIELD = re.compile(rb"\{\{|\{[^{}]*+\}")
_COMMENT_LINE = re.compile(rb"^[ \t]*#.*", re.MULTILINE)


def gap(text: bytes) -> bytes:
    """The grammar leaves some backslash continuations out of the tree, and `repair` some comments."""
    return _COMMENT_LINE.sub(b"", text).replace(b"\\\n", b"").strip()


def _joined_within_brackets(source: bytes) -> bytes:
    """There a line may start anywhere, but after an operator the grammar takes a shallow one for a dedent."""
    joined = bytearray(source)
    depth = 0
    for found in re.finditer(_TOKEN, source):
        start, end = found.span()
        depth += bool(found["open"]) - bool(found["close"])
        if found["string"] and _FORMATTED.search(source, max(start - 2, 0), start):
            joined[start:end] = _FIELD.sub(lambda field: _joined_within_brackets(field[0]), found[0])
        elif found["end"] and depth > 0:
            joined[start:end] = b" " * (end - start)
    return bytes(joined)


repair = in_turn(
    # A shallow comment between a decorator and its definition is taken for a dedent.
    changing(rb"^[ \t]+@.*\n((?:[ \t]*(?:#(?!.*(?:'''|\"\"\")).*)?\n)+)", lambda lines: re.sub(rb".", b" ", lines)),
    _joined_within_brackets,
    # The default in `class A[T = int]` becomes a parameter of its own.
    changing(
        rb"\b(?:class|def|type) +\w+ *(%b)" % nested(b"[]", _STRING),
        spelled(rb"%b|%b|(=)" % (_STRING, nested(b"()", _STRING)), b","),
    ),
    spelled(rb"^[ \t]*lazy( )(?= *(?:import|from) )", b";"),
    # `{**a for a in b}`
    spelled(rb"\{\s*(\*)\*(?=[^,{}]*\sfor\s)", b" "),
)
