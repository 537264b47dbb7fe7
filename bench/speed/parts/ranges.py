"""Line ranges over real history, and what they cost to capture and to check."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from statistics import median

from msgspec.structs import replace

import moorline
from bench.sheets import at_base, oldest_of_each, read_sheets
from bench.speed.chunks import Chunk, Diff, Version, cut, has_same_tokens
from bench.speed.corpus import Corpus
from bench.speed.figures import Figure, ratio
from bench.speed.parts.warm import against, run_cases
from bench.speed.progress import Skipped, counted, say
from bench.speed.source import git
from moorline.grammars.detect import detect
from moorline.grammars.load import rules

Read = Callable[[str], Version]

_MOST_CHUNKS = 10_000
_MOST_COMMITS = 300
# Of Django's releases, 5.1.
_RELEASES_BACK = 1
_MOST_NAMED = 10
_CAPTURE = """
import json, sys, moorline
chunks = json.load(open(sys.argv[1]))
assert not moorline.capture_many(".", {key: [chunk] for key, chunk in enumerate(chunks)}).problems
"""


def measure(corpus: Corpus) -> Iterator[Figure]:
    root = corpus.clone("ranges")
    back = _MOST_COMMITS if corpus.source.path else _RELEASES_BACK
    last, *earlier = git(root, "rev-list", "--first-parent", f"-{back + 1}", "HEAD").split()
    if not earlier:
        raise Skipped("the repository has no history")
    git(root, "reset", "--quiet", "--hard", earlier[-1])
    chunks = cut(root, corpus.source.focus, _MOST_CHUNKS)
    yield from _costs(corpus, root, chunks)
    yield from _followed(root, chunks, last)
    if corpus.truth and corpus.clones:
        for sheet in oldest_of_each(read_sheets(corpus.truth), corpus.clones):
            root = at_base(sheet, corpus.clones, corpus.scratch / sheet.name)
            for figure in _followed(root, cut(root, "", _MOST_CHUNKS), sheet.later):
                yield replace(figure, work=f"{figure.work}, {sheet.project}")


def _followed(root: Path, chunks: Sequence[Chunk], later: str) -> Iterator[Figure]:
    """From the commit that is checked out to a later one."""
    diff = Diff(root, git(root, "rev-parse", "HEAD").strip(), later)
    before = {file: Version(file, (root / file).read_bytes()) for file in {chunk.file for chunk in chunks}}
    baselines = moorline.capture_many(root, {chunk: [chunk._asdict()] for chunk in chunks}, source=False).baselines
    git(root, "reset", "--quiet", "--hard", later)
    say(f"  Checking {len(chunks):,} chunks")
    verdicts = moorline.check(root, baselines)
    after = cache(lambda file: Version(file, (root / file).read_bytes() if (root / file).is_file() else b""))
    yield from _accuracy(verdicts, diff, before.__getitem__, after)
    yield from _embedding_again(verdicts, diff, before.__getitem__, after)


def _costs(corpus: Corpus, root: Path, chunks: Sequence[Chunk]) -> Iterator[Figure]:
    listing, anchors = corpus.scratch / "chunks.json", [chunk._asdict() for chunk in chunks]
    listing.write_text(json.dumps(anchors), "utf-8")
    languages = {chunk.file: detect(chunk.file) or "" for chunk in chunks}
    grammars = {file: rules(language).grammar or language for file, language in languages.items()}
    work, runs, floors = f"Capturing {len(chunks):,} chunks of {len(grammars):,} files", [], []
    for _ in counted(work, range(corpus.few_rounds)):
        floors.append(corpus.install.parse(root, grammars))
        runs.append(corpus.install.time(root, corpus.install.python, "-P", "-c", _CAPTURE, listing))
    yield ratio(work, runs, floors, "P", 3)
    ours, bare = run_cases(corpus, "chunks", ["chunks"], root=str(root), queries=[], chunks=anchors)["chunks"]
    work = "Checking ten chunks of unchanged files, warm"
    yield Figure(work, median(ours) / median(bare), "embeddings", against(ours, bare), 1, None, ours, bare)


def _accuracy(verdicts: Mapping[Chunk, moorline.Verdict], diff: Diff, before: Read, after: Read) -> Iterator[Figure]:
    intact = {chunk: place for chunk in verdicts if (place := diff.intact(chunk))}
    fresh = {chunk: place for chunk, verdict in verdicts.items() if (place := _fresh_at(verdict))}
    lost = [chunk for chunk, place in intact.items() if fresh.get(chunk) != place]
    # A place that git gives to another chunk is a repetition of this one's text, and not this one.
    taken = set(intact.values())
    missed = [
        chunk
        for chunk, place in fresh.items()
        if chunk not in intact
        and (place in taken or not has_same_tokens(chunk, before(chunk.file), place, after(place.file)))
    ]
    for chunk in (*lost[:_MOST_NAMED], *missed[:_MOST_NAMED]):
        found = verdicts[chunk].anchors[0]
        say(f"    Misjudged: {chunk} is {found.status} at line {found.start_line}; git says {intact.get(chunk)}")
    kept = len(intact) - len(lost)
    in_changed_files = sum(chunk.file in diff.successors for chunk in intact)
    detail = f"{kept:,} of {len(intact):,}, of which {in_changed_files:,} are in changed files"
    yield Figure(
        "Intact chunks, fresh at the right lines", 100 * kept / max(len(intact), 1), "%", detail, at_least=99.5
    )
    detail = (
        f"of {len(verdicts) - len(intact):,} that git's diff touches, {len(fresh.keys() - intact.keys()):,} are fresh"
    )
    yield Figure("Chunks whose tokens changed, called fresh", len(missed), "", detail, at_most=0)


def _embedding_again(
    verdicts: Mapping[Chunk, moorline.Verdict], diff: Diff, before: Read, after: Read
) -> Iterator[Figure]:
    ways: dict[str, Callable[[Chunk], bool]] = {
        "a hash for each file": lambda chunk: chunk.file in diff.successors,
        "a hash at fixed lines": lambda c: before(c.file).between(*c[1:]) != after(c.file).between(*c[1:]),
        "`verbatim`": lambda chunk: not verdicts[chunk].anchors[0].verbatim,
    }
    for way, is_outdated in ways.items():
        count = sum(map(is_outdated, verdicts))
        yield Figure(
            f"Chunks to embed again, by {way}", 100 * count / len(verdicts), "%", f"{count:,} of {len(verdicts):,}"
        )


def _fresh_at(verdict: moorline.Verdict) -> Chunk | None:
    [found] = verdict.anchors
    if (verdict.freshness, verdict.basis) != ("fresh", "checked") or not found.start_line or not found.end_line:
        return None
    return Chunk((found.moved_to or found).file, found.start_line, found.end_line)
