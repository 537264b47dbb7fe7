from tree_sitter import Node

from moorline.grammars.csharp import members
from moorline.grammars.rules import Form, Rules
from moorline.grammars.shared import literals, spellings
from moorline.grammars.shared.curly import gaps, parts, settings, strings
from moorline.grammars.shared.curly.expressions import Expressions, levels, uncasting

_LEVEL = levels(
    "right = += -= *= /= %= &= |= ^= <<= >>= >>>= ??=",
    "right ?",
    "right ??",
    *("||", "&&", "|", "^", "&", "== !=", "< > <= >= is as", "<< >> >>>", "+ -", "* / %"),
)
_CONTROL = [f"{kind}_statement" for kind in ("if", "for", "foreach", "while", "do", "using", "lock", "fixed")]
_MODIFIED = [
    f"{kind}_declaration"
    for kind in (
        *("class", "struct", "interface", "record", "enum", "delegate", "method", "constructor", "property"),
        *("indexer", "accessor", "event", "event_field", "field", "operator", "conversion_operator"),
    )
]
_WITH_USINGS = ("compilation_unit", "file_scoped_namespace_declaration", "declaration_list")
_LISTS = (
    *("initializer_expression", "enum_member_declaration_list", "collection_expression", "switch_expression"),
    *("anonymous_object_creation_expression", "with_expression", "property_pattern_clause", "list_pattern"),
    "attribute_list",
)


def _string(text: bytes) -> bytes:
    return strings.quoted(text) if text.endswith(b'"') else text


def _verbatim_string(text: bytes) -> bytes:
    return b'"' + text[2:-1].replace(b'""', b'"') + b'"' if text.endswith(b'"') else text


def _raw_string(text: bytes) -> bytes:
    value = strings.dedented_by_last_line(text.strip(b'"'))
    return b"raw" + text if value is None else b'"' + value + b'"'


def _interpolated_string(node: Node, form: Form) -> None:
    holes = [child for child in node.children if child.type == "interpolation"]
    text = strings.with_holes(form.source, *node.byte_range, [hole.byte_range for hole in holes])
    start = text.index(b'"') if b'"' in text else 0
    value = strings.dedented_by_last_line(text[start:].strip(b'"')) if text.startswith(b'"""', start) else None
    if value is not None and b"@" not in text[:start]:
        text = text[:start] + b'"""' + value
    strings.template(b"$" + text, [[hole] for hole in holes], form)


def _lambda(node: Node, form: Form) -> None:
    found = parts.parts(node, form)
    for at, part in enumerate(found):
        inside = parts.parts(part, form) if isinstance(part, Node) and part.type == "parameter_list" else []
        if len(inside) == 3 and isinstance(only := inside[1], Node) and only.child_count == 1:
            found[at] = only.children[0]
    parts.write(found, form, node.type)


def _declaration(node: Node, form: Form) -> None:
    found = parts.parts(node, form)
    if [parts.kind(part) for part in found[-2:]] in (["declaration_list", ";"], ["enum_member_declaration_list", ";"]):
        found.pop()
    parts.write(parts.sorted_runs(found, ("modifier",), form), form, node.type)


def _statements(node: Node, form: Form) -> None:
    form.branch(node, [child for child in node.children if child.type == "empty_statement"])


def _creation(node: Node, form: Form) -> None:
    """`new A() { X = 1 }` is `new A { X = 1 }`."""
    *_, arguments, last = form.significant(node)
    is_empty = arguments.type == "argument_list" and len(parts.parts(arguments, form)) == 2
    form.branch(node, [arguments] if is_empty and last.type == "initializer_expression" else ())


_STRINGS = {"string_literal": _string, "verbatim_string_literal": _verbatim_string, "raw_string_literal": _raw_string}
_EXPRESSIONS = Expressions(
    level=_LEVEL,
    repair=uncasting(_LEVEL),
    infix=("binary_expression", "conditional_expression", "assignment_expression", "range_expression"),
    tests=("is_expression", "is_pattern_expression", "as_expression"),
    prefix=("prefix_unary_expression", "unary_expression", "cast_expression", "await_expression"),
    suffix=[
        f"{kind}_expression"
        for kind in ["invocation", "member_access", "element_access", "conditional_access", "postfix_unary"]
    ],
    closed=(
        *(*_STRINGS, "character_literal", "boolean_literal", "generic_name"),
        *("interpolated_string_expression", "object_creation_expression", "typeof_expression", "tuple_expression"),
    ),
)
RULES = Rules(
    grammar="csharp",
    revision=2,
    comments=("comment", "documentation_comment"),
    verbatim=("interpolation_format_clause",),
    literals={
        "integer_literal": literals.number,
        "real_literal": lambda text: text.lower() if text[-1:] in b"mM" else literals.number(text),
        **_STRINGS,
        "character_literal": strings.quoted,
    },
    trailing=dict.fromkeys(_LISTS, (",",)),
    rewrite={
        **_EXPRESSIONS.rules(),
        **dict.fromkeys(_CONTROL, parts.braced),
        **dict.fromkeys((*_MODIFIED, "local_function_statement"), _declaration),
        **dict.fromkeys(_WITH_USINGS, parts.sorting("using_directive")),
        **dict.fromkeys(("block", "switch_section"), _statements),
        "interpolated_string_expression": _interpolated_string,
        "lambda_expression": _lambda,
        "object_creation_expression": _creation,
    },
    gap=gaps.gap,
    prepare=gaps.without_directives,
    repair=settings.first_branches,
    layout_matters=False,
    errors_matter=True,
    outline=members.outline,
    context=members.context,
    unordered=True,
    spellings=(spellings.without_type_arguments,),
)
