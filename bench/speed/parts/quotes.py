"""An audit of many quotes in one file, against one of a tenth as many."""

from collections.abc import Iterator
from pathlib import Path

from bench.speed.corpus import Corpus
from bench.speed.figures import Figure, ratio
from bench.speed.parts.audit import audit
from bench.speed.progress import counted
from bench.speed.source import append_commits, git

_FEW, _MANY = 200, 2000


def measure(corpus: Corpus) -> Iterator[Figure]:
    few, many = _quoted(corpus, _FEW), _quoted(corpus, _MANY)
    work, runs, floors = f"`graph audit`, {_MANY:,} quotes in one edited file, against {_FEW}", [], []
    for _ in counted(work, range(corpus.few_rounds)):
        for root, times in ((few, floors), (many, runs)):
            with (root / "steps.py").open("a") as file:
                file.write("# Reviewed.\n")
            times.append(audit(corpus, root))
    yield ratio(work, runs, floors, "times", 10, f"{runs[-1].json()['counts']['fresh']:,} fresh")


def _quoted(corpus: Corpus, count: int) -> Path:
    root = corpus.scratch / f"quotes-{count}"
    git(corpus.scratch, "init", "--quiet", "--initial-branch=bench", root)
    source = "".join(f"def step_{n}(x):\n    y = x + {n}\n    return y\n\n" for n in range(count))
    append_commits(root, [{"steps.py": source.encode()}])
    claims = [
        {
            "id": f"claim.{n}",
            "text": f"Step {n} adds {n}.",
            "code_anchors": [{"file": "steps.py", "quote": f"y = x + {n}"}],
        }
        for n in range(count)
    ]
    corpus.apply(root, claims, "none")
    return root
