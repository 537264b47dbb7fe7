"""One run of a command: its arguments, its workspace and its output."""

import os
from argparse import Namespace
from collections.abc import Callable, Sequence
from enum import IntEnum
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from moorline.base.errors import InputError
from moorline.base.text import printable
from moorline.cli.tables import plain_table, print_table
from moorline.cli.terminal import Terminal, highlight, wants_colour
from moorline.results.render.json import json_pieces, to_json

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
    """It changes nothing in the process: `-C` only says where paths start from."""

    def __init__(self, arguments: Namespace, out: TextIO, err: TextIO) -> None:
        self.arguments = arguments
        self.out = out
        self.terminal = Terminal(err, quiet=getattr(arguments, "quiet", False))

    @cached_property
    def folder(self) -> Path:
        """Where the command runs, with symlinks resolved."""
        return Path(os.path.realpath(self.arguments.folder or os.curdir))

    def check_folder(self) -> None:
        if self.arguments.folder:
            try:
                os.stat(os.path.join(self.arguments.folder, os.curdir))
            except OSError as error:
                raise InputError(f"cannot change to {self.arguments.folder}: {error.strerror}.") from None

    def file(self, written: str) -> str:
        """A file argument, as this process can open it."""
        return os.path.join(self.folder, written) if self.arguments.folder else written

    @cached_property
    def workspace(self) -> "Workspace":
        from moorline.memory.workspace import Workspace

        return Workspace(self.folder, self.terminal, one_shot=getattr(self.arguments, "one_shot", True))

    def answer(self, document: object, text: Callable[[], str]) -> None:
        """Warn of the document's `warnings`, then print it as JSON or as text."""
        self.terminal.end_progress()
        for warning in getattr(document, "warnings", ()):
            self.terminal.warn(warning)
        if self.arguments.json:
            self._print_json(document)
        else:
            self.say(text())

    def say(self, text: str) -> None:
        text = printable(text).removesuffix("\n")
        if text:
            self.out.write((highlight(text) if wants_colour(self.out) else text) + "\n")

    def table(self, document: object, header: Sequence[str], rows: Sequence[Sequence[str]], empty: str = "") -> None:
        if rows and self.out.isatty() and not self.arguments.json:
            self.answer(document, lambda: "")
            print_table(self.out, header, rows)
        else:
            self.answer(document, lambda: plain_table(rows) or empty)

    def fail(self, problems: Sequence[str], code: Exit) -> Exit:
        self.terminal.end_progress()
        for problem in problems:
            self.terminal.error(problem)
        if self.arguments.json:
            self._print_json({"errors": problems})
        return code

    def _print_json(self, document: object) -> None:
        self.out.writelines([to_json(document, indented=True)] if self.out.isatty() else json_pieces(document))
        self.out.write("\n")

    def close(self) -> None:
        self.terminal.end_progress()
        if "workspace" in self.__dict__:
            self.workspace.close()
