"""The secrets here are made up, and assembled so that no scanner takes this file for a leak."""

import json
import shutil
import sqlite3
from contextlib import closing

import duckdb
import pytest

import moorline
from moorline.base.redact import redact
from tests.repo import claim

BODY = "Zx9Qw7Er5Ty3Ui1Op0As8Df6Gh4Jk2LmNbVc"
TOKEN = "ghp" + "_" + BODY
KEY = f"-----BEGIN RSA PRIVATE {'KEY'}-----\n{BODY}\n{BODY}\n-----END RSA PRIVATE {'KEY'}-----"


@pytest.mark.parametrize(
    "text",
    [
        KEY,
        KEY.partition("\n-----END")[0],
        KEY.replace("\n", "\\n"),
        f"use {TOKEN} here",
        "AK" + "IA" + BODY.upper()[:16],
        "sk-" + "ant-" + BODY,
        "sk" + "_live_" + BODY,
        "xox" + "b-1234-" + BODY,
        "AI" + "za" + BODY[:35],
        f"eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.{BODY}",
        f"postgres://admin:{BODY[:8]}@db.example/app",
        f"redis://:{BODY[:8]}@cache",
        f"Authorization: Bearer {BODY}",
        f'password = "{BODY[:8]}"',
        f'DB_PASSWORD: str = "{BODY[:8]}"',
        f"'apiKey' => '{BODY}'",
        f'{{"client_secret": "{BODY}"}}',
        f"export AWS_SECRET_ACCESS_KEY={BODY}/+a",
        f"The password: {BODY[:9]}. Keep it safe.",
        f"--token={BODY}",
        f"密钥是{TOKEN}",
        f"GH_TOKEN_{TOKEN}",
        f'DB_PASSWORD = (\n    "{BODY}"\n)',
        f'password = """{BODY}"""',
        f"const password = `{BODY}`",
        f'var password string = "{BODY}"',
        f'#define DB_PASSWORD "{BODY}"',
        f"<password>{BODY}</password>",
    ],
    ids=range(28),
)
def test_secrets_are_redacted_once(text):
    assert BODY[:8].lower() not in redact(text).lower() and "[REDACTED]" in redact(text)
    assert redact(redact(text)) == redact(text)


