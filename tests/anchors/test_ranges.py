"""Line ranges, which follow their code."""

import random
import re

import pytest

import moorline
from moorline.anchors.parse.document import Document
from moorline.anchors.parse.syntax import Syntax
from moorline.anchors.span import Span, Target
from tests.grammars.cases import load_sources

SOURCES = load_sources()
SHOP = """import os


def total(items, tax):
    # Prices are in cents.
    amount = sum(item.price for item in items)
    amount = round(amount * tax, 2)
    return Money(amount, "EUR")


def refund(order):
    ledger.append(order.id)
    return notify(order.customer, "refunded")
"""
TOTAL = "".join(SHOP.splitlines(True)[3:8])
TWINS = "".join(f"def {name}(order):\n    check(order)\n    save(order)\n    return {name}_done\n\n\n" for name in "ab")


def lines(start, end, file="shop.py"):
    return {"file": file, "start_line": start, "end_line": end}


@pytest.fixture(params=[True, False], ids=["with source", "without"])
def judge(request, repo):
    def after(anchor, before, *changes):
        repo.commit({anchor["file"]: before})
        baseline = moorline.capture(repo.root, [anchor], source=request.param)
        for files in changes:
            repo.commit(files)
        return moorline.check(repo.root, {1: baseline})[1].anchors[0]

    return after


def seen(found):
    return found.status, found.start_line, found.end_line, found.verbatim


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("", "", ("unchanged", 4, 8, True)),
        ("import os\n", "import os\nimport re\n", ("unchanged", 5, 9, True)),
        ('"refunded"', '"paid"', ("unchanged", 4, 8, True)),
        ("in cents", "in cents,\n    # always", ("unchanged", 4, 9, False)),
        ('Money(amount, "EUR")', "Money(\n        amount,\n        'EUR',\n    )", ("unchanged", 4, 11, False)),
        ("tax, 2", "tax, 3", ("changed", 4, 8, False)),
        ("    return Money", "    log(amount)\n    return Money", ("changed", 4, 9, False)),
        ('"EUR")', '"EUR").rounded()', ("changed", 4, 8, False)),
        ("def total", "async def total", ("changed", 4, 8, False)),
        (TOTAL, "", ("missing_symbol", None, None, False)),
    ],
)
def test_a_range_is_judged_as_a_symbol_is(judge, old, new, expected):
    assert seen(judge(lines(4, 8), SHOP, {"shop.py": SHOP.replace(old, new)})) == expected


def test_a_range_keeps_the_comment_that_it_began_with(judge):
    found = judge(lines(1, 3), '"Shop."\nimport os\nimport re\n', {"shop.py": '"Shop."\n\nimport os\nimport re\n'})
    assert seen(found) == ("unchanged", 1, 4, False)


def test_an_intact_range_is_not_mistaken_for_a_list_of_the_same_names(judge):
    names = "".join(f"    name_{n},\n" for n in range(12))
    source = f"from a import (\n{names})\n\nALL = [\n" + re.sub(r"(name_\d+)", r'"\1"', names) + "]\n"
    after = source.replace('"name_1",', '"name_1",\n    "new",').replace('"name_10",', '"newer",\n    "name_10",')
    assert seen(judge(lines(21, 24), source, {"shop.py": after})) == ("unchanged", 22, 25, True)


def test_a_changed_range_has_a_diff_of_just_its_lines(judge):
    after = "# New.\n" + SHOP.replace("tax, 2", "tax, 3").replace("refunded", "paid")
    diff = judge(lines(6, 8), SHOP, {"shop.py": after}).diff
    assert re.findall(r"^([-+]).*tax, (\d)", diff, re.MULTILINE) == [("-", "2"), ("+", "3")] and "paid" not in diff


@pytest.mark.parametrize(
    ("start", "end", "old", "new", "status"),
    [
        (7, 12, '"EUR"', "'EUR'", "unchanged"),
        (7, 12, "def refund", "X = 1\ndef refund", "changed"),
        (5, 7, "    amount = sum", "    audit()\n\n    amount = sum", "changed"),
        (7, 9, '"EUR")\n', '"EUR")\n    log()\n', "changed"),
        (1, 4, "import os", "import sys\nimport  os", "unchanged"),
        (5, 5, "import os", "import re\nimport os", "unchanged"),
        (5, 5, "cents", "euros", "changed"),
        (12, 12, "order.id", "order.key", "changed"),
        (11, 13, "def refund", '"""\ndef refund', "changed"),
    ],
)
def test_a_range_may_begin_and_end_anywhere(judge, start, end, old, new, status):
    after = SHOP.replace(old, new) + '"""\n' * ('"""' in new)
    assert judge(lines(start, end), SHOP, {"shop.py": after}).status == status


