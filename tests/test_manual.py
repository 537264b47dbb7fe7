"""The manual says what the code does: its examples run, and its lists are the public surface."""

import argparse
import inspect
import json
import os
import re
import subprocess
import sys
import tomllib
from importlib.util import find_spec
from pathlib import Path

import msgspec
import pytest
import yaml

import moorline
from moorline.base.settings import Settings, load_settings
from moorline.cli.main import build_parser
from tests.repo import claim
from tests.samples import CLIENT

pytestmark = pytest.mark.usefixtures("model")

ROOT = Path(__file__).parents[1]
PAGES = {path.name: path for path in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))}
PAGES |= {f"{path.parent.name}/README.md": path for path in sorted(ROOT.glob("[a-z]*/README.md"))}


def page(name):
    return PAGES[name].read_text("utf-8")


def blocks(name, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page(name), re.MULTILINE | re.DOTALL)


def rows(name, heading):
    """The cells of every table whose first column has this heading."""
    tables = re.findall(rf"^\| {heading} \|.*\n\|[-|]+\n((?:\|.*\n)+)", page(name), re.MULTILINE)
    return [[cell.strip() for cell in line.split("|")[1:-1]] for table in tables for line in table.splitlines()]


def spans(cell):
    return re.findall("`([^`]+)`", cell)


@pytest.fixture
def repo(repo, monkeypatch):
    monkeypatch.setenv("PATH", os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]))
    repo.commit({"net/client.py": CLIENT})
    return repo


