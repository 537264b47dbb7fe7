"""One file's symbols and imports, as things that code can depend on."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from tree_sitter import Node

from moorline.anchors.names import SymbolPath, display
from moorline.anchors.parse.canonical import CLOSE, SEPARATOR
from moorline.anchors.parse.syntax import Syntax
from moorline.anchors.references.model import STATE_CHARS, Dependency, DependencyKind, Region
from moorline.anchors.references.surroundings import Excerpt, Surroundings, joined
from moorline.anchors.references.words import Words, words
from moorline.anchors.span import digest
from moorline.grammars.reader import Role
from moorline.grammars.references import Binding
from moorline.grammars.shared.places import line_starts

_TYPE = re.compile(r"class|struct(?!or)|enum|interface|trait|type|union|record|protocol|message|object|mod|namespace")
_CLASS = re.compile(r"class|object|mod|namespace")
_NAMESPACE = re.compile(r"mod|namespace")
_OWNS_IMPORTS = re.compile(r"function|method|mod_item")
_VISIBILITY = re.compile(
    rb"\x00(?:\x01(?:visibility|accessibility)_modifier\x00[^\x01\x02]*\x02"
    rb"|\x01export_statement|export(?:\x00default)?|pub|public|protected|private|internal)(?=\x00)"
)
_NO_MODIFIERS = re.compile(rb"\x00\x01modifiers?\x00\x02")
# From `require` to its declarator is the furthest that a keyword stands from its statement.
_LEVELS_TO_STATEMENT = 3


class Import(NamedTuple):
    binding: Binding
    statement: Node
    # The function or module that it is confined to.
    owner: Node | None


class Definitions:
    def __init__(self, file: str, syntax: Syntax) -> None:
        self.file = file
        self.syntax = syntax
        self.table = syntax.rules.references
        self.surroundings = Surroundings(syntax)
        self._tokens: dict[SymbolPath, list[bytes]] = {}
        self._kinds: dict[SymbolPath, DependencyKind] = {}
        self._words: dict[SymbolPath, Words] = {}
        self._dependencies: dict[SymbolPath, Dependency] = {}

    @cached_property
    def members(self) -> dict[SymbolPath, dict[str, None]]:
        """The names directly under each path. Some paths, such as a Rust `impl`'s, have members and no symbol."""
        members: dict[SymbolPath, dict[str, None]] = {}
        for path in self.syntax.symbols:
            for depth, name in enumerate(path):
                members.setdefault(path[:depth], {})[name] = None
        return members

    @cached_property
    def imports(self) -> dict[str, list[Import]]:
        """With the exports, by the name that each binds."""
        imports: dict[str, list[Import]] = {}
        readers = self.table.modules.readers if self.table.modules else {}
        for statement in dict.fromkeys(self._import_statements()):
            owner = statement.parent
            while owner and not _OWNS_IMPORTS.search(owner.type):
                owner = owner.parent
            for binding in readers[statement.type](statement):
                imports.setdefault(binding.name, []).append(Import(binding, statement, owner))
        return imports

    def kind(self, path: SymbolPath) -> DependencyKind:
        if path not in self._kinds:
            self._kinds[path] = self._classify(path)
        return self._kinds[path]

    def _classify(self, path: SymbolPath) -> DependencyKind:
        role, node_type = self.syntax.symbols.get(path), self._node_type(path)
        if role is Role.VALUE or node_type in self.table.constants:
            return DependencyKind.CONSTANT
        if role is None or _TYPE.search(node_type):
            return DependencyKind.TYPE
        is_function = "function" in node_type or "method" in node_type or path not in self.members
        return DependencyKind.CALLEE if is_function else DependencyKind.TYPE

    def is_class(self, path: SymbolPath) -> bool:
        """Whether it is a type whose methods are no part of its own state."""
        if self.kind(path) is not DependencyKind.TYPE:
            return False
        node_type = self._node_type(path)
        return _CLASS.search(node_type) is not None or (path in self.members and not _TYPE.search(node_type))

    def opens_its_members(self, path: SymbolPath) -> bool:
        """Whether code inside it can name them bare."""
        if self.table.implicit_self or not path or self.kind(path) is DependencyKind.CALLEE:
            return True
        return _NAMESPACE.search(self._node_type(path)) is not None

    def tokens(self, path: SymbolPath) -> list[bytes]:
        if path not in self._tokens:
            self._tokens[path] = self.syntax.tokens(path)
        return self._tokens[path]

    def words(self, path: SymbolPath) -> Words:
        if path not in self._words:
            self._words[path] = words(self.syntax.language, self.tokens(path), self._names_within(path))
        return self._words[path]

    def header_words(self, path: SymbolPath) -> Words:
        """What follows a type's name, which is where its bases are."""
        tokens, name = self.surroundings.header(path).tokens, path[-1].encode()
        return words(self.syntax.language, tokens[tokens.index(name) + 1 :] if name in tokens else ())

    def dependency(self, path: SymbolPath) -> Dependency:
        if path not in self._dependencies:
            self._dependencies[path] = self._describe(path)
        return self._dependencies[path]

    def import_dependency(self, found: Import) -> Dependency:
        name, module, chain, _ = found.binding
        state = digest(repr((module, chain)).encode())[:STATE_CHARS]
        return Dependency(self.file, DependencyKind.IMPORT, name, state, self._regions([found.statement.byte_range]))

    def enclosing_dependency(self, path: SymbolPath) -> Dependency | None:
        parts = [self.surroundings.enclosure(path), self._origins(path), *self._exports_of(path)]
        tokens, ranges = joined(parts)
        if not tokens:
            return None
        symbol = display(path[:-1] if path[:-1] in self.syntax.symbols else path)
        return Dependency(self.file, DependencyKind.ENCLOSING, symbol, _state(tokens), self._regions(ranges))

    def _describe(self, path: SymbolPath) -> Dependency:
        kind, fingerprint = self.kind(path), ""
        if self.is_class(path):
            tokens, ranges = self._without_methods(path)
        elif kind is DependencyKind.CONSTANT:
            tokens, ranges = joined([self._whole(path), self._origins(path)])
            fingerprint = self.syntax.fingerprint(path, self.tokens(path))
        else:
            tokens, ranges = self._whole(path)
        return Dependency(self.file, kind, display(path), _state(tokens), self._regions(ranges), fingerprint)

    def _whole(self, path: SymbolPath) -> Excerpt:
        tokens = [_without_visibility(self.tokens(path)), self.syntax.context(path).encode()]
        return Excerpt(tokens, [(start, end) for _, start, end in self.syntax.regions(path)])

    def _without_methods(self, path: SymbolPath) -> Excerpt:
        """A class is its header, fields and constructors. A method counts only for code that calls it."""
        members = ((*path, name) for name in self.members.get(path, ()))
        kept = [member for member in members if self.syntax.symbols.get(member) is Role.VALUE]
        kept += self.surroundings.initialisers(path)
        header = self.surroundings.header(path)
        return joined([Excerpt([_without_visibility(header.tokens)], header.ranges), *map(self._whole, kept)])

    def _origins(self, path: SymbolPath) -> Excerpt:
        return self.surroundings.origins(path, {chain[0] for chain in self.words(path).chains})

    def _exports_of(self, path: SymbolPath) -> Iterator[Excerpt]:
        for found in self._export_lists.get(path, ()):
            yield Excerpt([b"exported as", found.binding.name.encode()], [found.statement.byte_range])

    @cached_property
    def _export_lists(self) -> dict[SymbolPath, list[Import]]:
        exports: dict[SymbolPath, list[Import]] = {}
        for _, namesakes in sorted(self.imports.items()):
            for found in namesakes:
                if found.binding.module is None and not found.statement.child_by_field_name("declaration"):
                    exports.setdefault(found.binding.chain, []).append(found)
        return exports

    def _import_statements(self) -> Iterator[Node]:
        modules, tree = self.table.modules, self.syntax.tree
        if modules is None or tree is None:
            return
        for keyword in modules.keyword.finditer(self.syntax.source):
            node = tree.root.descendant_for_byte_range(*keyword.span())
            for _ in range(_LEVELS_TO_STATEMENT):
                node = node.parent if node else None
                if node and node.type in modules.readers:
                    yield node
                    break

    def _names_within(self, path: SymbolPath) -> Iterator[str]:
        # A field that is defined as `self.name` has no bare occurrence to discount.
        if path in self.syntax.symbols and self.syntax.symbols[path] is not Role.VALUE:
            yield path[-1]
        for name in self.members.get(path, ()):
            yield from self._names_within((*path, name))

    def _node_type(self, path: SymbolPath) -> str:
        tree = self.syntax.tree
        return tree.definitions[path][0].node.type if tree and path in tree.definitions else ""

    def _regions(self, ranges: Iterable[tuple[int, int]]) -> tuple[Region, ...]:
        """In order, from their indentation, and joined where no word stands between them."""
        source = self.syntax.source
        regions: list[Region] = []
        for start, end in sorted(ranges):
            if regions and not source[regions[-1][2] : start].strip(b" \t\n;,(){"):
                line, start, last_end = regions.pop()
                regions.append((line, start, max(end, last_end)))
                continue
            line = bisect_right(self._line_starts, start)
            line_start = self._line_starts[line - 1]
            regions.append((line, start if source[line_start:start].strip() else line_start, end))
        return tuple(regions)

    @cached_property
    def _line_starts(self) -> list[int]:
        return line_starts(self.syntax.source)


def _without_visibility(tokens: list[bytes]) -> bytes:
    """A definition that moves to another file has to become visible, and is no different to its users for that."""
    form = _VISIBILITY.sub(b"", SEPARATOR + SEPARATOR.join(tokens))
    # The closing marks at the end say nothing, and `export` adds one.
    return _NO_MODIFIERS.sub(b"", form).rstrip(SEPARATOR + CLOSE)


def _state(tokens: list[bytes]) -> str:
    return digest(SEPARATOR.join(tokens))[:STATE_CHARS]
