import re
from collections.abc import Iterator

from tree_sitter import Node

from moorline.grammars.rules import Definition, Form, Rules
from moorline.grammars.scala import continuations, expressions
from moorline.grammars.shared import literals, spellings
from moorline.grammars.shared.curly import hanging, parts, strings

_MARGIN_STRIPPED = re.compile(rb"\s*\.stripMargin\b(?!\()")
_LISTS = (
    *("arguments", "parameters", "class_parameters", "type_arguments", "type_parameters", "bindings"),
    *("namespace_selectors", "tuple_type", "tuple_pattern", "case_class_pattern", "tuple_expression"),
)
_BODIES = ("template_body", "enum_body", "with_template_body", "case_block", "indented_cases")


def _string(node: Node, form: Form) -> None:
    """An interpolator is given the text as written, so only a plain string's escapes have a known value."""
    holes = [child for child in node.children if child.type == "interpolation"]
    text = strings.with_holes(form.source, *node.byte_range, [hole.byte_range for hole in holes])
    if text.startswith(b'"""') and _MARGIN_STRIPPED.match(form.source, node.end_byte):
        text = re.sub(rb"\n[ \t]+\|", b"\n|", text)
    elif node.type == "string" and not text.startswith(b'"""'):
        text = strings.quoted(text)
    strings.template(text, [parts.parts(hole, form) for hole in holes], form)


def _lambda(node: Node, form: Form) -> None:
    found = parts.parts(node, form)
    if isinstance(first := found[0], Node) and first.type == "bindings" and len(inside := form.significant(first)) == 3:
        found[0] = inside[1].children[0] if inside[1].child_count == 1 else first
    parts.write(
        [found[0], found[1], *expressions.statements(found[2:], form)] if len(found) > 2 else found, form, node.type
    )


def _case(node: Node, form: Form) -> None:
    found = [part for part in parts.parts(node, form) if parts.kind(part) != ";"]
    arrow = next((at + 1 for at, part in enumerate(found) if parts.kind(part) == "=>"), len(found))
    parts.write([*found[:arrow], *expressions.statements(found[arrow:], form)], form, node.type)


def _body(node: Node, form: Form) -> None:
    label = "case_block" if node.type == "indented_cases" else node.type
    parts.write(expressions.contents(parts.parts(node, form)), form, label)


def _outline(definitions: list[Definition], root: Node, source: bytes) -> Iterator[Definition]:
    for definition in definitions:
        name = definition.name[0]
        is_package = definition.node.type == "package_clause"
        yield definition._replace(name=tuple(name.split(".")) if is_package else (name.strip("`"),))


def _context(definition: Definition, form: Form) -> None:
    """An extension method's receiver, and whether a member is an object's: it shares its path with the class."""
    parent = definition.node.parent
    if parent and parent.type == "extension_definition":
        parts.write([child for child in parent.children if child.type.endswith("parameters")], form)
    elif parent and parent.parent and parent.parent.type == "object_definition":
        form.token(b"object")


RULES = Rules(
    grammar="scala",
    comments=("comment", "block_comment"),
    directives=re.compile(rb"//> using|#!"),
    literals={
        **dict.fromkeys(("integer_literal", "floating_point_literal"), literals.number),
        "character_literal": strings.quoted,
    },
    optional={
        "enumerators": (";",),
        "if_expression": (";", "then"),
        "while_expression": ("do",),
        "for_expression": ("(", ")", "{", "}", "do"),
    },
    trailing=dict.fromkeys(_LISTS, (",",)),
    rewrite={
        **expressions.RULES,
        **dict.fromkeys((*_BODIES, "compilation_unit"), _body),
        **dict.fromkeys(("string", "interpolated_string"), _string),
        "ERROR": parts.broken(indented=True),
        "lambda_expression": _lambda,
        "case_clause": _case,
    },
    prepare=continuations.joined,
    outline=_outline,
    extent=hanging.extent,
    context=_context,
    unordered=True,
    spellings=(spellings.without_package,),
)
