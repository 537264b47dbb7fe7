"""Baselines from an earlier scheme or grammar, fingerprinted again from the code that they were taken from."""

from collections.abc import Sequence

from msgspec.structs import replace

from moorline.anchors.parse.jobs import Capture, Splice
from moorline.anchors.resolver import Resolver, Version
from moorline.anchors.span import SCHEME, Span, grammar_of, is_current
from moorline.freshness.request import Request
from moorline.freshness.sighting import Cited, target_of
from moorline.git.tree import Unreadable
from moorline.graph.model import Baseline


def comparable_baselines(citations: Sequence[Cited], request: Request) -> dict[Cited, Baseline | None]:
    """Each baseline as today's scheme would have taken it. None where that cannot be known."""
    baselines: dict[Cited, Baseline | None] = {cited: cited.baseline for cited in citations}
    outdated = _outdated(citations, request.resolver)
    if outdated:
        baselines |= dict.fromkeys(outdated) | _taken_again(outdated, request)
    return baselines


def _outdated(citations: Sequence[Cited], resolver: Resolver) -> list[Cited]:
    current: dict[tuple[int, str, str], bool] = {}
    outdated = []
    for cited in citations:
        baseline = cited.baseline
        if baseline.quote is not None:
            # A quote is its own baseline, whatever the scheme.
            continue
        key = (baseline.scheme, baseline.grammar, baseline.file)
        if key not in current:
            content = resolver.read(baseline.file)
            current[key] = is_current(*key, content if isinstance(content, bytes) else None, target_of(baseline))
        if not current[key]:
            outdated.append(cited)
    return outdated


def _taken_again(outdated: list[Cited], request: Request) -> dict[Cited, Baseline]:
    """From git, or else from the stored text. Today's code is never the source."""
    by_version: dict[Version, list[Cited]] = {}
    spliced = set()
    for cited in outdated:
        data = request.past.file(cited)
        if data is None:
            data = _from_stored_text(cited.baseline, request.resolver)
            spliced.add(cited)
        if data is not None:
            by_version.setdefault((cited.baseline.file, data), []).append(cited)

    tasks = [
        (*version, Capture(tuple(target_of(cited.baseline) for cited in group)))
        for version, group in by_version.items()
    ]
    taken = {}
    for (version, group), reading in zip(by_version.items(), request.resolver.search(tasks), strict=True):
        if isinstance(reading, Unreadable):
            continue
        for cited, span in zip(group, reading.findings, strict=True):
            if not isinstance(span, Span):
                continue
            baseline = _refingerprinted(cited.baseline, version, span)
            if cited not in spliced:
                taken[cited] = replace(baseline, errors=reading.errors)
            elif _is_just_the_stored_text(span, cited.baseline):
                # Round a spliced text stands today's code, which proves nothing about errors.
                taken[cited] = baseline
    return taken


def _refingerprinted(old: Baseline, version: Version, span: Span) -> Baseline:
    grammar = grammar_of(*version, span.target)
    return replace(old, scheme=SCHEME, grammar=grammar, fingerprint=span.fingerprint, raw=span.raw, body=span.body)


def _from_stored_text(baseline: Baseline, resolver: Resolver) -> bytes | None:
    if not baseline.whole:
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


def _is_just_the_stored_text(span: Span, baseline: Baseline) -> bool:
    """Whether the span holds the stored text and takes nothing from the code round it that the baseline did not."""
    return span.context == baseline.context and tuple(text for _, text in span.texts) == baseline.text
