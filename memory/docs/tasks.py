"""The scripts and targets that a tree's manifests define."""

import re
from collections.abc import Callable
from typing import NamedTuple

import msgspec

from moorline.base.text import decode
from moorline.memory.docs.code import Code
from moorline.memory.docs.listing import Listing
from moorline.memory.docs.mention import Origin
from moorline.memory.docs.missing import Aim, MissingText
from moorline.memory.docs.references import Reference

_RULE = re.compile(r"^([^\s#:=.][^#:=\n]*)::?(?![:=])", re.MULTILINE)
_RECIPE = re.compile(r"^(?:alias +|mod\?? +)([\w-]+)|^@?([\w-]+)[^:\n]*:(?!=)", re.MULTILINE)
_COMPUTED = re.compile(r"%|\$[({].*[)}]")
_INCLUDE = re.compile(r"^(?:-?include|import\??) +['\"]?([^\s'\"]+)", re.MULTILINE)


def _scripts(text: str) -> list[str]:
    try:
        scripts = msgspec.json.decode(text, type=dict[str, object]).get("scripts")
    except (msgspec.DecodeError, RecursionError):
        # It may define anything.
        return ["%"]
    return list(scripts) if isinstance(scripts, dict) else []


def _targets(text: str) -> list[str]:
    return [name for names in _RULE.findall(text.replace("\\\n", " ")) for name in names.split()]


def _recipes(text: str) -> list[str]:
    return [alias or recipe for alias, recipe in _RECIPE.findall(text)]


class _Runner(NamedTuple):
    manifest: re.Pattern[str]
    # The names that a manifest defines. Make's may be patterns.
    names: Callable[[str], list[str]]

    def defines(self, data: bytes) -> list[str]:
        return self.names(decode(data) or "")


_NODE = _Runner(re.compile(r"(?:^|/)package\.json$"), _scripts)
_RUNNERS = {
    "composer": _Runner(re.compile(r"(?:^|/)composer\.json$"), _scripts),
    "make": _Runner(re.compile(r"(?:^|/)(?:gnu)?makefile[^/]*$|\.(?:mk|make?)$", re.IGNORECASE), _targets),
    "just": _Runner(re.compile(r"(?:^|/)\.?justfile$|\.just$", re.IGNORECASE), _recipes),
}
_MAKES_MAKEFILES = ("CMakeLists.txt", "Makefile.am", "configure.ac", "Makefile.PL")


class Tasks:
    """A task of any manifest counts, since a document seldom says which folder to run it in."""

    def __init__(self, code: Code, listing: Listing) -> None:
        self._code = code
        self._listing = listing
        self._known: dict[_Runner, dict[str, list[str]]] = {}

    def missing(self, reference: Reference, is_inward: bool) -> MissingText | None:
        runner, name = _RUNNERS.get(reference.mention.within, _NODE), reference.name
        manifests = self._manifests(runner)
        names = [each for defined in manifests.values() for each in defined]
        if name in names or any(
            self._may_stand_for(each, name, file) for file in manifests for each in manifests[file]
        ):
            return None
        from difflib import get_close_matches

        is_stated = reference.mention.origin is Origin.RUN
        return MissingText(
            reference,
            Aim.plain_if(is_stated and is_inward and bool(names) and not self._may_be_elsewhere(reference, manifests)),
            is_in=lambda _, data: name in runner.defines(data),
            files=manifests,
            guess=next(iter(get_close_matches(name, names, n=1, cutoff=0.7)), None),
        )

    def _manifests(self, runner: _Runner) -> dict[str, list[str]]:
        if runner not in self._known:
            files = filter(runner.manifest.search, sorted(self._listing.files))
            self._known[runner] = {file: runner.defines(self._code.read(file)) for file in files}
        return self._known[runner]

    def _may_stand_for(self, defined: str, name: str, manifest: str) -> bool:
        """Whether a pattern rule matches, or a target that is a variable may hold the name."""
        if "%" not in defined and "$" not in defined:
            return False
        fixed = _COMPUTED.split(defined)
        if not any(fixed) and defined != "%":
            return bool(re.search(rb"=.*(?<![\w-])%s(?![\w-])" % re.escape(name.encode()), self._code.read(manifest)))
        return name.startswith(fixed[0]) and name.endswith(fixed[-1])

    def _may_be_elsewhere(self, reference: Reference, manifests: dict[str, list[str]]) -> bool:
        """Whether it may be a dependency's program, or come from a makefile that the tree does not hold."""
        if reference.mention.within not in ("make", "just"):
            return any(reference.name.encode() + b'"' in self._code.read(file) for file in manifests)
        texts = [self._code.read(file).decode(errors="replace") for file in manifests]
        included = [path.rpartition("/")[2] for text in texts for path in _INCLUDE.findall(text)]
        is_generated = any(map(self._listing.ending_in, _MAKES_MAKEFILES))
        return is_generated or not all(map(self._listing.ending_in, included))
