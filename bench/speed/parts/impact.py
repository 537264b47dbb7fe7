"""How well impact tells the false claims from the true ones, on labelled history."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec

from bench.sheets import Row, Sheet, aged, read_sheets
from bench.speed.corpus import Corpus
from bench.speed.figures import Figure
from bench.speed.processes import Installation
from bench.speed.progress import Skipped
from moorline import Audit, Result

# What the first release printed for the 320 published rows. Other sheets have no such figures to be held to.
_PUBLISHED_ROWS = 320
_RELEASED_DIFF_CHARACTERS = 301_906
_RELEASED_PACKET_CHARACTERS = 547_264
# What the two cuts between levels aim for, when they are set on other repositories.
_TRUE_HIGH, _TRUE_LOW = 0.10, 0.60


class Scored(NamedTuple):
    project: str
    row: Row
    result: Result

    @property
    def score(self) -> float:
        return self.result.impact.score if self.result.impact else -1.0

    @property
    def level(self) -> str:
        return self.result.impact.level if self.result.impact else "low"

    @property
    def diffs(self) -> str:
        return "".join(each.diff or "" for each in (*self.result.anchors, *self.result.dependencies))


def measure(corpus: Corpus) -> Iterator[Figure]:
    if corpus.truth is None or corpus.clones is None:
        raise Skipped("give --truth FOLDER and --clones FOLDER")
    scored, packet_characters = [], 0
    for sheet in read_sheets(corpus.truth):
        root = aged(sheet, corpus.clones, corpus.scratch / sheet.name)
        scored += _audited(corpus.install, sheet, root)
        for query in sheet.queries:
            packet = corpus.install.moorline(root, "graph", "context", "--limit", "8", "--", query, embedder="none")
            packet_characters += len(packet.output.decode())
    yield from figures(scored, packet_characters)


def _audited(install: Installation, sheet: Sheet, root: Path) -> list[Scored]:
    run = install.moorline(root, "graph", "audit", "--json", embedder="none", codes=(0, 1))
    results = {result.id: result for result in msgspec.json.decode(run.output, type=Audit).claims}
    return [Scored(sheet.project, row, results[row.id]) for row in sheet.claims]


def figures(scored: Sequence[Scored], packet_characters: int) -> Iterator[Figure]:
    true, false = _labelled(scored, "true"), _labelled(scored, "false")
    yield Figure("Impact: AUC, false against true", _auc(scored), "", _sizes(scored), at_least=0.87)
    yield _share("False claims that are high", false, lambda each: each.level == "high", at_least=60)
    yield _share("True claims that are high", true, lambda each: each.level == "high", at_most=12)
    yield _share("True claims that are low", true, lambda each: each.level == "low", at_least=55)
    yield _share("False claims that are low", false, lambda each: each.level == "low", at_most=10)
    yield _share("True claims that are stale", true, lambda each: each.result.freshness != "fresh")
    caused = [each for each in scored if each.row.cause]
    yield _share("Causes that are in a diff", caused, lambda each: each.row.cause.needle in each.diffs, at_least=72)

    is_published = len(scored) == _PUBLISHED_ROWS
    most_in_diffs = _RELEASED_DIFF_CHARACTERS if is_published else None
    most_in_packets = round(0.65 * _RELEASED_PACKET_CHARACTERS) if is_published else None
    yield Figure("Characters in diffs", sum(len(each.diffs) for each in scored), "", at_most=most_in_diffs)
    yield Figure("Characters in packets", packet_characters, "", at_most=most_in_packets)
    projects = sorted({each.project for each in scored})
    for project in projects if len(projects) > 1 else ():
        yield _held_out(project, scored)


def _held_out(project: str, scored: Sequence[Scored]) -> Figure:
    """The signals have no fitted weights, so the two cuts are all that can be tuned on the other repositories."""
    own = [each for each in scored if each.project == project]
    others = sorted(each.score for each in _labelled(scored, "true") if each.project != project)
    low_below, high_from = (others[int(share * len(others))] for share in (_TRUE_LOW, 1 - _TRUE_HIGH))

    def shares(is_counted: Callable[[float], bool]) -> str:
        groups = [[is_counted(each.score) for each in _labelled(own, label)] for label in ("false", "true")]
        return "{:.0%} of false, {:.0%} of true".format(*(sum(group) / (len(group) or 1) for group in groups))

    high, low = shares(lambda score: score >= high_from), shares(lambda score: score < low_below)
    return Figure(f"AUC on {project}", _auc(own), "", f"{_sizes(own)}; cut on the others: high {high}; low {low}")


def _labelled(scored: Sequence[Scored], label: str) -> list[Scored]:
    return [each for each in scored if each.row.label == label]


def _sizes(scored: Sequence[Scored]) -> str:
    return f"{len(_labelled(scored, 'false'))} false, {len(_labelled(scored, 'true'))} true"


def _auc(scored: Sequence[Scored]) -> float:
    """The chance that a false claim scores above a true one. A tie counts half."""
    pairs = [(false.score, true.score) for false in _labelled(scored, "false") for true in _labelled(scored, "true")]
    return sum((false > true) + (false == true) / 2 for false, true in pairs) / (len(pairs) or 1)


def _share(work: str, among: Sequence[Scored], is_counted: Callable[[Scored], bool], **target: float) -> Figure:
    count = sum(map(is_counted, among))
    return Figure(work, 100 * count / (len(among) or 1), "%", f"{count} of {len(among)}", **target)
