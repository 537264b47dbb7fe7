"""Whoever waits for an operation's answer, and may not wait for ever, as with an MCP client or an agent's hook."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from moorline.base.errors import MoorlineError


class Cancelled(MoorlineError):
    """The caller has gone, so nothing was stored."""


class Caller:
    """Waits for locks until `patience` seconds from now, and no longer."""

    def __init__(self, patience: float = math.inf) -> None:
        self._gives_up_at = time.monotonic() + patience
        self._cancelled = False

    def cancel(self) -> None:
        """From any thread."""
        self._cancelled = True

    def raise_if_cancelled(self) -> None:
        if self._cancelled:
            raise Cancelled("the call was cancelled, and nothing was stored.")

    def will_wait(self, seconds: float) -> float:
        return max(0.0, min(seconds, self._gives_up_at - time.monotonic()))

    @contextmanager
    def served(self) -> Iterator[None]:
        """What this thread does within the block is for this caller."""
        previous = _current.set(self)
        try:
            yield
        finally:
            _current.reset(previous)


_current: ContextVar[Caller] = ContextVar("caller")


def current_caller() -> Caller:
    return _current.get(None) or Caller()
