import itertools
import json
import os
import subprocess
import tomllib

import pytest
import yaml

from moorline.agents.setup import wiring
from moorline.base.reading import parse_json

pytestmark = pytest.mark.usefixtures("model")

CONFIGS = {
    "claude": (".mcp.json", "mcpServers"),
    "codex": (".codex/config.toml", "mcp_servers"),
    "cursor": (".cursor/mcp.json", "mcpServers"),
    "copilot": (".mcp.json", "mcpServers"),
    "gemini": (".gemini/settings.json", "mcpServers"),
}


def everything(repo):
    paths = (path for path in repo.root.rglob("*") if ".git" not in path.parts or "moorline" in path.name)
    return {path: path.is_file() and path.read_bytes() for path in paths}


def servers(repo, agent):
    file, section = CONFIGS[agent]
    data = (repo.root / file).read_bytes()
    text = data.decode("utf-16" if data.startswith(b"\xff\xfe") else "utf-8-sig")
    return (tomllib.loads(text) if file.endswith("toml") else parse_json(text, "file"))[section]


def setup(repo, *arguments):
    ran = repo.run("setup", *arguments, "--json")
    assert ran.code == 0, ran.err
    return ran.json


@pytest.mark.parametrize("agent", CONFIGS)
def test_setup_is_repeatable_portable_and_removable(repo, agent):
    config, instructions, skill, *_ = (each["file"] for each in setup(repo, agent)["files"])
    entry = servers(repo, agent)["moorline"]
    assert (config, entry["command"], entry["args"][-1]) == (CONFIGS[agent][0], "moorline", "mcp")
    assert "STALE" in repo.read(instructions)
    assert yaml.safe_load(repo.read(skill).split("---\n")[1])["name"] == skill.split("/")[-2]
    wired = everything(repo)
    assert not any(str(repo.root).encode() in data for data in wired.values() if data)
    assert {each["action"] for each in setup(repo, agent)["files"]} == {"unchanged"}
    assert everything(repo) == wired
    for action in ("deleted", "unchanged"):
        assert {each["action"] for each in setup(repo, agent, "--remove")["files"]} == {action}
        assert everything(repo) == {}


@pytest.mark.parametrize(
    ("agent", "content"),
    [
        ("claude", ""),
        ("claude", "{}"),
        ("claude", '{"mcpServers": {}}\n'),
        ("claude", '{"z":1,"mcpServers":{"b":{"args":["}", "//"]}},"a":2}'),
        ("claude", '\ufeff{\r\n\t"mcpServers": {\r\n\t\t"b": {}\r\n\t}\r\n}\r\n'),
        ("claude", '{\n  "mcpServers": {"é": {}}\n}\n'.encode("utf-16")),
        ("cursor", '// Ours\n{\n    "mcpServers": {\n        "b": {} // why\n    },\n    "inputs": [],\n}\n'),
        ("gemini", '{\n  "mcpServers": {\n    "b": {},\n    /* "c": {} */\n  }\n}'),
        ("gemini", '{\n  "mcpServers": { // none yet\n  },\n  "hooks": {"AfterTool": []}\n}'),
        ("cursor", '{"inputs": [{"mcpServers": 1}]}'),
        ("cursor", "// Nothing yet"),
        ("codex", '# Ours\r\nmodel = "x"\r\n\r\n[mcp_servers.b]\r\ncommand = "b"'),
        ("codex", "\ufeff[mcp_servers]\n"),
        ("codex", 'a = """\n[mcp_servers.moorline]\ncommand = "moorline"\nargs = ["mcp"]\n"""\n'),
    ],
)
def test_a_config_is_merged_and_restored_to_the_byte(repo, agent, content):
    file = CONFIGS[agent][0]
    repo.write({file: content})
    before = everything(repo)
    setup(repo, agent)
    assert list(servers(repo, agent))[-1] == "moorline"
    old, new = before[repo.root / file], (repo.root / file).read_bytes()
    remaining = iter(new)
    assert all(byte in remaining for byte in old)
    if b"\r\n" in old:
        assert new.count(b"\n") == new.count(b"\r\n")
    setup(repo, agent)
    setup(repo, agent, "--remove")
    assert everything(repo) == before


