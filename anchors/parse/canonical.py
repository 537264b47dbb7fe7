"""The canonical form of syntax: a flat list of tokens, with nesting marked, less what the rules call insignificant."""

from collections.abc import Callable, Collection
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import NamedTuple, Self

from tree_sitter import Node, Parser, Tree

from moorline.anchors.span import digest
from moorline.grammars import load
from moorline.grammars.reader import Place, Stretch
from moorline.grammars.rules import Extent, Form, Rewrite, Rules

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
        self._labels, self._handlers, self._skeletal, self._comments, self._ignored = _kinds(language)
        self._omit: set[int] = set()
        self._digests: dict[int, bytes] = {}

    def text(self, node: Node) -> bytes:
        return self.source[node.start_byte : node.end_byte]

    def significant(self, node: Node) -> list[Node]:
        comments, ignored = self._comments, self._ignored
        return [
            child
            for child in node.children
            if (kind := child.kind_id) not in comments and not (kind in ignored and child.is_extra)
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
        inner, read = self._nested(language, text, node), load.rules(language).reader
        if read:
            read(text).write(inner)
        elif (root := parse(language, text).root_node).has_error:
            inner.token(text, Stretch(0, len(text)))
        else:
            inner.whole(root)
        self._adopt(inner)

    def fragment(self, code: bytes, select: Callable[[Node], Node | None], origin: Place) -> bool:
        root = parse(self._language, code).root_node
        node = None if root.has_error else select(root)
        if node is not None:
            inner = self._nested(self._language, code, origin)
            inner.node(node)
            self._adopt(inner)
        return node is not None

    def _nested(self, language: str, code: bytes, origin: Place) -> Self:
        """For code that is parsed apart, and begins on the origin's first line."""
        return type(self)(language, code)

    def _adopt(self, inner: Self) -> None:
        self.tokens += inner.tokens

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


class _Kinds(NamedTuple):
    """A language's rules by the ids of its nodes' kinds, which are quicker to ask a node for than their names."""

    labels: dict[int, bytes]
    handlers: dict[int, Rewrite | None]
    skeletal: frozenset[int]
    comments: frozenset[int]
    ignored: frozenset[int]


@cache
def _kinds(language: str) -> _Kinds:
    rules = load.rules(language)
    if rules.reader:
        return _Kinds({}, {}, frozenset(), frozenset(), frozenset())
    grammar, by_type = load.grammar(language), _compile(rules)
    names = {kind: grammar.node_kind_for_id(kind) or "" for kind in range(grammar.node_kind_count)}
    named = {*filter(grammar.node_kind_is_named, names), _ERROR_ID}
    names[_ERROR_ID] = "ERROR"
    return _Kinds(
        labels={kind: OPEN + name.encode() for kind, name in names.items()},
        handlers={kind: by_type.get(name) if kind in named else None for kind, name in names.items()},
        skeletal=frozenset(kind for kind, name in names.items() if name in rules.skeletal),
        comments=frozenset(kind for kind in named if names[kind] in rules.comments),
        ignored=frozenset(kind for kind, name in names.items() if name in rules.ignored),
    )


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
