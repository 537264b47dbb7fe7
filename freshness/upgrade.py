"""Baselines from an earlier scheme or grammar, fingerprinted again from the code that they were taken from."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from moorline.anchors.parse.jobs import Capture, FirstFingerprint, Splice
from moorline.anchors.quotes.stance import Stance
from moorline.anchors.ranges.marks import are_sound
from moorline.anchors.resolver import Resolver, Version
from moorline.anchors.span import SCHEME, Span, Target, grammar_of, is_current
from moorline.freshness.request import Request
from moorline.freshness.sighting import Cited, target_of
from moorline.git.tree import Unreadable
from moorline.graph.model import Baseline


def comparable_baselines(citations: Sequence[Cited], request: Request) -> dict[Cited, Baseline | None]:
    """Each baseline as today's scheme would have taken it. None where that cannot be known."""
    baselines: dict[Cited, Baseline | None] = {cited: cited.baseline for cited in citations}
    outdated = _outdated(citations, request.resolver)
    if outdated:
        baselines |= {cited: None for cited in outdated if not is_nearly_current(cited.baseline)}
        baselines |= _taken_again(outdated, request)
    incomplete = {cited for cited in citations if _is_incomplete(cited.baseline)}.difference(outdated)
    return baselines | _from_git(incomplete, request)


def _is_incomplete(baseline: Baseline) -> bool:
    """The first release kept neither how a quote stood, nor the text round a symbol with a syntax error."""
    if baseline.quote is not None:
        return Stance.is_of_first_release(baseline.context)
    return bool(baseline.path and baseline.errors) and baseline.reach is None


def _from_git(citations: Iterable[Cited], request: Request) -> dict[Cited, Baseline]:
    sources = {cited: request.past.file(cited) for cited in citations}
    return {
        cited: replace(baseline, errors=errors, reach=span.reach, context=span.context, marks=span.target.marks)
        for cited, baseline, span, errors in _read(sources, request.resolver)
    }


def is_nearly_current(baseline: Baseline) -> bool:
    """Whether it may be compared as it stands, where its code cannot be had.

    The rules have since changed for only a few constructs. Code with one of those is called changed after any edit.
    """
    from moorline.grammars.identity import is_of_first_release

    return baseline.scheme == SCHEME and not baseline.marks and is_of_first_release(baseline.grammar)


def _outdated(citations: Sequence[Cited], resolver: Resolver) -> list[Cited]:
    current: dict[tuple[int, str, str], bool] = {}
    outdated = []
    for cited in citations:
        baseline = cited.baseline
        if baseline.quote is not None:
            # A quote is its own baseline, whatever the scheme.
            continue
        if baseline.marks and not are_sound(baseline.marks):
            outdated.append(cited)
            continue
        key = (baseline.scheme, baseline.grammar, baseline.file)
        if key not in current:
            content = resolver.read(baseline.file)
            current[key] = is_current(*key, content if isinstance(content, bytes) else None, target_of(baseline))
        if not current[key]:
            outdated.append(cited)
    return outdated


def _taken_again(outdated: list[Cited], request: Request) -> dict[Cited, Baseline]:
    """From git, or else from the stored text. Today's code is the source only if the old rules show it the same."""
    resolver = request.resolver
    taken = _from_git(outdated, request)
    # Round a spliced text stands today's code, which proves nothing about errors.
    spliced = {cited: _from_stored_text(cited.baseline, resolver) for cited in outdated if cited not in taken}
    for cited, baseline, span, _ in _read(spliced, resolver):
        if _is_just_the_stored_text(span, cited.baseline, baseline.grammar):
            taken[cited] = baseline
    same = {cited: _today_if_same(cited.baseline, resolver) for cited in outdated if cited not in taken}
    return taken | {cited: baseline for cited, baseline, _, _ in _read(same, resolver)}


def _read(sources: dict[Cited, bytes | None], resolver: Resolver) -> Iterator[tuple[Cited, Baseline, Span, int]]:
    """For each that is found in its source: its new baseline, its span, and the source's count of syntax errors."""
    by_version: dict[Version, list[Cited]] = {}
    for cited, data in sources.items():
        if data is not None:
            by_version.setdefault((cited.baseline.file, data), []).append(cited)
    tasks = [
        (*version, Capture(tuple(_as_cited(cited.baseline) for cited in group)))
        for version, group in by_version.items()
    ]
    for (version, group), reading in zip(by_version.items(), resolver.search(tasks), strict=True):
        if isinstance(reading, Unreadable):
            continue
        for cited, span in zip(group, reading.findings, strict=True):
            if isinstance(span, Span):
                yield cited, _refingerprinted(cited.baseline, version, span), span, reading.errors


def _as_cited(baseline: Baseline) -> Target:
    if baseline.marks and baseline.start_line and baseline.end_line:
        return Target(lines=(baseline.start_line, baseline.end_line))
    return target_of(baseline)


def _refingerprinted(old: Baseline, version: Version, span: Span) -> Baseline:
    grammar = grammar_of(*version, span.target)
    return replace(old, scheme=SCHEME, grammar=grammar, fingerprint=span.fingerprint, raw=span.raw, body=span.body)


def _today_if_same(baseline: Baseline, resolver: Resolver) -> bytes | None:
    today = resolver.read(baseline.file)
    if not isinstance(today, bytes) or not is_nearly_current(baseline):
        return None
    [fingerprint] = resolver.search([(baseline.file, today, FirstFingerprint(baseline.path))])
    return today if fingerprint == baseline.fingerprint else None


def _from_stored_text(baseline: Baseline, resolver: Resolver) -> bytes | None:
    if not baseline.whole or baseline.marks:
        return None
    if not baseline.path:
        return baseline.text[0].encode()
    # A method or a key parses only inside its container, so the stored text takes the place of today's.
    today = resolver.read(baseline.file)
    if isinstance(today, bytes):
        [data] = resolver.search([(baseline.file, today, Splice(baseline.path, baseline.text))])
        if isinstance(data, bytes):
            return data
    return "\n".join(baseline.text).encode() + b"\n"


def _is_just_the_stored_text(span: Span, baseline: Baseline, identity: str) -> bool:
    """Whether the span holds the stored text and takes nothing from the code round it that the baseline did not."""
    is_same_grammar = identity.partition("/")[0] == baseline.grammar.partition("/")[0]
    if is_same_grammar and is_nearly_current(baseline):
        # The raw hash also knows the kind of construct, such as whether a Go group is `const` or `var`.
        return span.raw == baseline.raw
    return span.context == baseline.context and tuple(text for _, text in span.texts) == baseline.text
