"""Items that stand in a macro's arguments, as in `cfg_if!`, `bitflags!` and `lazy_static!`.

There the grammar sees only tokens, so an item is a run of them that ends with `;` or a block.
"""

from collections.abc import Iterator
from functools import lru_cache

from tree_sitter import Node

from moorline.grammars.rules import Definition, Extent, Form, Role

_VALUES = (b"const", b"static")
_CONTAINERS = (b"struct", b"trait", b"mod")
_SYMBOLS = (b"fn", b"enum", b"union", b"type", *_CONTAINERS)


def definitions(tree: Node, *, statics_only: bool = False) -> Iterator[Definition]:
    """Each one's node is its name."""
    for run in _runs(tree):
        keyword, name = _head(run)
        scope = (run[0].start_byte, run[-1].end_byte)
        if statics_only and keyword != b"static":
            continue
        if name is not None:
            role = Role.VALUE if keyword in _VALUES else Role.SCOPE if keyword == b"impl" else Role.SYMBOL
            yield Definition(((name.text or b"").decode(),), name, role, scope)
        if _is_block(run[-1]) and keyword in (b"", b"impl", *_CONTAINERS):
            yield from definitions(run[-1])


def extent(name: Node) -> Extent:
    assert name.parent
    return Extent(next(run for run in _runs(name.parent) if run[-1].end_byte >= name.end_byte))


def write_context(name: Node, form: Form) -> None:
    """The macro's name, and what leads to each block round the item, such as `if #[cfg(unix)]`."""
    block = name.parent
    while block and block.parent and block.parent.type == "token_tree":
        for token in _leading_to(block, block.parent):
            form.node(token)
        block = block.parent
    if block and block.parent:
        form.node(block.parent.children[0])


def _leading_to(block: Node, tree: Node) -> list[Node]:
    """Nothing for the body of a symbol, whose header is no part of its members."""
    tokens: list[Node] = []
    for run in _runs(tree):
        tokens = [*tokens, *run[:-1]] if run[0].text == b"else" else run[:-1]
        if run[-1] == block:
            return [] if _head(run)[0] in _CONTAINERS else tokens
    return []


@lru_cache(maxsize=8)
def _runs(tree: Node) -> list[list[Node]]:
    """Without comments and the closing `;`. A block does not end a value, as in `const A: B = B { c: 1 }.d();`."""
    runs: list[list[Node]] = [[]]
    for token in tree.children[1:-1]:
        if token.type != ";" and not token.type.endswith("_comment"):
            runs[-1].append(token)
        if token.type == ";" or (_is_block(token) and _head(runs[-1])[0] not in _VALUES):
            runs.append([])
    return [run for run in runs if run]


def _head(run: list[Node]) -> tuple[bytes, Node | None]:
    """The keyword that makes the run an item, and the item's name."""
    for at, token in enumerate(run[:-1]):
        keyword = b"" if token.type == "token_tree" else token.text or b""
        if keyword == b"impl":
            return keyword, _implemented(run[at + 1 :])
        if keyword in _SYMBOLS:
            return keyword, _if_name(run[at + 1])
        if keyword in _VALUES and (name := _declared_value(run[at + 1 : at + 4])):
            return keyword, _if_name(name)
    return b"", None


def _declared_value(tokens: list[Node]) -> Node | None:
    """None where the keyword before them means something else, as in `const fn`, `*const T` and `&'static T`."""
    words = [token for token in tokens if token.text not in (b"mut", b"ref")]
    return words[0] if len(words) > 1 and words[1].type in (":", "=") else None


def _if_name(token: Node) -> Node | None:
    return token if token.type == "identifier" and token.text != b"_" else None


def _implemented(header: list[Node]) -> Node | None:
    """`Ring` in `impl<T> Debug for a::Ring<T> where T: Debug`."""
    name, depth = None, 0
    for token in header:
        if token.text == b"where":
            break
        if token.type in ("<", ">", ">>"):
            depth += 1 if token.type == "<" else -len(token.type)
        elif depth == 0 and token.type in ("identifier", "primitive_type"):
            name = token
    return name


def _is_block(token: Node) -> bool:
    return token.type == "token_tree" and token.children[0].type == "{"
