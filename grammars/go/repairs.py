"""Stand-ins for valid Go that the grammar rejects."""

from moorline.grammars.shared.standins import as_name, blanked, in_turn, nested

_NAMED_TYPE = rb"\**[A-Za-z_]\w*(?:\.\w+)?(?:\[[^\d\"()][^()]*\])?\)"
_BUILT_TYPE = rb"(?:\[|map\[)[^({]*(?:\)|\b(?:struct|interface|func)\b)|(?:chan|struct|func|interface)\b"

repair = in_turn(
    # The grammar expects a type after `new(`, and since Go 1.26 a value may stand there.
    as_name(rb"\b(new)\((?!%b|%b)" % (_NAMED_TYPE, _BUILT_TYPE)),
    # A method's own type parameters.
    blanked(rb"^func\s*%b\s*\w+\s*(%b)" % (nested(b"()"), nested(b"[]"))),
)
