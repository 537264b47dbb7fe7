import re
from functools import lru_cache

from moorline.grammars.references import References

_DIRECTIVE = re.compile(rb"^[ \t]*#[ \t]*(if|el|endif)(?:\\\n|(?!//|/\*).)*", re.MULTILINE)
_GUARD = re.compile(rb"\s*#\s*ifndef\s+(\w+)\s*#\s*define\s+\1[ \t]*\n")


def _conditions(source: bytes, place: int) -> list[tuple[int, int]]:
    """The lines of each open `#if`, down to the branch that holds the place. An include guard decides nothing."""
    opened: list[list[tuple[int, int]]] = []
    for directive in _directives(source):
        if directive.start() > place:
            break
        if directive[1] == b"if":
            opened.append([] if _GUARD.match(source, directive.start()) else [directive.span()])
        elif directive[1] == b"el" and opened:
            opened[-1].append(directive.span())
        elif opened:
            opened.pop()
    return [line for lines in opened for line in lines]


@lru_cache(maxsize=1)
def _directives(source: bytes) -> list[re.Match[bytes]]:
    return list(_DIRECTIVE.finditer(source))


REFERENCES = References(supers=(), initialisers=(), conditions=_conditions)
