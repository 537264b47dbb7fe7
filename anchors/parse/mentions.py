"""Jobs that tell how a file uses names: whether outside its comments, and under which owner."""

import re
from typing import NamedTuple

from moorline.anchors.names import SymbolPath
from moorline.anchors.parse.document import Document


class InCode(NamedTuple):
    """Those of the names that a fingerprint of the file would see, which leaves out comments and docstrings."""

    names: tuple[str, ...]

    @property
    def parses(self) -> bool:
        return True

    def run(self, document: Document) -> list[str]:
        if document.syntax is None:
            return list(self.names)
        code = b" ".join(document.syntax.tokens(()))
        return [name for name in self.names if re.search(rb"(?<!\w)%s(?!\w)" % re.escape(name.encode()), code)]


class Defined(NamedTuple):
    path: SymbolPath
    text: str
    # Those of its code, without its comments.
    words: frozenset[str]


class Definitions(NamedTuple):
    """The symbols whose paths hold one of the names."""

    names: tuple[str, ...]

    @property
    def parses(self) -> bool:
        return True

    def run(self, document: Document) -> list[Defined]:
        syntax = document.syntax
        if syntax is None:
            return []
        found = []
        for path in syntax.symbols:
            if not set(path).isdisjoint(self.names):
                text = b"\n".join(syntax.source[start:end] for _, start, end in syntax.regions(path))
                code = b" ".join(syntax.tokens(path)).decode(errors="replace")
                found.append(Defined(path, text.decode(), frozenset(re.findall(r"\w+", code))))
        return found
