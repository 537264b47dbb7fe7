"""Which references are dead, and the look-alikes that are not. Each case is one document about the same repository."""

import pytest

import moorline
from tests.repo import Repo

CLIENT = '''import os
from net.base import Transport

MAX_RETRIES = 3


class Client(Transport):
    """Once had a `legacy_login`."""

    def __init__(self):
        self.base_url = os.environ["SHOP_BASE_URL"]

    def fetch_page(self, number):
        # The sign_request step is done by the proxy.
        return self.send_bytes(number, "state/session-cache.json")


class Session:
    def close_all(self):
        return []


class Order(django.Model):
    log_level = 1
'''
CACHE = """from pools import ThreadPool

RUST_TRACE = settings.get("export.error_policy")
parser.add_argument("--dry-run")
git("merge", "--no-verify")


class Cache: ...


def warm_cache():
    asyncio.create_task("warm-up")
"""
KEPT = {
    ".gitignore": "build/\n*.local.toml\n",
    "Makefile": "test lint: deps\n\tpytest\n\nbuild-%:\n\tcc $*\n",
    "justfile": "serve port='80':\n    run\n",
    "package.json": '{"scripts": {"test:unit": "jest", "build": "tsc"}, "devDependencies": {"eslint": "9"}}',
    "net/base.py": "class Transport:\n    def send_bytes(self, data, cache): ...\n",
    "net/client.py": CLIENT,
    "net/proxy/tunnel.go": "package proxy\n\ntype Tunnel struct{}\n",
    "net/proxy/dial.go": "package proxy\n\nfunc (t *Tunnel) Dial() {}\n",
    "web/src/player.ts": "export class Player {\n  seekTo(time: number) {}\n}\n// drawFrame is gone\np.seekTo(1)\n",
    "tests/test_client.py": "def test_fetch(): ...\n",
    "jobs.md": "# Jobs of this repository\n",
    "docs/jobs/index.md": "# Jobs\n\n## Running one\n",
    "guide/setup.md": "# Set-up\n\n## First `run`\n\n<a id='old-name'></a>\n",
}
REMOVED = {
    "net/cache.py": CACHE,
    "setup.py": "",
    "tests/test_demo.py": "def get_weather(): ...\n",
    "tests/fixtures/backend/hooks.yaml": "",
    "assets/logo.txt": "logo",
    "net/base.py": KEPT["net/base.py"] + "\n\ndef close_all(): ...\n",
    "net/client.py": CLIENT.replace(
        "class Order(django.Model):", "class Order(django.Model):\n    def close_all(s): ..."
    ),
    "package.json": '{"scripts": {"deploy": "sh deploy"}}',
}

