"""Work in another thread, which is abandoned when the process ends. Our writes are safe against that."""

import threading
import time
from collections.abc import Callable
from contextvars import copy_context
from typing import Generic, TypeVar

_Outcome = TypeVar("_Outcome")


class Background(Generic[_Outcome]):
    def __init__(self, work: Callable[[], _Outcome], seconds: float | None = None) -> None:
        """It is waited for only that long from now."""
        self._deadline = None if seconds is None else time.monotonic() + seconds
        self._outcome: _Outcome | None = None
        self._error: Exception | None = None
        self._thread = threading.Thread(target=copy_context().run, args=(self._run, work), daemon=True)
        self._thread.start()

    def _run(self, work: Callable[[], _Outcome]) -> None:
        try:
            self._outcome = work()
        except Exception as error:
            self._error = error

    def outcome(self) -> _Outcome | None:
        """None if the time runs out first. Raises what the work raised."""
        self._thread.join(self._deadline and self._deadline - time.monotonic())
        if self._error:
            raise self._error
        return self._outcome
