"""Measures Moorline on a real repository, each figure beside its floor and its target. See bench/README.md."""

import argparse
import sys
import time
from importlib.util import find_spec
from pathlib import Path

from bench.fetch import CACHE, FetchError
from bench.speed.progress import BenchError, Skipped, say
from moorline import MoorlineError

_FAILURES = (BenchError, FetchError, MoorlineError, OSError)
_FEWEST_CLAIMS = 20


def _sizes(text: str) -> list[int]:
    words = text.split(",")
    if not all(word.strip().isdecimal() and int(word) >= _FEWEST_CLAIMS for word in words):
        raise argparse.ArgumentTypeError(f"give numbers of claims from {_FEWEST_CLAIMS} up, such as 1000,10000")
    return [int(word) for word in words]


def _arguments(argv: list[str] | None, parts: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    add = parser.add_argument
    add("--repo", type=Path, metavar="PATH", help="a repository or plain folder, which is only read (default: Django)")
    add("--sizes", type=_sizes, default="1000,10000,100000", help="numbers of claims (default: %(default)s)")
    add("--only", type=lambda text: text.split(","), default=parts, metavar="PARTS", help=f"of {','.join(parts)}")
    add("--retrieval", type=Path, metavar="FOLDER", help="labelled graphs to score relevance on")
    add("--truth", type=Path, metavar="FOLDER", help="sheets of claims on real history, labelled true or false")
    add("--clones", type=Path, metavar="FOLDER", help="a clone of each sheet's repository, under its name")
    add("--out", type=Path, default=CACHE.parent / "bench", metavar="FOLDER", help="default: build/bench")
    add("--rounds", type=int, default=15, metavar="N", help="how much to repeat each measurement (default: 15)")
    arguments = parser.parse_args(argv)
    if unknown := [name for name in arguments.only if name not in parts]:
        parser.error(f'no part "{unknown[0]}": choose from {", ".join(parts)}')
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    for folder in filter(None, (arguments.retrieval, arguments.truth, arguments.clones)):
        if not folder.is_dir():
            parser.error(f"{folder} is not a folder")
    if arguments.repo and arguments.repo.resolve().is_relative_to(arguments.out.resolve()):
        parser.error("--out must not be the repository or a folder above it")
    return arguments


def _run(argv: list[str] | None) -> int:
    from bench.speed.corpus import Corpus
    from bench.speed.parts import PARTS
    from bench.speed.report import Part, Results
    from bench.speed.source import Source

    arguments = _arguments(argv, list(PARTS))
    out = arguments.out.resolve()
    labelled = (arguments.retrieval, arguments.truth, arguments.clones)
    corpus = Corpus(Source.of(arguments.repo, out), out, arguments.sizes, arguments.rounds, *labelled)
    results, failed = Results.resume(out, corpus.source.name, corpus.key), False
    for number, name in enumerate(arguments.only, 1):
        say(f"[{number}/{len(arguments.only)}] {name}")
        figures, problem, start = [], None, time.monotonic()
        try:
            for figure in PARTS[name](corpus):
                figures.append(figure)
                say(f"    {figure.work}: {figure.shown}" + (f" (wanted {figure.target})" * (figure.met is False)))
        except Skipped as reason:
            problem = f"was skipped: {reason}"
        except _FAILURES as error:
            problem, failed = f"failed: {error}", True
        corpus.clear_scratch()
        results.parts[name] = Part(figures, round(time.monotonic() - start, 1), problem)
        results.write(out, list(PARTS))
        say(f"  {name} {problem or f'took {results.parts[name].seconds:.0f} s'}")
    results.plot(out, list(PARTS))
    print(results.markdown(arguments.only))
    say(f"Wrote results.json, results.md and results.png in {out}")
    return int(failed)


def main(argv: list[str] | None = None) -> int:
    """0 whether or not the targets are met; 1 if a part could not be measured."""
    try:
        if missing := [name for name in ("matplotlib", "pytest_benchmark", "rank_bm25") if not find_spec(name)]:
            raise BenchError(f"{missing[0]} is not installed: pip install -e '.[bench]'")
        return _run(argv)
    except _FAILURES as error:
        say(f"error: {error}")
        return 1
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
