"""Pins, status, catch-up, and drift as a query meets it."""

import os
import signal
import subprocess
import sys
import time

import pytest

from moorline.anchors.resolver import OutOfBudget
from moorline.base.locks import locked
from moorline.memory.history.tracking import Tracker
from moorline.store.journal import Journal
from tests.repo import Repo
from tests.samples import CLIENT, FILLER, PARSE

EDITED = PARSE.replace('","', '";"')
NO_INLINE = "[staleness]\ninline_budget_ms = 0\n"


@pytest.fixture
def repo(repo):
    repo.first = repo.commit({"a.py": PARSE + FILLER, "net.py": CLIENT})
    repo.claim("c", "Fields are split at commas.", "a.py#parse")
    return repo


def drift(repo):
    found = repo.run("status", "--json").json["drift"]
    return found["state"], found["behind"], found["ahead"]


def timeline(repo):
    return [(each.event, each.commit) for each in repo.memory.show("c").history if each.batch is None]


def wait_for(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def start(repo, *arguments):
    return subprocess.Popen([sys.executable, "-P", "-m", "moorline", *arguments], cwd=repo.root, stderr=subprocess.PIPE)


def test_the_first_write_pins_and_status_changes_nothing(repo):
    assert drift(repo) == ("synced", 0, 0)
    touching = repo.commit({"a.py": EDITED}, "Use semicolons")
    repo.commit({"other.txt": "x"})
    before = {path: path.read_bytes() for path in repo.store_dir.rglob("*") if path.is_file()}
    assert drift(repo) == ("behind", 2, 0)
    assert f"{touching[:7]} Use semicolons\n  a.py\n" in repo.run("status", "--verbose").out
    assert {path: path.read_bytes() for path in repo.store_dir.rglob("*") if path.is_file()} == before


def test_catch_up_journals_each_event_along_a_chain_of_moves(repo):
    steps = [
        (None, {"a.py": "# A comment.\n" + PARSE + FILLER}),
        ("changed", {"a.py": EDITED + FILLER}),
        ("restored", {"a.py": PARSE + FILLER}),
        ("moved", {"a.py": FILLER, "b.py": PARSE}),
        ("moved", {"b.py": None, "c.py": PARSE}),
        ("deleted", {"c.py": "pass\n"}),
        ("restored", {"c.py": PARSE}),
        ("renamed", {"c.py": PARSE.replace("def parse", "def split")}),
    ]
    expected = []
    for at, (event, files) in enumerate(steps):
        commit = repo.commit(files)
        expected += [(event, commit)] if event else []
        if at == 3:
            repo.run("catch-up")
    assert repo.run("catch-up", "--json").json["commits"] == 4
    assert timeline(repo) == expected and drift(repo) == ("synced", 0, 0)


def test_catch_up_never_accepts_changed_code_and_the_journal_changes_no_verdict(repo):
    cause = repo.commit({"a.py": EDITED})
    repo.commit({"a.py": "# Later.\n" + EDITED})
    before = repo.anchor("c")
    repo.run("catch-up")
    assert repo.anchor("c") == before and (before.status, before.commit) == ("changed", cause)
    (repo.store_dir / "journal.sqlite").unlink()
    assert repo.anchor("c") == before and drift(repo)[0] == "unpinned"


def test_committing_the_edits_that_a_claim_was_written_about_is_no_event(repo):
    repo.write({"a.py": EDITED})
    repo.memory.confirm("c", repo.memory.show("c").review_token)
    repo.commit()
    repo.run("catch-up")
    assert timeline(repo) == []


def amend(repo):
    repo.git("commit", "-q", "--amend", "-m", "Reworded")


def reset(repo):
    repo.git("reset", "-q", "--hard", "HEAD~1")


def rebase(repo):
    repo.git("checkout", "-qb", "upstream", "HEAD~1")
    repo.commit({"up.txt": "x"})
    repo.git("rebase", "-q", "upstream", "main")


def squash(repo):
    repo.git("checkout", "-qb", "release", "HEAD~1")
    repo.git("merge", "-q", "--squash", "main")
    repo.commit(message="Squashed")


def orphan(repo):
    repo.git("checkout", "-q", "--orphan", "fresh")
    repo.commit(message="A new start")


def detach(repo):
    repo.git("checkout", "-q", "--detach")
    repo.commit({"x.txt": "x"})


@pytest.mark.parametrize(
    ("rewrite", "state"),
    [
        (amend, ("diverged", 1, 1)),
        (reset, ("ahead", 0, 1)),
        (rebase, ("diverged", 2, 1)),
        (squash, ("diverged", 1, 1)),
        (orphan, ("orphaned", 0, 0)),
        (detach, ("behind", 1, 0)),
    ],
)
def test_catch_up_converges_from_every_state(repo, rewrite, state):
    repo.commit({"a.py": EDITED})
    repo.run("catch-up")
    rewrite(repo)
    assert drift(repo) == state
    assert repo.run("catch-up").code == 0 and drift(repo) == ("synced", 0, 0)
    if state[0] == "diverged":
        assert repo.anchor("c").commit == repo.git("rev-parse", "HEAD")


def test_a_linked_worktree_has_its_own_pin(repo, tmp_path):
    repo.git("worktree", "add", "-q", "-b", "side", tmp_path / "side")
    side = Repo(tmp_path / "side")
    side.commit({"a.py": EDITED})
    assert (drift(side), drift(repo)) == (("behind", 1, 0), ("synced", 0, 0))
    side.run("catch-up")
    assert drift(side) == drift(repo) == ("synced", 0, 0)


def test_a_repository_with_no_commits(tmp_path):
    repo = Repo.create(tmp_path / "new")
    repo.write({"a.py": PARSE})
    repo.claim("c", "Fields are split at commas.", "a.py#parse")
    assert (repo.run("catch-up").code, drift(repo)[0]) == (0, "unpinned")
    repo.commit()
    repo.run("catch-up")
    assert drift(repo)[0] == "synced"


def test_a_killed_replay_is_judged_where_it_stopped_and_then_resumes(repo):
    commits = [repo.commit({"a.py": PARSE.replace('","', f'"{n}"')}) for n in range(6)]
    killer = (
        "import os, signal, sys; from moorline.store.journal import Journal; from moorline.cli.main import main\n"
        "checkpoint = Journal.checkpoint\n"
        "def dying(self, branch, commit, *rest, **options):\n"
        "    if commit == sys.argv[1]: os.kill(os.getpid(), signal.SIGKILL)\n"
        "    checkpoint(self, branch, commit, *rest, **options)\n"
        "Journal.checkpoint = dying; main(['catch-up', '--since', '2000-01-01'])"
    )
    assert subprocess.run([sys.executable, "-P", "-c", killer, commits[3]], cwd=repo.root).returncode == -signal.SIGKILL
    assert repo.memory.triage().as_of == commits[2]
    assert repo.run("catch-up", "--json").json["commits"] == 3
    assert repo.memory.triage().as_of is None
    assert timeline(repo) == [("changed", commit) for commit in commits]


def test_since_with_nothing_to_replay_leaves_no_marker(repo):
    assert repo.run("catch-up", "--since", "HEAD").code == 0
    assert Journal(repo.store_dir).marker() is None
    assert repo.run("catch-up", "--since", "nonsense").code == 2


def test_a_query_catches_up_when_behind_and_never_when_diverged(repo):
    repo.commit({"a.py": PARSE})
    assert repo.memory.context("commas").drift.state == "synced"
    amend(repo)
    assert repo.memory.context("commas").drift.state == drift(repo)[0] == "diverged"


def test_a_query_does_not_wait_for_a_running_catch_up(repo):
    repo.commit({"other.txt": "x"})
    with locked(repo.store_dir / "catch-up.lock", "a test", 0):
        assert repo.run("graph", "context", "commas", "--json").json["drift"]["state"] == "behind"
        assert repo.run("catch-up", "--no-wait").code == 0


def test_drift_that_remains_is_suspect_only_if_it_touches_the_packet(repo):
    repo.commit({".moorline.toml": NO_INLINE, "net.py": "pass\n"})
    ran = repo.run("graph", "context", "commas", "--strict", "--json")
    assert (ran.code, ran.err, ran.json["drift"]["effect"]) == (0, "", "valid")
    repo.commit({"a.py": PARSE})
    ran = repo.run("graph", "context", "commas", "--strict", "--budget", "10")
    assert (ran.code, len(ran.err.splitlines())) == (75, 1) and "moorline catch-up" in ran.out
    assert repo.run("graph", "context", "commas", "--quiet")[::2] == (0, "")
    repo.write({".moorline.toml": NO_INLINE + "strict = true\n"})
    assert repo.run("graph", "context", "commas").code == 75


def test_a_query_can_be_set_to_refuse(repo):
    repo.commit({".moorline.toml": NO_INLINE + "refuse_after_intersecting = 2\n", "a.py": PARSE})
    assert repo.run("graph", "context", "commas").code == 0
    repo.commit({"a.py": PARSE + "\n"})
    ran = repo.run("graph", "context", "commas")
    assert (ran.code, ran.out) == (75, "") and "refuse_after_intersecting" in ran.err


def test_the_watcher_alone_converges(repo):
    watcher = start(repo, "watch")
    try:
        watcher.stderr.readline()
        commit = repo.commit({"a.py": EDITED})
        wait_for(lambda: drift(repo)[0] == "synced")
    finally:
        watcher.send_signal(signal.SIGINT)
        _, errors = watcher.communicate(timeout=60)
    assert timeline(repo) == [("changed", commit)] and b"Traceback" not in errors
    repo.commit()
    assert repo.run("watch", "--once", "--json").json["commits"] == 1


def test_hooks_alone_converge(repo):
    assert repo.run("hooks", "install").code == 0
    repo.commit({"a.py": EDITED})
    wait_for(lambda: drift(repo)[0] == "synced")
    assert repo.run("hooks", "uninstall").code == 0
    assert not os.path.exists(repo.root / ".git" / "hooks" / "post-commit")


@pytest.mark.parametrize("layout", ["--object-format=sha256", "--ref-format=reftable"])
def test_repositories_that_libgit2_cannot_open(tmp_path, layout):
    try:
        repo = Repo.create(tmp_path / "unusual", layout)
    except AssertionError:
        pytest.skip(f"this git has no {layout}")
    first = repo.commit({"a.py": PARSE + FILLER})
    repo.claim("c", "Fields are split at commas.", "a.py#parse")
    cause = repo.commit({"a.py": None, "b.py": EDITED + FILLER})
    assert (repo.anchor("c").commit, repo.verdicts(at=first)["c"][0]) == (cause, "fresh")
    repo.run("catch-up")
    assert timeline(repo) == [("moved", cause), ("changed", cause)]


def test_a_file_outside_a_sparse_checkout_is_not_a_deletion(repo):
    repo.commit({"far/away.py": PARSE})
    repo.claim("far", "Far away.", "far/away.py#parse")
    repo.git("sparse-checkout", "set", "near")
    assert not (repo.root / "far").exists() and repo.verdicts()["far"] == ("fresh", "checked")


def test_a_commit_too_large_for_the_budget_is_tried_by_one_query_only(repo, monkeypatch):
    tried = []

    def too_large(self, commit, budget):
        tried.append(commit.id)
        raise OutOfBudget

    commit = repo.commit({"a.py": EDITED})
    with monkeypatch.context() as slow:
        slow.setattr(Tracker, "events", too_large)
        assert [repo.memory.context("commas").drift.effect for _ in range(3)] == ["suspect"] * 3
    assert tried == [commit] and repo.run("catch-up", "--json").json["commits"] == 1