# A document for agents, and its dead references.
INSTRUCTIONS = {
    # Paths.
    "Auth is in `net/auth.py` and net/tokens.py, beside `client.py:12`.": ["net/auth.py", "net/tokens.py"],
    "See `net\\client.py`, `proxy/dial.go`, `./net/proxy/` and `net/client`.": [],
    "Images are in `assets/`, and `cache.py` warms up.": ["assets/", "cache.py"],
    "Support import/export, Video.js, `Node.js`, `/api/users`, `feature/login` and `@scope/pkg`.": [],
    "Use `net/your-feature/`, `net/<name>.py`, `net/…/x.py`, `net/use*.py` or a `service.py`.": [],
    "It has `build/app.js`, `net/dev.local.toml`, `~/.shop/rc.py` and `state/session-cache.json`.": [],
    "We need `github.com/pkg/errors`, `pallets/flask` and `../sibling/net.py`.": [],
    "```\nshop/\n├── net/\n│   ├── client.py  # HTTP\n│   ├── auth.py\n│   └── proxy/\n└── Makefile\n```": ["auth.py"],
    "```\nweb/src/views/\n├── home.ts\n└── about.ts\n```": ["web/src/views/"],
    "```python\nfrom net.nothing import made_up\nopen('net/nothing.py')\n```": [],
    # Links.
    "[a](guide/setup.md#first-run), [b](guide/setup.md#old-name), [c](net/client.py#L3), [d](https://x.test/a.md)": [],
    "[a](guide/install.md) and [b](guide/setup.md#second-run)": ["guide/install.md", "guide/setup.md#second-run"],
    "# Top\n\n[a](#top) [b](#bottom) [c](../../issues)\n\n@guide/lost.md": ["#bottom", "guide/lost.md"],
    "Example: [rule](mdc:prisma/schema.prisma)": [],
    # Symbols.
    "`fetch_page()`, `Client.base_url`, `Client.send_bytes`, `Tunnel.Dial` and `net.client.Session` work.": [],
    "`fetch_all()` pages through it, and `Cache` keeps it.": ["fetch_all()", "Cache"],
    "Requests pass `sign_request`, `legacy_login` and `drawFrame()`.": ["sign_request", "legacy_login", "drawFrame()"],
    "`Client.close_all` and `Player#fetch_page` stop it.": ["Client.close_all", "Player#fetch_page"],
    "`Order.close_all` and `Order.objects` come from the model.": ["Order.close_all"],
    "`close_all` in `net/base.py` stops it.": ["close_all"],
    "Run `pytest tests/test_client.py::test_fetch tests/test_client.py::test_send`.": [
        "tests/test_client.py::test_send"
    ],
    "It calls `os.path.join`, `JSON.parse()`, `NSWindowDelegate` and `__enter__`, with `true`.": [],
    "Tasks start with `asyncio.create_task()`, e.g. `warm-up` in a `ThreadPool`.": [],
    "`my_client` and `page_reader` fetch:\n\n```python\npage_reader = Client()\n```": [],
    "`check_token()` は提供されません。": [],
    "Use `apply_patch` for edits, and listen for `agent_end` events.": [],
    # Settings.
    "Set `SHOP_BASE_URL`, `THE_SHOP_LOG_LEVEL`, `NODE_OPTIONS` and `SHOP_API_TOKEN`.": ["SHOP_API_TOKEN"],
    "`export.error_policy` is read, and so is `request.user_agent`.": ["export.error_policy"],
    "Set `RUST_TRACE=1`, and pass `--dry-run` or `--no-verify`.": ["RUST_TRACE", "--dry-run"],
    "```sh\nexport SHOP_API_TOKEN=1\ncurl -u $SHOP_API_TOKEN\n```": [],
    # Scripts and targets.
    "`npm run test:unit`, `pnpm install`, `yarn eslint`, `make lint build-arm`, `just serve` and make sure.": [],
    "```sh\nnpm run e2e && pnpm deploy\nmake -j4 docs\njust fmt\n./net/run.py\n```": [
        *("e2e", "deploy", "docs", "fmt", "./net/run.py")
    ],
    # What the text says of it.
    "`net/cache.py` was removed. Never use `warm_cache`. The old `Cache` is slow. ~~`assets/`~~": [],
    "We will add `net/auth.py`. Name it well, e.g. `load_user`. The build generates `net/schema.py`.": [],
    "## Planned\n\n- `net/auth.py` holds `check_token()`": [],
    "Old rows are removed by `warm_cache`, so do not edit `net/cache.py`.": ["warm_cache", "net/cache.py"],
    "<!-- `net/auth.py` -->": [],
    "The site has rules too: see `net/site_rules.py` in that repo.": [],
}
# A guide for users names their files and other programs' settings, so only history can show what is dead.
GUIDES = {
    "Put `OTHER_API_KEY` in `net/settings.py`, define `on_start()`, and run `npm run dev`.": [],
    "```sh\nshop upload setup.py\n```\n\nIt lists your tool `get_weather`.": [],
    "Tokens are signed in `net/tokens.py`.": ["net/tokens.py"],
    "```\nbackend/\n└── hooks.yaml\n```\n\nIt reads `backend/hooks.yaml`, and `RUST_TRACE` too.": [],
    "Add it to your `cache.py`.": [],
    "```sh\n./tests/run.py\n```": [],
    "[a](/jobs/#running-one)": [],
    "Call `warm_cache()` from `net/cache.py`.": ["warm_cache()", "net/cache.py"],
    "[a](/guide/setup) [b](../guide/setup) [c](api/index.html) [d](lost.md)": ["lost.md"],
}
# A design note may as well be about another program, unless the sentence itself names this one's code.
DESIGNS = {
    "Their server keeps `task_statuses` and `chat_sessions`.": [],
    "`fetch_page` hands each page to `parse_page`.": ["parse_page"],
}
CASES = {f"case{number}/AGENTS.md": case for number, case in enumerate(INSTRUCTIONS.items())}
CASES |= {f"docs/guide{number}.md": case for number, case in enumerate(GUIDES.items())}
CASES |= {f"docs/architecture/{number}.md": case for number, case in enumerate(DESIGNS.items())}
CASES["docs/plugin-development.md"] = ("Its entry point is `tests/plugin_case.py`.", [])


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    repo = Repo.create(tmp_path_factory.mktemp("references") / "shop")
    repo.commit(KEPT | REMOVED | {file: text + "\n" for file, (text, _) in CASES.items()})
    repo.commit(dict.fromkeys(REMOVED) | KEPT)
    return moorline.check_docs(repo.root).dead


@pytest.mark.parametrize("file", CASES, ids=[text[:40] for text, _ in CASES.values()])
def test_dead_references(found, file):
    assert [each.reference for each in found if each.file == file] == CASES[file][1]


def test_kinds_and_suggestions(found):
    said = {each.reference: (each.kind, each.suggestion) for each in found}
    assert said["SHOP_API_TOKEN"] == ("setting", None)
    assert said["e2e"] == ("script", None)
    assert said["docs"] == ("target", None)
    assert said["close_all"] == ("symbol", "net/client.py#close_all")
    assert said["guide/install.md"] == ("link", None)
