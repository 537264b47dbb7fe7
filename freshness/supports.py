"""What a baseline keeps of the code that its span leans on: for each file, its hash and a line a dependency."""

from collections.abc import Collection, Iterator

from msgspec.structs import replace

from moorline.anchors.references.files import TreeFiles
from moorline.anchors.references.model import TRACING, Dependency, DependencyKind
from moorline.anchors.references.tracer import Trace
from moorline.base import limits
from moorline.graph.model import OWN_FILE, Baseline

_LETTERS = {
    DependencyKind.CONSTANT: "v",
    DependencyKind.CALLEE: "f",
    DependencyKind.TYPE: "t",
    DependencyKind.IMPORT: "i",
    DependencyKind.ENCLOSING: "e",
}
_KINDS = {letter: kind for kind, letter in _LETTERS.items()}


def with_supports(baseline: Baseline, trace: Trace, files: TreeFiles, uncommitted: Collection[str]) -> Baseline:
    """Text is kept only from the uncommitted files, since git has the rest."""
    lines: dict[str, list[str]] = {file: [] for file in trace.files}
    for dependency in trace.dependencies:
        if dependency.symbol.isprintable():
            lines[dependency.file].append(f"{_LETTERS[dependency.kind]} {dependency.state} {dependency.symbol}")
    own = lines.pop(baseline.file)
    supports = [(OWN_FILE, "", "\n".join(own))] if own else []
    supports += [(file, files.file_hash(file), "\n".join(listed)) for file, listed in lines.items()]
    unsaved = [dependency for dependency in trace.dependencies if dependency.file in uncommitted]
    return replace(baseline, tracing=TRACING, supports=tuple(supports), support_texts=tuple(_texts(unsaved, files)))


def stored_dependencies(baseline: Baseline) -> list[Dependency]:
    dependencies = []
    for file, _, listed in baseline.supports:
        for line in listed.splitlines():
            letter, _, rest = line.partition(" ")
            state, _, symbol = rest.partition(" ")
            # A later release may store kinds that this one does not know.
            if letter in _KINDS and symbol:
                dependencies.append(Dependency(file or baseline.file, _KINDS[letter], symbol, state))
    return dependencies


def symbols_by_file(baseline: Baseline) -> dict[str, list[str]]:
    """Its own file comes first. A file may hold no dependency, and only lead to others."""
    listings = {file or baseline.file: listed for file, _, listed in baseline.supports}
    return {baseline.file: []} | {
        file: [line.split(" ", 2)[-1] for line in listed.splitlines()] for file, listed in listings.items()
    }


def stored_hash(baseline: Baseline, file: str) -> str:
    hashes = {other: file_hash for other, file_hash, _ in baseline.supports} | {baseline.file: baseline.file_hash}
    return hashes.get(file, "")


def _texts(dependencies: list[Dependency], files: TreeFiles) -> Iterator[tuple[str, int, str]]:
    """The shortest first, which are the constants, imports and headers whose every word matters."""
    room = limits.DEPENDENCY_TEXT_BYTES
    for dependency in sorted(dependencies, key=_size):
        room -= _size(dependency)
        if room < 0:
            return
        for line, text in files.texts(dependency.file, dependency.regions):
            yield dependency.state, line, text


def _size(dependency: Dependency) -> int:
    return sum(end - start for _, start, end in dependency.regions)
