"""One parsed file: its symbols, their fingerprints, and its syntax errors."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from functools import cached_property
from itertools import accumulate, chain
from typing import TypeVar

from moorline.anchors.names import Names, SymbolPath
from moorline.anchors.parse import canonical
from moorline.anchors.parse.located import LocatingWriter
from moorline.anchors.parse.tree import TreeReader
from moorline.anchors.span import digest
from moorline.grammars import load
from moorline.grammars.reader import Reader, Role
from moorline.grammars.shared.places import line_starts
from moorline.grammars.shared.spellings import without_signature

_VISIBLE = re.compile(rb"\S")
_Writer = TypeVar("_Writer", bound=canonical.Writer)


class Syntax:
    """Methods take the empty path for the whole file."""

    def __init__(self, language: str, source: bytes) -> None:
        self.language = language
        self.source = source
        self.rules = load.rules(language)
        read = self.rules.reader
        self.reader: Reader[canonical.Writer] = read(source) if read else TreeReader(language, source)
        self._contexts: dict[SymbolPath, list[str]] = {}
        self._fingerprints: dict[SymbolPath, str] = {}

    @property
    def tree(self) -> TreeReader | None:
        """None for a language with a reader of its own."""
        return self.reader if isinstance(self.reader, TreeReader) else None

    @property
    def symbols(self) -> Mapping[SymbolPath, Role]:
        return self.reader.symbols

    @cached_property
    def names(self) -> Names:
        return _SpelledNames(self)

    @property
    def errors(self) -> list[tuple[int, int]]:
        return self.reader.errors

    def is_in_error(self, name: str) -> bool:
        return any(_word(name).search(self.source, start, end) for start, end in self.errors)

    def is_clear_of_errors(self, name: str) -> bool:
        """Whether each error is shut in a definition that lacks the name, as syntax that the grammar lacks would be."""
        return all(
            any(not _word(name).search(self.source, start, end) for start, end in holders)
            for holders in self._error_holders
        )

    @cached_property
    def _error_holders(self) -> list[list[tuple[int, int]]]:
        """For each error, the definitions with lines of their own before and after it."""
        regions = [region[1:] for path in self.symbols for region in self.regions(path)] if self.errors else []
        bodies = {region: (self.source.find(b"\n", *region), self.source.rfind(b"\n", *region)) for region in regions}
        return [
            [region for region, (top, bottom) in bodies.items() if top < start and end <= bottom]
            for start, end in self.errors
        ]

    def has_error(self, path: SymbolPath) -> bool:
        return any(declaration.has_error for declaration in self.reader.declarations(path))

    def regions(self, path: SymbolPath) -> list[tuple[int, int, int]]:
        """Each definition's first line, and its bytes: from its indentation to its last visible character."""
        regions: list[tuple[int, int, int]] = []
        for declaration in self.reader.declarations(path):
            start, end = declaration.start_byte, min(declaration.end_byte, len(self.source))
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
        for declaration in self.reader.declarations(path):
            start = declaration.start_byte
            column = start - self._line_starts[bisect_right(self._line_starts, start) - 1]
            pieces += (b"%d %d" % (column, declaration.kind), self.source[start : declaration.end_byte])
        return digest(canonical.SEPARATOR.join(pieces))

    def context(self, path: SymbolPath) -> str:
        return "".join(self._contexts_of(path))

    def tokens(self, path: SymbolPath) -> list[bytes]:
        forms = [writer.tokens for writer in self._write(path, canonical.Writer)]
        return list(chain.from_iterable(sorted(forms) if self.rules.unordered else forms))

    def trace(self, path: SymbolPath) -> list[tuple[bytes, int, int]]:
        """Each canonical token with its first and last line."""
        forms = (writer.located() for writer in self._write(path, LocatingWriter))
        return [(token, *lines) for form in forms for token, lines in zip(*form, strict=True)]

    def trace_of_lines(self, first: int, last: int) -> list[tuple[bytes, int, int]]:
        (tokens, lines), (lowest_from, highest_until) = self.located_tokens, self._line_bounds
        near = slice(bisect_left(highest_until, first), bisect_right(lowest_from, last))
        located = zip(tokens[near], lines[near], strict=True)
        return [(token, start, end) for token, (start, end) in located if start <= last and end >= first]

    @cached_property
    def _line_bounds(self) -> tuple[list[int], list[int]]:
        """For each token, the lowest line from it on and the highest up to it. Tokens are not always in line order."""
        _, lines = self.located_tokens
        lowest_from = list(accumulate((start for start, _ in reversed(lines)), min))[::-1]
        return lowest_from, list(accumulate((end for _, end in lines), max))

    @cached_property
    def located_tokens(self) -> tuple[list[bytes], list[tuple[int, int]]]:
        """The whole file's trace, as its tokens and their lines."""
        [writer] = self._write((), LocatingWriter)
        return writer.located()

    def fingerprint(self, path: SymbolPath, tokens: list[bytes] | None = None) -> str:
        """`tokens` saves writing the form again, for a caller that has it."""
        if path not in self._fingerprints:
            contexts = self._contexts_of(path)
            if len(contexts) > 1 and any(contexts):
                whole = self._paired_with_contexts(path, contexts)
            else:
                form = self.tokens(path) if tokens is None else tokens
                whole = canonical.SEPARATOR.join(form) + "".join(contexts).encode()
            self._fingerprints[path] = digest(whole)
        return self._fingerprints[path]

    def _paired_with_contexts(self, path: SymbolPath, contexts: list[str]) -> bytes:
        """Each form stays with its own context, or two definitions could trade bodies unseen."""
        forms = [_hashed(writer) for writer in self._write(path, canonical.Writer)]
        pairs = [f"{form}{context};" for form, context in zip(forms, contexts, strict=True)]
        return "".join(sorted(pairs) if self.rules.unordered else pairs).encode()

    @cached_property
    def _line_starts(self) -> list[int]:
        return line_starts(self.source)

    def _contexts_of(self, path: SymbolPath) -> list[str]:
        """A hash for each definition, empty if it has no context."""
        if not path or not (self.rules.context or self.rules.reader):
            return []
        if path not in self._contexts:
            hashes = []
            for declaration in self.reader.declarations(path):
                writer = canonical.Writer(self.language, self.source)
                declaration.write_context(writer)
                hashes.append(_hashed(writer) if writer.tokens else "")
            self._contexts[path] = hashes
        return self._contexts[path]

    def _write(self, path: SymbolPath, kind: type[_Writer]) -> list[_Writer]:
        """A form for each definition."""
        writers = []
        for part in self.reader.declarations(path) if path else [self.reader]:
            writers.append(kind(self.language, self.source))
            part.write(writers[-1])
        return writers


class _SpelledNames(Names):
    """Also knows the spellings that are the language's own."""

    def __init__(self, syntax: Syntax) -> None:
        super().__init__(syntax.symbols)
        self._source = syntax.source
        self._spellings = syntax.rules.spellings
        if syntax.rules.references.is_code:
            self._spellings = (without_signature, *self._spellings)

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


def _word(name: str) -> re.Pattern[bytes]:
    return re.compile(rb"(?<!\w)" + re.escape(name.encode()) + rb"(?!\w)")


def _hashed(writer: canonical.Writer) -> str:
    return digest(canonical.SEPARATOR.join(writer.tokens))
