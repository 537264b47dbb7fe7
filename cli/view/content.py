"""What the page shows. Topics are cited by position, so that no stored id becomes a key in a script."""

from collections import defaultdict
from typing import Any

from msgspec import Struct

from moorline.freshness.verdicts import (
    BROKEN,
    UNCOMMITTED,
    AnchorResult,
    Basis,
    Status,
    is_failing,
    is_stale,
    needs_attention,
)
from moorline.graph.model import INITIAL_TRUST, EdgeKind, Intent, Truth
from moorline.results.audit import Audit
from moorline.results.claims import Earlier, Graph, Result
from moorline.results.render.markdown import claim_command, place
from moorline.results.render.worklist import settling_commands

_STATE_OF_BASIS = {
    Basis.CHECKED: "fresh",
    Basis.PARTIAL: "partial",
    Basis.UNPROVEN: "unproven",
    Basis.NO_BASELINE: "unchecked",
    Basis.NOT_CODE_VERIFIED: "unchecked",
}


class Topic(Struct):
    type: str
    id: str
    name: str
    parents: list[int]
    touches: list[int]


class Citation(Struct, omit_defaults=True):
    place: str
    status: str
    remarks: tuple[str, ...] = ()
    quote: str | None = None
    diff: str | None = None


class Card(Struct, omit_defaults=True):
    id: str
    text: str
    kind: str
    state: str
    queued: bool
    about: list[int]
    anchors: list[Citation]
    facts: list[tuple[str, str]]
    commands: list[tuple[str, str]]
    advice: str | None = None
    earlier: Earlier | None = None


class Content(Struct):
    topics: list[Topic]
    claims: list[Card]


def gather(judged: Audit, graph: Graph) -> Content:
    listed = (("component", graph.components), ("flow", graph.flows))
    topics = [Topic(kind, item["id"], item["name"], [], []) for kind, items in listed for item in items]
    position = {topic.id: at for at, topic in enumerate(topics)}
    sources = {source["id"]: _source(source) for source in graph.sources}
    evidence: dict[str, list[str]] = defaultdict(list)
    for edge in graph.edges:
        origin, target = edge["from"], edge["to"]
        if edge["kind"] == EdgeKind.CONTAINS:
            topics[position[target]].parents.append(position[origin])
        elif edge["kind"] == EdgeKind.TOUCHES:
            topics[position[origin]].touches.append(position[target])
        elif edge["kind"] == EdgeKind.EVIDENCED_BY:
            evidence[origin].append(sources[target])
    return Content(topics, [_card(result, position, evidence[result.id]) for result in judged.claims])


def _source(source: dict[str, Any]) -> str:
    return f"{source['title']} ({source['ref']})" if source["title"] else str(source["ref"])


def _card(result: Result, position: dict[str, int], sources: list[str]) -> Card:
    if needs_attention(result) or any(anchor.changed_constants for anchor in result.anchors):
        commands = settling_commands(result)
    else:
        commands = {"History": claim_command("show", result.id)}
    return Card(
        id=result.id,
        text=result.text,
        kind=result.kind.value,
        state=result.freshness.value if is_stale(result) else _STATE_OF_BASIS[result.basis],
        queued=is_failing(result),
        # A topic may have been revoked between the audit and the reading of the graph.
        about=[position[topic.id] for topic in result.about if topic.id in position],
        anchors=[_citation(anchor) for anchor in result.anchors],
        facts=_facts(result) + [("Source", source) for source in sources],
        commands=list(commands.items()),
        advice=_advice(result),
        earlier=result.earlier,
    )


def _facts(result: Result) -> list[tuple[str, str]]:
    facts = []
    if result.open is not None:
        facts.append(("Status", "open" if result.open else "answered"))
    if result.intent is not Intent.UNKNOWN:
        facts.append(("Intent", result.intent.value))
    if result.trust != INITIAL_TRUST:
        facts.append(("Trust", f"{result.trust:.2g}"))
    if result.tags:
        facts.append(("Tags", ", ".join(result.tags)))
    return facts


def _advice(result: Result) -> str | None:
    if result.basis is Basis.NO_BASELINE:
        return "It has no baseline, so it is not checked against code."
    if result.basis is Basis.NOT_CODE_VERIFIED:
        why = "It rests on a source" if result.truth is Truth.SOURCE_VERIFIED else "Its truth is unknown"
        return f"{why}, so it is not checked against code."
    if is_failing(result) and not needs_attention(result):
        return "Its code cannot be read, so it may or may not hold. Repair the file, then write this page again."
    return None


def _citation(anchor: AnchorResult) -> Citation:
    lost_quote = anchor.quote and anchor.status is Status.MISSING_SYMBOL
    status = "missing quote" if lost_quote else anchor.status.value.replace("_", " ")
    return Citation(place(anchor), status, _remarks(anchor), anchor.quote, anchor.diff)


def _remarks(anchor: AnchorResult) -> tuple[str, ...]:
    """As plain text, where the packet's are Markdown."""
    remarks = []
    if anchor.commit == UNCOMMITTED:
        remarks.append("Not yet committed")
    elif anchor.commit:
        subject = f" “{anchor.commit_subject}”" if anchor.commit_subject else ""
        remarks.append(f"{'In' if anchor.status is Status.CHANGED else 'Since'} {anchor.commit[:7]}{subject}")
    if anchor.moved_to and anchor.status in BROKEN:
        symbol = f"#{anchor.moved_to.symbol}" if anchor.moved_to.symbol else ""
        remarks.append(f"Perhaps now {anchor.moved_to.file}{symbol}")
    elif anchor.moved_to:
        remarks.append(f"Moved from {anchor.file}")
    if anchor.status is Status.EXISTS:
        remarks.append("A directory, so only its existence is checked")
    if anchor.changed_constants:
        remarks.append(f"The same itself, but it uses {', '.join(anchor.changed_constants)}, which changed")
    return (*remarks, anchor.reason) if anchor.reason else tuple(remarks)
