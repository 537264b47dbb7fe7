"""A claim going stale, start to finish, in a real repository that is thrown away afterwards."""

from pathlib import Path

from moorline.cli.arguments import Parser
from moorline.cli.call import Call

_FILE = "net/client.py"
_QUERY = "how does the HTTP client handle slow or failing requests"
_BEFORE = """\
from .retry import retry

TIMEOUT = 30


class Client:
    def headers(self):
        return {'Accept': 'application/json'}

    @retry(3)
    def fetch(self, path):
        return self.session.get(path, headers=self.headers(), timeout=TIMEOUT)

    def back_off(self, attempt):
        return min(2**attempt, 60)
"""
_AFTER = '''\
from .retry import retry

# In seconds.
TIMEOUT = (30)


class Client:
    def headers(self):
        """Sent with every request."""
        return {
            "Accept": "application/json",
        }

    @retry(8)
    def fetch(self, path):
        return self.session.get(path, headers=self.headers(), timeout=TIMEOUT)
'''
_CLAIMS = {
    "claim.timeout": ("Slow requests time out after 30 seconds.", "TIMEOUT"),
    "claim.retries": ("A failing request is tried three times.", "Client.fetch"),
    "claim.back_off": ("After a request fails, the client waits twice as long, up to a minute.", "Client.back_off"),
    "claim.accept": ("Every HTTP request asks for JSON.", "Client.headers"),
}
_PROPOSAL = {
    "creates": {
        "components": [{"id": "component.http", "name": "HTTP client"}],
        "claims": [
            {"id": id, "text": text, "about": "component.http", "code_anchors": [{"file": _FILE, "symbol": symbol}]}
            for id, (text, symbol) in _CLAIMS.items()
        ],
    }
}


def configure(parser: Parser) -> None:
    parser.runs(_run, "demo")


def _run(call: Call) -> None:
    from contextlib import closing
    from tempfile import TemporaryDirectory

    from moorline.git.scratch import commit_files
    from moorline.memory.read.context import context
    from moorline.memory.workspace import Workspace
    from moorline.memory.write.apply import Options, apply

    with TemporaryDirectory(prefix="moorline-demo-", ignore_cleanup_errors=True) as folder:
        commit_files(Path(folder), {_FILE: _BEFORE}, "Add the HTTP client")
        with closing(Workspace(Path(folder), call.terminal)) as workspace:
            apply(workspace, _PROPOSAL, Options())
            before = context(workspace, _QUERY, limit=len(_CLAIMS))
            commit_files(Path(folder), {_FILE: _AFTER}, "Retry harder")
            after = context(workspace, _QUERY, limit=len(_CLAIMS))
    asked = f'$ moorline graph context "{_QUERY}"'
    story = [
        f"> An agent has read {_FILE} and stored four claims about it.\n> {asked}\n",
        before.to_markdown(),
        "> Someone reformats the file, adds comments, raises the retries to 8 and deletes back_off.",
        f"> The ranking stays. Only the two claims whose code really changed are set apart.\n> {asked}\n",
        after.to_markdown(),
    ]
    call.answer({"before": before, "after": after}, lambda: "\n".join(story))
