import pytest

from moorline.grammars.detect import detect, languages

# Each holds one marker in a comment, and a decoy elsewhere.
SAMPLES = {
    "a.py": '"""\n# TODO: decoy\n"""\nx = "# TODO: decoy"\n# TODO: real\n',
    "a.js": "const a = `\n// TODO: decoy\n`; // TODO: real\n",
    "a.ts": 'const a: string = "// TODO: decoy"; /* TODO: real */\n',
    "a.tsx": "const a = <p>TODO: decoy {/* TODO: real */}</p>;\n",
    "a.go": "package a\n\nvar a = `\n// TODO: decoy\n`\n\n// TODO: real\n",
    "a.rs": '/// TODO: real\nconst A: &str = "// TODO: decoy";\n',
    "A.java": '/**\n * TODO: real\n */\nclass A { String a = "// TODO: decoy"; }\n',
    "a.kt": 'fun a() = TODO("decoy")\n/* TODO: real */\n',
    "a.scala": 'object A { val a = "// TODO: decoy" }\n// TODO: real\n',
    "a.swift": 'let a = "// TODO: decoy"\n// TODO: real\n',
    "a.c": 'char *a = "/* TODO: decoy */";\n#define B 1 // TODO: real\n',
    "a.cpp": 'auto a = R"(\n// TODO: decoy\n)"; // TODO: real\n',
    "a.cs": 'class A { string a = "// TODO: decoy"; }\n/// TODO: real\n',
    "a.dart": "var a = '// TODO: decoy';\n/// TODO: real\n",
    "a.zig": 'const a = "// TODO: decoy";\n// TODO: real\n',
    "a.rb": "a = <<~T\n  # TODO: decoy\nT\n=begin\nTODO: real\n=end\n",
    "a.php": "<?php\n$a = '# TODO: decoy';\n# TODO: real\n",
    "a.lua": 'local a = "-- TODO: decoy"\n--[[ TODO: real ]]\n',
    "a.ex": 'a = "# TODO: decoy"\n# TODO: real\n',
    "a.sh": "cat <<T\n# TODO: decoy\nT\n# TODO: real\n",
    "script": "#!/bin/sh\necho '# TODO: decoy'\n# TODO: real\n",
    "a.sql": "SELECT '-- TODO: decoy'; /* TODO: real */\n",
    "b.sql": "SELECT 'it''s\n-- TODO: decoy'; -- TODO: real\n",
    "b.c": "int a = 1'000; char b = '\"'; // TODO: real\nchar *c = \"' // TODO: decoy\";\n",
    "b.scss": "a { b: url(//x/TODO:decoy); } /* TODO: real */\n",
    "a.proto": 'syntax = "proto3";\noption a = "// TODO: decoy";\n// TODO: real\n',
    "a.tf": 'a = "# TODO: decoy"\n# TODO: real\n',
    "a.yaml": "a: |\n  # TODO: decoy\nb: 1 # TODO: real\n",
    "a.toml": 'a = "# TODO: decoy"\n# TODO: real\n',
    "a.jsonc": '{"a": "// TODO: decoy"} // TODO: real\n',
    "a.css": 'a { content: "/* TODO: decoy */"; } /* TODO: real */\n',
    "a.scss": 'a { content: "// TODO: decoy"; }\n// TODO: real\n',
    "a.html": "<p>TODO: decoy</p><!-- TODO: real -->\n",
    "a.vue": '<script>\nconst a = "// TODO: decoy"; // TODO: real\n</script>\n',
    "a.svelte": "<p>TODO: decoy</p>\n<style>\n/* TODO: real */\n</style>\n",
    "a.md": "# TODO: decoy\n\n```\n<!-- TODO: decoy -->\n```\n\n<!-- TODO: real -->\n",
    "b.md": "Write `<!-- TODO: decoy -->` here. <!-- TODO: real -->\n",
    "Makefile": "a:\n\techo '# TODO: decoy'\n# TODO: real\n",
    "b.mk": "a:\n\techo '# TODO: decoy'\n\t# TODO: real\n",
    "Dockerfile": "RUN echo '# TODO: decoy'\n# TODO: real\n",
    "a.hs": 'a = "-- TODO: decoy"\n-- TODO: real\n',
    "wide.py": "x = 'TODO: decoy'\r\n# TODO: real\r\n".encode("utf-16"),
    "marked.py": "\ufeff# TODO: real\r\nx = 'TODO: decoy'\r\n",
}


def scan(repo):
    ran = repo.run("digest", "scan", "--json")
    assert (ran.code, ran.err) == (0, "")
    return ran.json["candidates"]


def store(repo, candidates):
    claims = [
        {"id": f"claim.{at}", "kind": each["kind"], "text": each["text"], "code_anchors": [each["anchor"]]}
        for at, each in enumerate(candidates)
    ]
    repo.apply(*claims)
    assert set(repo.verdicts().values()) == {("fresh", "checked")}


def stale(repo):
    return {id for id, (freshness, _) in repo.verdicts().items() if freshness != "fresh"}


def test_every_language_has_a_sample():
    assert {name for name in languages() if "." not in name} <= {detect(file) for file in SAMPLES}


