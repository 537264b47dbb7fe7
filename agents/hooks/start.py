"""At the start: how much memory there is and what needs a look. It also notes how things stand, to blame nobody."""

from moorline.agents.hooks.blame import judged, take_stock
from moorline.agents.hooks.conversation import Beginning, Conversation, Instructed, forget_old_conversations
from moorline.agents.hooks.lines import survey
from moorline.agents.hooks.payload import Event
from moorline.agents.hooks.texts import Fault, at_start
from moorline.base.background import Background
from moorline.memory.workspace import Workspace
from moorline.results.claims import Result
from moorline.store.snapshot.reader import Snapshot

_COUNTING_SECONDS, _SURVEY_SECONDS = 2.5, 5
_FIRST_ROUND = 8


def on_start(workspace: Workspace, snapshot: Snapshot, conversation: Conversation, event: Event) -> str:
    # Others may have worked while a resumed conversation lay still, but a compacted one has not paused.
    if event.source == "compact" and conversation.noted(Beginning):
        return ""
    conversation.note(take_stock(workspace, snapshot))
    surveying = Background(lambda: _survey(workspace, conversation, event.agent))
    if not conversation.is_news("started", event.source):
        surveying.outcome_within(_SURVEY_SECONDS)
        return ""
    forget_old_conversations(workspace)
    results: list[Result] = []
    Background(lambda: _judge_in_rounds(workspace, snapshot, results)).outcome_within(_COUNTING_SECONDS)
    dead = surveying.outcome_within(_SURVEY_SECONDS) or []
    return at_start(snapshot.live_claims, list(results), dead)


def _survey(workspace: Workspace, conversation: Conversation, agent: str) -> list[Fault]:
    # If this takes too long, the lines go unwatched, rather than have every edit try again.
    conversation.note(Instructed(frozenset(), frozenset()))
    instructed, dead = survey(workspace.repository, agent)
    conversation.note(instructed)
    return dead


def _judge_in_rounds(workspace: Workspace, snapshot: Snapshot, results: list[Result]) -> None:
    """So that there is something to say whenever the time runs out."""
    claims = snapshot.claims()
    while len(results) < len(claims):
        results += judged(workspace, snapshot, claims[len(results) : 2 * len(results) + _FIRST_ROUND])
