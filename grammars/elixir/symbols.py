"""Elixir's definitions, and the attributes that belong to them."""

import re
from collections.abc import Iterable, Iterator

from tree_sitter import Node

from moorline.grammars.rules import Definition, Extent, Role

_ATTRIBUTE = re.compile(rb"@(\w+)")
_DECLARING = (b"type", b"typep", b"opaque", b"callback", b"macrocallback")
# These speak of the next definition.
_DECORATING = (b"impl", b"deprecated", b"decorate", b"tag", b"dialyzer")
_PASSED_OVER = (b"doc", b"typedoc", b"spec")
_UNNAMED = (*_DECORATING, b"doc", b"typedoc", b"moduledoc")
_MODULES = (b"defmodule", b"defprotocol", b"defimpl")


def outline(found: list[Definition], root: Node, source: bytes) -> Iterator[Definition]:
    calls = [named for call in found if call.node.type == "call" for named in _called(call)]
    functions = [call for call in calls if call.role is Role.SYMBOL]
    fields = [call for call in calls if call.role is Role.VALUE]
    yield from functions
    yield from _beside(functions, fields, _attributes(found, source))


def _beside(
    functions: list[Definition], fields: list[Definition], attributes: Iterable[tuple[bytes, Definition]]
) -> Iterator[Definition]:
    """A `@spec` is part of its function. Anything else with a function's name gets an `@` before it."""
    taken = {(function.node.parent, function.name) for function in functions}
    others = list(fields)
    for attribute, definition in attributes:
        if attribute != b"spec":
            others.append(definition)
        elif (definition.node.parent, definition.name) in taken:
            yield definition
    for definition in others:
        module = (definition.shared or definition.node).parent
        is_taken = (module, definition.name) in taken
        yield definition._replace(name=("@" + definition.name[0],)) if is_taken else definition


def _attributes(found: list[Definition], source: bytes) -> Iterator[tuple[bytes, Definition]]:
    """Each attribute that defines a name: its own, or for one like `@type` that of its argument."""
    for definition in found:
        attribute, call = _attribute(definition.node, source), definition.node.children[-1]
        if attribute is None or attribute in _UNNAMED or call.type != "call" or not _is_statement(definition.node):
            continue
        if attribute not in (*_DECLARING, b"spec"):
            yield attribute, definition._replace(name=(attribute.decode(),), role=Role.VALUE)
        elif name := _head(_argument(call)):
            yield attribute, definition._replace(name=(name,), role=Role.SYMBOL)


def extent(definition: Definition, found: Extent, source: bytes) -> Extent:
    if definition.shared is not None:
        return Extent([definition.node])
    decorators = []
    before = definition.node.prev_named_sibling if definition.node.type == "call" else None
    while before is not None:
        attribute = _attribute(before, source)
        if attribute in _DECORATING or _is_component_attribute(before):
            decorators.append(before)
        elif attribute not in _PASSED_OVER and before.type != "comment":
            break
        before = before.prev_named_sibling
    return Extent([*reversed(decorators), definition.node])


def _is_statement(node: Node) -> bool:
    return node.parent is not None and node.parent.type in ("do_block", "else_block")


def _is_component_attribute(node: Node) -> bool:
    """Phoenix declares a function component's inputs on the lines above it."""
    return node.type == "call" and node.children[0].text in (b"attr", b"slot")


def _attribute(node: Node, source: bytes) -> bytes | None:
    found = _ATTRIBUTE.match(source, node.start_byte) if node.type == "unary_operator" else None
    return found[1] if found else None


def _called(definition: Definition) -> Iterator[Definition]:
    node = definition.node
    keyword, first = node.children[0].text, _argument(node)
    if first is None:
        return
    if keyword in _MODULES:
        yield definition._replace(name=(*_text(first).split("."), *_implemented_for(first)))
    elif keyword in (b"defstruct", b"defexception"):
        yield from _fields(first, node)
    elif keyword in (b"test", b"describe"):
        if first.type == "string":
            yield definition._replace(name=(_text(first)[1:-1],))
    elif name := _head(first):
        yield definition._replace(name=(name,))


def _implemented_for(protocol: Node) -> list[str]:
    options = protocol.next_named_sibling
    for pair in options.named_children if options else ():
        if pair.type == "pair" and _text(pair.children[0]).strip() == "for:":
            target = pair.children[-1]
            return (
                _text(target).split(".") if target.type == "alias" else [" ".join(re.findall(r"[\w.]+", _text(target)))]
            )
    return []


def _fields(node: Node, statement: Node) -> Iterator[Definition]:
    if node.type in ("list", "keywords"):
        for child in node.named_children:
            yield from _fields(child, statement)
    elif node.type in ("atom", "pair"):
        name = _text(node.children[0] if node.type == "pair" else node).strip().strip(':"')
        yield Definition((name,), node, Role.VALUE, node.byte_range, statement)


def _argument(call: Node) -> Node | None:
    arguments = next((child for child in call.children if child.type == "arguments"), None)
    return next((each for each in arguments.named_children if each.type != "comment"), None) if arguments else None


def _head(node: Node | None) -> str:
    """The name in `name(a) when guard`, `name :: type` or `a + b`."""
    while node is not None and node.type == "binary_operator":
        operator = node.child_by_field_name("operator")
        if operator is not None and operator.type not in ("when", "::"):
            return _text(operator)
        node = node.child_by_field_name("left")
    if node is not None and node.type == "call":
        node = node.children[0]
    if node is not None and node.type == "unary_operator":
        return _text(node.children[0])
    # A name that is computed is none that a claim could cite.
    return _text(node) if node is not None and node.type == "identifier" and node.text != b"unquote" else ""


def _text(node: Node) -> str:
    return (node.text or b"").decode()
