"""Adds or removes one member of a JSON object or array in place, so that comments, order and layout stay as they were.

The text must already have been parsed. A holder is named by its keys from the top.
"""

import json
import re
from typing import NamedTuple

from moorline.base.jsonc import tokens

_INDENT = re.compile(r"[ \t]*")
_OPENING, _CLOSING = ("{", "["), ("}", "]")


class _Member(NamedTuple):
    # In an array, its position.
    key: str | int
    start: int
    value_start: int
    end: int
    comma: int | None


class _Holder(NamedTuple):
    opening: int
    closing: int
    members: list[_Member]


def with_member(text: str, path: tuple[str, ...], key: str | None, value: object, newline: str) -> str:
    """As the last one. An array's has no key."""
    top, holder = _find(text, ()), _find(text, path)
    last = holder.members[-1] if holder.members else None
    label = "" if key is None else f"{json.dumps(key)}: "
    at = len(text[: holder.closing].rstrip())
    if top.members and "\n" not in text[top.opening : top.closing]:
        added, closing = f"{' ' if last else ''}{label}{json.dumps(value)}", ""
    else:
        step, indent = _indents(text, top, holder)
        added = f"\n{label}{json.dumps(value, indent=step)}".replace("\n", newline + indent)
        closing = "" if "\n" in text[at : holder.closing] else newline + _indent_at(text, holder.opening)
    if last is None:
        return text[:at] + added + closing + text[at:]
    if last.comma:
        # The file keeps a comma after its last members.
        return text[:at] + added + "," + closing + text[at:]
    return text[: last.end] + "," + text[last.end : at] + added + closing + text[at:]


def _indents(text: str, top: _Holder, holder: _Holder) -> tuple[str, str]:
    """That of one level in this file, and that of the holder's members."""
    step = (_indent_at(text, top.members[0].start) if top.members else "") or "  "
    of_the_last = _indent_at(text, holder.members[-1].start) if holder.members else ""
    return step, of_the_last or _indent_at(text, holder.opening) + step


def without_member(text: str, path: tuple[str, ...], key: str | int) -> str:
    """The holders that this leaves with nothing in them, not even a comment, go too."""
    members = _find(text, path).members
    index = [member.key for member in members].index(key)
    member = members[index]
    comma = member.comma or (members[index - 1].comma if index else None)
    after = text[member.end :] if not member.comma else text[member.end : member.comma] + text[member.comma + 1 :]
    # The line break before the member may be all that ends a comment.
    before = text[: member.start].rstrip() if after.startswith(("\n", "\r")) else text[: member.start].rstrip(" \t")
    if comma and comma < member.start:
        before = before[:comma] + before[comma + 1 :]
    text = before + after
    return without_member(text, path[:-1], path[-1]) if path and _is_bare(text, path) else text


def _is_bare(text: str, path: tuple[str, ...]) -> bool:
    found = _find(text, path)
    return not text[found.opening + 1 : found.closing].strip()


def _find(text: str, path: tuple[str, ...]) -> _Holder:
    found = _holder(text, 0)
    for key in path:
        found = _holder(text, next(member.value_start for member in found.members if member.key == key))
    return found


def _holder(text: str, start: int) -> _Holder:
    opening, *rest = tokens(text, start)
    members: list[_Member] = []
    pending: list[re.Match[str]] = []
    depth = 0
    for token in rest:
        if depth or token[0] not in (",", *_CLOSING):
            depth += (token[0] in _OPENING) - (token[0] in _CLOSING)
            pending.append(token)
            continue
        if pending:
            key, value = (json.loads(pending[0][0]), pending[2]) if opening[0] == "{" else (len(members), pending[0])
            comma = token.start() if token[0] == "," else None
            members.append(_Member(key, pending[0].start(), value.start(), pending[-1].end(), comma))
        if token[0] in _CLOSING:
            return _Holder(opening.start(), token.start(), members)
        pending = []
    raise ValueError("an object or array is never closed")


def _indent_at(text: str, offset: int) -> str:
    found = _INDENT.match(text, text.rfind("\n", 0, offset) + 1)
    return found[0] if found else ""
