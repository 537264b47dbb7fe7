"""What cited code leans on: which changes to it are noticed, and which are not."""

import re

import pytest

from moorline.freshness.request import Detail
from moorline.memory.judge import Judge


def tree(text):
    """Files from one string, in which `== NAME` starts each."""
    _, *parts = re.split(r"^ *== (\S+)\n", text, flags=re.MULTILINE)
    return {name: re.sub(r"(?m)^ {4}", "", body) for name, body in zip(parts[::2], parts[1::2], strict=True)}


def judged(repo, **options):
    workspace = repo.memory._workspace
    snapshot = workspace.ledger.snapshot()
    judge = Judge(workspace, snapshot, workspace.settings(), detail=Detail.VERDICT, **options)
    [judgement] = judge.judgements(snapshot.claims())
    return judgement.sightings[0], judge.resolver.counts


def changed(repo):
    sighting, _ = judged(repo)
    assert sighting.dependencies_known
    return [f"{each.kind} {each.file}#{each.symbol}" for each in sighting.dependencies]


def cite(repo, files, anchor):
    repo.commit(files)
    repo.claim("c", "It works.", anchor)


PYTHON = tree("""
    == src/shop/__init__.py
    from .config import LIMIT
    == src/shop/config.py
    BASE = 10
    LIMIT = BASE * 2
    UNUSED = 1
    == src/shop/base.py
    class Base:
        def save(self): return "saved"
        def load(self): return "loaded"
    == src/shop/cart.py
    from json import loads
    from shop import LIMIT, text
    from .base import Base

    def helper(): return deeper()
    def deeper(): return "deep"
    def total(): return "shadowed"

    class Cart(Base):
        def add(self, total):
            self.save()
            return loads(text.clean(helper()))[:LIMIT] + total

        def remove(self): return "removed"
    == src/shop/text.py
    def clean(value): return value.strip()
""")
TYPESCRIPT = tree("""
    == tsconfig.json
    {"compilerOptions": {"paths": {"@lib": ["libs/index.ts"]}}, /* as people write it */ }
    == libs/index.ts
    export * from './net.js';
    export { default as log } from './log';
    == libs/net.ts
    export const RETRIES = 3;
    export interface Options { timeout: number }
    export class Api { get() { return 'got'; } put() { return 'sent'; } }
    == libs/log.ts
    export default function write() { return 'written'; }
    == app/main.ts
    import { Api, Options, RETRIES, log } from '@lib';
    export function run(api: Api, options: Options) { log(); return api.get() + RETRIES; }
""")
GO = tree("""
    == go.mod
    module example.com/shop
    == store/store.go
    package store
    const Limit = 5
    func Open() int { return 1 }
    func Close() int { return 2 }
    == cart/cart.go
    package cart
    import "example.com/shop/store"
    func (c *Cart) Add() int { return store.Open() + store.Limit + c.size() + c.items + tax() }
    == cart/model.go
    package cart
    type Cart struct { items int }
    func tax() int { return 20 }
    == cart/size.go
    package cart
    func (c *Cart) size() int { return 7 }
""")
RUST = tree("""
    == Cargo.toml
    [package]
    name = "shop"
    == src/lib.rs
    mod cart;
    mod net;
    == src/net/mod.rs
    pub const LIMIT: u8 = 5;
    pub struct Client { port: u16 }
    impl Client { pub fn new() -> u8 { 1 } pub fn close() -> u8 { 2 } }
    pub fn ping() -> u8 { 9 }
    == src/cart.rs
    use crate::net::{Client, LIMIT as MOST};
    pub fn add() -> u8 { Client::new() + MOST + super::net::ping() }
""")
JAVA = tree("""
    == src/main/java/shop/net/Http.java
    package shop.net;
    public class Http { public static final int PORT = 80; static int get() { return 1; } int put() { return 2; } }
    == src/main/java/shop/Tax.java
    package shop;
    class Tax { static int rate() { return 20; } }
    == src/main/java/shop/Cart.java
    package shop;
    import shop.net.Http;
    class Cart { int add() { return Http.get() + Http.PORT + Tax.rate(); } }
""")
# Each edit is a file's name, the old text, the new text, and what is then reported.
PROJECTS = {
    "src/shop/cart.py#Cart.add": (
        PYTHON,
        ("config.py", "* 2", "* 3", "constant config.py#LIMIT"),
        ("config.py", "10", "11", "constant config.py#BASE"),
        ("config.py", "UNUSED = 1", "UNUSED = 2", None),
        ("config.py", "= 10", "= (10)  # ten", None),
        ("text.py", "strip", "lower", "callee text.py#clean"),
        ("base.py", "saved", "lost", "callee base.py#Base.save"),
        ("base.py", "loaded", "lost", None),
        ("cart.py", "return deeper()", "return 1", "callee cart.py#helper"),
        ("cart.py", '"deep"', "1", None),
        ("cart.py", "shadowed", "other", None),
        ("cart.py", "removed", "other", None),
        ("cart.py", "from json", "from pickle", "import cart.py#loads"),
        ("cart.py", "class Cart", "@final\nclass Cart", "enclosing cart.py#Cart"),
    ),
    "app/main.ts#run": (
        TYPESCRIPT,
        ("net.ts", "3", "4", "constant net.ts#RETRIES"),
        ("net.ts", "number", "string", "type net.ts#Options"),
        ("net.ts", "got", "lost", "callee net.ts#Api.get"),
        ("net.ts", "sent", "lost", None),
        ("log.ts", "written", "lost", "callee log.ts#write"),
    ),
    "cart/cart.go#Cart.Add": (
        GO,
        ("store.go", "5", "6", "constant store.go#Limit"),
        ("store.go", "1", "3", "callee store.go#Open"),
        ("store.go", "2", "3", None),
        ("model.go", "20", "25", "callee model.go#tax"),
        ("model.go", "items int", "items uint", "constant model.go#Cart.items"),
        ("size.go", "7", "8", "callee size.go#Cart.size"),
    ),
    "src/cart.rs#add": (
        RUST,
        ("mod.rs", "5", "6", "constant mod.rs#LIMIT"),
        ("mod.rs", "{ 1 }", "{ 3 }", "callee mod.rs#Client.new"),
        ("mod.rs", "{ 2 }", "{ 3 }", None),
        ("mod.rs", "9", "7", "callee mod.rs#ping"),
    ),
    "src/main/java/shop/Cart.java#Cart.add": (
        JAVA,
        ("Http.java", "80", "443", "constant Http.java#Http.PORT"),
        ("Http.java", "1", "3", "callee Http.java#Http.get"),
        ("Http.java", "2", "3", None),
        ("Tax.java", "20", "25", "callee Tax.java#Tax.rate"),
    ),
}


