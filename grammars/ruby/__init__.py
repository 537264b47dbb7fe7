import re

from moorline.grammars.ruby import heredocs, strings, symbols, syntax
from moorline.grammars.rules import Rules
from moorline.grammars.shared.literals import number

_MAGIC = re.compile(
    rb"#!\s*/|#\s*(?:-\*-.*?)?(?:frozen[_-]string[_-]literal|(?:en)?coding|warn[_-]indent|shareable[_-]constant[_-]value)\s*[:=]",
    re.IGNORECASE,
)
_WITH_SEMICOLONS = [
    "program",
    "class",
    "module",
    "singleton_class",
    "method",
    "singleton_method",
    "begin",
    "ensure",
    "else",
    "if",
    "unless",
    "elsif",
    "when",
    "case",
    "case_match",
    "in_clause",
    "rescue",
    "interpolation",
    "begin_block",
    "end_block",
]

RULES = Rules(
    grammar="ruby",
    revision=2,
    directives=_MAGIC,
    ignored=("empty_statement",),
    verbatim=("character",),
    spaced=("regex", "subshell", "bare_string", "bare_symbol"),
    literals={"integer": number, "float": number, "uninterpreted": lambda text: b"__END__" + text},
    flattened=("body_statement", "block_body", "then", "do"),
    optional={
        **dict.fromkeys((*_WITH_SEMICOLONS, "body_statement", "block_body"), (";",)),
        "then": (";", "then"),
        "do": (";", "do"),
    },
    # Not block parameters: |a,| takes the first of several.
    trailing=dict.fromkeys(("array", "hash", "element_reference"), (",",)),
    rewrite={
        "string": strings.text,
        "delimited_symbol": strings.symbol,
        "string_array": strings.words,
        "symbol_array": strings.words,
        "heredoc_beginning": heredocs.beginning,
        "heredoc_body": heredocs.body,
        "pair": syntax.pair,
        "parenthesized_statements": syntax.group,
        "argument_list": syntax.arguments,
        "method_parameters": syntax.parameters,
        "lambda_parameters": syntax.parameters,
        "block": syntax.block,
        "do_block": syntax.block,
    },
    gap=lambda text: text if text.replace(b"\\\n", b"").strip() else b"",
    errors_matter=True,
    outline=symbols.outline,
    extent=symbols.extent,
    context=symbols.visibility,
)
