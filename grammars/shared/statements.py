"""The reader for a language that is a list of statements, which its own scanner finds."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

from moorline.grammars.reader import Role, Sink, Stretch, SymbolPath

# Stored raw hashes hold these numbers.
_KIND, _ONE_BYTE_KIND = 41, 15


class Piece(NamedTuple):
    """A statement, or a member strictly inside one. It neither starts nor ends with a newline."""

    start: int
    end: int
    # The full paths that it defines.
    paths: tuple[SymbolPath, ...] = ()
    role: Role = Role.SYMBOL
    is_broken: bool = False


class Dialect(NamedTuple):
    # In source order.
    scan: Callable[[bytes], list[Piece]]
    write: Callable[[Piece, Sink], None]
    # Maps the text between statements to a token. An empty one drops it.
    gap: Callable[[bytes], bytes]
    write_context: Callable[[Piece, Sink], None] | None = None


class Statement:
    def __init__(self, dialect: Dialect, piece: Piece) -> None:
        self._dialect = dialect
        self._piece = piece
        self.start_byte = piece.start
        self.end_byte = piece.end
        self.role = piece.role
        self.has_error = piece.is_broken
        self.kind = _ONE_BYTE_KIND if piece.end - piece.start == 1 else _KIND

    def write(self, form: Sink) -> None:
        with form.within(self):
            self._dialect.write(self._piece, form)

    def write_context(self, form: Sink) -> None:
        if self._dialect.write_context:
            self._dialect.write_context(self._piece, form)


class StatementReader:
    def __init__(self, dialect: Dialect, source: bytes) -> None:
        self._dialect = dialect
        self._source = source
        self._pieces = dialect.scan(source)

    @cached_property
    def symbols(self) -> dict[SymbolPath, Role]:
        return {path: statements[0].role for path, statements in self._by_path.items()}

    @cached_property
    def errors(self) -> list[tuple[int, int]]:
        return [(mark.start, mark.end) for mark in self._outermost() if mark.is_broken]

    def declarations(self, path: SymbolPath) -> list[Statement]:
        return self._by_path[path]

    def write(self, form: Sink) -> None:
        with form.within(Stretch(0, len(self._source))):
            if self._pieces:
                self._write_program(form)
            elif self._source:
                form.token(self._source)

    def _write_program(self, form: Sink) -> None:
        form.open("program")
        written_to = 0
        for piece in self._outermost():
            self._write_gap(self._source[written_to : piece.start], form)
            if piece.is_broken:
                self._write_error(piece, form)
            else:
                Statement(self._dialect, piece).write(form)
            written_to = piece.end
        self._write_gap(self._source[written_to:], form)
        form.close()

    @cached_property
    def _by_path(self) -> dict[SymbolPath, list[Statement]]:
        by_path: dict[SymbolPath, list[Statement]] = {}
        for piece in self._pieces:
            for path in () if piece.is_broken else piece.paths:
                by_path.setdefault(path, []).append(Statement(self._dialect, piece))
        return by_path

    def _outermost(self) -> Iterator[Piece]:
        """The statements. A broken one is marked by its first and last byte, with the rest left as a gap."""
        reached = 0
        for piece in self._pieces:
            if piece.start < reached:
                continue
            reached = piece.end
            if piece.is_broken and piece.end - piece.start > 2:
                yield piece._replace(end=piece.start + 1)
                yield piece._replace(start=piece.end - 1)
            else:
                yield piece

    def _write_error(self, mark: Piece, form: Sink) -> None:
        with form.within(Stretch(mark.start, mark.end)):
            form.open("ERROR")
            for at in range(mark.start, mark.end):
                form.token(self._source[at : at + 1])
            form.close()

    def _write_gap(self, text: bytes, form: Sink) -> None:
        token = self._dialect.gap(text) if text.strip() else b""
        if token:
            form.token(token)