MACRO = """\
fn check(effects: &[Effect]) {
    let count = effects.len();
    assert!(
        effects
            .iter()
            .any(|effect| effect.is_start()),
        "none of {count} starts"
    );
    done(count);
}
"""
REWRAPPED = re.sub(r"\n {8,}", "", MACRO)
SCRIPT = "<template><p>{{ a }}</p></template>\n<script>\nconst a = 1\nconst b = 2\nconst c = 3\n</script>\n"
FENCE = '# Use\n\n```json\n{\n  "a": 1,\n  "b": 2\n}\n```\n'
TEXT = 'x = 1\ny = (\n    "one "\n    "two "\n    "three"\n)\n'


@pytest.mark.parametrize(
    ("anchor", "before", "after", "expected"),
    [
        (lines(1, 5, "a.rs"), MACRO, REWRAPPED, ("unchanged", 1, 3)),
        (lines(6, 9, "a.rs"), MACRO, REWRAPPED, ("unchanged", 3, 5)),
        (lines(1, 5, "a.rs"), MACRO, MACRO.replace("starts", "ends").replace("  .", "."), ("unchanged", 1, 5)),
        (lines(1, 5, "a.rs"), MACRO, MACRO.replace("iter", "rev"), ("changed", 1, 5)),
        (lines(3, 4, "a.vue"), SCRIPT, SCRIPT.replace("a = 1", "a =\n  1").replace("3", "4"), ("unchanged", 3, 5)),
        (lines(3, 4, "a.vue"), SCRIPT, SCRIPT.replace("2", "4"), ("changed", 3, 4)),
        (lines(1, 5, "a.md"), FENCE, FENCE.replace("1", "5"), ("changed", 1, 5)),
        (lines(1, 3), TEXT, 'x = 1\ny = (\n    "one two "\n    "three"\n)\n', ("unchanged", 1, 4)),
        (lines(1, 3), TEXT, TEXT.replace('"', "'"), ("unchanged", 1, 3)),
    ],
)
def test_a_range_that_ends_within_a_macro_a_script_or_a_string_keeps_all_of_its_code(
    judge, anchor, before, after, expected
):
    assert seen(judge(anchor, before, {anchor["file"]: after}))[:3] == expected


@pytest.mark.parametrize(("old", "new", "expected"), [("a\n", "z\na\n", (3, 4)), ("c\n", "c  d\n", (2, 3))])
def test_a_file_without_a_grammar_is_compared_as_text(judge, old, new, expected):
    text = "a\nb\nc\ne\n"
    found = judge(lines(2, 3, "notes.xyz"), text, {"notes.xyz": text.replace(old, new).replace("\n", "\r\n")})
    assert seen(found) == ("unchanged" if old == "a\n" else "changed", *expected, old == "a\n")


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"shop.py": None, "new.py": "# Moved.\n" + SHOP}, ("moved", 5, 9, True)),
        ({"shop.py": SHOP.replace(TOTAL, ""), "new.py": TOTAL}, ("moved", 1, 5, True)),
        ({"shop.py": SHOP.replace(TOTAL, "from new import total\n"), "new.py": TOTAL}, ("moved", 1, 5, True)),
        ({"shop.py": SHOP.replace(TOTAL, ""), "new.py": TOTAL.replace('"', "'")}, ("moved", 1, 5, False)),
        ({"shop.py": SHOP.replace(TOTAL, ""), "new.py": TOTAL.replace("2", "3")}, ("changed", 1, 5, False)),
    ],
)
def test_a_range_follows_its_code_to_another_file(judge, files, expected):
    found = judge(lines(4, 8), SHOP, {"a.txt": "a"}, files, {"b.txt": "b"})
    assert (seen(found), found.moved_to.file) == (expected, "new.py")


