import os
import subprocess
import sys
import time

import pytest

from moorline.base.errors import InputError
from moorline.git.repository import Repository
from moorline.upkeep.git_hooks import HOOKS, install, installed, uninstall
from tests.repo import Repo

pytestmark = pytest.mark.usefixtures("model")

SHELL = 'echo "$(basename "$0") $* $(cat) $(cat "$(dirname "$0")/beside")"\nexit 7\n'
PYTHON = f"""#!{sys.executable}
import os, sys
folder, name = os.path.split(sys.argv[0])
print(name, *sys.argv[1:], sys.stdin.read(), open(folder + "/beside").read())
sys.exit(7)
"""
THEIRS = {
    "shell": "#!/bin/sh\n" + SHELL,
    "strict bash": "#!/usr/bin/env bash\nset -eu\n" + SHELL.rstrip(),
    "strict from the first line": "#!/bin/sh -eu\n" + SHELL,
    "python": PYTHON,
    "polyglot": f"#!/bin/sh\n'''exec' {sys.executable} \"$0\" \"$@\"\n' '''\n" + PYTHON,
}


def executable(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)
    return path


def snapshot(folder):
    return {
        path: os.readlink(path) if path.is_symlink() else path.is_file() and (path.read_bytes(), path.stat().st_mode)
        for path in folder.rglob("*")
    }


class Recorder:
    """Stands in for Moorline."""

    def __init__(self, folder):
        self.log = folder / "log"
        self.log.touch()
        self.command = [str(executable(folder / "it's $here/moorline", f'#!/bin/sh\necho "$*" >> {self.log}\n'))]

    def expect(self, runs):
        deadline = time.monotonic() + 10
        while self.log.read_text().count("\n") < runs and time.monotonic() < deadline:
            time.sleep(0.01)
        time.sleep(0.05)
        assert self.log.read_text() == "catch-up --quiet --no-wait\n" * runs


@pytest.fixture
def recorder(tmp_path):
    return Recorder(tmp_path)


@pytest.fixture
def repository(repo):
    return Repository.find(repo.root)


def test_commits_and_checkouts_start_a_catch_up(repo, repository, recorder):
    before = snapshot(repo.root / ".git/hooks")
    assert installed(repository).missing == install(repository, recorder.command).changed == HOOKS
    assert (install(repository, recorder.command).changed, installed(repository).installed) == ((), HOOKS)
    repo.commit({"a": "1"})
    repo.git("checkout", "-q", "--", "a")
    repo.git("checkout", "-qb", "side")
    recorder.expect(2)
    assert (uninstall(repository).changed, uninstall(repository).changed) == (HOOKS, ())
    assert snapshot(repo.root / ".git/hooks") == before


def test_git_does_not_wait_for_the_catch_up(repo, repository, tmp_path):
    os.mkfifo(tmp_path / "gate")
    install(repository, ["sh", "-c", f"echo waited > {tmp_path}/gate"])
    command = ["git", "commit", "--allow-empty", "-m", "Change"]
    subprocess.run(command, cwd=repo.root, capture_output=True, timeout=10, check=True)
    assert (tmp_path / "gate").read_text() == "waited\n"


def test_a_rebase_starts_one_catch_up(repo, repository, recorder):
    base, _ = repo.commit(), repo.commit({"main": "1"})
    repo.git("checkout", "-qb", "side", base)
    for n in range(5):
        repo.commit({f"file{n}": "1"})
    install(repository, recorder.command)
    repo.git("rebase", "-q", "main")
    recorder.expect(1)


