"""One claim in Markdown, written so that stored text can forge no heading, label or fence."""

import re
import shlex

from msgspec.structs import replace

from moorline.base.text import clipped, one_line, plural, some
from moorline.freshness.verdicts import (
    BROKEN,
    UNCOMMITTED,
    AnchorResult,
    Basis,
    Dependency,
    Freshness,
    Level,
    Status,
    needs_attention,
    reaches,
)
from moorline.graph.model import INITIAL_TRUST, Kind
from moorline.results.claims import Result
from moorline.results.render.diffs import ShownDiffs

_STALE = {
    Freshness.CONTENT: "[STALE: content drift - re-verify against current code]",
    Freshness.STRUCTURAL: "[STALE: structural drift - re-verify against current code]",
}
_FLAGS = {
    Basis.PARTIAL: "[PARTIAL: some of the cited code is gone]",
    Basis.UNPROVEN: "[UNPROVEN: some of the cited code could not be compared]",
}
_CONTRADICTED = "[SUSPECT: the cited code is the same, but what it leans on changed - re-verify]"
_IMPACTS = {
    Level.HIGH: "Impact high, probably false",
    Level.MEDIUM: "Impact medium",
    Level.LOW: "Impact low, probably still holds",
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
_LABEL = re.compile(r"\[(?=\W*(?:stale|partial|unproven|suspect)\b)|\((?=stale\))", re.IGNORECASE)
_OUR_LINE = re.compile(r"(?:Anchors?|Review token)(?=: `)|Impact(?= (?:high|medium|low)\b)")
_QUOTE_SHOWN = 60
_SUBJECT_SHOWN = 72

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
        return f"{ours[0]}\\{text[ours.end() :]}" if text[ours.end()] == ":" else f"&#73;{text[1:]}"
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


def claim_lines(result: Result, diffs: ShownDiffs | None = None, *, in_detail: bool = False) -> list[str]:
    """All but the heading. Evidence is left out where the impact does not earn it, unless `in_detail`."""
    is_brief = not in_detail and not _earns_evidence(result)
    lines = [_label(result), paragraph(result.text), " ".join(_facts(result, is_brief))]
    impact = _impact(result) if in_detail or _earns_a_note(result) else ""
    token = f"Review token: `{result.review_token}`." if _can_be_settled(result) else ""
    earlier = ""
    if result.earlier:
        earlier = f"Earlier wording that holds here ({code(result.earlier.id)}): {inline(result.earlier.text)}"
    if is_brief:
        lines += [earlier, f"{impact} {token}".strip()]
    else:
        lines += [impact, *_evidence(result, diffs or ShownDiffs(), in_detail), earlier, token]
    return [line for line in lines if line]


def _label(result: Result) -> str:
    contradicted = _CONTRADICTED if reaches(result, Level.HIGH) else ""
    return _STALE.get(result.freshness) or " ".join(filter(None, (contradicted, _FLAGS.get(result.basis))))


def _earns_evidence(result: Result) -> bool:
    return needs_attention(result) and (result.impact is None or reaches(result, Level.MEDIUM))


def _earns_a_note(result: Result) -> bool:
    return needs_attention(result) or reaches(result, Level.MEDIUM)


def _can_be_settled(result: Result) -> bool:
    has_new_constants = any(anchor.changed_constants for anchor in result.anchors)
    return can_be_confirmed(result) and (_earns_a_note(result) or has_new_constants)


def _impact(result: Result) -> str:
    if result.impact is None:
        return ""
    words = f"{_IMPACTS[result.impact.level]}: {inline(result.impact.reason)}"
    if result.dependencies and not needs_attention(result) and result.dependencies[0].symbol not in words:
        words += f" (in {code(dependency_place(result.dependencies[0]))})"
    return words + "."


def _evidence(result: Result, diffs: ShownDiffs, in_detail: bool) -> list[str]:
    has_headings = len(result.anchors) > 1 or any(dependency.diff for dependency in result.dependencies)
    lines = []
    for anchor in result.anchors:
        lines += diffs.lines(anchor.diff, place(anchor), result.id, has_heading=has_headings)
    for dependency in result.dependencies:
        lines += diffs.lines(dependency.diff, f"{dependency_place(dependency)}, which it leans on", result.id)
    others = [dependency for dependency in result.dependencies if not dependency.diff]
    if others and (in_detail or not lines):
        lines.append(
            "It leans on these, which changed: " + some([code(dependency_place(each)) for each in others]) + "."
        )
    return lines


def dependency_place(dependency: Dependency) -> str:
    return f"{dependency.file}#{dependency.symbol}"


def can_be_confirmed(result: Result) -> bool:
    return not any(anchor.status in BROKEN for anchor in result.anchors)


def place(anchor: AnchorResult) -> str:
    """Where the code is now, or where it was if it is gone."""
    found = anchor.moved_to if anchor.status not in BROKEN else None
    lines = ""
    if anchor.cited_lines and not anchor.start_line:
        lines = ":{}-{}".format(*anchor.cited_lines)
    elif anchor.start_line and (anchor.symbol or anchor.quote or anchor.cited_lines):
        lines = f":{anchor.start_line}" + (f"-{anchor.end_line}" if anchor.end_line != anchor.start_line else "")
    return (found or anchor).file + lines + (f"#{anchor.symbol}" if anchor.symbol else "")


def _facts(result: Result, is_brief: bool) -> list[str]:
    facts = []
    if result.anchors:
        cited = "; ".join(_anchor(anchor, result.basis, is_brief) for anchor in result.anchors)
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


def _anchor(anchor: AnchorResult, basis: Basis, is_brief: bool) -> str:
    text = code(place(anchor))
    if anchor.quote:
        quote = " ".join(anchor.quote.split())
        text += f' "{inline(clipped(quote, _QUOTE_SHOWN))}"'
    remarks = describe(replace(anchor, commit=None) if is_brief and anchor.status is Status.CHANGED else anchor)
    if anchor.status is Status.NO_BASELINE and basis not in (Basis.NO_BASELINE, Basis.NOT_CODE_VERIFIED):
        remarks = "; ".join(filter(None, ("no baseline", remarks)))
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
    if anchor.branch:
        remarks.append(f"as cited, only on the branch {code(anchor.branch)}")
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
    others = f" and {plural(anchor.commits - 1, 'other commit')}" if anchor.commits > 1 else ""
    subject = inline(clipped(anchor.commit_subject or "", _SUBJECT_SHOWN))
    return f' {since} {anchor.commit[:7]} "{subject}"' + (others if anchor.status is Status.CHANGED else "")
