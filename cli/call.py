"""One run of a command: its arguments, its workspace and its output."""

import sys
from argparse import Namespace
from collections.abc import Callable, Sequence
from enum import IntEnum
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from moorline.base.text import printable
from moorline.cli.terminal import Terminal, highlight, wants_colour
from moorline.results.render.json import to_json

if TYPE_CHECKING:
    from moorline.memory.workspace import Workspace


class Exit(IntEnum):
    DONE = 0
    FINDING = 1
    BAD_INPUT = 2
    FAILURE = 3
    STALE = 75
    INTERRUPTED = 130
    BROKEN_PIPE = 141


class Call:
    def __init__(self, arguments: Namespace) -> None:
        self.arguments = arguments
        self.terminal = Terminal(quiet=getattr(arguments, "quiet", False))

    @cached_property
    def workspace(self) -> "Workspace":
        from moorline.memory.workspace import Workspace

        return Workspace(Path.cwd(), self.terminal, one_shot=getattr(self.arguments, "one_shot", True))

    def answer(self, document: object, text: Callable[[], str]) -> None:
        """Warn of the document's `warnings`, then print it as JSON or as text."""
        self.terminal.end_progress()
        for warning in getattr(document, "warnings", ()):
            self.terminal.warn(warning)
        if self.arguments.json:
            sys.stdout.write(to_json(document, indented=sys.stdout.isatty()) + "\n")
        else:
            self.say(text())

    def say(self, text: str) -> None:
        text = printable(text).removesuffix("\n")
        if text:
            sys.stdout.write((highlight(text) if wants_colour(sys.stdout) else text) + "\n")

    def table(self, document: object, header: Sequence[str], rows: Sequence[Sequence[str]], empty: str = "") -> None:
        from moorline.cli.tables import plain_table, print_table

        if rows and sys.stdout.isatty() and not self.arguments.json:
            self.answer(document, lambda: "")
            print_table(header, rows)
        else:
            self.answer(document, lambda: plain_table(rows) or empty)

    def fail(self, problems: Sequence[str], code: Exit) -> Exit:
        self.terminal.end_progress()
        for problem in problems:
            self.terminal.error(problem)
        if self.arguments.json:
            sys.stdout.write(to_json({"errors": problems}, indented=sys.stdout.isatty()) + "\n")
        return code

    def close(self) -> None:
        self.terminal.end_progress()
        if "workspace" in self.__dict__:
            self.workspace.close()
