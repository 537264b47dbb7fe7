"""Pairs what a span leaned on with what it leans on now, so that a dependency that only moved is no change."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from moorline.anchors.references.model import Dependency, DependencyKind

_Key = Callable[[Dependency], tuple[str, ...]]
# From the surest way to pair two to the loosest.
_KEYS: tuple[_Key, ...] = (
    lambda dependency: (dependency.file, dependency.symbol, dependency.state),
    lambda dependency: (dependency.file, dependency.symbol),
    lambda dependency: (dependency.name, dependency.state),
    lambda dependency: ("",) if dependency.kind is DependencyKind.ENCLOSING else (dependency.name,),
)


class Matching(NamedTuple):
    changed: list[tuple[Dependency, Dependency]]
    lost: list[Dependency]
    gained: list[Dependency]


def match(then: Iterable[Dependency], now: Iterable[Dependency]) -> Matching:
    changed = []
    lost, gained = _distinct(then), _distinct(now)
    for key in _KEYS:
        candidates: dict[tuple[str, ...], list[Dependency]] = {}
        for new in gained:
            candidates.setdefault((_family(new), *key(new)), []).append(new)
        unpaired = []
        for old in lost:
            namesakes = candidates.get((_family(old), *key(old)))
            if not namesakes:
                unpaired.append(old)
            elif not is_same(old, new := namesakes.pop(0)):
                changed.append((old, new))
        lost, gained = unpaired, [new for namesakes in candidates.values() for new in namesakes]
    return Matching(changed, lost, gained)


def is_same(old: Dependency, new: Dependency) -> bool:
    # The constants of a baseline from before tracing have only their fingerprints.
    return old.state in (new.state, new.fingerprint)


def _distinct(dependencies: Iterable[Dependency]) -> list[Dependency]:
    """Two statements may bind one name to one thing, as `import os` and `import os.path` do."""
    return list({dependency[:4]: dependency for dependency in dependencies}.values())


def _family(dependency: Dependency) -> str:
    """A constant that has become a function is still the same definition."""
    return "definition" if dependency.is_definition else dependency.kind
