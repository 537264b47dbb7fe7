"""Each kind of anchor, and names as people write them."""

import pytest

import moorline
from tests.grammars.cases import load_cases
from tests.samples import CLIENT


def status_after(repo, anchor, before, after):
    repo.write({anchor["file"]: before})
    baseline = moorline.capture(repo.root, [anchor])
    repo.write({anchor["file"]: after})
    return moorline.check(repo.root, {1: baseline})[1].anchors[0].status


def test_edit_cases_hold_through_the_library(tmp_path):
    """A spread of them: the language tests run them all, but below the reader and the parser process."""
    wrong = []
    for case in load_cases()[::12]:
        path = tmp_path / case.file
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(case.before)
        baseline = moorline.capture(tmp_path, [{"file": case.file, "symbol": case.symbol}])
        path.unlink() if case.after is None else path.write_bytes(case.after)
        verdict = moorline.check(tmp_path, {1: baseline})[1]
        if ("unreadable" if verdict.basis == "unproven" else verdict.freshness) != case.expect:
            wrong.append(case.name)
        path.unlink(missing_ok=True)
    assert wrong == []


@pytest.mark.parametrize(
    ("before", "after", "status"),
    [
        ("a\nb\n", "a\r\nb\r\n", "unchanged"),
        ("a\nb\n", "a\n b\n", "changed"),
        (b"\0\1\r\n", b"\0\1\n", "changed"),
        ("größe\n", "größe\n".encode("utf-16"), "unchanged"),
    ],
)
def test_other_files_are_compared_as_text_or_bytes(repo, before, after, status):
    assert status_after(repo, {"file": "data.unknown"}, before, after) == status


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "latin-1"])
@pytest.mark.parametrize(("returned", "status"), [("größe", "unchanged"), ("grüße", "changed")])
def test_source_is_read_however_it_was_saved(repo, encoding, returned, status):
    before = 'def größe():\n    return "größe"\n'
    after = f'def größe():\r\n    return "{returned}"\r\n'.encode(encoding)
    assert status_after(repo, {"file": "mein ordner/maß.py", "symbol": "größe"}, before, after) == status


@pytest.mark.parametrize(
    ("after", "status"),
    [
        ("x = 1\n    # TODO: raise the\n    # limit to 3\n", "unchanged"),
        ("/* TODO: raise\n * the limit\n * to 3\n */\n", "unchanged"),
        ("# TODO: raise the limit to 30\n", "missing_symbol"),
        ("# TODO: raise the limit to 3.5\n", "missing_symbol"),
        ("# TODO: lower the limit to 3\n", "missing_symbol"),
        ("def broken(:\n", "missing_symbol"),
    ],
)
def test_quote_is_found_however_it_is_wrapped(repo, after, status):
    anchor = {"file": "a.py", "quote": "TODO: raise the limit to 3"}
    assert status_after(repo, anchor, "# TODO: raise the limit to 3\n", after) == status


@pytest.mark.parametrize("before", ["x = 1  # TODO: raise it\n", "/**\n * TODO: raise it\n */\n"])
def test_a_quote_may_move_to_another_kind_of_comment(repo, before):
    assert (
        status_after(repo, {"file": "a.txt", "quote": "TODO: raise it"}, before, "// TODO: raise it\n") == "unchanged"
    )


def test_directory_is_checked_for_existence_only(repo):
    repo.commit({"docs/a.md": "# A\n"})
    repo.claim("c", "Docs live here.", "docs/")
    assert (repo.anchor("c").status, repo.verdicts()["c"]) == ("exists", ("fresh", "unproven"))
    assert repo.memory.audit().passed
    repo.git("rm", "-rq", "docs")
    assert repo.verdicts()["c"] == ("structural", "checked")


@pytest.mark.parametrize("symbol", ["fetch", "fetch()", " Client.fetch ", "Client::fetch", "Client#fetch"])
def test_a_name_resolves_to_its_full_path_and_only_that_is_checked(repo, symbol):
    moved_out = CLIENT.replace("class Client", "class Other")
    assert status_after(repo, {"file": "net.py", "symbol": symbol}, CLIENT, moved_out) == "missing_symbol"


