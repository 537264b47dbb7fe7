"""One tree as imports see it."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any, TypeVar, cast

from moorline.anchors.references.model import Lead, Reach, Reference, Region
from moorline.anchors.span import digest
from moorline.base.redact import redact
from moorline.base.text import decode
from moorline.git.tree import Content, Tree, Unreadable
from moorline.grammars import load
from moorline.grammars.detect import detect
from moorline.grammars.references import Modules, Place

_Answer = TypeVar("_Answer")
_WORD = re.compile(r"[\w$]+")
_FUNCTION_KEYWORDS = ("def", "fn", "func", "function")
_DECLARATION = re.compile(
    rf"\n(?:(?:export|pub|public|abstract|final|async) )*({'|'.join(_FUNCTION_KEYWORDS)}|class) ([\w$]+)"
)


class TreeFiles:
    """The `Files` that languages locate modules in. What git ignores differs between clones, so it is left out."""

    def __init__(self, tree: Tree, read: Callable[[str], Content] | None = None) -> None:
        self._tree = tree
        self._read = read or tree.read
        self._contents: dict[str, Content] = {}
        self._texts: dict[tuple[object, ...], tuple[tuple[int, str], ...]] = {}
        self._remembered: dict[tuple[object, ...], Any] = {}

    def with_file(self, file: str, content: Content) -> "TreeFiles":
        return TreeFiles(self._tree, lambda path: content if path == file else self.read(path))

    def read(self, file: str) -> Content:
        if file not in self._contents:
            self._contents[file] = self._read(file)
        return self._contents[file]

    def file_hash(self, file: str) -> str:
        return self.once(_hash, file)

    def has(self, file: str) -> bool:
        return self.once(TreeFiles._has, file)

    def is_code(self, file: str) -> bool:
        language = self.once(_language, file)
        return language is not None and load.rules(language).references.is_code

    def text(self, file: str) -> str:
        content = self.read(file) if self.has(file) else None
        return decode(content) or "" if isinstance(content, bytes) else ""

    def names(self, folder: str) -> Collection[str]:
        return self.once(TreeFiles._names, folder)

    def once(self, work: Callable[..., _Answer], *arguments: str) -> _Answer:
        key = (work, *arguments)
        if key not in self._remembered:
            self._remembered[key] = work(self, *arguments)
        return cast(_Answer, self._remembered[key])

    def texts(self, file: str, regions: Sequence[Region]) -> tuple[tuple[int, str], ...]:
        """Fit to keep and to show: redacted, and nothing from an ignored file."""
        key = (file, *regions)
        if regions and key not in self._texts and (source := self.text(file).encode()):
            texts = ((line, source[start:end].decode(errors="replace")) for line, start, end in regions)
            self._texts[key] = tuple((line, redact(text, keep_lines=True)) for line, text in texts)
        return self._texts.get(key, ())

    def places(self, importer: str, lead: Lead) -> Iterator[Place]:
        """The files that a lead goes to. For a guess, only those that look as if they have the name."""
        modules = self.once(modules_of, importer)
        if modules is None:
            return
        for module in lead.modules:
            places = list(modules.locate(self, importer, module, lead.reference.chain))
            is_uncertain = lead.is_guess or len(places) > 1
            for place in places:
                is_likely = not is_uncertain or self._may_have(place, lead.reference.members, modules)
                if is_likely and not self._is_out_of_reach(place, lead.reference):
                    yield place

    def _is_out_of_reach(self, place: Place, reference: Reference) -> bool:
        """Whether the text shows a function or a type where only a constant would count, which saves a parse."""
        if reference.reach is Reach.ANYTHING or reference.members or not place.chain:
            return False
        keyword = self.once(_keywords, place.file).get(place.chain[0])
        if keyword in _FUNCTION_KEYWORDS:
            return reference.reach is Reach.CONSTANT or len(place.chain) > 1
        return keyword is not None and reference.reach is Reach.CONSTANT and len(place.chain) == 1

    def _may_have(self, place: Place, members: Sequence[str], modules: Modules) -> bool:
        offered = self.once(_offered, place.file)
        if offered is None or not place.chain or place.chain[0] in offered:
            return bool(place.chain)
        has_method = modules.scattered_methods and not offered.isdisjoint((*place.chain[1:], *members))
        return has_method and place.chain[0] in self.text(place.file)

    def _has(self, file: str) -> bool:
        if file.startswith(("../", "/")) or not isinstance(self.read(file), (bytes, Unreadable)):
            return False
        return not (self._tree.is_working and self._tree.is_ignored(file))

    def _names(self, folder: str) -> Collection[str]:
        # Ordered, and quick to search.
        return dict.fromkeys(self._tree.names(folder))


def modules_of(files: TreeFiles, file: str) -> Modules | None:
    language = files.once(_language, file)
    return load.rules(language).references.modules if language else None


def _language(files: TreeFiles, file: str) -> str | None:
    content = files.read(file)
    return detect(file, content if isinstance(content, bytes) else b"")


def _hash(files: TreeFiles, file: str) -> str:
    content = files.read(file)
    return digest(content) if isinstance(content, bytes) else ""


def _keywords(files: TreeFiles, file: str) -> dict[str, str]:
    """By name, the word that declares each function and class at the top of a file."""
    return {name: keyword for keyword, name in _DECLARATION.findall(files.text(file))}


def _offered(files: TreeFiles, file: str) -> frozenset[str] | None:
    """None for a file that may offer any name."""
    modules, text = files.once(modules_of, file), files.text(file)
    if modules is None:
        return frozenset()
    if modules.forwards and modules.forwards.search(text):
        return None
    declared = (match[match.lastindex or 0] for match in modules.offers.finditer(text))
    return frozenset(_WORD.findall(" ".join(declared)))
