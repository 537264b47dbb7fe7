"""A page as a run of tags and text, with the whitespace that a browser would show under its default styles."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from moorline.grammars.html import tags
from moorline.grammars.rules import Form

_BLOCKS = re.compile(
    rb"address|article|aside|base|blockquote|body|br|caption|center|col(?:group)?|d[dlt]|details|dialog|div|fieldset"
    rb"|fig(?:caption|ure)|footer|form|h[1-6r]|head(?:er)?|hgroup|html|legend|li(?:nk)?|main|menu|meta|nav|[ou]l"
    rb"|opt(?:group|ion)|p|param|pre|section|source|summary|table|t(?:body|foot|head|[dhr])|title|track"
)
# Whitespace counts round these, but not just inside them.
_BOXES = re.compile(rb"audio|button|meter|object|progress|select|video|script|style|template|noscript")
_VOID = re.compile(rb"area|base|br|col|embed|hr|img|input|link|meta|param|source|track|wbr")
_PREFORMATTED = re.compile(rb"pre|textarea|listing|xmp|plaintext")
# Styled to keep its whitespace, or a component's block in a language that needs it.
_KEEPS_LAYOUT = re.compile(
    rb"""white-?space[-:]\s*(?:pre|break-spaces)|^<(?:docs|i18n|route)\b"""
    rb"""|\slang=["']?(?:pug|jade|slm|haml|ya?ml|json5?|toml|md|markdown|graphql|gql)\b"""
)
# Within these, what looks like a comment is text.
_TEXT_ONLY = (b"textarea", b"title")
_TAGS = frozenset(("start_tag", "end_tag", "self_closing_tag", "erroneous_end_tag"))
_UNITS = _TAGS | {"comment", "doctype", "raw_text", "interpolation", "expression"}
_OBEYED = re.compile(rb"<!--(?:\[|<!|#|\s*/?ko\b)|.*?(?:\{%|<[%?])", re.DOTALL)


class Dialect(NamedTuple):
    # Whether the compiler trims the text just inside every element.
    trims: bool = False
    # Whether `<a />` closes itself.
    closes: bool = False
    # Elements that stand apart like blocks, besides HTML's.
    blocks: tuple[bytes, ...] = ()


class _Edges(NamedTuple):
    """Whether whitespace is dropped before and after something."""

    before: bool
    after: bool


def write(root: Node, form: Form, *, dialect: Dialect) -> None:
    text, at, trimmed = b"", root.start_byte, True
    preformatted: list[bytes] = []
    shows_comments = False
    for unit in _units(root):
        text += form.source[at : unit.start_byte]
        at = unit.end_byte
        if unit.type == "comment" and not _OBEYED.match(form.text(unit)) and not shows_comments:
            continue
        if unit.type in _TAGS and tags.name(unit, form).lower() in _TEXT_ONLY:
            shows_comments = unit.type == "start_tag"
        edges = _edges(unit, form, dialect)
        _write_text(text, _Edges(trimmed, edges.before), bool(preformatted), form)
        text, trimmed = b"", edges.after
        _write_unit(unit, form, dialect)
        _track(unit, preformatted, form)
    _write_text(text + form.source[at : root.end_byte], _Edges(trimmed, True), bool(preformatted), form)


def _units(root: Node) -> Iterator[Node]:
    pending = [root]
    while pending:
        node = pending.pop()
        if node.type in _UNITS or node.type.endswith("_expr"):
            yield node
        else:
            pending += reversed(node.children)


def _edges(unit: Node, form: Form, dialect: Dialect) -> _Edges:
    if unit.type not in _TAGS:
        # Svelte's `{#if}`, `{:else}` and `{/if}` trim what they hold.
        mark = form.text(unit)[1:].lstrip()[:1] if unit.type.endswith("_expr") else b""
        always = unit.type in ("doctype", "raw_text")
        return _Edges(always or mark in (b":", b"/"), always or mark in (b"#", b":"))
    name = tags.name(unit, form)
    if _BLOCKS.fullmatch(name) or name in dialect.blocks:
        return _Edges(True, True)
    box = (dialect.trims or bool(_BOXES.fullmatch(name))) and not _VOID.fullmatch(name)
    return _Edges(box and unit.type == "end_tag", box and unit.type == "start_tag")


def _track(unit: Node, preformatted: list[bytes], form: Form) -> None:
    """Keeps the names of the open elements within which all whitespace shows."""
    if unit.type == "start_tag":
        name = tags.name(unit, form).lower()
        if name in preformatted or _PREFORMATTED.fullmatch(name) or _KEEPS_LAYOUT.search(form.text(unit)):
            preformatted.append(name)
    elif unit.type == "end_tag" and preformatted and tags.name(unit, form).lower() == preformatted[-1]:
        preformatted.pop()


def _write_text(text: bytes, trim: _Edges, preformatted: bool, form: Form) -> None:
    if not preformatted:
        text = tags.collapsed(text)
        text = text.lstrip(b" ") if trim.before else text
        text = text.rstrip(b" ") if trim.after else text
    if text:
        form.token(b'"' + text + b'"')


def _write_unit(unit: Node, form: Form, dialect: Dialect) -> None:
    if unit.type in _TAGS:
        tags.write_tag(unit, form)
        name = tags.name(unit, form)
        if unit.type == "self_closing_tag" and not _VOID.fullmatch(name.lower()):
            form.open("end" if dialect.closes else "slash")
            form.token(name)
            form.close()
    elif unit.type == "raw_text":
        tags.write_code(unit, form)
    elif unit.type == "interpolation":
        form.embed(unit, tags.INTERPOLATION)
    elif unit.type == "expression":
        form.embed(unit, tags.EXPRESSION)
    elif unit.type == "doctype":
        form.token(tags.collapsed(form.text(unit).lower()))
    elif unit.type == "comment":
        form.token(form.text(unit))
    else:
        form.branch(unit)
