"""Where names stand in a tree's code. The parser is asked whenever a glance leaves any doubt."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from moorline.anchors.resolver import Resolver
from moorline.base import limits
from moorline.git.tree import Unreadable
from moorline.grammars.detect import detect
from moorline.grammars.shared.comments import leader_of

if TYPE_CHECKING:
    from moorline.anchors.parse.mentions import Defined

_NOT_CODE = re.compile(
    r"\.(?:md|mdx|mdc|markdown|rst|adoc|po|log|svg|png|jpe?g|gif|webp|ico|pdf|woff2?|ttf|zip|gz|jar|mp[34]|map|ipynb)$"
    r"|(?:^|/)(?:llms[\w-]*\.txt|change(?:log|s)[^/]*|claims\.jsonl|\.moorline\.toml|\.cursorrules)$|^\.moorline/",
    re.IGNORECASE,
)
_ASIDE = re.compile(r"(?:^|[/_.-])(?:tests?|specs?|e2e|examples?|samples?|fixtures?|mocks?)[/_.-]", re.IGNORECASE)
_WORD = re.compile(r"\w+", re.ASCII)
_JOINS = {False: re.compile(rb"\w"), True: re.compile(rb"[\w-]")}
_WORDS_ONLY = bytes(byte if re.match(rb"\w", bytes([byte])) else ord(" ") for byte in range(256))
_LINE_COMMENT = re.compile(rb"//|#|--\s|^\s*[;%*]")
# What may open and close a comment or a docstring, in any language.
_BLOCKS = ((b"/*", b"*/"), (b"<!--", b"-->"), (b"--[[", b"]]"), (b"\n=begin", b"\n=end"))
_TRIPLE_QUOTES = (b'"""', b"'''")
_INTRODUCES_A_TYPE = re.compile(
    rb"\b(?:class|struct|interface|enum|trait|type|object|record|protocol|extension|actor|(?:def)?module|namespace"
    rb"|message|service) +[\w.:]*$|^\s*impl\b|^func \([^)]*$"
)
# Looking for this many one by one is quicker than splitting a file into words.
_FEW_WORDS = 16
_SAMPLED_FILES = 200
_SNAKE_CALL, _CAMEL_CALL = re.compile(rb"_[a-z]+\("), re.compile(rb"[A-Z][a-z]+\(")
_MOST_BYTES = 4 * limits.MB


def is_code(file: str) -> bool:
    return not _NOT_CODE.search(file)


def is_aside(file: str) -> bool:
    """Whether it is a test or an example."""
    return bool(_ASIDE.search(file))


def words_of(name: str) -> list[str]:
    return _WORD.findall(name)


def words_in(data: bytes) -> set[bytes]:
    return set(data.translate(_WORDS_ONLY).split())


def words_among(wanted: frozenset[bytes], data: bytes) -> frozenset[bytes]:
    if len(wanted) <= _FEW_WORDS:
        wanted = frozenset(word for word in wanted if word in data)
    return wanted and wanted.intersection(data.translate(_WORDS_ONLY).split())


def places(data: bytes, name: str) -> Iterator[int]:
    """Where a name stands whole."""
    wanted = name.encode()
    joins = _JOINS["-" in name]
    at = data.find(wanted)
    while at >= 0:
        end = at + len(wanted)
        # A flag's dashes join it to nothing.
        before = b"" if data.endswith(b"--", 0, at) else data[max(at - 1, 0) : at]
        if not joins.search(before + data[end : end + 1]):
            yield at
        at = data.find(wanted, end)


