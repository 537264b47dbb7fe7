"""Which files are the project's own writing, and which of those are likely to give its reasons."""

import os
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from moorline.base import limits
from moorline.base.paths import folders_above
from moorline.base.text import decode
from moorline.git.ignore import Rule, parse_rule
from moorline.git.tree import Tree

HUGE_BYTES = limits.MB

_NOT_OURS = re.compile(
    r"(?:^|/)(?:node_modules|bower_components|_?vendor(?:ed|s)?|third[_-]?party|3rd[_-]?party|site-packages|\.?venv"
    r"|\.tox|\.yarn|Pods|Carthage|dist|_{0,2}generated_{0,2}|[^/]+\.egg-info)/"
    r"|(?:[.-]min\.(?:[cm]?js|css)|\.bundle\.js|\.map|\.lock|-lock\.(?:json|yaml)|_pb2(?:_grpc)?\.pyi?|\.pb\.\w+"
    r"|[._]generated\.\w+|\.(?:g|freezed)\.dart|\.designer\.cs)$",
    re.IGNORECASE,
)
_GENERATED = re.compile(
    r"^\W*(?:@generated\b|(?:this (?:file|code) (?:is|was|has been) |(?:file|code) )?"
    r"(?:auto(?:matically)?[- ]?generated\b|generated (?:by|from|automatically)\b)|.*generated.*do not (?:edit|modify)"
    r"|do not (?:edit|modify).*generated)",
    re.IGNORECASE | re.MULTILINE,
)
_HEADER_LINES, _HEADER_CHARS = 30, 2000
_MINIFIED_LINE_CHARS = 2000
_ATTRIBUTE = re.compile(r"([-!]?)linguist-(vendored|generated)(=false)?(?:=true)?")

_INSTRUCTIONS = re.compile(
    r"(?:^|/)(?:CLAUDE(?:\.local)?\.md|AGENTS(?:\.override)?\.md|GEMINI\.md|\.cursorrules|\.claude/rules/.+\.md"
    r"|\.cursor/rules/.+\.mdc?|\.github/copilot-instructions\.md|\.github/instructions/.+\.instructions\.md)$"
)
_PROSE = r"(?:\.(?:md|mdx|markdown|rst|adoc|txt|org))"
# The first that fits names the kind, and kinds are listed in this order.
_DOCUMENTS = {"instructions": _INSTRUCTIONS} | {
    kind: re.compile(pattern, re.IGNORECASE)
    for kind, pattern in {
        "decision": rf"(?:^|/)(?:adrs?|decisions?|decision-records|rfcs?|proposals)(?:/.*|[-_]?\d[^/]*)?{_PROSE}$",
        "design": rf"(?:^|[/_-])(?:architecture|designs?|internals|rationale|philosoph(?:y|ies))(?:[/_-].*)?{_PROSE}$",
        "readme": rf"(?:^|/)readme{_PROSE}?$",
        "guide": rf"(?:^|/)(?:contributing|hacking|develop(?:ment|ers|ing)|conventions|security|faq|todo){_PROSE}?$",
        "manifest": r"^setup\.(?:py|cfg)$|(?:^|/)(?:pyproject\.toml|package\.json|cargo\.toml|go\.mod|pom\.xml"
        r"|gemfile|build\.(?:gradle(?:\.kts)?|sbt|zig)|composer\.json|mix\.exs|pubspec\.yaml|package\.swift"
        r"|cmakelists\.txt|[^/]+\.csproj|dockerfile|(?:docker-)?compose\.ya?ml)$",
    }.items()
}
_SAMPLES = re.compile(r"(?:^|/)(?:fixtures?|testdata|__snapshots__)/")


class _Attribute(NamedTuple):
    """What a line of a `.gitattributes` file says of the paths that it matches."""

    folder: str
    rule: Rule
    name: str
    is_set: bool

    def applies_to(self, path: str) -> bool:
        return path.startswith(self.folder) and self.rule.matches(path.removeprefix(self.folder), is_folder=False)


def own_files(root: Path, tree: Tree) -> list[str]:
    """Sorted, and judged by path alone."""

    @cache
    def is_submodule(folder: str) -> bool:
        return os.path.lexists(root / folder / ".git")

    paths = tree.paths()
    attributes = list(_attributes(tree, paths))
    return [
        path
        for path in paths
        if not _is_disowned(path, attributes) and not any(is_submodule(folder) for folder in folders_above(path))
    ]


def is_instructions(file: str) -> bool:
    """Whether coding agents load it unasked."""
    return bool(_INSTRUCTIONS.search(file))


def own_text(root: Path, tree: Tree, file: str) -> str | None:
    """None for a link, and for a file that is binary, huge, generated or minified."""
    place = root / file
    if os.path.islink(place) or (os.path.isfile(place) and os.path.getsize(place) > HUGE_BYTES):
        return None
    data = tree.read(file)
    text = decode(data) if isinstance(data, bytes) and len(data) <= HUGE_BYTES else None
    if text is None or len(text) > _MINIFIED_LINE_CHARS * (text.count("\n") + 1):
        return None
    return None if _GENERATED.search(_header(text)) else text


def likely_documents(files: list[str]) -> list[tuple[str, str]]:
    """Each file with its kind: the top folder's first, then by kind and depth."""
    found = []
    for file in files:
        for rank, (kind, pattern) in enumerate(_DOCUMENTS.items()):
            if pattern.search(file) and not _SAMPLES.search(file):
                found.append(("/" in file, rank, file.count("/"), file, kind))
                break
    return [(file, kind) for *_, file, kind in sorted(found)]


def _header(text: str) -> str:
    """The comments at the top, since a generator's own source spells out the banner further down."""
    lines = []
    for line in text[:_HEADER_CHARS].split("\n")[:_HEADER_LINES]:
        if line[:1].isalpha():
            break
        lines.append(line[:300])
    return "\n".join(lines)


def _is_disowned(path: str, attributes: list[_Attribute]) -> bool:
    said = {attribute.name: attribute.is_set for attribute in attributes if attribute.applies_to(path)}
    return any(said.values()) if said else bool(_NOT_OURS.search(path))


def _attributes(tree: Tree, paths: list[str]) -> Iterator[_Attribute]:
    """What `.gitattributes` files say is vendored or generated, weakest first."""
    files = [path for path in paths if path.rpartition("/")[2] == ".gitattributes"]
    for file in sorted(files, key=len):
        data = tree.read(file)
        text = decode(data) if isinstance(data, bytes) else None
        for line in (text or "").split("\n"):
            yield from _attributes_in(line, folder=file.removesuffix(".gitattributes"))


def _attributes_in(line: str, folder: str) -> Iterator[_Attribute]:
    pattern, *settings = line.split() or [""]
    rule = parse_rule(pattern)
    # Git allows no negated pattern in these files.
    if rule is None or not rule.ignores:
        return
    for setting in settings:
        if found := _ATTRIBUTE.fullmatch(setting):
            negation, name, false = found.groups()
            yield _Attribute(folder, rule, name, is_set=not (negation or false))
