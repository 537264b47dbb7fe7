"""Following code that is not where its baseline left it."""

import random

import pytest

from tests.repo import claim
from tests.samples import CLIENT, FILLER, PARSE

EDITED = PARSE.replace('","', '";"')


@pytest.fixture(params=["committed", "staged", "untracked"])
def change(request, repo):
    def write(files):
        repo.write(files)
        if request.param != "untracked":
            repo.git("add", "-A")
        if request.param == "committed":
            repo.commit()

    return write


def start(repo, files=None, anchor="old.py#parse"):
    repo.commit({"old.py": PARSE + FILLER} | (files or {}))
    repo.claim("c", "Fields are split at commas.", anchor)


def outcome(repo):
    found = repo.anchor("c")
    return found.status, found.moved_to and f"{found.moved_to.file}#{found.moved_to.symbol or ''}".rstrip("#")


def test_function_moved_to_another_file_stays_fresh(repo, change):
    start(repo)
    change({"old.py": FILLER, "pkg/new.py": "import os\n\n\n" + PARSE.replace('"', "'")})
    assert outcome(repo) == ("moved", "pkg/new.py#parse")
    packet = repo.memory.context("commas")
    assert packet.passed and "`pkg/new.py:4-6#parse` (moved from `old.py`)" in packet.to_markdown()


@pytest.mark.parametrize("anchor", ["old.py", "old.py#parse", {"file": "old.py", "quote": "text.split"}], ids=str)
def test_anchors_follow_a_renamed_file(repo, change, anchor):
    start(repo, anchor=anchor)
    change({"old.py": None, "new.py": "# Moved.\n" + PARSE + FILLER})
    assert (repo.anchor("c").status, repo.anchor("c").moved_to.file) == ("moved", "new.py")


@pytest.mark.parametrize("anchor", ["old.py", "old.py#parse"])
def test_renamed_and_edited_is_changed(repo, change, anchor):
    start(repo, anchor=anchor)
    change({"old.py": None, "new.py": EDITED + FILLER})
    assert outcome(repo) == ("changed", anchor.replace("old", "new"))
    assert '+    fields = text.split(";")' in repo.anchor("c").diff


def test_the_one_new_definition_is_changed(repo, change):
    start(repo, {"other.py": CLIENT})
    change({"old.py": FILLER, "other.py": CLIENT + EDITED})
    assert outcome(repo) == ("changed", "other.py#parse")


def test_an_edited_rename_wins_over_a_faithful_copy(repo, change):
    start(repo)
    change({"old.py": None, "new.py": EDITED + FILLER, "backup.py": PARSE})
    assert outcome(repo) == ("changed", "new.py#parse")


@pytest.mark.parametrize(
    ("files", "suggestion"),
    [
        ({"old.py": PARSE.replace("def parse", "def split") + FILLER}, "old.py#split"),
        ({"old.py": FILLER, "new.py": PARSE.replace("def parse", "def split")}, "new.py#split"),
        ({"old.py": "class Csv:\n" + "".join("    " + line for line in PARSE.splitlines(True))}, "old.py#Csv.parse"),
    ],
)
def test_same_body_under_another_name_is_only_suggested(repo, change, files, suggestion):
    start(repo)
    change(files)
    assert outcome(repo) == ("missing_symbol", suggestion)
    assert repo.verdicts()["c"] == ("structural", "checked")


def test_a_committed_copy_is_not_a_move(repo, change):
    start(repo, {"copy.py": PARSE})
    change({"old.py": FILLER, "copy.py": PARSE + "\nTOUCHED = 1\n"})
    assert outcome(repo) == ("missing_symbol", None)


@pytest.mark.parametrize(("anchor", "copy"), [("old.py#parse", PARSE), ("old.py", PARSE + FILLER)], ids=len)
def test_an_uncommitted_copy_is_not_a_move(repo, change, anchor, copy):
    repo.commit({"old.py": PARSE + FILLER})
    repo.write({"copy.py": copy})
    repo.claim("c", "Fields are split at commas.", anchor)
    change({"old.py": None})
    assert outcome(repo) == ("missing_file", None)


@pytest.mark.parametrize("ignore", [".gitignore", "lib/.gitignore"])
def test_a_copy_that_git_ignored_is_not_a_move(repo, change, ignore):
    start(repo, {ignore: "backup/\n", "lib/backup/copy.py": PARSE})
    change({"old.py": FILLER, ignore: None})
    assert outcome(repo) == ("missing_symbol", "lib/backup/copy.py#parse")


def test_a_move_into_a_tracked_file_that_a_rule_covers_is_followed(repo):
    repo.commit({"lib/other.py": CLIENT})
    start(repo, {".gitignore": "lib/\n"})
    repo.commit({"old.py": FILLER, "lib/other.py": CLIENT + PARSE})
    assert outcome(repo) == ("moved", "lib/other.py#parse")


@pytest.mark.parametrize("copy", [PARSE + CLIENT, PARSE + FILLER], ids=["other file", "identical file"])
def test_a_copy_that_moves_is_not_a_move(repo, change, copy):
    start(repo, {"copy.py": copy})
    change({"old.py": None, "copy.py": None, "renamed_copy.py": copy})
    assert repo.verdicts()["c"] == ("structural", "checked")


