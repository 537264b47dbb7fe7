"""Kotlin's strings by value."""

import re

from tree_sitter import Node

from moorline.grammars.rules import Form
from moorline.grammars.shared.curly import parts, strings

_TRIMMED = re.compile(rb"\s*\.trim(Indent|Margin)\(\)")


def write(node: Node, form: Form) -> None:
    text = form.text(node)
    quote = b'"""' if text.startswith(b'"""') else b'"'
    if node.has_error or not text.startswith(quote) or not text.endswith(quote):
        form.token(text)
        return
    spans = []
    holes: list[list[parts.Part]] = []
    children = form.significant(node)
    for at, child in enumerate(children):
        if child.type == "interpolated_identifier":
            spans.append((child.start_byte - 1, child.end_byte))
            holes.append([form.text(child)])
        elif child.type == "interpolated_expression":
            spans.append((children[at - 1].start_byte, children[at + 1].end_byte))
            holes.append(parts.parts(child, form))
    body = strings.with_holes(form.source, node.start_byte + len(quote), node.end_byte - len(quote), spans)
    if quote == b'"':
        body = strings.unescaped(body)
    elif trimmed := _TRIMMED.match(form.source, node.end_byte):
        # An interpolated value may bring lines of its own, and so change the common indent.
        body = _without_margin(body) if trimmed[1] == b"Margin" else body if holes else _without_indent(body)
    strings.template(body, holes, form)


def _without_margin(body: bytes) -> bytes:
    return re.sub(rb"\n[ \t]+(?=\||\Z)", b"\n", body)


def _without_indent(body: bytes) -> bytes:
    lines = body.split(b"\n")
    margin = min((len(line) - len(line.lstrip()) for line in lines if line.strip()), default=0)
    return b"\n".join([*(line[margin:] for line in lines[:-1]), lines[-1][margin:] if lines[-1].strip() else b""])
