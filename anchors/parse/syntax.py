"""One parsed file: its symbols, their fingerprints, and its syntax errors."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain

from tree_sitter import Node

from moorline.anchors.names import Names, SymbolPath
from moorline.anchors.parse import canonical
from moorline.anchors.parse.outline import extent, outline
from moorline.anchors.span import Constants, digest
from moorline.grammars import load
from moorline.grammars.rules import Definition, Extent, Role

_MOST_CONSTANTS = 32
_VISIBLE = re.compile(rb"\S")


class Syntax:
    """Methods take the empty path for the whole file."""

    def __init__(self, language: str, source: bytes) -> None:
        self.language = language
        self.source = source
        self.rules = load.rules(language)
        self.root = canonical.parse(language, source).root_node
        self._extents: dict[SymbolPath, list[Extent]] = {}
        self._contexts: dict[SymbolPath, list[str]] = {}
        self._fingerprints: dict[SymbolPath, str] = {}

    @cached_property
    def symbols(self) -> dict[SymbolPath, list[Definition]]:
        return outline(self.language, self.root, self.source)

    @cached_property
    def names(self) -> Names:
        return _SpelledNames(self)

    @cached_property
    def errors(self) -> list[tuple[int, int]]:
        return [node.byte_range for node in _errors(self.root)]

    def is_in_error(self, name: str) -> bool:
        word = re.compile(rb"(?<!\w)" + re.escape(name.encode()) + rb"(?!\w)")
        return any(word.search(self.source, start, end) for start, end in self.errors)

    def extents(self, path: SymbolPath) -> list[Extent]:
        if path not in self._extents:
            self._extents[path] = [extent(self.rules, each, self.source) for each in self.symbols[path]]
        return self._extents[path]

    def regions(self, path: SymbolPath) -> list[tuple[int, int, int]]:
        """Each definition's first line, and its bytes: from its indentation to its last visible character."""
        regions: list[tuple[int, int, int]] = []
        for parts, _ in self.extents(path):
            start, end = parts[0].start_byte, min(_end(parts), len(self.source))
            line = bisect_right(self._line_starts, start)
            line_start = self._line_starts[line - 1]
            if not _VISIBLE.search(self.source, line_start, start):
                start = line_start
            while end > start and self.source[end - 1] == 0x0A:
                end -= 1
            if not regions or start >= regions[-1][2]:
                regions.append((line, start, end))
            elif end > regions[-1][2]:
                regions[-1] = (*regions[-1][:2], end)
        return regions

    def raw(self, path: SymbolPath) -> str:
        """A hash of all that the symbol's fingerprint is made from, without the cost of the canonical form."""
        pieces = [self.context(path).encode()]
        for parts, _ in self.extents(path):
            end = _end(parts)
            # The same text can be another kind of node, as when Go's `const (` becomes `var (`.
            pieces += (b"%d %d" % (parts[0].start_point[1], parts[-1].kind_id), self.source[parts[0].start_byte : end])
        return digest(canonical.SEPARATOR.join(pieces))

    def context(self, path: SymbolPath) -> str:
        return "".join(self._contexts_of(path))

    def tokens(self, path: SymbolPath) -> list[bytes]:
        forms = [writer.tokens for writer in self._write(path, canonical.Writer)]
        return list(chain.from_iterable(sorted(forms) if self.rules.unordered else forms))

    def trace(self, path: SymbolPath) -> list[tuple[bytes, int, int]]:
        """Each canonical token with its first and last line."""
        tracers = (each for each in self._write(path, canonical.Tracer) if isinstance(each, canonical.Tracer))
        return [token for each in tracers for token in each.traced()]

    def fingerprint(self, path: SymbolPath, tokens: list[bytes] | None = None) -> str:
        if path not in self._fingerprints:
            contexts = self._contexts_of(path)
            if len(contexts) > 1 and any(contexts):
                # Each form stays with its own context, or two definitions could trade bodies unseen.
                forms = (digest(canonical.SEPARATOR.join(each.tokens)) for each in self._write(path, canonical.Writer))
                pairs = [f"{form}{context};" for form, context in zip(forms, contexts, strict=True)]
                whole = "".join(sorted(pairs) if self.rules.unordered else pairs).encode()
            else:
                whole = canonical.SEPARATOR.join(self.tokens(path) if tokens is None else tokens)
                whole += "".join(contexts).encode()
            self._fingerprints[path] = digest(whole)
        return self._fingerprints[path]

    def constants(self, path: SymbolPath, tokens: list[bytes]) -> Constants:
        """The fingerprints of the values, defined elsewhere in the file, that the symbol names."""
        words = set(tokens)
        named = [
            value
            for word in sorted(words & self._values.keys())
            for value in self._values[word]
            if value[: len(path)] != path and _is_in_reach(value, path, words, alone=len(self._values[word]) == 1)
        ]
        return tuple((value, self.fingerprint(value)) for value in named[:_MOST_CONSTANTS])

    @cached_property
    def _line_starts(self) -> list[int]:
        return canonical.line_starts(self.source)

    @cached_property
    def _values(self) -> dict[bytes, list[SymbolPath]]:
        values: dict[bytes, list[SymbolPath]] = {}
        for path, definitions in self.symbols.items():
            if definitions[0].role is Role.VALUE:
                values.setdefault(path[-1].encode(), []).append(path)
        return values

    def _contexts_of(self, path: SymbolPath) -> list[str]:
        """A hash for each definition, empty if it has no context."""
        if not path or not self.rules.context:
            return []
        if path not in self._contexts:
            hashes = []
            for definition in self.symbols[path]:
                writer = canonical.Writer(self.language, self.source)
                self.rules.context(definition, writer)
                hashes.append(digest(canonical.SEPARATOR.join(writer.tokens)) if writer.tokens else "")
            self._contexts[path] = hashes
        return self._contexts[path]

    def _write(self, path: SymbolPath, kind: type[canonical.Writer]) -> Iterator[canonical.Writer]:
        if not path:
            writer = kind(self.language, self.source)
            writer.whole(self.root)
            yield writer
            return
        for parts, omit in self.extents(path):
            writer = kind(self.language, self.source, omit)
            writer.sequence(parts)
            yield writer