def test_copies_that_each_move_with_their_file_are_followed(repo, change):
    start(repo, {"copy.py": PARSE + CLIENT})
    change({"old.py": None, "copy.py": None, "pkg/old.py": PARSE + FILLER, "pkg/copy.py": PARSE + CLIENT})
    assert outcome(repo) == ("moved", "pkg/old.py#parse")


@pytest.mark.parametrize("left", [FILLER, None], ids=["file stays", "file goes"])
def test_several_candidates_are_never_guessed_among(repo, change, left):
    start(repo)
    change({"old.py": left, "one.py": PARSE + FILLER, "two.py": PARSE + FILLER})
    status, suggestion = outcome(repo)
    assert status == "ambiguous_symbol" and suggestion in ("one.py#parse", "two.py#parse")


def test_without_history_a_move_is_only_suggested(repo):
    repo.write({"old.py": PARSE})
    repo.claim("c", "Fields are split at commas.", "old.py#parse")
    repo.write({"old.py": None, "new.py": PARSE})
    assert outcome(repo) == ("missing_file", "new.py#parse")
    assert "no history" in repo.anchor("c").reason


def test_a_query_out_of_budget_is_unproven_and_an_audit_goes_on(repo):
    start(repo, {".moorline.toml": "[freshness]\nsearch_budget_ms = 0\n"})
    repo.commit({"old.py": FILLER, "new.py": PARSE})
    [found] = repo.memory.context("commas").claims[0].anchors
    assert found.status == "unreadable" and "budget" in found.reason
    assert repo.verdicts()["c"] == ("fresh", "checked")


def test_moves_hold_over_many_commits_and_no_edit_hides_among_them(repo):
    rng = random.Random(4)
    bodies = {f"f{n}": f"def f{n}(x):\n    y = x * {n}\n    return y + 1\n\n\n" for n in range(120)}
    homes = {name: f"m{n % 10}.py" for n, name in enumerate(bodies)}

    def commit():
        repo.write({path.name: None for path in repo.root.glob("*.py")})
        repo.commit({file: "".join(bodies[n] for n in bodies if homes[n] == file) for file in set(homes.values())})

    commit()
    repo.apply(*(claim(name, f"{name} scales.", f"{homes[name]}#{name}") for name in bodies))
    edited = set()
    for step in range(25):
        for name in rng.sample(sorted(bodies), 8):
            homes[name] = f"m{rng.randrange(10 + step)}.py"
        edited.add(name := rng.choice(sorted(bodies)))
        bodies[name] = bodies[name].replace("y + ", "y + 1")
        commit()
    assert {name for name, verdict in repo.verdicts().items() if verdict != ("fresh", "checked")} == edited


def test_a_copy_beside_an_edited_lookalike_proves_nothing(repo, change):
    start(repo)
    change({"old.py": FILLER, "new.py": EDITED, "legacy.py": PARSE})
    assert outcome(repo)[0] == "ambiguous_symbol"


def test_an_unrelated_namesake_does_not_hide_a_move(repo, change):
    start(repo)
    change({"old.py": FILLER, "new.py": PARSE, "cli.py": "def parse(argv):\n    raise SystemExit(argv[0])\n"})
    assert outcome(repo) == ("moved", "new.py#parse")


def test_an_old_verification_cannot_follow_a_copy_past_the_changed_code(repo):
    start(repo)
    repo.commit({"old.py": FILLER, "new.py": PARSE})
    repo.memory.confirm("c", repo.memory.show("c").review_token)
    repo.commit({"new.py": "def parse(argv):\n    raise SystemExit(argv[0])\n", "legacy.py": PARSE})
    assert (outcome(repo), repo.anchor("c").file) == (("changed", None), "new.py")


def test_a_quote_is_not_followed_into_a_changelog(repo, change):
    start(repo, anchor={"file": "old.py", "quote": 'split(",")'})
    change({"old.py": EDITED + FILLER, "CHANGES.md": 'No longer split(",") here.\n'})
    assert outcome(repo) == ("missing_symbol", "CHANGES.md")


def test_a_half_typed_file_is_no_deletion_after_a_rename(repo):
    start(repo)
    repo.commit({"old.py": None, "new.py": PARSE + FILLER})
    repo.edit("new.py", "def parse(text):", "def pars(:")
    assert repo.anchor("c").status == "unreadable" and "new.py" in repo.anchor("c").reason


def test_a_constant_that_moved_code_left_behind_is_still_watched(repo):
    use = "def limit():\n    return LIMIT\n"
    start(repo, {"old.py": "LIMIT = 3\n" + use}, "old.py#limit")
    repo.commit({"old.py": "LIMIT = 8\n", "new.py": "from old import LIMIT\n" + use})
    assert (repo.anchor("c").status, repo.anchor("c").changed_constants) == ("moved", ("LIMIT",))


