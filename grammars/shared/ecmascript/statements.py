"""Statements: optional semicolons and braces, directives, and the comments that tools obey."""

import re

from tree_sitter import Node

from moorline.grammars.rules import Form
from moorline.grammars.shared.ecmascript.expressions import mark_block

# These speak for the code below them. Those that speak for the file belong to no definition.
LOCAL_PRAGMA = re.compile(rb"/[/*]+\s*(@ts-ignore|@ts-expect-error|[@#]__(?:PURE|NO_SIDE_EFFECTS)__|@vite-ignore)")
_FILE_PRAGMA = re.compile(
    rb"(?:^/[/*]+|^[ \t]*\*)[ \t]*"
    rb"(@ts-(?:no)?check\b|@(?:no)?flow\b"
    rb"|@(?:jsx(?:Frag|ImportSource|Runtime)?|(?:je|vite)st-environment)[ \t]+[^\s*]+)",
    re.MULTILINE,
)
_WHOLE_PRAGMA = re.compile(rb"///\s*<(?:reference|amd-)|/[/*]\s*webpack[A-Z]\w+\s*:")
_COMMENT = re.compile(rb"/\*[\s\S]*?\*/|//.*")
_PLAIN_STATEMENT = re.compile(r"(?!function_|empty_).*_statement")
_FUNCTIONS = re.compile(r"program|.*function.*|method_definition")


def comment(node: Node, form: Form) -> None:
    text = form.text(node)
    if _WHOLE_PRAGMA.match(text):
        form.token(b"//" + b" ".join(text.strip(b"/*").replace(b"'", b'"').split()))
    elif found := LOCAL_PRAGMA.match(text):
        form.token(b"//" + found[1])
    elif b"@" in text:
        for pragma in _FILE_PRAGMA.findall(text):
            form.token(b"//" + b" ".join(pragma.split()))


def gap(text: bytes) -> bytes:
    """The grammar leaves a comment before `?` out of the tree."""
    return _COMMENT.sub(b"", text).strip()


def restricted(node: Node, form: Form) -> None:
    """A line break ends `return`, `throw` and `yield`, though the grammar reads on if a bracket follows."""
    keyword, *rest = form.significant(node)
    if rest and rest[0].type != ";" and form.source.find(b"\n", keyword.end_byte, rest[0].start_byte) >= 0:
        form.token(b"\n")
    form.branch(node, [child for child in rest if child.type == ";"])


def expression_statement(node: Node, form: Form) -> None:
    children = node.children
    form.open(node.type)
    mark_block(node, form)
    if children and children[0].type == "string" and _is_directive(node):
        # An escape or a parenthesis switches "use strict" off.
        form.token(b"directive " + form.text(children.pop(0))[1:-1])
    for child in children:
        if child.type != ";":
            form.node(child)
    form.close()


def _is_directive(statement: Node) -> bool:
    block = statement.parent
    owner = block.parent if block and block.type == "statement_block" else block
    if block is None or owner is None or not _FUNCTIONS.fullmatch(owner.type):
        return False
    for sibling in block.named_children:
        if sibling == statement:
            return True
        if sibling.type == "expression_statement":
            if not sibling.child_count or sibling.children[0].type != "string":
                break
        elif sibling.type not in ("comment", "hash_bang_line"):
            break
    return False


def controlled(node: Node, form: Form) -> None:
    """A branch or a loop. Braces round one statement that declares nothing are redundant."""
    form.open(node.type)
    for child in node.children:
        if child.type == "statement_block" and _is_one_statement(child):
            for part in child.named_children:
                if part.type != "empty_statement":
                    form.node(part)
        elif child.type != ";" or node.type != "do_statement":
            form.node(child)
    form.close()


def _is_one_statement(block: Node) -> bool:
    kinds = [kind for child in block.named_children if (kind := child.type) not in ("comment", "empty_statement")]
    return len(kinds) == 1 and not block.has_error and bool(_PLAIN_STATEMENT.fullmatch(kinds[0]))
