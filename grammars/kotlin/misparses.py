"""Respells valid Kotlin that the grammar rejects or misreads. What is blanked still counts, as a gap."""

import re

from moorline.grammars.shared.curly.gaps import without_inline_comments

_COMMENT = rb"//[^\n]*+|/\*.*?\*/"
_TEXT = _COMMENT + rb'|""".*?"""|"(?:[^"\\\n$]|\\.|\$\{[^"}]*\}|\$(?!\{))*+"|\'(?:[^\'\\\n]|\\.)+\''
_SPACE = rb"(?:\s|" + _COMMENT + rb")++"


def _brackets(depth: int) -> bytes:
    nested = b"|" + _brackets(depth - 1) if depth else b""
    return rb"\((?:" + _TEXT + rb"|[^()\"']" + nested + rb")*+\)"


_ARGUMENTS = rb"(?:" + _brackets(3) + rb")?"
_MODIFIER = rb"(?:@[\w.:]++" + _ARGUMENTS + rb"|public|private|internal|protected|actual)" + _SPACE
_MORE_ANNOTATIONS = rb"(?:" + _SPACE + rb"@[\w.:]++" + _ARGUMENTS + rb")*+"
_CONSTRUCTOR = rb"(?=\s)" + _SPACE + rb"(?:" + _MODIFIER + rb")*+constructor\s*\("
_PATTERN = re.compile(
    b"|".join(
        (
            _TEXT + rb"|`[^`\n]*`",
            # At the top level, `@A(1)` or `@A @B` may be read as an annotated expression that swallows what follows.
            rb"(?<!\w)@(?!file:)[\w.:]++(?P<rest>" + _ARGUMENTS + _MORE_ANNOTATIONS + rb"(?:\s+data(?= object ))?)",
            rb"\bclass" + _SPACE + rb"\w+(?:<[^(){}\n]*>)?(?P<constructor>" + _CONSTRUCTOR + rb")",
            rb"(?P<comma>,)(?=\s*(?:\]|->|\)\s*->))",
            rb"\.\.(?P<until><)",
            rb"\b(?P<name>annotation|inner|open|sealed|operator|external|final|override)(?=\s*(?:->|\??\.))",
            rb"(?<=[^\s{])(?P<last> )\}",
        )
    ),
    re.DOTALL,
)
_WRAPPED = re.compile(rb"^.*+\n(?=[ \t]+as\?? |[ \t]*where \w+ ?:)", re.MULTILINE)
# Context parameters become an annotation, since a blank would fall outside their declaration.
_CONTEXT = re.compile(
    rb'^([ \t]*)(context\([^()\n"/$]*\))(?=\s+(?:@[\w.:]++(?:\([^()]*\))?\s+|[a-z]++ )*?(?:fun|val|var)\b)',
    re.MULTILINE,
)


def respelled(source: bytes) -> bytes:
    source = _CONTEXT.sub(lambda found: found[1] + b"@".ljust(len(found[2]), b"_"), source)
    source = _WRAPPED.sub(lambda found: found[0] if b"//" in found[0] else found[0][:-1] + b" ", source)
    return _PATTERN.sub(_replacement, without_inline_comments(source))


def _replacement(found: re.Match[bytes]) -> bytes:
    group = found.lastgroup
    if group is None:
        return found[0]
    text = re.sub(rb"[^\n]", b" ", found[group])
    if group == "constructor" and not text.startswith(b"\n\n"):
        # The bracket moves up to the class's name, and a newline that stood there moves one byte on.
        text = b"(" + (b"\n" + text[2:] if text.startswith(b"\n") else text[1:])
    elif group == "constructor":
        return found[0]
    elif group == "name":
        text = b"_" * len(text)
    elif group == "last":
        # The grammar wants a line break before a class's `}`, and takes a carriage return for one.
        text = b"\r"
    start, end = found.span(group)
    return found.string[found.start() : start] + text + found.string[end : found.end()]
