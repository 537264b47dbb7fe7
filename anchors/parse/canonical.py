"""The canonical form of syntax: a flat list of tokens, with nesting marked, less what the rules call insignificant."""

from bisect import bisect_right
from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache

from tree_sitter import Node, Parser, Tree

from moorline.anchors.span import digest
from moorline.grammars import load
from moorline.grammars.reader import Place
from moorline.grammars.rules import Extent, Form, Rewrite, Rules
from moorline.grammars.shared.places import line_starts

# Source text holds no NUL (such a file is binary), so joining tokens with one is unambiguous.
SEPARATOR = b"\0"
OPEN = b"\1"
CLOSE = b"\2"
_ESCAPED = b"\3"
_SEPARATOR_BYTE = 0
_ERROR_ID = 0xFFFF
_OPENERS = frozenset("([{<")
_CLOSERS = frozenset(")]}>")
_QUOTES = frozenset("'\"`")


def parse(language: str, source: bytes) -> Tree:
    rules, parser = load.rules(language), Parser(load.grammar(language))
    tree = rules.parse(parser, rules.prepare(source))
    if rules.repair and tree.root_node.has_error and (repaired := rules.repair(source)) != source:
        second = rules.parse(parser, rules.prepare(repaired))
        return tree if second.root_node.has_error else second
    return tree


class Writer:
    """The `Form` that language rules write to."""

    def __init__(self, language: str, source: bytes) -> None:
        self.source = source
        self._language = language
        self.tokens: list[bytes] = []
        self._rules = load.rules(language)
        self._handlers = _handlers(language)
        self._labels = _labels(language)
        self._skeletal = _skeletal(language)
        self._omit: set[int] = set()
        self._digests: dict[int, bytes] = {}

    def text(self, node: Node) -> bytes:
        return self.source[node.start_byte : node.end_byte]

    def significant(self, node: Node) -> list[Node]:
        comments, ignored = self._rules.comments, self._rules.ignored
        return [
            child
            for child in node.children
            if not ((child.type in comments and child.is_named) or (child.is_extra and child.type in ignored))
        ]

    def token(self, value: bytes, origin: Place | None = None) -> None:
        self.tokens.append(_ESCAPED + value.hex().encode() if _SEPARATOR_BYTE in value else value)

    def open(self, label: str) -> None:
        self.tokens.append(OPEN + label.encode())

    def close(self) -> None:
        self.tokens.append(CLOSE)

    def within(self, origin: Place) -> AbstractContextManager[None]:
        return nullcontext()

    def node(self, node: Node) -> None:
        if self._omit and node.id in self._omit:
            return
        kind = node.kind_id
        if handler := self._handlers[kind]:
            handler(node, self)
        elif node.child_count:
            self.tokens.append(self._labels[kind])
            self._walk(node, self._omit)
            self.tokens.append(CLOSE)
        elif text := self.source[node.start_byte : node.end_byte]:
            self.tokens.append(text)

    def branch(self, node: Node, omit: Collection[Node] = (), *, spaced: bool = False) -> None:
        self.tokens.append(self._labels[node.kind_id])
        if omit or spaced:
            self.children(node, omit, spaced=spaced)
        else:
            self._walk(node, self._omit)
        self.tokens.append(CLOSE)

    def children(self, node: Node, omit: Collection[Node] = (), *, spaced: bool = False) -> None:
        skipped = self._omit.union([child.id for child in omit]) if omit else self._omit
        if spaced:
            self._step(node, skipped, spaced)
        else:
            self._walk(node, skipped)

    def _step(self, node: Node, skipped: set[int], spaced: bool) -> None:
        if node.kind_id in self._skeletal:
            for child in node.named_children:
                if child.id not in skipped:
                    self.node(child)
            return
        at, stop = node.byte_range
        for child in node.children:
            start, end = child.byte_range
            self._gap(self.source[at:start], spaced)
            at = end
            if child.id not in skipped:
                self.node(child)
        self._gap(self.source[at:stop], spaced)

    def _walk(self, node: Node, skipped: set[int]) -> None:
        """`_step` with `node` written out in place, which halves the cost of a fingerprint."""
        source, tokens, handlers = self.source, self.tokens, self._handlers
        has_gaps = node.kind_id not in self._skeletal
        at, stop = node.byte_range if has_gaps else (0, 0)
        for child in node.children if has_gaps else node.named_children:
            if has_gaps:
                if (start := child.start_byte) > at and not source[at:start].isspace():
                    self._gap(source[at:start], False)
                at = child.end_byte
            if skipped and child.id in skipped:
                continue
            kind = child.kind_id
            if handler := handlers[kind]:
                handler(child, self)
            elif child.child_count:
                tokens.append(self._labels[kind])
                self._walk(child, self._omit)
                tokens.append(CLOSE)
            elif text := source[child.start_byte : child.end_byte]:
                tokens.append(text)
        if stop > at:
            self._gap(source[at:stop], False)

    def embed(self, node: Node, language: str) -> None:
        assert language in self._rules.embeds, f"{self._language} must list {language} in its embeds"
        text = self.text(node)
        inner, read = Writer(language, text), load.rules(language).reader
        if read:
            read(text).write(inner)
        elif (root := parse(language, text).root_node).has_error:
            inner.token(text)
        else:
            inner.whole(root)
        self.tokens += inner.tokens

    def fragment(self, code: bytes, select: Callable[[Node], Node | None]) -> bool:
        root = parse(self._language, code).root_node
        node = None if root.has_error else select(root)
        if node is not None:
            inner = Writer(self._language, code)
            inner.node(node)
            self.tokens += inner.tokens
        return node is not None

    def digest(self, node: Node) -> bytes:
        if node.id not in self._digests:
            inner = Writer(self._language, self.source)
            inner._digests = self._digests
            inner.node(node)
            self._digests[node.id] = digest(SEPARATOR.join(inner.tokens)).encode()
        return self._digests[node.id]

    def whole(self, root: Node) -> None:
        self._gap(self.source[: root.start_byte], False)
        self.node(root)
        self._gap(self.source[root.end_byte :], False)
        self._note_errors((root,))

    def extent(self, extent: Extent) -> None:
        self._omit = {node.id for node in extent.omit}
        for part in extent.parts:
            self.node(part)
        self._note_errors(extent.parts)

    def _note_errors(self, parts: Collection[Node]) -> None:
        if self._rules.errors_matter and any(part.has_error for part in parts):
            self.tokens += (self._labels[_ERROR_ID], CLOSE)

    def _gap(self, text: bytes, spaced: bool) -> None:
        if not spaced:
            if text.isspace():
                return
            text = self._rules.gap(text) if self._rules.gap and text else text
        if text:
            self.tokens.append(text)


