"""What statements define: the objects that they create, a table's columns, and named constraints."""

from collections.abc import Iterator

from moorline.grammars.shared.statements import Piece
from moorline.grammars.sql.statements import object_at, statements
from moorline.grammars.sql.tokens import Token

_Path = tuple[str, ...]
# What the file has defined so far: by last name in lower case, each path, and its members by name in lower case.
_Known = dict[str, dict[_Path, dict[str, _Path]]]
# The key there for tables that the file alters but does not create.
_ELSEWHERE = ""
_BEFORE_NAME = frozenset(b"if not exists concurrently only body".split())
_UNNAMED = frozenset(b"primary foreign unique check exclude like fulltext spatial".split())
_ACTIONS = frozenset(b"add alter drop modify change rename".split())
_BEFORE_MEMBER = frozenset(b"column constraint if not exists".split())


def scan(source: bytes) -> list[Piece]:
    pieces: list[Piece] = []
    known: _Known = {}
    for tokens in statements(source):
        whole = Piece(tokens[0].start, tokens[-1].end)
        if _is_broken(tokens):
            pieces.append(whole._replace(is_broken=True))
            continue
        path, after = _name(tokens)
        if not path:
            pieces.append(whole)
        elif tokens[0].key == b"create":
            members = list(_members(tokens, after, path))
            pieces += (whole._replace(paths=(path,)), *members)
            columns = known.setdefault(path[-1].lower(), {}).setdefault(path, {})
            columns |= {each[-1].lower(): each for member in members for each in member.paths}
        else:
            changed = _dropped if tokens[0].key == b"drop" else _altered
            pieces.append(whole._replace(paths=tuple(dict.fromkeys(changed(tokens[after:], path, known)))))
    return pieces


def _is_broken(tokens: list[Token]) -> bool:
    keys = [token.key for token in tokens]
    return keys.count(b"(") != keys.count(b")") or any(token.kind == "open" for token in tokens)


def _name(tokens: list[Token]) -> tuple[_Path, int]:
    """The name of a statement's object, and the index of the token after it."""
    kind = object_at(tokens)
    if kind is None:
        return (), 0
    at = kind + 1
    while at + 1 < len(tokens) and tokens[at].key in _BEFORE_NAME and tokens[at + 1].kind in ("word", "name"):
        at += 1
    return _dotted(tokens, at)


def _dotted(tokens: list[Token], at: int) -> tuple[_Path, int]:
    path = []
    while at < len(tokens) and tokens[at].kind in ("word", "name") and tokens[at].key != b"on":
        path.append(_bare(tokens[at]))
        at += 1
        if at == len(tokens) or tokens[at].key != b".":
            break
        at += 1
    return tuple(path), at


def _bare(token: Token) -> str:
    return (token.text if token.kind == "word" else token.text[1:-1]).decode()


def _members(tokens: list[Token], at: int, path: _Path) -> Iterator[Piece]:
    if tokens[object_at(tokens) or 0].key not in (b"table", b"type"):
        return
    while at < len(tokens) and tokens[at].key in (b"as", b"enum"):
        at += 1
    if at == len(tokens) or tokens[at].key != b"(":
        return
    for item in _items(tokens[at + 1 :]):
        name = _member_name(item)
        # The last byte of a statement is its own bracket.
        if name and item[-1].end < tokens[-1].end:
            yield Piece(item[0].start, item[-1].end, ((*path, _bare(name)),))


def _member_name(item: list[Token]) -> Token | None:
    """That of a column, an enum's value, or a named constraint or index."""
    keys = [token.key for token in item[:2]]
    if keys == [b"period", b"for"]:
        return None
    follows_keyword = len(item) > 1 and (keys[0] == b"constraint" or _is_named_index(item))
    name = item[1] if follows_keyword else item[0]
    is_name = name.kind in ("word", "name", "string") and name.key not in _UNNAMED and name.key != b"select"
    return name if is_name else None


def _is_named_index(item: list[Token]) -> bool:
    """`KEY by_name (name)`, unlike the column `key varchar(20)`."""
    return item[0].key in (b"key", b"index") and len(item) > 3 and item[2].key == b"(" and item[3].kind != "number"


def _items(tokens: list[Token]) -> Iterator[list[Token]]:
    """The comma-separated parts, up to the bracket that closes their list."""
    item: list[Token] = []
    for token, depth in _depths(tokens):
        if depth < 0:
            break
        if depth or token.key != b",":
            item.append(token)
        elif item:
            yield item
            item = []
    if item:
        yield item


def _depths(tokens: list[Token]) -> Iterator[tuple[Token, int]]:
    """Each token, with the number of brackets open after it. Those of a type such as MAP<a, b> count."""
    brackets = angles = 0
    for at, token in enumerate(tokens):
        brackets += (token.key in (b"(", b"[")) - (token.key in (b")", b"]"))
        if token.key == b"<" and tokens[at - 1].key in (b"array", b"map", b"struct"):
            angles += 1
        elif angles and not token.key.strip(b">"):
            angles -= len(token.key)
        yield token, brackets + angles


def _dropped(tokens: list[Token], path: _Path, known: _Known) -> Iterator[_Path]:
    for name in (path, *(_dotted(item, 0)[0] for item in _items(tokens) if tokens[0].key == b",")):
        for defined, members in _namesakes(name, known):
            yield from (defined, *members.values())


def _altered(tokens: list[Token], path: _Path, known: _Known) -> Iterator[_Path]:
    """An ALTER is part of what it changes, if the file has defined that. It defines the columns it adds."""
    tables = _namesakes(path, known)
    yield from (table for table, _ in tables)
    for table, members in tables or [(path, known.setdefault(_ELSEWHERE, {}).setdefault(path, {}))]:
        for action, name in _actions(tokens):
            if action == b"rename" and name.key in (b"to", b"as"):
                yield from members.values()
            elif action == b"add":
                yield members.setdefault(_bare(name).lower(), (*table, _bare(name)))
            elif member := members.get(_bare(name).lower()):
                yield member


def _actions(tokens: list[Token]) -> Iterator[tuple[bytes, Token]]:
    """Each verb of an ALTER, with the name that follows it."""
    for action, *rest in _items(tokens):
        name = next((token for token in rest if token.key not in _BEFORE_MEMBER), None)
        if action.key in _ACTIONS and name and name.kind in ("word", "name") and name.key not in _UNNAMED:
            yield action.key, name


def _namesakes(path: _Path, known: _Known) -> list[tuple[_Path, dict[str, _Path]]]:
    """What a name may mean, given that most dialects ignore case and that either side may leave its schema out."""
    return [
        (defined, members)
        for defined, members in (known.get(path[-1].lower(), {}).items() if path else ())
        if all(a.lower() == b.lower() for a, b in zip(reversed(path), reversed(defined), strict=False))
    ]
