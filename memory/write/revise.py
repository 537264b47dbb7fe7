"""Adding or rewording one claim. Each becomes a proposal, and takes the one write path."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import msgspec

from moorline.anchors.names import display
from moorline.anchors.span import Target, digest
from moorline.base import limits
from moorline.base.errors import InputError, Problem, problems_of
from moorline.base.redact import redact
from moorline.graph.ages import has_expired
from moorline.graph.fields import Fields
from moorline.graph.model import EdgeKind, Entry, Truth
from moorline.memory.lookup import claim_entry, require_live
from moorline.memory.workspace import Workspace
from moorline.memory.write.apply import Options, apply
from moorline.memory.write.placeholders import refuse_placeholders
from moorline.memory.write.review import Review, refuse_unseen_changes, require_token, review
from moorline.results.writes import Applied

_SLUG_WORDS = 6
_REVISION_SUFFIX = re.compile(r"\.r[0-9a-f]{6}$")
_MADE_ID = re.compile(r"claim\.(?:\w*_)?[0-9a-f]{6}")


class Revision(NamedTuple):
    """A claim and its edges, as a proposal holds them."""

    claim: dict[str, Any]
    edges: list[dict[str, Any]]


def add(workspace: Workspace, claim: Mapping[str, Any], options: Options) -> Applied:
    """`claim` is as in a proposal, but may lack an id."""
    given = {key: value for key, value in claim.items() if value not in (None, [], ())}
    refuse_placeholders(given.get("code_anchors"), id=given.get("id"), text=given.get("text"))
    if "id" not in given:
        text = redact(str(given.get("text", ""))[: limits.CLAIM_CHARS])
        given["id"] = _id_from(text, given | {"text": text})
    return _apply_one(workspace, Revision(given, []), options._replace(operation="add"))


def revise(
    workspace: Workspace,
    claim_id: str,
    text: str | None,
    anchors: Sequence[Mapping[str, Any]] | None = None,
    new_id: str | None = None,
    seen: str | None = None,
) -> Applied:
    """Supersede a claim. Its kind and links are kept, as are its text and anchors unless others are given."""
    refuse_placeholders(anchors, id=claim_id, text=text, new_id=new_id, seen=seen)
    [old] = workspace.read(lambda snapshot: review(workspace, snapshot, [claim_entry(snapshot, claim_id)]))
    revised = revision(workspace, old, text, anchors, new_id, seen)
    return _apply_one(workspace, revised, Options(operation="revise", resolver=old.resolver))


def revision(
    workspace: Workspace,
    old: Review,
    text: str | None,
    anchors: Sequence[Mapping[str, Any]] | None,
    new_id: str | None = None,
    seen: str | None = None,
) -> Revision:
    entry = old.entry
    text = entry.claim.text if text is None else text
    # Read first, so that the id is the same however a front end spells the anchors.
    given = Fields(workspace.root).anchors(anchors, "") if anchors else None
    new_id = new_id or _revised_id(entry.id, text, msgspec.to_builtins(given))
    # A revision that is sent again is answered as unchanged.
    if new_id not in entry.superseded_by:
        require_live(entry)
    keeps_wording = str(text).split() == entry.claim.text.split()
    if not anchors and str(text).strip() == entry.claim.text:
        raise InputError("that is the same wording with the same anchors. If the claim is still true, confirm it.")
    cited = anchors or _kept_anchors(old)
    if seen is not None:
        require_token(old, seen)
    elif keeps_wording:
        refuse_unseen_changes(old, Fields(workspace.root).anchors(cited, ""))
    claim = _inherited(old, gains_anchors=bool(anchors)) | {"id": new_id, "text": text, "code_anchors": cited}
    return Revision(claim, _inherited_edges(entry, new_id))


def _revised_id(old_id: str, text: str, anchors: object) -> str:
    clean = redact(str(text)[: limits.CLAIM_CHARS])
    content = [old_id, clean, anchors]
    stem = _REVISION_SUFFIX.sub("", old_id)[: limits.ID_CHARS - 8]
    # An id that was made from the old wording would mislead, and would outlive a purge of it.
    return _id_from(clean, content) if _MADE_ID.fullmatch(stem) else f"{stem}.r{_suffix(content)}"


def _inherited(old: Review, *, gains_anchors: bool) -> dict[str, Any]:
    claim = old.entry.claim
    fields: dict[str, Any] = msgspec.to_builtins(claim)
    for key in ("type", "created_at", *(["expires_at"] if has_expired(claim) else [])):
        fields.pop(key, None)
    verified = old.is_code_verified or (gains_anchors and not claim.code_anchors)
    return fields | {"supersedes": claim.id, "truth": Truth.CODE_VERIFIED if verified else claim.truth}


def _inherited_edges(old: Entry, new_id: str) -> list[dict[str, Any]]:
    outgoing = [
        {"kind": edge.kind, "from": new_id, "to": edge.target, "metadata": edge.metadata}
        for edge in old.edges
        if edge.kind is not EdgeKind.SUPERSEDES
    ]
    return [*outgoing, *({"kind": EdgeKind.ANSWERS, "from": answer, "to": new_id} for answer in old.answered_by)]


def _kept_anchors(old: Review) -> list[dict[str, Any]]:
    anchors = []
    for file, what in old.wanted:
        if isinstance(what, Target) and what.marks:
            raise InputError(f'the lines that "{old.entry.id}" cites in {file} cannot be found. Give its anchors anew.')
        if isinstance(what, Target) and what.lines:
            anchors.append({"file": file, "start_line": what.lines[0], "end_line": what.lines[1]})
        elif isinstance(what, Target):
            anchors.append({"file": file, "symbol": display(what.path) or None, "quote": what.quote})
        else:
            anchors.append({"file": file, "symbol": what})
    return anchors


def proposal_of(revisions: Collection[Revision]) -> dict[str, Any]:
    edges = [edge for revised in revisions for edge in revised.edges]
    return {"creates": {"claims": [revised.claim for revised in revisions], "edges": edges}}


def problems_by_revision(error: InputError, ids: Sequence[str]) -> dict[str, Sequence[Problem]]:
    """The faults of a `proposal_of` the revisions of these claims."""
    faulted: dict[str, Sequence[Problem]] = {}
    for position, claim_id in enumerate(ids):
        own = [problem for problem in problems_of(error) if problem.path.startswith(_path_of(position))]
        if own:
            faulted[claim_id] = [_within_the_claim(problem, position) for problem in own]
    return faulted


def _apply_one(workspace: Workspace, revised: Revision, options: Options) -> Applied:
    try:
        return apply(workspace, proposal_of([revised]), options)
    except InputError as error:
        raise InputError(*(_within_the_claim(problem, 0) for problem in problems_of(error))) from None


def _within_the_claim(problem: Problem, position: int) -> Problem:
    """The caller wrote no proposal, so the claim's place in one would only puzzle them."""
    return problem._replace(path=problem.path.removeprefix(_path_of(position)).removeprefix("."))


def _path_of(position: int) -> str:
    return f"creates.claims[{position}]"


def _id_from(text: str, content: object) -> str:
    slug = "_".join(re.findall(r"[a-z0-9]+", text.lower())[:_SLUG_WORDS])[:48]
    return f"claim.{slug}{'_' if slug else ''}{_suffix(content)}"


def _suffix(content: object) -> str:
    """From the content, so that two clones choose the same id only for the same claim."""
    return digest(ascii(content).encode())[:6]
