"""Groups of claims that might be said as one."""

from collections.abc import Iterable, Sequence

from moorline.retrieval.similar.likeness import Scored

SMALLEST, LARGEST = 3, 12


def clusters(related: Iterable[Scored], earlier: Iterable[Sequence[str]] = ()) -> list[list[str]]:
    """Disjoint groups. Each member is close to its group's first, so groups do not chain. Earlier ones may grow."""
    around: dict[str, list[tuple[float, str]]] = {}
    for one, other, score in related:
        around.setdefault(one, []).append((-score, other))
        around.setdefault(other, []).append((-score, one))
    groups = {group[0]: list(group) for group in earlier if len(group) >= SMALLEST}
    taken = {id for group in groups.values() for id in group}
    for centre in sorted(around, key=lambda id: (-len(around[id]), id)):
        if centre in taken and centre not in groups:
            continue
        free = [id for _, id in sorted(around[centre]) if id not in taken]
        group = [*groups.get(centre, [centre]), *free][:LARGEST]
        if len(group) >= SMALLEST:
            groups[centre] = group
            taken.update(group)
    return list(groups.values())