class Tracer(Writer):
    """Also notes the first and last line, counted from 1, that each token comes from."""

    def __init__(self, language: str, source: bytes) -> None:
        super().__init__(language, source)
        self.lines: list[tuple[int, int]] = []
        self._owners: list[tuple[int, int]] = []
        self._starts = line_starts(source)
        self._plain = Writer(language, source)
        self._plain.tokens = self.tokens

    def node(self, node: Node) -> None:
        if len(self.lines) < len(self.tokens):
            self._attribute()
        lines = self._lines_of(node)
        if lines[0] == lines[1]:
            # Nothing within one line needs tracing, and most nodes are.
            self._plain._omit = self._omit
            self._plain.node(node)
            self.lines += [lines] * (len(self.tokens) - len(self.lines))
        else:
            self._owners.append(lines)
            super().node(node)
            self._leave()

    @contextmanager
    def within(self, origin: Place) -> Iterator[None]:
        self._enter(origin)
        yield
        self._leave()

    def _enter(self, origin: Place) -> None:
        self._attribute()
        self._owners.append(self._lines_of(origin))

    def _leave(self) -> None:
        self._attribute()
        self._owners.pop()

    def token(self, value: bytes, origin: Place | None = None) -> None:
        self._attribute()
        super().token(value)
        if origin is not None:
            self.lines.append(self._lines_of(origin))

    def _lines_of(self, place: Place) -> tuple[int, int]:
        """A place that ends with a line break does not reach the next line."""
        start = place.start_byte
        return bisect_right(self._starts, start), bisect_right(self._starts, max(start, place.end_byte - 1))

    def _walk(self, node: Node, skipped: set[int]) -> None:
        self._step(node, skipped, False)

    def traced(self) -> list[tuple[bytes, int, int]]:
        return [(token, *lines) for token, lines in zip(*self.located(), strict=True)]

    def located(self) -> tuple[list[bytes], list[tuple[int, int]]]:
        self._attribute()
        return self.tokens, self.lines

    def _attribute(self) -> None:
        # A token written between nodes goes with the one before it.
        first, last = (self._owners or self.lines or [(1, 1)])[-1]
        for token in self.tokens[len(self.lines) :]:
            mark = token[:1]
            self.lines.append((first, first) if mark == OPEN else (last, last) if mark == CLOSE else (first, last))