@pytest.mark.parametrize("name", [name for name in PAGES if blocks(name, "console")])
def test_console_examples_print_what_is_shown(repo, name):
    for step in re.split(r"^\$ ", "".join(blocks(name, "console")), flags=re.MULTILINE)[1:]:
        command, *shown = step.splitlines()
        done = subprocess.run(command, shell=True, cwd=repo.root, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        assert "\n".join(shown) in done.stdout


@pytest.mark.parametrize("example", blocks("library.md", "python"), ids=range(4))
def test_python_examples_run(repo, example):
    if "distributed" in example and not find_spec("distributed"):
        pytest.skip("the dask extra is not installed")
    (script := repo.root.parent / "example.py").write_text(example)
    assert subprocess.run([sys.executable, script], cwd=repo.root).returncode == 0


def test_the_example_proposal_applies(repo, no_model):
    [proposal] = blocks("formats.md", "json")
    assert repo.memory.apply(json.loads(proposal)).created["edges"] == 4


def test_the_settings_shown_are_all_of_them_and_the_defaults(repo):
    [shown] = blocks("settings.md", "toml")
    repo.write({".moorline.toml": shown})
    assert load_settings(repo.root) == Settings()
    known = {name for section in msgspec.to_builtins(Settings()).values() for name in section}
    assert set(re.findall(r"^(?:# )?(\w+) = ", shown, re.MULTILINE)) == known


def test_the_pre_commit_hook_catches_a_broken_claim(repo, no_model):
    _, configuration = map(yaml.safe_load, blocks("teams.md", "yaml"))
    hook, docs_hook = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    assert configuration["repos"][0]["hooks"] == [{"id": hook["id"]}]
    repo.claim("c", "Three tries.", "net/client.py#retries")
    repo.commit({"CLAUDE.md": "See `net/client.py`.\n"})
    assert repo.run(*hook["entry"].split()[1:]).code == repo.run(*docs_hook["entry"].split()[1:]).code == 0
    repo.edit("CLAUDE.md", "client", "clients")
    assert repo.run(*docs_hook["entry"].split()[1:]).code == 1
    repo.edit("net/client.py", "return 3", "return 8")
    assert repo.run(*hook["entry"].split()[1:]).code == 1


def commands(parser, path=()):
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for name, inner in action.choices.items():
                yield from commands(inner, (*path, name))
            return
    yield " ".join(path), {flag for action in parser._actions for flag in action.option_strings}


def documented_commands():
    for usage, _, fields in rows("commands.md", "Command"):
        yield re.match(r"`([a-z -]+?)(?: [^a-z]|`)", usage)[1], usage, fields


def test_every_command_and_flag_is_listed():
    listed = {
        name: {"-h", "--help", "--json", *re.findall(r"--[a-z-]+", usage)} for name, usage, _ in documented_commands()
    }
    assert listed == dict(commands(build_parser()))


def test_every_json_document_has_the_listed_fields(repo, no_model):
    repo.apply(*(claim(id, f"Claim {id} of tries.", "net/client.py#retries") for id in "abcd"), batch="first")
    repo.write({"p.json": '{"creates": {}}', "d.json": '[{"id": "b", "action": "retire", "reason": "Gone."}]'})
    operands = {
        "graph context": "tries",
        "graph view": "--no-open",
        "graph export": "../claims.jsonl",
        "graph import": "../claims.jsonl",
        "claim show": "a",
        "claim add": "New.",
        "claim revise": "d Revised.",
        "claim confirm": f"a --seen {repo.memory.show('a').review_token}",
        "claim approve": "a",
        "claim distinct": "a b",
        "claim retire": "b --reason Why.",
        "claim settle": "d.json",
        "claim purge": "c",
        "batch show": "first",
        "batch revoke": "first",
        "proposal apply": "p.json",
        "proposal validate": "p.json",
        "symbols": "net/client.py",
        "watch": "--once",
        "setup": "claude",
        "completion": "fish",
    }
    for name, _, fields in documented_commands():
        if fields:
            listed = [*(moorline.Result.__struct_fields__ if "a Result" in fields else ()), *spans(fields)]
            assert sorted(repo.run(*name.split(), *operands.get(name, "").split(), "--json").json) == sorted(listed), (
                name
            )


def test_results_have_the_listed_fields(repo):
    for heading, shape in (("Result field", moorline.Result), ("Anchor field", moorline.AnchorResult)):
        assert {name for row in rows("formats.md", heading) for name in spans(row[0])} == set(shape.__struct_fields__)
    before = repo.git("rev-parse", "HEAD")
    repo.commit()
    repo.apply(claim("a", "Three tries.", about="k"), claim("b", "Three tries."), components=[{"id": "k", "name": "K"}])
    packet = repo.memory.context("tries").to_dict()
    found = [packet["ranked"][0], packet["components"][0], packet["drift"], repo.memory.audit().to_dict()["counts"]]
    found += [repo.memory.audit(base=before).to_dict()["added"][0]]
    found += [repo.memory.show("a").to_dict()["history"][0], repo.run("status", "--json").json["drift"]]
    found += repo.memory.triage().to_dict()["duplicates"]
    assert [spans(shape)[0] for _, shape in rows("formats.md", "In")] == ["{" + ", ".join(each) + "}" for each in found]


def signature(function):
    parameters = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    names = [each.name for each in parameters]
    if keywords := [each.name for each in parameters if each.kind is each.KEYWORD_ONLY]:
        names.insert(names.index(keywords[0]), "*")
    return f"{function.__name__}({', '.join(names)})"


def test_the_librarys_public_surface_is_the_listed_one():
    public = [getattr(moorline, name) for name in moorline.__all__]
    names = {signature(each) if inspect.isfunction(each) else each.__name__ for each in public}
    assert {name for row in rows("library.md", "Name") for name in spans(row[0])} == names
    methods = {signature(each) for name, each in vars(moorline.Memory).items() if callable(each) and name[0] != "_"}
    assert {spans(row[0])[0] for row in rows("library.md", "Method")} == methods
    for values in (moorline.Status, moorline.Freshness, moorline.Basis):
        assert all(f"`{value}`" in page("concepts.md") for value in values)


def test_the_code_map_has_the_import_contracts_tiers():
    contracts = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["importlinter"]["contracts"]
    tiers = {}
    for tier, layer in enumerate(reversed(contracts[0]["layers"][1:]), 1):
        for name in layer.split(" | "):
            tiers["api/" if name.startswith("_") else f"{name}/"] = str(tier)
    assert {spans(folder)[0]: tier for tier, folder, *_ in rows("architecture.md", "Tier")} == tiers


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_somewhere(name):
    for target, _, heading in (link.partition("#") for link in re.findall(r"\]\((?!https?:)([^)]+)\)", page(name))):
        path = PAGES[name].parent / target if target else PAGES[name]
        assert path.exists(), target
        if heading:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]
