"""The diff, the causing commit, and constants one step away."""

import pytest

from tests.samples import CLIENT, FILLER, PARSE

LONG = "def long(x):\n" + "".join(f"    x = call('key{n}', x, {n})\n" for n in range(80)) + "    return x\n"


@pytest.fixture
def repo(repo):
    repo.commit({"net.py": CLIENT})
    repo.claim("c", "Fetch is tried three times.", "net.py#Client.fetch")
    return repo


def test_diff_is_of_the_anchored_code_alone(repo):
    repo.write({"net.py": CLIENT.replace("3", "8")})
    assert (repo.anchor("c").diff, repo.anchor("c").commit) == ("-@retry(3)\n+@retry(8)", "uncommitted")


@pytest.mark.parametrize("committed", [True, False], ids=["from git", "from the stored text"])
def test_diff_leaves_out_reformatting(repo, committed):
    (repo.commit if committed else repo.write)({"long.py": LONG})
    repo.claim("long", "Keys are called in turn.", "long.py#long")
    repo.write({"long.py": LONG.replace("'", '"').replace("x, 31)", "x, 99)").replace(", 5)", ", 5)  # five")})
    assert repo.anchor("long").diff == "-    x = call('key31', x, 31)\n+    x = call(\"key31\", x, 99)"


def test_diff_shows_a_dedent_beside_another_change(repo):
    before = "def f(xs):\n    n = 0\n    m = 'a'\n    for x in xs:\n        n += x\n        n *= 2\n    return n\n"
    repo.commit({"a.py": before})
    repo.claim("f", "Doubles in the loop.", "a.py#f")
    repo.write({"a.py": before.replace("n = 0", "n = 1").replace("        n *= 2", "    n *= 2")})
    assert {"+    n = 1", "+    n *= 2"} <= set(repo.anchor("f").diff.split("\n"))


def test_a_long_diff_keeps_the_hunks_that_bear_on_the_claim(repo):
    repo.commit({"long.py": LONG})
    repo.claim("long", "One call is for key39.", "long.py#long")
    repo.write({"long.py": LONG.replace("call", "send")})
    lines = repo.anchor("long").diff.split("\n")
    assert {"-    x = call('key39', x, 39)", "+    x = send('key39', x, 39)"} <= set(lines)
    assert len(lines) < 100 and lines[-1].endswith("more lines")
    everything = repo.run("claim", "show", "long", "--full").out
    assert everything.count("x = send(") == 80 and f"Baseline: commit {repo.git('rev-parse', 'HEAD')}" in everything


def test_a_packet_shows_the_gist_of_what_an_audit_shows(repo):
    repo.commit({"long.py": LONG})
    repo.claim("long", "One call is for key39.", "long.py#long")
    repo.write({"long.py": LONG.replace("call", "send")})
    (claim,) = repo.run("graph", "context", "--file", "long.py", "--json").json["claims"]
    gist = claim["anchors"][0]["diff"]
    assert "+    x = send('key39', x, 39)" in gist.split("\n")
    assert 2 * len(gist) < len(repo.anchor("long").diff)


def test_removed_lines_are_shown_with_the_first_that_took_their_place(repo):
    repo.commit({"long.py": LONG})
    repo.claim("long", "One call is for key39.", "long.py#long")
    steps = "".join(f"    stage_{n}()\n" for n in range(200))
    repo.write({"long.py": f"def long(x):\n    load_table()\n{steps}    return x\n"})
    assert {"-    x = call('key39', x, 39)", "+    load_table()"} <= set(repo.anchor("long").diff.split("\n"))


def test_a_hunk_names_its_member(repo):
    methods = "".join(f"    def step{n}(self):\n        return self.work('{'padding ' * 6}', {n})\n" for n in range(30))
    repo.commit({"a.py": "class Job:\n" + methods})
    repo.claim("job", "`step17` does the work.", "a.py#Job")
    repo.write({"a.py": "class Job:\n" + methods.replace("work(", "labour(")})
    assert "@@ step17\n-return self.work(" in repo.anchor("job").diff


@pytest.mark.parametrize(
    ("new", "diff"),
    [
        (
            "db.send(\n        1,\n        2,\n        3,\n    )",
            "-    db.send(1, 2)\n+    db.send(\n+        1,\n+        2,\n+        3,\n+    )",
        ),
        ("db.send(\n        1,\n        2,\n    )\n    db.flush()", None),
    ],
)
def test_a_rewrapped_call_does_not_look_deleted(repo, new, diff):
    repo.commit({"a.py": "def f(db):\n    db.send(1, 2)\n    return db\n"})
    repo.claim("f", "Sends one and two.", "a.py#f")
    repo.edit("a.py", "db.send(1, 2)", new)
    shown = repo.anchor("f").diff
    assert shown == diff if diff else shown.count("db.send(") in (0, 2) and "+    db.flush()" in shown


def test_an_item_is_shown_with_the_call_that_it_is_in(repo):
    repo.commit({"a.py": "def f(db):\n    db.send(\n        1,\n        2,\n    )\n"})
    repo.claim("f", "Sends one and two.", "a.py#f")
    repo.edit("a.py", "2,\n", "2,\n        3,\n")
    assert repo.anchor("f").diff == "     db.send(\n+        3,"


def test_the_commit_named_made_the_lines_that_bear_on_the_claim(repo):
    repo.commit({"long.py": LONG})
    repo.claim("long", "The call for key7 is given 7.", "long.py#long")
    repo.edit("long.py", "x, 7)", "x, 170)")
    repo.commit()
    repo.edit("long.py", "x, 170)", "x, 700)")
    cause = repo.commit()
    repo.edit("long.py", "x, 30)", "x, 31)")
    repo.commit()
    repo.commit({"long.py": "import os\n" + repo.read("long.py").replace("'", '"') + "y = 1\n"})
    assert (repo.anchor("long").commit, repo.anchor("long").commits) == (cause, 3)
    assert "and 2 other commits" in repo.memory.context("key7").to_markdown()


