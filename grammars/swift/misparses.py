"""Respells valid Swift that the grammar rejects. The form is still written from the saved bytes."""

import re

from moorline.grammars.shared.curly.gaps import without_directives, without_inline_comments

# A modifier becomes an attribute, since a blank would fall outside its declaration.
_MODIFIERS = re.compile(rb"\b(?:nonisolated\((?:unsafe|nonsending)\)|isolated(?= deinit))")
_BLANKED = re.compile(
    rb"(?:(?<=[:>=] )|(?<=\()|(?<=switch )|(?<=consuming ))(?:sending|isolated|consume|copy)"
    rb"(?= (?!(?:as|is|in|else|where)\b)[\w@])"
    rb"|(?<=\bthrows)\([\w. ]+\)(?=\s*(?:\{|->))"
)
_QUOTED_NAME = re.compile(rb"(?<=func `)[^`\n\"/*\\]+(?=`)")
# Taken for the start of another statement, without an error. Before a capital it may join two protocols.
_LEADING_AND = re.compile(rb"^([ \t]+)&(?= [^A-Z])", re.MULTILINE)
_LEADING_OPERATOR = re.compile(rb"^([ \t]+)(<<|>>|[*%|^<>])(?= [^{=])", re.MULTILINE)


def continued_lines(source: bytes) -> bytes:
    """The grammar lets a line start with only some binary operators. Precedence is read from the saved bytes."""
    return _LEADING_OPERATOR.sub(lambda found: found[1] + (b"+" if len(found[2]) == 1 else b"&&"), source)


def respelled(source: bytes) -> bytes:
    source = _MODIFIERS.sub(lambda found: b"@".ljust(len(found[0]), b"_"), without_directives(source))
    source = _QUOTED_NAME.sub(lambda found: b"_" * len(found[0]), without_inline_comments(source))
    source = _LEADING_AND.sub(rb"\1+", source)
    return _BLANKED.sub(lambda found: b" " * len(found[0]), source)
