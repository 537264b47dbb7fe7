import pytest

from moorline.git.repository import Repository
from moorline.memory.history.drift import drift, pin_first_write, touched_files, unprocessed
from moorline.store.journal import Journal
from tests.repo import Repo

pytestmark = pytest.mark.usefixtures("model")


class Project:
    def __init__(self, root, one_shot):
        self.repository = Repository.find(root, one_shot=one_shot)
        self.journal = Journal(self.repository.store_dir)

    def drift(self):
        return drift(self.repository, self.journal)

    def position(self):
        found = self.drift()
        return found.state, found.pin, found.behind, found.ahead, found.base

    def touched(self):
        return touched_files(self.repository, self.drift())

    def write(self):
        pin_first_write(self.repository, self.journal)

    def pin(self):
        commit, branch = self.repository.head()
        self.journal.set_pin(branch, commit)
        return commit


@pytest.fixture(params=[False, True], ids=["libgit2", "command"])
def open_project(request):
    return lambda root: Project(root, request.param)


@pytest.fixture
def project(repo, open_project):
    return open_project(repo.root)


def test_unpinned_until_the_first_write_after_a_commit(repo, project):
    project.write()
    assert "no commits" in project.drift().advice
    first = repo.commit()
    assert project.position() == ("unpinned", None, 0, 0, None)
    assert not project.repository.store_dir.exists()
    project.write()
    assert project.position() == ("synced", first, 0, 0, first)


def test_outside_git(tmp_path, open_project):
    assert "not in a git repository" in open_project(tmp_path).drift().advice


def test_synced_opens_no_history(repo, project, monkeypatch):
    repo.commit()
    project.pin()
    repo.git("checkout", "-qb", "new")
    monkeypatch.delattr(Repository, "history")
    assert (project.drift().state, project.touched()) == ("synced", set())


def test_behind(repo, project):
    first = repo.commit({"a": "1", "quiet": "1"})
    project.write()
    second = repo.commit({"a": "2", "b": "1"}, date="2024-03-01T00:00:00Z")
    third = repo.commit({"a": "1"})
    project.write()
    assert project.position() == ("behind", first, 2, 0, first)
    assert (project.drift().oldest, project.touched()) == (1709251200, {"a", "b"})
    listed = unprocessed(project.repository, project.drift())
    assert [(commit.id, files) for commit, files in listed] == [(second, ["a", "b"]), (third, ["a"])]


def test_reset_amend_and_gc(repo, project):
    first, pin = repo.commit(), repo.commit({"a": "1"})
    project.pin()
    repo.git("commit", "-q", "--amend", "-m", "Reworded")
    assert project.position() == ("diverged", pin, 1, 1, first)
    repo.git("reset", "-q", "--hard", first)
    assert (project.position(), project.touched()) == (("ahead", pin, 0, 1, first), {"a"})
    repo.git("reflog", "expire", "--expire=now", "--all")
    repo.git("gc", "-q", "--prune=now")
    assert project.position() == ("orphaned", pin, 0, 0, None)


def test_rewriting_the_root_orphans_the_pin(repo, project):
    repo.commit()
    project.pin()
    repo.git("commit", "-q", "--amend", "--allow-empty", "-m", "Reworded")
    assert project.drift().state == "orphaned"
    assert "shares no history" in project.drift().advice


def test_rebase_then_squash_merge(repo, project):
    base, main = repo.commit(), repo.commit({"m": "1"})
    project.pin()
    repo.git("checkout", "-qb", "side", base)
    repo.commit({"a": "1"})
    repo.commit({"b": "1"})
    side = project.pin()
    repo.git("rebase", "-q", "main")
    assert (project.position(), project.touched()) == (("diverged", side, 3, 2, base), {"a", "b", "m"})
    repo.git("checkout", "-q", "main")
    assert project.drift().state == "synced"
    repo.git("merge", "-q", "--squash", "side")
    repo.commit()
    assert project.position() == ("behind", main, 1, 0, main)


@pytest.mark.parametrize("checkout", [["-b", "new"], ["--detach"]], ids=["branch", "detached"])
def test_without_a_pin_the_nearest_serves_else_the_latest(repo, project, checkout):
    root, far, near, start = (repo.commit(message=str(n)) for n in range(4))
    tip = repo.commit()
    repo.git("checkout", "-q", *checkout, start)
    for branch, commit in [("near", near), ("far", far), (None, root), ("main", tip)]:
        project.journal.set_pin(branch, commit)
    project.write()
    assert project.position() == ("behind", near, 1, 0, near)
    repo.git("merge", "-q", "--no-ff", "-m", "Merge", "main")
    assert project.position() == ("behind", tip, 1, 0, tip)
    repo.git("reset", "-q", "--hard", root)
    for branch, commit in [(None, far), ("main", tip), ("pruned", "1" * 40)]:
        project.journal.set_pin(branch, commit)
    assert project.position() == ("ahead", tip, 0, 4, root)


def test_worktrees_share_the_journal_and_have_their_own_drift(repo, project, open_project, tmp_path):
    first = repo.commit()
    project.write()
    repo.git("worktree", "add", "-q", "-b", "side", tmp_path / "side")
    Repo(tmp_path / "side").commit()
    assert open_project(tmp_path / "side").position() == ("behind", first, 1, 0, first)
    assert project.drift().state == "synced"


def test_a_shallow_clone_is_not_orphaned(repo, open_project, tmp_path):
    first, _ = repo.commit(), repo.commit()
    clone = repo.clone(tmp_path / "clone", "--depth=1")
    project = open_project(clone.root)
    project.journal.set_pin("main", first)
    assert project.position() == ("shallow", first, 0, 0, None)
    clone.git("fetch", "-q", "--unshallow")
    assert project.position() == ("behind", first, 1, 0, first)
