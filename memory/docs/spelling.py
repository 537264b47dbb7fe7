"""The words of a name, and the other names from which a macro, a framework or a serialiser might make it."""

import re

_WORD = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+")
_QUALIFIER = re.compile(r"\.|::|#|->|\\")


def segments(name: str) -> list[str]:
    return _QUALIFIER.split(name)


def words(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]


def respellings(name: str) -> set[str]:
    """The same words in each usual case."""
    return _spellings(words(name)) - {name}


def stems(name: str) -> set[str]:
    """With a prefix or a suffix taken off, as `APP_LOG_LEVEL` is made from `log_level`."""
    parts = words(name)
    found = _spellings(parts[1:]) | _spellings(parts[:-1])
    if name.isupper():
        # A variable's prefix may be several words, and the code may hold only that.
        found |= _spellings(parts[2:]) | {"_".join(parts[:count]).upper() + "_" for count in (1, 2)}
    return found


def _spellings(parts: list[str]) -> set[str]:
    if len(parts) < 2:
        return set()
    snake, pascal = "_".join(parts), "".join(map(str.capitalize, parts))
    return {snake, snake.upper(), pascal, parts[0] + pascal[len(parts[0]) :], "-".join(parts)}
