"""Shell words: what whitespace joins and splits, and which quotes mean nothing."""

import re

from tree_sitter import Node

from moorline.grammars.rules import Form
from moorline.grammars.shared import interpolated

_INERT = re.compile(rb"[\w./:,@%+-]+")
_SIMPLE = re.compile(rb"\$\{([A-Za-z_]\w*|[\d@*#?$!-])\}")
_ESCAPE = re.compile(rb'\\[\\$`"\n]')
_CODE = ("expansion", "simple_expansion", "command_substitution", "arithmetic_expansion")
_QUOTED = ("string", "raw_string")
_ONE_WORD = ("concatenation", "variable_assignment")
_PUNCTUATION = ("(", ")", ";", "do_group", "comment", "file_redirect", "herestring_redirect")


def gap(text: bytes) -> bytes:
    return text if text.replace(b"\\\n", b"").strip() else b""


def comment(node: Node, form: Form) -> None:
    """The shebang counts, and so does a `#` within a word that the grammar took for a comment."""
    start, text = node.start_byte, form.text(node)
    before = form.source[max(start - 2, 0) : start]
    if (not start and text.startswith(b"#!")) or before[-1:] not in b" \t\n;&|()" or before == b"\\ ":
        form.token(text.rstrip())


def sequence(node: Node, form: Form) -> None:
    """Notes where the grammar's idea of a word or a line differs from the shell's."""
    kind = node.type
    if kind == "variable_assignment" and form.source[node.children[0].end_byte] in b" \t":
        # Only arithmetic allows the space.
        form.branch(node)
        return
    form.open(kind)
    at, before = node.start_byte, None
    for child in node.children:
        between = form.source[at : child.start_byte].replace(b"\\\n", b"")
        if between:
            _write_space(between, kind, form)
        elif kind not in _ONE_WORD and before is not None and _are_words(before, child):
            form.token(b"\xffjoined")
        _write_word(child, kind, form)
        at, before = child.end_byte, child
    if at < node.end_byte:
        form.token(form.source[at : node.end_byte])
    form.close()


def _write_space(between: bytes, kind: str, form: Form) -> None:
    ends_command = b"\n" in between and kind not in ("array", "for_statement")
    if between.strip() or kind in _ONE_WORD or ends_command:
        form.token(between)


def _write_word(word: Node, kind: str, form: Form) -> None:
    if word.type in _QUOTED and kind in ("command", "variable_assignment", "array") and _is_inert(word, form):
        form.token(form.text(word)[1:-1])
    elif word.type != ";":
        form.node(word)


def test(node: Node, form: Form) -> None:
    """Within `[ ]` and `[[ ]]` an operator is a word, so it matters whether whitespace sets it apart."""
    form.branch(node)
    text = form.text(node)
    if text.startswith(b"[") and b"$(" not in text and b"`" not in text:
        spaced = re.sub(rb"&&|\|\||[()]", rb" \g<0> ", text.replace(b"\\\n", b""))
        form.token(b"%d words" % len(spaced.split()))


def string(node: Node, form: Form) -> None:
    holes = [child for child in node.children if child.type in _CODE]
    text = form.text(node)
    # The grammar may give an expansion, or the string itself, the whitespace before it.
    if node.has_error or text[:1] != b'"':
        form.token(text)
        return
    pieces = interpolated.texts(form.source, node.start_byte + 1, node.end_byte - 1, holes)
    for at, hole in enumerate(holes):
        code = form.text(hole)
        pieces[at] += code[: len(code) - len(code.lstrip())]
    interpolated.write(form, pieces, holes, _double_quoted)


def raw_string(node: Node, form: Form) -> None:
    form.token(interpolated.quoted(form.text(node)[1:-1]))


def expansion(node: Node, form: Form) -> None:
    found = _SIMPLE.fullmatch(form.text(node))
    # Braces expand first, so `$a{b,c}` is `$ab $ac`.
    if found and not form.source.startswith(b"{", node.end_byte):
        form.open("simple_expansion")
        form.token(b"$")
        form.token(found[1])
        form.close()
        return
    form.open("expansion")
    form.token(form.text(node))
    for child in node.children:
        if child.type == "variable_name":
            form.node(child)
    form.close()


def substitution(node: Node, form: Form) -> None:
    # Backslashes read differently between backquotes.
    if node.has_error or (form.text(node).lstrip()[:1] == b"`" and _ESCAPE.search(form.text(node))):
        form.token(form.text(node))
    else:
        form.branch(node, [child for child in node.children if child.type in ("$(", ")", "`", ";")])


def script(node: Node, form: Form) -> None:
    """A file or a function. After an error a heredoc's body may have been read as commands, so it is taken whole."""
    if node.has_error and re.search(rb"(?<!<)<<(?!<)", form.text(node)):
        form.token(form.text(node).rstrip())
    else:
        form.branch(node, [child for child in node.children if child.type in (";", "(", ")")])


def case_item(node: Node, form: Form) -> None:
    # `;;` is implied where `;&` and `;;&` are absent.
    form.branch(node, [child for child in node.children if child.type in ("(", ";", ";;")])


def counting_loop(node: Node, form: Form) -> None:
    form.branch(node, [child for child in node.children[-2:] if child.type == ";"])


def heredoc(node: Node, form: Form) -> None:
    children = node.children
    head = [child for child in children if child.type not in ("heredoc_body", "heredoc_end")]
    start = form.source.find(b"\n", head[-1].end_byte, node.end_byte) if head else -1
    if start < 0 or node.has_error or form.source[head[-1].end_byte : start].strip():
        form.token(form.text(node))
        return
    form.open("heredoc")
    for child in head:
        form.node(child)
    body = form.source[start : node.end_byte]
    strips_tabs = any(child.type == "<<-" for child in head)
    form.token(re.sub(rb"(?<!\\)\n\t+", b"\n", body) if strips_tabs else body)
    form.close()


def _are_words(before: Node, after: Node) -> bool:
    is_operator = before.type == "file_descriptor" or (not before.is_named and before.type != "$")
    return not is_operator and before.type != "comment" and after.type not in _PUNCTUATION


def _is_inert(node: Node, form: Form) -> bool:
    return _INERT.fullmatch(form.source, node.start_byte + 1, node.end_byte - 1) is not None


def _double_quoted(text: bytes) -> bytes:
    """A `$` or backquote that is not escaped may expand, whatever the grammar made of it."""

    def value(found: re.Match[bytes]) -> bytes:
        return b"\xff" + found[0] if found[1] is None else found[1].strip(b"\n")

    return interpolated.quoted(re.sub(rb'\\([\\"$`\n])|[$`]', value, text))
