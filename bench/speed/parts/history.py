"""Catch-up over commits that touch no anchor, and a replay of the repository's own history."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median
from typing import Any

from msgspec.structs import replace

from bench.speed import claims, truth
from bench.speed.corpus import MOST_SYMBOLS, Corpus
from bench.speed.figures import Figure, ratio
from bench.speed.parts.audit import audit
from bench.speed.progress import BenchError, Skipped, counted
from bench.speed.source import append_commits, git
from bench.speed.symbols import Symbol, grammars, survey

_COMMITS_A_ROUND = 70
_MOST_REPLAYED = 300
_STOPS = 2


def catch_up(corpus: Corpus) -> Iterator[Figure]:
    root, count = corpus.copy_of_store(corpus.middle_size), _COMMITS_A_ROUND * corpus.rounds
    # Beside anchored files, so that comparing the top of two trees does not settle it.
    notes = sorted({posixpath.join(posixpath.dirname(each.file), "NOTES.txt") for each in corpus.symbols})
    corpus.install.moorline(root, "catch-up")
    runs, floors = [], []
    for turn in counted("Catching up", range(corpus.few_rounds)):
        append_commits(root, ({notes[at % len(notes)]: b"%d %d\n" % (turn, at)} for at in range(count)))
        floors.append(corpus.install.time(root, "git", "log", "--first-parent", "--raw", f"-{count}"))
        runs.append(corpus.install.moorline(root, "catch-up", "--json"))
        if runs[-1].json()["commits"] != count:
            raise BenchError(f"catch-up did not process {count} commits: {runs[-1].json()}")
    work = f"`catch-up`, {count:,} commits that touch no anchor, {corpus.middle_size:,} claims"
    figure = ratio(work, runs, floors, "commits/s")
    detail = f"{figure.value:.3g} times `git log --raw`: {figure.detail}"
    yield replace(figure, value=count / median(figure.seconds), detail=detail, at_least=200)


def replay(corpus: Corpus) -> Iterator[Figure]:
    first, *later = git(
        corpus.bare, "rev-list", "--first-parent", "--reverse", f"-{_MOST_REPLAYED + 1}", "HEAD"
    ).split()
    if not later:
        raise Skipped("the repository has no history")
    root = corpus.clone("replay")
    git(root, "reset", "--quiet", "--hard", first)
    try:
        functions = corpus.functions_among(survey(root, MOST_SYMBOLS, corpus.source.focus))
    except BenchError as error:
        raise Skipped(f"{error} at {first[:7]}") from error
    corpus.apply(root, claims.one_each(functions), "none")
    before, start = _meanings(root, functions), _name(root, first)
    stops = sorted({-(-len(later) * stop // _STOPS) - 1 for stop in range(1, _STOPS + 1)})
    for stop in counted(f"Replaying {len(later)} commits", stops):
        git(root, "reset", "--quiet", "--hard", later[stop])
        files = {file: grammar for file, grammar in grammars(functions).items() if (root / file).is_file()}
        floors, runs, again = [], [], []
        for _ in range(corpus.few_rounds if stop == stops[-1] else 1):
            floors.append(corpus.install.parse(root, files))
            runs.append(audit(corpus, root))
            again.append(audit(corpus, root, again=True))
        results = runs[-1].json()["claims"]
        work = f"Audit of every function of {start} at {_name(root, later[stop])}"
        yield ratio(f"{work}, first time", runs, floors, "P", 6, _tally(results))
        yield ratio(f"{work}, again", again, floors, "P", 1.5)
    if before:
        yield from _against_python(results, before, _meanings(root, functions))


def _name(root: Path, commit: str) -> str:
    short, _, subject = git(root, "log", "-1", "--format=%h %s", commit).partition(" ")
    return subject if 0 < len(subject) <= 16 else short


def _tally(results: Sequence[dict[str, Any]]) -> str:
    names = {"unchanged": "fresh", "moved": "moved", "changed": "changed", "unreadable": "unreadable"}
    counts = Counter(names.get(result["anchors"][0]["status"], "gone") for result in results)
    shown = ["fresh", "moved", "changed", "gone"] + ["unreadable"] * ("unreadable" in counts)
    return ", ".join(f"{counts[name]:,} {name}" for name in shown)


def _meanings(root: Path, functions: Sequence[Symbol]) -> dict[tuple[str, str], str]:
    files = [file for file in {each.file for each in functions} if file.endswith(".py") and (root / file).is_file()]
    return {(file, name): tree for file in files for name, tree in truth.meanings((root / file).read_bytes()).items()}


def _against_python(
    results: Sequence[dict[str, Any]], before: dict[tuple[str, str], str], after: dict[tuple[str, str], str]
) -> Iterator[Figure]:
    """For functions that stayed in their file."""
    # Names, by whether the function is the same and whether it was called fresh.
    found: dict[tuple[bool, bool], list[str]] = defaultdict(list)
    for result in results:
        place = result["anchors"][0]["file"], result["anchors"][0]["symbol"]
        if place in before and place in after:
            found[before[place] == after[place], result["freshness"] == "fresh"].append("#".join(place))
    for same, name, most in ((False, "changed functions called fresh", 0), (True, "unchanged ones called stale", None)):
        wrong, right = found[same, not same], found[same, same]
        detail = f"of {len(wrong) + len(right):,}" + (f", such as `{wrong[0]}`" if wrong else "")
        yield Figure(f"Replay, {name}", len(wrong), "", detail, most)
