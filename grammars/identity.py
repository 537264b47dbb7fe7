"""Names all that a language's fingerprints depend on, so that a baseline can tell whether it still compares.

An identity starts with the language, its grammar's version and its rules' revision: `vue@0.13.0/1`. The other inputs
are the tree-sitter runtime, the rules' `libraries` and the languages that they embed. Each is appended once it differs
from what the first release ran on, as in `vue@0.13.0/1+typescript@0.13.0/2`. An input that never changes therefore
costs stored baselines nothing.
"""

import os
import sys
from functools import cache

from moorline.grammars import load

_RUNTIME = "tree_sitter"
# Within these series, the libraries give the first release's fingerprints.
_FIRST_SERIES = {_RUNTIME: ("0.26", "0.27"), "markdown_it_py": ("4",)}
_FIRST_PACK = "0.13.0"
_FIRST_GRAMMARS = {"csharp": "0.25.0", "yaml": "0.7.2"}


@cache
def identity(language: str) -> str:
    involved = _involved(language)
    embedded = [_own(name) for name in involved if name != language and _own(name) != _first(name)]
    libraries = {library for name in involved for library in _libraries(name)}
    newer = [f"{name}@{_series(name)}" for name in libraries if _series(name) not in _FIRST_SERIES.get(name, ())]
    return "+".join([_own(language), *sorted(embedded), *sorted(newer)])


def is_of_first_release(written: str) -> bool:
    return written == _first(written.partition("@")[0])


def _involved(language: str) -> set[str]:
    """The language, and those that it embeds at any depth."""
    found, pending = set(), [language]
    while pending:
        name = pending.pop()
        if name not in found:
            found.add(name)
            pending += load.rules(name).embeds
    return found


def _own(language: str) -> str:
    rules = load.rules(language)
    # No grammar has a part in the fingerprints of a language with its own reader.
    version = _FIRST_PACK if rules.reader else installed(load.PACKAGES.get(rules.grammar, load.PACK))
    return f"{language}@{version}/{rules.revision}"


def _first(language: str) -> str:
    return f"{language}@{_FIRST_GRAMMARS.get(language, _FIRST_PACK)}/1"


def _libraries(language: str) -> tuple[str, ...]:
    rules = load.rules(language)
    return rules.libraries if rules.reader else (_RUNTIME, *rules.libraries)


def _series(package: str) -> str:
    """The part of its version that changes when its behaviour may: `4` of 4.4.0, and `0.27` of 0.27.1."""
    major, minor, *_ = *installed(package).split("."), "0"
    return f"0.{minor}" if major == "0" else major


@cache
def installed(package: str) -> str:
    # importlib.metadata takes some 30 ms to import, and this runs on the query path.
    for folder in sys.path:
        for name in os.listdir(folder) if folder.endswith("-packages") and os.path.isdir(folder) else ():
            if name.startswith(package + "-") and name.endswith(".dist-info"):
                return name[len(package) + 1 : -len(".dist-info")]
    from importlib.metadata import version

    return version(package)
