"""Whom the server answers. These need no browser."""

import http.client
import json
import signal
import subprocess
import sys
from contextlib import closing
from urllib.parse import parse_qs, urlsplit

import pytest

from moorline.base import limits
from moorline.cli.view.guard import Link
from moorline.cli.view.server import listen

RETIREMENT = json.dumps([{"id": "claim.retries", "action": "retire", "reason": "Gone."}])


@pytest.fixture
def noted(repo):
    repo.commit({"net.py": "def retries():\n    return 3\n"})
    repo.claim("claim.retries", "Requests are tried three times.", "net.py#retries")
    return repo


def ask(link, method, path, body=None, **changed):
    """As the page would, but for the changed headers. None leaves one out."""
    headers = {"Host": f"127.0.0.1:{link.port}", "Origin": f"http://127.0.0.1:{link.port}"} | changed
    with closing(http.client.HTTPConnection("127.0.0.1", link.port, timeout=60)) as connection:
        address = f"{path}{'&' if '?' in path else '?'}token={link.token}"
        connection.request(method, address, body, {name: value for name, value in headers.items() if value})
        response = connection.getresponse()
        return response.status, response.read().decode()


def test_every_request_needs_the_token_the_host_and_the_origin(noted, serve):
    link = serve(noted)
    requests = [("GET", path) for path in ("/", "/content", "/claim?id=claim.retries", "/dead", "/nothing")]
    for method, path in [*requests, ("POST", "/settle"), ("POST", "/distinct"), ("POST", "/undo")]:
        answers = [
            *(ask(link._replace(token=token), method, path) for token in ("", link.token[:-1], "%C3%A9")),
            ask(link, method, path, Host=f"other.invalid:{link.port}", Origin=f"http://other.invalid:{link.port}"),
            *(
                ask(link, method, path, Origin=origin)
                for origin in ("http://other.invalid", "http://127.0.0.1", "null")
            ),
        ]
        assert {(status, body[:8]) for status, body in answers} == {(403, "Refused:")}, path
    assert ask(link, "POST", "/settle", RETIREMENT, Origin=None)[0] == 403
    assert ask(link._replace(token="wrong"), "POST", "/settle", RETIREMENT)[0] == 403
    assert noted.memory.show("claim.retries").state == "live"
    assert ask(link, "GET", "/", Origin=None, Host=f"localhost:{link.port}")[0] == 200
    assert ask(link, "POST", "/settle", RETIREMENT)[0] == 200
    assert noted.memory.show("claim.retries").state == "retired"


def test_no_file_is_served_and_no_read_writes(noted, serve):
    link = serve(noted)
    assert {ask(link, "GET", path)[0] for path in ("/net.py", "/../net.py", "/page.html", "/scripts/main.js")} == {404}
    assert {ask(link, "GET", path)[0] for path in ("/settle", "/undo")} == {405}


def test_bad_requests_are_told_why(noted, serve):
    link = serve(noted)
    assert ask(link, "POST", "/settle", "[{")[0] == 400
    status, body = ask(link, "POST", "/settle", '[{"id": "claim.retries", "action": "retire"}]')
    assert (status, "reason" in body) == (400, True)
    assert ask(link, "POST", "/settle", "[]", **{"Content-Length": str(limits.PROPOSAL_BYTES + 1)})[0] == 413


def test_undo_reaches_only_what_the_page_wrote(noted, serve):
    [batch] = noted.run("batch", "list", "--json").json["batches"]
    assert ask(serve(noted), "POST", f"/undo?batch={batch['id']}")[0] == 400
    assert noted.memory.show("claim.retries").state == "live"


def test_command_prints_its_link_and_stops_quietly(noted):
    command = [sys.executable, "-P", "-m", "moorline", "graph", "view", "--serve", "--no-open"]
    with subprocess.Popen(command, cwd=noted.root, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = urlsplit(server.stdout.readline().split()[-1])
            status, page = ask(Link(url.port, *parse_qs(url.query)["token"]), "GET", "/")
        finally:
            server.send_signal(signal.SIGINT)
        assert (url.hostname, status, "Requests are tried three times." in page) == ("127.0.0.1", 200, True)
        assert (server.communicate(timeout=60)[1], server.returncode) == ("", 130)


def test_bad_options_are_clear_errors(noted):
    with listen(0) as taken:
        assert taken.getsockname()[0] == "127.0.0.1"
        ran = noted.run("graph", "view", "--serve", "--port", taken.getsockname()[1])
    assert (ran.code, ran.err.startswith("error: cannot listen on port")) == (2, True)
    for options in (["--serve", "--port", 70000], ["--port", 1], ["--serve", "--out", "a.html"]):
        assert noted.run("graph", "view", *options).code == 2