def test_quotes_make_one_segment_of_a_name_with_dots(repo):
    repo.write({"s.json": '{"a": {"x.y": 1, "x": {"y": 2}}, "b": {"p.q": 3}}'})
    repo.claim("quoted", "One.", 's.json#a."x.y"')
    repo.claim("nested", "Two.", "s.json#a.x.y")
    repo.claim("unambiguous", "Three.", "s.json#b.p.q")
    repo.edit("s.json", ": 1", ": 9")
    assert [each for each, verdict in repo.verdicts().items() if verdict[0] != "fresh"] == ["quoted"]


def test_every_listed_symbol_can_be_anchored(repo):
    repo.write({"a.md": '# C#\n\ntext\n\n## From 1.x to "2"\n\nmore\n', "net.py": CLIENT})
    for file, count in (("a.md", 2), ("net.py", 5)):
        symbols = repo.run("symbols", file, "--json").json["symbols"]
        assert len(symbols) == count
        for each in symbols:
            baseline = moorline.capture(repo.root, [{"file": file, "symbol": each["symbol"]}])
            found = moorline.check(repo.root, {1: baseline})[1].anchors[0]
            assert (found.start_line, found.end_line) == (each["start_line"], each["end_line"])


def test_canonical_form_shows_what_counts(repo):
    repo.write({"a.py": "def f():\n    # why\n    return (3)\n"})
    form = repo.run("symbols", "a.py", "--canonical", "f").out
    assert "return_statement" in form and "why" not in form


@pytest.mark.parametrize(
    "half_typed",
    [
        CLIENT.replace("def retries():", "def retries(:"),
        CLIENT.replace("TIMEOUT = 30", 'TIMEOUT = """30'),
        CLIENT.replace("TIMEOUT = 30", "TIMEOUT = f(30,"),
        CLIENT[: CLIENT.index("ries()")],
    ],
)
def test_a_half_typed_file_is_never_a_deletion(repo, half_typed):
    status = status_after(repo, {"file": "net.py", "symbol": "retries"}, CLIENT, half_typed)
    assert status in ("unreadable", "changed", "unchanged")
    assert status != "unchanged" or "def retries():" in half_typed


def test_a_deletion_is_seen_beside_an_error_that_was_always_there(repo):
    before = "def gone():\n    return 1\n\n\ndef odd():\n    return 1 $ 2\n"
    after = before.partition("\n\n\n")[2] + "    gone()\n"
    assert status_after(repo, {"file": "a.py", "symbol": "gone"}, before, after) == "missing_symbol"


@pytest.mark.parametrize(
    ("file", "source", "written", "resolved"),
    [
        ("a.cs", "namespace N;\nclass A { public A() {} }\n", "A", "N.A"),
        ("a.php", "<?php\nclass A { private $size = 1; }\n", "A::$size", "A.size"),
        ("a.ex", "defmodule A do\n  @timeout 5\nend\n", "@timeout", "A.timeout"),
    ],
)
def test_names_as_their_languages_write_them(repo, file, source, written, resolved):
    repo.write({file: source})
    repo.claim("c", "It is there.", f"{file}#{written}")
    assert repo.anchor("c").symbol == resolved


@pytest.mark.parametrize(
    ("quote", "after", "status"),
    [
        ("# DEBUG = True", "DEBUG = True", "missing_symbol"),
        ("DEBUG = True", "# DEBUG = True", "missing_symbol"),
        ("total = (a\n * b)", "total = (a\n % b)", "missing_symbol"),
        ("3 retries", "1.3 retries", "missing_symbol"),
        ("5 degrees", "-5 degrees", "missing_symbol"),
        ("rate = 1.", "rate = 1.5", "missing_symbol"),
        ("не кэш", "не кэшируем", "missing_symbol"),
        ("# never retry\n# on POST", "#never\n#retry on POST", "unchanged"),
        ("// never retry on POST", "/* never retry */\n/* on POST */", "unchanged"),
        ("# 重试次数是三次", "# 重试次\n# 数是三次", "unchanged"),
        ("> never retry on POST", "> never retry\n> on POST", "unchanged"),
    ],
)
def test_a_quote_ignores_wrapping_and_nothing_else(repo, quote, after, status):
    assert status_after(repo, {"file": "a.txt", "quote": quote}, quote + "\n", after + "\n") == status
