"""Where the page goes and how it is opened. These need no browser."""

import errno
import html
import json
import os
import re
import shlex
import sys
import tempfile
import time
from pathlib import Path

import pytest

import moorline.cli.view
from tests.repo import claim

pytestmark = pytest.mark.usefixtures("model")

posix = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the system's own browser would open")


@pytest.fixture
def noted(repo):
    repo.commit({"net.py": "def retries():\n    return 3\n"})
    repo.claim("claim.retries", "Requests are tried three times.", "net.py#retries")
    return repo


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    (tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    return tmp_path / "temporary"


@pytest.fixture
def pretend_browser(tmp_path, monkeypatch):
    """Makes a shell script the only browser that can be found."""

    def install(body):
        script = tmp_path / "browser"
        script.write_text(f"#!/bin/sh\n{body}\n")
        script.chmod(0o755)
        monkeypatch.setenv("BROWSER", str(script))
        for name in ("DISPLAY", "WAYLAND_DISPLAY"):
            monkeypatch.delenv(name, raising=False)

    return install


def cards(page):
    [data] = re.findall(r'<script type="application/json" id="content">(.*?)</script>', page)
    return {card["id"]: card for card in json.loads(data)["content"]["claims"]}


def test_page_goes_beside_the_store(shop):
    ran = shop.run("graph", "view", "--no-open", "--json")
    assert (ran.code, ran.err, ran.json["opened"]) == (0, "", False)
    assert Path(ran.json["file"]) == shop.store_dir / "review.html"
    assert ran.json["counts"] == shop.memory.audit().to_dict()["counts"]
    assert str(shop.root) not in Path(ran.json["file"]).read_text(encoding="utf-8")
    assert shop.git("status", "--porcelain") == ""


def test_purge_takes_the_page_with_it(noted):
    file = Path(noted.run("graph", "view", "--no-open", "--json").json["file"])
    assert file.exists()
    assert noted.run("claim", "purge", "claim.retries").code == 0
    assert not file.exists()


def test_viewing_creates_no_store(repo, temporary):
    file = Path(repo.run("graph", "view", "--no-open", "--json").json["file"])
    assert file.parent == temporary
    assert "No claims yet" in file.read_text(encoding="utf-8")
    assert not repo.store_dir.exists()


def test_read_only_store_gives_a_temporary_page(noted, temporary, monkeypatch):
    def refuse(path, data):
        raise OSError(errno.EROFS, os.strerror(errno.EROFS))

    # Permissions would not stop root.
    monkeypatch.setattr(moorline.cli.view, "write_atomically", refuse)
    file = Path(noted.run("graph", "view", "--no-open", "--json").json["file"])
    assert file.parent == temporary
    assert "claim.retries" in cards(file.read_text(encoding="utf-8"))


def test_out_is_taken_from_the_current_folder(noted):
    noted.write({"deep/note.txt": ""})
    ran = noted.run("graph", "view", "--no-open", "--out", "new folder/é.html", cwd=noted.root / "deep")
    assert ran.out == f"Wrote {noted.root / 'deep/new folder/é.html'}\n"
    assert "claim.retries" in cards(noted.read("deep/new folder/é.html"))


def test_footer_gives_the_command_that_writes_the_same_file(noted):
    assert noted.run("graph", "view", "--no-open", "--out=-my page.html").code == 0
    [again] = re.findall(r"run <code>(.*?)</code> again", noted.read("-my page.html"))
    noted.write({"-my page.html": None})
    assert noted.run(*shlex.split(html.unescape(again))[1:], "--no-open").code == 0
    assert "claim.retries" in cards(noted.read("-my page.html"))


def test_dash_is_standard_output(noted):
    assert "claim.retries" in cards(noted.run("graph", "view", "--out", "-").out)
    assert noted.run("graph", "view", "--out", "-", "--json").code == 2


@pytest.mark.parametrize("out", [".", "", "net.py/page.html", "net.py/deep/page.html"])
def test_bad_out_is_a_clear_error(noted, out):
    ran = noted.run("graph", "view", "--no-open", "--out", out)
    assert (ran.code, ran.out) == (2, "")
    assert ran.err.startswith("error: cannot write ")
    assert noted.git("status", "--porcelain") == ""


def test_every_verdict_is_told_apart(shop):
    shop.apply(claim("claim.imported", "It is old.", "old.py#gone"), allow_unresolved=True)
    shop.write({"mail/receipts.py": "def (((\n"})
    found = cards(shop.run("graph", "view", "--out", "-").out)
    expected = {
        "claim.timeout": ("fresh", False),
        "claim.retries": ("content", True),
        "claim.guest": ("structural", True),
        "claim.holds": ("partial", True),
        "claim.templates": ("unproven", False),
        "claim.receipts": ("unproven", True),
        "claim.cards": ("unchecked", False),
        "claim.imported": ("unchecked", False),
    }
    assert {id: (found[id]["state"], "queued" in found[id]) for id in expected} == expected
    assert found.keys() == shop.verdicts().keys()


def test_strict_setting_reaches_the_page(shop):
    shop.write({".moorline.toml": '[freshness]\nbroken_anchors = "any"\n'})
    assert cards(shop.run("graph", "view", "--out", "-").out)["claim.holds"]["state"] == "structural"


@posix
def test_browser_is_given_the_page_and_kept_off_the_output(noted, pretend_browser, tmp_path):
    pretend_browser(f'echo noise; echo noise >&2; printf %s "$1" > "{tmp_path}/url"')
    assert noted.run("graph", "view", "--no-open").code == 0
    assert not (tmp_path / "url").exists()
    ran = noted.spawn("graph", "view", "--json", "--out", "a b#c.html")
    assert (ran.code, ran.err, ran.json["opened"]) == (0, "", True)
    deadline = time.monotonic() + 30
    while not (tmp_path / "url").exists() and time.monotonic() < deadline:
        time.sleep(0.05)
    assert (tmp_path / "url").read_text() == (noted.root / "a b#c.html").as_uri()


@posix
def test_failing_browser_is_a_note(noted, pretend_browser, monkeypatch):
    pretend_browser("exit 1")
    monkeypatch.setattr(moorline.cli.view.browser, "_SECONDS_TO_FAIL", 60)
    ran = noted.run("graph", "view", "--json")
    assert (ran.code, ran.json["opened"]) == (0, False)
    assert "No browser could be opened" in ran.err


@posix
def test_browser_that_stays_open_is_not_waited_for(noted, pretend_browser, tmp_path):
    pretend_browser(
        f'for _ in $(seq 300); do [ -e "{tmp_path}/quit" ] && exit; sleep 0.1; done; touch "{tmp_path}/gave-up"'
    )
    ran = noted.spawn("graph", "view")
    (tmp_path / "quit").touch()
    assert (ran.code, ran.err) == (0, "")
    assert not (tmp_path / "gave-up").exists()
