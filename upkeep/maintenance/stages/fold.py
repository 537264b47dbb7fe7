"""Retires claims that restate an older one, which takes over their links."""

from collections.abc import Hashable, Iterator
from itertools import pairwise

from moorline.freshness.check import Judgement
from moorline.freshness.verdicts import is_failing
from moorline.graph.ages import created, expiry
from moorline.graph.model import Action, Durability, EdgeKind, Entry, Event, Fact, Intent
from moorline.retrieval.similar.likeness import are_suspect
from moorline.retrieval.similar.pairs import Relation, similar
from moorline.store.snapshot.preview import borrowed
from moorline.store.snapshot.sketch import rows_worded_alike
from moorline.upkeep.maintenance import veto
from moorline.upkeep.maintenance.agenda import tidy
from moorline.upkeep.maintenance.links import Links
from moorline.upkeep.maintenance.run import Run
from moorline.upkeep.maintenance.view import Change, View

_Neighbours = dict[str, set[str]]


def plan(run: Run) -> Iterator[Change]:
    view = run.view
    if not (survivors := _survivors(run, _neighbours(run))):
        return
    if not (allowed := veto.allowed(run, survivors)):
        return
    links = Links(view)
    groups: dict[str, list[str]] = {}
    for other in filter(allowed.__contains__, survivors):
        groups.setdefault(survivors[other], []).append(other)
    for survivor_id, group in groups.items():
        survivor, reason = view[survivor_id], f"folded into {survivor_id}"
        if others := list(_compatible(view, survivor, [view[each] for each in group])):
            retirements = (Event(Action.RETIRE, other.id, reason, survivor.id) for other in others)
            facts = (*retirements, *links.hand_over(others, survivor), *_inherited(survivor, others))
            yield Change(others[0].id, reason, facts, also=tuple(other.id for other in others[1:]))


def _compatible(view: View, survivor: Entry, others: list[Entry]) -> Iterator[Entry]:
    """The survivor inherits each one's quarrels and answers, and these may then bar the next."""
    barred: set[str] = set()
    answered = False
    for other in others:
        if other.id not in barred and not (answered and view.is_open(other)) and _may_absorb(view, survivor, other):
            barred.update(_apart_from(other))
            answered = answered or view.any_live(other.answered_by)
            yield other


def _apart_from(entry: Entry) -> tuple[str, ...]:
    return (*entry.conflicts, *entry.distinct, *entry.answered_by, *entry.targets(EdgeKind.ANSWERS))


def _neighbours(run: Run) -> _Neighbours:
    """For each claim, those that restate it and stand on the same footing."""
    view = run.view
    pairs = [(one, other) for one, other, _ in run.likeness().restatements if are_suspect(view[one], view[other])]
    pairs += _twins(view.claims(entry.id for entry in view.entries(rows_worded_alike(view.stored))))
    involved = [view[id] for id in sorted({id for pair in pairs for id in pair})]
    footings = {entry.id: _footing(entry, judgement) for entry, judgement in run.judged(involved)}
    neighbours: _Neighbours = {}
    for one, other in pairs:
        if footings[one] is not None and footings[one] == footings[other]:
            neighbours.setdefault(one, set()).add(other)
            neighbours.setdefault(other, set()).add(one)
    return neighbours


def _twins(claims: list[Entry]) -> list[tuple[str, str]]:
    """The search keeps few neighbours a claim, and the same words about other code can crowd out a true twin."""
    alike: dict[Hashable, list[str]] = {}
    for entry in claims:
        alike.setdefault((entry.claim.text, entry.claim.kind, entry.claim.code_anchors), []).append(entry.id)
    return [pair for ids in alike.values() for pair in pairwise(ids)]


def _footing(entry: Entry, judgement: Judgement) -> Hashable:
    """What two claims must share to be one. None for a claim that someone has to look at first."""
    claim, verdict = entry.claim, judgement.verdict
    if is_failing(verdict):
        return None
    baselines = judgement.verification.baselines if judgement.verification else [None] * len(verdict.anchors)
    places = frozenset(
        (
            anchor.moved_to.file if anchor.moved_to else anchor.file,
            baseline.path if baseline else anchor.symbol,
            anchor.quote,
            anchor.present_lines or anchor.cited_lines,
            baseline is None,
            frozenset((changed.symbol, changed.state) for changed in sighting.dependencies),
        )
        for anchor, baseline, sighting in zip(verdict.anchors, baselines, judgement.sightings, strict=True)
    )
    return claim.kind, claim.truth, claim.durability or Durability.STABLE, verdict.basis, places


def _survivors(run: Run, neighbours: _Neighbours) -> dict[str, str]:
    """Maps a claim to the oldest that it restates itself, so that small differences do not add up along a chain."""
    view = run.view
    oldest_first = sorted(neighbours, key=lambda each: (created(view[each]), view[each].position))
    age = {each: at for at, each in enumerate(oldest_first)}
    elders = _elders(oldest_first, neighbours)
    survivors: dict[str, str] = {}
    for other in oldest_first:
        candidates = {elders[other], *(survivors.get(each, each) for each in neighbours[other])}
        for each in sorted((each for each in candidates if age[each] < age[other]), key=age.__getitem__):
            pair = view[each], view[other]
            if _may_absorb(view, *pair) and (each in neighbours[other] or _restates(run, *pair)):
                survivors[other] = each
                break
    return survivors


def _elders(oldest_first: list[str], neighbours: _Neighbours) -> dict[str, str]:
    """The oldest claim that each is joined to, however indirectly."""
    elders: dict[str, str] = {}
    for elder in oldest_first:
        pending = [elder]
        while pending:
            if (each := pending.pop()) not in elders:
                elders[each] = elder
                pending += neighbours[each]
    return elders


def _restates(run: Run, one: Entry, other: Entry) -> bool:
    if one.claim.text == other.claim.text:
        return True
    _, found = similar(None, [one.claim, other.claim], borrowed(run.snapshot(), (one, other)))
    return any(each.relation is Relation.DUPLICATE for each in found)


def _may_absorb(view: View, survivor: Entry, other: Entry) -> bool:
    return (
        survivor.id not in _apart_from(other)
        and {survivor.claim.intent, other.claim.intent} != {Intent.INTENDED, Intent.ACCIDENTAL}
        and expiry(survivor.claim) >= expiry(other.claim)
        # A problem that has come back is news.
        and (view.is_open(survivor) or not view.is_open(other))
        # Or on another branch the survivor would be stale where the other was fresh.
        and _versions(other) <= _versions(survivor)
    )


def _versions(entry: Entry) -> set[frozenset[str]]:
    return {frozenset(each.fingerprint for each in found.baselines if each) for found in entry.verifications}


def _inherited(survivor: Entry, others: list[Entry]) -> Iterator[Fact]:
    if (trust := min(other.trust for other in others)) < survivor.trust:
        yield Event(Action.TRUST, survivor.id, "inherited from a duplicate", trust=trust)
    tags = tidy(tag for entry in (survivor, *others) for tag in entry.claim.tags)
    if tags != tidy(survivor.claim.tags):
        yield Event(Action.RETAG, survivor.id, tags=tags)
    for each in sorted({each for other in others for each in other.distinct} - set(survivor.distinct)):
        yield Event(Action.DISTINCT, survivor.id, other=each)
