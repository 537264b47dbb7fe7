import re

from tree_sitter import Node

from moorline.grammars.rules import Form, Rules
from moorline.grammars.shared.literals import QUOTE_ESCAPES, number, string
from moorline.grammars.zig import repairs, symbols

_LISTS = [
    "ParamDeclList",
    "FnCallArguments",
    "InitList",
    "SwitchExpr",
    "SwitchCase",
    "ContainerDecl",
    "ErrorSetDecl",
    "ForPrefix",
    "ForArgumentsList",
    "PtrListPayload",
    "AsmOutput",
    "AsmInput",
    "AsmClobbers",
    "source_file",
]
# Quotes make these ordinary names.
_RESERVED = re.compile(
    rb"_|[iuf]\d+|[iu]size|c_\w+|comptime_\w+|any(?:error|opaque)|bool|void|type|noreturn|true|false|null|undefined"
)


def _identifier(text: bytes) -> bytes:
    name = text[2:-1]
    return (
        name
        if text.startswith(b'@"') and re.fullmatch(rb"[A-Za-z_]\w*", name) and not _RESERVED.fullmatch(name)
        else text
    )


def _wrapper(node: Node, form: Form) -> None:
    """Every operand sits in two of these; only those that join something mean anything."""
    if node.child_count == 1 or len(form.significant(node)) == 1:
        form.children(node)
    else:
        form.branch(node)


def _body(node: Node, form: Form) -> None:
    """Braces round one expression, where nothing follows them that they could keep apart."""
    block = form.significant(node.children[0]) if node.child_count == 1 else []
    statement = form.significant(block[1]) if len(block) == 3 and node.next_sibling is None else []
    if [child.type for child in statement] == ["AssignExpr", ";"] and not node.has_error:
        form.children(block[1])
    else:
        form.branch(node)


RULES = Rules(
    grammar="zig",
    comments=("line_comment", "doc_comment", "container_doc_comment"),
    literals={
        "INTEGER": number,
        "FLOAT": number,
        "IDENTIFIER": _identifier,
        "STRINGLITERALSINGLE": lambda text: string(text[1:-1], QUOTE_ESCAPES),
        "CHAR_LITERAL": lambda text: b"'" + string(text[1:-1], QUOTE_ESCAPES),
        "LINESTRING": lambda text: text.removesuffix(b"\n"),
    },
    groups=("GroupedExpr",),
    trailing=dict.fromkeys(_LISTS, (",",)),
    rewrite={"ErrorUnionExpr": _wrapper, "SuffixExpr": _wrapper, "BlockExpr": _body},
    prepare=repairs.prepare,
    gap=repairs.gap,
    errors_matter=True,
    prefixes=("pub",),
    outline=symbols.outline,
    context=symbols.ordinal,
)
