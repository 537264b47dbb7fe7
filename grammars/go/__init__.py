import re

from moorline.grammars.go import declarations, forms, repairs, values
from moorline.grammars.go.references import REFERENCES
from moorline.grammars.rules import Rules
from moorline.grammars.shared import spellings
from moorline.grammars.shared.curly import gaps

_STATEMENTS = ("source_file", "statement_list", "field_declaration_list", "interface_type", "var_spec_list")
_LISTS = (
    "argument_list",
    "parameter_list",
    "literal_value",
    "type_arguments",
    "type_parameter_list",
    "type_instantiation_expression",
)
_SIGNATURES = ("function_declaration", "method_declaration", "func_literal", "function_type", "method_elem")

RULES = Rules(
    grammar="go",
    revision=2,
    directives=re.compile(rb"//(?:go:\w|export |extern |line \S+:\d| ?\+build )|/\*line \S+:\d"),
    ignored=("empty_statement",),
    literals={
        **dict.fromkeys(("int_literal", "float_literal", "imaginary_literal"), values.number),
        **dict.fromkeys(("interpreted_string_literal", "raw_string_literal", "rune_literal"), values.quoted),
    },
    groups=("parenthesized_expression", "parenthesized_type"),
    flattened=("statement_list", "literal_element"),
    optional=dict.fromkeys(_STATEMENTS, (";",)),
    trailing=dict.fromkeys(_LISTS, (",",)),
    rewrite={
        **dict.fromkeys(declarations.KEYWORDED, forms.declaration),
        **dict.fromkeys(_SIGNATURES, forms.signature),
        "import_declaration": forms.imports,
        "for_clause": forms.for_clause,
        "type_conversion_expression": forms.conversion,
        "channel_type": forms.channel,
    },
    gap=gaps.gap,
    errors_matter=True,
    prepare=lambda source: source if source.endswith(b"\n") else source + b"\n",
    repair=repairs.repair,
    outline=declarations.outline,
    extent=declarations.extent,
    context=declarations.context,
    spellings=(spellings.replacing(r"\(\*?(\w+)(?:\[.*\])?\)", r"\1"), spellings.without_package),
    references=REFERENCES,
)
