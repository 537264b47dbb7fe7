"""Symbol names as people write them, and the full paths that they stand for."""

import re
from collections.abc import Iterable

from moorline.base.errors import did_you_mean

SymbolPath = tuple[str, ...]

_SEPARATOR = re.compile(r"\.|::|#")
_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*)"(?=\.|::|#|\Z)', re.DOTALL)
_NEEDS_QUOTES = re.compile(r'\.|::|#|^"|^\s|\s$|^$|^:|:$')
# As in PHP's Class::$property and Elixir's @attribute.
_SIGIL = re.compile(r"(?:^|(?<=[.:#]))[$@]")
_MOST_NAMED = 5


def display(path: SymbolPath) -> str:
    """A name that resolves to exactly this path."""
    return ".".join(_quoted(segment) if _NEEDS_QUOTES.search(segment) else segment for segment in path)


def is_full(written: str, path: SymbolPath) -> bool:
    return written == ".".join(path) or _pieces(_split(written)[0]) == _pieces(path)


class Names:
    """Resolves written names among one file's symbols."""

    def __init__(self, paths: Iterable[SymbolPath]) -> None:
        self._by_last_piece: dict[str, list[SymbolPath]] = {}
        for path in paths:
            self._by_last_piece.setdefault(_SEPARATOR.split(path[-1])[-1], []).append(path)

    def resolve(self, written: str) -> list[SymbolPath]:
        """One path if the name resolves, several if it is ambiguous, or none."""
        for spelling in dict.fromkeys((written, written.removesuffix("()"), _SIGIL.sub("", written))):
            # The second reading is for names that hold quotes themselves, as a heading may.
            for segments, quoted in (_split(spelling), ((spelling,), ())):
                if found := self._match(segments, quoted):
                    return found
        return []

    def explain(self, written: str, file: str) -> str:
        """Why a name does not resolve, and what would."""
        if found := self.resolve(written):
            choices = ", ".join(f'"{display(path)}"' for path in found[:_MOST_NAMED])
            return f'symbol "{written}" is ambiguous in {file}. Use one of {choices}.'
        paths = [path for group in self._by_last_piece.values() for path in group]
        if not paths:
            return f'no symbol "{written}" in {file}, which offers none. Anchor the whole file or a quote.'
        names = [display(path) for path in paths[:5000]]
        same_name = [display(path) for path in self._by_last_piece.get(_SEPARATOR.split(written)[-1], ())]
        hint = did_you_mean(written, names, 3) or did_you_mean(written, same_name, 3)
        return f'no symbol "{written}" in {file}.' + (hint or f" It has {', '.join(names[:_MOST_NAMED])}.")

    def _match(self, segments: SymbolPath, quoted: SymbolPath) -> list[SymbolPath]:
        pieces = _pieces(segments)
        candidates = self._by_last_piece.get(pieces[-1], [])
        if segments in candidates:
            return [segments]
        candidates = [path for path in candidates if set(quoted) <= set(path)]
        full = [path for path in candidates if _pieces(path) == pieces]
        if full:
            return full
        return _outermost([path for path in candidates if _ends_with(path, pieces)])


def _outermost(paths: list[SymbolPath]) -> list[SymbolPath]:
    """A class's name means the class, and not the constructor of the same name that it holds."""
    return [path for path in paths if path[:-1] not in paths]


def _ends_with(path: SymbolPath, pieces: list[str]) -> bool:
    """Whether the pieces spell the path without one or more of its containers."""
    return any(_pieces(path[at:]) == pieces for at in range(1, len(path)))


def _split(written: str) -> tuple[SymbolPath, SymbolPath]:
    """The segments of a name, and which of them were quoted."""
    segments, quoted, at = [], [], 0
    while True:
        if found := _QUOTED.match(written, at):
            quoted.append(re.sub(r'\\(["\\])', r"\1", found[1]))
        separator = _SEPARATOR.search(written, found.end() if found else at)
        segments.append(quoted[-1] if found else written[at : separator.start() if separator else None])
        if separator is None:
            return tuple(segments), tuple(quoted)
        at = separator.end()


def _pieces(segments: SymbolPath) -> list[str]:
    return [piece for segment in segments for piece in _SEPARATOR.split(segment)]


def _quoted(segment: str) -> str:
    return '"' + re.sub(r'(["\\])', r"\\\1", segment) + '"'
