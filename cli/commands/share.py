from moorline.base.text import plural
from moorline.cli.arguments import Parser
from moorline.cli.call import Call
from moorline.results.writes import Shared


def configure(parser: Parser) -> None:
    parser.runs(_share, "share")


def _share(call: Call) -> None:
    from moorline.memory.write.share import share

    result = share(call.workspace)
    call.answer(result, lambda: _text(result))


def _text(result: Shared) -> str:
    claims = plural(result.claims, "live claim")
    kept = f" This clone keeps {plural(result.private, 'private claim')}." if result.private else ""
    return (
        f"Added {plural(result.files, 'file')} to {result.folder}, which holds {claims}.{kept}\n"
        "Commit it, and from now on each write's file along with the code:\n"
        '  git add :/.claims && git commit -m "Share Moorline\'s memory"\n'
        "Other branches, worktrees and clones get the memory when they merge that commit."
    )