@pytest.mark.parametrize("content", ["", "\n", "# Ours", "# Ours\n\n\n", "\ufeff# Ours\r\n", b"caf\xe9\n"])
def test_instructions_are_merged_and_restored_to_the_byte(repo, content):
    repo.write({"CLAUDE.md": content})
    (repo.root / ".claude").mkdir()
    before = everything(repo)
    setup(repo, "claude")
    assert (repo.root / "CLAUDE.md").read_bytes().startswith(before[repo.root / "CLAUDE.md"])
    setup(repo, "claude", "--remove")
    assert everything(repo) == before


def test_removal_in_a_clone_keeps_what_was_added_since(repo, tmp_path):
    repo.write({"CLAUDE.md": "Before\n"})
    setup(repo, "claude")
    setup(repo, "codex")
    config = json.loads(repo.read(".mcp.json"))
    config["mcpServers"]["b"] = {"command": "b"}
    repo.commit(
        {
            ".mcp.json": json.dumps(config, indent=2),
            "CLAUDE.md": repo.read("CLAUDE.md") + "\nAfter\n",
            ".codex/config.toml": repo.read(".codex/config.toml") + "[b]\n",
            ".claude/skills/moorline-digest/notes.md": "Mine",
        }
    )
    clone = repo.clone(tmp_path / "clone")
    setup(clone, "claude", "--remove")
    setup(clone, "codex", "--remove")
    assert {path.name: data for path, data in everything(clone).items() if data} == {
        ".mcp.json": json.dumps({"mcpServers": {"b": {"command": "b"}}}, indent=2).encode(),
        "CLAUDE.md": b"Before\n\nAfter\n",
        "config.toml": b"[b]\n",
        "notes.md": b"Mine",
    }


def test_older_instructions_are_brought_up_to_date(repo):
    setup(repo, "claude")
    current = everything(repo)
    repo.edit("CLAUDE.md", "Before a task", "Long ago")
    repo.edit(".claude/skills/moorline-digest/SKILL.md", "Recall first", "Long ago")
    setup(repo, "claude")
    assert everything(repo) == current


def test_the_users_own_entry_and_skill_are_left_alone(repo):
    own = '{"mcpServers": {"moorline": {"command": "uvx", "args": ["moorline", "mcp"]}}}'
    repo.write({".mcp.json": own, ".claude/skills/moorline-digest/SKILL.md": "Mine"})
    before = everything(repo)
    assert [each["action"] for each in setup(repo, "claude")["files"]] == ["kept", "created", "kept", "created"]
    assert len(setup(repo, "claude", "--remove")["warnings"]) == 2
    assert everything(repo) == before


@pytest.mark.parametrize("options", [(), ("--remove",)])
@pytest.mark.parametrize(
    ("agent", "file", "content"),
    [
        ("claude", ".mcp.json", '{"mcpServers": '),
        ("claude", ".mcp.json", "[]"),
        ("claude", ".mcp.json", '{"mcpServers": []}'),
        ("claude", ".mcp.json", '{"mcpServers": {},}'),
        ("claude", ".mcp.json", '{"mcpServers": {}, "mcpServers": {}}'),
        ("claude", "CLAUDE.md", "<!-- moorline:begin -->\nOurs\n"),
        ("claude", "CLAUDE.md", b"\x00\x01"),
        ("claude", ".claude", "a file"),
        ("cursor", ".cursor/mcp.json", "```\n{}\n```\n"),
        ("codex", ".codex/config.toml", "model = "),
        ("claude", ".claude/settings.json", '{"hooks": {"Stop": {}}}'),
    ],
)
def test_a_file_that_cannot_be_parsed_stops_every_write(repo, agent, file, content, options):
    repo.write({file: content})
    before = everything(repo)
    ran = repo.run("setup", agent, *options)
    assert (ran.code, file in ran.err) == (2, True)
    assert everything(repo) == before


