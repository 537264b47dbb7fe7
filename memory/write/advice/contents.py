"""Whether a tree has a name or a path anywhere, without regard to case."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from posixpath import basename, splitext

from moorline.base import limits
from moorline.base.text import decode
from moorline.git.tree import Tree
from moorline.memory.write.advice.asserted import Mention

_NOT_SEARCHED = re.compile(r"^\.(?:claims|moorline)/|\.(?:png|jpe?g|gif|webp|ico|icns|pdf|woff2?|ttf|zip|gz|jar|mo)$")
_PROPOSAL_OR_EXPORT = re.compile(rb'"(?:code_anchors|creates)"')
_PRODUCT = re.compile(r"[A-Z]\w*\.js")
_WORDS_ONLY = bytes(byte if re.match(rb"[\w\x80-\xff]", bytes([byte])) else ord(" ") for byte in range(256))
# Up to this many words, looking for each is quicker than splitting a file into its own.
_FEW = 16


class Contents:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._words: dict[str, set[bytes]] = {}

    @cached_property
    def paths(self) -> list[str]:
        return self._tree.paths()

    def could_be_path(self, written: str) -> bool:
        """`Client.get`, "and/or" and "Node.js" have the shape too."""
        if self._starts_at_root(written):
            return True
        return splitext(written)[1] in self._suffixes and not _PRODUCT.fullmatch(written)

    def is_in(self, mention: Mention, file: str) -> bool:
        if file not in self._words:
            self._words[file] = _words_in(self._text(file))
        words = self._words[file]
        if not mention.is_path:
            return not words.isdisjoint(_spellings(mention))
        # `Response.json` may be a member rather than a file.
        is_member = words.issuperset(_folded(mention.written).split(b"."))
        return is_member or f"/{file}".endswith(f"/{mention.written}")

    def lacking(self, mentions: Collection[Mention]) -> set[Mention]:
        """Nothing, if there is too much text to search."""
        unseen = _Unseen(mention for mention in mentions if not (mention.is_path and self._has_path(mention.written)))
        room = limits.NAME_SEARCH_BYTES
        for text in self._texts() if unseen.mentions else ():
            unseen.strike(mention for mention in unseen.likely_in(text) if self._is_spelled(mention, text))
            room -= len(text)
            if not unseen.mentions or room < 0:
                return set()
        return unseen.mentions

    def _is_spelled(self, mention: Mention, text: bytes) -> bool:
        """A file that is made at run time is in no listing, and code often joins its folder on."""
        if not mention.is_path:
            return True
        name = basename(mention.written)
        is_of_the_tree = self._starts_at_root(mention.written) or name in self._file_names
        return _folded(mention.written if is_of_the_tree else name) in text

    def _has_path(self, written: str) -> bool:
        path = _folded(written.removeprefix("./").rstrip("/"))
        # An import leaves the suffix out.
        return b"/%s/" % path in self._listing or b"/%s." % path in self._listing or self._tree.is_ignored(written)

    def _starts_at_root(self, written: str) -> bool:
        return "/" in written and written.partition("/")[0] in self._top_names

    def _texts(self) -> Iterator[bytes]:
        yield self._listing
        yield from map(self._text, self.paths)

    def _text(self, file: str) -> bytes:
        """Empty for files that hold the claims themselves, which would vouch for every name."""
        data = None if _NOT_SEARCHED.search(file) else self._tree.read(file)
        if not isinstance(data, bytes) or (file.endswith((".json", ".jsonl")) and _PROPOSAL_OR_EXPORT.search(data)):
            return b""
        return _folded(decode(data) or "") if b"\0" in data else data.lower()

    @cached_property
    def _listing(self) -> bytes:
        return _folded("".join(f"/{path}/\n" for path in self.paths))

    @cached_property
    def _file_names(self) -> set[str]:
        return set(map(basename, self.paths))

    @cached_property
    def _suffixes(self) -> set[str]:
        return {splitext(path)[1] for path in self.paths} - {""}

    @cached_property
    def _top_names(self) -> set[str]:
        return set(self._tree.names(""))


class _Unseen:
    """The mentions that are still sought, by the words that would show them."""

    def __init__(self, mentions: Iterable[Mention]) -> None:
        self.mentions = set(mentions)
        self._by_word: dict[bytes, set[Mention]] = {}
        for mention in self.mentions:
            for word in _spellings(mention):
                self._by_word.setdefault(word, set()).add(mention)

    def likely_in(self, text: bytes) -> set[Mention]:
        if len(self._by_word) <= _FEW and not any(word in text for word in self._by_word):
            return set()
        return {mention for word in self._by_word.keys() & _words_in(text) for mention in self._by_word[word]}

    def strike(self, seen: Iterable[Mention]) -> None:
        for mention in seen:
            self.mentions.remove(mention)
            for word in _spellings(mention):
                self._by_word[word].remove(mention)
                if not self._by_word[word]:
                    del self._by_word[word]


def _spellings(mention: Mention) -> set[bytes]:
    """A text that has it holds one of these words. Prose puts names in the plural."""
    if mention.is_path:
        return {max(_words_in(_folded(basename(mention.written.rstrip("/")))), key=len, default=b"")}
    word = _folded(mention.written)
    return {word, word.removesuffix(b"s")}


def _words_in(text: bytes) -> set[bytes]:
    return set(text.translate(_WORDS_ONLY).split())


def _folded(text: str) -> bytes:
    return text.encode(errors="replace").lower()