def show(tokens: list[bytes]) -> str:
    """The form as an indented outline, for people."""
    lines, depth = [], 0
    for token in tokens:
        if token == CLOSE:
            depth -= 1
        elif token[:1] == OPEN:
            lines.append("  " * depth + token[1:].decode("utf-8", "replace"))
            depth += 1
        else:
            lines.append("  " * depth + repr(token.decode("utf-8", "replace")))
    return "\n".join(lines)


@cache
def _labels(language: str) -> dict[int, bytes]:
    if load.rules(language).reader:
        return {}
    grammar = load.grammar(language)
    labels = {kind: OPEN + (grammar.node_kind_for_id(kind) or "").encode() for kind in range(grammar.node_kind_count)}
    return labels | {_ERROR_ID: OPEN + b"ERROR"}


@cache
def _handlers(language: str) -> dict[int, Rewrite | None]:
    if load.rules(language).reader:
        return {}
    grammar, by_type = load.grammar(language), _compile(load.rules(language))
    return {
        kind: by_type.get(label[1:].decode()) if kind == _ERROR_ID or grammar.node_kind_is_named(kind) else None
        for kind, label in _labels(language).items()
    }


@cache
def _skeletal(language: str) -> frozenset[int]:
    wanted = load.rules(language).skeletal
    return frozenset(kind for kind, label in _labels(language).items() if label[1:].decode() in wanted)


def _compile(rules: Rules) -> dict[str, Rewrite]:
    def comment(node: Node, form: Form) -> None:
        if rules.directives and rules.directives.match(text := form.text(node)):
            form.token(text.rstrip())

    def literal(node: Node, form: Form) -> None:
        form.token(rules.literals[node.type](form.text(node)))

    def error(node: Node, form: Form) -> None:
        # A stray quote means that the text of a string may have been read as code.
        loose = not rules.layout_matters and not any(child.type[-1:] in _QUOTES for child in node.children)
        form.branch(node, spaced=not loose)

    handlers: dict[str, Rewrite] = {"ERROR": error}
    for kind in {*rules.optional, *rules.trailing, *rules.flattened}:
        handlers[kind] = _pruning(rules.optional.get(kind, ()), rules.trailing.get(kind, ()), kind in rules.flattened)
    handlers |= dict.fromkeys(rules.comments, comment)
    handlers |= dict.fromkeys(rules.ignored, lambda node, form: None)
    handlers |= dict.fromkeys(rules.verbatim, lambda node, form: form.token(form.text(node)))
    handlers |= dict.fromkeys(rules.spaced, lambda node, form: form.branch(node, spaced=True))
    handlers |= dict.fromkeys(rules.literals, literal)
    handlers |= dict.fromkeys(rules.groups, _ungroup)
    return handlers | dict(rules.rewrite)


def _ungroup(node: Node, form: Form) -> None:
    inside = form.significant(node)
    if len(inside) == 3 and not inside[0].is_named and not inside[2].is_named and not inside[2].is_missing:
        form.children(node, (inside[0], inside[2]))
    else:
        form.branch(node)


def _pruning(optional: Collection[str], trailing: Collection[str], flattened: bool) -> Rewrite:
    def write(node: Node, form: Form) -> None:
        omit = [child for child in node.children if child.type in optional] if optional else []
        if trailing:
            omit += _trailing(form.significant(node), trailing)
        (form.children if flattened else form.branch)(node, omit)

    return write


def _trailing(children: list[Node], tokens: Collection[str]) -> list[Node]:
    if children and children[-1].type in _CLOSERS:
        children = children[:-1]
    if len(children) < 2 or children[-1].type not in tokens:
        return []
    # After an opening bracket or another separator it makes a hole, as in JavaScript's [1,,].
    before = children[-2].type
    return [] if before in tokens or before in _OPENERS else [children[-1]]
