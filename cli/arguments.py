"""What the commands' parsers share."""

import argparse
import os
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NoReturn

from moorline.base.errors import InputError, did_you_mean
from moorline.graph.citations import split_anchor

if TYPE_CHECKING:
    from moorline.cli.call import Call


class Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        # An abbreviation that works today would break when a later release adds a flag.
        super().__init__(allow_abbrev=False, formatter_class=_Formatter, **options)
        self._commands: Any = None

    def error(self, message: str) -> NoReturn:
        if wrong := re.search(r"invalid choice: '(.*?)' \(choose from (.*)\)", message):
            message += "." + did_you_mean(wrong[1], re.findall(r"[\w-]+", wrong[2]))
        raise InputError(f"{message.rstrip('.')}{'' if message.endswith('?') else '.'} See `{self.prog} --help`.")

    def command(self, name: str, summary: str, run: Callable[["Call"], int | None], example: str) -> "Parser":
        """Add a subcommand."""
        if self._commands is None:
            self._commands = self.add_subparsers(title="commands", metavar="COMMAND", required=True)
        parser: Parser = self._commands.add_parser(
            name, help=summary, description=summary[0].upper() + summary[1:] + "."
        )
        parser.runs(run, example)
        return parser

    def runs(self, run: Callable[["Call"], int | None], example: str) -> None:
        self.set_defaults(run=run)
        self.epilog = "examples:\n" + "\n".join(f"  moorline {line}" for line in example.split("\n"))
        self.add_argument("--json", action="store_true", default=argparse.SUPPRESS, help="print one JSON document")

    def flag(self, name: str, summary: str) -> None:
        self.add_argument(name, action="store_true", help=summary)

    def add_when(self, summary: str = "judge the code as it was at") -> None:
        self.add_argument("--at", metavar="WHEN", help=f"{summary} a git revision or an ISO date")

    def add_anchors(self) -> None:
        self.add_argument(
            "--anchor",
            dest="anchors",
            action="append",
            metavar="FILE[#SYMBOL]",
            help="the code that it rests on; FILE:10-20 for lines",
        )
        self.add_argument(
            "--quote", dest="anchors", action="append", nargs=2, metavar=("FILE", "TEXT"), help="text that it rests on"
        )


class _Formatter(argparse.RawDescriptionHelpFormatter):
    def __init__(self, prog: str, **options: Any) -> None:
        # Left to itself, argparse imports shutil to find the width, even when no help is printed.
        try:
            width = os.get_terminal_size().columns or 100
        except OSError:
            width = 100
        super().__init__(prog, max_help_position=30, width=min(width, 120) - 2)


def path_from(call: "Call", written: str) -> str:
    """A path from the current folder if it is there, and else from the root, as packets print them."""
    root, path = call.workspace.root, written.strip().replace("\\", "/")
    here = os.path.normpath(call.folder / path)
    means_here = os.path.lexists(here) or (written.startswith("..") and not os.path.lexists(root / path))
    return here if means_here and here.startswith(str(root)) else written


def anchors_from(call: "Call") -> list[dict[str, Any]]:
    def locate(written: str) -> str:
        return path_from(call, written)

    return [
        split_anchor(call.workspace.root, given, locate)
        if isinstance(given, str)
        else {"file": locate(given[0]), "quote": given[1]}
        for given in call.arguments.anchors or ()
    ]