class _SpelledNames(Names):
    """Also knows the spellings that are the language's own."""

    def __init__(self, syntax: Syntax) -> None:
        super().__init__(syntax.symbols)
        self._spellings, self._source = syntax.rules.spellings, syntax.source

    def resolve(self, written: str) -> list[SymbolPath]:
        found = super().resolve(written)
        for respell in self._spellings:
            found = found or super().resolve(written := respell(written, self._source))
        return found


def body_hash(path: SymbolPath, tokens: list[bytes]) -> str:
    """A fingerprint blind to the symbol's name and its container's, whether bare or as a quoted key."""
    names = {segment.encode() for segment in path[-2:]}
    kept = list(tokens)
    for at, token in enumerate(tokens):
        if not names:
            break
        if (name := token.strip(b"\"'")) in names:
            names.remove(name)
            kept[at] = b""
    return digest(canonical.SEPARATOR.join(kept))


def _end(parts: Sequence[Node]) -> int:
    return parts[0].end_byte if len(parts) == 1 else max(part.end_byte for part in parts)


def _is_in_reach(value: SymbolPath, user: SymbolPath, words: set[bytes], *, alone: bool) -> bool:
    container = value[:-1]
    if user[: len(container)] == container or container[-1].encode() in words:
        return True
    # As in C, where an enumerator is used without its enum's name.
    return alone and value[-1].isupper()


def _errors(root: Node) -> Iterator[Node]:
    pending = [root] if root.has_error else []
    while pending:
        node = pending.pop()
        inside = [] if node.is_error else [child for child in node.children if child.has_error]
        # A missing token that the grammar hides leaves only its parent marked.
        if not inside:
            yield node
        pending += inside
