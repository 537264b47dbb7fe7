"""What of an item is searched."""

from collections import Counter
from collections.abc import Iterator

from moorline.graph.model import Claim, Component, Flow, Item
from moorline.wording.terms import term_keys


def term_counts(item: Item) -> dict[int, int]:
    """Prose counts every time it uses a term. Labels (ids, paths, tags) repeat by accident, and count once."""
    prose, *labels = _fields(item)
    counts = Counter(term_keys(prose))
    counts.update(set(term_keys(" ".join(labels))))
    return counts


def _fields(item: Item) -> Iterator[str]:
    if isinstance(item, Claim):
        yield item.text
        yield from item.tags
        for anchor in item.code_anchors:
            yield from (anchor.file, anchor.symbol or "", anchor.quote or "")
    elif isinstance(item, Component):
        yield from (item.name, item.code_anchor or "")
    elif isinstance(item, Flow):
        yield item.name
    else:
        yield from (item.title or "", item.kind, item.ref)
    yield item.id.removeprefix(f"{item.__struct_config__.tag}.")
