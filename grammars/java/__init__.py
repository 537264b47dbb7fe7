import re
from collections.abc import Iterator

from tree_sitter import Node

from moorline.grammars.java import repairs
from moorline.grammars.java.references import REFERENCES
from moorline.grammars.rules import Definition, Form, Rules
from moorline.grammars.shared import literals, spellings
from moorline.grammars.shared.curly import gaps, parts, strings
from moorline.grammars.shared.curly.expressions import Expressions, levels, uncasting

_LEVEL = levels(
    "right = += -= *= /= %= &= |= ^= <<= >>= >>>=",
    "right ?",
    *("||", "&&", "|", "^", "&", "== !=", "< > <= >= instanceof", "<< >> >>>", "+ -", "* / %"),
)
_NUMBERS = ("decimal_integer", "hex_integer", "octal_integer", "binary_integer", "decimal_floating_point")
_CONTROL = ("if_statement", "for_statement", "enhanced_for_statement", "while_statement", "do_statement")
_LISTS = ("array_initializer", "element_value_array_initializer")
_BODIES = (
    "block",
    "constructor_body",
    "class_body",
    "interface_body",
    "annotation_type_body",
    "enum_body_declarations",
)


def _string(text: bytes) -> bytes:
    if not text.startswith(b'"""') or not text.endswith(b'"""') or b"\n" not in text:
        return strings.quoted(text)
    first, *lines = text[3:-3].split(b"\n")
    margin = min(len(line) - len(line.lstrip()) for line in (*filter(bytes.strip, lines), lines[-1]))
    body = first.strip() + b"\n".join(line[margin:].rstrip() for line in lines)
    joined = re.sub(rb"\\(.)", lambda found: b"" if found[1] == b"\n" else found[0], body, flags=re.DOTALL)
    return b'"' + strings.unescaped(joined) + b'"'


def _lambda_parameters(node: Node, form: Form) -> None:
    found = parts.parts(node, form)
    parts.write(found[1:2] if len(found) == 3 else found, form)


def _outline(definitions: list[Definition], root: Node, source: bytes) -> Iterator[Definition]:
    """An instance initialiser needs a name, or an anonymous class within it would add to its owner's members."""
    return (each if each.name else each._replace(name=("<init>",)) for each in definitions)


_EXPRESSIONS = Expressions(
    level=_LEVEL,
    repair=uncasting(_LEVEL),
    infix=("binary_expression", "ternary_expression", "assignment_expression"),
    tests=("instanceof_expression",),
    prefix=("unary_expression", "cast_expression", "update_expression"),
    suffix=("method_invocation", "field_access", "array_access", "method_reference", "update_expression"),
    closed=("object_creation_expression", "class_literal"),
    strings={"string_literal": _string},
)
RULES = Rules(
    grammar="java",
    revision=2,
    comments=("line_comment", "block_comment"),
    # The compiler reads these escapes first, so they may end the comment.
    directives=re.compile(rb".*?\\u+00(?:0[ad]|2[af])", re.DOTALL | re.IGNORECASE),
    literals={
        **{f"{kind}_literal": literals.number for kind in _NUMBERS},
        "hex_floating_point_literal": bytes.lower,
        "string_literal": _string,
        "character_literal": strings.quoted,
    },
    optional={"enum_body": (",",), "switch_block_statement_group": (";",), **dict.fromkeys(_BODIES, (";",))},
    trailing={"resource_specification": (";",), **dict.fromkeys(_LISTS, (",",))},
    flattened=("enum_body_declarations",),
    rewrite={
        **_EXPRESSIONS.rules(),
        **dict.fromkeys(_CONTROL, parts.braced),
        "program": parts.sorting("import_declaration", omit=(";",)),
        "modifiers": parts.modifiers("annotation", "marker_annotation"),
        "inferred_parameters": _lambda_parameters,
    },
    gap=gaps.gap,
    repair=repairs.repair,
    layout_matters=False,
    errors_matter=True,
    outline=_outline,
    unordered=True,
    spellings=(spellings.without_package, spellings.without_type_arguments),
    references=REFERENCES,
)