@pytest.mark.parametrize(("link", "target"), [("CLAUDE.md", "../other/a.md"), (".claude", "../other")])
def test_a_symlink_out_of_the_repository_is_refused(repo, tmp_path, link, target):
    (tmp_path / "other").mkdir()
    (repo.root / link).symlink_to(target)
    ran = repo.run("setup", "claude")
    assert (ran.code, "symlink" in ran.err) == (2, True)
    assert (os.listdir(tmp_path / "other"), sorted(os.listdir(repo.root))) == ([], sorted([".git", link]))


def test_a_shared_file_stays_until_its_last_agent_goes(repo):
    repo.write({"AGENTS.md": "# Ours"})
    (repo.root / "CLAUDE.md").symlink_to("AGENTS.md")
    before = everything(repo)
    setup(repo, "claude")
    setup(repo, "codex")
    setup(repo, "claude", "--remove")
    assert repo.read("AGENTS.md").count("moorline:begin") == 1
    setup(repo, "codex", "--remove")
    assert everything(repo) == before
    assert (repo.root / "CLAUDE.md").is_symlink()


def test_a_failed_write_undoes_the_others(repo, monkeypatch):
    def write(path, data):
        if path.name == "SKILL.md":
            raise OSError(28, "No space left on device")
        path.write_bytes(data)

    repo.write({"CLAUDE.md": "# Ours\n"})
    before = everything(repo)
    monkeypatch.setattr(wiring, "write_atomically", write)
    assert repo.run("setup", "claude").code == 3
    assert everything(repo) == before


