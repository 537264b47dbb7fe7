"""Writes a node's children in another order or shape without losing the text between them."""

from collections.abc import Collection, Iterable
from itertools import groupby

from tree_sitter import Node

from moorline.grammars.rules import Form, Rewrite
from moorline.grammars.shared.curly.gaps import gap

# A child, or text that the grammar gives no node.
Part = Node | bytes
_COMMENTS = frozenset(("comment", "line_comment", "block_comment", "multiline_comment", "documentation_comment"))


def parts(node: Node, form: Form) -> list[Part]:
    """Without comments."""
    found: list[Part] = []
    source = form.source
    at, stop = node.byte_range
    for child in node.children:
        start, end = child.byte_range
        if start > at and not source[at:start].isspace() and (text := gap(source[at:start])):
            found.append(text)
        at = end
        if child.type not in _COMMENTS:
            found.append(child)
    if stop > at and (text := gap(source[at:stop])):
        found.append(text)
    return found


def kind(part: Part) -> str:
    return "" if isinstance(part, bytes) else part.type


def text_of(part: Part, form: Form) -> bytes:
    return part if isinstance(part, bytes) else form.text(part)


def write(found: Iterable[Part], form: Form, label: str = "") -> None:
    if label:
        form.open(label)
    for part in found:
        if isinstance(part, bytes):
            form.token(part)
        else:
            form.node(part)
    if label:
        form.close()


def sorted_runs(found: list[Part], kinds: Collection[str], form: Form) -> list[Part]:
    """With each run of these kinds in alphabetical order, as formatters leave imports and modifiers."""

    def spelling(part: Part) -> bytes:
        return gap(text_of(part, form))

    runs = groupby(found, lambda part: kind(part) in kinds)
    return [part for sortable, run in runs for part in (sorted(run, key=spelling) if sortable else run)]


def sorting(*kinds: str, omit: Collection[str] = ()) -> Rewrite:
    def rewrite(node: Node, form: Form) -> None:
        kept = [part for part in parts(node, form) if kind(part) not in omit]
        write(sorted_runs(kept, kinds, form), form, node.type)

    return rewrite


def modifiers(*annotations: str) -> Rewrite:
    """Annotations in their order, then keywords in any."""

    def rewrite(node: Node, form: Form) -> None:
        found = parts(node, form)
        write(sorted(found, key=lambda part: b"" if kind(part) in ("", *annotations) else text_of(part, form)), form)

    return rewrite


def broken(*, indented: bool) -> Rewrite:
    """For a syntax error where a line break ends a statement, and where indentation nests if `indented`."""

    def rewrite(node: Node, form: Form) -> None:
        found = parts(node, form)
        if any(b'"' in text_of(part, form) and kind(part) != "string" for part in found if _is_token(part)):
            # The text of a string may have been read as code.
            form.token(form.text(node))
            return
        form.open(node.type)
        at = node.start_byte
        for part in found:
            if isinstance(part, Node):
                line = form.source.rfind(b"\n", at, part.start_byte)
                if line >= 0:
                    form.token(form.source[line : part.start_byte if indented else line + 1])
                at = part.end_byte
            write((part,), form)
        form.close()

    return rewrite


def _is_token(part: Part) -> bool:
    return isinstance(part, bytes) or not part.child_count


def braced(node: Node, form: Form) -> None:
    """For an `if` or a loop: a body without braces is written as the block that holds just it."""
    form.open(node.type)
    before = ""
    for part in parts(node, form):
        is_body = before in (")", "else", "do", "parenthesized_expression", "for_loop_parts")
        before = kind(part)
        if is_body and before.endswith(("_statement", "switch_expression")):
            write((b"{", part, b"}"), form, "block")
        else:
            write((part,), form)
    form.close()
