"""One HTML document that holds its data, style and script, and may load nothing else."""

import base64
import hashlib
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import jinja2
import msgspec

from moorline.base.text import printable
from moorline.base.version import VERSION
from moorline.cli.view.content import Content
from moorline.cli.view.desk import Done
from moorline.memory.workspace import Workspace
from moorline.results.docs import Dead

_ASSETS = Path(__file__).with_name("assets")
_STYLES = "theme controls layout summary queue claim diff decisions lists map"
# Joined into one module, so each may use the names of the others. Only main.js runs anything.
_SCRIPTS = (
    "elements memory search address diff claim commands server forms decisions "
    "queue topics lists map keys controls main"
)


class Live(msgspec.Struct):
    """What a served page knows of its server."""

    stamp: str
    last: Done | None


class Offline(msgspec.Struct):
    """What a written page has in a server's stead."""

    # The command that writes it anew.
    again: str
    dead: tuple[Dead, ...]


def render(content: Content, workspace: Workspace, origin: Live | Offline) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_ASSETS),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    style, script = _joined("styles/{}.css", _STYLES), _joined("scripts/{}.js", _SCRIPTS)
    head = workspace.repository.head()
    return environment.get_template("page.html").render(
        name=printable(workspace.root.name),
        branch=printable(head.branch or ""),
        commit=(head.commit or "")[:7],
        written=datetime.now(UTC),
        version=VERSION,
        live=isinstance(origin, Live),
        again=printable(origin.again) if isinstance(origin, Offline) else "",
        has_claims=bool(content.claims),
        data=for_the_page({"content": content, "live" if isinstance(origin, Live) else "offline": origin}),
        style=style,
        script=script,
        style_hash=_hash(style),
        script_hash=_hash(script),
    )


def for_the_page(value: Any) -> Any:
    return _spelled_out(msgspec.to_builtins(value))


def _joined(pattern: str, names: str) -> str:
    return "\n".join((_ASSETS / pattern.format(name)).read_text(encoding="utf-8") for name in names.split())


def _hash(source: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()


def _spelled_out(value: Any) -> Any:
    """So that no character can reorder what a reviewer reads, or act on the terminal that a command is pasted into."""
    if isinstance(value, str):
        return printable(value.replace("\r\n", "\n"))
    if isinstance(value, dict):
        return {key: _spelled_out(member) for key, member in value.items()}
    return [_spelled_out(member) for member in value] if isinstance(value, (list, tuple)) else value
