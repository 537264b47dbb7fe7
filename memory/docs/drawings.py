"""The paths in a drawn tree, each with the folder that it is drawn in."""

import posixpath
import re
from collections.abc import Iterator

from moorline.memory.docs.mention import Mention, Origin, as_path
from moorline.results.docs import ReferenceKind

_BRANCH = re.compile(r"[├└╰][─ ]+[\w.]|[|`+\\]-- [\w.]")
_INDENTED = re.compile(r"^( *)[\w./-]+/ *(?:#.*)?\n\1 +[\w./-]+(?:/|\.\w+)(?!\S)", re.MULTILINE)
_ENTRY = re.compile(r"(?P<lines>[\s│├└╰─|`+\\-]*)(?P<name>\S+)(?P<note>.*)")
# What may follow an entry. Anything else makes the line a sentence, as in a tree of calls or concepts.
_NOTE = re.compile(r"\s*$|\s+(?:#|//|<-|←|→|->|[-–—]+ |\(|:|\*)|\s\s")


def is_tree(text: str) -> bool:
    return bool(_BRANCH.search(text) or _INDENTED.search(text))


class Drawing:
    def __init__(self) -> None:
        # The column and path of each entry that may hold the next. The path is None for what is not a folder's name.
        self._open: list[tuple[int, str | None]] = []

    def read(self, text: str) -> Iterator[Mention]:
        offset = 0
        for line in text.split("\n"):
            entry = _ENTRY.match(line)
            if entry and entry["name"].strip("│|") and not entry["name"].startswith(("#", "//")):
                yield from self._entry(entry, offset)
            offset += len(line) + 1

    def _entry(self, entry: re.Match[str], offset: int) -> Iterator[Mention]:
        column, written = entry.start("name"), entry["name"]
        while self._open and self._open[-1][0] >= column:
            self._open.pop()
        holder = self._open[-1][1] if self._open else ""
        path = as_path(written)
        if holder is None or not _NOTE.match(entry["note"]):
            self._open.append((column, None))
        elif path is not None:
            self._open.append((column, posixpath.join(holder, path.lstrip("/"))))
            yield Mention(ReferenceKind.PATH, offset + column, written, path.lstrip("/"), Origin.DRAWN, holder)
        elif written in (".", "./", "/"):
            self._open.append((column, holder))
        else:
            is_name = re.fullmatch(r"[\w-]+", written)
            self._open.append((column, posixpath.join(holder, written) if is_name else None))
