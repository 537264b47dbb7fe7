"""Suggests the few members that a claim speaks of, where it cites a large class or a whole file."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from moorline.anchors.names import display
from moorline.anchors.parse.jobs import Survey
from moorline.anchors.resolver import Resolver
from moorline.anchors.span import Span
from moorline.base import limits
from moorline.base.text import decode
from moorline.git.tree import Unreadable
from moorline.grammars.detect import detect
from moorline.graph.model import Baseline, Claim, Verification
from moorline.wording.mentions import Mentions, is_code_shaped, mentions, stems_in, stems_of, words_in

_LARGE_LINES = 60
# A bulk write would otherwise parse its files a second time.
_MOST_EXAMINED = 50
# A name that more members than this use points to none of them.
_MOST_USERS = 2
_LEAST_SHARE = 0.75


def narrower_anchors(
    claims: Sequence[Claim], verifications: Mapping[str, Verification], resolver: Resolver
) -> Iterator[str]:
    for claim, baseline in islice(_large_anchors(claims, verifications), _MOST_EXAMINED):
        for file, data in resolver.versions([baseline.file]):
            [spans] = resolver.search([(file, data, Survey())])
            members = [] if isinstance(spans, Unreadable) else _members(baseline, spans)
            said, lines = mentions(claim.text), (decode(data) or "").split("\n")
            meant = _meant(said, members, lines)
            if _are_few(meant, claim, baseline) and _accounts_for(meant, said, baseline, lines):
                yield _suggestion(claim, baseline, meant)


def _large_anchors(
    claims: Sequence[Claim], verifications: Mapping[str, Verification]
) -> Iterator[tuple[Claim, Baseline]]:
    for claim in claims:
        baselines = verifications[claim.id].baselines if claim.id in verifications else ()
        for baseline in filter(None, baselines):
            if baseline.quote is None and _lines(baseline) >= _LARGE_LINES and detect(baseline.file):
                yield claim, baseline


def _members(container: Baseline, spans: list[Span]) -> list[Span]:
    """Nothing for a function, which may define a few things but does not consist of them."""
    inside = [span for span in spans if span.target.path[:-1][: len(container.path)] == container.path]
    if container.path and sum(map(_lines, _outermost(inside))) < _lines(container) / 2:
        return []
    # A large class within is no narrower, so its own members stand for it.
    parents = {span.target.path[:-1] for span in inside}
    narrow = [span for span in inside if span.target.path not in parents or _lines(span) < _LARGE_LINES]
    return list(_outermost(narrow))


def _outermost(spans: list[Span]) -> Iterator[Span]:
    """A field that a constructor assigns is left to that constructor."""
    covered = 0
    for span in sorted(spans, key=lambda span: (span.start_line, -_lines(span))):
        if (span.start_line or 0) > covered:
            covered = span.end_line or 0
            yield span


def _meant(said: Mentions, members: list[Span], lines: list[str]) -> list[Span]:
    """Those that the claim names, and those that alone use another name in it."""
    meant = [member for member in members if _is_named(member, said)]
    words = [set(words_in(_text(member, lines))) for member in members]
    for name in filter(is_code_shaped, said.names):
        users = [member for member, used in zip(members, words, strict=True) if name in used]
        if len(users) <= _MOST_USERS and not any(user in meant for user in users):
            meant += users
    return sorted(meant, key=members.index)


def _is_named(member: Span, said: Mentions) -> bool:
    """Plain words must spell all of its name, and too easily spell that of a one-line field."""
    name = member.target.path[-1]
    return name in said.names or (_lines(member) > 1 and bool(stems_of(name)) and stems_of(name) <= said.stems)


def _accounts_for(meant: list[Span], said: Mentions, container: Baseline, lines: list[str]) -> bool:
    """Whether they hold nearly all of the claim's words that the container does. Otherwise it says more."""
    own_name = stems_in(" ".join(container.path))
    in_container = (said.stems & stems_in(_text(container, lines))) - own_name
    in_members = in_container & stems_in("\n".join(_text(member, lines) for member in meant))
    return len(in_members) >= _LEAST_SHARE * len(in_container)


def _are_few(meant: list[Span], claim: Claim, container: Baseline) -> bool:
    room = limits.ANCHORS_PER_CLAIM - len(claim.code_anchors) + 1
    return 0 < len(meant) <= room and sum(map(_lines, meant)) <= _lines(container) / 2


def _suggestion(claim: Claim, container: Baseline, meant: list[Span]) -> str:
    cited = f"`{display(container.path)}`" if container.path else container.file
    names = ", ".join(f"`{display(member.target.path)}`" for member in meant)
    return (
        f"{claim.id} cites all {_lines(container):,} lines of {cited}, so any edit there makes it stale. "
        f"If it is about {names}, cite just {'that' if len(meant) == 1 else 'those'}."
    )


def _lines(span: Span | Baseline) -> int:
    return span.end_line - span.start_line + 1 if span.start_line and span.end_line else 0


def _text(span: Span | Baseline, lines: list[str]) -> str:
    return "\n".join(lines[(span.start_line or 1) - 1 : span.end_line])
