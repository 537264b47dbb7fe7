"""Turns the query's candidates into definitions: names them, and tells constants and members from locals."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from tree_sitter import Node

from moorline.grammars.rules import Definition, Role
from moorline.grammars.shared.ecmascript import names
from moorline.grammars.shared.ecmascript.expressions import bare
from moorline.grammars.shared.ecmascript.names import Name

# Holds what is defined in a callback or a block that no definition contains, apart from the file's own names.
_ANONYMOUS = ("(anonymous)",)
_CALLABLES = frozenset(
    ("function_declaration", "generator_function_declaration", "method_definition", "function_signature")
) | {"method_signature", "abstract_method_signature"}
_MODULE_LEVEL = frozenset(("program", "export_statement", "ambient_declaration", "ERROR"))
_MEMBERS = frozenset(("pair", "method_definition", "method_signature", "public_field_definition"))
_NAMESPACES = frozenset(("internal_module", "module", "ambient_declaration"))
_PARAMETER_MODIFIERS = frozenset(("accessibility_modifier", "override_modifier", "readonly"))
_RUN_IN_PLACE = re.compile(
    r"statement_block|(?:if|try|expression)_statement|(?:else|catch|finally)_clause|switch_\w+"
    r"|(?:parenthesized|sequence|assignment)_expression"
)
_REQUIRE = re.compile(rb"require\s*\(")


class Repeated(Definition):
    """A later one of several definitions of a path whose order matters, such as overloads."""

    rank = 0


class _Implied(Definition):
    """A field as a constructor sets it."""


class _Place(NamedTuple):
    end: int
    path: Name
    local: bool
    # The nearest definition or function round this place.
    owner: Node | None


_Found = Iterator[Definition]
_Paths = list[tuple[Name, Definition]]


def definitions(candidates: list[Definition], root: Node, source: bytes) -> list[Definition]:
    found = _read(candidates, source)
    # A constructor that binds a method, or calls a setter, does not define it.
    methods = {path for path, each in found if each.node.type == "method_definition"}
    found = [(path, each) for path, each in found if not (isinstance(each, _Implied) and path in methods)]
    taken = {path for path, _ in found}
    # Past the end of the file nothing contains a second name, so it can be given in full.
    outside = (len(source) + 1, len(source) + 1)
    found += [
        (alias, each._replace(name=alias, scope=outside))
        for path, each in found
        if (alias := names.alias(path)) and alias not in taken and each.role is not Role.SCOPE
    ]
    return list(_ranked(found))


def _ranked(found: _Paths) -> _Found:
    counts: Counter[Name] = Counter()
    for path, definition in found:
        if definition.role is not Role.SCOPE:
            if counts[path] and not _is_accessor(definition.node):
                definition = Repeated(*definition)
                definition.rank = counts[path]
            counts[path] += 1
        yield definition


def _read(candidates: list[Definition], source: bytes) -> _Paths:
    found: _Paths = []
    places = [_Place(len(source) + 2, (), False, None)]
    for candidate in sorted(candidates, key=lambda each: (each.scope[0], -each.scope[1])):
        while places[-1].end <= candidate.scope[0]:
            places.pop()
        place = places[-1]
        if place.owner and place.owner.type == "decorator":
            continue
        path, defined = _defined(candidate, place, source)
        found += defined
        if inner := _place_within(candidate, place, path, defined):
            places.append(inner)
    return found


def _defined(candidate: Definition, place: _Place, source: bytes) -> tuple[Name, _Paths]:
    """The path of whatever lies within a candidate, and all that the candidate defines."""
    node, path = candidate.node, place.path
    found: _Paths = []
    for definition in _READERS.get(node.type, _member)(candidate, place, source):
        if place.owner and not place.path:
            definition = definition._replace(name=_ANONYMOUS + definition.name)
        if definition.scope == candidate.scope:
            path = place.path + definition.name
        found.append((place.path + definition.name, definition))
    if path[-1:] == ("constructor",) and node.type == "method_definition":
        # Of definitions with one scope, the last holds what is inside it.
        found[-1:-1] = [(place.path + field.name, _Implied(*field)) for field in _constructor_fields(node, source)]
    return path, found


def _place_within(candidate: Definition, place: _Place, path: Name, defined: _Paths) -> _Place | None:
    node = candidate.node
    if node.type in _CALLABLES or candidate.role is Role.SCOPE:
        is_local = node.type != "class" and (place.local or not _is_factory(node))
    elif path != place.path:
        # A local variable's members are local too. Those of a local class or type are not.
        is_local = defined[-1][1].role is Role.SCOPE
    else:
        return None
    return _Place(node.end_byte, path, is_local, node)


def _is_factory(node: Node) -> bool:
    """As in `create((set) => ({ count: 0 }))`, where the object's members are the store's."""
    return node.type == "arrow_function" and bare(node.children[-1]).type == "object"


def _is_accessor(node: Node) -> bool:
    return node.type in _CALLABLES and any(child.type in ("get", "set") for child in node.children)


def _valued(candidate: Definition, name: Name, field: str, local: bool, source: bytes) -> Definition:
    """A local that is not a function only lends its name to any functions within it."""
    function = names.is_function(candidate.node.child_by_field_name(field), source)
    return candidate._replace(name=name, role=Role.SYMBOL if function else Role.SCOPE if local else Role.VALUE)


def _member(candidate: Definition, place: _Place, source: bytes) -> _Found:
    if candidate.role is Role.SCOPE:
        return
    node = candidate.node
    key = node.child_by_field_name("key") or node.child_by_field_name("name") or node
    written = candidate.name[0] if candidate.name else names.text(key, source)
    name = tuple("".join(written.split()).split(".")) if key.type == "nested_identifier" else names.key(written)
    if place.owner is None and node.type in _MEMBERS:
        name = _ANONYMOUS + name
    if candidate.role is Role.VALUE:
        yield _valued(candidate, name, "value", place.local or not place.path, source)
    elif not (place.local and node.type == "method_signature"):
        yield candidate._replace(name=name)


def _declarator(candidate: Definition, place: _Place, source: bytes) -> _Found:
    node = candidate.node
    pattern, statement = node.child_by_field_name("name") or node, node.parent
    local = place.local or statement is None or not _is_module_level(statement)
    if pattern.type == "identifier":
        name = (names.text(pattern, source),)
        yield _valued(candidate._replace(shared=statement), name, "value", local, source)
    elif not local and not _REQUIRE.match(source, node.children[-1].start_byte):
        for each in names.bound(pattern):
            yield Definition((names.text(each, source),), each, Role.VALUE, each.byte_range, statement)


def _is_module_level(statement: Node) -> bool:
    parent = statement.parent
    if parent is None or parent.type in _MODULE_LEVEL:
        return True
    # `var` is not bound by a block.
    if statement.type == "variable_declaration":
        return parent.type != "for_statement"
    return parent.type == "statement_block" and (owner := parent.parent) is not None and owner.type in _NAMESPACES


def _assignment(candidate: Definition, place: _Place, source: bytes) -> _Found:
    node, left = candidate.node, candidate.node.children[0]
    if left.type == "identifier" and place.owner is None and (variable := names.text(left, source)) != "exports":
        # The empty scope keeps `b.c` in `a = b.c = 1` a name of its own.
        rebinding = candidate._replace(scope=(node.start_byte, node.start_byte))
        yield _valued(rebinding, (variable,), "right", False, source)
    name = names.target(left, source)
    if not name or (place.owner and place.owner.type in ("variable_declarator", "assignment_expression")):
        return
    exported = name[:2] == names.EXPORTS or "prototype" in name
    if name[0] != "this":
        yield _valued(candidate, name, "right", place.local and not exported, source)
    elif place.owner and place.owner.type != "method_definition":
        yield _valued(candidate, name[1:], "right", True, source)


def _export(candidate: Definition, place: _Place, source: bytes) -> _Found:
    node = candidate.node
    if node.child_by_field_name("declaration"):
        return
    kinds = {child.type: child for child in node.children}
    if "default" in kinds or "=" in kinds:
        yield _valued(candidate, names.DEFAULT, "value", False, source)
    elif namespace := kinds.get("namespace_export"):
        yield candidate._replace(name=("export", *names.key(names.text(namespace.children[-1], source))))
    elif clause := kinds.get("export_clause"):
        # Under a name of their own, so that an export list never stands in for the definition that it names.
        for each in clause.named_children:
            if each.type == "export_specifier" and ("from" in kinds or each.child_by_field_name("alias")):
                name = ("export", *names.key(names.text(each.children[-1], source)))
                yield Definition(name, each, Role.SYMBOL, each.byte_range)


def _function_value(candidate: Definition, place: _Place, source: bytes) -> _Found:
    """Its own name is the only one that it has when it is exported whole or passed as a callback."""
    name = candidate.node.child_by_field_name("name")
    if name and (place.owner is None or place.local or place.path in (names.DEFAULT, names.EXPORTS)):
        written = names.text(name, source)
        if place.owner is None:
            yield candidate._replace(name=(*_ANONYMOUS, written), role=Role.SYMBOL)
        elif place.path[-1:] != (written,):
            yield candidate._replace(name=(written,), role=Role.SYMBOL)


def _constructor_fields(constructor: Node, source: bytes) -> _Found:
    """Parameter properties and `this.name = ...`. They share the constructor's scope, which makes them its siblings."""
    body, parameters = constructor.child_by_field_name("body"), constructor.child_by_field_name("parameters")
    if body is None or parameters is None:
        return
    scope = constructor.byte_range
    for parameter in parameters.named_children:
        pattern = parameter.child_by_field_name("pattern")
        if pattern and any(child.type in _PARAMETER_MODIFIERS for child in parameter.children):
            yield Definition((names.text(pattern, source),), parameter, Role.VALUE, scope)
    pending = [body]
    while pending:
        node = pending.pop()
        name = names.target(node.children[0], source) if node.type == "assignment_expression" else ()
        if len(name) == 2 and name[0] == "this":
            yield _valued(Definition((), node, Role.VALUE, scope), name[1:], "right", False, source)
        pending += (child for child in reversed(node.named_children) if _RUN_IN_PLACE.fullmatch(child.type))


_READERS: dict[str, Callable[[Definition, _Place, bytes], _Found]] = {
    "variable_declarator": _declarator,
    **dict.fromkeys(("assignment_expression", "augmented_assignment_expression"), _assignment),
    "export_statement": _export,
    **dict.fromkeys(("function_expression", "generator_function", "class"), _function_value),
}