def test_only_comments_count_and_each_anchor_follows_its_marker(repo):
    repo.commit(SAMPLES | {"notes.txt": "# TODO: decoy\n"})
    found = scan(repo)
    assert [(each["file"], each["text"]) for each in found] == [(file, "TODO: real") for file in sorted(SAMPLES)]
    store(repo, found)
    repo.write({file: text.replace("TODO: real", "") for file, text in SAMPLES.items() if isinstance(text, str)})
    repo.write({"wide.py": "x = 1\n"})
    assert len(stale(repo)) == len(SAMPLES)


def test_a_candidate_says_what_and_where(repo):
    repo.write({"net.py": "class Client:\n    def fetch(self):\n        # FIXME(ops): retry\n        return 1\n"})
    assert scan(repo) == [
        {
            "marker": "FIXME",
            "kind": "problem",
            "text": "FIXME(ops): retry",
            "file": "net.py",
            "line": 3,
            "symbol": "Client.fetch",
            "anchor": {"file": "net.py", "quote": "FIXME(ops): retry"},
            "stored": False,
            "stored_as": None,
        }
    ]


@pytest.mark.parametrize(
    ("source", "texts"),
    [
        ("// TODO: one\n//   two\n//\n// three\n", ["TODO: one two"]),
        ("// TODO: one\n// FIXME: two\n", ["TODO: one", "FIXME: two"]),
        ("/* TODO: one\n * two\n */\n// three\n", ["TODO: one two"]),
        ("/* TODO: one */\n/* two */\n", ["TODO: one"]),
        ("/**\n * @todo one\n * @param a two\n */\n", ["todo one"]),
        ("a(); // TODO: one\n     // two\n// three\n", ["TODO: one two"]),
        ("// TODO: one\na(); // two\n", ["TODO: one"]),
        ("// TODO: one\n// eslint-disable-next-line\n", ["TODO: one"]),
        ("// TODO: one\n// ------\n", ["TODO: one"]),
        ("// TODO: 修复\n// 这个问题\n", ["TODO: 修复 这个问题"]),
        ("//TODO one\n//two", ["TODO one two"]),
        ("// A hack. TODO remove it\n", ["TODO remove it"]),
        ("// @ts-ignore FIXME one\n/** @type {TODO} */\n// #TODO two\n", ["FIXME one", "TODO two"]),
        ("// todo: one\n", ["todo: one"]),
        ("// TODO/FIXME: one\n", ["TODO/FIXME: one"]),
        ("/* TODO: one */ /* TODO: two */\n", ["TODO: one", "TODO: two"]),
        ("// Shows the TODO list, as in TODO.md\n// todo items\n// context.TODO()\n// `TODO: x`\n// TODOS\n", []),
    ],
)
def test_where_a_marker_begins_and_ends(repo, source, texts):
    repo.write({"a.js": source})
    assert [each["text"] for each in scan(repo)] == texts


def test_awkward_text_still_makes_an_anchor(repo):
    long = ["word " * 600, "字" * 900, "x" * 3000, "1.5 " * 700]
    repo.commit({"a.py": "".join(f"# TODO: {text}\n\n" for text in long) + "x = 1\n" * 50})
    found = scan(repo)
    assert len(found) == 4
    store(repo, found)


TWINS = """\
def one():
    # TODO: fix
    return 1

def two():
    # TODO: fix
    return 1

def three():
    return 3  # TODO

def four():
    # TODO: fix this
    return "TODO: fix this"
"""


def test_removing_one_of_several_alike_makes_only_its_claim_stale(repo):
    repo.commit({"a.py": TWINS, "b.py": "# TODO: fix\n"})
    found = scan(repo)
    store(repo, found)
    assert [each["stored_as"] for each in scan(repo)] == [f"claim.{at}" for at in range(5)]
    for at, each in enumerate(found[:4]):
        lines = TWINS.split("\n")
        lines[each["line"] - 1] = lines[each["line"] - 1].partition("#")[0]
        repo.write({"a.py": "\n".join(lines)})
        assert stale(repo) == {f"claim.{at}"}
        assert [each["stored"] for each in scan(repo)] == [True] * 4


def test_rewrapping_a_marker_keeps_it_fresh_and_stored(repo):
    repo.commit({"a.py": "# TODO: wait between\n# the tries\nx = 1\n"})
    store(repo, scan(repo))
    repo.write({"a.py": "y = 2\n# TODO: wait\n# between the tries\nx = 1\n"})
    assert stale(repo) == set()
    assert scan(repo)[0]["stored"]


def test_secrets_are_redacted_and_the_anchor_still_holds(repo):
    token, key = "ghp_" + "a1B2" * 9, "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC"
    source = (
        f"# TODO: rotate {token} soon\n\n"
        f"# TODO: drop\n# -----BEGIN PRIVATE KEY-----\n# {key}\n# -----END PRIVATE KEY-----\n\n"
        "# FIXME: the password:\n# hunter2abc9\n\n"
        'password = "hunter2abc9"  # TODO\n'
    )
    repo.commit({"a.py": source})
    found = scan(repo)
    assert [each["line"] for each in found] == [1, 3, 8, 11]
    assert not any(secret in str(found) for secret in (token, key, "hunter2"))
    store(repo, found)
    repo.edit("a.py", f"# TODO: rotate {token} soon\n", "")
    assert stale(repo) == {"claim.0"}
