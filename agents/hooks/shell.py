"""What a shell command showed of which files, for an agent that reads with `cat` and `sed`."""

import posixpath
import re
import shlex
import sys
from collections.abc import Iterator
from itertools import groupby, takewhile

_PRINTERS = frozenset({"cat", "nl", "sed", "head", "tail", "bat", "less", "more", "Get-Content"})
_SED_RANGE = re.compile(r"(\d{1,9}),(\d{1,9})p")
_LONGEST = 10_000


def printed(script: str) -> Iterator[tuple[str, int, int]]:
    """Each operand of a program that prints files, with the first and last line. Some operands are no files."""
    folder = ""
    for pipeline in _split(_words(script[:_LONGEST]), {";", "&&", "||", "\n"}):
        ranges = (found for word in pipeline if (found := _SED_RANGE.match(word)))
        first, last = next(((int(found[1]), int(found[2])) for found in ranges), (1, sys.maxsize))
        for program, *arguments in _split(pipeline, {"|"}):
            operands = [word for word in takewhile(lambda word: word[:1] != ">", arguments) if word[:1] != "-"]
            if program == "cd" and operands:
                folder = posixpath.join(folder, operands[0])
            elif program in _PRINTERS and not any(word.startswith("-i") for word in arguments):
                yield from ((posixpath.join(folder, operand), first, last) for operand in operands)


def _words(script: str) -> list[str]:
    lexer = shlex.shlex(script, posix=True, punctuation_chars="();<>|&\n")
    lexer.whitespace, lexer.whitespace_split = " \t\r", True
    try:
        return list(lexer)
    except ValueError:
        return []


def _split(words: list[str], separators: set[str]) -> list[list[str]]:
    return [list(run) for is_separator, run in groupby(words, separators.__contains__) if not is_separator]
