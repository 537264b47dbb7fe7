"""A quote holds only while its words still do what they did."""

import json

import pytest

import moorline


def judge(repo, file, quote, before, after, *, as_first_released=False):
    repo.commit({file: before})
    baseline = moorline.capture(repo.root, [{"file": file, "quote": quote}])
    if as_first_released:
        baseline["baselines"][0]["context"] = "" if quote[0] == "#" else "code"
    repo.write({file: after})
    return moorline.check(repo.root, {1: baseline})[1].anchors[0]


@pytest.mark.parametrize(
    ("file", "quote", "before", "after"),
    [
        ("a.js", "app.use(auth);", "{}\n", "/*\n{}\n*/\n"),
        ("a.tsx", "<Guard/>", "const A=()=><div>\n{}\n</div>\n", "const A=()=><div>\n{{/* {} */}}\n</div>\n"),
        ("pom.xml", "<skip>true</skip>", "<a>\n{}\n</a>\n", "<a>\n<!--\n{}\n-->\n</a>\n"),
        ("a.rs", "#![forbid(unsafe_code)]", "{}\n", "// {}\n"),
        ("a.c", "#define N 3", "{}\n", "// {}\n"),
        ("a.c", "check();", "void f() {{\n{}\n}}\n", "void f() {{\n#if 0\n{}\n#endif\n}}\n"),
        ("ci.sh", "require-hashes", "pip install \\\n  --{}\n", "pip install \\\n  # --{}\n"),
        ("a.html", "{% csrf_token %}", "{}\n", "<p>{{# {} #}}</p>\n"),
        ("a.j2", "{% csrf_token %}", "{}\n", "{{% comment %}}\n{}\n{{% endcomment %}}\n"),
        ("a.py", "check_auth(user)", "{}\n", '"""\n{}\n"""\n'),
        ("a.rb", "check_auth user", "{}\n", "=begin\n{}\n=end\n"),
        ("a.lua", "check(user)", "{}\n", "--[[\n{}\n]]\n"),
        ("a.sql", "DROP TABLE a;", "{}\n", "/*\n{}\n*/\n"),
        ("a.md", "Always run the tests.", "{}\n", "<!--\n{}\n-->\n"),
        ("build.gradle", "minifyEnabled true", "{}\n", "/*\n{}\n*/\n"),
        ("a.vue", "guard()", "<script>\n{}\n</script>\n", "<script>\n/*\n{}\n*/\n</script>\n"),
    ],
)
@pytest.mark.parametrize("as_first_released", [False, True])
def test_switching_a_quote_off_removes_it(repo, file, quote, before, after, as_first_released):
    found = judge(repo, file, quote, before.format(quote), after.format(quote), as_first_released=as_first_released)
    assert found.status == "missing_symbol" and "commented out" in found.reason


@pytest.mark.parametrize(
    ("file", "quote", "after"),
    [
        ("a.py", "LIMIT = 3", "LIMIT = 3 * 1000"),
        ("a.py", "LIMIT = 3", "LIMIT = 3 if DEBUG else 8"),
        ("a.py", "LIMIT = 3", "LIMIT = 3, 4"),
        ("a.py", 'NAME = "a"', 'NAME = "a" "b"'),
        ("a.js", "limit = 3", "limit = 3 /* kB */ * 1000"),
        ("a.js", "limit = base()", "limit = base()\n  .times(2)"),
        ("a.js", "isAdmin(user)", "!isAdmin(user)"),
        ("Dockerfile", "FROM python:3.11", "FROM python:3.11-alpine"),
        ("a.properties", "server.port=80", "management.server.port=80"),
        ("a.ini", "hosts = a", "hosts = a,b"),
        ("a.md", "Python 3.11", "Python 3.11-rc1"),
    ],
)
@pytest.mark.parametrize("as_first_released", [False, True])
def test_a_quote_whose_value_grows_has_changed(repo, file, quote, after, as_first_released):
    found = judge(repo, file, quote, quote + "\n", after + "\n", as_first_released=as_first_released)
    assert found.status == "changed" and "+" + after.partition("\n")[0] in (found.diff or "+" + quote)


