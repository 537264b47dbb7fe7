"""The paths that JavaScript's declarations, keys and assignments give to what they define."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from moorline.grammars.shared.ecmascript.expressions import bare

Name = tuple[str, ...]

EXPORTS = ("module", "exports")
DEFAULT = ("default",)
FUNCTION_VALUES = frozenset(("arrow_function", "function_expression", "generator_function", "class"))
_CASTS = frozenset(("as_expression", "satisfies_expression"))
_WRAPS_FUNCTION = re.compile(rb"(?:\w+\.)?(?:useCallback|memo|forwardRef|observer|debounce|throttle)")
_CHAIN = re.compile(r"[\w$#]+(?:\.[\w$#]+)*")
_BOUND_FIELDS = {"pair_pattern": "value", "assignment_pattern": "left", "object_assignment_pattern": "left"}


def text(node: Node, source: bytes) -> str:
    return source[node.start_byte : node.end_byte].decode()


def key(written: str) -> Name:
    if written[:1] in ("'", '"'):
        return (written[1:-1],)
    return ("".join(written.split()).replace("'", '"'),) if written[:1] == "[" else (written,)


def target(left: Node, source: bytes) -> Name:
    """What `a.b = ...` or `a["b"] = ...` defines. Empty if that is computed."""
    last: Name = ()
    if left.type == "subscript_expression":
        index = left.child_by_field_name("index")
        if index is None or index.type != "string":
            return ()
        left, last = left.children[0], key(text(index, source))
    elif left.type != "member_expression":
        return ()
    chain = "".join(text(left, source).split())
    if not _CHAIN.fullmatch(chain):
        return ()
    name = (*chain.split("."), *last)
    return ("module", *name) if name[0] == "exports" else name


def alias(path: Name) -> Name:
    """The other way that people write a path: `A.b` for `A.#b` and for `A.prototype.b`."""
    if path[-1].startswith("#"):
        return (*path[:-1], path[-1][1:])
    # As one segment it does not make a bare `b` ambiguous.
    return (*path[:-3], f"{path[-3]}.{path[-1]}") if len(path) > 2 and path[-2] == "prototype" else ()


def bound(pattern: Node) -> Iterator[Node]:
    """The identifiers that a destructuring pattern declares."""
    if pattern.type in ("identifier", "shorthand_property_identifier_pattern"):
        yield pattern
    elif field := _BOUND_FIELDS.get(pattern.type):
        if inner := pattern.child_by_field_name(field):
            yield from bound(inner)
    elif pattern.type in ("object_pattern", "array_pattern", "rest_pattern"):
        for child in pattern.named_children:
            yield from bound(child)


def is_function(value: Node | None, source: bytes) -> bool:
    while value is not None:
        value = bare(value)
        if value.type in _CASTS:
            value = value.children[0]
        elif value.type == "assignment_expression":
            value = value.child_by_field_name("right")
        elif value.type == "call_expression":
            return bool(_WRAPS_FUNCTION.fullmatch(source, *value.children[0].byte_range))
        else:
            return value.type in FUNCTION_VALUES
    return False
