"""Adding or rewording one claim. Each becomes a proposal, and takes the one write path."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import msgspec

from moorline.anchors.names import display
from moorline.anchors.span import Target, digest
from moorline.base import limits
from moorline.base.errors import InputError, Problem, problems_of
from moorline.base.redact import redact
from moorline.freshness.capture import Wanted
from moorline.graph.ages import has_expired
from moorline.graph.model import EdgeKind, Entry, Truth
from moorline.memory.judge import Judge
from moorline.memory.lookup import claim_entry, require_live
from moorline.memory.workspace import Workspace
from moorline.memory.write.apply import Options, apply
from moorline.results.writes import Applied
from moorline.store.snapshot.reader import Snapshot

_SLUG_WORDS = 6
_REVISION_SUFFIX = re.compile(r"\.r[0-9a-f]{6}$")
_MADE_ID = re.compile(r"claim\.(?:\w*_)?[0-9a-f]{6}")
_ONLY_CLAIM = "creates.claims[0]"


def add(workspace: Workspace, claim: Mapping[str, Any], options: Options) -> Applied:
    """`claim` is as in a proposal, but may lack an id."""
    given = {key: value for key, value in claim.items() if value not in (None, [], ())}
    if "id" not in given:
        text = redact(str(given.get("text", ""))[: limits.CLAIM_CHARS])
        given["id"] = _id_from(text, given | {"text": text})
    return _apply_one(workspace, given, [], options._replace(operation="add"))


def revise(
    workspace: Workspace,
    claim_id: str,
    text: str | None,
    anchors: Sequence[Mapping[str, Any]] | None = None,
    new_id: str | None = None,
) -> Applied:
    """Supersede a claim. Its kind and links are kept, as are its text and anchors unless others are given."""
    old, kept_anchors = workspace.read(lambda snapshot: _as_it_stands(workspace, snapshot, claim_id))
    text = old.claim.text if text is None else text
    clean = redact(str(text)[: limits.CLAIM_CHARS])
    content, stem = [old.id, clean, anchors], _REVISION_SUFFIX.sub("", old.id)[: limits.ID_CHARS - 8]
    # An id that was made from the old wording would mislead, and would outlive a purge of it.
    new_id = new_id or (_id_from(clean, content) if _MADE_ID.fullmatch(stem) else f"{stem}.r{_suffix(content)}")
    if new_id not in old.superseded_by:
        require_live(old)
    if not anchors and str(text).strip() == old.claim.text:
        raise InputError("that is the same wording with the same anchors. If the claim is still true, confirm it.")
    given: dict[str, Any] = msgspec.to_builtins(old.claim)
    for key in ("type", "created_at", *(["expires_at"] if has_expired(old.claim) else [])):
        given.pop(key, None)
    written = old.as_written
    verified = getattr(written, "truth", None) is Truth.CODE_VERIFIED or (anchors and not old.claim.code_anchors)
    given |= {"id": new_id, "text": text, "code_anchors": anchors or kept_anchors, "supersedes": old.id}
    given["truth"] = Truth.CODE_VERIFIED if verified else old.claim.truth
    edges = [
        {"kind": edge.kind, "from": new_id, "to": edge.target, "metadata": edge.metadata}
        for edge in old.edges
        if edge.kind is not EdgeKind.SUPERSEDES
    ]
    edges += [{"kind": EdgeKind.ANSWERS, "from": answer, "to": new_id} for answer in old.answered_by]
    return _apply_one(workspace, given, edges, Options(operation="revise"))


def _as_it_stands(workspace: Workspace, snapshot: Snapshot, claim_id: str) -> tuple[Entry, list[dict[str, Any]]]:
    entry = claim_entry(snapshot, claim_id)
    [judgement] = Judge(workspace, snapshot, workspace.settings(), evidence=False).judgements([entry])
    anchors = []
    for file, what in Wanted.as_judged(entry.claim, judgement):
        if isinstance(what, Target):
            anchors.append({"file": file, "symbol": display(what.path) or None, "quote": what.quote})
        else:
            anchors.append({"file": file, "symbol": what})
    return entry, anchors


def _apply_one(workspace: Workspace, claim: object, edges: Sequence[object], options: Options) -> Applied:
    try:
        return apply(workspace, {"creates": {"claims": [claim], "edges": edges}}, options)
    except InputError as error:
        raise InputError(*map(_within_the_claim, problems_of(error))) from None


def _within_the_claim(problem: Problem) -> Problem:
    """The caller wrote no proposal, so the claim's place in one would only puzzle them."""
    return problem._replace(path=problem.path.removeprefix(_ONLY_CLAIM).removeprefix("."))


def _id_from(text: str, content: object) -> str:
    slug = "_".join(re.findall(r"[a-z0-9]+", text.lower())[:_SLUG_WORDS])[:48]
    return f"claim.{slug}{'_' if slug else ''}{_suffix(content)}"


def _suffix(content: object) -> str:
    """From the content, so that two clones choose the same id only for the same claim."""
    return digest(ascii(content).encode())[:6]
