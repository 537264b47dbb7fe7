"""The names that assignments bind, and the part of a shared assignment that belongs to each."""

from collections.abc import Iterator

from tree_sitter import Node

from moorline.grammars.python.expressions import TUPLES, members
from moorline.grammars.rules import Definition, Extent, Role

_UNPACKING = (*TUPLES, "list_pattern", "list_splat_pattern")


def outline(definitions: list[Definition], root: Node, source: bytes) -> Iterator[Definition]:
    # An assignment to a method's or a property's name does not define it.
    declared: set[tuple[int, tuple[str, ...]]] = set()
    attributes: list[tuple[int, Definition]] = []
    # By node id, the class of each `__init__`.
    constructed: dict[int, Node] = {}
    for definition, owner in _with_owners(definitions, root):
        if definition.name:
            declared.add((owner.id, definition.name))
            if definition.name == ("__init__",) and owner.type == "class_definition":
                constructed[definition.node.id] = owner
            yield definition
        elif owner.type != "function_definition":
            yield from _variables(definition)
        elif owner.id in constructed:
            attributes += _instance_attributes(definition.node, owner, constructed[owner.id])
    yield from (attribute for class_id, attribute in attributes if (class_id, attribute.name) not in declared)


def _with_owners(definitions: list[Definition], root: Node) -> Iterator[tuple[Definition, Node]]:
    """In source order, each with the definition that holds it. Of a chain such as `a = b = 1`, only the whole."""
    enclosing: list[Node] = []
    chain_end = 0
    for definition in sorted(definitions, key=lambda found: found.scope[0]):
        start, end = definition.scope
        while enclosing and enclosing[-1].end_byte <= start:
            enclosing.pop()
        owner = enclosing[-1] if enclosing else root
        if definition.name:
            enclosing.append(definition.node)
            yield definition, owner
        elif start >= chain_end:
            chain_end = end
            yield definition, owner


def _variables(assignment: Definition) -> Iterator[Definition]:
    for target in _targets(assignment.node):
        if target.type == "identifier":
            yield assignment._replace(name=_name(target))


def extent(definition: Definition, found: Extent, source: bytes) -> Extent:
    """In `a = b = 1` and `a, b = 1, 2`, the other names and their values are left out."""
    if definition.role is not Role.VALUE:
        return found
    left, right = (definition.node.child_by_field_name(field) for field in ("left", "right"))
    if not left or not right:
        return found
    is_instance_attribute = definition.scope[0] == definition.scope[1]
    name = (b"self." if is_instance_attribute else b"") + definition.name[-1].encode()
    if right.type == "assignment":
        return _share_of_chain(definition.node, name) or found
    others = _other_pairs(left, right, name)
    return Extent(found.parts, others) if others else found


def _share_of_chain(assignment: Node, name: bytes) -> Extent | None:
    chain = list(_chain(assignment))
    for link in chain:
        if link.children[0].text == name:
            return Extent([link.children[0], chain[-1].children[-1]])
    return None


def _other_pairs(left: Node, right: Node, name: bytes) -> list[Node]:
    """Nothing unless each target has a value of its own, and the name is one of them."""
    if left.type not in TUPLES or right.type not in TUPLES:
        return []
    targets, values = members(left.children), members(right.children)
    if len(targets) != len(values) or any("splat" in node.type for node in (*targets, *values)):
        return []
    others = [node for pair in zip(targets, values, strict=True) if pair[0].text != name for node in pair]
    return others if len(others) < 2 * len(targets) else []


def _chain(assignment: Node) -> Iterator[Node]:
    link: Node | None = assignment
    while link is not None and link.type in ("assignment", "augmented_assignment"):
        yield link
        link = link.child_by_field_name("right")


def _targets(assignment: Node) -> Iterator[Node]:
    pending = [target for link in _chain(assignment) if (target := link.child(0))][::-1]
    while pending:
        target = pending.pop()
        if target.type in _UNPACKING:
            pending += reversed(target.named_children)
        else:
            yield target


def _instance_attributes(assignment: Node, constructor: Node, owner: Node) -> Iterator[tuple[int, Definition]]:
    # An empty scope just before the constructor makes it a member of the class, not a local.
    scope = (constructor.start_byte - 1, constructor.start_byte - 1)
    for target in _targets(assignment):
        if target.type == "attribute" and target.children[0].text == b"self":
            yield owner.id, Definition(_name(target.children[-1]), assignment, Role.VALUE, scope)


def _name(identifier: Node) -> tuple[str]:
    return ((identifier.text or b"").decode(),)
