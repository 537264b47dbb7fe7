from moorline.cli.arguments import Parser
from moorline.cli.call import Call


def configure(parser: Parser) -> None:
    parser.command("install", "catch up after commits, merges, checkouts and rewrites", _install, "hooks install")
    parser.command("uninstall", "remove Moorline's hooks, leaving any others", _uninstall, "hooks uninstall")


def _install(call: Call) -> None:
    from moorline.upkeep.git_hooks import install

    change = install(call.workspace.repository)
    if change.in_working_tree:
        call.terminal.warn(f"{change.folder} is in the working tree, and the hooks name this machine's Python.")
    done = f"Installed {', '.join(change.changed)} in {change.folder}."
    call.answer(change, lambda: done if change.changed else "The hooks were already installed.")


def _uninstall(call: Call) -> None:
    from moorline.upkeep.git_hooks import uninstall

    change = uninstall(call.workspace.repository)
    done = f"Removed Moorline from {', '.join(change.changed)} in {change.folder}."
    call.answer(change, lambda: done if change.changed else "No hooks of Moorline's were installed.")
