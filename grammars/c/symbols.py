"""What a file declares, by full path, as ranges of tokens."""

from itertools import pairwise
from typing import NamedTuple

from moorline.base import limits
from moorline.grammars.c.declarators import Declarator, declarator, looks_like_macro, macro_arguments
from moorline.grammars.c.enumerators import enumerators
from moorline.grammars.c.literals import plain
from moorline.grammars.c.statements import Kind, Record, Statement, statements
from moorline.grammars.c.tokens import Tokens, defined_macro, is_word, undefined_macro

Path = tuple[bytes, ...]
Range = tuple[int, int]
_INITIALISERS = (b"=", b":", b"{")
_DEEPEST = 64


class Symbol(NamedTuple):
    path: Path
    ranges: tuple[Range, ...]
    is_value: bool = False
    # What it means by its position, such as a member's access or an enumerator's implied value.
    setting: bytes = b""
    # Whether it spans the body of a struct, union or class.
    has_layout: bool = False


class Declarations:
    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        self.symbols: list[Symbol] = []
        # Semicolons that end nothing, such as one after a function's body.
        self.idle: set[int] = set()
        self.damaged = tokens.damaged
        self._depth = 0
        self._scope(0, tokens.count, ())
        self._macros()

    def _macros(self) -> None:
        enabled_from = 0
        # How often each macro has been undefined, which puts its definitions in order.
        undefined: dict[bytes, int] = {}
        for at in self.tokens.directives:
            enabled_from = max(enabled_from, self.tokens.disabled.get(at, 0))
            if at < enabled_from:
                continue
            if macro := defined_macro(self.tokens.texts[at]):
                times = undefined.setdefault(macro[0], 0)
                self.symbols.append(Symbol(macro[:1], ((at, at + 1),), not macro[1], b"%d" % times if times else b""))
            elif (name := undefined_macro(self.tokens.texts[at])) in undefined:
                undefined[name] += 1

    def _scope(self, start: int, stop: int, path: Path, access: bytes = b"", within: bytes = b"") -> None:
        """`within` is what the path does not say of the container, such as a specialisation's arguments."""
        if self._depth > _DEEPEST or len(path) >= limits.SYMBOL_DEPTH:
            return
        self._depth += 1
        for statement in statements(self.tokens, start, stop):
            self.damaged |= statement.kind is Kind.UNFINISHED
            if not statement.items:
                self.idle.add(statement.stop - 1)
            elif statement.kind is Kind.ACCESS:
                access = self.tokens.texts[statement.items[0]]
            elif statement.kind is Kind.NAMESPACE:
                self._namespace(statement, path)
            elif statement.kind is Kind.FUNCTION:
                self._function(statement, path, within + access)
            elif statement.kind is not Kind.MACROS:
                self._declaration(statement, path, within + access)
        self._depth -= 1

    def _words(self, items: list[int]) -> list[bytes]:
        return [self.tokens.texts[at] for at in items]

    def _namespace(self, statement: Statement, path: Path) -> None:
        words, within = self._words(statement.items), b""
        if b"namespace" in words:
            keyword = words.index(b"namespace")
            names = [
                words[at]
                for at in range(keyword + 1, len(words) - 1)
                if is_word(words[at]) and words[at + 1] != b"(" and words[at] != b"inline"
                if words[at - 1] in (b"namespace", b"::", b"inline", b"[", b"(")
            ]
            if names:
                path += tuple(names)
                self.symbols.append(Symbol(path, ((statement.start, statement.stop),)))
            else:
                within = b"unnamed namespace"
        body = statement.items[-1]
        self._scope(body + 1, self.tokens.closers.get(body, statement.stop), path, within=within)

    def _function(self, statement: Statement, path: Path, setting: bytes) -> None:
        if len(statement.items) == 1:
            self._old_style_body(statement)
            return
        head = self._head(statement.items)
        found = declarator(self.tokens, head, path[-1] if path else b"")
        name = found.name if found and found.is_function else self._untyped_name(head)
        if name:
            self.symbols.append(Symbol(_joined(path, name), ((statement.start, statement.stop),), setting=setting))

    def _untyped_name(self, head: list[int]) -> Path:
        """`main() {`, or the name given to a macro, as in `TEST(Suite, name) {` and `TEST_CASE("name") {`."""
        words = self._words(head)
        opener = next((at for at in reversed(range(1, len(words))) if words[at] == b"("), 0)
        if not opener or not is_word(words[opener - 1]):
            return ()
        first = self.tokens.texts[head[opener] + 1]
        if len(first) > 2 and first.startswith(b'"'):
            return (first[1:-1],)
        arguments = macro_arguments(self.tokens, head[opener])
        if not looks_like_macro(words[opener - 1]) or not arguments[0]:
            return (words[opener - 1],)
        return tuple(arguments) if len(arguments) == 2 and arguments[1] else (arguments[0],)

    def _old_style_body(self, body: Statement) -> None:
        """In `int f(a, b) int a; int b; {`, what looked like variables are parameters."""
        if self.tokens.texts[body.start - 1] != b";":
            return
        for back in range(1, min(len(self.symbols), 32) + 1):
            symbol = self.symbols[-back]
            if not symbol.is_value:
                self.symbols[-back:] = [symbol._replace(ranges=((symbol.ranges[0][0], body.stop),))]
                return

    def _head(self, items: list[int]) -> list[int]:
        texts = self.tokens.texts
        for place, at in enumerate(items):
            if texts[at] in _INITIALISERS and texts[at - 1] != b"operator":
                return items[:place]
        return items

    def _declaration(self, statement: Statement, path: Path, setting: bytes) -> None:
        record, words = statement.record, self._words(statement.items)
        if b"friend" in words[:3] or (words[0] == b"using" and b"=" not in words):
            return
        stop = statement.stop - (self.tokens.texts[statement.stop - 1] == b";")
        is_type = b"typedef" in words or b"using" in words
        has_layout = record is not None and words[record.keyword] != b"enum"
        declared = self._declarators(statement, stop, path[-1] if path else b"", is_type)
        for found, ranges in declared:
            is_value = not found.is_function and not is_type
            self.symbols.append(Symbol(_joined(path, found.name), ranges, is_value, setting, has_layout))
        if record and declared:
            first, (specifiers, _) = declared[0]
            self._record(statement, record, path, [first.name], specifiers[1], setting)
        elif record:
            self._record(statement, record, path, [], statement.stop, setting)

    def _declarators(
        self, statement: Statement, stop: int, owner: bytes, is_type: bool
    ) -> list[tuple[Declarator, tuple[Range, Range]]]:
        """Each name of `int a, *b`, with the tokens of the specifiers that they share and of its own part."""
        declared = []
        specifiers: Range | None = None
        # What follows a struct's body may be an attribute, such as `__packed`.
        may_be_attribute = statement.record is not None and not is_type
        for begin, end in self._comma_separated(statement):
            items = statement.items[begin:end]
            found = declarator(self.tokens, self._head(items), owner, typed=begin > 0)
            if found is None or (may_be_attribute and found.name[0].startswith(b"__")):
                specifiers = specifiers or (statement.start, items[-1] + 1 if items else stop)
                continue
            own_start = items[0 if specifiers else found.place]
            own_stop = statement.items[end] if end < len(statement.items) else stop
            specifiers = specifiers or (statement.start, own_start)
            declared.append((found, (specifiers, (own_start, own_stop))))
        return declared

    def _comma_separated(self, statement: Statement) -> list[Range]:
        """The parts after any record's body, as places among the items."""
        words = self._words(statement.items)
        first = statement.record.body + 1 if statement.record else 0
        commas = [at for at in range(first, len(words)) if words[at] == b"," and words[at - 1] != b"operator"]
        starts = [first, *(comma + 1 for comma in commas)]
        return list(zip(starts, [*commas, len(words)], strict=True))

    def _record(
        self, statement: Statement, record: Record, path: Path, declared: list[Path], stop: int, setting: bytes
    ) -> None:
        words, body = self._words(statement.items), statement.items[record.body]
        close = self.tokens.closers.get(body, statement.stop)
        owners, is_enum = declared or [()], words[record.keyword] == b"enum"
        if record.name:
            self.symbols.append(
                Symbol(_joined(path, record.name), ((statement.start, stop),), False, setting, not is_enum)
            )
            owners = list(dict.fromkeys([record.name, *(declared if b"typedef" in words else ())]))
        # The members of a nameless union or enum are the container's own.
        is_nameless = owners == [()]
        if is_enum:
            # With both a tag and a typedef to choose from, the bare name would be ambiguous.
            for owner in [*owners, ()] if len(owners) > 1 else owners:
                for start, end, value in enumerators(self.tokens, body + 1, close):
                    name = (*_joined(path, owner), self.tokens.texts[start])
                    self.symbols.append(Symbol(name, ((start, end),), True, setting + value if is_nameless else value))
            return
        access = b"private" if words[record.keyword] == b"class" else b"public"
        within = self._specialisation(statement.items[record.keyword : record.body + 1])
        for owner in owners:
            self._scope(body + 1, close, _joined(path, owner), setting or access if is_nameless else access, within)

    def _specialisation(self, head: list[int]) -> bytes:
        """The `<T *>` of `struct Traits<T *> : Base<T> {`."""
        for at, following in pairwise(head):
            if self.tokens.texts[at] == b":":
                break
            if self.tokens.texts[at] == b"<":
                return b" ".join(plain(self.tokens.texts[at:following]))
        return b""


def _joined(path: Path, name: Path) -> Path:
    """Within `namespace geo`, `geo::area` is `area`."""
    if len(name) > 1 and name[0] in path and name[1].lstrip(b"~") != name[0]:
        return path[: path.index(name[0])] + name
    return path + name
