"""Who may talk to the server: whoever has its link, by its own address, and from no other site."""

import secrets
from dataclasses import dataclass
from typing import NamedTuple

from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

LOOPBACK = "127.0.0.1"
# The address holds the token, and the page holds source code.
HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Cross-Origin-Resource-Policy": "same-origin",
}


class Link(NamedTuple):
    port: int
    token: str

    @classmethod
    def new(cls, port: int) -> "Link":
        return cls(port, secrets.token_urlsafe(24))

    def __str__(self) -> str:
        return f"http://{LOOPBACK}:{self.port}/?token={self.token}"


@dataclass
class Guard:
    """Stands before every route, and before the answer that there is none."""

    app: ASGIApp
    link: Link

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._refusal(HTTPConnection(scope))
        answer = PlainTextResponse(refusal, 403, HEADERS) if refusal else self.app
        await answer(scope, receive, send)

    def _refusal(self, request: HTTPConnection) -> str | None:
        host = request.headers.get("host")
        # Any other name may be one that a site has pointed at this machine.
        if host not in (f"{LOOPBACK}:{self.link.port}", f"localhost:{self.link.port}"):
            return f"Refused: this page is served only as {LOOPBACK}:{self.link.port}."
        origin = request.headers.get("origin")
        # A browser names the origin of every write, but not of every read.
        if origin != f"http://{host}" and (origin is not None or request.scope["method"] not in ("GET", "HEAD")):
            return "Refused: the request does not come from this page."
        if not secrets.compare_digest(request.query_params.get("token", "").encode(), self.link.token.encode()):
            return "Refused: open the link that `moorline graph view --serve` printed. Each run has a new one."
        return None
