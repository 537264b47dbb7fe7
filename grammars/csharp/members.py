"""Names that are not one identifier, and what a member means by its position."""

from collections.abc import Iterator

from tree_sitter import Node

from moorline.grammars.rules import Definition, Form
from moorline.grammars.shared.curly import settings

# By node type: the field that holds the name, and the text before it.
_NAMES = {
    "destructor_declaration": ("name", "~"),
    "operator_declaration": ("operator", "operator"),
    "conversion_operator_declaration": ("type", "operator "),
    "indexer_declaration": ("name", "this"),
}


def outline(definitions: list[Definition], root: Node, source: bytes) -> Iterator[Definition]:
    for definition in definitions:
        node = definition.node
        if definition.name:
            yield definition._replace(name=(definition.name[0].removeprefix("@"),))
            continue
        field, prefix = _NAMES.get(node.type, ("name", ""))
        named = node.child_by_field_name(field)
        name = prefix + ("".join(source[named.start_byte : named.end_byte].decode().split()) if named else "")
        if node.type == "file_scoped_namespace_declaration":
            definition = definition._replace(scope=(node.start_byte, root.end_byte))
        yield definition._replace(name=(name,) if prefix else tuple(name.split(".")))


def context(definition: Definition, form: Form) -> None:
    node = definition.node
    settings.conditions(node, form)
    if node.type == "enum_member_declaration" and node.parent:
        settings.implicit_value(node, node.parent, _members, form)
    elif (block := node.parent and node.parent.parent) and block.type == "extension_declaration":
        form.children(block, [child for child in block.children if child.type == "extension_body"])


def _members(body: Node) -> Iterator[tuple[Node, Node | None]]:
    for member in body.named_children:
        if member.type == "enum_member_declaration":
            yield member, member.child_by_field_name("value")