@pytest.fixture(params=["stored", "traced in git"])
def either_baseline(request, monkeypatch):
    """The first release's baselines do not list their dependencies."""
    if request.param == "traced in git":
        monkeypatch.setattr("moorline.freshness.capture.with_supports", lambda baseline, *_: baseline)


@pytest.mark.parametrize("anchor", PROJECTS)
def test_each_language_follows_names_one_hop(repo, anchor, either_baseline):
    files, *edits = PROJECTS[anchor]
    cite(repo, files, anchor)
    reported = {}
    for name, old, new, _ in edits:
        [file] = [file for file in files if file.endswith(f"/{name}")]
        repo.edit(file, old, new)
        reported[old] = [re.sub(r"\S*/", "", each) for each in changed(repo)]
        repo.write({file: files[file]})
    assert reported == {old: [expected] if expected else [] for _, old, _, expected in edits}


@pytest.mark.parametrize(
    ("anchor", "source", "old", "new"),
    [
        ("a.ts#c.tries", "export const c = {...env, tries: 3};", "...env, tries: 3", "tries: 3, ...env"),
        ("a.ts#c.debug", "export const c = prod ? {debug: false} : {debug: true};", "prod", "!prod"),
        ("a.js#a", "if (prod) { module.exports = {a: 1} } else { module.exports = {a: 2} }", "prod", "!prod"),
        ("a.ts#f", "function f() {}\nexport { f };", "export { f };", ""),
        ("a.ts#f", '"use server";\nexport async function f() {}', '"use server";', ""),
        ("a.ts#A.f", "@UseGuards(Auth)\nexport class A { f() {} }", "@UseGuards(Auth)", ""),
        ("a.py#CFG", 'with open("prod.json") as f:\n    CFG = load(f)', "prod", "dev"),
        ("a.py#A", "try:\n    import ujson\n    A = 1\nexcept ImportError:\n    A = 0", "ujson", "orjson"),
        ("a.py#DEBUG", "DEBUG = False", "False", "False\nfrom local import DEBUG"),
        ("a.py#A.wait", "class A:\n    def __init__(self, wait=30):\n        self.wait = wait", "30", "5"),
        ("a.py#f", "if WIN:\n    def f(): return 1\nelse:\n    def f(): return 2", "WIN", "not WIN"),
        ("a.py#V.get", "class V(LoginRequired, View):\n    def get(self): pass", "LoginRequired, ", ""),
        ("A.java#A.n", "class A { final int n; A() { this.n = 3; } }", "3", "8"),
        ("a.go#X", "package a\nvar X int\nfunc init() { X = 3 }", "3", "8"),
        ("a.go#F", "package a\nfunc F() {}", "package", "//go:build ignore\n\npackage"),
        ("a.go#F", 'package a\nimport "crypto/rand"\nfunc F() { rand.Read(b) }', "crypto", "math"),
        ("a.rs#m.f", "mod m { pub fn f() {} }", "m {", "m { #![cfg(test)]\n"),
        ("a.rs#f", 'const N: u8 = 3;\nfn f() { println!("{N}") }', "3", "9"),
        ("a.c#f", "#ifdef FAST\nint f(void) { return 1; }\n#endif", "FAST", "SLOW"),
        ("a.rb#f", "LIMIT = 3\ndef f\n  LIMIT\nend", "3", "9"),
    ],
)
def test_syntax_beside_the_span_that_decides_its_meaning(repo, anchor, source, old, new):
    file = anchor.partition("#")[0]
    cite(repo, {file: source + "\n"}, anchor)
    repo.edit(file, old, new)
    sighting, _ = judged(repo)
    [dependency] = sighting.dependencies
    assert sighting.status == "unchanged" and dependency.before != dependency.after


