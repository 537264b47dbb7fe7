"""Many decisions in one write. One that cannot stand is refused alone, and comes back with the claim as it is now."""

from collections.abc import Sequence
from contextlib import suppress

from moorline.anchors.resolver import Resolver
from moorline.base.errors import InputError, Problem, problems_of
from moorline.freshness.capture import Captured, capture
from moorline.graph.decisions import Decision, Ruling, read_decisions
from moorline.graph.fields import Fields
from moorline.graph.model import Action, Entry, Event, Fact, State
from moorline.memory.judge import Judge
from moorline.memory.lookup import claim_entry, require_live
from moorline.memory.workspace import Workspace
from moorline.memory.write.apply import Options, apply, redaction_warnings, source_warnings
from moorline.memory.write.commit import writing
from moorline.memory.write.placeholders import refuse_placeholders
from moorline.memory.write.retiring import retirement_warnings
from moorline.memory.write.review import Review, confirmation, require_token, review
from moorline.memory.write.revise import Revision, problems_by_revision, proposal_of, revision
from moorline.results.claims import Result
from moorline.results.settled import Decided, Settled
from moorline.results.writes import Applied, Outcome
from moorline.store.snapshot.reader import Snapshot


def settle(workspace: Workspace, given: object) -> Settled:
    """Malformed decisions refuse the whole call, since what was meant is then not known."""
    fields = Fields(workspace.root)
    decisions = read_decisions(given, workspace.root, fields)
    return workspace.read(lambda snapshot: _Settling(workspace, snapshot, redaction_warnings(fields)).run(decisions))


class _Settling:
    """One call's work. Everything is keyed by the claim's id."""

    def __init__(self, workspace: Workspace, snapshot: Snapshot, warnings: list[str]) -> None:
        self._workspace = workspace
        self._snapshot = snapshot
        self._warnings = warnings
        self._facts: dict[str, Fact] = {}
        self._revisions: dict[str, Revision] = {}
        self._refusals: dict[str, Sequence[Problem]] = {}

    def run(self, decisions: list[Decision]) -> Settled:
        reviews = {claim.entry.id: claim for claim in review(self._workspace, self._snapshot, self._found(decisions))}
        applied = None
        if reviews:
            resolver = next(iter(reviews.values())).resolver
            self._decide_all([decision for decision in decisions if decision.id in reviews], reviews, resolver)
            applied = self._store(resolver)
        return self._answer(decisions, applied)

    def _found(self, decisions: list[Decision]) -> list[Entry]:
        entries = []
        for decision in decisions:
            try:
                refuse_placeholders(
                    decision.anchors, id=decision.id, seen=decision.seen, text=decision.text, reason=decision.reason
                )
                entries.append(claim_entry(self._snapshot, decision.id))
            except InputError as error:
                self._refusals[decision.id] = problems_of(error)
        return entries

    def _decide_all(self, decisions: list[Decision], reviews: dict[str, Review], resolver: Resolver) -> None:
        confirmed = [reviews[decision.id] for decision in decisions if decision.action is Ruling.CONFIRM]
        wanted = [anchor for claim in confirmed if claim.is_code_verified for anchor in claim.wanted]
        captured = capture(resolver, wanted)
        self._warnings += source_warnings(captured)
        for decision in decisions:
            try:
                self._decide(decision, reviews[decision.id], captured)
            except InputError as error:
                self._refusals[decision.id] = problems_of(error)

    def _decide(self, decision: Decision, claim: Review, captured: Captured) -> None:
        if decision.action is Ruling.CONFIRM:
            require_live(claim.entry)
            self._facts[decision.id] = confirmation(claim, decision.seen, captured)
        elif decision.action is Ruling.REVISE:
            self._revisions[decision.id] = revision(
                self._workspace, claim, decision.text, decision.anchors, seen=decision.seen
            )
        elif claim.entry.state is not State.RETIRED:
            require_live(claim.entry)
            if decision.seen is not None:
                require_token(claim, decision.seen)
            self._facts[decision.id] = Event(Action.RETIRE, decision.id, decision.reason)

    def _store(self, resolver: Resolver) -> Applied | None:
        """Revisions are a proposal, which is all or nothing, so it is tried again without those that it faults."""
        options = Options(operation="settle", resolver=resolver, also=self._facts_that_stand)
        while self._revisions:
            try:
                return apply(self._workspace, proposal_of(self._revisions.values()), options)
            except InputError as error:
                faulted = problems_by_revision(error, list(self._revisions))
                if not faulted:
                    raise
                self._refusals |= faulted
                self._revisions = {id: revised for id, revised in self._revisions.items() if id not in faulted}
        if not self._facts:
            return None
        with writing(self._workspace, "settle") as write:
            return Applied(write.commit(self._facts_that_stand(write.snapshot)), (), {}, ())

    def _facts_that_stand(self, latest: Snapshot) -> list[Fact]:
        """Under the writer's lock. Someone else may have retired or replaced a claim since it was judged."""
        for claim_id in list(self._facts):
            try:
                require_live(claim_entry(latest, claim_id))
            except InputError as error:
                self._refusals[claim_id] = problems_of(error)
                del self._facts[claim_id]
        return list(self._facts.values())

    def _answer(self, decisions: list[Decision], applied: Applied | None) -> Settled:
        written = dict(zip(self._revisions, applied.claims if applied else (), strict=True))
        current = self._as_they_are_now()
        answers = []
        for decision in decisions:
            claim_id, action = decision.id, decision.action.value
            if claim_id in self._refusals:
                problems = tuple(map(_worded, self._refusals[claim_id]))
                answers.append(Decided(claim_id, action, "refused", problems=problems, current=current.get(claim_id)))
            elif claim_id in written:
                new = written[claim_id]
                outcome = "settled" if new.outcome is Outcome.CREATED else "unchanged"
                answers.append(Decided(claim_id, action, outcome, new.id, new.similar))
            else:
                answers.append(Decided(claim_id, action, "settled" if claim_id in self._facts else "unchanged"))
        if applied is None:
            return Settled(None, tuple(answers), tuple(self._warnings))
        retired = [claim_id for claim_id, fact in self._facts.items() if isinstance(fact, Event)]
        cautions = retirement_warnings(self._workspace, retired, applied.batch) if applied.batch else []
        return Settled(applied.batch, tuple(answers), (*self._warnings, *applied.warnings, *cautions))

    def _as_they_are_now(self) -> dict[str, Result]:
        """The refused claims that are still live, with their evidence and a token for it."""
        snapshot = self._workspace.ledger.snapshot()
        entries = []
        for claim_id in self._refusals:
            with suppress(InputError):
                entries.append(require_live(claim_entry(snapshot, claim_id)))
        results = Judge(self._workspace, snapshot, self._workspace.settings()).results(entries) if entries else []
        return {result.id: result for result in results}


def _worded(problem: Problem) -> str:
    """The claim comes back with the refusal, so the advice to look it up is left out."""
    return str(problem._replace(remedy=None) if problem.remedy and problem.remedy.operation == "show" else problem)
