"""The write path for new knowledge: read and redact, validate, baseline, compare with what is known, commit.

All that is slow happens before the writer's lock is taken. Under it, only what another write outdated is redone.
"""

import os
from collections import Counter
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple

from moorline.anchors.resolver import Resolver
from moorline.base import limits
from moorline.base.errors import InputError
from moorline.base.reading import parse_json, read_text
from moorline.base.text import plural
from moorline.freshness.capture import Captured, Wanted, capture
from moorline.graph.fields import Fields
from moorline.graph.model import Claim, Fact, Truth, Verification, type_of
from moorline.graph.proposal import Proposal, ProposedItem, read_proposal
from moorline.graph.validation import Additions, additions
from moorline.memory.workspace import Workspace
from moorline.memory.write.matching import Matches, match
from moorline.results.writes import Applied, Outcome, Written
from moorline.store.ledger import new_batch
from moorline.store.snapshot.reader import Snapshot

if TYPE_CHECKING:
    from moorline.store.snapshot.vectors import Vectors

_MOST_NAMED = 5


class Options(NamedTuple):
    allow_unresolved: bool = False
    skip_duplicates: bool = False
    at: str | None = None
    batch: str | None = None
    dry_run: bool = False
    operation: str = "apply"


def load_proposal(source: "Mapping[str, Any] | str | os.PathLike[str] | BinaryIO") -> object:
    if isinstance(source, Mapping):
        return source
    return parse_json(read_text(source, "proposal", limits.PROPOSAL_BYTES), "proposal")


def apply(workspace: Workspace, document: object, options: Options) -> Applied:
    return workspace.read(lambda snapshot: _apply(workspace, snapshot, document, options))


def _apply(workspace: Workspace, snapshot: Snapshot, document: object, options: Options) -> Applied:
    settings, fields = workspace.settings(), Fields(workspace.root)
    batch_id = None if options.batch is None else fields.id(options.batch, "batch")
    proposal = read_proposal(document, fields)
    new = additions(proposal, snapshot, fields)
    verifications, warnings = _baseline(workspace, new.items, options, fields)
    fields.raise_problems()
    warnings += redaction_warnings(fields) + _dead_warnings(proposal, snapshot)

    chosen = workspace.chosen_embedder(settings)
    wants_model = new.items and chosen and (not options.dry_run or chosen.is_available())
    embedder = workspace.embedder(settings, warnings) if wants_model else None
    snapshot = workspace.with_vectors(snapshot, embedder)
    vectors = workspace.vectors((each.item for each in new.items), snapshot, embedder)
    matches = match(snapshot, new, verifications, vectors, skip_duplicates=options.skip_duplicates)
    if options.dry_run or not (matches.items or matches.edges):
        return _report(None, proposal, matches, warnings)

    with workspace.ledger.writing(options.operation) as write:
        if write.snapshot.stamp != snapshot.stamp:
            matches = _redo(proposal, write.snapshot, fields, verifications, vectors, options)
        facts: list[Fact] = [*matches.items, *matches.edges]
        facts += [verifications[item.id] for item in matches.items if item.id in verifications]
        batch = new_batch(options.operation, proposal.title, proposal.summary, batch_id)
        if facts:
            write.commit(batch, facts, vectors)
    workspace.note_write()
    return _report(batch.id if facts else None, proposal, matches, warnings)


def _redo(
    proposal: Proposal,
    snapshot: Snapshot,
    fields: Fields,
    verifications: dict[str, Verification],
    vectors: "Vectors",
    options: Options,
) -> Matches:
    new: Additions = additions(proposal, snapshot, fields)
    fields.raise_problems()
    return match(snapshot, new, verifications, vectors, skip_duplicates=options.skip_duplicates)


def _baseline(
    workspace: Workspace, items: list[ProposedItem], options: Options, fields: Fields
) -> tuple[dict[str, Verification], list[str]]:
    commit = workspace.repository.resolve_when(options.at) if options.at is not None else None
    if options.at is not None and commit is None:
        raise InputError(f"{options.at} is before the first commit, so there is no code to take baselines from.")
    tree = workspace.repository.tree_at(commit) if commit else workspace.repository.working_tree()
    claims = [(item, where) for item, where in items if isinstance(item, Claim) and item.truth is Truth.CODE_VERIFIED]
    wanted = (Wanted.of(anchor) for claim, _ in claims for anchor in claim.code_anchors if anchor.file)
    captured = capture(Resolver(tree, reporter=workspace.reporter), wanted)
    verifications, unresolved = {}, 0
    for claim, where in claims:
        anchors = [Wanted.of(anchor) for anchor in claim.code_anchors]
        for at, anchor in enumerate(anchors):
            if (fault := captured.faults.get(anchor)) and not options.allow_unresolved:
                fields.fault(f"{where}.code_anchors[{at}]", fault)
            unresolved += bool(fault)
        verification = captured.verification(claim.id, anchors)
        if any(verification.baselines):
            verifications[claim.id] = verification
    return verifications, _baseline_warnings(captured, unresolved, options) + source_warnings(captured)


def _baseline_warnings(captured: Captured, unresolved: int, options: Options) -> list[str]:
    warnings = [f"{plural(unresolved, 'anchor')} did not resolve, and so cannot be checked."] if unresolved else []
    if options.allow_unresolved and options.at is None and (unresolved or captured.baselines):
        warnings.append(
            "Anchors that resolve were baselined against today's code, which may be newer than their claims. "
            "To baseline old claims at the commit that they describe, use --at."
        )
    return warnings


def source_warnings(captured: Captured) -> list[str]:
    files = sorted(captured.redacted_files)
    return [f"A secret was redacted from the text kept of {_some(files)}."] if files else []


def redaction_warnings(fields: Fields) -> list[str]:
    return [f"A secret was redacted from {_some(list(dict.fromkeys(fields.redacted)))}."] if fields.redacted else []


def _dead_warnings(proposal: Proposal, snapshot: Snapshot) -> list[str]:
    entries = (snapshot.get(each.item.id) for each in proposal.items) if snapshot.segments else ()
    dead = [entry.id for entry in entries if entry and not entry.is_live and not entry.revoked]
    return [f"Already stored, and still superseded or retired: {_some(dead)}."] if dead else []


def _some(names: list[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more


def _report(batch: str | None, proposal: Proposal, matches: Matches, warnings: list[str]) -> Applied:
    claims = [item.id for item, _ in proposal.items if isinstance(item, Claim)]
    counts = Counter(type_of(item) for item in matches.items)
    created = {f"{name}s": counts[name] for name in ("component", "flow", "source", "claim")}
    written = tuple(matches.written.get(claim) or Written(claim, Outcome.UNCHANGED) for claim in claims)
    return Applied(batch, written, created | {"edges": len(matches.edges)}, tuple(warnings))
