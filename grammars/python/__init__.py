from moorline.grammars.python import expressions, names, operators, repairs, statements, surroundings, values
from moorline.grammars.python.references import REFERENCES
from moorline.grammars.rules import Rules

_SKELETAL = """
    module block if_statement elif_clause else_clause return_statement decorator with_clause
    call argument_list keyword_argument attribute parameters lambda_parameters default_parameter
    list set dictionary pair list_pattern
"""

RULES = Rules(
    grammar="python",
    revision=2,
    ignored=("line_continuation",),
    literals={"integer": values.number, "float": values.number},
    groups=("parenthesized_expression", "parenthesized_list_splat"),
    flattened=("type", "case_pattern"),
    optional=dict.fromkeys(("import_from_statement", "future_import_statement"), ("(", ")", ",")),
    trailing=dict.fromkeys(("dict_pattern", "class_pattern"), (",",)),
    skeletal=_SKELETAL.split(),
    rewrite={
        "module": statements.module,
        "block": statements.block,
        "class_definition": statements.class_definition,
        "delete_statement": statements.delete,
        "except_clause": statements.handler,
        "match_statement": statements.subjects,
        "case_clause": statements.subjects,
        "string": values.string,
        "concatenated_string": values.concatenation,
        "generator_expression": expressions.generator,
        **dict.fromkeys(expressions.TUPLES, expressions.tuple_or_group),
        "subscript": expressions.subscript,
        "generic_type": expressions.subscript,
        "type_parameter": expressions.type_parameters,
        "slice": expressions.slice_,
        "list_splat": expressions.splat,
        "member_type": expressions.relabelled("attribute"),
        **dict.fromkeys(("splat_type", "list_splat_pattern"), expressions.relabelled("list_splat")),
        **dict.fromkeys(("binary_operator", "union_type"), operators.binary),
        "boolean_operator": operators.boolean,
        "conditional_expression": operators.conditional,
        "await": operators.await_,
    },
    gap=repairs.gap,
    errors_matter=True,
    repair=repairs.repair,
    wrappers=("decorated_definition",),
    outline=names.outline,
    extent=names.extent,
    context=surroundings.context,
    references=REFERENCES,
)
