import os
import pty
import signal
import subprocess
import sys
from contextlib import suppress

import pytest

import moorline
from moorline.cli.main import COMMANDS
from tests.repo import claim
from tests.samples import CLIENT

MOORLINE = [sys.executable, "-P", "-m", "moorline"]


@pytest.fixture
def repo(repo):
    repo.commit({"net.py": CLIENT, "C#/a.rb": "class Mailer\n  def deliver\n  end\nend\n"})
    repo.claim("c", "Three tries.", "net.py#retries")
    repo.edit("net.py", "return 3", "return 8")
    return repo


def on_a_terminal(repo, *arguments, **environment):
    ours, theirs = pty.openpty()
    environment = (
        {key: value for key, value in os.environ.items() if key != "NO_COLOR"} | {"TERM": "xterm"} | environment
    )
    process = subprocess.Popen([*MOORLINE, *arguments], cwd=repo.root, stdout=theirs, env=environment)
    os.close(theirs)
    shown = b""
    with suppress(OSError):
        while piece := os.read(ours, 4096):
            shown += piece
    process.wait()
    os.close(ours)
    return shown.decode()


def test_colour_and_tables_only_on_a_terminal(repo):
    assert "\x1b[32m    +    return 8" in on_a_terminal(repo, "graph", "context", "tries")
    assert "\x1b" not in on_a_terminal(repo, "graph", "context", "tries", NO_COLOR="1")
    assert "─" in on_a_terminal(repo, "symbols", "net.py")
    assert repo.spawn("symbols", "net.py").out.startswith("1-1    TIMEOUT\n")


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(repo, command):
    ran = repo.run(command, "--help")
    assert ran.code == 0 and ("examples:" in ran.out or "commands:" in ran.out)


def test_version_and_bad_usage(repo):
    assert repo.run("--version").out == f"moorline {moorline.__version__}\n"
    ran = repo.run("graph", "contxt", "--json")
    assert ran.code == 2 and 'Did you mean "context"?' in ran.json["errors"][0]
    assert repo.run("-C", "nowhere", "status").code == repo.run().code == 2


@pytest.mark.parametrize("written", ["C#/a.rb#Mailer#deliver", "C#/a.rb:2-3#Mailer#deliver", "C#\\a.rb#Mailer#deliver"])
def test_anchors_on_the_command_line(repo, written):
    found = repo.anchor(repo.run("claim", "add", "It delivers.", "--anchor", written, "--json").json["id"])
    assert (found.file, found.symbol) == ("C#/a.rb", "Mailer#deliver")


def test_bash_completes_commands_and_flags(repo):
    script = repo.run("completion", "bash").out

    def offered(*words):
        ask = f"COMP_WORDS=(moorline {' '.join(words)}); COMP_CWORD={len(words)}; _moorline; echo ${{COMPREPLY[@]}}"
        return subprocess.run(["bash", "-c", script + ask], capture_output=True, text=True).stdout.split()

    assert offered("gr") == ["graph"]
    assert offered("-C", "claim", "graph", "context", "--st") == ["--strict"]


def test_a_closed_pipe_ends_quietly(repo):
    repo.apply(*(claim(f"c{n}", f"Claim {n}. " + "word " * 200) for n in range(300)))
    process = subprocess.Popen(
        [*MOORLINE, "graph", "read"], cwd=repo.root, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_ctrl_c_ends_quietly(repo):
    os.mkfifo(pipe := repo.root.parent / "proposal.json")
    process = subprocess.Popen([*MOORLINE, "proposal", "apply", pipe], cwd=repo.root, stderr=subprocess.PIPE)
    with pipe.open("wb"):
        process.send_signal(signal.SIGINT)
    assert (process.stderr.read(), process.wait()) == (b"", 130)


def test_a_synced_query_imports_nothing_heavy(repo):
    repo.git("checkout", "net.py")
    ran = subprocess.run(
        [sys.executable, "-X", "importtime", *MOORLINE[1:], "graph", "context", "tries"],
        cwd=repo.root,
        capture_output=True,
        text=True,
    )
    loaded = {line.rpartition("|")[2].strip() for line in ran.stderr.splitlines()}
    assert "### 1. c" in ran.stdout and "numpy" in loaded
    assert not loaded & {"duckdb", "pygit2", "rich", "filelock", "tree_sitter", "jinja2", "mcp"}


def test_text_may_follow_options_or_start_with_a_dash(repo):
    assert repo.run("graph", "context", "-tries", "--json").json["claims"][0]["id"] == "c"
    assert repo.run("graph", "context", "tries", "--stritc").code == 2
    new = repo.run("claim", "revise", "c", "--anchor", "net.py#retries", "Eight tries.", "--json").json["id"]
    assert repo.memory.show(new).text == "Eight tries."


def test_a_folder_option_moves_file_arguments_and_not_the_process(repo, tmp_path, monkeypatch):
    from moorline.cli.main import main

    monkeypatch.chdir(tmp_path)
    assert main(["-C", "repo", "graph", "export", "out.jsonl"]) == 0
    assert os.getcwd() == str(tmp_path) and (repo.root / "out.jsonl").is_file()
    assert repo.run("-C", "repo", "graph", "export", "out.jsonl", "--json", cwd=tmp_path).json["file"] == "out.jsonl"
    assert repo.run("-C", "repo", "graph", "import", "out.jsonl", cwd=tmp_path).out == "Nothing new.\n"
    assert repo.run("-C", "net.py", "status").err == "error: cannot change to net.py: Not a directory.\n"
