from collections.abc import Iterator

from tree_sitter import Node

from moorline.grammars.hcl import expressions, templates
from moorline.grammars.hcl.references import REFERENCES
from moorline.grammars.rules import Definition, Form, Role, Rules
from moorline.grammars.shared import spellings
from moorline.grammars.shared.literals import number

_LABELS = ("identifier", "string_lit")


def _block(node: Node, form: Form) -> None:
    labels = [child for child in node.children if child.type in _LABELS]
    form.open("block")
    for label in labels:
        form.token(form.text(label).strip(b'"'))
    form.children(node, labels)
    form.close()


def _outline(found: list[Definition], root: Node, source: bytes) -> Iterator[Definition]:
    for each in found:
        if each.node.type == "block":
            labels = (child for child in each.node.children if child.type in _LABELS)
            yield each._replace(name=tuple(_name(label, source) for label in labels))
        else:
            parent = each.node.parent
            block = parent.parent if parent else None
            # Only a local value is referred to as a constant is.
            is_local = block is not None and source.startswith(b"locals", block.start_byte)
            yield each if is_local else each._replace(role=Role.SYMBOL)
            yield from _keys(each.node.children[-1], source)


def _keys(value: Node, source: bytes) -> Iterator[Definition]:
    value = expressions.core(value)
    for element in value.children if value.type == "object" else ():
        if element.type == "object_elem" and (key := expressions.plain_key(element)) is not None:
            yield Definition((_name(key, source),), element, Role.SYMBOL, element.byte_range)
            yield from _keys(element.children[-1], source)


def _name(node: Node, source: bytes) -> str:
    return source[node.start_byte : node.end_byte].strip(b'"').decode()


RULES = Rules(
    grammar="hcl",
    verbatim=("string_lit",),
    literals={"numeric_lit": number},
    flattened=("body", "literal_value", "collection_value", "operation", "template_expr"),
    optional={"object": (",",)},
    trailing={"function_arguments": (",",)},
    rewrite={
        "block": _block,
        "tuple": expressions.tuple_,
        "expression": expressions.expression,
        "binary_operation": expressions.operation,
        "unary_operation": expressions.operation,
        "conditional": expressions.conditional,
        "object_elem": expressions.element,
        "quoted_template": templates.quoted,
        "heredoc_template": templates.heredoc,
    },
    # A heredoc needs a newline after its label.
    prepare=lambda source: source if source.endswith(b"\n") else source + b"\n",
    errors_matter=True,
    outline=_outline,
    spellings=(spellings.replacing(r"^var\.", "variable."), spellings.replacing(r"^local\.", "locals.")),
    references=REFERENCES,
)
