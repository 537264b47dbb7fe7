import os
from contextlib import closing
from pathlib import Path

from moorline.cli.arguments import Parser
from moorline.cli.call import Call, Exit

_EXAMPLES = "docs check\ndocs check CLAUDE.md docs/ --fix\ndocs check --base origin/main --format github"


def configure(parser: Parser) -> None:
    summary = "list dead references and statements to review; exit 1 if any reference is dead"
    check = parser.command("check", summary, _check, _EXAMPLES)
    check.add_argument(
        "paths", nargs="*", metavar="PATH", help="Markdown files or folders (default: instructions, READMEs and docs/)"
    )
    check.add_when("check the documents and the code as they were at")
    check.add_argument("--base", metavar="REV", help="only what has broken since this branch left REV")
    check.add_argument("--format", choices=["text", "github"], default="text", help="github annotates a pull request")
    check.flag("--fix", "rewrite the paths that git shows were renamed")
    check.flag("--strict", "exit 1 for a statement to review too")


def _check(call: Call) -> int:
    from moorline.git.repository import Repository
    from moorline.memory.docs.check import check_docs
    from moorline.results.render import docs

    given = call.arguments
    with closing(Repository.find(call.folder, one_shot=True)) as repository:
        paths = [_located(call.folder, repository.root, path) for path in given.paths]
        result = check_docs(repository, paths, at=given.at, base=given.base, fix=given.fix, strict=given.strict)
    call.answer(result, lambda: (docs.annotations if given.format == "github" else docs.lines)(result))
    return Exit.DONE if result.passed else Exit.FINDING


def _located(folder: Path, root: Path, written: str) -> str:
    """From the current folder, unless it is only found from the root, as findings print it."""
    path = written.replace("\\", "/")
    here = os.path.normpath(folder / path)
    return here if os.path.lexists(here) or (folder != root and not os.path.lexists(root / path)) else path
