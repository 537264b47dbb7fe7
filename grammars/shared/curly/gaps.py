"""Hides from the grammars what they allow in too few places, and reads it back from the gaps between nodes."""

import re

_DIRECTIVE = re.compile(
    rb"^[ \t]*#[ \t]*(?:(?:end)?region\b(?:(?!\*/)[^\n])*"
    rb'|(?:if|elif|elseif|else|endif|pragma|nullable|define|undef)\b[^\n/"]*)',
    re.MULTILINE,
)
_INLINE_COMMENT = re.compile(rb'(?<![/*])/\*(?:[^\n"\\$*/]|\*(?!/))*+\*/')
_REGION = re.compile(rb"#[ \t]*(?:end)?region\b[^\n]*")
_TOKEN = re.compile(
    rb"//[^\n]*|/\*.*?\*/|,(?=\s*[)\]])"
    rb'|(""".*?"""|"(?:[^"\\]|\\.)*"|\'(?:[^\'\\]|\\.)*\'|\w+|[^\s;])',
    re.DOTALL,
)


def without_directives(source: bytes) -> bytes:
    return _DIRECTIVE.sub(lambda found: b" " * len(found[0]), source)


def without_inline_comments(source: bytes) -> bytes:
    """Kotlin's and Swift's grammars may end a statement at one. These are harmless to blank even within a string."""
    return _INLINE_COMMENT.sub(lambda found: b" " * len(found[0]), source)


def gap(text: bytes) -> bytes:
    """Text between nodes, without layout, comments, regions, semicolons or a trailing comma."""
    if text.lstrip().startswith(b"#"):
        text = _REGION.sub(b"", text)
    text = b" ".join(filter(None, _TOKEN.findall(text)))
    return b"" if text == b"," else text
