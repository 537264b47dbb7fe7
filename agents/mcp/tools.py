"""The tools. Each calls what its command calls."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from moorline.agents.mcp.arguments import ANCHORS, COUNT, DECISIONS, OBJECT, PATHS, SWITCH, TEXT, Argument
from moorline.base.errors import InputError
from moorline.base.text import one_line
from moorline.graph.citations import split_anchor
from moorline.graph.model import Kind
from moorline.memory.digest.scan import scan
from moorline.memory.docs.check import check_docs
from moorline.memory.read.context import context
from moorline.memory.read.show import show
from moorline.memory.read.triage import triage
from moorline.memory.workspace import Workspace
from moorline.memory.write.apply import Options, apply
from moorline.memory.write.decisions import settle
from moorline.memory.write.revise import add, revise
from moorline.memory.write.settle import confirm, retire
from moorline.results.render import docs
from moorline.results.render.json import to_json
from moorline.results.render.text import applied, changed, settled, shown
from moorline.results.render.worklist import render
from moorline.results.writes import Changed

# Clients cut off long answers.
_TRIAGE_ITEMS = 20
_SCAN_PAGE = 100
_DOCS_FINDINGS = 50


class Tool(NamedTuple):
    run: Callable[..., str]
    description: str
    arguments: dict[str, Argument]
    writes: bool = False
    # Whether it can take a claim out of the live memory.
    replaces: bool = False


class Declined(Exception):
    """A whole answer that is to be marked as an error."""


def signed(workspace: Workspace, text: str, warnings: Sequence[str] = ()) -> str:
    notes = [*(f"Warning: {warning}" for warning in warnings), f"Root: {workspace.root}"]
    return text.rstrip("\n") + "\n\n" + "".join(f"> {one_line(note)}\n" for note in notes)


def _context(workspace: Workspace, query: str = "", **options: Any) -> str:
    return signed(workspace, context(workspace, query, **options).to_markdown())


def _remember(
    workspace: Workspace,
    proposal: dict[str, Any] | None = None,
    skip_duplicates: bool = True,
    private: bool = False,
    **claim: Any,
) -> str:
    options = Options(skip_duplicates=skip_duplicates, private=private)
    if proposal is not None and not any(claim.values()):
        result = apply(workspace, proposal, options)
    elif proposal is None and "text" in claim:
        anchors = _anchors(workspace, claim.pop("anchors", ()))
        result = add(workspace, claim | {"code_anchors": anchors}, options)
    else:
        raise InputError("give either `text`, with any `anchors` and `kind`, or a whole `proposal`.")
    return signed(workspace, applied(result), result.warnings)


def _confirm(workspace: Workspace, id: str, seen: str) -> str:
    return _changed(workspace, confirm(workspace, id, seen), "confirmed")


def _revise(workspace: Workspace, id: str, text: str = "", anchors: Sequence[Any] = (), seen: str = "") -> str:
    if not text and not anchors:
        raise InputError("give `text`, `anchors`, or both.")
    result = revise(workspace, id, text or None, _anchors(workspace, anchors) or None, seen=seen or None)
    return signed(workspace, applied(result), result.warnings)


def _retire(workspace: Workspace, id: str, reason: str) -> str:
    return _changed(workspace, retire(workspace, id, reason), "retired")


def _show(workspace: Workspace, id: str, full: bool = False) -> str:
    return signed(workspace, shown(show(workspace, id, full=full)))


def _settle(workspace: Workspace, decisions: list[dict[str, Any]]) -> str:
    result = settle(workspace, decisions)
    answer = signed(workspace, settled(result), result.warnings)
    if len(result.refused) == len(result.decisions):
        raise Declined(answer)
    return answer


def _triage(workspace: Workspace, limit: int = _TRIAGE_ITEMS) -> str:
    worklist = triage(workspace)
    return signed(workspace, render(worklist, limit), worklist.warnings)


def _digest_scan(workspace: Workspace, cursor: str = "") -> str:
    return to_json(scan(workspace, cursor or None, _SCAN_PAGE))


def _check_docs(workspace: Workspace, paths: Sequence[str] = (), base: str = "", limit: int = _DOCS_FINDINGS) -> str:
    result = check_docs(workspace.repository, paths, base=base or None)
    return signed(workspace, docs.lines(result, limit), result.warnings)


def _changed(workspace: Workspace, result: Changed, state: str) -> str:
    return signed(workspace, changed(result, state), result.warnings)


def _anchors(workspace: Workspace, given: Sequence[Any]) -> list[dict[str, Any]]:
    return [split_anchor(workspace.root, anchor) if isinstance(anchor, str) else anchor for anchor in given]


_ID = Argument(TEXT, "The claim's id, as `context` or `triage` shows it.", required=True)
_ANCHOR_FORMS = (
    'Up to four, with paths from the root. Each is "file#Class.method", "file:10-20", "file", or an object with '
    "`file` and either `symbol` or `quote` (exact text, such as a comment)."
)
ROOT = Argument(TEXT, "The path of the git worktree that you work in, if it is not the one the server started in.")

TOOLS = {
    "context": Tool(
        _context,
        "Recall what is known about a task, before starting it. Returns the best claims in Markdown, each checked "
        "against the code as it is now. Do not rely on one marked STALE, SUSPECT or PARTIAL: read its code, then call "
        "`settle`.",
        {
            "query": Argument(TEXT, "The task or question, in plain words. Needed unless `files` is given."),
            "files": Argument(PATHS, "Only claims that cite these files. Paths are from the root."),
            "limit": Argument(COUNT, "The most claims to return. By default, those that are relevant."),
            "budget": Argument(COUNT, "About how many tokens the packet may take."),
        },
    ),
    "remember": Tool(
        _remember,
        "Store what the next agent could not read off the code: a decision and its reason, a constraint, a trap. "
        "An anchored claim is flagged when its code changes. The answer lists similar claims: settle any conflict.",
        {
            "text": Argument(TEXT, "One statement that stands alone, with exact names and numbers."),
            "anchors": Argument(ANCHORS, f"The narrowest code that it rests on. {_ANCHOR_FORMS}"),
            "kind": Argument(TEXT, f"One of {', '.join(Kind)}. The default is fact."),
            "proposal": Argument(
                OBJECT,
                'Instead of `text`, many linked claims as one batch: {"title", "creates": {"components": [{"id", '
                '"name"}], "claims": [{"id", "text", "kind", "code_anchors": [{"file", "symbol"}], "about", '
                '"because"}]}}. The `digest` prompt has a full example.',
            ),
            "skip_duplicates": Argument(SWITCH, "True by default: a restatement is matched, and not stored again."),
            "private": Argument(SWITCH, "Keep it in this clone, and from the team."),
        },
        writes=True,
    ),
    "confirm": Tool(
        _confirm,
        "Record that a stale claim is still true, after reading the code that changed.",
        {
            "id": _ID,
            "seen": Argument(TEXT, "The review token that `context` or `triage` shows with the claim.", required=True),
        },
        writes=True,
    ),
    "revise": Tool(
        _revise,
        "Replace a claim that is out of date, or whose code is now elsewhere. The new claim keeps its kind and links.",
        {
            "id": _ID,
            "text": Argument(TEXT, "The whole new wording, true of the code as it is now. Leave it out to re-anchor."),
            "anchors": Argument(ANCHORS, f"Only to replace the claim's anchors. {_ANCHOR_FORMS}"),
            "seen": Argument(TEXT, "The review token. Needed to keep the wording and an anchor whose code changed."),
        },
        writes=True,
        replaces=True,
    ),
    "retire": Tool(
        _retire,
        "Take an obsolete or wrong claim out of the memory. Its history is kept.",
        {"id": _ID, "reason": Argument(TEXT, "Why it no longer holds.", required=True)},
        writes=True,
        replaces=True,
    ),
    "show": Tool(
        _show,
        "Give one claim in full: its verdict, what changed in its code, its review token and its history.",
        {"id": _ID, "full": Argument(SWITCH, "Every hunk, not only those that bear on the claim.")},
    ),
    "settle": Tool(
        _settle,
        "Confirm, revise and retire many claims in one call, after reading what changed. A decision that cannot "
        "stand, as when its code has changed again, is refused alone, and comes back with the claim as it is now.",
        {
            "decisions": Argument(
                DECISIONS,
                "One for each claim, with its `id`, its review token as `seen`, and an `action`: `confirm`; `revise`, "
                'with `text`, `anchors` ("file#Class.method") or both; or `retire`, with `reason`.',
                required=True,
            )
        },
        writes=True,
        replaces=True,
    ),
    "triage": Tool(
        _triage,
        "List the claims that need a judgement: those whose code changed or is gone, and suspected duplicates. "
        "Call it after changing code, and give your decisions to `settle`.",
        {"limit": Argument(COUNT, f"The most items in each section. The default is {_TRIAGE_ITEMS}.")},
    ),
    "check_docs": Tool(
        _check_docs,
        "List the lines of CLAUDE.md, AGENTS.md, READMEs and docs/ that name code which is gone, or that its changes "
        "contradict. Call it after renaming or removing code, and mend those lines. Writes nothing.",
        {
            "paths": Argument(PATHS, "Only these Markdown files or folders. Paths are from the root."),
            "base": Argument(TEXT, "Only what has broken since this revision. HEAD means your uncommitted changes."),
            "limit": Argument(COUNT, f"The most findings to list. The default is {_DOCS_FINDINGS}."),
        },
    ),
    "digest_scan": Tool(
        _digest_scan,
        "Nominate knowledge for a new memory, as JSON: TODO and FIXME comments, each with an anchor ready for "
        "`remember`, and the documents most worth reading. Writes nothing. The `digest` prompt gives the procedure.",
        {"cursor": Argument(TEXT, "The `cursor` of the last answer, if that was `truncated`.")},
    ),
}
