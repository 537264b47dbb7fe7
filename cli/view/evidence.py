"""What the page shows of an anchor or a dependency. Its words are plain text, where the packet's are Markdown."""

import re

from msgspec import Struct

from moorline.base.text import plural
from moorline.freshness.verdicts import BROKEN, UNCOMMITTED, AnchorResult, Status
from moorline.graph.citations import typed
from moorline.graph.model import Anchor
from moorline.results.claims import Result
from moorline.results.render.markdown import dependency_place, place

_LEFT_OUT = re.compile(r"^[-+]?\.\.\. ", re.MULTILINE)


class Citation(Struct, omit_defaults=True):
    place: str
    status: str = ""
    quote: str | None = None
    # What to cite for this code now, as `FILE#SYMBOL`. For code that is gone, the likeliest place, if there is one.
    now: str | None = None
    gone: bool = False
    remarks: tuple[str, ...] = ()
    # In full, to be searched for.
    commit: str | None = None
    diff: str | None = None
    # The diff with no hunk left out, if that is more. An empty one has not been worked out.
    whole: str | None = None


def cited_as_written(anchor: Anchor) -> Citation:
    return Citation(typed(anchor.file, anchor.symbol, anchor.lines), quote=anchor.quote)


def anchors_of(result: Result, whole: Result | None) -> list[Citation]:
    """`whole` is the same verdict with every hunk, if that has been worked out."""
    citations = [_citation(anchor) for anchor in result.anchors]
    for at, cited in enumerate(citations):
        if result.anchors[at].status is Status.CHANGED or cited.diff:
            cited.whole = _if_more(whole.anchors[at].diff, cited.diff) if whole else _if_cut(cited.diff)
    return citations


def dependencies_of(result: Result, whole: Result | None) -> list[Citation]:
    diffs = {dependency_place(dependency): dependency.diff for dependency in whole.dependencies} if whole else {}
    citations = [Citation(dependency_place(dependency), diff=dependency.diff) for dependency in result.dependencies]
    for cited in citations:
        cited.whole = _if_more(diffs.get(cited.place), cited.diff) if whole else _if_cut(cited.diff)
    return citations


def _if_more(whole: str | None, shown: str | None) -> str | None:
    return None if whole == shown else whole


def _if_cut(shown: str | None) -> str | None:
    return "" if shown is None or _LEFT_OUT.search(shown) else None


def _citation(anchor: AnchorResult) -> Citation:
    gone = anchor.status in BROKEN
    found = anchor.moved_to or (None if gone else anchor)
    lost_quote = anchor.quote and anchor.status is Status.MISSING_SYMBOL
    return Citation(
        place=place(anchor),
        status="missing quote" if lost_quote else anchor.status.value.replace("_", " "),
        quote=anchor.quote,
        now=typed(found.file, found.symbol, anchor.present_lines) if found else None,
        gone=gone,
        remarks=(*_cause(anchor), *_whereabouts(anchor)),
        commit=anchor.commit,
        diff=anchor.diff,
    )


def _cause(anchor: AnchorResult) -> list[str]:
    if anchor.commit is None:
        return []
    if anchor.commit == UNCOMMITTED:
        return ["Not yet committed"]
    subject = f" “{anchor.commit_subject}”" if anchor.commit_subject else ""
    if anchor.status is not Status.CHANGED:
        return [f"Since {anchor.commit[:7]}{subject}"]
    others = f", and {plural(anchor.commits - 1, 'other commit')}" if anchor.commits > 1 else ""
    return [f"In {anchor.commit[:7]}{subject}{others}"]


def _whereabouts(anchor: AnchorResult) -> list[str]:
    remarks = [f"As it was verified, it is only on the branch {anchor.branch}"] if anchor.branch else []
    if anchor.moved_to and anchor.status in BROKEN:
        remarks.append(f"Perhaps now {typed(anchor.moved_to.file, anchor.moved_to.symbol)}")
    elif anchor.moved_to:
        remarks.append(f"Moved from {anchor.file}")
    if anchor.status is Status.EXISTS:
        remarks.append("A directory, so only its existence is checked")
    return [*remarks, anchor.reason] if anchor.reason else remarks
