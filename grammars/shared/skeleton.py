"""Trees for languages whose bundled grammar misreads too much valid code.

The language's own scanner finds its statements. Each is drawn as a pair of brackets on a blank copy of the source, and
a grammar of nested lists parses that. The nodes then have the statements' places, and are written from the real text.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from moorline.grammars.rules import Definition, Role

GRAMMAR = "scheme"
# A piece of one byte has no room for brackets, and is drawn as a symbol.
NODES = ("list", "symbol")
_BLANK = bytes(byte if byte == 0x0A else 0x20 for byte in range(256))


class Piece(NamedTuple):
    """Bytes that neither start nor end with a newline. One piece may lie strictly inside another."""

    start: int
    end: int
    # The full paths that it defines.
    paths: tuple[tuple[str, ...], ...] = ()
    role: Role = Role.SYMBOL
    is_broken: bool = False


def draw(source: bytes, pieces: Iterable[Piece]) -> bytes:
    canvas = bytearray(source.translate(_BLANK))
    for piece in pieces:
        # Stray closing brackets become one syntax error that runs from the first to the last.
        first, last = b"))" if piece.is_broken else b"xx" if piece.end - piece.start == 1 else b"()"
        canvas[piece.start], canvas[piece.end - 1] = first, last
    return bytes(canvas)


def define(pieces: Iterable[Piece], found: Iterable[Definition]) -> Iterator[Definition]:
    nodes = {each.node.start_byte: each.node for each in found}
    for piece in pieces:
        if (node := nodes.get(piece.start)) is not None:
            for path in piece.paths:
                # The paths are full already, so no piece is a scope for another.
                yield Definition(path, node, piece.role, (piece.start, piece.start))
