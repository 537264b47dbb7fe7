"""Warnings about a new claim that is valid, but may be wrong or may go stale needlessly. None of them stops a write."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice

from moorline.anchors.resolver import Resolver
from moorline.graph.model import Claim, Item, Verification
from moorline.memory.write.advice.members import narrower_anchors
from moorline.memory.write.advice.unknown import unknown_mentions

_MOST_OF_A_KIND = 10


def advice(items: Sequence[Item], verifications: Mapping[str, Verification], resolver: Resolver) -> list[str]:
    claims = [item for item in items if isinstance(item, Claim)]
    return [
        *_first_few(unknown_mentions(claims, resolver), "Further claims name things that the repository lacks."),
        *_first_few(narrower_anchors(claims, verifications, resolver), "Further anchors could be narrower."),
    ]


def _first_few(warnings: Iterable[str], for_the_rest: str) -> Iterator[str]:
    remaining = iter(warnings)
    yield from islice(remaining, _MOST_OF_A_KIND)
    if any(remaining):
        yield for_the_rest
