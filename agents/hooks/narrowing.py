"""Most edits stay inside a few functions, and then only the claims that cite or use those need judging."""

from collections.abc import Iterable

from moorline.anchors.diffs.stretches import stretches
from moorline.anchors.parse.jobs import Survey
from moorline.anchors.parse.pool import parsers
from moorline.anchors.references.model import DependencyKind
from moorline.anchors.span import Span
from moorline.base.text import decode
from moorline.freshness.supports import stored_dependencies
from moorline.git.tree import Content, Tree, Unreadable
from moorline.grammars import load
from moorline.grammars.detect import detect
from moorline.graph.model import Baseline, Entry

_Path = tuple[str, ...]


def edited_symbols(file: str, old: Content, new: Content) -> set[_Path] | None:
    """Those whose bodies hold every changed line. None if any other line changed, such as an import or a header."""
    language = detect(file)
    if not (isinstance(old, bytes) and isinstance(new, bytes) and language and load.rules(language).references.is_code):
        return None
    old_spans, new_spans = parsers.run(file, old, Survey()), parsers.run(file, new, Survey())
    if isinstance(old_spans, Unreadable) or isinstance(new_spans, Unreadable) or _paths(old_spans) != _paths(new_spans):
        return None
    symbols: set[_Path] = set()
    for before, after, is_equal in stretches(*((decode(data) or "").split("\n") for data in (old, new))):
        if not is_equal:
            symbols.update((_holder(old_spans, before), _holder(new_spans, after)))
    return None if () in symbols else symbols


def _paths(spans: list[Span]) -> set[_Path]:
    return {span.target.path for span in spans}


def _holder(spans: list[Span], lines: slice) -> _Path:
    """The innermost symbol that has these lines, counted from 0, below its first. Empty if there is none."""
    holding = [span for span in spans if (span.start_line or 0) <= lines.start and lines.stop <= (span.end_line or 0)]
    return max(_paths(holding), key=len, default=())


def rests_on(entry: Entry, file: str, symbols: set[_Path], tree: Tree) -> bool:
    baselines = (baseline for verification in entry.verifications for baseline in verification.baselines if baseline)
    return any(_cites(baseline, file, symbols) or _uses(baseline, file, symbols, tree) for baseline in baselines)


def _cites(baseline: Baseline, file: str, symbols: Iterable[_Path]) -> bool:
    """One of them, something in one, or something that holds one, as the whole file does."""
    path = baseline.path
    return baseline.file == file and any(path[: len(symbol)] == symbol[: len(path)] for symbol in symbols)


def _uses(baseline: Baseline, file: str, symbols: Iterable[_Path], tree: Tree) -> bool:
    if not baseline.tracing:
        text = "\n".join(baseline.text).encode() if baseline.whole else tree.read(baseline.file)
        return not isinstance(text, bytes) or any(name.encode() in text for symbol in symbols for name in symbol)
    used = [found for found in stored_dependencies(baseline) if found.file == file]
    names = {found.name for found in used if found.kind is not DependencyKind.ENCLOSING}
    holders = {name for found in used for name in found.symbol.split(".")}
    return any(names.intersection(symbol) or symbol[-1] in holders for symbol in symbols)
