"""Stand-ins for valid Java that the grammar rejects."""

from moorline.grammars.shared.standins import blanked, changing, in_turn, nested, spelled

_ARGUMENTS = nested(b"()")
_ANNOTATION = rb"@[\w.]++(?:%b)?" % _ARGUMENTS
_TYPE = rb"[\w.]++(?:%b)?(?:\[\])*+" % nested(b"<>")
_RECORD_PATTERN = rb"%b\s*%b" % (_TYPE, _ARGUMENTS)
_UNNAMED_PATTERN = rb"(?:%b|%b\s+_\b)" % (_RECORD_PATTERN, _TYPE)
_SPACE = rb"(?:\s|//.*|/\*(?s:.*?)\*/)*+"

repair = in_turn(
    blanked(rb"\bcase\s+((?:(?:final\b|%b)\s*)+)" % _ANNOTATION),
    # `case A _, B _`
    blanked(rb"\bcase\s+%b((?:\s*,\s*%b)+)" % (_UNNAMED_PATTERN, _UNNAMED_PATTERN)),
    # A record pattern may have a qualified name, and its components modifiers.
    changing(
        rb"\b(?:case|instanceof)\s+(%b)" % _RECORD_PATTERN,
        in_turn(blanked(rb"(\bfinal\b|%b)" % _ANNOTATION), spelled(rb"(\.)(?=[\w.]++(?:<[^()]*>)?\s*\()", b"_")),
    ),
    # After other statements, `super(…)` and `this(…)` become calls of methods.
    changing(rb"[;}]%b(super|this)\s*\(" % _SPACE, bytes.upper),
    spelled(rb"^import\s+(module)\s+\w", b"static"),
    # `String @Nullable ... names`
    blanked(rb"(%b)\s*\.\.\." % _ANNOTATION),
)