def test_a_deleted_range_is_not_revived_by_a_later_copy(judge):
    found = judge(lines(4, 8), SHOP, {"shop.py": SHOP.replace(TOTAL, "")}, {"new.py": TOTAL})
    assert (found.status, found.moved_to.file) == ("missing_symbol", "new.py")


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        ("import os\n" + TWINS, ("unchanged", 9, 10)),
        (TWINS.replace("def b(order):", "def b(order):\n    # Why."), ("unchanged", 9, 10)),
        (TWINS[len(TWINS) // 2 :] + TWINS[: len(TWINS) // 2], ("unchanged", 2, 3)),
        (TWINS.replace("save(order)\n    return b", "send(order)\n    return b"), ("changed", 8, 9)),
        (TWINS[: len(TWINS) // 2], ("ambiguous_symbol", None, None)),
        (
            TWINS.replace("b(", "c(").replace("b_", "c_").replace("a(", "d(").replace("a_", "e_"),
            ("ambiguous_symbol", None, None),
        ),
    ],
    ids=["shifted", "commented", "swapped", "edited", "deleted", "renamed"],
)
def test_repeated_text_is_told_apart_by_its_surroundings_or_not_at_all(judge, after, expected):
    assert seen(judge(lines(8, 9), TWINS, {"shop.py": after}))[:3] == expected


def test_a_copy_does_not_hide_an_edit_to_the_original(judge):
    after = SHOP.replace("tax, 2", "tax, 3") + "\n\nclass Old:\n    pass\n\n\n" + TOTAL
    assert seen(judge(lines(4, 8), SHOP, {"shop.py": after}))[:3] == ("changed", 4, 8)


def test_a_range_within_a_secret_keeps_none_of_it(repo):
    body = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC\n" * 3
    repo.commit({"key.pem": f"-----BEGIN PRIVATE KEY-----\n{body}-----END PRIVATE KEY-----\n"})
    assert "MIIEvQ" not in str(moorline.capture(repo.root, [lines(2, 3, "key.pem")]))


@pytest.mark.parametrize("language", SOURCES)
def test_ranges_are_found_again_and_miss_no_edit_in_any_language(language):
    chance = random.Random(19)
    for file, data in chance.choices(SOURCES[language], k=30):
        document, text = Document(file, data), data.decode().rstrip("\n").split("\n")
        start = chance.randint(1, len(text))
        end = min(len(text), start + chance.choice([0, 2, 8]))
        taken = document.locate(Target(lines=(start, end)))
        found = document.locate(taken.target)
        assert found[1:5] == taken[1:5] if isinstance(found, Span) else found.is_ambiguous

        at = chance.randint(start, end) - 1
        words = list(re.finditer(r"\w+|[^\w\s]", text[at]))
        if words:
            word = chance.choice(words)
            text[at] = text[at][: word.start()] + "q9" + text[at][word.end() :]
            edited = Document(file, "\n".join(text).encode() + b"\n")
            found = edited.locate(taken.target)
            if edited.syntax.fingerprint(()) != document.syntax.fingerprint(()) and isinstance(found, Span):
                assert found.fingerprint != taken.fingerprint, (file, start, end, text[at])


@pytest.mark.parametrize(
    ("anchor", "message"),
    [
        (lines(10, 14), "outside the file, which has 13 lines"),
        (lines(0, 2), "count from 1"),
        (lines(5, 4), "before it starts"),
        (lines("4", 5), "whole number"),
        (lines(4, None), "both a start_line and an end_line"),
        (lines(4, 5) | {"symbol": "total"}, "both lines and a symbol"),
        (lines(1, 1, "data.bin"), "binary"),
    ],
)
def test_a_bad_range_is_refused(repo, anchor, message):
    repo.commit({"shop.py": SHOP, "data.bin": b"\0\1\2"})
    with pytest.raises(moorline.InputError, match=message):
        repo.claim("c", "Totals.", anchor)


def test_a_claim_on_a_range_is_shown_settled_and_shared(repo, tmp_path):
    repo.commit({"shop.py": SHOP})
    assert repo.run("claim", "add", "Totals are rounded.", "--anchor", "shop.py:4-8", "--id", "c").code == 0
    repo.commit({"shop.py": "import re\n" + SHOP.replace("tax, 2", "tax, 3")})
    assert "shop.py:5-9" in repo.memory.context("totals").to_markdown()
    repo.memory.confirm("c", repo.memory.show("c").review_token)
    repo.commit({"shop.py": None, "new.py": repo.read("shop.py")})
    assert "re-pointed" in repo.run("maintain").out
    [new] = repo.memory.revise("c", "Totals are rounded to three places.").claims
    repo.memory.export(tmp_path / "claims.jsonl")
    other = repo.clone(tmp_path / "other")
    other.memory.import_(tmp_path / "claims.jsonl")
    other.edit("new.py", "import re\n", "")
    assert (other.anchor(new.id).file, *seen(other.anchor(new.id))) == ("new.py", "unchanged", 4, 8, True)


def test_lines_have_their_own_tokens_where_the_canonical_form_reorders_them():
    syntax = Syntax("rust", b'use zeta::Z;\nuse alpha::A;\n\nfn f() {\n    g("one\ntwo");\n}\n')
    zeta, alpha, string = b"use zeta::Z", b"use alpha::A", b'"one\ntwo"'

    def tokens_of(first, last):
        return [token for token, _, _ in syntax.trace_of_lines(first, last) if token in (zeta, alpha, string)]

    assert tokens_of(1, 7) == [alpha, zeta, string]
    assert [tokens_of(1, 1), tokens_of(2, 4), tokens_of(6, 6), tokens_of(7, 7)] == [[zeta], [alpha], [string], []]
