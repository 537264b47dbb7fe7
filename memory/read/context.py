"""The read path: rank, select, and only then check."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace

from moorline.base import limits
from moorline.base.errors import InputError
from moorline.base.settings import Settings
from moorline.freshness.request import Detail
from moorline.graph.model import Component, Flow, type_of
from moorline.memory.embedding import put_off
from moorline.memory.history.packet_drift import NO_DRIFT, drift_for_packet, settle_drift
from moorline.memory.judge import Judge, resolve_for_reading
from moorline.memory.read.citing import Place, citing, places_of
from moorline.memory.workspace import Workspace
from moorline.results.claims import Result
from moorline.results.packet import Packet, Ranked, Related
from moorline.results.render.budget import fit
from moorline.retrieval.embedders.embedder import Embedder
from moorline.store.ledger import warnings_of
from moorline.store.snapshot.reader import Snapshot

if TYPE_CHECKING:
    from moorline.retrieval.ranking.rank import Hit

# Words alone name most of the claims that the model will.
_MOST_LIKELY = 8
_BM25_ALONE = "Ranked by BM25 alone, without embeddings."
_DOUBTFUL = "These claims are a weak match. The memory may hold no answer to this."
_EMPTY_HERE = "The memory is empty here."
_EMPTY = "The memory is empty. Add to it with `moorline claim add` or `moorline proposal apply`."


def context(
    workspace: Workspace,
    query: str = "",
    *,
    limit: int | None = None,
    budget: int | None = None,
    files: Sequence[str] = (),
    at: str | None = None,
) -> Packet:
    _check_arguments(query, files, limit=limit, budget=budget)
    settings = workspace.settings()
    notes: list[str] = []
    commit = resolve_for_reading(workspace, at, notes)
    for note in notes:
        workspace.reporter.warn(note)
    places = places_of(workspace, files) if files else []
    drift = settle_drift(workspace, settings, catch_up=at is None)
    packet = workspace.read(
        lambda snapshot: _build(workspace, snapshot, settings, query, limit, places, commit), at=commit
    )
    packet = replace(packet, notes=(*notes, *packet.notes))
    if budget is not None:
        packet = fit(packet, budget)
    return replace(packet, drift=drift_for_packet(workspace, settings, drift, () if commit else packet.claims))


def _check_arguments(query: object, files: Sequence[str], **counts: object) -> None:
    if not isinstance(query, str):
        raise InputError(f"the query must be text, not {type(query).__name__}.")
    if len(query) > limits.QUERY_CHARS:
        raise InputError(f"the query has {len(query):,} characters, over the limit of {limits.QUERY_CHARS:,}.")
    if not query.strip() and not files:
        raise InputError("give a query, a file, or both.")
    for name, count in counts.items():
        if count is not None and (not isinstance(count, int) or count < 1):
            raise InputError(f"the {name} must be a whole number above zero, not {count!r}.")


def _build(
    workspace: Workspace,
    snapshot: Snapshot,
    settings: Settings,
    query: str,
    limit: int | None,
    places: list[Place],
    commit: str | None,
) -> Packet:
    # This imports NumPy, which a server that has answered no query yet does without.
    from moorline.retrieval.ranking.rank import Ranker

    if not any(snapshot.flags):
        return Packet(str(workspace.root), commit, "none", (), (), (), (), NO_DRIFT, 0, _why_empty(workspace, snapshot))
    new_judge = partial(Judge, workspace, settings=settings, commit=commit, budgeted=True, detail=Detail.GIST)
    judge, ranker = new_judge(snapshot), Ranker(snapshot, query)
    embedder, without_embeddings = _embedder_for(
        workspace, snapshot, settings, query, while_it_loads=lambda: judge.get_ready(ranker.likeliest(_MOST_LIKELY))
    )
    if (filled := workspace.with_vectors(snapshot, embedder)) is not snapshot:
        snapshot, judge, ranker = filled, new_judge(filled), Ranker(filled, query)
    scope = judge.scope() if commit else None
    among = citing(workspace, snapshot, places) if places else None
    ranking = ranker.rank(embedder, limit=limit, among=among, keep=scope.__contains__ if scope else None)

    claims = _judged(judge, ranking.claims)
    notes = [] if ranking.embedded else without_embeddings
    notes = [*notes, _DOUBTFUL] if ranking.doubtful else notes
    if among and limit is None and not scope:
        notes += _more_to_see(len(among), len(claims))
    return Packet(
        root=str(workspace.root),
        as_of=commit,
        embedder=embedder.name if embedder and ranking.embedded else "none",
        claims=claims,
        ranked=tuple(map(_ranked, ranking.ranked)),
        components=_related(ranking.components, claims),
        flows=_related(ranking.flows, claims),
        drift=NO_DRIFT,
        omitted=0,
        notes=(*warnings_of(snapshot), *notes),
    )


def _why_empty(workspace: Workspace, snapshot: Snapshot) -> tuple[str, ...]:
    from moorline.memory.elsewhere import notes_on_memory_elsewhere

    elsewhere = notes_on_memory_elsewhere(workspace)
    return (*warnings_of(snapshot), *([_EMPTY_HERE, *elsewhere] if elsewhere else [_EMPTY]))


def _embedder_for(
    workspace: Workspace, snapshot: Snapshot, settings: Settings, query: str, while_it_loads: Callable[[], None]
) -> tuple[Embedder | None, list[str]]:
    """The embedder, and the notes for a packet that turns out to be ranked without it."""
    if not query.strip():
        return None, []
    chosen = workspace.chosen_embedder(settings)
    if put_off(workspace, snapshot, chosen):
        return None, [f"{_BM25_ALONE} This clone has yet to compute them; a later query will use them."]
    if chosen and chosen.start_loading():
        while_it_loads()
    warnings: list[str] = []
    embedder = workspace.embedder(settings, warnings)
    for warning in warnings:
        workspace.reporter.warn(warning)
    return embedder, [f"{_BM25_ALONE} The embedding model is not available." if warnings else _BM25_ALONE]


def _judged(judge: Judge, hits: Sequence["Hit"]) -> tuple[Result, ...]:
    return tuple(judge.results([hit.entry for hit in hits], [hit.score for hit in hits]))


def _ranked(hit: "Hit") -> Ranked:
    return Ranked(type_of(hit.entry.item), hit.entry.id, hit.score)


def _more_to_see(found: int, shown: int) -> list[str]:
    return [f"{found:,} claims cite these files. Give a larger limit to see more of them."] if found > shown else []


def _related(hits: Iterable["Hit"], claims: Sequence[Result]) -> tuple[Related, ...]:
    return tuple(
        Related(
            item.id,
            item.name,
            item.code_anchor if isinstance(item, Component) else None,
            tuple(claim.id for claim in claims if any(topic.id == item.id for topic in claim.about)),
        )
        for hit in hits
        if isinstance(item := hit.entry.item, (Component, Flow))
    )
