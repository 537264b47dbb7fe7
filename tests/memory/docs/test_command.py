"""`docs check` as a linter: what it reads, what it prints, and its flags."""

import codecs
import shutil

import pytest

import moorline
from moorline.git.repository import Repository
from moorline.memory.docs.instructions import broken_by_edits, check_instructions

CLIENT = "class Client:\n    def fetch_page(self, number):\n        return self.session.get(number)\n"
NOTES = "# Notes\n\nRequests go through `net/client.py`.\n\nIts `fetch_page` gets one page.\n"


def dead(repo, *arguments):
    found = repo.run("docs", "check", "--json", *arguments).json["dead"]
    return [(each["file"], each["line"], each["reference"]) for each in found]


def move(repo, old, new):
    (repo.root / new).parent.mkdir(parents=True, exist_ok=True)
    repo.git("mv", old, new)


@pytest.fixture
def noted(repo):
    repo.commit({"net/client.py": CLIENT, "net/pool.py": "SIZE = 4\n", "CLAUDE.md": NOTES})
    return repo


def test_true_documents_pass_and_nothing_is_written(noted):
    assert noted.run("docs", "check") == (0, "No dead references in 1 document.\n", "")
    assert not noted.store_dir.exists()
    assert noted.git("status", "--porcelain", "--ignored") == ""


def test_a_finding_gives_the_removing_commit_and_the_new_place(noted):
    move(noted, "net/client.py", "net/http.py")
    moved = noted.commit()
    move(noted, "net/http.py", "web/http.py")
    noted.commit()
    renamed = noted.commit({"web/http.py": CLIENT.replace("fetch_page", "load_page")})
    ran = noted.run("docs", "check", "--json")
    assert ran.code == 1
    assert ran.json["dead"] == [
        {"file": "CLAUDE.md", "line": 3, "reference": "net/client.py", "kind": "path"}
        | {"commit": moved, "suggestion": "web/http.py"},
        {"file": "CLAUDE.md", "line": 5, "reference": "fetch_page", "kind": "symbol"}
        | {"commit": renamed, "suggestion": "load_page"},
    ]
    message = f"dead path `net/client.py`, removed in {moved[:7]}; try `web/http.py`"
    assert noted.run("docs", "check").out.splitlines()[0] == f"CLAUDE.md:3: {message}"
    annotation = noted.run("docs", "check", "--format", "github").out.splitlines()[0]
    assert annotation == f"::error file=CLAUDE.md,line=3,endLine=3,title=Dead reference::{message}"


def test_the_commit_is_found_for_what_was_gone_before_the_line_was_written(repo):
    repo.commit({"net/client.py": CLIENT, "net/pool.py": "SIZE = 4\n"})
    removed = repo.commit({"net/client.py": None})
    repo.commit({"CLAUDE.md": NOTES})
    assert [each["commit"] for each in repo.run("docs", "check", "--json").json["dead"]] == [removed, removed]


def test_instructions_imports_readmes_and_docs_are_read_but_not_records(repo):
    read = [".claude/rules/api.md", ".cursor/rules/db.mdc", ".github/copilot-instructions.md", "CLAUDE.local.md"]
    read += [".github/instructions/a.instructions.md", "GEMINI.md", "docs/guide.md", "web/AGENTS.md", "web/README.md"]
    unread = ["CHANGELOG.md", "docs/changelog.md", "docs/adr/0001-db.md", "docs/2025-01-31-outage.md", "notes/other.md"]
    unread += ["node_modules/a/README.md", "tests/fixtures/CLAUDE.md"]
    imports = {"CLAUDE.md": "See @notes/one.md, not `@notes/other.md`.\n", "notes/one.md": "@two.md\n"}
    files = dict.fromkeys([*read, *unread, "notes/two.md"], "Text.\n")
    repo.commit(files | imports | {".gitignore": "CLAUDE.local.md\n"})
    (repo.root / "AGENTS.md").symlink_to("CLAUDE.md")
    assert repo.run("docs", "check", "--json").json["documents"] == sorted([*read, *imports, "notes/two.md"])
    named = repo.run("docs", "check", "--json", "changelog.md", cwd=repo.root / "docs")
    assert named.json["documents"] == ["docs/changelog.md"]


def test_a_folder_outside_is_checked_against_the_repository(noted, tmp_path):
    (tmp_path / "memory").mkdir()
    index = tmp_path / "memory/MEMORY.md"
    index.write_text("- [Pool](pool.md) is `net/pool.py`\n- [Lost](lost.md)\n- Tokens live in `net/auth.py`\n")
    (tmp_path / "memory/pool.md").write_text("Fine.\n")
    assert dead(noted, tmp_path / "memory") == [(str(index), 2, "lost.md"), (str(index), 3, "net/auth.py")]


def test_at_reads_both_documents_and_code_from_the_past(noted):
    broken = noted.commit({"net/client.py": "class Client: ...\n"})
    noted.commit({"CLAUDE.md": "# Notes\n"})
    assert dead(noted) == dead(noted, "--at", "HEAD~2") == []
    assert dead(noted, "--at", broken) == [("CLAUDE.md", 5, "fetch_page")]


def test_base_reports_only_what_the_change_broke_in_code_or_document(noted):
    noted.commit({"CLAUDE.md": NOTES + "\nTokens live in `net/auth.py`.\n"})
    noted.git("switch", "-qc", "topic")
    noted.edit("CLAUDE.md", "Tokens live", "All tokens live")
    move(noted, "CLAUDE.md", "AGENTS.md")
    noted.commit()
    assert dead(noted, "--base", "main") == []
    noted.edit("AGENTS.md", "# Notes", "# Notes on `net/auth.py`")
    noted.edit("net/client.py", "fetch_page", "load_page")
    assert dead(noted, "--base", "main") == [("AGENTS.md", 1, "net/auth.py"), ("AGENTS.md", 5, "fetch_page")]