def test_it_warns_only_when_the_command_is_not_on_path(repo, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "not on PATH" in repo.run("setup", "claude").err
    (tmp_path / "moorline").touch(0o755)
    assert repo.run("setup", "claude").err == ""


THEIR_HOOK = '{"hooks": [{"type": "command", "command": "lint ]"}]}'


@pytest.mark.parametrize(
    ("agent", "file", "content"),
    [
        ("claude", ".claude/settings.json", '{"permissions": {}, "hooks": {"PostToolUse": [' + THEIR_HOOK + "]}}"),
        ("claude", ".claude/settings.json", '{\r\n\t"hooks": {\r\n\t\t"Stop": [\r\n' + THEIR_HOOK + "]}}"),
        ("codex", ".codex/hooks.json", '{"hooks": {}}'),
        ("cursor", ".cursor/hooks.json", '{"version": 1, "hooks": {"stop": [{"command": "lint"}, /* more */]}}'),
        ("cursor", ".cursor/hooks.json", '{"hooks": {"stop": []}}'),
    ],
)
def test_hooks_join_the_users_own_and_are_restored_to_the_byte(repo, agent, file, content):
    repo.write({file: content})
    before = everything(repo)
    for _ in range(2):
        setup(repo, agent)
    theirs, merged = (parse_json(text, "file")["hooks"] for text in (content, repo.read(file)))
    assert len(merged) == 3
    for event, entries in merged.items():
        assert entries[:-1] == theirs.get(event, []) and f"moorline hook {agent}" in str(entries[-1])
    setup(repo, agent, "--remove")
    assert everything(repo) == before


@pytest.mark.parametrize("agent", CONFIGS)
def test_hooks_can_be_left_out_or_taken_out_later(repo, agent):
    setup(repo, agent, "--no-hooks")
    without = everything(repo)
    assert not any(b"moorline hook" in data for data in without.values() if data)
    setup(repo, agent)
    assert everything(repo) != without
    setup(repo, agent, "--no-hooks")
    assert everything(repo) == without


def test_a_hook_that_the_user_changed_is_left_alone(repo):
    setup(repo, "claude")
    own = repo.read(".claude/settings.json").replace("moorline hook", "uvx moorline hook")
    repo.write({".claude/settings.json": own})
    assert "your own" in setup(repo, "claude")["warnings"][0]
    assert repo.read(".claude/settings.json") == own


@pytest.mark.parametrize("installed", ["", "#!/bin/sh\necho 'invalid choice' >&2\nexit 2\n"])
def test_a_hook_is_harmless_without_moorline_or_with_a_release_that_lacks_it(repo, tmp_path, installed):
    setup(repo, "gemini")
    if installed:
        (tmp_path / "moorline").write_text(installed)
        (tmp_path / "moorline").chmod(0o755)
    command = json.loads(repo.read(".gemini/settings.json"))["hooks"]["AfterTool"][0]["hooks"][0]["command"]
    done = subprocess.run(command, shell=True, env={"PATH": str(tmp_path)}, capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


def holding(repo, words):
    found = (path for path, data in everything(repo).items() if data and words in data)
    return sorted(path.relative_to(repo.root).as_posix() for path in found)


@pytest.mark.parametrize("file", ["AGENTS.md", "web/AGENTS.md"])
def test_no_claude_md_is_made_to_switch_off_agents_md(repo, file):
    repo.commit({file: "# Ours\n"})
    setup(repo, "claude")
    assert (holding(repo, b"Before a task"), (repo.root / "CLAUDE.md").exists()) == (["AGENTS.md"], False)


@pytest.mark.parametrize(
    ("theirs", "agents", "instructions", "skills"),
    [
        ({}, "claude codex", ["AGENTS.md"], [".agents", ".claude"]),
        ({"CLAUDE.md": "See @AGENTS.md.\n"}, "claude codex", ["AGENTS.md"], [".agents", ".claude"]),
        ({"CLAUDE.md": "Not `@AGENTS.md`\n"}, "claude codex", ["AGENTS.md", "CLAUDE.md"], [".agents", ".claude"]),
        ({}, "cursor claude copilot", ["CLAUDE.md"], [".claude"]),
        (
            {".gemini/settings.json": '{"context": {"fileName": "AGENTS.md"}}'},
            "gemini codex",
            ["AGENTS.md"],
            [".agents"],
        ),
    ],
)
def test_agents_that_read_one_file_get_each_text_once_in_any_order(repo, theirs, agents, instructions, skills):
    repo.write(theirs)
    before = everything(repo)
    for first, *rest in itertools.permutations(agents.split()):
        setup(repo, first)
        alone = everything(repo)
        for agent in rest:
            setup(repo, agent)
        assert holding(repo, b"Before a task") == instructions
        assert [file.split("/")[0] for file in holding(repo, b"Recall first")] == skills
        for agent in rest:
            setup(repo, agent, "--remove")
        assert everything(repo) == alone
        setup(repo, first, "--remove")
        assert everything(repo) == before


def test_what_the_first_release_wrote_is_brought_up_to_date_or_removed(repo):
    section = "<!-- moorline:begin -->\nOld\n<!-- moorline:end -->\n"
    editor = {"type": "stdio", "command": "moorline", "args": ["-C", "${workspaceFolder}", "mcp"]}
    written = {
        ".codex/config.toml": '[mcp_servers.moorline]\ncommand = "moorline"\nargs = ["mcp"]\n',
        ".vscode/mcp.json": json.dumps({"servers": {"moorline": editor}}),
        "AGENTS.md": section,
        ".github/copilot-instructions.md": section,
    }
    for upgrades in ((), ("codex", "copilot")):
        repo.write(written)
        for agent in upgrades:
            setup(repo, agent)
        if upgrades:
            assert "HF_HUB_OFFLINE" in servers(repo, "codex")["moorline"]["env_vars"]
            assert "moorline" in servers(repo, "copilot") and not (repo.root / ".vscode").exists()
        setup(repo, "codex", "--remove")
        assert holding(repo, b"Before a task") == [".github/copilot-instructions.md"]
        setup(repo, "copilot", "--remove")
        assert everything(repo) == {}


def test_it_warns_of_a_personal_file_that_hides_the_instructions(repo):
    repo.write({"AGENTS.override.md": "Mine\n"})
    assert "AGENTS.override.md keeps codex from reading AGENTS.md" in setup(repo, "codex")["warnings"][0]
