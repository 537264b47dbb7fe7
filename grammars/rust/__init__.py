from moorline.grammars.rules import Rules
from moorline.grammars.rust import blocks, forms, imports, items, macros, repairs, values
from moorline.grammars.rust.references import REFERENCES
from moorline.grammars.shared import literals, spellings

_LISTS = (
    "arguments",
    "array_expression",
    "closure_parameters",
    "enum_variant_list",
    "field_declaration_list",
    "field_initializer_list",
    "for_lifetimes",
    "ordered_field_declaration_list",
    "slice_pattern",
    "struct_pattern",
    "tuple_expression",
    "tuple_struct_pattern",
    "use_bounds",
)

RULES = Rules(
    grammar="rust",
    revision=2,
    comments=("line_comment", "block_comment"),
    ignored=("empty_statement",),
    literals={
        "shebang": bytes.rstrip,
        **dict.fromkeys(("integer_literal", "float_literal"), literals.number),
        **dict.fromkeys(("string_literal", "raw_string_literal", "char_literal"), values.quoted),
    },
    optional={"macro_definition": (";", "{", "}", "(", ")", "[", "]")},
    trailing={**dict.fromkeys((*_LISTS, "parameters"), (",",)), "trait_bounds": ("+",)},
    rewrite={
        "source_file": imports.container,
        "declaration_list": imports.container,
        "block": blocks.block,
        "match_arm": blocks.arm,
        "closure_expression": blocks.closure,
        "let_declaration": blocks.let,
        "parenthesized_expression": forms.group,
        **dict.fromkeys(forms.ASSIGNMENTS, forms.assignment),
        "tuple_type": forms.tuple_or_group,
        "tuple_pattern": forms.tuple_or_group,
        "or_pattern": forms.alternatives,
        **dict.fromkeys(("type_arguments", "type_parameters", "where_clause"), forms.unless_empty),
        "extern_modifier": forms.extern,
        "visibility_modifier": forms.visibility,
        "attribute_item": forms.attribute,
        "macro_invocation": macros.invocation,
        "macro_rule": macros.rule,
        "token_tree": macros.tokens,
    },
    gap=repairs.gap,
    errors_matter=True,
    repair=repairs.repair,
    prefixes=("attribute_item",),
    outline=items.outline,
    extent=items.extent,
    context=items.context,
    unordered=True,
    spellings=(spellings.without_type_arguments, spellings.replacing("!$")),
    references=REFERENCES,
)
