"""What of an item is searched."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from moorline.graph.model import Claim, Component, Entry, Flow, Item
from moorline.wording.terms import identifiers, term_keys


def term_counts(entry: Entry) -> dict[int, int]:
    """Prose counts every time it uses a term. Labels (ids, paths, tags) repeat by accident, and count once.

    A term that only the cited code has is listed with a count of 0.
    """
    prose, *labels = _fields(entry.item)
    counts = Counter(term_keys(prose))
    counts.update(set(term_keys(" ".join(labels))))
    return dict.fromkeys(_code_terms(entry), 0) | counts


def _code_terms(entry: Entry) -> tuple[int, ...]:
    """Of the first baselines that have text, so that neither an edit nor a confirmation changes the ranking."""
    for verification in entry.verifications:
        texts = [text for baseline in verification.baselines if baseline for text in baseline.text]
        if texts:
            return _terms_of_names("\n".join(texts))
    return ()


@lru_cache(maxsize=1 << 12)
def _terms_of_names(code: str) -> tuple[int, ...]:
    return tuple(set(term_keys(" ".join(identifiers(code)))))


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
