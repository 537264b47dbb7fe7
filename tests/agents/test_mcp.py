import asyncio
import json
import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from subprocess import PIPE

import jsonschema
import pytest
from mcp import Client, MCPError, StdioServerParameters

from moorline.agents.mcp.roots import Roots
from moorline.agents.mcp.server import build
from moorline.memory.workspace import Workspace
from tests.repo import Repo

pytestmark = pytest.mark.usefixtures("model")

SOURCE = "def retries():\n    # TODO: back off\n    return 3\n"
CLAIM = {"text": "Requests are tried three times.", "anchors": ["net.py#retries"]}


@pytest.fixture
def repo(repo):
    repo.commit({"net.py": SOURCE})
    return repo


def talk(server, story):
    async def run():
        async with Client(server) as client:

            async def call(tool, fails=False, **arguments):
                result = await client.call_tool(tool, arguments)
                assert result.is_error == fails, result.content[0].text
                return result.content[0].text

            await story(client, call)

    asyncio.run(asyncio.wait_for(run(), 120))


def in_process(repo):
    return build(Roots(Workspace(repo.root)))


def first_id(text):
    return re.search(r"claim\.[\w.]*\w", text)[0]


def test_a_claims_whole_life_over_stdio(repo):
    async def story(client, call):
        claim = first_id(await call("remember", **CLAIM))
        assert "matched" in await call("remember", **CLAIM | {"text": "Requests are tried three times"})
        fresh = await call("context", query="retry count")
        assert fresh == repo.memory.context("retry count").to_markdown() + f"\n> Root: {repo.root}\n"
        assert claim in fresh

        repo.edit("net.py", "return 3", "return 2 + 1")
        assert "[STALE" in await call("context", query="retry count", files=["net.py"], limit=1, budget=500)
        token = re.search(r"Review token: `(\w+)`", await call("triage"))[1]
        assert "`triage`" in await call("confirm", fails=True, id=claim, seen="0")
        await call("confirm", id=claim, seen=token)
        assert "Nothing needs attention" in await call("triage")

        repo.edit("net.py", "2 + 1", "8")
        revised = first_id(await call("revise", id=claim, text="Requests are tried eight times."))
        assert repo.verdicts() == {revised: ("fresh", "checked")}
        await call("retire", id=revised, reason="No longer wanted.")
        repo.claim("claim.outside", "The gateway drops idle connections.")
        packet = await call("context", query="gateway connections, and requests tried", limit=5)
        assert ("claim.outside" in packet, revised in packet) == (True, False)

    arguments = ["-P", "-m", "moorline", "mcp"]
    talk(StdioServerParameters(command=sys.executable, args=arguments, cwd=repo.root, env=dict(os.environ)), story)


def test_the_tools_and_prompt_on_offer(repo, no_model):
    async def story(client, call):
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        assert {name: list(tool.input_schema["properties"]) for name, tool in tools.items()} == {
            "context": ["query", "files", "limit", "budget", "root"],
            "remember": ["text", "anchors", "kind", "proposal", "skip_duplicates", "private", "root"],
            "confirm": ["id", "seen", "root"],
            "revise": ["id", "text", "anchors", "seen", "root"],
            "retire": ["id", "reason", "root"],
            "show": ["id", "full", "root"],
            "settle": ["decisions", "root"],
            "triage": ["limit", "root"],
            "check_docs": ["paths", "base", "limit", "root"],
            "digest_scan": ["cursor", "root"],
        }
        jsonschema.validate(CLAIM, tools["remember"].input_schema)
        destructive = {name for name, tool in tools.items() if tool.annotations.destructive_hint}
        assert destructive == {"revise", "retire", "settle"}
        with pytest.raises(MCPError, match="The tools are context") as unknown:
            await client.call_tool("approve", {"id": "claim.a"})
        assert unknown.value.code == -32602
        [message] = (await client.get_prompt("digest")).messages
        assert message.content.text == repo.run("digest", "procedure").out
        with pytest.raises(MCPError, match="digest"):
            await client.get_prompt("other")

    talk(in_process(repo), story)


