import datetime
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
import watchfiles

from moorline.base.errors import InputError
from moorline.base.report import Reporter
from moorline.git.repository import Repository
from moorline.upkeep.watch import Job, next_occurrence, watch
from tests.repo import Repo

pytestmark = pytest.mark.usefixtures("model")


def until(condition):
    deadline = time.monotonic() + 10
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


class Witness(Reporter):
    def __init__(self):
        self.heads, self.warnings = [], []

    def warn(self, message):
        self.warnings.append(message)


@contextmanager
def watching(root, failures=0, also=(), has_begun=lambda witness: witness.heads, **options):
    repository, witness, stop = Repository.find(root), Witness(), threading.Event()

    def run_pass():
        if len(witness.warnings) < failures:
            raise OSError("the disk is full")
        witness.heads.append(repository.head().commit)

    options = {"stop": stop, "reporter": witness, "debounce": 0.05, "poll": 600} | options
    thread = threading.Thread(target=watch, args=(repository, [Job("catch-up", run_pass), *also]), kwargs=options)
    thread.start()
    try:
        until(lambda: has_begun(witness))
        yield witness
    finally:
        stop.set()
        thread.join(10)
    assert not thread.is_alive()


def test_commits_new_branches_and_checkouts_are_followed(repo):
    with watching(repo.root) as witness:
        first = repo.commit()
        until(lambda: witness.heads[-1] == first)
        repo.git("checkout", "-qb", "deep/er/branch")
        second = repo.commit()
        until(lambda: witness.heads[-1] == second)
        repo.git("checkout", "-q", "--detach", first)
        until(lambda: witness.heads[-1] == first)
    assert witness.warnings == []


def test_a_linked_worktree(repo, tmp_path):
    repo.commit()
    repo.git("worktree", "add", "-q", "-b", "side", tmp_path / "side")
    with watching(tmp_path / "side") as witness:
        commit = Repo(tmp_path / "side").commit()
        until(lambda: witness.heads[-1] == commit)


def test_the_index_objects_and_store_start_no_pass(repo, monkeypatch):
    noticed, listen = set(), watchfiles.watch

    def spy(*folders, **options):
        for changes in listen(*folders, **options):
            noticed.update(Path(path).name for _, path in changes)
            yield changes

    monkeypatch.setattr(watchfiles, "watch", spy)
    repo.commit()
    with watching(repo.root):
        repo.write({"a": "1", ".git/moorline/journal.sqlite": "1"})
        repo.git("add", "a")
        # Events come in order, so once this one has been noticed, those before it have been passed over.
        repo.git("symbolic-ref", "HEAD", "refs/heads/other")
        until(lambda: noticed)
    assert noticed == {"HEAD"}


def test_a_burst_is_one_pass(repo):
    with watching(repo.root, debounce=1.0) as witness:
        last = [repo.commit() for _ in range(4)][-1]
        until(lambda: witness.heads[-1] == last)
    assert witness.heads == [None, last]


def test_a_pass_waits_for_a_rebase_to_end(repo, monkeypatch):
    answers, is_rebasing = [], Repository.is_rebasing

    def spy(repository):
        answers.append(is_rebasing(repository))
        return answers[-1]

    monkeypatch.setattr(Repository, "is_rebasing", spy)
    repo.commit()
    last = repo.commit({"a": "1"})
    repo.git("-c", "sequence.editor=echo break >", "rebase", "-qi", "HEAD~1")
    with watching(repo.root, poll=0.05, has_begun=lambda witness: len(answers) > 1) as witness:
        assert witness.heads == []
        repo.git("rebase", "--abort")
        until(lambda: last in witness.heads)


def test_failures_are_reported_and_retried(repo):
    with watching(repo.root, failures=2) as witness:
        assert witness.warnings == ["catch-up failed, and will be tried again: the disk is full"] * 2


def test_the_poll_serves_when_notifications_fail(repo, monkeypatch):
    def refuse(*folders, **options):
        raise OSError("watch limit reached")

    monkeypatch.setattr(watchfiles, "watch", refuse)
    with watching(repo.root, poll=0.1) as witness:
        commit = repo.commit()
        until(lambda: witness.heads[-1] == commit)
    assert "polling" in witness.warnings[0]


def test_the_daily_job_runs_once_at_its_time(repo):
    at, runs = datetime.datetime.now() + datetime.timedelta(seconds=0.7), []
    with watching(repo.root, also=[Job("daily", lambda: runs.append(datetime.datetime.now()), at.time())]):
        until(lambda: runs)
        time.sleep(0.2)
    assert len(runs) == 1 and runs[0] >= at
    assert next_occurrence(at.time(), at) == at + datetime.timedelta(days=1)


def test_nothing_to_watch_outside_git(tmp_path):
    with pytest.raises(InputError, match="not in a git repository"):
        watch(Repository.find(tmp_path), [Job("catch-up", print)])
