"""Scalars by value. A plain scalar equals a quoted one only if both YAML 1.1 and 1.2 read it as a string."""

import re

NULL = b"null"
_CONSTANTS = {
    spelling: word for word in (NULL, b"true", b"false") for spelling in (word, word.title(), word.upper())
} | {b"~": NULL}
_TYPED = re.compile(
    rb"(?i:y|n|yes|no|on|off|[-+]?\.(?:inf|nan))|<<|="
    rb"|[-+]?(?:0[xXoObB][\da-fA-F_]+|(?:\d[\d_]*(?::[0-5]?\d)*(?:\.[\d_]*)?|\.[\d_]+)(?:[eE][-+]?\d+)?)"
    rb"|\d{4}-\d\d?-\d\d?(?:[Tt\s]+\d\d?:\d\d:\d\d.*)?"
)
_HEX = re.compile(rb"0x[\da-fA-F]+")
_BREAKS = rb"(?<![ \t])[ \t]*+\n[ \t\n]*|\n[ \t\n]*"
_FOLD = re.compile(_BREAKS)
_ESCAPE_OR_FOLD = re.compile(
    rb"\\(?:(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U000[\da-fA-F]{5})|\n([ \t\n]*)|(.))|" + _BREAKS, re.DOTALL
)
_ESCAPES = dict(zip('0abt\tnvfre "/\\N_LP', '\0\a\b\t\t\n\v\f\r\x1b "/\\\x85\xa0\u2028\u2029', strict=True))
_HEADER = re.compile(rb"([|>])([-+]?)([1-9]?)([-+]?)")


def plain(text: bytes) -> bytes:
    if constant := _CONSTANTS.get(text):
        return constant
    if not _TYPED.fullmatch(text):
        return string(text)
    if _HEX.fullmatch(text):
        return text.lower()
    # Other zeros stay, as many programs read `3.10` as a version.
    return text.removesuffix(b"0") if text.endswith(b".0") else text


def string(text: bytes) -> bytes:
    return b'"' + _folded(text) + b'"'


def single_quoted(text: bytes) -> bytes:
    return b'"' + _folded(text[1:-1]).replace(b"''", b"'") + b'"'


def double_quoted(text: bytes) -> bytes:
    return _ESCAPE_OR_FOLD.sub(_unescape, text)


def block(text: bytes, parent_indent: int) -> bytes:
    """`text` runs from the `|` or `>` through any blank lines after the scalar."""
    header, *lines = text.removesuffix(b"\n").split(b"\n")
    found = _HEADER.match(header)
    if found is None:
        return b"|" + text
    style, chomping, given_indent = found[1], found[2] or found[4], found[3]
    indent = parent_indent + int(given_indent) if given_indent else _first_indent(lines)
    if any(line[:indent].strip(b" ") for line in lines):
        return b"|" + text
    value = b"".join(line[indent:] + b"\n" for line in lines)
    body = value.rstrip(b"\n")
    ending = _kept_breaks(value, body, chomping)
    if style == b">":
        # Only a break between two lines that are not indented folds.
        body = re.sub(rb"(?m)^([^ \t\n].*)\n(\n*+)(?=[^ \t\n])", lambda line: line[1] + (line[2] or b" "), body)
    return b'"' + body + ending + b'"'


def _first_indent(lines: list[bytes]) -> int:
    """Where every line is blank, all of each is indentation."""
    for line in lines:
        if line.strip(b" "):
            return len(line) - len(line.lstrip(b" "))
    return max(map(len, lines), default=0)


def _kept_breaks(value: bytes, body: bytes, chomping: bytes) -> bytes:
    if chomping == b"+":
        return value[len(body) :]
    return b"\n" if body and chomping != b"-" else b""


def _folded(text: bytes) -> bytes:
    return _FOLD.sub(_fold, text) if b"\n" in text else text


def _fold(breaks: re.Match[bytes]) -> bytes:
    return b"\n" * (breaks[0].count(b"\n") - 1) or b" "


def _unescape(found: re.Match[bytes]) -> bytes:
    if found[1]:
        return chr(int(found[1][1:], 16)).encode("utf-8", "surrogatepass")
    if found[2] is not None:
        return b"\n" * found[2].count(b"\n")
    if found[3]:
        known = _ESCAPES.get(found[3].decode("latin-1"))
        return known.encode() if known else b"\xff" + found[3]
    return _fold(found)