def test_a_clone_follows_moves_after_the_baselines_commit_was_squashed(repo, tmp_path):
    repo.commit()
    repo.git("checkout", "-qb", "work")
    start(repo)
    repo.memory.export(tmp_path / "claims.jsonl")
    repo.git("checkout", "-q", "main")
    repo.git("merge", "-q", "--squash", "work")
    repo.commit(message="Squashed")
    repo.commit({"old.py": FILLER, "new.py": PARSE})
    other = repo.clone(tmp_path / "other", "--single-branch")
    other.memory.import_(tmp_path / "claims.jsonl")
    assert outcome(other) == ("moved", "new.py#parse")
    other.write({"new.py": EDITED})
    assert '+    fields = text.split(";")' in other.anchor("c").diff


def test_a_namesake_that_arrives_commits_after_a_deletion_is_only_suggested(repo, change):
    start(repo)
    repo.commit({"old.py": FILLER})
    repo.commit({"notes.txt": "later\n"})
    change({"new.py": PARSE})
    assert outcome(repo) == ("missing_symbol", "new.py#parse")
    assert "re-pointed" not in repo.run("maintain").out


@pytest.mark.parametrize("anchor", ["old.py", "old.py#parse"])
def test_a_copy_that_arrived_commits_before_a_deletion_is_no_move(repo, change, anchor):
    start(repo, anchor=anchor)
    repo.commit({"v1/old.py": PARSE + FILLER})
    change({"old.py": None})
    assert repo.verdicts()["c"] == ("structural", "checked")


def test_a_backup_beside_a_rewritten_original_is_no_move(repo, change):
    start(repo, {"old.py": PARSE})
    change({"backup.py": PARSE, "old.py": "def split(text):\n    return [text]\n"})
    assert outcome(repo) == ("missing_symbol", "backup.py#parse")


def test_a_module_that_leaves_only_an_import_behind_has_moved(repo, change):
    start(repo, {"old.py": PARSE})
    change({"new.py": PARSE, "old.py": "from new import parse\n"})
    assert outcome(repo) == ("moved", "new.py#parse")


@pytest.mark.parametrize(
    ("code", "left", "file", "status"),
    [
        ("DEBUG = False\n", "", "other.py", "missing_symbol"),
        ("DEBUG = False\n", "from other import DEBUG\n", "other.py", "moved"),
        ("DEBUG = False\nALLOWED_HOSTS = []\n", "", "other.py", "moved"),
        ("MAX_RETRIES = 3\n", "", "other.py", "moved"),
        ("MAX_RETRIES = 3\n", "", "tests/settings.py", "missing_symbol"),
    ],
)
def test_short_code_moves_only_with_something_to_tell_it_by(repo, code, left, file, status):
    name = code.split()[0]
    start(repo, {"old.py": code + FILLER, file: CLIENT}, f"old.py#{name}")
    repo.commit({"old.py": left + FILLER, file: CLIENT + code})
    assert outcome(repo) == (status, f"{file}#{name}")


def test_moved_code_that_is_then_deleted_does_not_come_back_as_a_namesake(repo):
    start(repo)
    repo.commit({"old.py": FILLER, "new.py": PARSE + CLIENT})
    repo.commit({"new.py": CLIENT})
    repo.commit({"third.py": PARSE})
    assert outcome(repo) == ("missing_symbol", "third.py#parse")


def test_code_is_followed_though_its_signature_changed_and_changed_back(repo):
    start(repo)
    for files in ({"old.py": PARSE.replace("(text)", "(text, more)") + FILLER}, {"a.txt": "a"}, {"b.txt": "b"}):
        repo.commit(files)
    repo.commit({"old.py": FILLER, "new.py": PARSE})
    repo.commit({"c.txt": "c"})
    assert outcome(repo) == ("moved", "new.py#parse")


@pytest.mark.parametrize("how", ["uncommitted", "merged", "squashed"])
def test_code_that_reached_the_line_after_its_baseline_is_followed(repo, how):
    repo.commit({"old.py": FILLER})
    repo.git("checkout", "-qb", "work")
    (repo.write if how == "uncommitted" else repo.commit)({"old.py": PARSE + FILLER})
    repo.claim("c", "Fields are split at commas.", "old.py#parse")
    if how != "uncommitted":
        repo.git("checkout", "-q", "main")
        repo.commit({"a.txt": "a"})
        repo.git("merge", "-q", "--no-commit", "--squash" if how == "squashed" else "--no-ff", "work")
    repo.commit()
    repo.commit({"old.py": FILLER, "new.py": PARSE})
    for number in range(6):
        repo.commit({"b.txt": str(number)})
    assert outcome(repo) == ("moved", "new.py#parse")


def test_a_renamed_folder_is_followed_within_the_smallest_budget(repo):
    files = {f"src/m{n}.py": f"def f{n}(x):\n    return x + {n}\n" for n in range(300)}
    repo.commit(files | {".moorline.toml": "[freshness]\nsearch_budget_ms = 1\n"})
    for n in range(4):
        repo.commit({"n.txt": str(n)})
        repo.claim(f"c{n}", f"Retry note {n}.", f"src/m{n}.py#f{n}")
    repo.git("mv", "src", "lib")
    repo.commit()
    assert [found.anchors[0].status for found in repo.memory.context("retry note").claims] == ["moved"] * 4
