"""The write path for new knowledge: read and redact, validate, baseline, compare with what is known, commit.

All that is slow happens before the writer's lock is taken. Under it, only what another write outdated is redone.
"""

import os
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, BinaryIO, NamedTuple

from moorline.anchors.names import display
from moorline.anchors.resolver import Resolver
from moorline.base import limits
from moorline.base.errors import InputError
from moorline.base.reading import parse_json, read_text
from moorline.base.settings import Settings
from moorline.base.text import plural, some
from moorline.freshness.capture import Captured, Wanted, capture
from moorline.freshness.check import check
from moorline.freshness.request import Detail
from moorline.freshness.subject import Subject
from moorline.freshness.verdicts import is_failing
from moorline.git.tree import Tree
from moorline.graph.fields import Fields
from moorline.graph.model import Claim, Entry, Fact, Truth, Verification, type_of
from moorline.graph.proposal import Proposal, ProposedItem, read_proposal
from moorline.graph.validation import additions, require_live_targets
from moorline.memory.judge import request_for
from moorline.memory.workspace import Workspace
from moorline.memory.write.advice import advice
from moorline.memory.write.commit import writing
from moorline.memory.write.matching import Matches, match
from moorline.results.writes import Applied, Outcome, Written
from moorline.retrieval.embedders.embedder import Embedder
from moorline.store.snapshot.reader import Snapshot


class Options(NamedTuple):
    allow_unresolved: bool = False
    skip_duplicates: bool = False
    at: str | None = None
    batch: str | None = None
    dry_run: bool = False
    private: bool = False
    operation: str = "apply"
    # Baselines are taken from this one's reading of the files, so that they are of the code that was just judged.
    resolver: Resolver | None = None
    # Further facts for the same batch, given the store as it stands under the writer's lock.
    also: Callable[[Snapshot], Sequence[Fact]] | None = None

    @property
    def revises(self) -> bool:
        return self.operation in ("revise", "settle")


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
    resolver = options.resolver or Resolver(_tree(workspace, options.at), reporter=workspace.reporter)
    verifications, warnings = _baseline(resolver, new.items, options, fields)
    fields.raise_problems()
    warnings += advice([item for item, _ in new.items], verifications, resolver)
    warnings += redaction_warnings(fields) + _dead_warnings(proposal, snapshot)

    embedder = _embedder(workspace, settings, options, warnings) if new.items else None
    snapshot = workspace.with_vectors(snapshot, embedder)
    vectors = workspace.vectors((proposed.item for proposed in new.items), snapshot, embedder)
    failing = partial(_failing, workspace, settings, options.at)
    matched = partial(match, skip_duplicates=options.skip_duplicates, failing=failing)
    matches = matched(snapshot, new, verifications, vectors)
    warnings += _privacy_warnings(proposal, matches, snapshot, options)
    if options.dry_run or not (matches.items or matches.edges or options.also):
        return _report(None, proposal, matches, warnings)

    with writing(workspace, options.operation, private=options.private) as write:
        if write.snapshot.stamp != snapshot.stamp:
            new = additions(proposal, write.snapshot, fields)
            fields.raise_problems()
            matches = matched(write.snapshot, new, verifications, vectors)
        if options.revises:
            require_live_targets(proposal, new, write.snapshot, fields)
            fields.raise_problems()
        batch = write.batch(batch_id, proposal.title, proposal.summary)
        further = options.also(write.snapshot) if options.also else ()
        stored_as = write.commit([*_facts(matches, verifications), *further], batch, vectors)
    return _report(stored_as, proposal, matches, warnings)


def _failing(workspace: Workspace, settings: Settings, at: str | None, entries: list[Entry]) -> set[str]:
    if not entries:
        return set()
    request = request_for(workspace, settings, Resolver(_tree(workspace, at)), Detail.VERDICT)
    judgements = check([Subject.of(entry.claim, entry.verifications) for entry in entries], request)
    return {entry.id for entry, judgement in zip(entries, judgements, strict=True) if is_failing(judgement.verdict)}


