"""Warnings, progress and colour. Nothing heavy is imported unless a person is watching long work."""

import os
import time
from typing import TYPE_CHECKING, TextIO

from moorline.base.report import Reporter
from moorline.base.text import one_line

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

_BOLD, _DIM, _RED, _GREEN, _YELLOW = "1", "2", "31", "32", "33"
_STYLES = (
    ("#", _BOLD),
    ("[STALE", f"{_BOLD};{_RED}"),
    ("[PARTIAL", _YELLOW),
    ("[UNPROVEN", _YELLOW),
    ("    -", _RED),
    ("    +", _GREEN),
    ("    @@", _DIM),
    ("> ", _DIM),
)
_SECONDS_BEFORE_A_BAR = 0.3
_SECONDS_BETWEEN_LINES = 10.0


def wants_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def highlight(markdown: str) -> str:
    return "\n".join(_highlighted(line) for line in markdown.split("\n"))


def _highlighted(line: str) -> str:
    for start, style in _STYLES:
        if line.startswith(start):
            return _paint(line, style)
    return line


def _paint(text: str, style: str) -> str:
    return f"\x1b[{style}m{text}\x1b[0m"


def _quiet_seconds(label: str, on_screen: bool) -> float:
    if on_screen:
        return _SECONDS_BEFORE_A_BAR
    # A log hears of a download at once, since nothing else would explain the wait.
    return 0 if label.startswith("Download") else _SECONDS_BETWEEN_LINES


class Terminal(Reporter):
    def __init__(self, stream: TextIO, *, quiet: bool = False) -> None:
        self._stream = stream
        self._quiet = quiet
        self._label: str | None = None
        self._next_report = 0.0
        self._bar: tuple[Progress, TaskID] | None = None

    def note(self, line: str) -> None:
        print(line, file=self._stream, flush=True)

    def warn(self, message: str) -> None:
        if not self._quiet:
            self._line("warning", _YELLOW, message)

    def error(self, message: str) -> None:
        self._line("error", _RED, message)

    def progress(self, label: str, done: int, total: int) -> None:
        if self._quiet:
            return
        on_screen = self._stream.isatty()
        if label != self._label:
            self.end_progress()
            self._label = label
            self._next_report = time.monotonic() + _quiet_seconds(label, on_screen)
        if done >= total:
            self.end_progress()
        elif self._bar:
            self._bar[0].update(self._bar[1], completed=done, total=total)
        elif time.monotonic() >= self._next_report:
            if on_screen:
                self._start_bar(label, done, total)
            else:
                self.note(f"{label}: {done * 100 // total}%")
                self._next_report = time.monotonic() + _SECONDS_BETWEEN_LINES

    def end_progress(self) -> None:
        if self._bar:
            self._bar[0].stop()
        self._bar = self._label = None

    def _start_bar(self, label: str, done: int, total: int) -> None:
        from rich.console import Console
        from rich.markup import escape
        from rich.progress import Progress

        console = Console(file=self._stream)
        bar = Progress(console=console, transient=True, redirect_stdout=False, redirect_stderr=False)
        self._bar = (bar, bar.add_task(escape(label), total=total, completed=done))
        bar.start()

    def _line(self, level: str, style: str, message: str) -> None:
        self.end_progress()
        prefix = _paint(f"{level}:", style) if wants_colour(self._stream) else f"{level}:"
        self.note(f"{prefix} {one_line(message)}")
