"""One claim in Markdown, written so that stored text can forge no heading, label or fence."""

import re
import shlex

from moorline.base.text import one_line, printable
from moorline.freshness.verdicts import BROKEN, UNCOMMITTED, AnchorResult, Basis, Freshness, Status, needs_attention
from moorline.graph.model import INITIAL_TRUST, Kind
from moorline.results.claims import Result

_STALE = {
    Freshness.CONTENT: "[STALE: content drift - re-verify against current code]",
    Freshness.STRUCTURAL: "[STALE: structural drift - re-verify against current code]",
}
_FLAGS = {
    Basis.PARTIAL: "[PARTIAL: some of the cited code is gone]",
    Basis.UNPROVEN: "[UNPROVEN: some of the cited code could not be compared]",
}
_STATES = {
    Status.MISSING_FILE: "missing file",
    Status.MISSING_SYMBOL: "missing symbol",
    Status.AMBIGUOUS_SYMBOL: "ambiguous symbol",
    Status.CHANGED: "changed",
    Status.UNREADABLE: "unreadable",
    Status.EXISTS: "a directory; only its existence is checked",
}
_MARKUP = re.compile(
    r"(?<!\S)(?:##+|#(?= Graph Context))(?!\S)|`{3,}|~{3,}|<(?=/?(?:h[1-6]|pre|script|style)\b|!--)", re.IGNORECASE
)
_BLOCK_START = re.compile(r"^(?:[-+*>=_<\[|#]|\d+(?=[.)](?: |$)))")
_LABEL = re.compile(r"\[(?=\W*(?:stale|partial|unproven)\b)|\((?=stale\))", re.IGNORECASE)
_OUR_LINE = re.compile(r"(?:Anchors?|Review token)(?=: `)")
_QUOTE_SHOWN = 60

HOW_TO_SETTLE = (
    "To settle one, read its code. Still true: `moorline claim confirm ID --seen TOKEN`. "
    'Out of date: `moorline claim revise ID "TEXT" [--anchor FILE#SYMBOL]`. '
    'Obsolete: `moorline claim retire ID --reason "WHY"`.'
)


def inline(text: str) -> str:
    text = _MARKUP.sub(lambda found: "".join("\\" + character for character in found[0]), one_line(text))
    return _LABEL.sub(lambda found: f"&#{ord(found[0])};", text)


def paragraph(text: str) -> str:
    """As `inline`, for text that begins a line. Its lines stay apart, since they may be commands or steps."""
    return "\n".join(_line(line) for line in text.split("\n") if line.strip())


def _line(text: str) -> str:
    text = inline(text)
    if ours := _OUR_LINE.match(text):
        return f"{ours[0]}\\{text[ours.end() :]}"
    if text.startswith("[REDACTED]") and not text.startswith("[REDACTED]:"):
        return text
    return _BLOCK_START.sub(lambda found: found[0] + "\\" if found[0].isdigit() else "\\" + found[0], text)


def code(text: str) -> str:
    text = one_line(text)
    ticks = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{ticks} {text} {ticks}" if len(ticks) > 1 else f"`{text}`"


def command(*words: str) -> str:
    """Ready to paste into a shell, whatever an id holds."""
    return "moorline " + " ".join(shlex.quote(word) for word in words)


def claim_command(verb: str, claim_id: str, *options: str, text: str | None = None) -> str:
    operands = [claim_id, *([] if text is None else [text])]
    if claim_id.startswith("-"):
        return command("claim", verb, *options, "--", *operands)
    return command("claim", verb, *operands, *options)


def claim_lines(result: Result) -> list[str]:
    """All but the heading."""
    label = _STALE.get(result.freshness) or _FLAGS.get(result.basis)
    lines = [*([label] if label else []), paragraph(result.text), " ".join(_facts(result))]
    diffs = [anchor for anchor in result.anchors if anchor.diff]
    for anchor in diffs:
        heading = [f"@@ {one_line(place(anchor))}"] if len(result.anchors) > 1 else []
        lines += ["    " + line for line in (*heading, *printable(anchor.diff or "").split("\n"))]
    if result.earlier:
        lines.append(f"Earlier wording that holds here ({code(result.earlier.id)}): {inline(result.earlier.text)}")
    if can_be_confirmed(result) and (needs_attention(result) or _wants_a_look(result)):
        lines.append(f"Review token: `{result.review_token}`.")
    return [line for line in lines if line]


