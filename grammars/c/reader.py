"""The reader for C and C++, whose declarations are ranges of tokens."""

from bisect import bisect_right
from functools import cached_property
from itertools import groupby

from tree_sitter import Parser

from moorline.grammars import load
from moorline.grammars.c.form import canonical, directive
from moorline.grammars.c.symbols import Declarations, Path, Range, Symbol
from moorline.grammars.c.tokens import Tokens, conditional_kind, directive_tokens
from moorline.grammars.reader import Role, Sink, Stretch, SymbolPath
from moorline.grammars.shared.places import error_ranges, line_starts

# Stored raw hashes hold these numbers.
_KINDS = {"c": 161, "cpp": 225}


class SourceFile:
    def __init__(self, source: bytes, language: str) -> None:
        self.language = language
        self.tokens = Tokens(source)
        self._declared = Declarations(self.tokens)

    @cached_property
    def symbols(self) -> dict[SymbolPath, Role]:
        return {path: variants[0].role for path, variants in self._by_path.items()}

    @cached_property
    def errors(self) -> list[tuple[int, int]]:
        if not self._declared.damaged:
            return []
        return error_ranges(Parser(load.grammar(self.language)).parse(self.tokens.source).root_node)

    def declarations(self, path: SymbolPath) -> "list[Variant]":
        return self._by_path[path]

    def write(self, form: Sink) -> None:
        self.write_range(0, self.tokens.count, form)

    def write_range(self, start: int, stop: int, form: Sink) -> None:
        starts, lines = self.tokens.starts, self._line_starts
        tokens = canonical(self.tokens, start, stop, self._declared.idle)
        # An origin for each line, so that a diff can tell which lines differ.
        for _, on_one_line in groupby(tokens, lambda token: bisect_right(lines, starts[token[0]])):
            places, texts = zip(*on_one_line, strict=True)
            origin = Stretch(starts[places[0]], self.tokens.end(places[-1]))
            for text in texts:
                form.token(text, origin)

    @cached_property
    def _line_starts(self) -> list[int]:
        return line_starts(self.tokens.source)

    @cached_property
    def _by_path(self) -> "dict[SymbolPath, list[Variant]]":
        namesakes: dict[Path, list[Symbol]] = {}
        for symbol in self._declared.symbols:
            namesakes.setdefault(symbol.path, []).append(symbol)
        conditions, packing = _Conditions(self.tokens), _Packing(self.tokens)
        variants = []
        for symbols in namesakes.values():
            for symbol, condition in zip(symbols, conditions.telling_apart(symbols), strict=True):
                variants.append(Variant(self, symbol, symbol.setting + condition + packing.of(symbol)))
        by_path: dict[SymbolPath, list[Variant]] = {}
        for variant in sorted(variants, key=lambda variant: variant.start_byte):
            by_path.setdefault(variant.path, []).append(variant)
        return by_path


class Variant:
    """One definition of a name, which overloads and `#if` branches may define again."""

    def __init__(self, file: SourceFile, symbol: Symbol, setting: bytes) -> None:
        self._file = file
        self._ranges = _joined(symbol.ranges)
        self._setting = setting
        self.path = tuple(segment.decode() for segment in symbol.path)
        self.role = Role.VALUE if symbol.is_value else Role.SYMBOL
        self.kind = _KINDS[file.language]
        self.start_byte = file.tokens.starts[symbol.ranges[0][0]]
        self.end_byte = file.tokens.end(symbol.ranges[-1][1] - 1)

    @property
    def has_error(self) -> bool:
        tokens = self._file.tokens
        places = (at for start, stop in self._ranges for at in range(start, stop))
        return tokens.damaged and any(tokens.texts[at] in (b"{", b"(") and at not in tokens.closers for at in places)

    def write(self, form: Sink) -> None:
        for start, stop in self._ranges:
            self._file.write_range(start, stop, form)

    def write_context(self, form: Sink) -> None:
        if self._setting:
            form.token(self._setting)


def _joined(ranges: tuple[Range, ...]) -> tuple[Range, ...]:
    """Specifiers and the declarator that directly follows them are one range."""
    if len(ranges) == 2 and ranges[0][1] == ranges[1][0]:
        return ((ranges[0][0], ranges[1][1]),)
    return ranges


class _Conditions:
    """The `#if` lines that govern each token."""

    def __init__(self, tokens: Tokens) -> None:
        self._texts = tokens.texts
        self._from = [-1]
        # For each open conditional, its directives so far.
        self._open: list[tuple[tuple[int, ...], ...]] = [()]
        for at in tokens.directives:
            kind, current = conditional_kind(tokens.texts[at]), self._open[-1]
            if kind == b"if":
                self._open.append((*current, (at,)))
            elif kind and current:
                self._open.append((*current[:-1], (*current[-1], at)) if kind == b"el" else current[:-1])
            else:
                continue
            self._from.append(at)

    def _governing(self, at: int) -> tuple[tuple[int, ...], ...]:
        return self._open[bisect_right(self._from, at) - 1]

    def telling_apart(self, symbols: list[Symbol]) -> list[bytes]:
        """For each definition of one name, the conditions at its start that do not govern all of them throughout."""
        governing = [self._governing(symbol.ranges[0][0]) for symbol in symbols]
        at_ends = [self._governing(symbol.ranges[-1][1] - 1) for symbol in symbols]
        if len(symbols) == 1 and governing == at_ends:
            return [b""]
        common = set(governing[0]).intersection(*governing, *at_ends)
        return [
            b" ".join(
                word for branch in each if branch not in common for at in branch for word in directive(self._texts[at])
            )
            for each in governing
        ]


class _Packing:
    """The `#pragma pack` in force at each token."""

    def __init__(self, tokens: Tokens) -> None:
        self._from, self._alignments = [-1], [b""]
        pushed: list[bytes] = []
        for at in tokens.directives:
            words = directive_tokens(tokens.texts[at]) if b"pack" in tokens.texts[at] else []
            if words[:3] != [b"pragma", b"pack", b"("]:
                continue
            arguments, alignment = words[3:-1], self._alignments[-1]
            if arguments[:1] == [b"push"]:
                pushed.append(alignment)
                alignment = b"".join(arguments[2:]) or alignment
            elif arguments[:1] == [b"pop"]:
                alignment = pushed.pop() if pushed else b""
            else:
                alignment = b"".join(arguments)
            self._from.append(at)
            self._alignments.append(alignment)

    def of(self, symbol: Symbol) -> bytes:
        return self._alignments[bisect_right(self._from, symbol.ranges[0][0]) - 1] if symbol.has_layout else b""