USER = "from limits import MOST\n\n\ndef f():\n    return MOST\n"


@pytest.fixture
def small(repo):
    cite(repo, {"limits.py": "MOST = 3\n", "a.py": USER, "other.py": "X = 1\n"}, "a.py#f")
    return repo


def test_both_texts_come_with_their_lines(either_baseline, small):
    small.commit({"limits.py": "\nMOST = 8\n"})
    [dependency] = judged(small)[0].dependencies
    assert (dependency.before, dependency.after) == (((1, "MOST = 3"),), ((2, "MOST = 8"),))
    assert small.anchor("c").changed_constants == ("MOST",)


def test_a_deleted_dependency_has_only_its_earlier_text(either_baseline, small):
    small.write({"limits.py": "LEAST = 1\n"})
    [dependency] = judged(small)[0].dependencies
    assert (dependency.symbol, dependency.before, dependency.after) == ("MOST", ((1, "MOST = 3"),), ())


def test_a_dependency_that_only_moved_is_no_change(either_baseline, small):
    small.commit({"limits.py": None, "config.py": "MOST = 3\n", "a.py": USER.replace("limits", "config")})
    assert changed(small) == []


def test_an_import_that_now_leaves_the_repository_shows_both_lines(either_baseline, small):
    small.edit("a.py", "limits", "vendor")
    [dependency] = judged(small)[0].dependencies
    assert (dependency.before, dependency.after) == (
        ((1, "from limits import MOST"),),
        ((1, "from vendor import MOST"),),
    )
    assert not dependency.is_new


def test_a_helper_that_changed_code_gained_is_new(either_baseline, small):
    small.write({"a.py": USER.replace("return MOST", "return most()") + "\n\ndef most():\n    return MOST\n"})
    [dependency] = judged(small)[0].dependencies
    assert (dependency.symbol, dependency.is_new, dependency.before) == ("most", True, ())


def test_nothing_is_parsed_while_the_files_concerned_are_the_same(small):
    small.commit({"other.py": "X = 2\n"})
    counts = judged(small)[1]
    assert (counts.parses, counts.search_parses) == (0, 0)
    small.write({"limits.py": "MOST = 8\n"})
    counts = judged(small)[1]
    assert (counts.parses, counts.hashes) == (0, 0) and counts.search_parses > 0


def test_confirming_settles_only_the_state_that_was_seen(small):
    small.write({"limits.py": "MOST = 8\n"})
    token = small.memory.show("c").review_token
    small.write({"limits.py": "MOST = 9\n"})
    assert small.run("claim", "confirm", "c", "--seen", token).code != 0
    small.memory.confirm("c", small.memory.show("c").review_token)
    assert changed(small) == []
    small.write({"limits.py": "MOST = 3\n"})
    assert changed(small) == []
    small.write({"limits.py": "MOST = 10\n"})
    assert judged(small)[0].dependencies[0].before == ((1, "MOST = 9"),)


def test_a_syntax_error_that_hides_a_dependency_leaves_it_unknown(small):
    small.write({"limits.py": "x = (((\nMOST\n"})
    sighting, _ = judged(small)
    assert (sighting.dependencies, sighting.dependencies_known) == ((), False)


def test_a_spent_budget_leaves_them_unknown(small, monkeypatch):
    small.write({"limits.py": "MOST = 8\n"})
    monkeypatch.setattr("moorline.anchors.resolver.WorkBudget.is_spent", lambda budget: True)
    assert not judged(small, budgeted=True)[0].dependencies_known


def test_secrets_are_neither_kept_nor_shown(repo):
    repo.commit({"a.py": "from keys import PASSWORD\n\n\ndef f():\n    return PASSWORD\n"})
    repo.write({"keys.py": 'PASSWORD = "correct-horse-9"\n'})
    repo.claim("c", "It works.", "a.py#f")
    repo.write({"keys.py": 'PASSWORD = "battery-staple-7"\n'})
    [dependency] = judged(repo)[0].dependencies
    assert dependency.before and not re.search("horse|staple", repr(dependency))


def test_no_text_comes_from_an_ignored_file(repo):
    cite(repo, {".gitignore": "a.py\n", "a.py": "MOST = 3\n\n\ndef f():\n    return MOST\n"}, "a.py#f")
    repo.edit("a.py", "3", "8")
    [dependency] = judged(repo)[0].dependencies
    assert (dependency.symbol, dependency.before, dependency.after) == ("MOST", (), ())


def test_the_snapshot_finds_the_claims_that_lean_on_a_file(small):
    def leaning_on(file):
        return [entry.id for entry in small.memory._workspace.ledger.snapshot().leaning_on(file)]

    assert (leaning_on("limits.py"), leaning_on("other.py")) == (["c"], [])
    small.memory.retire("c", "No longer wanted.")
    assert leaning_on("limits.py") == []
