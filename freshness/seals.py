"""Seals spare a baseline the tracing, where its files have changed only in comments or in functions it does not use."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from moorline.anchors.names import display
from moorline.anchors.references.model import TRACING, Frame
from moorline.anchors.resolver import Resolver
from moorline.freshness.supports import stored_hash, symbols_by_file
from moorline.graph.model import Baseline

# For a file without a frame.
_NO_SEAL = "-"


class _Seal(NamedTuple):
    file: str
    symbols: list[str]
    stored: str

    def holds(self, frames: Mapping[str, Frame]) -> bool:
        return self.file in frames and frames[self.file].seal(self.symbols) == self.stored


def sealed(baseline: Baseline, frames: Mapping[str, Frame]) -> Baseline:
    seals = [frames[file].seal(symbols) if file in frames else _NO_SEAL for file, symbols in _covered(baseline).items()]
    return replace(baseline, seals=" ".join(seals) if set(seals) != {_NO_SEAL} else "")


def intact(baselines: Sequence[Baseline], resolver: Resolver) -> list[bool]:
    """Cited files have been parsed already, so others are parsed only for baselines that those do not rule out."""
    doubts = [_of_changed_files(baseline, resolver) for baseline in baselines]
    cited = {baseline.file for baseline in baselines}
    frames = resolver.frames({seal.file for seals in doubts for seal in seals or () if seal.file in cited})
    hopeful = [seals for seals in doubts if seals and all(seal.holds(frames) for seal in seals if seal.file in cited)]
    frames |= resolver.frames({seal.file for seals in hopeful for seal in seals})
    return [seals is not None and all(seal.holds(frames) for seal in seals) for seals in doubts]


def _covered(baseline: Baseline) -> dict[str, list[str]]:
    """A function round the cited code gives it parameters and imports, so it counts too."""
    covered = symbols_by_file(baseline)
    covered[baseline.file].append(display(baseline.path[:-1]))
    return covered


def _of_changed_files(baseline: Baseline, resolver: Resolver) -> list[_Seal] | None:
    """None if one of those has no seal."""
    covered, stored = _covered(baseline), baseline.seals.split()
    if baseline.tracing != TRACING or len(stored) != len(covered):
        return None
    seals = [
        _Seal(file, symbols, seal)
        for (file, symbols), seal in zip(covered.items(), stored, strict=True)
        if resolver.file_hash(file) != stored_hash(baseline, file)
    ]
    return None if any(seal.stored == _NO_SEAL for seal in seals) else seals
