"""Takes baselines of cited code."""

from collections.abc import Iterable, Mapping
from posixpath import basename, dirname
from typing import NamedTuple

from msgspec.structs import replace

from moorline.anchors.parse.jobs import Capture, FileFindings, Finding
from moorline.anchors.references.files import TreeFiles
from moorline.anchors.references.model import Uses
from moorline.anchors.references.tracer import Tracer
from moorline.anchors.resolver import Budget, Resolver, Version
from moorline.anchors.span import SCHEME, Span, Target, digest, grammar_of
from moorline.base import limits
from moorline.base.errors import did_you_mean
from moorline.base.redact import redact
from moorline.freshness.check import Judgement
from moorline.freshness.copies import copies_of
from moorline.freshness.seals import sealed
from moorline.freshness.sighting import Sighting, target_of
from moorline.freshness.supports import with_supports
from moorline.freshness.verdicts import Status
from moorline.git.tree import NoFile, Unreadable
from moorline.graph.model import Anchor, Baseline, Claim, Occasion, Verification

_MOST_FILE_HINTS = 20
_MOST_NEAR_PATHS = 500


class Wanted(NamedTuple):
    file: str
    # A string is a symbol's name as written.
    what: Target | str

    @classmethod
    def of(cls, anchor: Anchor) -> "Wanted":
        return cls(anchor.file, anchor.symbol or Target(quote=anchor.quote, lines=anchor.lines))

    @classmethod
    def as_judged(cls, claim: Claim, judgement: Judgement) -> list["Wanted"]:
        """A claim's anchors, where a check has just found them."""
        wanted = [cls.of(anchor) for anchor in claim.code_anchors]
        for at, baseline in enumerate(judgement.verification.baselines if judgement.verification else ()):
            if baseline:
                seen = judgement.sightings[at]
                file = seen.moved_to.file if seen.span and seen.moved_to else baseline.file
                wanted[at] = cls(file, _as_seen(baseline, seen))
        return wanted


def _as_seen(baseline: Baseline, seen: Sighting) -> Target:
    """A range that is gone keeps its marks, so that whatever now has its line numbers is not taken for it."""
    place = seen.span or (baseline if seen.status is Status.UNCHANGED else None)
    if baseline.marks and place and place.start_line and place.end_line:
        return Target(lines=(place.start_line, place.end_line))
    return target_of(baseline)


class Captured(NamedTuple):
    baselines: dict[Wanted, Baseline]
    # Why each of the others does not resolve.
    faults: dict[Wanted, str]
    redacted_files: set[str]
    commit: str | None
    branch: str | None
    uncommitted: set[str]
    # Those with a syntax error in or next to them.
    unbounded: list[Wanted]

    def verification(self, claim: str, wanted: Iterable[Wanted], occasion: Occasion = Occasion.WRITTEN) -> Verification:
        baselines = tuple(self.baselines.get(each) for each in wanted)
        uncommitted = any(each.file in self.uncommitted for each in baselines if each)
        return Verification(claim, baselines, self.commit, occasion, uncommitted, self.branch if uncommitted else None)


def capture(resolver: Resolver, wanted: Iterable[Wanted]) -> Captured:
    captured = Captured({}, {}, set(), resolver.tree.commit, resolver.tree.branch, set(), [])
    by_file = _in_readable_files(captured, resolver, wanted)
    jobs = {file: Capture(tuple(each.what for each in group), traced=True) for file, group in by_file.items()}
    readings = resolver.resolve(jobs, "Taking baselines")
    for file, reading in readings.items():
        group = by_file[file]
        findings: list[Finding] = [reading] * len(group) if isinstance(reading, Unreadable) else reading.findings
        _collect(captured, resolver, dict(zip(group, findings, strict=True)), getattr(reading, "errors", 0))
    if by_file and captured.commit:
        captured.uncommitted.update(resolver.tree.uncommitted())
        _note_copies(captured, resolver)
    _note_supports(captured, resolver, readings)
    return captured


def _in_readable_files(captured: Captured, resolver: Resolver, wanted: Iterable[Wanted]) -> dict[str, list[Wanted]]:
    """By file. The rest are directories or faults, and are noted as such."""
    by_file: dict[str, list[Wanted]] = {}
    for each in dict.fromkeys(wanted):
        content = resolver.read(each.file)
        if isinstance(content, bytes):
            by_file.setdefault(each.file, []).append(each)
        elif content is NoFile.DIRECTORY and each.what == Target():
            captured.baselines[each] = Baseline(each.file, directory=True)
        else:
            captured.faults[each] = _no_file(resolver, each.file, content, len(captured.faults) < _MOST_FILE_HINTS)
    return by_file


def _note_copies(captured: Captured, resolver: Resolver) -> None:
    spans = {wanted: baseline for wanted, baseline in captured.baselines.items() if not baseline.directory}
    found = copies_of(list(spans.values()), sorted(captured.uncommitted), resolver)
    for (wanted, baseline), copies in zip(spans.items(), found, strict=True):
        captured.baselines[wanted] = replace(baseline, copies=copies)