def test_showing_and_settling_need_no_shell(repo, no_model):
    repo.claim("a", "Requests are retried.", "net.py#retries")
    repo.claim("b", "Requests are tried three times.", "net.py#retries")
    repo.edit("net.py", "return 3", "return 8")

    async def story(client, call):
        shown = await call("show", id="a")
        assert "+    return 8" in shown
        assert "needs `seen`" in await call("revise", fails=True, id="b", anchors=["net.py"])
        confirm = {"id": "a", "action": "confirm", "seen": re.search(r"Review token: `(\w+)`", shown)[1]}
        revise = {"id": "b", "action": "revise", "text": "Requests are tried eight times."}
        assert "Settled 2 of 2" in await call("settle", decisions=[confirm, revise])
        repo.edit("net.py", "def retries", "def attempts")
        await call("revise", id="a", anchors=["net.py#attempts"])

    talk(in_process(repo), story)
    fresh = [each.text for each in repo.memory.audit().claims if each.freshness == "fresh"]
    assert fresh == ["Requests are retried."]


def test_the_server_does_not_repeat_instructions_that_the_projects_files_give(repo, no_model):
    assert "Before a task" in in_process(repo).instructions
    repo.run("setup", "claude")
    assert "Before a task" not in in_process(repo).instructions


def test_digesting_needs_no_shell(repo, no_model):
    repo.edit("net.py", "back off", "back \x7f off")

    async def story(client, call):
        repo.write({"CLAUDE.md": "See [one](gone.md) and [two](lost.md).\n"})
        assert "CLAUDE.md:1: dead link `gone.md`\n1 more" in await call("check_docs", limit=1)
        found = json.loads(await call("digest_scan"))
        assert (found["root"], repo.store_dir.exists()) == (str(repo.root), False)
        claim = {"id": "claim.wait", "text": "retries should wait.", "code_anchors": found["candidates"][0]["anchor"]}
        await call("remember", proposal={"creates": {"claims": [claim]}})
        assert json.loads(await call("digest_scan"))["candidates"][0]["stored_as"] == "claim.wait"

    talk(in_process(repo), story)


def test_anchors_as_agents_write_them(repo, no_model):
    repo.write({"C#/mailer.rb": "class Mailer\n  def deliver; end\nend\n"})
    forms = ["net.py:1-3#retries", '["net.py"]', {"file": "net.py", "quote": "back off"}]
    forms += [["C#/mailer.rb#Mailer#deliver", "C#"], f"{repo.root}/net.py#retries"]

    async def story(client, call):
        for at, anchors in enumerate(forms):
            await call("remember", text=f"Note {at}.", anchors=anchors, kind="risk", root=None)
        assert "redacted" in await call("remember", text="The token is ghp_" + "a1B2" * 9)

    talk(in_process(repo), story)
    assert [(each.file, each.symbol) for claim in repo.memory.audit().claims for each in claim.anchors] == [
        ("net.py", "retries"),
        ("net.py", None),
        ("net.py", None),
        ("C#/mailer.rb", "Mailer#deliver"),
        ("C#", None),
        ("net.py", "retries"),
    ]


@pytest.mark.parametrize(
    ("tool", "arguments", "advice"),
    [
        ("context", {}, "give a query"),
        ("context", {"qeury": "a"}, 'Did you mean "query"?'),
        ("context", {"query": "a", "limit": 0}, "limit: expected a whole number"),
        ("context", {"query": "a", "files": ["../a"]}, "leaves the repository"),
        ("remember", {}, "give either `text`"),
        ("remember", {"text": "a", "proposal": {}}, "give either `text`"),
        ("remember", {"text": "a", "anchors": ["net.py#retrys"]}, 'Did you mean "retries"?'),
        ("remember", {"text": "a", "anchors": [3]}, "anchors: expected a list"),
        ("remember", {"text": "a", "kind": "rsk"}, 'Did you mean "risk"?'),
        ("retire", {"id": "claim.a"}, "reason: is required"),
        ("retire", {"id": "claim.a", "reason": "b"}, "claim.a"),
        ("digest_scan", {"cursor": "2"}, "not a cursor"),
        ("revise", {"id": "claim.a"}, "give `text`, `anchors`, or both"),
        ("settle", {"decisions": [{"id": "claim.a", "action": "confirm"}]}, "decisions[0].seen: is required"),
        ("settle", {"decisions": [{"id": "claim.a", "action": "retire", "reason": "b"}]}, 'no claim "claim.a"'),
    ],
)
def test_an_error_says_how_to_correct_the_call(repo, no_model, tool, arguments, advice):
    async def story(client, call):
        assert advice in await call(tool, fails=True, **arguments)

    talk(in_process(repo), story)
    assert not repo.store_dir.exists()


