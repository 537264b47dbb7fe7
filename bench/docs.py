"""Scores `docs check` against a folder of labelled documents. bench/README.md gives the format and the method."""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path

from moorline.git.repository import Repository
from moorline.memory.docs.check import check_docs

LEAST_RECALL = 0.75
LEAST_PRECISION = 0.90


def score(labels: Path, repositories: Path) -> Counter[str]:
    """Counts of lines that were `found`, `missed` and `wrong`. Each miss and each wrong line is printed."""
    counts: Counter[str] = Counter()
    for sheet in sorted(labels.glob("*.json")):
        labelled = json.loads(sheet.read_text())
        with tempfile.TemporaryDirectory() as folder:
            _check_out(_clone_of(labelled["repo"], repositories), labelled["commit"], Path(folder))
            with closing(Repository.find(Path(folder), one_shot=True)) as repository:
                result = check_docs(repository, [document["file"] for document in labelled["documents"]])
        for document in labelled["documents"]:
            reported = {each.line: each.reference for each in result.dead if each.file == document["file"]}
            dead = {each["line"]: each["reference"] for each in document["dead"]}
            unscored = {each["line"] for each in document["debatable"]}
            counts["found"] += len(dead.keys() & reported.keys())
            missed, wrong = dead.keys() - reported.keys(), reported.keys() - dead.keys() - unscored
            for outcome, lines, references in (("missed", missed, dead), ("wrong", wrong, reported)):
                counts[outcome] += len(lines)
                for line in sorted(lines):
                    print(f"{outcome:6} {sheet.stem} {document['file']}:{line} {references[line]}")
    return counts


def _clone_of(repo: str, repositories: Path) -> Path:
    clone = repositories / repo.rpartition("/")[2]
    if not clone.is_dir():
        sys.exit(f"{clone} is missing. Clone {repo} there.")
    return clone


def _check_out(clone: Path, commit: str, folder: Path) -> None:
    subprocess.run(["git", "clone", "--quiet", "--shared", "--no-checkout", clone, folder], check=True)
    subprocess.run(["git", "-C", folder, "checkout", "--quiet", "--detach", commit], check=True)


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m bench.docs", description=__doc__)
    parser.add_argument("labels", type=Path, help="a folder of JSON files of labels")
    parser.add_argument("repositories", type=Path, help="a folder of clones, each under its repository's name")
    arguments = parser.parse_args(argv)
    counts = score(arguments.labels, arguments.repositories)
    found, dead, reported = counts["found"], counts["found"] + counts["missed"], counts["found"] + counts["wrong"]
    if not dead:
        sys.exit(f"{arguments.labels} labels no dead line.")
    recall, precision = found / dead, found / max(reported, 1)
    print(f"Dead lines found: {found} of {dead}, {recall:.0%} (target {LEAST_RECALL:.0%})")
    print(f"Findings right: {found} of {reported}, {precision:.0%} (target {LEAST_PRECISION:.0%})")
    return int(recall < LEAST_RECALL or precision < LEAST_PRECISION)


if __name__ == "__main__":
    sys.exit(main())
