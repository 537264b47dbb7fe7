import subprocess
import sys

import pytest

from moorline.base.errors import GitError, InputError
from moorline.git.repository import Head, Repository
from tests.repo import Repo


def test_found_from_a_subfolder_whatever_a_hook_inherits(repo, find, monkeypatch, tmp_path):
    commit = repo.commit({"a/b/c": "1"})
    for name in ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR"):
        monkeypatch.setenv(name, str(tmp_path / "elsewhere"))
    repository = find(repo.root / "a/b")
    assert (repository.root, repository.store_dir) == (repo.root, repo.root / ".git/moorline")
    assert (repository.resolve_when("HEAD"), repository.working_tree().uncommitted()) == (commit, set())


@pytest.mark.parametrize("start", ["repo/a", "."])
def test_a_repository_that_only_the_environment_names(repo, find, monkeypatch, tmp_path, start):
    commit = repo.commit({"a/b": "1"})
    other = Repo.create(repo.root / "nested")
    (repo.root / ".git").rename(tmp_path / "kept.git")
    repo.write({"a/b": "2"})
    monkeypatch.chdir(tmp_path / start)
    monkeypatch.setenv("GIT_DIR", str(tmp_path / "kept.git"))
    monkeypatch.setenv("GIT_WORK_TREE", str(repo.root))
    repository = find(tmp_path / start)
    assert (repository.root, repository.store_dir) == (repo.root, tmp_path / "kept.git/moorline")
    assert (repository.resolve_when("HEAD"), repository.working_tree().uncommitted()) == (commit, {"a/b"})
    assert find(other.root).store_dir == other.root / ".git/moorline"


def test_a_hook_that_has_changed_its_folder_keeps_its_root(repo, monkeypatch):
    repo.commit({"a/b": "1"})
    monkeypatch.setenv("GIT_DIR", str(repo.root / ".git"))
    monkeypatch.chdir(repo.root / "a")
    assert Repository.find(repo.root / "a").root == repo.root


@pytest.mark.parametrize("kept_in", [".git", ".bare"])
def test_the_top_of_a_bare_layout_names_its_worktrees_and_judges_commits(repo, tmp_path, kept_in):
    repo.commit({"a.py": "def retries():\n    return 3\n"})
    repo.clone(tmp_path / "project" / kept_in, "--bare")
    top, worktree = Repo(tmp_path / "project"), Repo(tmp_path / "project/main")
    if kept_in != ".git":
        top.write({".git": f"gitdir: ./{kept_in}"})
    top.git("worktree", "add", "main", "main")
    worktree.claim("c", "Requests are tried three times.", "a.py#retries")
    refused = top.run("graph", "context", "requests")
    assert (refused.code, str(worktree.root) in refused.err) == (2, True)
    assert top.verdicts(at="HEAD") == {"c": ("fresh", "checked")}


def test_a_commit_reads_as_it_is_checked_out_under_the_ident_attribute(repo, find):
    commit = repo.commit({".gitattributes": "a.py ident\n", "a.py": 'V = "$Id$"\n', "b.py": 'V = "$Id$"\n'})
    repo.write({"a.py": None})
    repo.git("checkout", "a.py")
    tree = find(repo.root).tree_at(commit)
    assert "$Id: " in repo.read("a.py")
    assert [tree.read(name).decode() for name in ("a.py", "b.py")] == [repo.read("a.py"), repo.read("b.py")]


def test_bad_starts(tmp_path):
    with pytest.raises(InputError, match="does not exist"):
        Repository.find(tmp_path / "nope")
    (tmp_path / ".git").write_text("gitdir: moved")
    with pytest.raises(GitError, match="worktree repair"):
        Repository.find(tmp_path)


def test_outside_git(tmp_path):
    (tmp_path / "a/b").mkdir(parents=True)
    assert Repository.find(tmp_path / "a/b").root == tmp_path / "a/b"
    (tmp_path / ".moorline.toml").touch()
    repository = Repository.find(tmp_path / "a/b")
    assert (repository.root, repository.store_dir) == (tmp_path, tmp_path / ".moorline")
    assert (repository.head(), repository.history(), repository.default_branch()) == (Head(None, None), None, None)
    with pytest.raises(InputError, match="not in a git repository"):
        repository.resolve_when("HEAD")


def test_head_unborn_loose_packed_detached_and_damaged(repo):
    repository = Repository.find(repo.root)
    assert repository.head() == Head(None, "main")
    first = repo.commit()
    repo.git("checkout", "-qb", "é/main")
    second = repo.commit()
    assert repository.head() == Head(second, "é/main")
    repo.git("pack-refs", "--all")
    assert repository.head() == Head(second, "é/main")
    repo.git("checkout", "-q", "main")
    assert repository.head() == Head(first, "main")
    repo.git("checkout", "-q", "--detach")
    assert repository.head() == Head(first, None)
    repo.write({".git/HEAD": "junk"})
    with pytest.raises(GitError, match="damaged"):
        repository.head()


def test_no_commits(repo, find):
    repo.write({"a": "1"})
    repository = find(repo.root)
    tree = repository.working_tree()
    assert (tree.commit, tree.paths(), tree.uncommitted()) == (None, ["a"], {"a"})
    assert repository.resolve_when("2024-01-01") is None
    with pytest.raises(InputError):
        repository.resolve_when("HEAD")


def test_dates(repo, find):
    first = repo.commit(date="2024-01-10T23:59:59Z")
    second = repo.commit(date="2024-01-10T20:00:00-04:00")
    when = find(repo.root).resolve_when
    assert [when(f"2024-01-{day}") for day in ("09", "10", "11", "10T12:00")] == [None, first, second, None]
    assert when("9999-12-31") == second
    for wrong in ("2024-13-01", "yesterday", "--help", ""):
        with pytest.raises(InputError, match="neither a known revision"):
            when(wrong)


def test_default_branch(repo, tmp_path):
    repo.commit()
    repo.git("checkout", "-qb", "stable")
    assert Repository.find(repo.root).default_branch() == "main"
    assert Repository.find(repo.clone(tmp_path / "clone").root).default_branch() == "stable"


def test_libgit2_serves_when_there_is_no_git_command(repo, monkeypatch):
    commit = repo.commit({"a": "1", ".gitignore": "b"})
    repo.git("config", "core.hooksPath", "mine")
    monkeypatch.setenv("PATH", "")
    repository = Repository.find(repo.root, one_shot=True)
    assert (repository.tree_at(commit).read("a"), repository.hooks_dir()) == (b"1", repo.root / "mine")
    assert repository.working_tree().paths() == [".gitignore", "a"]
    assert repository.working_tree().is_ignored("b")


def test_a_short_command_reads_trees_without_pygit2(repo):
    repo.commit({"a": "1"})
    script = """
import sys, pathlib
from moorline.git.repository import Repository
repository = Repository.find(pathlib.Path("."), one_shot=True)
assert repository.working_tree().read("a") == b"1" and repository.head().commit
assert not {"moorline.git.process", "pygit2"} & set(sys.modules)
assert repository.tree_at(repository.resolve_when("HEAD")).read("a") == b"1"
assert "pygit2" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], cwd=repo.root, check=True)
