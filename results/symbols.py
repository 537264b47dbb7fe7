"""What can be anchored in a file."""

from msgspec import Struct

from moorline.results.document import Document


class Symbol(Struct, frozen=True):
    symbol: str
    start_line: int | None
    end_line: int | None


class Symbols(Document, frozen=True):
    file: str
    language: str | None
    symbols: tuple[Symbol, ...]
