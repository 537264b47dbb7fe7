"""Fenced code counts but for trailing spaces, except in the languages that Prettier reformats within Markdown."""

import re
from functools import cache

from tree_sitter import Node, Parser, Query, QueryCursor

from moorline.grammars import load
from moorline.grammars.rules import Form

_TRAILING_SPACE = re.compile(r"(?<![ \t\\])[ \t]++$", re.MULTILINE)
# A page's tree does not show the comments in its scripts and styles, and a stylesheet has no tree.
_UNSEEN_COMMENTS = ("html", "vue", "css", "scss")
_COMMENT_LIKE = re.compile(rb"<!--[\s\S]*?-->|/\*[\s\S]*?\*/|(?<![:\"'(=])//.*")
_REFORMATTED = {
    **dict.fromkeys(("js", "javascript", "jsx", "mjs", "cjs"), "javascript"),
    **dict.fromkeys(("ts", "typescript"), "typescript"),
    **dict.fromkeys(("json", "jsonc"), "json"),
    **dict.fromkeys(("yaml", "yml"), "yaml"),
    **{language: language for language in ("tsx", *_UNSEEN_COMMENTS)},
}
LANGUAGES = frozenset(_REFORMATTED.values())


def write_fence(info: str, code: str, block: Node, line: int, form: Form) -> None:
    """`line` is that of the opening fence, counted from the start of `block`."""
    form.open("code")
    form.token(b"`" + info.encode())
    language = _REFORMATTED.get(info.partition(" ")[0])
    content = _content(block, line) if language else None
    if language and content and (comments := _comments(language, code, form.text(content))) is not None:
        form.embed(content, language)
        # In a manual they are part of what is said.
        for comment in comments:
            form.token(b"#" + b" ".join(comment.split()))
    else:
        form.token(b'"' + (code if info in ("md", "markdown", "diff") else _TRAILING_SPACE.sub("", code)).encode())
    form.close()


def _content(block: Node, line: int) -> Node | None:
    row = block.start_point[0] + line
    node: Node | None = block
    while node and node.type != "fenced_code_block":
        node = next((child for child in reversed(node.children) if child.start_point[0] <= row), None)
    return next((child for child in node.children if child.type == "code_fence_content"), None) if node else None


def _comments(language: str, code: str, saved: bytes) -> list[bytes] | None:
    """None unless the saved bytes are the code, without a container's prefixes, and it parses."""
    if saved.strip() != code.encode().strip() and (language == "yaml" or saved.split() != code.encode().split()):
        return None
    if language in _UNSEEN_COMMENTS:
        return _COMMENT_LIKE.findall(saved)
    root = Parser(load.grammar(language)).parse(load.rules(language).prepare(saved)).root_node
    if root.has_error:
        return None
    ranges = sorted(node.byte_range for node in QueryCursor(_query(language)).captures(root).get("comment", ()))
    return [saved[start:end] for start, end in ranges]


@cache
def _query(language: str) -> Query:
    return Query(load.grammar(language), "(comment) @comment")
