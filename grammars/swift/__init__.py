import re
from itertools import pairwise

from tree_sitter import Node

from moorline.grammars.rules import Form, Rules
from moorline.grammars.shared import literals
from moorline.grammars.shared.curly import gaps, parts, strings
from moorline.grammars.shared.curly.expressions import TIGHT, UNARY, Expressions, Item, Place, Settle, levels
from moorline.grammars.swift import members, repairs


def _prefixes(items: list[Item], form: Form, settle: Settle) -> list[Item]:
    """The grammar reads `-(a)` as a call of `-`."""
    for at, (operator, call) in enumerate(pairwise(items)):
        if operator.place is not Place.OPERAND or call.place is not Place.SUFFIX or not isinstance(call.part, Node):
            continue
        if parts.text_of(operator.part, form) in (b"-", b"+", b"!", b"~"):
            items[at] = Item(Place.PREFIX, UNARY, operator.part)
            found = parts.parts(call.part.children[0], form) if call.part.child_count == 1 else []
            if len(found) == 3 and isinstance(argument := found[1], Node) and argument.child_count == 1:
                items[at + 1] = Item(Place.GROUP, TIGHT, call.part, settle(argument.children[0], form))
    return items


_EXPRESSIONS = Expressions(
    repair=_prefixes,
    level=levels(
        "right ?",
        *("||", "&&", "== != === !== < > <= >=", "right ??", "is as as? as!", "... ..<"),
        *("+ - | ^ &+ &-", "* / % & &*", "<< >>"),
    ),
    infix=[
        *(
            f"{kind}_expression"
            for kind in ["additive", "multiplicative", "range", "infix", "nil_coalescing", "comparison"]
        ),
        *(f"{kind}_expression" for kind in ["equality", "conjunction", "disjunction", "ternary"]),
        "bitwise_operation",
    ],
    tests=("as_expression", "check_expression", "open_end_range_expression"),
    prefix=("prefix_expression", "try_expression", "await_expression", "open_start_range_expression"),
    loose=("try_expression", "await_expression", "open_start_range_expression"),
    suffix=("call_expression", "navigation_expression", "postfix_expression"),
    groups=("tuple_expression",),
    closed=(
        *("line_string_literal", "multi_line_string_literal", "boolean_literal", "array_literal"),
        *("dictionary_literal", "self_expression", "user_type", "simple_identifier", "constructor_expression"),
    ),
)
_SEMICOLON_THEN_CODE = re.compile(rb" *;(?:\s|//.*)*+(?![}#]|(?:case|default)\b)")
_LISTS = ("array_literal", "dictionary_literal", "value_arguments", "capture_list", "type_parameters", "type_arguments")
_FUNCTIONS = ("function_declaration", "protocol_function_declaration", "init_declaration", "subscript_declaration")


def _string(node: Node, form: Form) -> None:
    if node.has_error:
        form.token(form.text(node))
        return
    spans, holes = [], []
    inside: list[parts.Part] | None = None
    for child in parts.parts(node, form):
        if isinstance(child, Node) and child.type == "\\(":
            start, inside = child.start_byte, []
        elif inside is not None and isinstance(child, Node) and child.type == ")":
            spans.append((start, child.end_byte))
            holes.append(inside)
            inside = None
        elif inside is not None:
            inside.append(child)
    text = strings.with_holes(form.source, *node.byte_range, spans)
    body = text[1:-1] if node.type == "line_string_literal" else strings.dedented_by_last_line(text[3:-3])
    strings.template(b"\xff" + text if body is None else strings.unescaped(body), holes, form)


def _raw_string(text: bytes) -> bytes:
    quoted = text.strip(b"#")
    body = strings.dedented_by_last_line(quoted[3:-3]) if quoted.startswith(b'"""') else None
    return text if body is None else text[: text.index(b'"')] + b'"""' + body


def _closure_type(node: Node, form: Form) -> None:
    """`{ (a) in` is `{ a in`."""
    form.branch(node, [child for child in node.children if child.type in ("(", ")")])


def _transfer(node: Node, form: Form) -> None:
    """Without a semicolon, `return` takes the next line for its value, though the grammar does not."""
    form.branch(node)
    if form.text(node) == b"return" and _SEMICOLON_THEN_CODE.match(form.source, node.end_byte):
        form.token(b";")


def _function(node: Node, form: Form) -> None:
    found = form.significant(node)
    form.branch(node, [comma for comma, after in pairwise(found) if (comma.type, after.type) == (",", ")")])


RULES = Rules(
    grammar="swift",
    revision=2,
    comments=("comment", "multiline_comment"),
    directives=re.compile(rb"//\s*swift-tools-version"),
    verbatim=("regex_literal",),
    literals={
        **dict.fromkeys(
            ("integer_literal", "hex_literal", "oct_literal", "bin_literal", "real_literal"), literals.number
        ),
        "raw_string_literal": _raw_string,
    },
    flattened=("bang", "user_type", "simple_identifier"),
    optional={"enum_entry": (";",), "statements": (";",)},
    trailing=dict.fromkeys(_LISTS, (",",)),
    rewrite={
        **_EXPRESSIONS.rules(),
        **dict.fromkeys(_FUNCTIONS, _function),
        **dict.fromkeys(("line_string_literal", "multi_line_string_literal"), _string),
        "ERROR": parts.broken(indented=False),
        "source_file": parts.sorting("import_declaration"),
        "control_transfer_statement": _transfer,
        "lambda_function_type": _closure_type,
        "modifiers": parts.modifiers("attribute"),
    },
    gap=gaps.gap,
    prepare=repairs.prepare,
    repair=repairs.repair,
    outline=members.outline,
    extent=members.extent,
    context=members.context,
    unordered=True,
)
