"""Stand-ins for valid Kotlin that the grammar rejects or misreads."""

import re

from moorline.grammars.shared.curly.gaps import without_inline_comments
from moorline.grammars.shared.standins import Repair, as_name, blanked, changing, in_turn, nested, spelled

_COMMENT = rb"//[^\n]*+|/\*(?s:.*?)\*/"
_STRING = rb'"""(?s:.*?)"""|"(?:[^"\\\n$]|\\.|\$\{[^"}]*\}|\$(?!\{))*+"|\'(?:[^\'\\\n]|\\.)+\''
_TEXT = rb"%b|%b|`[^`\n]*`" % (_COMMENT, _STRING)
_SPACE = rb"(?:\s|%b)++" % _COMMENT
_ARGUMENTS = nested(b"()", _TEXT)
_ANNOTATION = rb"@[\w.:]++(?:%b)?" % _ARGUMENTS
_MODIFIER = rb"(?:%b|public|private|internal|protected|actual)%b" % (_ANNOTATION, _SPACE)
_CONSTRUCTOR = rb"%b(?:%b)*+constructor\s*\(" % (_SPACE, _MODIFIER)
_SOFT_KEYWORD = rb"annotation|inner|open|sealed|operator|external|final|override"
_TYPE = rb"(?:[\w.?]|%b)++" % nested(b"<>")
_MULTI_DOLLAR_STRING = rb'\$\$++(?:"""(?s:.*?)"{3,}|"(?:\$\$++\{[^{}\n]*\}|[^"\\\n]|\\.)*+")'


def _in_code(pattern: bytes, change: Repair) -> Repair:
    return changing(rb"%b|%b" % (_TEXT, pattern), change)


def _blank(text: bytes) -> bytes:
    return re.sub(rb".", b" ", text)


def _bracket_first(constructor: bytes) -> bytes:
    """The bracket moves up to the class's name, and a newline that stood there moves one byte on."""
    if constructor.startswith(b"\n\n"):
        return constructor
    blank = _blank(constructor)
    return b"(\n" + blank[2:] if blank.startswith(b"\n") else b"(" + blank[1:]


def _joined(line: bytes) -> bytes:
    return line if b"//" in line else line[:-1] + b" "


prepare = in_turn(
    # Strings come first, as the rest must know where they end.
    _in_code(rb"(%b)" % _MULTI_DOLLAR_STRING, lambda string: b'"%b"' % (b"_" * (len(string) - 2))),
    # Context parameters become an annotation, and those of a function type a gap.
    spelled(rb"^[ \t]*(context)%b\s+(?:%b\s+|[a-z]++ )*?(?:fun|val|var)\b" % (_ARGUMENTS, _ANNOTATION), b"@", b"_"),
    blanked(rb"\b(context%b)\s+(?:suspend\s+)?(?:%b)?%b\s*->" % (_ARGUMENTS, _TYPE, _ARGUMENTS)),
    # A `when` branch's guard becomes another of its conditions.
    spelled(rb"^[ \t]*!?is +%b\s+(if)\b" % _TYPE, b","),
    changing(rb"^[ \t]*(else +if)\b[^\n{]*->", lambda words: b"_,".rjust(len(words), b"_")),
    # A backing field's value becomes the property's.
    blanked(rb"\bva[lr] +\w+ *: *%b(\s+field(?: *: *%b)?) *=" % (_TYPE, _TYPE)),
    spelled(rb"@(all):", b"get"),
    spelled(rb"\b(actual) +va[lr] ", b"public"),
    # A `when` branch that starts with `in` is taken to continue the one above.
    spelled(rb"[\w)'\"]\n[ \t]*( )!?in [^\n{]*->", b";"),
    as_name(rb"(?:\bfun +|\.)(suspend)\("),
    as_name(rb"(?:^[ \t]*|= )(suspend)\((?![^\n]*->)"),
    as_name(rb"\b(%b)(?=\s*(?:->|\??\.)| = )" % _SOFT_KEYWORD),
    spelled(rb"\b0([bB])[01_]+[uU]", b"x"),
    # The grammar ends a statement before these.
    changing(rb"^(.*+\n)(?=[ \t]+as\?? |[ \t]*where \w+ ?:)", _joined),
    without_inline_comments,
    _in_code(rb"\bclass%b\w+(?:<[^(){}\n]*>)?(%b)" % (_SPACE, _CONSTRUCTOR), _bracket_first),
    # At the top level, `@A(1)` or `@A @B` may be read as an annotated expression that swallows what follows.
    _in_code(
        rb"(?<!\w)@(?!file:)[\w.:]++((?:%b)?(?:%b%b)*+(?:\s+data(?= object ))?)" % (_ARGUMENTS, _SPACE, _ANNOTATION),
        _blank,
    ),
    _in_code(rb"(,(?=\s*(?:\]|->|\)\s*->))|(?<=\.\.)<)", _blank),
    # The grammar wants a line break before a class's `}`, and takes a carriage return for one.
    _in_code(rb"(?<=[^\s{])( )\}", lambda space: b"\r"),
)
