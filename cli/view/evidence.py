"""What the page shows of an anchor. Its words are plain text, where the packet's are Markdown."""

from msgspec import Struct

from moorline.freshness.verdicts import BROKEN, UNCOMMITTED, AnchorResult, Status
from moorline.graph.model import Anchor
from moorline.results.render.markdown import place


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
    return Citation(_typed(anchor.file, anchor.symbol), quote=anchor.quote)


def citation(anchor: AnchorResult) -> Citation:
    gone = anchor.status in BROKEN
    found = anchor.moved_to or (None if gone else anchor)
    lost_quote = anchor.quote and anchor.status is Status.MISSING_SYMBOL
    return Citation(
        place=place(anchor),
        status="missing quote" if lost_quote else anchor.status.value.replace("_", " "),
        quote=anchor.quote,
        now=_typed(found.file, found.symbol) if found else None,
        gone=gone,
        remarks=(*_cause(anchor), *_whereabouts(anchor)),
        commit=anchor.commit,
        diff=anchor.diff,
    )


def _typed(file: str, symbol: str | None) -> str:
    return f"{file}#{symbol}" if symbol else file


def _cause(anchor: AnchorResult) -> list[str]:
    if anchor.commit is None:
        return []
    if anchor.commit == UNCOMMITTED:
        return ["Not yet committed"]
    subject = f" “{anchor.commit_subject}”" if anchor.commit_subject else ""
    return [f"{'In' if anchor.status is Status.CHANGED else 'Since'} {anchor.commit[:7]}{subject}"]


def _whereabouts(anchor: AnchorResult) -> list[str]:
    remarks = []
    if anchor.moved_to and anchor.status in BROKEN:
        remarks.append(f"Perhaps now {_typed(anchor.moved_to.file, anchor.moved_to.symbol)}")
    elif anchor.moved_to:
        remarks.append(f"Moved from {anchor.file}")
    if anchor.status is Status.EXISTS:
        remarks.append("A directory, so only its existence is checked")
    return [*remarks, anchor.reason] if anchor.reason else remarks