@pytest.mark.parametrize(
    ("mark", "encoding", "end"),
    [
        (b"", "utf-8", "\n"),
        (codecs.BOM_UTF8, "utf-8", "\r\n"),
        (codecs.BOM_UTF16_LE, "utf-16-le", "\r\n"),
        (b"", "cp1252", "\r\n"),
    ],
)
def test_fix_rewrites_renamed_paths_and_keeps_every_other_byte(repo, mark, encoding, end):
    def saved(file, folder):
        lines = [
            f"Café `{file}:2` and\t`{file}`  ",
            "",
            f"[Client](../{file}#L1), `{folder}/` and `net/gone.py`.",
            "```sh",
            f"python ./{file}",
            "```",
        ]
        return mark + end.join(lines).encode(encoding)

    code = {"net/client.py": CLIENT, "net/gone.py": "GONE = 1\n", "net/pool/size.py": "SIZE = 4\n"}
    repo.commit(code | {"docs/guide.md": saved("net/client.py", "net/pool")})
    move(repo, "net/pool", "lib/pools")
    repo.commit({"net/gone.py": None, "lib/gone.py": "def unrelated(): ...\n"})
    move(repo, "net/client.py", "web/http_client.py")
    ran = repo.run("docs", "check", "--fix", "--json")
    assert (repo.root / "docs/guide.md").read_bytes() == saved("web/http_client.py", "lib/pools")
    assert (ran.code, len(ran.json["fixed"])) == (1, 5)
    assert [(each["reference"], each["suggestion"]) for each in ran.json["dead"]] == [("net/gone.py", "lib/gone.py")]


def test_comments_and_settings_ignore(noted):
    text = (
        "`net/a.py` <!-- moorline-ignore -->\n`net/b.py`\n\n<!-- moorline-ignore: on another branch -->\n\n"
        "```sh\npython net/c.py\n\npython net/d.py\n```\n\n`net/e.py` and `net/plugin_x.py`\n\n"
        "Write `<!-- moorline-ignore -->` after `net/f.py`.\n"
    )
    settings = '[docs]\nignore_documents = ["web/"]\nignore_references = ["net/plugin_*"]\n'
    others = {"web/AGENTS.md": "`net/g.py`\n", "GEMINI.md": "`net/h.py`\n\n<!-- moorline-ignore-file -->\n"}
    noted.commit({"CLAUDE.md": text, ".moorline.toml": settings} | others)
    assert [reference for *_, reference in dead(noted)] == ["net/b.py", "net/e.py", "net/f.py"]


def test_before_the_first_commit_everything_is_new(repo):
    repo.write({"net/client.py": CLIENT, "CLAUDE.md": "Tokens live in `net/auth.py`.\n"})
    assert dead(repo, "--base", "HEAD") == [("CLAUDE.md", 1, "net/auth.py")]


def test_a_shallow_clone_and_a_plain_folder_say_what_they_could_not_do(noted, tmp_path):
    noted.commit({"net/client.py": None})
    clone = noted.clone(tmp_path / "clone", "--depth", "1")
    for warning in ("shallow", "no git history"):
        ran = clone.run("docs", "check", "--json")
        found = [(each["reference"], each["commit"]) for each in ran.json["dead"]]
        assert found == [("net/client.py", None), ("fetch_page", None)]
        assert warning in ran.err
        shutil.rmtree(clone.root / ".git", ignore_errors=True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["CLAUD.md"], 'Did you mean "CLAUDE.md"'),
        (["--fix", "--at", "HEAD"], "not both"),
        (["--base", "nowhere"], "neither a known revision"),
        (["--at", "1999-01-01"], "before the first commit"),
    ],
)
def test_bad_input_is_named(noted, arguments, message):
    ran = noted.run("docs", "check", *arguments)
    assert ran.code == 2
    assert message in ran.err


def test_a_document_that_cannot_be_read_is_named(noted):
    noted.commit({"docs/big.md": "word " * 500_000, "docs/binary.md": b"\0\1\2"})
    ran = noted.run("docs", "check")
    assert "docs/big.md was not checked: it is larger than" in ran.err
    assert "docs/binary.md was not checked: it is not text" in ran.err


def test_an_agent_hears_only_of_what_its_edit_broke(noted):
    noted.commit({"CLAUDE.md": NOTES + "\nTokens live in `net/auth.py`.\n"})
    noted.edit("net/client.py", "fetch_page", "load_page")
    noted.edit("net/pool.py", "4", "5")
    repository = Repository.find(noted.root)
    checked = check_instructions(repository, ["CLAUDE.md", "AGENTS.md"])
    assert ([each.line for each in checked.dead], checked.cited_files) == ([5, 7], {"net/client.py"})
    assert [each.line for each in broken_by_edits(repository, ["net/client.py"]).dead] == [5]
    assert broken_by_edits(repository, ["net/pool.py"]) == ([], [])


def test_the_library_gives_what_the_command_does(noted):
    noted.commit({"net/client.py": None})
    assert moorline.check_docs(noted.root, "CLAUDE.md").to_dict() == noted.run("docs", "check", "--json").json
    with pytest.raises(moorline.InputError, match="given as paths"):
        moorline.check_docs(noted.root, [3])


def test_digest_lists_instruction_files_first(noted):
    noted.commit({"README.md": "# Net\n"})
    assert noted.run("digest", "scan", "--json").json["documents"][0] == {"file": "CLAUDE.md", "kind": "instructions"}
