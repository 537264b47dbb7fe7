"""A syntax error can cut a span short. An edit after the cut must never pass as verified."""

import random
import re

import pytest

import moorline
from moorline.anchors.parse.document import Document
from moorline.anchors.parse.jobs import Capture, Check, Probe, Survey
from moorline.anchors.span import Span
from moorline.freshness.compare import compare
from moorline.graph.model import Baseline
from tests.grammars.cases import load_sources

SOURCES = load_sources()
ERRORS = ["}", ")", "]", "end", "} }", "@@ ?? }", "x = (1 +", "<<<<<<< HEAD\n=======\n>>>>>>> other"]
CUT = "fun limit(): Int {\n    val s = ?? }\n    check(s)\n    return 3\n}\n\n// Next.\nfun other() = 1\n"


def status(file, before, after, target):
    """Below the reader and the parser process, for speed. None if the target cannot be captured."""
    captured = Capture((target,)).run(Document(file, before.encode()))
    [old] = captured.findings
    if not isinstance(old, Span):
        return None
    fields = {"fingerprint": old.fingerprint, "raw": old.raw, "reach": old.reach, "errors": captured.errors}
    checked = Check((Probe(target, old.raw),)).run(Document(file, after.encode()))
    return compare(Baseline(file, target.path, **fields), checked.findings[0], checked.errors).status


def damages(language, chance):
    """A symbol, and its file: as it was, with an error in the symbol, and with an edit after that too."""
    for file, data in SOURCES[language]:
        lines = data.decode().split("\n")
        for span in Survey().run(Document(file, data)):
            for last in range(span.end_line - 1, span.start_line - 1, -1):
                edited = [*lines[:last], re.sub(r"(\w)(\W*)$", r"\g<1>9\2", lines[last]), *lines[last + 1 :]]
                if status(file, "\n".join(lines), "\n".join(edited), span.target) == "changed":
                    at, error = chance.randint(span.start_line, last), chance.choice(ERRORS)
                    broken = ["\n".join([*text[:at], error, *text[at:]]) for text in (lines, edited)]
                    if "<<<<<<<" in error or all(Document(file, text.encode()).syntax.errors for text in broken):
                        yield file, span.target, "\n".join(lines), *broken
                    break


@pytest.mark.parametrize("language", SOURCES)
def test_an_edit_after_an_error_is_never_verified(language):
    chance = random.Random(14)
    cases = list(damages(language, chance))
    for file, target, sound, broken, edited in chance.sample(cases, min(len(cases), 25)):
        assert status(file, sound, edited, target) != "unchanged", edited
        assert status(file, broken, edited, target) != "unchanged", edited


@pytest.mark.parametrize(
    ("file", "symbol", "before", "after"),
    [
        ("a.py", "f", "def f():\n    a()\n", "def f():\n    a()\n<<<<<<< HEAD\n    b()\n=======\n    c()\n>>>>>>> x\n"),
        ("a.yaml", "a", "a:\n  x: 1\nb: 2\n", "a:\n  x: 1\n<<<<<<< HEAD\n  y: 1\n=======\n  z: 1\n>>>>>>> x\nb: 2\n"),
        ("Makefile", "all", "all:\n\ta\n", "all:\n\ta\n<<<<<<< HEAD\n\tb\n=======\n\tc\n>>>>>>> x\n"),
    ],
)
def test_a_merge_conflict_at_the_end_of_a_block_fails_the_audit(repo, file, symbol, before, after):
    repo.commit({file: before})
    repo.claim("c", "It only does a.", f"{file}#{symbol}")
    repo.write({file: after})
    assert repo.anchor("c").status in ("changed", "unreadable") and not repo.memory.audit().passed


def test_writing_warns_and_only_the_doubtful_text_counts(repo):
    repo.commit({"a.kt": CUT})
    [warning] = [text for text in repo.claim("c", "Three.", "a.kt#limit").warnings if "syntax error" in text]
    assert "a.kt#limit" in warning
    repo.write({"a.kt": "import a.b\n\n" + CUT.replace("= 1", "= 2").replace("Next", "Last")})
    assert repo.verdicts()["c"] == ("fresh", "checked")
    repo.edit("a.kt", "return 3", "return 8")
    assert repo.verdicts()["c"] != ("fresh", "checked")


def test_an_error_in_other_code_leaves_a_symbol_checked(repo):
    source = "def f():\n    return 1\n\n\ndef g():\n    return 2\n"
    repo.commit({"a.py": source})
    repo.claim("c", "One.", "a.py#f")
    repo.edit("a.py", "return 2", "return 2 $ 3")
    assert repo.verdicts()["c"] == ("fresh", "checked")


@pytest.mark.parametrize(("old", "new", "is_proven"), [("return 3", "return 8", False), ("= 1", "= 2", True)])
def test_a_baseline_without_its_reach_gets_it_from_git(repo, old, new, is_proven):
    repo.commit({"a.kt": CUT})
    baseline = moorline.capture(repo.root, [{"file": "a.kt", "symbol": "limit"}])
    del baseline["baselines"][0]["reach"]
    repo.edit("a.kt", old, new)
    verdict = moorline.check(repo.root, {1: baseline})[1]
    assert ((verdict.freshness, verdict.basis) == ("fresh", "checked")) is is_proven
