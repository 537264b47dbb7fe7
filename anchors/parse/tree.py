"""The reader for a language that has a tree-sitter grammar."""

from functools import cached_property

from moorline.anchors.parse.canonical import Writer, parse
from moorline.anchors.parse.outline import extent, outline
from moorline.grammars import load
from moorline.grammars.reader import Role, SymbolPath
from moorline.grammars.rules import Definition, Rules
from moorline.grammars.shared.places import error_ranges


class TreeDeclaration:
    def __init__(self, rules: Rules, definition: Definition, source: bytes) -> None:
        self._rules = rules
        self.definition = definition
        self.extent = extent(rules, definition, source)
        parts = self.extent.parts
        self.start_byte = parts[0].start_byte
        self.end_byte = parts[0].end_byte if len(parts) == 1 else max(part.end_byte for part in parts)
        # The same text can be another kind of node, as when Go's `const (` becomes `var (`.
        self.kind = parts[-1].kind_id

    @property
    def has_error(self) -> bool:
        return any(part.has_error for part in self.extent.parts)

    def write(self, form: Writer) -> None:
        form.extent(self.extent)

    def write_context(self, form: Writer) -> None:
        if self._rules.context:
            self._rules.context(self.definition, form)


class TreeReader:
    def __init__(self, language: str, source: bytes) -> None:
        self._language = language
        self._source = source
        self.root = parse(language, source).root_node
        self._declarations: dict[SymbolPath, list[TreeDeclaration]] = {}

    @cached_property
    def definitions(self) -> dict[SymbolPath, list[Definition]]:
        return outline(self._language, self.root, self._source)

    @cached_property
    def symbols(self) -> dict[SymbolPath, Role]:
        return {path: definitions[0].role for path, definitions in self.definitions.items()}

    @cached_property
    def errors(self) -> list[tuple[int, int]]:
        return error_ranges(self.root)

    def declarations(self, path: SymbolPath) -> list[TreeDeclaration]:
        if path not in self._declarations:
            rules = load.rules(self._language)
            self._declarations[path] = [TreeDeclaration(rules, found, self._source) for found in self.definitions[path]]
        return self._declarations[path]

    def write(self, form: Writer) -> None:
        form.whole(self.root)