@pytest.mark.parametrize(
    "text",
    [
        "commit 9f2c1ab4e07d5c3b8a6f1e2d4c5b6a7980123456 and 123e4567-e89b-12d3-a456-426614174000",
        "sha256:" + "ab12" * 16,
        "AbstractSingletonProxyFactoryBeanConfigurationLoader2 and task-scheduler-with-a-very-long-name",
        "https://example.com:8080/a@b and git@example.com:team/repo.git",
        "postgres://user:${DB_PASSWORD}@db/app",
        'password = os.environ["PASSWORD"]',
        "password = self.config.password",
        "def login(password: str, token: Token = None):",
        "if password == expected:",
        "The password: whatever the user typed.",
        'token = "identifier"',
        "max_token = 100000",
        "secret_key = DEFAULT_KEY_V2",
        "token = base64(value)",
        'bypass = "always"',
        "PASSWORD_MIN_LENGTH = 12",
        'fetch(url, {credentials: "include"})',
        '"Access-Control-Allow-Credentials": "true"',
        "http://localhost:8080?email=a@b.example",
        "private_key: Ed25519PrivateKey",
        'pwd = "/home/app"',
        "user_pass = '%s:%s'",
        "Give `password=` and `user=` together.",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert redact(text) == text


def test_a_plain_word_is_a_secret_on_a_yaml_line():
    assert redact("db:\n  passphrase: correcthorse\n") == "db:\n  passphrase: [REDACTED]\n"


def stored_bytes(repo):
    return b"".join(path.read_bytes() for path in repo.store_dir.rglob("*") if path.is_file())


def test_no_way_in_stores_a_secret(repo):
    repo.commit({"conf.py": f'def auth():\n    key = "{TOKEN}"\n    return 1\n'})
    leak = f"see {TOKEN}"
    applied = repo.memory.apply(
        {
            "title": leak,
            "summary": leak,
            "creates": {
                "components": [{"id": "k", "name": leak, "code_anchor": leak}],
                "sources": [{"id": "s", "kind": leak, "ref": leak, "title": leak}],
                "claims": [claim("c", leak, "conf.py#auth", tags=[leak]), claim("d", "Other.")],
                "edges": [
                    {"kind": "evidenced_by", "from": "c", "to": "s", "metadata": {leak: [leak], "password": [BODY]}}
                ],
            },
        }
    )
    assert len(applied.warnings) == 2
    assert "redacted" in repo.run("claim", "add", leak).err
    assert "redacted" in repo.run("claim", "revise", "d", leak).err
    export = repo.root.parent / "claims.jsonl"
    repo.memory.export(export)
    export.write_text(export.read_text().replace('"d"', '"e"').replace("Other.", leak))
    assert repo.memory.import_(export).warnings
    repo.edit("conf.py", '"\n    return 1', '9"\n    return 2')
    shown = repo.memory.show("c")
    assert shown.anchors[0].diff == "-    return 1\n+    return 2"
    assert repo.memory.retire("c", leak).warnings
    repo.memory.export(export)
    captured = moorline.capture(repo.root, [{"file": "conf.py"}])
    everything = stored_bytes(repo) + export.read_bytes() + json.dumps([captured, shown.to_dict()]).encode()
    assert BODY[:12].lower().encode() not in everything.lower()


def test_a_changed_secret_is_a_change_without_a_diff(repo):
    repo.commit({"conf.py": f'KEY = "{TOKEN}"\n'})
    repo.claim("c", "The key.", "conf.py#KEY")
    repo.edit("conf.py", "Zx9", "Yy8")
    assert (repo.anchor("c").status, repo.anchor("c").diff) == ("changed", None)
    assert "redacted" in repo.anchor("c").reason


def test_a_redacted_quote_is_matched_against_redacted_source(repo):
    repo.commit({"a.py": f"# TODO: rotate {TOKEN} soon\n"})
    repo.claim("c", "Rotate it.", {"file": "a.py", "quote": f"TODO: rotate {TOKEN} soon"})
    repo.edit("a.py", "# TODO", "x = 1\n# TODO")
    assert (repo.anchor("c").status, repo.anchor("c").quote) == ("unchanged", "TODO: rotate [REDACTED] soon")


@pytest.mark.parametrize("cited", ["own/local.py", "link.py", "linked/local.py"])
def test_no_text_is_kept_or_shown_from_an_ignored_file(repo, cited):
    (repo.root / "link.py").symlink_to("own/local.py")
    (repo.root / "linked").symlink_to("own")
    repo.commit({".gitignore": "/own\n"})
    repo.write({"own/local.py": "HOST = 'plainly-private'\n"})
    repo.claim("c", "The host is local.", f"{cited}#HOST")
    repo.edit("own/local.py", "private", "private-too")
    assert (repo.anchor("c").status, repo.anchor("c").diff) == ("changed", None)
    assert b"plainly" not in stored_bytes(repo)


def test_purge_leaves_no_trace_and_no_import_brings_it_back(repo):
    repo.commit({"a.py": "# zanzibar is the word\n"})
    repo.claim("older", "The word is unknown.")
    leak = claim("claim.zanzibar", "It is zanzibar.", {"file": "a.py", "quote": "zanzibar is"}, supersedes="older")
    repo.memory.apply({"title": "Learned zanzibar", "creates": {"claims": [leak]}})
    repo.claim("kept", "Built on it.", builds_on="claim.zanzibar")
    repo.commit({"a.py": ""})
    repo.run("catch-up")
    repo.run("graph", "view", "--no-open")
    repo.memory.export(old := repo.root.parent / "old.jsonl")
    other = repo.clone(repo.root.parent / "other")
    other.memory.import_(old)

    assert repo.run("claim", "purge", "claim.zanzibar").code == 0
    repo.memory.import_(old)
    repo.memory.export(new := repo.root.parent / "new.jsonl")
    assert other.memory.import_(new).purged == 1
    for side in (repo, other):
        assert b"zanzibar" not in stored_bytes(side) + new.read_bytes()
        assert list(side.verdicts()) == ["kept"]
    with pytest.raises(moorline.InputError, match="purged"):
        repo.claim("claim.zanzibar", "Again.")


def test_purge_reaches_ids_and_titles_made_from_the_text_and_revives_no_duplicate(repo):
    leak = repo.run("claim", "add", "Vault code is zanzibar", "--batch", "b", "--json").json["id"]
    repo.memory.apply({"title": "zanzibar", "creates": {"components": [{"id": "k", "name": "K"}]}}, batch="b")
    repo.memory.revise(leak, "The vault has a code.")
    repo.run("claim", "purge", leak)
    assert b"zanzibar" not in stored_bytes(repo)

    repo.apply(claim("one", "The safe opens with quux."), claim("two", "The safe opens with quux."))
    repo.run("maintain")
    assert "not purged: two" in repo.run("claim", "purge", "one").err
    assert repo.memory.show("two").state == "retired"


def test_what_the_first_release_stored_is_redacted_on_the_way_out(repo):
    repo.commit({"a.py": 'ds.setPassword("${X}")\n'})
    said = 'ds.setPassword("${X}")'
    repo.apply(claim("c", f"It runs {said}.", {"file": "a.py", "quote": said}, "a.py"), claim("d", "Other."))
    repo.memory.retire("d", said)
    with duckdb.connect(repo.store_dir / "claims.duckdb") as database:
        database.execute("UPDATE records SET fact = replace(fact, '${X}', ?)", [BODY[:16]])
        database.execute("DELETE FROM meta WHERE key = 'redacted'")
    shutil.rmtree(repo.store_dir / "snapshot")
    repo.commit({"a.py": f'ds.setPassword("{BODY[:16]}")\nds.open()\n'})
    repo.claim("e", "A later write.")
    repo.run("catch-up")
    with closing(sqlite3.connect(repo.store_dir / "journal.sqlite")) as journal, journal:
        assert journal.execute(
            "UPDATE events SET details = replace(details, 'Change', ?)", [f"APP_KEY={BODY[:16]}"]
        ).rowcount

    repo.run("graph", "view", "--no-open")
    commands = ("graph context runs", "graph read", "graph audit", "claim show c", "claim show d", "triage")
    shown = [repo.run(*command.split(), *mode).out for command in commands for mode in ([], ["--json"])]
    shown.append((repo.store_dir / "review.html").read_text("utf-8"))
    repo.memory.export(export := repo.root.parent / "claims.jsonl")
    assert "setPassword" in shown[0] and BODY[:16] not in "".join(shown) + export.read_text()
    assert repo.memory.import_(export).records == 0