def _note_supports(captured: Captured, resolver: Resolver, readings: Mapping[str, FileFindings | Unreadable]) -> None:
    files, tracer = TreeFiles(resolver.tree, resolver.read), Tracer(resolver, Budget())
    for file, reading in readings.items():
        for question, answer in () if isinstance(reading, Unreadable) else reading.uses:
            tracer.tell(files, (file, question), answer)
    spans = {wanted: baseline for wanted, baseline in captured.baselines.items() if baseline.has_dependencies}
    traces = tracer.trace(files, [(baseline.file, Uses(baseline.path)) for baseline in spans.values()])
    frames = resolver.frames({file for trace in traces for file in trace.files if files.is_code(file)})
    for (wanted, baseline), trace in zip(spans.items(), traces, strict=True):
        uncommitted = captured.uncommitted if captured.commit else trace.files
        captured.baselines[wanted] = sealed(with_supports(baseline, trace, files, uncommitted), frames)


def _collect(captured: Captured, resolver: Resolver, findings: Mapping[Wanted, Finding], errors: int) -> None:
    file = next(iter(findings)).file
    data, keeps_text = resolver.read(file), not resolver.tree.is_ignored(file)
    for wanted, found in findings.items():
        if not isinstance(found, Span) or not isinstance(data, bytes):
            captured.faults[wanted] = _no_target(wanted, found)
            continue
        kept = _kept_text(found) if keeps_text else _KeptText()
        if kept.is_redacted:
            captured.redacted_files.add(file)
        if found.reach:
            captured.unbounded.append(wanted)
        captured.baselines[wanted] = _baseline((file, data), resolver.file_hash(file) or "", found, errors, kept)


class _KeptText(NamedTuple):
    texts: tuple[str, ...] = ()
    is_redacted: bool = False
    is_whole: bool = False


def _kept_text(span: Span) -> _KeptText:
    texts = tuple(text for _, text in span.texts)
    if not texts:
        return _KeptText()
    if span.target.is_range:
        # It was redacted as part of its file.
        redacted, is_redacted = texts, digest(texts[0].encode()) != span.raw
    else:
        redacted = tuple(redact(text, keep_lines=True) for text in texts)
        is_redacted = redacted != texts
    capped = _capped(redacted)
    return _KeptText(capped, is_redacted, is_whole=capped == texts and not is_redacted)


def _baseline(version: Version, file_hash: str, span: Span, errors: int, kept: _KeptText) -> Baseline:
    target = span.target
    return Baseline(
        version[0],
        target.path,
        target.quote,
        scheme=SCHEME,
        grammar=grammar_of(*version, target),
        file_hash=file_hash,
        fingerprint=span.fingerprint,
        raw=span.raw,
        body=span.body,
        context=span.context,
        start_line=span.start_line,
        end_line=span.end_line,
        errors=errors if target.quote is None else 0,
        reach=span.reach if target.path and (errors or span.reach) else None,
        marks=target.marks,
        text=kept.texts,
        whole=kept.is_whole,
    )


def _capped(texts: tuple[str, ...]) -> tuple[str, ...]:
    kept: list[str] = []
    room = limits.BASELINE_TEXT_CHARS
    for text in texts:
        if len(text) > room:
            return (*kept, text[:room].rpartition("\n")[0])
        kept.append(text)
        room -= len(text)
    return texts


def _no_file(resolver: Resolver, file: str, content: NoFile | Unreadable, with_hint: bool) -> str:
    if isinstance(content, Unreadable):
        return f"cannot read {file}: {content.reason}."
    if content is NoFile.DIRECTORY:
        return f"{file} is a directory, so it has no symbols or quotes."
    at = "" if resolver.tree.is_working else f" at {(resolver.tree.commit or '')[:7]}"
    hint = did_you_mean(file, paths_near(file, resolver.tree.paths())) if with_hint else ""
    return f"no file {file}{at}.{hint}"


def paths_near(file: str, paths: list[str]) -> list[str]:
    """Those with its name or, failing that, those in its folder."""
    namesakes = [path for path in paths if basename(path).lower() == basename(file).lower()]
    return (namesakes or [path for path in paths if dirname(path) == dirname(file)])[:_MOST_NEAR_PATHS]


def _no_target(wanted: Wanted, found: Finding) -> str:
    if isinstance(found, Unreadable):
        return f"cannot read {wanted.file}: {found.reason}."
    if isinstance(wanted.what, Target) and wanted.what.quote:
        return f"the quote is not in {wanted.file}. It must be whole words, and match but for line breaks."
    if isinstance(wanted.what, Target) and wanted.what.marks:
        return f"the range cannot be found in {wanted.file}."
    return getattr(found, "reason", "") or f"the symbol cannot be found in {wanted.file}."
