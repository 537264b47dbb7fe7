"""What can be anchored in a file, and what a fingerprint sees of it."""

from moorline.anchors.names import display
from moorline.anchors.parse.jobs import Answer, Job, Show, Survey
from moorline.anchors.parse.pool import parsers
from moorline.anchors.span import Absent
from moorline.base.errors import InputError
from moorline.git.repository import Repository
from moorline.git.tree import NoFile, Unreadable
from moorline.grammars.detect import detect
from moorline.graph.fields import Fields
from moorline.results.symbols import Symbol, Symbols


def symbols(repository: Repository, written: str) -> Symbols:
    file, data = read_file(repository, written)
    found = tuple(
        Symbol(display(span.target.path), span.start_line, span.end_line) for span in _ask(file, data, Survey())
    )
    return Symbols(file, detect(file, data), found)


def canonical_form(repository: Repository, written: str, symbol: str | None) -> str:
    form = _ask(*read_file(repository, written), Show(symbol))
    if isinstance(form, Absent):
        raise InputError(form.reason)
    return form


def read_file(repository: Repository, written: str) -> tuple[str, bytes]:
    fields = Fields(repository.root)
    file = fields.path(written, "file")
    fields.raise_problems()
    content = repository.working_tree().read(file)
    if isinstance(content, Unreadable):
        raise InputError(f"cannot read {file}: {content.reason}.")
    if isinstance(content, NoFile):
        raise InputError(f"{file} is a directory." if content is NoFile.DIRECTORY else f"no file {file}.")
    return file, content


def _ask(file: str, data: bytes, job: Job[Answer]) -> Answer:
    answer = parsers.run(file, data, job)
    if isinstance(answer, Unreadable):
        raise InputError(f"cannot read {file}: {answer.reason}.")
    return answer
