"""Stand-ins for valid Swift that the grammar rejects or misreads."""

from moorline.grammars.shared.curly.gaps import without_directives, without_inline_comments
from moorline.grammars.shared.curly.settings import first_branches
from moorline.grammars.shared.standins import as_name, blanked, changing, in_turn, spelled

prepare = in_turn(
    without_directives,
    without_inline_comments,
    blanked(rb'^[ \t]*(#(?:error|warning)\(".*"\))'),
    # The empty tuple, unless it holds a function's parameters.
    as_name(rb"(?:[(,:=]|\breturn|\bin)\s*(\(\))(?!\s*(?:->|\{|(?:async|throws|in)\b))"),
    as_name(rb"^[ \t]*(final)(?= = )"),
    blanked(rb"(?:[:,]|->)\s*(nonisolated(?:\(nonsending\))?|sending|__shared|__owned)(?= +[A-Z(@])"),
    blanked(rb"\bswitch +(consume|copy) +\w"),
    # A local variable's modifier becomes an attribute, since a blank would fall outside its declaration.
    spelled(rb"\b(nonisolated\(unsafe\))", b"@", fill=b"_"),
    # A module selector, as in `Module::Name`.
    spelled(rb"\w(::)[A-Za-z_]", b"."),
    # Taken for the start of another statement, without an error. Before a capital it may join two protocols.
    spelled(rb"^[ \t]+(&) [^A-Z]", b"+"),
)

repair = in_turn(
    first_branches,
    # The grammar lets a line start with only some binary operators. Precedence is read from the saved bytes.
    changing(rb"^[ \t]+(<<|>>|[*%|^<>]) [^{=]", lambda operator: b"+" if len(operator) == 1 else b"&&"),
)
