"""Answers each new claim with those that resemble it, and leaves out restatements on request."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from moorline.graph.ages import has_expired
from moorline.graph.model import Claim, Edge, EdgeKind, Item, Kind, Verification
from moorline.graph.validation import Additions, new_edges
from moorline.results.writes import Outcome, Similar, Written
from moorline.store.snapshot.reader import Snapshot

if TYPE_CHECKING:
    from moorline.store.snapshot.vectors import Vectors

# A claim that takes a stand on another is meant as news, however alike they sound.
_STANDS = frozenset({EdgeKind.SUPERSEDES, EdgeKind.CONFLICTS_WITH, EdgeKind.ANSWERS})
_Known = tuple[Claim, Verification | None]
_STATEMENTS = frozenset(Kind) - {Kind.TASK, Kind.PROBLEM, Kind.QUESTION, Kind.TOMBSTONE}
_MARKED = frozenset({Kind.TASK, Kind.PROBLEM})


class Matches(NamedTuple):
    items: list[Item]
    edges: list[Edge]
    written: dict[str, Written]


def match(
    snapshot: Snapshot,
    new: Additions,
    verifications: Mapping[str, Verification],
    vectors: "Vectors",
    *,
    skip_duplicates: bool,
) -> Matches:
    from moorline.retrieval.similar.pairs import Relation, similar

    claims = {item.id: item for item, _ in new.items if isinstance(item, Claim)}
    superseded = {edge.target for edge in new.edges if edge.kind is EdgeKind.SUPERSEDES}
    stands = {edge.origin for edge in new.edges if edge.kind in _STANDS} | superseded

    def known(claim_id: str) -> _Known:
        if claim_id in claims:
            return claims[claim_id], verifications.get(claim_id)
        entry = snapshot.get(claim_id)
        assert entry
        return entry.claim, entry.verifications[-1] if entry.verifications else None

    written: dict[str, Written] = {}
    stand_ins: dict[str, str] = {}
    found = similar(snapshot if snapshot.segments else None, list(claims.values()), vectors)
    for claim, others in zip(claims.values(), found, strict=True):
        others = [other for other in others if other.id not in superseded]
        if skip_duplicates and claim.id not in stands:
            twins = (stand_ins.get(other.id, other.id) for other in others if other.relation is Relation.DUPLICATE)
            if twin := next((twin for twin in twins if _stands_for(claim, twin, known, snapshot)), None):
                stand_ins[claim.id] = twin
        alike = tuple(
            Similar(other.id, other.relation.value, other.score, known(other.id)[0].text)
            for other in others
            if other.id not in stand_ins
        )
        outcome = Outcome.MATCHED if claim.id in stand_ins else Outcome.CREATED
        written[claim.id] = Written(claim.id, outcome, alike, stand_ins.get(claim.id))
    items = [item for item, _ in new.items if item.id not in stand_ins]
    return Matches(items, _redirected(new.edges, stand_ins, snapshot) if stand_ins else new.edges, written)


def _stands_for(claim: Claim, twin_id: str, known: Callable[[str], _Known], snapshot: Snapshot) -> bool:
    """A decision is not the task that led to it, and a problem that has come back is not the one that was solved."""
    twin, entry = known(twin_id)[0], snapshot.get(twin_id)
    if claim.kind is not twin.kind and not _STATEMENTS.issuperset((claim.kind, twin.kind)):
        return False
    if has_expired(twin) or (entry and any(each and each.is_live for each in map(snapshot.get, entry.answered_by))):
        return False
    return _cites_the_same(known(claim.id), known(twin_id))


def _cites_the_same(new: _Known, old: _Known) -> bool:
    """The same words about other code, as with two TODOs alike, are another claim."""
    ours, theirs = _citations(*new), _citations(*old)
    return not ours or any(
        file == other_file and (not part or not other_part or part == other_part)
        for file, part in ours
        for other_file, other_part in theirs
    )


def _citations(claim: Claim, verification: Verification | None) -> list[tuple[str, str | None]]:
    """Each anchor's file, and the part of it that is meant."""
    baselines = verification.baselines if verification else [None] * len(claim.code_anchors)
    citations = []
    for anchor, baseline in zip(claim.code_anchors, baselines, strict=True):
        # A task is about the marker that it quotes. For other kinds a quote is only one of many possible proofs.
        marker = " ".join(anchor.quote.split()) if anchor.quote and claim.kind in _MARKED else None
        symbol = ".".join(baseline.path) if baseline else anchor.symbol
        citations.append(((baseline or anchor).file, marker or symbol))
    return citations


def _redirected(edges: list[Edge], stand_ins: Mapping[str, str], snapshot: Snapshot) -> list[Edge]:
    moved = (
        replace(edge, origin=stand_ins.get(edge.origin, edge.origin), target=stand_ins.get(edge.target, edge.target))
        for edge in edges
    )
    return new_edges((edge for edge in moved if edge.origin != edge.target), snapshot)