class Code:
    """One pass over the tree finds the files of every word that will be asked about."""

    def __init__(self, resolver: Resolver, files: Iterable[str], names: Iterable[str]) -> None:
        self._resolver = resolver
        self._files: dict[str, list[str]] = defaultdict(list)
        self._has: dict[str, bool] = {}
        self._definitions: dict[str, list[Defined]] = {}
        self._all = list(filter(is_code, files))
        wanted = frozenset(map(str.encode, words_of(" ".join(names))))
        self._indexed = {word.decode() for word in wanted}
        for file in self._all if wanted else ():
            for word in words_among(wanted, self.read(file)):
                self._files[word.decode()].append(file)

    def read(self, file: str) -> bytes:
        """Empty for what is not text."""
        data = self._resolver.read(file)
        return as_text(data) if isinstance(data, bytes) else b""

    def files_with(self, *names: str) -> list[str]:
        """Those that hold every word of the names, anywhere."""
        lists = sorted((self._files_of(word) for name in names for word in words_of(name)), key=len)
        return sorted(set(lists[0]).intersection(*lists[1:])) if lists else []

    def mentions(self, name: str) -> bool:
        """In code or in a comment."""
        return any(any(True for _ in places(self.read(file), name)) for file in self.files_with(name))

    def has(self, name: str) -> bool:
        """In code."""
        if name not in self._has:
            self._has[name] = self.holds(name, ((file, self.read(file)) for file in self.files_with(name)))
        return self._has[name]

    def is_in_file(self, file: str, name: str) -> bool:
        return self.holds(name, [(file, self.read(file))])

    def holds(self, name: str, versions: Iterable[tuple[str, bytes]]) -> bool:
        """Whether any of these files, which may be of the past, has the name in its code."""
        doubtful = []
        for file, data in versions:
            found = False
            for at in places(data, name):
                if not _may_be_comment(file, data, at):
                    return True
                found = found or not _is_plainly_comment(data, at)
            if found and detect(file, data):
                doubtful.append((file, data))
        return any(self._parser_finds(file, data, name) for file, data in doubtful)

    def is_usual_case(self, name: str) -> bool:
        """A name in snake case is a foreigner in code that is written in camel case, and the other way round."""
        if not name.lstrip("_")[:1].islower():
            return True
        snake, camel = self._calls_by_case
        return (snake if name.islower() else camel) * 5 >= snake + camel

    def definitions_of(self, name: str) -> "list[Defined]":
        """The symbols whose paths hold the name."""
        if name not in self._definitions:
            files = [file for file in self.files_with(name) if may_define(self.read(file), name)]
            found = (self.definitions_in(file, self.read(file), name) for file in files)
            self._definitions[name] = [defined for in_file in found for defined in in_file]
        return self._definitions[name]

    def definitions_in(self, file: str, data: bytes, name: str) -> "list[Defined]":
        from moorline.anchors.parse.mentions import Definitions

        if not detect(file, data):
            return []
        [found] = self._resolver.search([(file, data, Definitions((name,)))])
        return [] if isinstance(found, Unreadable) else found

    @cached_property
    def _calls_by_case(self) -> tuple[int, int]:
        sample = b"".join(self.read(file)[:10_000] for file in self._all[:: len(self._all) // _SAMPLED_FILES + 1])
        return len(_SNAKE_CALL.findall(sample)), len(_CAMEL_CALL.findall(sample))

    def _files_of(self, word: str) -> list[str]:
        if word not in self._indexed:
            self._indexed.add(word)
            self._files[word] = [file for file in self._all if word.encode() in self.read(file)]
        return self._files[word]

    def _parser_finds(self, file: str, data: bytes, name: str) -> bool:
        from moorline.anchors.parse.mentions import InCode

        [found] = self._resolver.search([(file, data, InCode((name,)))])
        return isinstance(found, Unreadable) or bool(found)


def may_define(data: bytes, name: str) -> bool:
    """Whether the name stands anywhere as a type's does in its definition, or in a method's."""
    before = (data[data.rfind(b"\n", 0, at) + 1 : at][-200:] for at in places(data, name))
    return any(map(_INTRODUCES_A_TYPE.search, before))


def as_text(data: bytes) -> bytes:
    """UTF-8 as it is, UTF-16 recoded, and nothing for a binary file."""
    if b"\0" not in data[:8000]:
        return data
    from moorline.base.text import decode

    return (decode(data) or "").encode() if len(data) <= _MOST_BYTES else b""


def _is_plainly_comment(data: bytes, at: int) -> bool:
    line = data[data.rfind(b"\n", 0, at) + 1 : at].lstrip()
    is_in_block = data.rfind(b"/*", 0, at) > data.rfind(b"*/", 0, at)
    return line.startswith(b"//") or (is_in_block and line.startswith((b"* ", b"/*")))


def _may_be_comment(file: str, data: bytes, at: int) -> bool:
    """Errs towards yes for a file that the parser can then be asked about."""
    before = data[data.rfind(b"\n", 0, at) + 1 : at]
    if not detect(file, data):
        leader = leader_of(file) or (b"#" if ".env" in file else None)
        return leader is not None and bool(re.match(rb"\s*" + leader, before))
    if len(before) < 2000 and _LINE_COMMENT.search(before):
        return True
    if any(data.rfind(opening, 0, at) > data.rfind(closing, 0, at) for opening, closing in _BLOCKS):
        return True
    return any(data.count(quotes, 0, at) % 2 for quotes in _TRIPLE_QUOTES)
