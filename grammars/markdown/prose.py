"""Markdown as it renders. The grammar only finds the blocks; markdown-it, which follows CommonMark, reads each one."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from tree_sitter import Node

from moorline.grammars.markdown.fences import write_fence
from moorline.grammars.rules import Form

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_COMMENT = re.compile(r"<!--(?:(?!-->|<!--).)*+-->", re.DOTALL)
# A footnote's target is its whole paragraph.
_DEFINITION = re.compile(
    rb"^ {0,3}\[((\^)?[^\[\]]{1,999})\]:\s*((?(2).+(?:\n(?! {0,3}[\[#])[ \t]*\S.*)*|(?:<[^<>\n]*>|\S+)))", re.MULTILINE
)
_FORMULA = re.compile(r"\$[^$]+\$")
_TEX_ESCAPE = re.compile(r"\\[\\,;:!{}]")
_RAW_HTML = re.compile(r"<(?:pre|script|style|textarea|code)\b", re.IGNORECASE)
_LINE_BREAK = re.compile(r"(?:(?<![ \t])[ \t]++)?\n[ \t\n]*")
_SPACES = re.compile(r"[ \t\n]+")
# Chinese and Japanese wrap without spaces.
_UNSPACED_BREAK = re.compile(r"(?<=[\u3000-\u9fff\uff00-\uffef])\n(?=[\u3000-\u9fff\uff00-\uffef])")
# In MkDocs, what is indented under such a line is a box's content. CommonMark sees one paragraph.
_ADMONITION = re.compile(r"^( *)(?:!!!|\?\?\?\+?) .*\n((?:\1(?:    |\t).*\n)*)", re.MULTILINE)
_DEEPEST = 100


def block(node: Node, form: Form) -> None:
    line_start = node.start_byte - node.start_point[1]
    indented = not form.source[line_start : node.start_byte].strip()
    text = form.source[line_start if indented else node.start_byte : node.end_byte].decode().rstrip(" \t") + "\n"
    tokens = _parser().parse(text, {"references": _Labels(link_targets(form.source))})
    if any(token.level >= _DEEPEST - 2 for token in tokens):
        form.token(text.encode())
        return
    for _, admonition in _ADMONITION.findall(text):
        form.token(b"%d words within" % len(admonition.split()))
    lines = text.split("\n")
    for token in tokens:
        if token.type == "fence":
            write_fence(token.info.strip(), token.content, node, token.map[0] if token.map else 0, form)
        else:
            _write_block(token, form)
        if token.type == "tr_open" and token.map:
            # Cells beyond the header's are not rendered, but people who read the source see them.
            form.token(" ".join(re.findall(r"[^\W_]+", lines[token.map[0]])).encode())


def plain_text(written: str) -> str:
    if not re.search(r"[\\`*_\[<&~]", written):
        return written
    tokens = _parser().parseInline(written)[0].children or ()
    return " ".join("".join(token.content for token in tokens if token.type in ("text", "code_inline")).split())


def label(written: str) -> str:
    return " ".join(written.split()).lower().upper()


@lru_cache(maxsize=1)
def link_targets(source: bytes) -> dict[str, bytes]:
    found = reversed(_DEFINITION.findall(source))
    return {label(name.decode()): b" ".join(target.strip(b"<>").split()) for name, _, target in found}


class _Labels(dict[str, dict[str, str]]):
    """The file's link labels, for a block that is read alone."""

    def __init__(self, targets: dict[str, bytes]) -> None:
        self._targets = targets

    def get(self, name: str, default: object = None) -> dict[str, str] | None:  # type: ignore[override]
        return {"href": f"[{name}]", "title": ""} if name in self._targets else None


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    options = {"inline_definitions": True, "maxNesting": _DEEPEST}
    return MarkdownIt("commonmark", options).enable(("table", "strikethrough"))


def _write_block(token: "Token", form: Form) -> None:
    if token.type == "inline":
        _write_inline(token.children or (), form)
        # CommonMark drops these backslashes, but in a formula they are TeX's.
        for formula in _FORMULA.findall(token.content):
            for escape in _TEX_ESCAPE.findall(formula):
                form.token(escape.encode())
    elif token.type == "definition":
        form.token("[{id}]: <{url}> {title}".format_map(token.meta).encode())
    elif token.type == "html_block":
        if html := _COMMENT.sub("", token.content).strip():
            form.token(b"<" + (html if _RAW_HTML.search(html) else _LINE_BREAK.sub(" ", html)).encode())
    else:
        _write_markup(token, form)


def _write_inline(tokens: Sequence["Token"], form: Form) -> None:
    pieces: list[str | Token] = [""]
    for token in tokens:
        if token.type in ("text", "text_special", "softbreak"):
            pieces[-1] = f"{pieces[-1]}{token.content or chr(10) * (token.type == 'softbreak')}"
        elif token.type != "html_inline" or not _COMMENT.fullmatch(token.content):
            pieces += (token, "")
    for at, piece in enumerate(pieces):
        if not isinstance(piece, str):
            _write_markup(piece, form)
            continue
        text = _SPACES.sub(" ", _UNSPACED_BREAK.sub("", piece))
        text = text.lstrip(" ") if at == 0 else text
        if text := text.rstrip(" ") if at == len(pieces) - 1 else text:
            form.token(b'"' + text.encode() + b'"')


def _write_markup(token: "Token", form: Form) -> None:
    if token.nesting < 0:
        form.close()
        return
    form.open(token.tag or token.type)
    for name, value in token.attrs.items():
        form.token(_SPACES.sub(" ", f"{name}={value}").encode())
    if token.type == "image":
        _write_inline(token.children or (), form)
    elif token.content:
        content = _LINE_BREAK.sub(" ", token.content) if token.type == "html_inline" else token.content
        form.token(b'"' + content.encode())
    if token.nesting == 0:
        form.close()
