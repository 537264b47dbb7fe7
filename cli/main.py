"""The command line: parse, dispatch, and turn every failure into a message and an exit code."""

import argparse
import gc
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

from moorline.base.errors import InputError, MoorlineError
from moorline.base.version import VERSION
from moorline.cli.arguments import Parser
from moorline.cli.call import Call, Exit

COMMANDS = {
    "docs": "find what instruction files and docs say of code that is gone or has changed",
    "demo": "see a claim go stale in a small throwaway repository",
    "graph": "query, audit, read, view, export and import the memory",
    "claim": "add, show and settle single claims",
    "proposal": "validate or apply a JSON file of claims",
    "symbols": "list what can be anchored in a file",
    "triage": "list the claims that need a judgement",
    "digest": "nominate knowledge in the code for a new memory",
    "batch": "list, show and revoke writes",
    "share": "move the memory into .claims/, to follow git",
    "status": "say how far the journal is behind HEAD",
    "catch-up": "journal what new commits did to anchors",
    "hooks": "install or remove git hooks that catch up",
    "watch": "catch up whenever HEAD moves",
    "maintain": "expire, repair, fold and tidy claims",
    "doctor": "check the installation and the store",
    "setup": "wire a coding agent to this repository's memory",
    "mcp": "serve the memory to an agent over stdio",
    "hook": "answer a coding agent's hook, from its JSON on standard input",
    "completion": "print a shell completion script",
}
_EXAMPLES = """examples:
  moorline docs check
  moorline claim add "fetch tries three times." --anchor net/client.py#Client.fetch
  moorline graph context "how do retries work"
  moorline graph audit

exit codes: 0 done, 1 an audit, docs or doctor finding, 2 bad input, 3 store, git or model failure, 75 --strict"""


def build_parser(only: Sequence[str] | None = None) -> Parser:
    """With `only`, other commands are listed but not loaded."""
    parser = Parser(
        prog="moorline", description="Memory for coding agents that knows when it has gone stale.", epilog=_EXAMPLES
    )
    parser.add_argument("--version", action="version", version=f"moorline {VERSION}")
    parser.add_argument("-C", dest="folder", metavar="DIR", help="run as if started in DIR")
    parser.add_argument("--json", action="store_true", help=argparse.SUPPRESS)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    # The list is needed only for the help, and for a mistake.
    listed = {only[0]: COMMANDS[only[0]]} if only and only[0] in COMMANDS else COMMANDS
    for name, summary in listed.items():
        command = commands.add_parser(name, help=summary, description=summary[0].upper() + summary[1:] + ".")
        if only is None or name in only:
            import_module(f"moorline.cli.commands.{name.replace('-', '_')}").configure(command)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    # Until the arguments are understood, this call can report that they are not.
    call = Call(argparse.Namespace(json="--json" in argv), sys.stdout, sys.stderr)
    try:
        call = Call(_parse(argv), sys.stdout, sys.stderr)
        call.check_folder()
        code: int = call.arguments.run(call) or Exit.DONE
        call.out.flush()
    except SystemExit as stop:
        return int(stop.code or 0)
    except KeyboardInterrupt:
        return Exit.INTERRUPTED
    except (MoorlineError, MemoryError, OSError) as error:
        return _report(call, error)
    finally:
        call.close()
    return code


def _report(call: Call, error: MoorlineError | MemoryError | OSError) -> Exit:
    match error:
        case BrokenPipeError():
            return Exit.BROKEN_PIPE
        case InputError():
            return call.fail(error.problems, Exit.BAD_INPUT)
        case MemoryError():
            return call.fail(["out of memory."], Exit.FAILURE)
        case OSError():
            return call.fail([f"{error.filename or 'cannot go on'}: {error.strerror or error}."], Exit.FAILURE)
        case _:
            return call.fail([str(error)], Exit.FAILURE)


def _parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = build_parser(argv)
    arguments, extra = parser.parse_known_args(argv)
    # A query is always text, even "-foo".
    if "query" in arguments and not any(word.startswith("--") for word in extra):
        arguments.query += extra
    elif extra:
        parser.error(f"unrecognized arguments: {' '.join(extra)}")
    return arguments


def run() -> NoReturn:
    # Commands build large lasting structures, which frequent collections would scan again and again for nothing.
    gc.set_threshold(200_000)
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        code = main()
    except KeyboardInterrupt:
        code = Exit.INTERRUPTED
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, ValueError):
            stream.flush()
    # Tearing down NumPy and the model takes a tenth of a query's time, and nothing is left to save.
    os._exit(code)
