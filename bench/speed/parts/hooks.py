"""An agent's hook as a new process, against floor E."""

import json
import random
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from bench.speed.corpus import Corpus
from bench.speed.edits import edited
from bench.speed.figures import Figure, ratio
from bench.speed.processes import Run
from bench.speed.progress import BenchError, Skipped, counted

_TARGET_SIZE = 10_000
_UNCITED = "uncited-notes.txt"


def measure(corpus: Corpus) -> Iterator[Figure]:
    size = corpus.middle_size
    root, cited = corpus.copy_of_store(size), corpus.cited(size)
    editable = [symbol for symbol in cited if symbol.edit_at]
    if not editable:
        raise Skipped("no cited function can be edited")
    symbols = random.Random(0).sample(editable, min(corpus.rounds, len(editable)))
    (root / _UNCITED).write_text("Notes.\n", "utf-8")
    corpus.install.embed("warm up")
    floors, unread, unedited, recalls, edits = [], [], [], [], []
    for session, symbol in enumerate(counted(f"Hooks on {size:,} claims", symbols)):
        _hook(corpus, root, session, "SessionStart")
        floors.append(corpus.install.embed(symbol.symbol))
        unread.append(_hook(corpus, root, session, "PostToolUse", "Read", _UNCITED))
        unedited.append(_hook(corpus, root, session, "PostToolUse", "Edit", _UNCITED))
        recalls.append(_hook(corpus, root, session, "PostToolUse", "Read", symbol.file))
        with edited(root, [symbol], really=True):
            edits.append(_hook(corpus, root, session, "PostToolUse", "Edit", symbol.file))
    told = sum(bool(run.output) for run in edits)
    if any(run.output for run in unread + unedited) or not all(run.output for run in recalls):
        raise BenchError("a hook spoke of a file that no claim cites, or was silent on one that claims do")
    if (root / ".git" / "moorline" / "hook.failure").exists():
        raise BenchError("a hook failed; `moorline doctor` says why")
    per_file = Counter(claim["code_anchors"][0]["file"] for claim in corpus.claims(size))
    load = f"{median(per_file[symbol.file] for symbol in symbols):g} claims on the file"
    for work, runs, most, note in (
        ("a read of a file that no claim cites", unread, 0.25, ""),
        ("an edit of a file that no claim cites", unedited, 0.25, ""),
        ("a read that recalls", recalls, 0.5, load),
        ("an edit of a cited function", edits, 1, f"{told} of {len(edits)} broke a claim"),
    ):
        yield ratio(f"Hook, {size:,} claims: {work}", runs, floors, "E", most if size == _TARGET_SIZE else None, note)


def _hook(corpus: Corpus, root: Path, session: int, event: str, tool: str = "", file: str = "") -> Run:
    payload = {"session_id": f"bench-{session}", "cwd": str(root), "hook_event_name": event, "source": "startup"}
    call = {"tool_name": tool, "tool_input": {"file_path": str(root / file)}} if tool else {}
    return corpus.install.moorline(root, "hook", "claude", given=json.dumps(payload | call).encode())
