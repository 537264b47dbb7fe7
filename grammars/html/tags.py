"""Tags and their attributes, and the code that scripts, styles and bindings hold."""

import re

from tree_sitter import Node

from moorline.grammars.rules import Form

_LANGUAGE = re.compile(rb"""\s(?:lang|type)\s*=\s*["']?(?:text/|application/)?([\w+/-]+)""")
_EMBEDDED = {
    **dict.fromkeys((b"script", b"javascript", b"module", b"babel", b"js", b"jsx"), "javascript"),
    **dict.fromkeys((b"ts", b"typescript"), "typescript"),
    **dict.fromkeys((b"json", b"ld+json", b"importmap"), "json"),
    **dict.fromkeys((b"style", b"css", b"postcss"), "css"),
    b"tsx": "tsx",
    b"scss": "scss",
}
_BRACKETS = frozenset(("<", "</", ">", "/>"))
_VALUES = frozenset(("attribute_value", "quoted_attribute_value", "expr_attribute_value"))
_TEMPLATED = re.compile(rb"[{<]")
_QUOTED_OR_SPACE = re.compile(rb"""("[^"\n]*+"|'[^'\n]*+'|`[^`]*+`)|[ \t\n]+""")
_SPACE = re.compile(rb"[ \t\n]+")
_SHORTENS = re.compile(rb"^(?:bind|class|style):")
EXPRESSION = "typescript.bracketed"
INTERPOLATION = "typescript.moustached"
LANGUAGES = frozenset((*_EMBEDDED.values(), EXPRESSION, INTERPOLATION))


def name(tag: Node, form: Form) -> bytes:
    return form.text(tag.children[1]) if tag.child_count > 1 else b""


def collapsed(text: bytes) -> bytes:
    """With single spaces, except within what may be a template's string."""
    if _TEMPLATED.search(text):
        return _QUOTED_OR_SPACE.sub(lambda found: found[1] or b" ", text)
    return _SPACE.sub(b" ", text)


def write_tag(tag: Node, form: Form) -> None:
    if tag.has_error:
        form.token(form.text(tag))
    else:
        form.open("end" if tag.children[0].type == "</" else "start")
        form.children(tag, [child for child in tag.children if child.type in _BRACKETS])
        form.close()


def attribute(node: Node, form: Form) -> None:
    value = node.children[-1]
    if value.type not in _VALUES:
        form.token(form.text(node))
        return
    key = form.source[node.start_byte : value.start_byte].rstrip().removesuffix(b"=").rstrip()
    text = form.text(value)
    if value.type == "expr_attribute_value" and _SHORTENS.sub(b"", key) == text[1:-1].strip():
        # Svelte's `a={a}` is `{a}`, and `bind:a={a}` is `bind:a`.
        form.token(key if b":" in key else b"{" + key + b"}")
        return
    form.open("attribute")
    form.token(key)
    text = text[1:-1] if value.type == "quoted_attribute_value" else text
    if value.type == "expr_attribute_value" or (node.type == "directive_attribute" and text != form.text(value)):
        form.embed(value, EXPRESSION)
    elif key == b"class":
        form.token(b'"' + collapsed(text).strip())
    elif key == b"style" and value.named_child_count == 1 and not _TEMPLATED.search(text):
        form.embed(value.named_children[0], "css")
    else:
        form.token(b'"' + text)
    form.close()


def write_code(code: Node, form: Form) -> None:
    """The text of a `script` or a `style`."""
    if not form.text(code).strip():
        return
    language = None
    if (parent := code.parent) and parent.type in ("script_element", "style_element"):
        stated = _LANGUAGE.search(form.text(parent.children[0]))
        language = _EMBEDDED.get(stated[1].lower() if stated else name(parent.children[0], form).lower())
    # A server's template may print into a comment, or anywhere else.
    if language and not re.search(rb"\{%|<[%?]", form.text(code)):
        form.embed(code, language)
    else:
        form.token(form.text(code))