@pytest.mark.parametrize(
    ("file", "quote", "before", "after"),
    [
        ("a.py", "LIMIT = 3", "LIMIT = 3", "LIMIT = 3  # per minute"),
        ("a.js", "limit = 3", "let limit = 3", "export let limit = 3;"),
        ("a.py", "timeout=3", "f(\n    timeout=3,\n    b=1,\n)", "f(timeout=3, b=2)"),
        ("a.json", '"a": 3', '{\n  "a": 3\n}', '{\n  "a": 3,\n  "b": 4\n}'),
        ("a.py", "text.split", 'text.split(",")', 'text.split(";")'),
        ("a.py", "LIMIT = 3", "LIMIT = 3", "other.LIMIT = 3 * 2\nLIMIT = 3"),
        (
            "a.py",
            "tries three times",
            '"""It tries three times\nand stops."""',
            '"""It tries three times and stops."""',
        ),
        ("a.md", "tries three times", "It tries three times\nand stops.", "It tries three times and stops."),
        ("a.py", "retry()", "retry()", 'url = "//x #y"; retry()'),
        ("a.yaml", "image: a", "x:\n  - image: a", "x:\n  - image: a\n    tag: b\n  - image: c"),
    ],
)
def test_a_quote_outlasts_changes_to_its_neighbours(repo, file, quote, before, after):
    assert judge(repo, file, quote, before + "\n", after + "\n").status == "unchanged"


SECRET = 'password: "hunter2-Xq81"'
KEY = "-----BEGIN PRIVATE KEY-----\nMIIEvQIBADANBgkqhkiG9w0B\nEAAoIBAQC7VJTUt9Us8cKj\n-----END PRIVATE KEY-----"


@pytest.mark.parametrize(
    ("quote", "old", "new", "status"),
    [
        (SECRET, "Xq81", "Zr92", "changed"),
        (SECRET, "a: 1", "a: 2\nb: 3", "unchanged"),
        (SECRET, '81"', '81"  # rotated yearly', "unchanged"),
        (KEY, "Us8cKj", "Us8cKk", "changed"),
        (KEY, "a: 1", "a: 2", "unchanged"),
    ],
    ids=["new value", "other edit", "comment", "new key", "edit beside a key"],
)
def test_a_redacted_quote_notices_a_new_value(repo, quote, old, new, status):
    before = f"a: 1\n{quote}\n"
    found = judge(repo, "v.conf", quote, before, before.replace(old, new))
    assert found.status == status and "hunter2" not in repr(found) and "MIIEvQ" not in repr(found)


def test_a_secret_that_git_never_had_is_unproven_and_leaves_no_trace(repo):
    baselines = []
    for value in ("hunter2-Xq81", "hunter2-Zr92"):
        repo.write({"v.yaml": f'password: "{value}"\n'})
        baselines.append(moorline.capture(repo.root, [{"file": "v.yaml", "quote": f'password: "{value}"'}]))
    assert moorline.check(repo.root, {1: baselines[0]})[1].basis == "unproven"
    one, other = ({**baseline["baselines"][0], "file_hash": ""} for baseline in baselines)
    assert one == other and "hunter2" not in json.dumps(baselines)


def test_many_quotes_of_one_file_are_each_found_at_their_line(repo):
    repo.commit({"a.py": "".join(f"y  =  x + {n}\n" for n in range(150))})
    captured = moorline.capture_many(repo.root, {n: [{"file": "a.py", "quote": f"y = x + {n}"}] for n in range(150)})
    repo.write({"a.py": "# é\n" + repo.read("a.py").replace("+ 149", "+ 149 + 1")})
    found = [verdict.anchors[0] for verdict in moorline.check(repo.root, captured.baselines).values()]
    assert [anchor.start_line for anchor in found] == list(range(2, 152))
    assert [anchor.status for anchor in found] == ["unchanged"] * 149 + ["changed"]
