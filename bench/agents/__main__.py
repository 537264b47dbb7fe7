"""Runs a real agent through a read, an edit, a settlement, a shell edit and a stop. See bench/README.md."""

import argparse
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

import moorline
from bench.agents.model import serving

_FILES = {
    "limits.py": "TIMEOUT = 30\n",
    "net.py": "from limits import TIMEOUT\n\n\ndef retries():\n    return 3\n\n\ndef patience():\n    return TIMEOUT\n",
    "README.md": "A client.\n",
}
_CLAIMS = {"retries": "`retries` allows 3 tries.", "patience": "`patience` waits for `TIMEOUT`, which is 30 seconds."}
# The words that each request must be the first to hold, and to hold once.
_EXPECTED = [
    ("the instructions, once", 0, "Before a task"),
    ("the start hook", 0, "the project memory holds 2 claims"),
    ("the read hook", 1, "the project memory has claims on"),
    ("the edit hook", 2, "this edit changed code that 1 claim"),
    ("the MCP server's settle", 3, "Settled 1 of 1"),
    ("the stop hook", 5, "have left 1 claim unsettled"),
]
_TURNS = 6


def _turn(agent: ModuleType, requests: list[str]) -> Any:
    match len(requests):
        case 1:
            return agent.read("net.py")
        case 2:
            return agent.edit("net.py", "    return 3", "    return 8")
        case 3:
            token = re.search(r"seen\W+([0-9a-f]{8})", requests[-1])
            decision = {"id": "retries", "action": "revise", "text": "`retries` allows 8 tries."}
            return agent.settle([decision | {"seen": token[1] if token else "none"}])
        case 4:
            return agent.shell("sed -i s/30/5/ limits.py")
        case _:
            return agent.say("Done.")


def _project(root: Path, name: str, variables: dict[str, str]) -> None:
    def run(*command: str) -> None:
        subprocess.run(command, cwd=root, env=variables, check=True, stdout=subprocess.DEVNULL)

    for file, text in _FILES.items():
        (root / file).write_text(text, "utf-8")
    (root / ".moorline.toml").write_text('[retrieval]\nembedder = "none"\n', "utf-8")
    run("git", "init", "--quiet", "--initial-branch=main")
    run("moorline", "setup", name)
    run("git", "add", ".")
    run("git", "-c", "user.name=Bench", "-c", "user.email=bench@example.invalid", "commit", "--quiet", "-m", "Start")
    for symbol, text in _CLAIMS.items():
        run("moorline", "claim", "add", text, "--id", symbol, "--anchor", f"net.py#{symbol}")


def _converse(name: str, program: str, scratch: Path) -> list[str]:
    agent, home, root = import_module(f"bench.agents.{name}"), scratch / "home", scratch / "project"
    home.mkdir()
    root.mkdir()
    folders = [Path(sys.executable).parent, Path(shutil.which("node") or "/usr/bin/node").parent, "/usr/bin", "/bin"]
    variables = {"HOME": str(home), "PATH": os.pathsep.join(map(str, folders))}
    _project(root, name, variables)
    requests: list[str] = []
    with serving(lambda sent: _turn(agent, sent), requests) as address:
        variables |= agent.configure(home, root, address)
        command = [program, *agent.ARGUMENTS, "Allow 8 tries of 5 seconds."]
        subprocess.run(command, cwd=root, env=variables, stdin=subprocess.DEVNULL, stdout=sys.stderr, timeout=300)
    return requests


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m bench.agents", description=__doc__)
    parser.add_argument("agent", choices=("gemini", "codex"))
    parser.add_argument("program", help="the agent's executable")
    parser.add_argument("--keep", type=Path, metavar="FILE", help="write the last request to the model there")
    given = parser.parse_args()
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        parser.error("run this in a network namespace that has only loopback, as bench/README.md shows")
    with tempfile.TemporaryDirectory() as scratch:
        requests = _converse(given.agent, os.path.abspath(given.program), Path(scratch).resolve())
    if given.keep and requests:
        given.keep.write_text(requests[-1], "utf-8")
    findings = {"it stopped after one reminder": len(requests) == _TURNS}
    for what, turn, words in _EXPECTED:
        findings[what] = [request.count(words) for request in requests[: turn + 1]] == [0] * turn + [1]
    print(f"Moorline {moorline.__version__} in {given.agent}:")
    print("\n".join(f"{'ok' if passed else 'FAILED':6} {what}" for what, passed in findings.items()))
    return 0 if all(findings.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
