import re
from collections.abc import Iterator

from tree_sitter import Node

from moorline.grammars.rules import Definition, Form, Rules
from moorline.grammars.shared import spellings
from moorline.grammars.shared.literals import QUOTE_ESCAPES, number, string

_STRING = re.compile(rb"""(["'])((?:[^\\]|\\.)*?)\1""", re.DOTALL)
_GROUP = re.compile(rb"^([ \t]*)((?:(?:optional|required|repeated)\s+)?group\s+)(\w+)(\s*=\s*\d+\s*)(?=\{)", re.M)
_SYNTAX = re.compile(rb"(\bsyntax\s*=\s*)'(proto\d)'")
_RANGE_OPTIONS = re.compile(rb"^([ \t]*extensions\s[\w\s,]+)(\[[^\]]*\])(?=\s*;)", re.M)


def _prepare(source: bytes) -> bytes:
    """The grammar lacks groups, options on extension ranges, and a single-quoted syntax."""
    source = _SYNTAX.sub(rb'\1"\2"', source)
    source = _RANGE_OPTIONS.sub(lambda found: found[1] + re.sub(rb".", b" ", found[2]), source)
    return _GROUP.sub(_as_message, source)


def _as_message(found: re.Match[bytes]) -> bytes:
    if len(found[2]) <= len(b"message") or b"\n" in found[0]:
        return found[0]
    return found[1] + b"message".ljust(len(found[2])) + found[3] + b" " * len(found[4])


def _string(text: bytes) -> bytes:
    if _STRING.sub(b"", text).strip():
        return b"\xff" + text
    parts = [found[2] for found in _STRING.finditer(text)]
    # An escape that ends one part must not take in the digits that start the next.
    return string((b"\xfe" if re.search(rb"\\[\dxXuU]", text) else b"").join(parts), QUOTE_ESCAPES)


def _syntax(node: Node, form: Form) -> None:
    for child in form.significant(node):
        form.token(form.text(child).replace(b"'", b'"'))


def _file(node: Node, form: Form) -> None:
    """`buf format` sorts the package, imports and options, whose order means nothing unless an option repeats."""
    header = [child for child in node.children if child.type in ("package", "import", "option")]
    form.branch(node, header)
    for child in sorted(header, key=lambda each: re.findall(rb"\w+", form.text(each).partition(b"=")[0])):
        form.node(child)


def _outline(found: list[Definition], root: Node, source: bytes) -> Iterator[Definition]:
    """A oneof's fields are named as fields of the message."""
    for each in found:
        oneof = each.node.parent if each.node.type == "oneof_field" else None
        body = oneof.parent if oneof else None
        yield each._replace(scope=(body.start_byte, body.start_byte)) if body else each


def _oneof(definition: Definition, form: Form) -> None:
    if definition.node.type == "oneof_field" and (oneof := definition.node.parent):
        name: Node | None = oneof.child(1)
        while name is not None and name.type == "comment":
            name = name.next_sibling
        form.token(form.text(name or oneof))


RULES = Rules(
    grammar="proto",
    ignored=("empty_statement",),
    literals={"string": _string, "int_lit": number, "float_lit": number},
    optional={"rpc": ("{", "}", ";"), "block_lit": (",", ";", ":")},
    rewrite={"syntax": _syntax, "source_file": _file},
    prepare=_prepare,
    errors_matter=True,
    outline=_outline,
    context=_oneof,
    spellings=(spellings.without_package,),
)
