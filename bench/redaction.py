"""Counts the secrets that redaction misses, and the lines of real source that it alters. See bench/README.md."""

import argparse
import json
import zlib
from collections.abc import Iterator
from pathlib import Path

from moorline.base.redact import redact

_LARGEST_FILE = 200_000


def labelled_lines(report: Path, half: int) -> list[tuple[str, str]]:
    """Each line with its secret, from a report in CredSweeper's format. A secret of several lines is left out."""
    findings = [finding["line_data_list"] for finding in json.loads(report.read_bytes())]
    pairs = {(lines[0]["line"], lines[0]["value"]) for lines in findings if len(lines) == 1}
    return sorted(pair for pair in pairs if zlib.crc32(pair[0].encode()) % 2 == half)


def source_lines(folder: Path) -> Iterator[tuple[str, str]]:
    """Each line as it is, and as redaction of its whole file leaves it."""
    for path in sorted(folder.rglob("*")):
        if ".git" in path.parts or not path.is_file() or path.stat().st_size > _LARGEST_FILE:
            continue
        data = path.read_bytes()
        if b"\0" not in data:
            text = data.decode(errors="replace")
            yield from zip(text.split("\n"), redact(text, keep_lines=True).split("\n"), strict=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.redaction", description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, metavar="FOLDER", help="real source")
    parser.add_argument("--labelled", type=Path, metavar="REPORT", help="lines with secrets")
    parser.add_argument("--list", action="store_true", help="print altered lines, and the tuning half's misses")
    arguments = parser.parse_args()
    for half, name in enumerate(("tuning", "held-out") if arguments.labelled else ()):
        lines = labelled_lines(arguments.labelled, half)
        missed = [line for line, secret in lines if secret in redact(line)]
        print(f"{name} half: {len(lines) - len(missed)} of {len(lines)} secrets redacted")
        if arguments.list and name == "tuning":
            print(*missed, sep="\n")
    for folder in arguments.folders:
        lines = list(source_lines(folder))
        altered = [line for line, redacted in lines if line != redacted]
        print(f"{folder.name}: {len(altered):,} of {len(lines):,} lines altered")
        if arguments.list:
            print(*altered, sep="\n")


if __name__ == "__main__":
    main()
