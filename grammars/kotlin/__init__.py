from tree_sitter import Node

from moorline.grammars.kotlin import members, repairs, strings
from moorline.grammars.rules import Form, Rules
from moorline.grammars.shared import literals, spellings
from moorline.grammars.shared.curly import gaps, parts
from moorline.grammars.shared.curly.expressions import Expressions, Item, Place, levels
from moorline.grammars.shared.curly.strings import quoted

_LEVEL = levels(
    "||", "&&", "== != === !==", "< > <= >=", "in !in is !is", "?:", "to", ".. ..<", "+ -", "* / %", "as as?"
)
_BRACKETS = frozenset(("parenthesized_expression", "value_arguments", "indexing_suffix", "function_value_parameters"))
_BLOCKS = frozenset(("statements", "class_body", "when_entry", "source_file"))
_broken = parts.broken(indented=False)


def _level(operator: bytes) -> int | None:
    return _LEVEL(operator) or (_LEVEL(b"to") if operator.isalnum() else None)


def _line_breaks(items: list[Item], node: Node, form: Form) -> list[Item]:
    """Outside brackets, `+`, `-`, `(`, `[` or `::` first on a line starts a statement. The grammar joins the two."""
    marked = items[:1]
    for item in items[1:]:
        if isinstance(part := item.part, Node) and item.place in (Place.INFIX, Place.SUFFIX):
            start = part.start_byte
            if form.source[start] in b"+-([:" and _starts_line(form.source, start) and not _in_brackets(part):
                marked.append(item._replace(part=b"\n"))
        marked.append(item)
    return marked


def _starts_line(source: bytes, at: int) -> bool:
    while at and source[at - 1] in b" \t":
        at -= 1
    return source[at - 1 : at] == b"\n"


def _in_brackets(node: Node) -> bool:
    while (parent := node.parent) and parent.type not in _BLOCKS:
        if parent.type in _BRACKETS or parent.child_by_field_name("condition") == node:
            return True
        node = parent
    return False


_EXPRESSIONS = Expressions(
    level=_level,
    infix=[
        f"{kind}_expression"
        for kind in [
            "additive",
            "multiplicative",
            "range",
            "infix",
            "elvis",
            "comparison",
            "equality",
            "conjunction",
            "disjunction",
            "check",
        ]
    ],
    tests=("as_expression",),
    prefix=("prefix_expression", "spread_expression"),
    suffix=("call_expression", "navigation_expression", "indexing_expression", "postfix_expression"),
    closed=(
        *("string_literal", "character_literal", "boolean_literal", "long_literal", "unsigned_literal"),
        *("this_expression", "user_type", "simple_identifier"),
    ),
    finish=_line_breaks,
)


def _file(node: Node, form: Form) -> None:
    """A blank line or a comment starts another list of imports."""
    found: list[parts.Part] = []
    for part in parts.parts(node, form):
        found += parts.parts(part, form) if isinstance(part, Node) and part.type == "import_list" else [part]
    parts.write(parts.sorted_runs(found, ("import_header",), form), form, node.type)


def _declaration(node: Node, form: Form) -> None:
    """`class A {}` is `class A`. An accessor or an annotation reads the same whether it hangs within or beside."""
    form.children(node, [child for child in node.children if _is_idle(child, form)])


def _is_idle(node: Node, form: Form) -> bool:
    return node.type == "class_body" and len(form.significant(node)) == 2 and not node.has_error


def _error(node: Node, form: Form) -> None:
    """The grammar rejects a member that touches its class's `}`."""
    kinds = [child.type for child in form.significant(node)]
    if kinds and all(kind.endswith("_declaration") for kind in kinds):
        form.children(node)
    else:
        _broken(node, form)


def _constructor(node: Node, form: Form) -> None:
    """Its `(` may be one that `repairs` moved."""
    found = [part for part in parts.parts(node, form) if parts.kind(part) not in ("(", ",")]
    if found and isinstance(head := found[0], bytes):
        found[0] = head.removesuffix(b" (")
    parts.write([part for part in found if part != b"constructor"], form, node.type)


def _call_suffix(node: Node, form: Form) -> None:
    """`run() { }` is `run { }`."""
    found = form.significant(node)
    is_idle = len(found) > 1 and found[-1].type == "annotated_lambda" and form.text(found[-2]) == b"()"
    # After another call, the lambda alone would be that call's argument.
    follows_call = (
        form.source[node.start_byte - 1] in b")}" or form.source[node.start_byte - 1 : node.start_byte].isspace()
    )
    form.branch(node, found[-2:-1] if is_idle and not follows_call else ())


_LISTS = (
    *("value_arguments", "function_value_parameters", "type_parameters", "type_arguments"),
    *("collection_literal", "function_type_parameters", "multi_variable_declaration", "lambda_parameters"),
)
_DECLARATIONS = ("class_declaration", "object_declaration", "function_declaration", "property_declaration")

RULES = Rules(
    grammar="kotlin",
    revision=2,
    comments=("line_comment", "multiline_comment"),
    literals={
        **dict.fromkeys(("integer_literal", "hex_literal", "bin_literal", "real_literal"), literals.number),
        "character_literal": quoted,
    },
    flattened=("statements", "interpolated_expression", "simple_identifier"),
    optional={"control_structure_body": ("{", "}"), "enum_class_body": (",", ";")},
    trailing=dict.fromkeys(_LISTS, (",",)),
    rewrite={
        **_EXPRESSIONS.rules(),
        **dict.fromkeys(_DECLARATIONS, _declaration),
        "ERROR": _error,
        "call_suffix": _call_suffix,
        "primary_constructor": _constructor,
        "string_literal": strings.write,
        "source_file": _file,
        "modifiers": parts.modifiers("annotation"),
    },
    gap=gaps.gap,
    prepare=repairs.prepare,
    outline=members.outline,
    extent=members.extent,
    context=members.context,
    unordered=True,
    spellings=(spellings.without_package, spellings.without_type_arguments),
)
