import re

from tree_sitter import Node

from moorline.grammars.dart import expressions, members
from moorline.grammars.rules import Form, Rules
from moorline.grammars.shared import literals
from moorline.grammars.shared.curly import parts, strings

_LISTS = (
    *("arguments", "formal_parameter_list", "optional_formal_parameters", "list_literal", "set_or_map_literal"),
    *("assertion_arguments", "switch_expression", "parameter_type_list", "named_parameter_types"),
    *("optional_positional_parameter_types", "list_pattern", "map_pattern", "object_pattern"),
)
_RECORDS = ("record_literal", "record_type", "record_pattern")
_CONTROL = ("if_statement", "for_statement", "while_statement", "do_statement")


def _string(node: Node, form: Form) -> None:
    """Adjacent strings are one."""
    body, holes = [], []
    opener: Node | None = None
    spans: list[tuple[int, int]] = []
    for child in form.significant(node):
        if child.type == "template_substitution":
            spans.append(child.byte_range)
            holes.append([part for part in parts.parts(child, form) if parts.kind(part) not in ("$", "{", "}")])
        elif opener is None:
            opener = child
        elif child.type == opener.type.lstrip("r"):
            text = strings.with_holes(form.source, opener.end_byte, child.start_byte, spans)
            # A multi-line string's first line is dropped if it is blank, so such a string is not its one-line twin.
            body.append(b"\xfe" if len(child.type) == 3 and re.match(rb"[ \t\\]*\n", text) else b"")
            body.append(text if opener.type.startswith("r") else strings.unescaped(text))
            opener, spans = None, []
    if opener is not None or node.has_error:
        form.token(b"\xff" + form.text(node))
    else:
        strings.template(b"".join(body), holes, form)


def _record(node: Node, form: Form) -> None:
    """`(1,)` is a record and `(1)` is not, so a lone comma counts unless the field has a name."""
    found = form.significant(node)
    commas = [at for at, child in enumerate(found[:-1]) if child.type == ","]
    is_named = any(child.type in ("label", ":", "{") for each in found for child in (each, *each.children[:1]))
    is_idle = commas and found[commas[-1] + 1].type in (")", "}") and (len(commas) > 1 or is_named)
    form.branch(node, [found[commas[-1]]] if is_idle else ())


RULES = Rules(
    grammar="dart",
    comments=("comment", "documentation_comment"),
    directives=re.compile(rb"//\s*@dart\s*="),
    literals=dict.fromkeys(
        ("decimal_integer_literal", "hex_integer_literal", "decimal_floating_point_literal"), literals.number
    ),
    flattened=expressions.FLAT,
    optional={"enum_body": (",", ";")},
    trailing=dict.fromkeys(_LISTS, (",",)),
    rewrite={
        **dict.fromkeys(_CONTROL, parts.braced),
        **dict.fromkeys(_RECORDS, _record),
        "string_literal": _string,
        "parenthesized_expression": expressions.group,
    },
    errors_matter=True,
    outline=members.outline,
    extent=members.extent,
    unordered=True,
)
