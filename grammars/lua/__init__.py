from moorline.grammars.lua import expressions, symbols
from moorline.grammars.references import References
from moorline.grammars.rules import Rules
from moorline.grammars.shared import spellings
from moorline.grammars.shared.literals import number

RULES = Rules(
    grammar="lua",
    ignored=("empty_statement",),
    literals={"number": number, "string": expressions.text},
    flattened=("block",),
    optional={"table_constructor": (",", ";"), "arguments": ("(", ")"), "return_statement": (";",)},
    rewrite={"parenthesized_expression": expressions.group, "field": expressions.field},
    errors_matter=True,
    outline=symbols.outline,
    extent=symbols.extent,
    spellings=(spellings.replacing(":", "."),),
    references=References(accessors=(b".",), member_nodes=("method_index_expression",), implicit_self=False),
)
