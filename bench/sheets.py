"""Sheets of claims that were true of a repository at one commit, each labelled with whether it is at a later one."""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import Struct

from bench.speed.progress import BenchError
from bench.speed.source import git


class Cause(Struct):
    file: str
    needle: str


class Row(Struct):
    id: str
    text: str
    code_anchors: list[dict[str, Any]]
    label: Literal["true", "incomplete", "false"]
    cause: Cause | None = None


class Sheet(Struct):
    repo: str
    base: str
    later: str
    claims: list[Row]
    name: str = ""

    @property
    def project(self) -> str:
        return self.repo.rpartition("/")[2]

    @property
    def queries(self) -> list[str]:
        """The first 12 words of every ninth claim."""
        return [" ".join(row.text.split()[:12]) for row in self.claims[::9]]


def read_sheets(folder: Path) -> list[Sheet]:
    sheets = []
    for file in sorted(folder.glob("*.json")):
        try:
            sheet = msgspec.json.decode(file.read_text("utf-8-sig"), type=Sheet)
        except msgspec.DecodeError as error:
            raise BenchError(f"{file} is not a sheet of labelled claims: {error}") from None
        sheets.append(msgspec.structs.replace(sheet, name=file.stem))
    if not sheets:
        raise BenchError(f"{folder} holds no sheet")
    return sheets


def oldest_of_each(sheets: Sequence[Sheet], clones: Path) -> list[Sheet]:
    """For each repository, the first sheet of those that span the most commits."""

    def age(sheet: Sheet) -> int:
        return int(git(clones / sheet.project, "rev-list", "--count", "--first-parent", f"{sheet.base}..{sheet.later}"))

    projects = dict.fromkeys(sheet.project for sheet in sheets)
    return [max((sheet for sheet in sheets if sheet.project == project), key=age) for project in projects]


def at_base(sheet: Sheet, clones: Path, root: Path) -> Path:
    clone = clones / sheet.project
    if not clone.is_dir():
        raise BenchError(f"{clone} is missing. Clone {sheet.repo} there.")
    _run(clones, "git", "clone", "--quiet", "--shared", "--no-checkout", clone.resolve(), root)
    _run(root, "git", "checkout", "--quiet", "-B", "aged", sheet.base)
    return root


def aged(sheet: Sheet, clones: Path, root: Path, embedder: str = "none") -> Path:
    """A checkout of the later commit, with the claims as they were written at the base."""
    at_base(sheet, clones, root)
    claims = [{"id": row.id, "text": row.text, "code_anchors": row.code_anchors} for row in sheet.claims]
    proposal = root / ".git" / "proposal.json"
    proposal.write_bytes(msgspec.json.encode({"title": sheet.name, "creates": {"claims": claims}}))
    apply = (sys.executable, "-P", "-m", "moorline", "proposal", "apply", proposal, "--allow-unresolved")
    _run(root, *apply, MOORLINE_EMBEDDER=embedder)
    _run(root, "git", "checkout", "--quiet", "-B", "aged", sheet.later)
    return root


def _run(folder: Path, *command: str | Path, **environment: str) -> None:
    done = subprocess.run(
        command, cwd=folder, env=os.environ | environment, capture_output=True, text=True, check=False
    )
    if done.returncode:
        raise BenchError(f"{' '.join(map(str, command))} failed:\n{done.stderr.strip()[-2000:]}")
