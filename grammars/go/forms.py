"""What gofmt rewrites beyond layout, and the comments that cgo compiles."""

from tree_sitter import Node

from moorline.grammars.go.declarations import entries
from moorline.grammars.rules import Form
from moorline.grammars.shared.curly import parts


def declaration(node: Node, form: Form) -> None:
    """Each entry's type tells the keyword. Grouping matters only to constants, which `iota` counts."""
    inside = entries(node)
    grouped = node.type == "const_declaration" and sum(each.type != "comment" for each in inside) != 1
    if grouped:
        form.open(node.type)
    for each in inside:
        form.node(each)
    if grouped:
        form.close()


def imports(node: Node, form: Form) -> None:
    """Their order means nothing, and gofmt sorts them."""
    inside = [each for each in entries(node) if each.type != "comment"]
    for spec in sorted(inside, key=lambda spec: [form.text(part) for part in form.significant(spec)][::-1]):
        if form.text(spec) == b'"C"':
            for comment in (*_comments_above(node), *_comments_above(spec)):
                form.token(b"cgo " + form.text(comment).rstrip(), comment)
        form.node(spec)


def signature(node: Node, form: Form) -> None:
    """gofmt writes the results `(int)` as `int`, and `()` as nothing."""
    result = node.child_by_field_name("result")
    if result is None or result.type != "parameter_list":
        form.branch(node)
        return
    results = [each for each in form.significant(result) if each.is_named]
    is_bare = len(results) == 1 and results[0].type == "parameter_declaration" and results[0].child_count == 1
    form.open(node.type)
    for part in parts.parts(node, form):
        if part != result:
            parts.write([part], form)
        elif results:
            form.node(results[0].children[0] if is_bare else result)
    form.close()


def for_clause(node: Node, form: Form) -> None:
    """gofmt writes `for ; ok; {` as `for ok {`."""
    if node.child_by_field_name("initializer") or node.child_by_field_name("update"):
        form.branch(node)
    else:
        form.children(node, [child for child in node.children if child.type == ";"])


def channel(node: Node, form: Form) -> None:
    """`chan (<-chan T)` is not `chan <-chan T`, however the grammar nests them."""
    value = node.child_by_field_name("value")
    if value is not None and value.type == "parenthesized_type" and b"<-" in form.text(value):
        form.token(b"()")
    form.branch(node)


def conversion(node: Node, form: Form) -> None:
    """`*f[i](x)` dereferences a result, though the grammar reads it as the conversion `(*f[i])(x)`."""
    if form.source.startswith((b"*", b"<-"), node.start_byte):
        form.token(b"unary")
    form.branch(node, [child for child in node.children if child.type == ","])


def _comments_above(node: Node) -> list[Node]:
    comments = []
    while (before := node.prev_sibling) and before.type == "comment" and before.end_point[0] >= node.start_point[0] - 1:
        comments.append(node := before)
    return comments[::-1]
