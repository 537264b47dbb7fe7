import os
import shutil
import threading
from contextlib import ExitStack, closing

import pytest

from moorline.cli.view.guard import Link
from moorline.cli.view.server import listen, server_for
from moorline.memory.workspace import Workspace
from tests.cli.view import memories
from tests.repo import Repo

# Read now, because every test starts with the MOORLINE_ variables cleared.
REQUIRED = bool(os.environ.get("MOORLINE_REQUIRE_BROWSER"))
BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
OFF_THE_NETWORK = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def _without(what):
    if REQUIRED:
        pytest.fail(f"MOORLINE_REQUIRE_BROWSER is set, but {what}.", pytrace=False)
    pytest.skip(f"The review page is not tested in a browser: {what}.")


# Playwright's event loop would stand in the way of later asyncio tests, so it ends with each module.
@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, BROWSERS)), None)
    if program is None:
        _without("no Chromium is on PATH")
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        _without("playwright is not installed")
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=program, args=OFF_THE_NETWORK)
        yield launched
        launched.close()


@pytest.fixture(autouse=True)
def _ranking_plays_no_part(no_model):
    pass


@pytest.fixture
def shop(repo):
    return memories.shop(repo)


@pytest.fixture(scope="session")
def _pages():
    return {}


@pytest.fixture
def write_page(tmp_path):
    def write(repo):
        ran = repo.run("graph", "view", "--no-open", "--out", tmp_path / "page.html")
        assert ran.code == 0, ran.err
        return tmp_path / "page.html"

    return write


@pytest.fixture
def shop_page(_pages, write_page, tmp_path):
    """Written once, by the first test that asks, so that it has a test's clean environment."""
    if "shop" not in _pages:
        _pages["shop"] = write_page(memories.shop(Repo.create(tmp_path / "shop")))
    return _pages["shop"]


@pytest.fixture
def serve():
    """Serves a repository's page from a thread, and gives its link."""
    with ExitStack() as running:

        def start(repo):
            workspace = running.enter_context(closing(Workspace(repo.root)))
            listener = running.enter_context(listen(0))
            link = Link.new(listener.getsockname()[1])
            server = server_for(workspace, link)
            thread = threading.Thread(target=server.run, args=([listener],))
            thread.start()
            running.callback(thread.join)
            running.callback(setattr, server, "should_exit", True)
            return link

        start.stop_all = running.close
        yield start


@pytest.fixture
def visit(browser):
    """Opens a file or a link. The test fails if that logs anything, throws, shows an alert or asks anyone else."""
    contexts, complaints = [], []

    def open_page(where, width=1280, fragment="", **options):
        is_served = isinstance(where, Link)
        url = str(where) if is_served else where.as_uri()
        viewport = {"width": width, "height": 800}
        contexts.append(browser.new_context(viewport=viewport, offline=not is_served, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(30_000)
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(error))
        page.on("dialog", lambda dialog: (complaints.append(dialog.message), dialog.dismiss()))
        own = url.partition("?")[0]
        page.on("request", lambda request: request.url.startswith(own) or complaints.append(request.url))
        page.goto(url + fragment)
        return page

    open_page.complaints = complaints
    yield open_page
    for context in contexts:
        context.close()
    assert complaints == []
