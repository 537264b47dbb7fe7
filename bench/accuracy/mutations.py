"""Seeded single-token mutations of real code, every one of which must be noticed."""

import random
from collections.abc import Iterable, Iterator, Sequence

from bench.accuracy import corpora
from bench.accuracy.corpora import Source
from bench.accuracy.figures import Figure, summed
from bench.accuracy.hashes import Version, alarms
from bench.accuracy.mutants import mutants
from moorline.anchors.names import SymbolPath

FILES = 60
PER_FILE = 15
_MOST_BYTES = 16_000


def measure(languages: Sequence[str] = ()) -> list[Figure]:
    figures = []
    for language in languages or corpora.PACKAGES:
        figures.append(mutate(language, corpora.sample(language, FILES, _MOST_BYTES), PER_FILE))
        figures[-1].notes.append(corpora.credit(language))
    return [*figures, summed(figures, "All languages", 0)]


def mutate(language: str, sources: Iterable[Source], per_file: int) -> Figure:
    """A mutant is caught if the whole file changes, and so does a symbol round it, where there is one."""
    figure = Figure(language, "missed change", None)
    for source in sources:
        before = Version(*source)
        for mutant in mutants(language, before.document.text, per_file, random.Random(source.file)):
            after = Version(source.file, mutant.text.encode())
            round_it = [alarms(before, after, path) for path in _symbols_round(before, mutant.offset)]
            missed = [
                not (whole and (not symbols or any(symbols)))
                for whole, *symbols in zip(alarms(before, after), *round_it, strict=True)
            ]
            figure.count(f"{source.file}:{mutant.description}", missed)
    return figure


def _symbols_round(version: Version, offset: int) -> Iterator[SymbolPath]:
    """In `const a = 1, {b} = c`, the text of `a` holds its fellow declarators, but they are not part of it."""
    syntax = version.document.syntax
    for path in syntax.symbols:
        if any(start <= offset < end for _, start, end in syntax.regions(path)):
            declarations = syntax.tree.declarations(path) if syntax.tree else ()
            omitted = [node for declaration in declarations for node in declaration.extent.omit]
            if not any(node.start_byte <= offset < node.end_byte for node in omitted):
                yield path