def test_a_vanished_python_falls_back_to_the_path(repo, repository, recorder, monkeypatch):
    tools = [folder for folder in os.get_exec_path() if not os.path.exists(f"{folder}/moorline")]
    monkeypatch.setenv("PATH", os.pathsep.join(tools))
    install(repository, ["/vanished/python", "-m", "moorline"])
    assert installed(repository).broken == HOOKS
    done = subprocess.run([repo.root / ".git/hooks/post-commit"], cwd=repo.root, capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    monkeypatch.setenv("PATH", os.pathsep.join([os.path.dirname(recorder.command[0]), *tools]))
    assert installed(repository).broken == ()
    repo.commit()
    recorder.expect(1)


@pytest.mark.parametrize("linked", [False, True], ids=["file", "link"])
@pytest.mark.parametrize("kind", THEIRS)
def test_their_hook_runs_as_before_and_is_restored(repo, repository, recorder, kind, linked):
    hook = repo.root / ".git/hooks/post-rewrite"
    executable(repo.root / "scripts/dispatch" if linked else hook, THEIRS[kind])
    if linked:
        hook.symlink_to("../../scripts/dispatch")
    repo.write({".git/hooks/beside": "sibling"})
    before = snapshot(repo.root)
    install(repository, ["an earlier program"])
    assert install(repository, recorder.command).others == ("post-rewrite",)
    done = subprocess.run([hook, "amend"], cwd=repo.root, input="old new", capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (7, "post-rewrite amend old new sibling\n", "")
    recorder.expect(1)
    uninstall(repository)
    assert snapshot(repo.root) == before


def test_a_hook_that_was_switched_off_stays_off(repo, repository, recorder):
    repo.write({".git/hooks/post-commit": "#!/bin/sh\ntouch ran\n"})
    before = snapshot(repo.root / ".git/hooks")
    install(repository, recorder.command)
    repo.commit()
    recorder.expect(1)
    uninstall(repository)
    assert not (repo.root / "ran").exists()
    assert snapshot(repo.root / ".git/hooks") == before


def test_hooks_outlast_huskys_rewriting_of_its_folder(repo, repository, recorder):
    def prepare():
        """As at every `npm install`."""
        repo.write({".husky/_/h": 'sh -e ".husky/${0##*/}" "$@"\nexit $?\n', ".husky/_/.gitignore": "*"})
        for name in HOOKS:
            executable(repo.root / ".husky/_" / name, '#!/usr/bin/env sh\n. "$(dirname "$0")/h"')

    repo.git("config", "core.hooksPath", ".husky/_")
    repo.write({".husky/post-commit": "touch ../ran"})
    prepare()
    before = snapshot(repo.root / ".husky")
    assert install(repository, recorder.command).in_working_tree
    prepare()
    assert installed(repository).installed == HOOKS
    repo.commit()
    recorder.expect(1)
    assert (repo.root.parent / "ran").exists()
    uninstall(repository)
    assert snapshot(repo.root / ".husky") == before


def test_a_shared_hooks_folder_leaves_other_repositories_alone(repo, repository, recorder, tmp_path):
    other = Repo.create(tmp_path / "other")
    for each in (repo, other):
        each.git("config", "core.hooksPath", tmp_path / "shared")
    install(repository, recorder.command)
    other.commit()
    repo.commit()
    recorder.expect(1)


def test_later_edits_by_others_survive_uninstalling(repo, repository, recorder):
    folder = repo.root / ".git/hooks"
    install(repository, recorder.command)
    with (folder / "post-merge").open("a") as hook:
        hook.write("echo theirs\n")
    (folder / "post-commit").rename(folder / "post-commit.legacy")
    executable(folder / "post-commit", "#!/bin/sh\necho framework\n")
    uninstall(repository)
    left = {path.name: path.read_text() for path in folder.iterdir() if path.suffix != ".sample"}
    assert left == {"post-merge": "#!/bin/sh\necho theirs\n", "post-commit": "#!/bin/sh\necho framework\n"}


def test_nowhere_to_install(repo, repository, tmp_path):
    repo.git("config", "core.hooksPath", os.devnull)
    with pytest.raises(InputError, match="not a folder"):
        install(repository)
    with pytest.raises(InputError, match="not in a git repository"):
        install(Repository.find(tmp_path))
