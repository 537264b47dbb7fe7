from collections.abc import Iterator

from tree_sitter import Node

from moorline.grammars.php import strings, syntax
from moorline.grammars.references import References
from moorline.grammars.rules import Definition, Rules
from moorline.grammars.shared import spellings
from moorline.grammars.shared.literals import number

_LISTS = [
    "arguments",
    "formal_parameters",
    "anonymous_function_use_clause",
    "match_block",
    "match_condition_list",
    "attribute_group",
]
_CONTROLS = ["while_statement", "for_statement", "foreach_statement", "do_statement"]
_DECLARATIONS = ["method_declaration", "property_declaration", "const_declaration", "class_declaration"]
_CASTS = {b"double": b"float", b"integer": b"int", b"boolean": b"bool"}


def _outline(found: list[Definition], root: Node, source: bytes) -> Iterator[Definition]:
    for each in found:
        if each.node.type == "namespace_definition":
            yield each._replace(name=tuple(each.name[0].split("\\")))
        elif each.node.type == "property_promotion_parameter":
            # It belongs to the class, not to the constructor.
            body = each.node
            while body.type != "declaration_list" and body.parent is not None:
                body = body.parent
            yield each._replace(scope=(body.start_byte, body.start_byte))
        else:
            yield each


RULES = Rules(
    grammar="php",
    ignored=("empty_statement",),
    verbatim=("text", "shell_command_expression"),
    literals={
        "integer": number,
        "float": number,
        "cast_type": lambda text: _CASTS.get(text.lower(), text.lower()),
        **dict.fromkeys(("boolean", "null", "primitive_type", "visibility_modifier"), bytes.lower),
    },
    optional={"unset_statement": (",",)},
    trailing=dict.fromkeys(_LISTS, (",",)),
    rewrite={
        "php_tag": strings.opening_tag,
        "string": strings.single,
        "encapsed_string": strings.double,
        "heredoc": strings.heredoc,
        "nowdoc": strings.heredoc,
        "text_interpolation": strings.inline_text,
        "parenthesized_expression": syntax.group,
        "array_creation_expression": syntax.array,
        "list_literal": syntax.array,
        "object_creation_expression": syntax.creation,
        "if_statement": syntax.conditional,
        **dict.fromkeys(_CONTROLS, syntax.loop),
        **dict.fromkeys(_DECLARATIONS, syntax.declaration),
    },
    prepare=syntax.prepare,
    gap=lambda text: b"" if text.strip() == b"," else text,
    errors_matter=True,
    outline=_outline,
    spellings=(spellings.replacing(r"^\\"), spellings.replacing(r"\\|->", "."), spellings.without_package),
    references=References(selves=("this", "self", "static"), supers=("parent",), implicit_self=False),
)