def can_be_confirmed(result: Result) -> bool:
    return not any(anchor.status in BROKEN for anchor in result.anchors)


def place(anchor: AnchorResult) -> str:
    """Where the code is now, or where it was if it is gone."""
    found = anchor.moved_to if anchor.status not in BROKEN else None
    lines = ""
    if anchor.start_line and (anchor.symbol or anchor.quote):
        lines = f":{anchor.start_line}" + (f"-{anchor.end_line}" if anchor.end_line != anchor.start_line else "")
    return (found or anchor).file + lines + (f"#{anchor.symbol}" if anchor.symbol else "")


def _wants_a_look(result: Result) -> bool:
    return any(anchor.changed_constants for anchor in result.anchors)


def _facts(result: Result) -> list[str]:
    facts = []
    if result.anchors:
        cited = "; ".join(_anchor(anchor, result.basis) for anchor in result.anchors)
        facts.append(f"Anchor{'s' if len(result.anchors) > 1 else ''}: {cited}.")
    if result.about:
        facts.append("About: " + ", ".join(f"{topic.type} {inline(topic.name)}" for topic in result.about) + ".")
    if result.kind is not Kind.FACT:
        facts.append(
            f"Kind: {result.kind}{'' if result.open is None else ' (open)' if result.open else ' (answered)'}."
        )
    if result.basis is Basis.NOT_CODE_VERIFIED:
        facts.append(f"Truth: {result.truth}, not checked against code.")
    if result.basis is Basis.NO_BASELINE:
        facts.append("No baseline, so not checked against code.")
    if result.trust != INITIAL_TRUST:
        facts.append(f"Trust: {result.trust:.2g}.")
    return facts


def _anchor(anchor: AnchorResult, basis: Basis) -> str:
    text = code(place(anchor))
    if anchor.quote:
        quote = " ".join(anchor.quote.split())
        text += f' "{inline(quote[:_QUOTE_SHOWN])}{"…" if len(quote) > _QUOTE_SHOWN else ""}"'
    remarks = describe(anchor)
    if anchor.status is Status.NO_BASELINE and basis not in (Basis.NO_BASELINE, Basis.NOT_CODE_VERIFIED):
        remarks = "no baseline"
    return f"{text} ({remarks})" if remarks else text


def describe(anchor: AnchorResult) -> str:
    """What befell an anchor; empty if nothing did."""
    remarks = []
    if anchor.moved_to and anchor.status not in BROKEN:
        remarks.append(f"moved from {code(anchor.file)}")
    if (
        state := "missing quote"
        if anchor.quote and anchor.status is Status.MISSING_SYMBOL
        else _STATES.get(anchor.status)
    ):
        remarks.append(state + _cause(anchor))
    if anchor.moved_to and anchor.status in BROKEN:
        symbol = f"#{anchor.moved_to.symbol}" if anchor.moved_to.symbol else ""
        remarks.append(f"perhaps now {code(anchor.moved_to.file + symbol)}")
    if anchor.changed_constants:
        names = ", ".join(map(code, anchor.changed_constants))
        remarks.append(f"the same itself, but it uses {names}, which changed")
    if anchor.reason:
        remarks.append(inline(anchor.reason))
    return "; ".join(remarks)


def _cause(anchor: AnchorResult) -> str:
    if anchor.commit is None:
        return ""
    if anchor.commit == UNCOMMITTED:
        return ", uncommitted"
    since = "in" if anchor.status is Status.CHANGED else "since"
    return f' {since} {anchor.commit[:7]} "{inline((anchor.commit_subject or "")[:100])}"'
