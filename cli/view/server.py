"""The live page and its requests, over HTTP."""

import socket
from collections.abc import Callable
from functools import partial
from typing import Any

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Route

from moorline.base import limits
from moorline.base.caller import Caller
from moorline.base.errors import InputError, MoorlineError
from moorline.base.reading import parse_json
from moorline.base.text import printable
from moorline.cli.view.content import cards_of, gather
from moorline.cli.view.desk import Desk
from moorline.cli.view.guard import HEADERS, LOOPBACK, Guard, Link
from moorline.cli.view.page import Live, for_the_page, render
from moorline.memory.docs.check import check_docs
from moorline.memory.workspace import Workspace
from moorline.results.render.json import to_json

# A reader who has waited this long for another writer's lock would rather be told.
_PATIENCE_SECONDS = 15


def listen(port: int) -> socket.socket:
    """Port 0 is any that is free."""
    try:
        return socket.create_server((LOOPBACK, port))
    except (OSError, OverflowError) as error:
        raise InputError(f"cannot listen on port {port}: {getattr(error, 'strerror', error)}.") from None


def server_for(workspace: Workspace, link: Link) -> uvicorn.Server:
    app = Guard(_Requests(Desk(workspace, [])).app(), link)
    # The access log would print the token.
    config = uvicorn.Config(app, lifespan="off", ws="none", proxy_headers=False, access_log=False, log_level="error")
    return uvicorn.Server(config)


class _Requests:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._workspace = desk.workspace

    def app(self) -> Starlette:
        routes = [
            Route("/", self._page),
            Route("/content", self._content),
            Route("/claim", self._claim),
            Route("/dead", self._dead),
            Route("/settle", self._settle, methods=["POST"]),
            Route("/distinct", self._distinct, methods=["POST"]),
            Route("/undo", self._undo, methods=["POST"]),
        ]
        handlers = {MoorlineError: _failure, OSError: _failure}
        return Starlette(routes=routes, exception_handlers=handlers, max_body_size=limits.PROPOSAL_BYTES)

    def _page(self, request: Request) -> Response:
        live = self._live()
        return HTMLResponse(render(gather(self._workspace), self._workspace, live), headers=HEADERS)

    def _content(self, request: Request) -> Response:
        """Nothing, if the page has the stamp of the memory as it is."""
        live = self._live()
        is_current = request.query_params.get("stamp") == live.stamp
        return _json(None if is_current else {"content": gather(self._workspace), "live": live})

    def _claim(self, request: Request) -> Response:
        return _json({"claims": cards_of(self._workspace, request.query_params.getlist("id"), whole_diffs=True)})

    def _dead(self, request: Request) -> Response:
        """Apart from the page, which need not wait for every document to be read."""
        return _json(check_docs(self._workspace.repository).dead)

    async def _settle(self, request: Request) -> Response:
        decisions = parse_json((await request.body()).decode(errors="replace"), "decision list")
        return await run_in_threadpool(_write, partial(self._desk.settle, decisions))

    def _distinct(self, request: Request) -> Response:
        given = request.query_params
        return _write(partial(self._desk.keep_both, given.get("id", ""), given.get("other", "")))

    def _undo(self, request: Request) -> Response:
        return _write(partial(self._desk.undo, request.query_params.get("batch", "")))

    def _live(self) -> Live:
        return Live(self._desk.stamp(), self._desk.last)


def _write(operation: Callable[[], object]) -> Response:
    with Caller(_PATIENCE_SECONDS).served():
        return _json(operation())


def _json(answer: Any) -> Response:
    return Response(to_json(for_the_page(answer)), headers=HEADERS, media_type="application/json")


def _failure(request: Request, error: Exception) -> Response:
    return PlainTextResponse(printable(str(error)), 400 if isinstance(error, InputError) else 503, HEADERS)
