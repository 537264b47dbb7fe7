"""Where a name seems to be defined, judged by layout alone. It picks the few files that are worth parsing."""

import re
from collections.abc import Iterator
from functools import cache

from moorline.memory.docs.code import places

_BEFORE = re.compile(rb"""[ \t]*(?:func \([^)]*\) |#define )?[\w<>\[\],?*&:() \t]*?["']?""")
_DECLARES = re.compile(
    rb"\b(?:def|defp|fn|fun|func|function|class|struct|enum|interface|trait|type|const|let|var|val|static|define)\b"
)
_AFTER = re.compile(rb"""["']?[ \t]*(?::(?!:)|=(?![=>]))|(?:<[^>]*>)?\(.*[{(]\s*$""")
_CALLS = re.compile(rb"\b(?:return|await|new|if|while|yield|throw|import|from|case)\b|[(,]\s*$")
_LONGEST_LINE = 300


def definitions(data: bytes, name: str) -> list[bytes]:
    """The text of each: its first line, and those indented under it."""
    return [_block(data, start) for start in _defining_lines(data, name)]


def _defining_lines(data: bytes, name: str) -> Iterator[int]:
    for at in places(data, name):
        start = data.rfind(b"\n", 0, at) + 1
        before = data[start:at]
        if len(before) > _LONGEST_LINE or not _BEFORE.fullmatch(before) or _CALLS.search(before):
            continue
        after = data[at + len(name) : at + _LONGEST_LINE].partition(b"\n")[0]
        is_declared = _DECLARES.search(before) and before.count(b"(") == before.count(b")")
        if is_declared or _AFTER.match(after):
            yield start


def _block(data: bytes, start: int) -> bytes:
    depth = _indentation(data[start : start + _LONGEST_LINE])
    end = _dedent(depth).search(data, start)
    return data[start : end.start() if end else None]


@cache
def _dedent(depth: int) -> re.Pattern[bytes]:
    """A line that is indented no deeper, and is more than a bracket that belongs to the lines above."""
    return re.compile(rb"\n[ \t]{0,%d}[^\s)\]{}]" % depth)


def _indentation(line: bytes) -> int:
    return len(line) - len(line.lstrip())
