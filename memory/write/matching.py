"""Answers each new claim with those that resemble it, and leaves out restatements on request."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from moorline.graph.ages import has_expired
from moorline.graph.model import Claim, Edge, EdgeKind, Entry, Item, Kind, Verification
from moorline.graph.validation import Additions, new_edges
from moorline.results.writes import Outcome, Similar, Written
from moorline.store.snapshot.reader import Snapshot

if TYPE_CHECKING:
    from moorline.retrieval.similar.pairs import Similar as Found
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
    failing: Callable[[list[Entry]], set[str]],
) -> Matches:
    """`failing` picks out the ids of the stored claims that the code no longer bears out."""
    from moorline.retrieval.similar.pairs import similar

    known = _KnownClaims(snapshot, new, verifications)
    superseded = {edge.target for edge in new.edges if edge.kind is EdgeKind.SUPERSEDES}
    news = {edge.origin for edge in new.edges if edge.kind in _STANDS} | superseded
    earlier_wordings = _with_predecessors(superseded, snapshot)
    claims = list(known.proposed.values())
    written: dict[str, Written] = {}
    stand_ins: dict[str, str] = {}
    resembling = similar(snapshot if snapshot.segments else None, claims, vectors)
    # Matched to a stale claim, a true statement would be left in quarantine.
    stale = failing(_restated(resembling, snapshot)) if skip_duplicates else set()
    for claim, found in zip(claims, resembling, strict=True):
        others = [other for other in found if other.id not in earlier_wordings]
        may_match = skip_duplicates and claim.id not in news
        twin = (
            _twin(claim, [other for other in others if other.id not in stale], stand_ins, known) if may_match else None
        )
        if twin:
            stand_ins[claim.id] = twin
        written[claim.id] = _written(claim, others, stand_ins, known)
    return _without_matched(new, stand_ins, written, snapshot)


def _with_predecessors(ids: set[str], snapshot: Snapshot) -> set[str]:
    found, pending = set(ids), list(ids)
    while pending:
        entry = snapshot.get(pending.pop())
        older = set(entry.targets(EdgeKind.SUPERSEDES) if entry else ()) - found
        found |= older
        pending += older
    return found


def _restated(resembling: list[list["Found"]], snapshot: Snapshot) -> list[Entry]:
    ids = {other.id for found in resembling for other in found if other.relation == "duplicate"}
    return list(filter(None, map(snapshot.get, sorted(ids))))


class _KnownClaims:
    """The claims of the proposal and of the store, looked up alike."""

    def __init__(self, snapshot: Snapshot, new: Additions, verifications: Mapping[str, Verification]) -> None:
        self.proposed = {item.id: item for item, _ in new.items if isinstance(item, Claim)}
        self._snapshot = snapshot
        self._verifications = verifications

    def __getitem__(self, claim_id: str) -> _Known:
        if claim_id in self.proposed:
            return self.proposed[claim_id], self._verifications.get(claim_id)
        entry = self._snapshot.get(claim_id)
        assert entry
        return entry.claim, entry.verifications[-1] if entry.verifications else None

    def is_answered(self, claim_id: str) -> bool:
        entry = self._snapshot.get(claim_id)
        answers = map(self._snapshot.get, entry.answered_by if entry else ())
        return any(answer and answer.is_live for answer in answers)


def _twin(claim: Claim, others: list["Found"], stand_ins: Mapping[str, str], known: _KnownClaims) -> str | None:
    """The first duplicate that can stand for this claim."""
    from moorline.retrieval.similar.pairs import Relation

    for other in others:
        twin = stand_ins.get(other.id, other.id)
        if other.relation is Relation.DUPLICATE and _stands_for(claim, twin, known):
            return twin
    return None


def _written(claim: Claim, others: list["Found"], stand_ins: Mapping[str, str], known: _KnownClaims) -> Written:
    alike = tuple(
        Similar(other.id, other.relation.value, other.score, known[other.id][0].text)
        for other in others
        if other.id not in stand_ins
    )
    outcome = Outcome.MATCHED if claim.id in stand_ins else Outcome.CREATED
    return Written(claim.id, outcome, alike, stand_ins.get(claim.id))


def _without_matched(
    new: Additions, stand_ins: Mapping[str, str], written: dict[str, Written], snapshot: Snapshot
) -> Matches:
    items = [item for item, _ in new.items if item.id not in stand_ins]
    return Matches(items, _redirected(new.edges, stand_ins, snapshot) if stand_ins else new.edges, written)


def _stands_for(claim: Claim, twin_id: str, known: _KnownClaims) -> bool:
    """A decision is not the task that led to it, and a problem that has come back is not the one that was solved."""
    twin, _ = known[twin_id]
    if claim.kind is not twin.kind and not _STATEMENTS.issuperset((claim.kind, twin.kind)):
        return False
    if has_expired(twin) or known.is_answered(twin_id):
        return False
    return _cites_the_same(known[claim.id], known[twin_id])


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
        lines = anchor.lines and (baseline.fingerprint if baseline else str(anchor.lines))
        citations.append(((baseline or anchor).file, marker or symbol or lines))
    return citations


def _redirected(edges: list[Edge], stand_ins: Mapping[str, str], snapshot: Snapshot) -> list[Edge]:
    moved = (
        replace(edge, origin=stand_ins.get(edge.origin, edge.origin), target=stand_ins.get(edge.target, edge.target))
        for edge in edges
    )
    return new_edges((edge for edge in moved if edge.origin != edge.target), snapshot)
