"""What the live page can do to the memory. It knows nothing of HTTP."""

from typing import NamedTuple

from msgspec import Struct

from moorline.base.errors import InputError
from moorline.cli.view.cards import Card
from moorline.cli.view.content import cards_of
from moorline.memory.workspace import Workspace
from moorline.memory.write.batches import revoke
from moorline.memory.write.decisions import settle
from moorline.memory.write.settle import distinct
from moorline.results.settled import Decided


class Done(Struct):
    """A write that the page made, and can undo."""

    batch: str
    decisions: list[Decided]


class Answer(Struct):
    # Every claim that the request may have changed, as it is now.
    claims: list[Card]
    decisions: list[Decided]
    warnings: tuple[str, ...]
    # What undo would take back next.
    last: Done | None


class Desk(NamedTuple):
    workspace: Workspace
    # Oldest first. The page can revoke no other batch.
    done: list[Done]

    @property
    def last(self) -> Done | None:
        return self.done[-1] if self.done else None

    def stamp(self) -> str:
        """Changes with the store and with HEAD. Uncommitted edits are caught by the review tokens."""
        return f"{self.workspace.read(lambda snapshot: snapshot.stamp)} {self.workspace.repository.head().commit}"

    def settle(self, decisions: object) -> Answer:
        settled = settle(self.workspace, decisions)
        if settled.batch:
            stored = [decided for decided in settled.decisions if decided.outcome == "settled"]
            self.done.append(Done(settled.batch, stored))
        return self._answer(list(settled.decisions), settled.warnings)

    def keep_both(self, one: str, other: str) -> Answer:
        changed = distinct(self.workspace, one, other)
        decisions = [
            Decided(claim_id, "distinct", "settled" if changed.batch else "unchanged") for claim_id in (one, other)
        ]
        if changed.batch:
            self.done.append(Done(changed.batch, decisions))
        return self._answer(decisions, changed.warnings)

    def undo(self, batch: str) -> Answer:
        done = next((done for done in self.done if done.batch == batch), None)
        if done is None:
            raise InputError("that decision was undone already, or was not made on this page.")
        revoked = revoke(self.workspace, batch)
        self.done[:] = [other for other in self.done if other is not done]
        return self._answer(done.decisions, revoked.warnings)

    def _answer(self, decisions: list[Decided], warnings: tuple[str, ...]) -> Answer:
        ids = [claim_id for decided in decisions for claim_id in (decided.id, decided.new_id) if claim_id]
        return Answer(cards_of(self.workspace, ids), decisions, warnings, self.last)
