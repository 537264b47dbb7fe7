from concurrent.futures import ThreadPoolExecutor

import pytest

from moorline.base.errors import GitError
from moorline.git import command
from moorline.git.history import Change, Commit

ABSENT = "1" * 40
LINES = "".join(f"line number {n}\n" for n in range(40))


def ids(commits):
    return [commit.id for commit in commits]


def test_revisions(repo, find):
    first = repo.commit({"a": "1"}, "First words")
    repo.git("tag", "-a", "v1", "-m", "One")
    second = repo.commit()
    history = find(repo.root).history()
    assert {history.resolve(name) for name in (first, first[:8], "v1", "HEAD~1", "main^", ":/First")} == {first}
    assert history.resolve("main") == second
    wrong = ["", "nope", "--all", "-h", "HEAD:a", "HEAD^{tree}", "^HEAD", "v1..main", "a\nb", "a\0", ABSENT, "@{u}"]
    assert {history.resolve(name) for name in wrong} == {None}


def test_a_commit(repo, find):
    first = repo.commit()
    second = repo.commit(message="Sujet é\n\nparent of nothing", date="2024-03-01T00:00:00Z")
    history = find(repo.root).history()
    assert history.commit(second) == Commit(second, (first,), 1709251200, "Sujet é")
    assert history.commit(ABSENT) is history.commit("HEAD") is None
    with pytest.raises(GitError):
        history.changes(ABSENT, second)


def test_changes(repo, find):
    first = repo.commit({"a/edited": "1", "a/gone": "bye", "a/old": LINES, "same/x": "x", "shape": "file"})
    second = repo.commit(
        {"a/edited": "2", "a/gone": None, "a/old": None, "b/new": LINES + "more", "shape": None, "shape/in": "folder"}
    )
    history = find(repo.root).history()
    common = {Change("a/edited", "a/edited"), Change("a/gone", None), Change("shape", None), Change(None, "shape/in")}
    assert set(history.changes(first, second)) == common | {Change("a/old", None), Change(None, "b/new")}
    assert set(history.changes(first, second, renames=True)) == common | {Change("a/old", "b/new")}
    assert history.changes(None, first) == [Change(None, name) for name in find(repo.root).tree_at(first).paths()]


def test_blob_ids_follow_links(repo, find):
    (repo.root / "link").symlink_to("a")
    commit = repo.commit({"a": "1"})
    history = find(repo.root).history()
    assert history.blob_id(commit, "link") == history.blob_id(commit, "a") == repo.git("rev-parse", "HEAD:a")
    assert history.blob_id(commit, "b") is None


def test_walks_and_ancestry(repo, find, monkeypatch):
    monkeypatch.setattr(command, "_FIRST_PAGE", 2)
    base = repo.commit(date="2024-01-01T00:00:00Z")
    main = repo.commit(date="2024-01-02T00:00:00Z")
    repo.git("checkout", "-qb", "side", base)
    side = repo.commit(date="2024-01-03T00:00:00Z")
    repo.git("checkout", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "side", "-m", "Merge")
    merge = repo.git("rev-parse", "HEAD")
    history = find(repo.root).history()
    assert ids(history.walk(merge)) == [merge, side, main, base]
    assert ids(history.walk(merge, first_parent=True)) == [merge, main, base]
    assert ids(history.walk(merge, main)) == [merge, side]
    assert ids(history.walk(merge, side, first_parent=True)) == [merge, main]
    assert ids(history.walk(base, merge)) == []
    assert (history.merge_base(main, side), history.merge_base(main, ABSENT)) == (base, None)
    assert history.is_ancestor(side, merge) and history.is_ancestor(side, side)
    assert not any(history.is_ancestor(*pair) for pair in [(merge, side), (side, main), (ABSENT, ABSENT)])


def test_later_commits_packs_and_prunes_are_seen(repo, find):
    first = repo.commit({"a": "1"})
    repository = find(repo.root)
    history = repository.history()
    assert history.resolve("main") == first
    second = repo.commit({"a": "2"})
    assert (history.resolve("main"), repository.tree_at(second).read("a")) == (second, b"2")
    repo.git("gc", "-q")
    assert ids(history.walk(second)) == [second, first]
    repo.git("reset", "-q", "--hard", first)
    repo.git("reflog", "expire", "--expire=now", "--all")
    repo.git("gc", "-q", "--prune=now")
    assert (history.resolve("main"), history.commit(second)) == (first, None)


def test_threads_share_a_repository_even_as_it_is_closed(repo, find):
    commits = [repo.commit({"n": str(n)}) for n in range(4)]
    repository = find(repo.root)

    def ask(turn):
        if turn % 16 == 0:
            repository.close()
        n = turn % 4
        return repository.tree_at(commits[n]).read("n"), len(list(repository.history().walk(commits[n])))

    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(ask, range(64))) == [(b"0", 1), (b"1", 2), (b"2", 3), (b"3", 4)] * 16


def test_branches(repo, find):
    first = repo.commit()
    repo.git("branch", "fix/é")
    repo.git("tag", "v1")
    repo.git("update-ref", "refs/remotes/origin/fix/a", first)
    repo.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/fix/a")
    second = repo.commit()
    expected = [("", "fix/é", first), ("", "main", second), ("origin", "fix/a", first)]
    assert find(repo.root).history().branches() == expected