def test_each_worktree_is_judged_by_its_own_files(repo, tmp_path, no_model):
    repo.git("worktree", "add", "-q", tmp_path / "side")
    side, other = Repo((tmp_path / "side").resolve()), Repo.create(tmp_path / "other")
    side.edit("net.py", "3", "8")

    async def story(client, call):
        await call("remember", **CLAIM)
        there, here = await asyncio.gather(*(call("context", query="tried", root=each) for each in ("../side", "")))
        assert ("[STALE" in there, f"Root: {side.root}\n" in there) == (True, True)
        assert ("[STALE" in here, f"Root: {repo.root}\n" in here) == (False, True)
        repo.git("worktree", "remove", "--force", side.root)
        for root in (other.root, tmp_path, side.root, repo.root / "net.py"):
            assert "leave `root` out" in await call("remember", fails=True, text="a", root=str(root))

    talk(in_process(repo), story)
    assert not other.store_dir.exists()


def test_worktrees_share_one_model(repo, tmp_path):
    repo.git("worktree", "add", "-q", tmp_path / "side")
    roots = Roots(Workspace(repo.root))
    home, side = (each.embedder(each.settings(), []) for each in (roots.home, roots.workspace("../side")))
    assert home is not None
    assert side is home


NOISY = """
import os, subprocess, sys
from moorline.cli.main import run
from moorline.agents.mcp.tools import TOOLS, Tool

def noisy(workspace):
    print("stray")
    os.write(1, b"stray")
    subprocess.run([sys.executable, "-c", "print('stray')"], close_fds=False)
    return str(sorted({"onnxruntime", "duckdb", "numpy"} & set(sys.modules)))

TOOLS["noisy"] = Tool(noisy, "", {})
run()
"""


@pytest.mark.parametrize("ending", ["end of input", "interrupt"])
def test_the_handshake_loads_no_model_and_only_the_protocol_reaches_stdout(repo, ending):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-P", "-c", NOISY, "mcp"], cwd=repo.root, text=True, **pipes) as server:

        def send(**message):
            print(json.dumps({"jsonrpc": "2.0"} | message), file=server.stdin, flush=True)
            return json.loads(server.stdout.readline())["result"] if "id" in message else None

        assert send(id=1, method="initialize", params=hello)["serverInfo"]["name"] == "moorline"
        send(method="notifications/initialized")
        assert send(id=2, method="tools/call", params={"name": "noisy"})["content"][0]["text"] == "[]"
        if ending == "interrupt":
            server.send_signal(signal.SIGINT)
            server.wait(30)
        out, err = server.communicate(timeout=30)
    assert (out, err.count("stray"), "Traceback" in err) == ("", 3, False)
    assert server.returncode == (-signal.SIGINT if ending == "interrupt" else 0)


@contextmanager
def session(folder, **options):
    """A server of its own process, past the handshake, and a function that sends it a message."""
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    command = [sys.executable, "-P", "-m", "moorline", "mcp"]
    with subprocess.Popen(command, cwd=folder, text=True, stdin=PIPE, stdout=PIPE, **options) as server:

        def send(wait=False, **message):
            print(json.dumps({"jsonrpc": "2.0"} | message), file=server.stdin, flush=True)
            return json.loads(server.stdout.readline()) if wait else None

        send(wait=True, id=1, method="initialize", params=hello)
        send(method="notifications/initialized")
        yield server, send


@pytest.mark.parametrize("ending", ["cancelled", "end of input"])
def test_a_write_that_nobody_waits_for_does_not_happen(repo, no_model, ending):
    repo.claim("a", "Requests are retried.", "net.py#retries")
    retire = {"name": "retire", "arguments": {"id": "a", "reason": "Gone."}}
    with session(repo.root) as (server, send):
        with Workspace(repo.root).ledger.lock("another writer"):
            send(id=2, method="tools/call", params=retire)
            assert send(wait=True, id=3, method="tools/call", params={"name": "triage"})["id"] == 3
            if ending == "cancelled":
                send(method="notifications/cancelled", params={"requestId": 2})
                send(wait=True, id=4, method="tools/call", params={"name": "triage"})
            else:
                server.stdin.close()
                assert server.wait(30) == 0
        if ending == "cancelled":
            note = {"name": "remember", "arguments": {"text": "The lock is free."}}
            assert not send(wait=True, id=5, method="tools/call", params=note)["result"]["isError"]
    assert repo.memory.show("a").state == "live"


def test_a_server_started_elsewhere_serves_the_project_that_claude_code_names(repo, tmp_path, no_model):
    (elsewhere := tmp_path / "elsewhere").mkdir()
    with session(elsewhere, env=os.environ | {"CLAUDE_PROJECT_DIR": str(repo.root)}) as (_, send):
        send(wait=True, id=2, method="tools/call", params={"name": "remember", "arguments": CLAIM})
    assert (len(repo.verdicts()), list(elsewhere.iterdir())) == (1, [])
