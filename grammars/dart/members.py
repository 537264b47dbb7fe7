"""Dart's symbols. The grammar gives a member no node of its own, only a run of siblings, so no query can find one."""

from collections.abc import Iterator
from itertools import takewhile

from tree_sitter import Node

from moorline.grammars.rules import Definition, Extent, Role

_COMMENTS = ("comment", "documentation_comment")
_TYPES = frozenset(
    ("class_definition", "enum_declaration", "mixin_declaration", "extension_declaration", "extension_type_declaration")
)
_BODIES = frozenset(("class_body", "enum_body", "extension_body"))
_HOLDERS = frozenset(
    ("declaration", "method_signature", "static_final_declaration_list", "initialized_identifier_list", "ERROR")
)
_CONTAINERS = _TYPES | _BODIES | _HOLDERS | {"identifier_list"}
_VALUES = frozenset(("static_final_declaration", "initialized_identifier", "enum_constant"))
# What ends a member.
_ENDS = frozenset(
    (";", "{", "function_body", "type_alias", "import_or_export", "library_name", "part_directive", "part_of_directive")
) | {"script_tag", *_TYPES}


def outline(_: list[Definition], root: Node, source: bytes) -> Iterator[Definition]:
    pending = [root]
    while pending:
        for node in pending.pop().named_children:
            if node.type in _CONTAINERS:
                pending.append(node)
            if definition := _definition(node, source):
                yield definition


def _definition(node: Node, source: bytes) -> Definition | None:
    def named(parts: list[Node], role: Role) -> Definition:
        name = b"".join(source[part.start_byte : part.end_byte] for part in parts)
        return Definition((name.decode(),), node, role, node.byte_range)

    if node.type == "identifier":
        return named([node], Role.VALUE) if node.parent and node.parent.type == "identifier_list" else None
    if not _declares(node.type):
        return None
    definition = named(_name(node), Role.VALUE if node.type in _VALUES else Role.SYMBOL)
    if definition.name[0]:
        return definition
    # An extension without a name lends its members that of the class that it is on.
    extended = node.child_by_field_name("class")
    return named([extended], Role.SCOPE) if extended else None


def _declares(kind: str) -> bool:
    is_signature = kind.endswith("_signature") and kind not in _HOLDERS
    return is_signature or kind in _VALUES or kind in _TYPES or kind == "type_alias"


def _name(node: Node) -> list[Node]:
    children = [child for child in node.children if child.type not in _COMMENTS]
    kinds = [child.type for child in children]
    if "mixin_application_class" in kinds:
        return _name(children[kinds.index("mixin_application_class")])
    if node.type == "operator_signature" and "operator" in kinds:
        return [child for child in children[kinds.index("operator") :] if child.type != "formal_parameter_list"]
    names = _identifiers(children, "type_identifier" if node.type == "type_alias" else "identifier")
    return names[:1] if node.type in _VALUES else names[-1:]


def _identifiers(children: list[Node], kind: str) -> list[Node]:
    """Up to a value, a type that is aliased, or a constructor that is redirected to."""
    head = takewhile(lambda child: child.type not in ("=", "formal_parameter_list"), children)
    return [child for child in head if child.type == kind]


def extent(definition: Definition, found: Extent, source: bytes) -> Extent:
    node = definition.node
    if node.type == "enum_constant":
        return found
    holder = node.parent
    others = [child for child in holder.children if child != node] if holder and holder.type.endswith("_list") else []
    return Extent([part for part in _member_round(_outermost(node)) if part.type not in _COMMENTS], others)


def _outermost(node: Node) -> Node:
    while (parent := node.parent) and not parent.is_error and parent.type in (*_HOLDERS, "identifier_list"):
        node = parent
    return node


def _member_round(node: Node) -> list[Node]:
    """The siblings from the end of the member before to the end of this one."""
    parts = [node]
    while (before := parts[0].prev_sibling) and before.type not in _ENDS:
        parts.insert(0, before)
    while parts[-1].type not in _ENDS and (after := parts[-1].next_sibling) and after.type != "}":
        parts.append(after)
    return parts
