"""Reads and judges the edit cases, whose format docs/languages.md describes."""

import tomllib
from pathlib import Path
from typing import NamedTuple

from moorline.anchors.parse.document import Document
from moorline.anchors.parse.jobs import Capture, Check, Probe
from moorline.anchors.span import Span, Target
from moorline.grammars.detect import detect

FOLDER = Path(__file__).parent / "edits"


class Case(NamedTuple):
    name: str
    file: str
    symbol: str | None
    before: bytes
    after: bytes | None
    expect: str


def load_cases(folder=FOLDER):
    return [case for path in sorted(folder.glob("*.toml")) for case in _cases_in(path)]


def load_sources(folder=FOLDER):
    """By language, the file name and content of each sample."""
    sources = {}
    for path in sorted(folder.glob("*.toml")):
        for source in tomllib.loads(path.read_text("utf-8"))["source"].values():
            data = source["text"].encode()
            if language := detect(source["file"], data):
                sources.setdefault(language, []).append((source["file"], data))
    return sources


def _cases_in(path):
    document = tomllib.loads(path.read_text("utf-8"))
    for case in document["case"]:
        source = document["source"][case["source"]]
        text = source["text"]
        for old, new in case.get("edit", ()):
            assert text.count(old) == 1, f"{path.name}, {case['name']}: {old!r} must occur once"
            text = text.replace(old, new)
        if case.get("crlf"):
            text = text.replace("\n", "\r\n")
        after = None if case.get("delete") else text.encode("utf-8-sig" if case.get("bom") else "utf-8")
        name = f"{path.stem}: {case['name']}"
        yield Case(name, source["file"], case.get("symbol"), source["text"].encode(), after, case["expect"])


def verdict(case):
    before = Capture((case.symbol or Target(),)).run(Document(case.file, case.before))
    [old] = before.findings
    assert isinstance(old, Span), old
    if case.after is None:
        return "structural"
    after = Check((Probe(old.target),)).run(Document(case.file, case.after))
    [new] = after.findings
    if not isinstance(new, Span):
        may_be_hidden = after.errors > before.errors and not new.clear_of_errors
        return "unreadable" if new.in_error or may_be_hidden else "structural"
    assert new.raw != old.raw or new.fingerprint == old.fingerprint
    return "fresh" if new.fingerprint == old.fingerprint else "content"
