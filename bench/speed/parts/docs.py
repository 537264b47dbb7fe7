"""`docs check` of a long CLAUDE.md, in a generated repository whose code has moved on since most lines were written."""

import random
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from bench.speed.corpus import Corpus
from bench.speed.figures import Figure, duration, ratio
from bench.speed.processes import Run
from bench.speed.source import append_commits, git

_FILES, _COMMITS, _LINES = 3000, 1500, 2000
_FUNCTIONS = 12
_SECTION_LINES = 20
# Of the functions that the document names, one in this many is later renamed, and one has its number changed.
_ONE_IN = 50


def measure(corpus: Corpus) -> Iterator[Figure]:
    runs = {}
    for references in (_LINES // 10, _LINES):
        story, root = _Story(references), corpus.scratch / f"docs-{references}"
        git(corpus.scratch, "init", "--quiet", "--initial-branch=bench", root)
        append_commits(root, story.commits())
        git(root, "status", "--short")
        runs[references] = [_check(corpus, root) for _ in range(corpus.few_rounds)]
    floors = [_floor(corpus, root) for _ in range(corpus.few_rounds)]
    few, many = runs.values()
    seconds, floor = median(run.seconds for run in many), median(floors)
    detail = f"{duration(seconds)}; blame and grep take {duration(floor)}"
    work = f"`docs check` of {_LINES:,} lines"
    yield Figure(work, seconds / max(3 * floor, 1), "of its allowance", detail, at_most=1)
    yield ratio(f"{work}, against a tenth of the references", many, few, "times", at_most=10)
    for kind, planted in (("dead", story.renamed), ("review", story.contradicted)):
        found = {finding["line"] for finding in many[0].json()[kind]}
        yield Figure(f"{work}, `{kind}` lines misjudged", len(found ^ planted), "", f"of {len(planted)}", at_most=0)


def _check(corpus: Corpus, root: Path) -> Run:
    return corpus.install.moorline(root, "docs", "check", "CLAUDE.md", "--json", codes=(0, 1))


def _floor(corpus: Corpus, root: Path) -> float:
    blame = corpus.install.time(root, "git", "blame", "CLAUDE.md")
    return blame.seconds + corpus.install.time(root, "git", "grep", "-w", "absent_name", codes=(1,)).seconds


class _Story:
    """The document grows through the first half of history. Every commit edits two files."""

    def __init__(self, references: int) -> None:
        self._random = random.Random(0)
        self._files = {_path(file): _source(file) for file in range(_FILES)}
        self._spacing = _LINES // references
        self._lines: list[str] = []
        # Each line is about the file of its number.
        self._to_break: list[int] = []
        self.renamed: set[int] = set()
        self.contradicted: set[int] = set()

    def commits(self) -> Iterator[dict[str, bytes | None]]:
        yield {path: text.encode() for path, text in self._files.items()}
        for number in range(1, _COMMITS):
            changed = [self._edit(self._random.randrange(_FILES), "(session):", "(session, now):") for _ in range(2)]
            if len(self._lines) < _LINES and number % 7 == 0:
                changed.append(self._write_section())
            elif len(self._lines) == _LINES and self._to_break:
                changed += self._break_a_line()
            yield {path: self._files[path].encode() for path in changed}

    def _write_section(self) -> str:
        self._lines += [f"## Area {len(self._lines)}", ""]
        while len(self._lines) % _SECTION_LINES:
            line = len(self._lines) + 1
            if line % self._spacing:
                self._lines.append("- Keep each change small, and say why it was made.")
                continue
            self._lines.append(f"- `{_name(line, 0)}` in `{_path(line)}` retries three times.")
            if line // self._spacing % _ONE_IN in (3, 4):
                self._to_break.append(line)
        self._files["CLAUDE.md"] = "\n".join(self._lines) + "\n"
        return "CLAUDE.md"

    def _break_a_line(self) -> list[str]:
        line = file = self._to_break.pop()
        if line // self._spacing % 2:
            self.renamed.add(line)
            return [self._edit(file, _name(file, 0), f"fetch_record_{file}")]
        self.contradicted.add(line)
        return [self._edit(file, "range(3)", "range(8)")]

    def _edit(self, file: int, old: str, new: str) -> str:
        self._files[_path(file)] = self._files[_path(file)].replace(old, new, 1)
        return _path(file)


def _path(file: int) -> str:
    return f"src/area{file % 60}/module{file}.py"


def _name(file: int, function: int) -> str:
    return f"load_item_{file}_{function}"


def _source(file: int) -> str:
    body = (
        '    """Ask the server again until it answers."""\n    for retry in range({tries}):\n'
        "        reply = session.get(address, attempt=retry)\n        if reply.ok:\n            return reply.json()\n"
        "    raise TimeoutError(address)\n"
    )
    return "\n\n".join(
        f"def {_name(file, function)}(session):\n{body.format(tries=3 + function)}" for function in range(_FUNCTIONS)
    )
