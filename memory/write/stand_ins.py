"""Notes which claim a retirement counts on, so that a merge can tell when two clones have dropped both of a pair."""

from collections.abc import Callable, Iterator, Sequence

from msgspec.structs import replace

from moorline.graph.facts import is_event, subject_of
from moorline.graph.model import Action, Claim, Entry, Event, Fact
from moorline.store.snapshot.reader import Snapshot

_PUNCTUATION = "\"'`()[],.;:"


def with_stand_ins(facts: Sequence[Fact], snapshot: Snapshot, stays_here: Callable[[Entry], bool]) -> list[Fact]:
    """A claim that other clones lack stands in for none that they have, or they would not get its retirement."""
    going = {subject_of(fact) for fact in facts if is_event(fact, Action.RETIRE)}

    def completed(fact: Fact) -> Fact:
        if not isinstance(fact, Event) or fact.action is not Action.RETIRE or fact.other:
            return fact
        retired = snapshot.get(fact.subject)
        if retired is None or not isinstance(retired.item, Claim):
            return fact
        for other in _candidates(retired, fact.reason or "", snapshot):
            if other.is_live and other.id not in going and (stays_here(retired) or not stays_here(other)):
                return replace(fact, other=other.id)
        return fact

    return list(map(completed, facts))


def _candidates(retired: Entry, reason: str, snapshot: Snapshot) -> Iterator[Entry]:
    """The claims that the reason names, and then those that say the same of the same code."""
    words = [word.strip(_PUNCTUATION) for word in reason.split()]
    # An id may be a common word, so one of letters alone counts only at the end, as in "duplicate of b".
    names = [*words[-1:], *(word for word in words if not word.isalpha())]
    yield from (entry for entry in map(snapshot.get, names) if entry and isinstance(entry.item, Claim))
    yield from _twins(retired, snapshot)


def _twins(retired: Entry, snapshot: Snapshot) -> Iterator[Entry]:
    from moorline.retrieval.similar.pairs import Relation, similar
    from moorline.store.snapshot.preview import borrowed

    [found] = similar(snapshot, [retired.claim], borrowed(snapshot, [retired]))
    for twin in (snapshot.get(other.id) for other in found if other.relation is Relation.DUPLICATE):
        if twin and twin.claim.code_anchors == retired.claim.code_anchors:
            yield twin