def _embedder(workspace: Workspace, settings: Settings, options: Options, warnings: list[str]) -> Embedder | None:
    """A dry run does not download the model."""
    chosen = workspace.chosen_embedder(settings)
    if chosen is None or (options.dry_run and not chosen.is_available()):
        return None
    return workspace.embedder(settings, warnings)


def _facts(matches: Matches, verifications: dict[str, Verification]) -> list[Fact]:
    baselines = [verifications[item.id] for item in matches.items if item.id in verifications]
    return [*matches.items, *matches.edges, *baselines]


def _baseline(
    resolver: Resolver, items: list[ProposedItem], options: Options, fields: Fields
) -> tuple[dict[str, Verification], list[str]]:
    claims = [(item, where) for item, where in items if isinstance(item, Claim) and item.truth is Truth.CODE_VERIFIED]
    wanted = (Wanted.of(anchor) for claim, _ in claims for anchor in claim.code_anchors if anchor.file)
    captured = capture(resolver, wanted)
    verifications: dict[str, Verification] = {}
    unresolved: list[tuple[str, str]] = []
    for claim, where in claims:
        anchors = [Wanted.of(anchor) for anchor in claim.code_anchors]
        unresolved += _faults(captured, anchors, where)
        verification = captured.verification(claim.id, anchors)
        if any(verification.baselines):
            verifications[claim.id] = verification
    if not options.allow_unresolved:
        for where, fault in unresolved:
            fields.fault(where, fault)
    return verifications, _baseline_warnings(captured, len(unresolved), options) + source_warnings(captured)


def _tree(workspace: Workspace, at: str | None) -> Tree:
    if at is None:
        return workspace.repository.working_tree()
    commit = workspace.repository.resolve_when(at)
    if commit is None:
        raise InputError(f"{at} is before the first commit, so there is no code to take baselines from.")
    return workspace.repository.tree_at(commit)


def _faults(captured: Captured, anchors: list[Wanted], where: str) -> list[tuple[str, str]]:
    """Each with its place in the proposal."""
    return [
        (f"{where}.code_anchors[{position}]", captured.faults[anchor])
        for position, anchor in enumerate(anchors)
        if anchor in captured.faults
    ]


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
    unbounded = [f"{place.file}#{display(captured.baselines[place].path)}" for place in captured.unbounded]
    warnings = [f"A secret was redacted from the text kept of {some(files)}."] if files else []
    if unbounded:
        warnings.append(
            f"A syntax error in or next to {some(unbounded)} hides where it ends, so an edit near it will leave its "
            "claim unproven. A range or a quote does not depend on that."
        )
    return warnings


def redaction_warnings(fields: Fields) -> list[str]:
    return [f"A secret was redacted from {some(list(dict.fromkeys(fields.redacted)))}."] if fields.redacted else []


def _dead_warnings(proposal: Proposal, snapshot: Snapshot) -> list[str]:
    entries = (snapshot.get(each.item.id) for each in proposal.items) if snapshot.segments else ()
    dead = [entry.id for entry in entries if entry and not entry.is_live and not entry.revoked]
    return [f"Already stored, and still superseded or retired: {some(dead)}."] if dead else []


def _privacy_warnings(proposal: Proposal, matches: Matches, snapshot: Snapshot, options: Options) -> list[str]:
    """Saying a stored claim again does not change who has it."""
    names = [*(each.item.id for each in proposal.items), *(each.matched or "" for each in matches.written.values())]
    entries = map(snapshot.get, names) if snapshot.segments else ()
    others = [
        entry.id for entry in entries if entry and isinstance(entry.item, Claim) and entry.private != options.private
    ]
    return [f"Already stored, and still {'not ' * options.private}private: {some(others)}."] if others else []


def _report(batch: str | None, proposal: Proposal, matches: Matches, warnings: list[str]) -> Applied:
    claims = [item.id for item, _ in proposal.items if isinstance(item, Claim)]
    counts = Counter(type_of(item) for item in matches.items)
    created = {f"{name}s": counts[name] for name in ("component", "flow", "source", "claim")}
    written = tuple(matches.written.get(claim) or Written(claim, Outcome.UNCHANGED) for claim in claims)
    return Applied(batch, written, created | {"edges": len(matches.edges)}, tuple(warnings))
