"""Plain data that passes between a request and the process that parses for it."""

from typing import NamedTuple

from xxhash import xxh3_64_hexdigest

from moorline.anchors.names import SymbolPath
from moorline.grammars.detect import detect, languages

# Raise it with any released change to how fingerprints are made that is not confined to one language's rules.
SCHEME = 1
PLAIN = "text"
# Begins the reach of a symbol that has a syntax error, but nothing round it that could belong to it.
ONLY_ITSELF = "="


class Target(NamedTuple):
    """What is cited within a file: a symbol, a quote, a range, or with none of them the whole file."""

    path: SymbolPath = ()
    quote: str | None = None
    # A range is captured by its first and last line, and from then on found by its marks.
    lines: tuple[int, int] | None = None
    marks: str = ""

    @property
    def is_range(self) -> bool:
        return bool(self.lines or self.marks)


class Span(NamedTuple):
    """A target as found. `fingerprint` is empty when `raw` made it needless, and `body` unless it was asked for."""

    target: Target
    start_line: int | None
    end_line: int | None
    raw: str
    fingerprint: str = ""
    body: str = ""
    context: str = ""
    # The first line and the text of each definition.
    texts: tuple[tuple[int, str], ...] = ()
    has_error: bool = False
    # A hash of the text that could belong to it, if a syntax error hides how far it goes.
    reach: str = ""
    # A changed range of which so little is left here that it may rather have moved.
    is_faint: bool = False


class Absent(NamedTuple):
    reason: str = ""
    # The name occurs inside a syntax error.
    in_error: bool = False
    # Every syntax error is within the body of code that does not name it, so none of them can hide it.
    clear_of_errors: bool = False
    # A range's text is there, but nothing tells it from its repetitions.
    is_ambiguous: bool = False


def digest(data: bytes) -> str:
    return xxh3_64_hexdigest(data)


def grammar_of(file: str, data: bytes, target: Target) -> str:
    """What a baseline records beside the scheme, so that a later release can tell whether it compares."""
    return _identity(None if target.quote is not None else detect(file, data))


def is_current(scheme: int, grammar: str, file: str, data: bytes | None, target: Target) -> bool:
    if scheme != SCHEME:
        return False
    if data is not None or detect(file):
        return grammar == grammar_of(file, data or b"", target)
    # The file is gone, and with it any shebang that chose its language.
    language = grammar.partition("@")[0]
    return grammar == _identity(language if language in languages() else None)


def _identity(language: str | None) -> str:
    if language is None:
        return PLAIN
    from moorline.grammars.identity import identity

    return identity(language)