def test_no_commit_from_before_its_own_baseline_is_counted(repo):
    repo.edit("net.py", "@retry(3)", "@retry(4)")
    repo.commit()
    repo.claim("later", "Fetch is tried four times.", "net.py#Client.fetch")
    repo.edit("net.py", "@retry(4)", "@retry(5)")
    repo.commit()
    assert {claim.id: claim.anchors[0].commits for claim in repo.memory.audit().claims} == {"c": 2, "later": 1}


def test_a_change_past_the_cap_is_still_seen_and_shown(repo):
    text = "".join(f"line {n} of a long file\n" for n in range(2000))
    repo.commit({"notes.txt": text})
    repo.claim("notes", "Notes.", "notes.txt")
    repo.edit("notes.txt", "line 1990 of", "row 1990 of")
    assert repo.anchor("notes").diff == "-line 1990 of a long file\n+row 1990 of a long file"


def test_cause_is_the_commit_that_changed_the_fingerprint(repo):
    repo.commit({"other.txt": "x"})
    repo.edit("net.py", "@retry(3)", "@retry(8)")
    cause = repo.commit(message="Retry harder")
    repo.edit("net.py", "@retry(8)", "@retry(8)  # enough")
    repo.commit()
    repo.edit("net.py", "return 3", "return 4")
    assert (repo.anchor("c").commit, repo.anchor("c").commit_subject) == (cause, "Retry harder")
    assert f'(changed in {cause[:7]} "Retry harder")' in repo.memory.context("fetch").to_markdown()
    repo.edit("net.py", "@retry(8)", "@retry(9)")
    assert repo.anchor("c").commit == "uncommitted"


def test_cause_is_found_on_the_merged_branch(repo):
    repo.git("checkout", "-qb", "side")
    cause = repo.commit({"net.py": CLIENT.replace("@retry(3)", "@retry(8)")})
    repo.git("checkout", "-q", "main")
    repo.commit({"net.py": CLIENT.replace("TIMEOUT = 30", "TIMEOUT = 30  # seconds")})
    repo.git("merge", "-q", "--no-edit", "side")
    assert repo.anchor("c").commit == cause


def test_cause_is_the_edit_and_not_a_later_move(repo):
    repo.commit({"old.py": PARSE + FILLER})
    repo.claim("parse", "Split at commas.", "old.py#parse")
    cause = repo.commit({"old.py": PARSE.replace('","', '";"') + FILLER})
    for old, new in (("old.py", "mid.py"), ("mid.py", "new.py")):
        repo.git("mv", old, new)
        repo.commit()
    assert repo.anchor("parse").commit == cause


def test_cause_of_a_deletion(repo):
    cause = repo.commit({"net.py": "TIMEOUT = 30\n"})
    repo.commit({"net.py": "TIMEOUT = 31\n"})
    assert (repo.anchor("c").status, repo.anchor("c").commit) == ("missing_symbol", cause)


def test_no_commit_is_blamed_for_discarded_edits(repo):
    repo.commit({"net.py": CLIENT.replace("return 3", "return 4")})
    repo.edit("net.py", "return 4", "return 5")
    repo.claim("five", "Five tries.", "net.py#retries")
    repo.git("checkout", "net.py")
    assert (repo.anchor("five").status, repo.anchor("five").commit) == ("changed", None)


def test_a_changed_constant_is_named_and_the_claim_stays_fresh(repo):
    repo.edit("net.py", "TIMEOUT = 30", "TIMEOUT = (30)  # seconds")
    assert repo.anchor("c").changed_constants == ()
    repo.edit("net.py", "(30)", "5")
    assert repo.anchor("c").changed_constants == ("TIMEOUT",)
    packet = repo.memory.context("fetch")
    assert packet.passed and "uses `TIMEOUT`, which changed" in packet.to_markdown()
    repo.memory.confirm("c", packet.claims[0].review_token)
    repo.edit("net.py", "# seconds", "")
    assert repo.anchor("c").changed_constants == ()


def test_only_constants_that_the_symbol_can_mean_count(repo):
    source = "A = 1\nB = 2\n\n\nclass Other:\n    size = 1\n\n\ndef f(x):\n    return f'{A} B {x.size}'\n"
    repo.commit({"a.py": source})
    repo.claim("f", "Formats.", "a.py#f")
    repo.write({"a.py": source.replace("1", "7").replace("2", "8")})
    assert repo.anchor("f").changed_constants == ("A",)


def test_cause_of_a_deletion_is_not_the_rename_before_it(repo):
    repo.commit({"net.py": None, "web.py": CLIENT})
    cause = repo.commit({"web.py": CLIENT.partition("class")[0]})
    assert repo.anchor("c").commit == cause


def test_cause_is_an_edit_between_two_moves(repo):
    repo.commit({"old.py": PARSE + FILLER})
    repo.claim("parse", "Split at commas.", "old.py#parse")
    repo.commit({"old.py": FILLER, "mid.py": CLIENT + PARSE})
    cause = repo.commit({"mid.py": CLIENT + (edited := PARSE.replace('","', '";"'))})
    repo.commit({"mid.py": CLIENT, "new.py": edited})
    assert repo.anchor("parse").commit == cause


def test_cause_survives_an_uncommitted_move(repo):
    cause = repo.commit({"net.py": (edited := CLIENT.replace("@retry(3)", "@retry(8)"))})
    repo.write({"net.py": None, "web.py": edited})
    assert repo.anchor("c").commit == cause
