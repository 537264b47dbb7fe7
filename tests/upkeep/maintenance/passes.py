"""Ways to run a pass and look at what it left."""

from contextlib import closing
from datetime import UTC, datetime, timedelta

from moorline.memory.workspace import Workspace
from moorline.upkeep import maintenance

FETCH = "def fetch(url):\n    response = send(url)\n    return response.body\n"
CACHE = "The session cache is flushed on every deploy."


def ago(days):
    return (datetime.now(UTC) - timedelta(days=days)).strftime("%Y-%m-%dT%H:%M:%SZ")


def maintain(repo, **options):
    with closing(Workspace(repo.root)) as workspace:
        return maintenance.maintain(workspace, **options)


def changes(report):
    assert [stage for stage in report.stages if stage.error] == []
    return {stage.name: stage.changed for stage in report.stages if stage.changed}


def tend(repo, **options):
    """What a pass changed, but for the journal."""
    return {name: count for name, count in changes(maintain(repo, **options)).items() if name != "catch-up"}


def line(report, name):
    return next(stage for stage in report.stages if stage.name == name)


def entries(repo):
    with closing(Workspace(repo.root)) as workspace:
        return {entry.id: entry for entry in workspace.ledger.snapshot().entries()}


def live(repo):
    return {id for id, entry in entries(repo).items() if entry.is_live}


def configure(repo, **settings):
    repo.write({".moorline.toml": "[maintenance]\n" + "".join(f"{k} = {v}\n" for k, v in settings.items())})


def contents(repo):
    return {path: path.read_bytes() for path in repo.root.rglob("*") if path.is_file()}


def confirm(repo, id):
    repo.memory.confirm(id, repo.memory.show(id).review_token)
