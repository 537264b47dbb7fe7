"""What JavaScript, TypeScript and TSX share."""

from moorline.grammars.rules import Rules
from moorline.grammars.shared.ecmascript import (
    enums,
    expressions,
    extents,
    jsx,
    operators,
    outline,
    repairs,
    statements,
    styles,
    types,
    values,
)
from moorline.grammars.shared.ecmascript.expressions import keyed
from moorline.grammars.shared.ecmascript.references import REFERENCES
from moorline.grammars.shared.numbers import number

_ENDED = (
    "lexical_declaration variable_declaration import_statement export_statement break_statement continue_statement"
    " debugger_statement type_alias_declaration function_signature import_alias ambient_declaration"
)
_BLOCKS = "program statement_block switch_case switch_default"
_LISTS = (
    "array array_pattern object object_pattern arguments formal_parameters named_imports export_clause"
    " type_parameters type_arguments tuple_type"
)
_CONTROLLED = "if_statement else_clause for_statement for_in_statement while_statement do_statement"
_MEMBERS = (
    "method_definition method_signature abstract_method_signature property_signature public_field_definition"
    " enum_assignment"
)

SHARED = Rules(
    grammar="tsx",
    revision=2,
    embeds=("scss",),
    queries=("shared/ecmascript",),
    directives=statements.LOCAL_PRAGMA,
    spaced=("template_literal_type",),
    literals={"string": values.string, "number": number, "regex": values.regex, "hash_bang_line": bytes.rstrip},
    flattened=("required_parameter", *types.FLAT),
    optional={
        **dict.fromkeys(_ENDED.split(), (";",)),
        **dict.fromkeys(_BLOCKS.split(), ("empty_statement",)),
        **dict.fromkeys(("object_type", "interface_body", "class_body"), (";", ",")),
    },
    trailing=dict.fromkeys(_LISTS.split(), (",",)),
    rewrite={
        "comment": statements.comment,
        "expression_statement": statements.expression_statement,
        **dict.fromkeys(("return_statement", "throw_statement", "yield_expression"), statements.restricted),
        **dict.fromkeys(_CONTROLLED.split(), statements.controlled),
        "parenthesized_expression": expressions.parentheses,
        **dict.fromkeys(operators.BINARY, operators.operation),
        "await_expression": operators.await_,
        "arrow_function": expressions.arrow,
        "new_expression": expressions.construction,
        **dict.fromkeys(("pair", "pair_pattern"), keyed("key")),
        **dict.fromkeys(_MEMBERS.split(), keyed("name")),
        "template_string": styles.template,
        "jsx_element": jsx.element,
        "jsx_attribute": jsx.attribute,
        **dict.fromkeys(("union_type", "intersection_type"), types.operands),
        "parenthesized_type": types.parentheses,
        "enum_body": enums.body,
    },
    gap=statements.gap,
    errors_matter=True,
    repair=repairs.repair,
    wrappers=("export_statement", "ambient_declaration"),
    prefixes=("decorator",),
    outline=outline.definitions,
    extent=extents.extent,
    context=extents.context,
    unordered=True,
    references=REFERENCES,
)
