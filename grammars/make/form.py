"""The canonical form of a makefile's statements."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache
from operator import itemgetter

from moorline.grammars.make import lines
from moorline.grammars.make.lines import Kind, Line
from moorline.grammars.make.scan import conditions, recipe_prefixes
from moorline.grammars.reader import Sink
from moorline.grammars.shared.statements import Piece

_REFERENCE = re.compile(rb"(?<!\$)\$(?:\((\w+)\)|\{(\w+)\})")
_SHELL_WORD = re.compile(
    rb"""(?:[^\s'"\\$`]|\\.|'[^']*'|"(?:[^"\\$`]|\\.|\$(?:[({][\w.@<^*-]+[)}]|\$?[\w@<^*?]))*"
    |\$[({][\w.@<^*-]+[)}]|\$\$?[\w@<^*?])++(?:[ \t]+|\Z)""",
    re.VERBOSE | re.DOTALL,
)
# Make expands references even in what the shell will take for a comment.
_COMMENT = re.compile(rb"#[^$\n]*")
_COMPARISON = re.compile(rb"((?:else\s+)?ifn?eq)\s*(\(.*)", re.DOTALL)
_OTHER_SHELL = re.compile(rb"^\.ONESHELL\b|^SHELL\s*[:?]*=(?!.*(?:sh\b|@SHELL@))", re.MULTILINE)


def statement(piece: Piece, form: Sink) -> None:
    text = form.source[piece.start : piece.end]
    first, *others = lines.LINE.findall(text)
    line = lines.read(first)
    form.open(line.kind.name.lower())
    if line.kind is Kind.RULE:
        _header(first, line, form)
    else:
        _line(line, form)
    if line.kind is Kind.DEFINE:
        form.token(text[len(first) : text.rfind(b"\n")])
        others = others[-1:]
    for other in others:
        if other.startswith(recipe_prefixes(form.source)):
            _command(other[1:], form)
        else:
            _line(lines.read(other), form)
    form.close()


def gap(text: bytes) -> bytes:
    return b"\n".join(line for line in lines.LINE.findall(text) if line.startswith(b"#!/") or _says_something(line))


def context(piece: Piece, form: Sink) -> None:
    """The conditions under which it is read, and the shell that runs its recipe."""
    branches = conditions(form.source)
    above = bisect_left(branches, piece.start, key=itemgetter(0))
    branch = branches[above - 1][1] if above else None
    while branch is not None:
        _condition(branch.condition, form)
        branch = branch.previous
    if b"\n" in form.source[piece.start : piece.end] and _has_other_shell(form.source):
        form.token(b"recipes are scripts")


def _says_something(line: bytes) -> bool:
    return lines.read(line).kind is not Kind.BLANK


@lru_cache(maxsize=1)
def _has_other_shell(source: bytes) -> bool:
    return _OTHER_SHELL.search(source) is not None


def _line(line: Line, form: Sink) -> None:
    if line.kind is Kind.CONDITIONAL:
        _condition(line.words[0], form)
        return
    for word in line.words:
        _text(word, form)
    if line.operator:
        form.token(line.operator)
        # Whitespace at the end of a value, even before a comment, is part of it.
        _text(line.rest, form)


def _condition(text: bytes, form: Sink) -> None:
    form.open("conditional")
    if found := _COMPARISON.fullmatch(text):
        form.token(b" ".join(found[1].split()))
        text = re.sub(rb"^(\((?:[^,$()]|\$\(\w+\))*?)[ \t]*,[ \t]*", rb"\1,", found[2])
    _text(text if found or b'"' in text or b"'" in text else b" ".join(lines.words(text)), form)
    form.close()


def _header(raw: bytes, line: Line, form: Sink) -> None:
    for word in line.words:
        _text(word, form)
    form.token(line.operator)
    semicolon = lines.find(line.rest, b";")
    inner = lines.read(line.rest[:semicolon])
    if inner.kind is Kind.ASSIGNMENT:
        _line(lines.read(line.rest), form)
        return
    for word in lines.words(line.rest[:semicolon]):
        _text(word, form)
    if semicolon < len(line.rest):
        form.token(b";")
        _command(raw[lines.find(raw, b";") + 1 :], form)


def _command(text: bytes, form: Sink) -> None:
    if _has_other_shell(form.source):
        form.token(b"\t" + text)
        return
    text = text.lstrip()
    if not text or _COMMENT.fullmatch(text.lstrip(b"@")):
        return
    form.open("command")
    for word in _words(text.replace(b"\\\n\t", b"\\\n")):
        _text(word, form)
    form.close()


def _words(command: bytes) -> Iterator[bytes]:
    """As the shell splits them, up to a comment. What cannot be split with certainty is one last word."""
    at = 0
    while found := _SHELL_WORD.match(command, at):
        word = found[0].rstrip(b" \t")
        if word.startswith(b"#") or word.endswith(b"\\"):
            break
        # Within single quotes, or after another backslash, a backslash may not continue the line.
        if b"'" not in word and b"\\\\" not in word:
            word = word.replace(b"\\\n", b"")
        if word:
            yield word
        at = found.end()
    if at < len(command) and not _COMMENT.fullmatch(command, at):
        yield command[at:]


def _text(text: bytes, form: Sink) -> None:
    """One token, unless it has references: their names stand alone, so that the variables it uses are known."""
    if b"$" not in text:
        form.token(text)
        return
    form.open("text")
    for at, part in enumerate(_REFERENCE.split(text)):
        if part is not None:
            form.token(part if at % 3 else b'"' + part)
    form.close()
