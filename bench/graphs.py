"""Labelled graphs for scoring relevance, in the two forms that bench/README.md describes."""

import json
import tomllib
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import moorline
from bench.speed.source import git

QUERIES = Path(__file__).with_name("queries")


class Graph(NamedTuple):
    name: str
    # Each query's grades, by id.
    queries: Mapping[str, Mapping[str, int]]
    # Makes its store in an empty folder.
    build: Callable[[Path], None]


def from_proposals(folder: Path) -> list[Graph]:
    """Their code is not at hand."""
    graphs = []
    for file in sorted([*folder.glob("queries.json"), *folder.glob("*/queries.json")]):
        queries = {each["query"]: each["grades"] for each in json.loads(file.read_bytes())["queries"]}
        graphs.append(Graph(file.parent.name, queries, partial(_apply_proposals, file.parent)))
    if not graphs:
        raise FileNotFoundError(f"no queries.json in {folder} or its subfolders")
    return graphs


def from_sheets(sheets: Path, repositories: Path) -> list[Graph]:
    """Those that we have queries for, each with the code that its claims were written about."""
    graphs = []
    for file in sorted(QUERIES.glob("*.toml")):
        sheet = json.loads((sheets / f"{file.stem}.json").read_bytes())
        clone = repositories.resolve() / sheet["repo"].rpartition("/")[2]
        graphs.append(Graph(file.stem, tomllib.loads(file.read_text("utf-8")), partial(_apply_sheet, sheet, clone)))
    return graphs


def _apply_proposals(folder: Path, root: Path) -> None:
    with moorline.open(root) as memory:
        for proposal in sorted(folder.glob("*.proposal.json")):
            memory.apply(proposal, allow_unresolved=True)


def _apply_sheet(sheet: Mapping[str, Any], clone: Path, root: Path) -> None:
    git(root, "clone", "--quiet", "--shared", "--no-checkout", clone, ".")
    git(root, "checkout", "--quiet", sheet["base"])
    claims = [{key: claim[key] for key in ("id", "text", "code_anchors")} for claim in sheet["claims"]]
    with moorline.open(root) as memory:
        memory.apply({"creates": {"claims": claims}}, allow_unresolved=True)
