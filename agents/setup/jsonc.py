"""Adds or removes one member of a JSON object in place, so that comments, order and layout stay as they were.

The text must already have been parsed. Objects are named by their keys from the top.
"""

import json
import re
from typing import NamedTuple

from moorline.base.jsonc import tokens

_INDENT = re.compile(r"[ \t]*")


class _Member(NamedTuple):
    key: str
    start: int
    value_start: int
    end: int
    comma: int | None


class _Object(NamedTuple):
    opening: int
    closing: int
    members: list[_Member]


def with_member(text: str, path: tuple[str, ...], key: str, value: object, newline: str) -> str:
    top, holder = _find(text, ()), _find(text, path)
    last = holder.members[-1] if holder.members else None
    step = (_indent_at(text, top.members[0].start) if top.members else "") or "  "
    at = len(text[: holder.closing].rstrip())
    if top.members and "\n" not in text[top.opening : top.closing]:
        added = f"{' ' if last else ''}{json.dumps(key)}: {json.dumps(value)}"
        closing = ""
    else:
        outer = _indent_at(text, holder.opening)
        indent = (_indent_at(text, last.start) if last else "") or outer + step
        added = f"\n{json.dumps(key)}: {json.dumps(value, indent=step)}".replace("\n", newline + indent)
        closing = "" if "\n" in text[at : holder.closing] else newline + outer
    text = text[:at] + added + ("," if last and last.comma else "") + closing + text[at:]
    return text[: last.end] + "," + text[last.end :] if last and not last.comma else text


def without_member(text: str, path: tuple[str, ...], key: str) -> str:
    members = _find(text, path).members
    index = [member.key for member in members].index(key)
    member = members[index]
    comma = member.comma or (members[index - 1].comma if index else None)
    after = text[member.end :] if not member.comma else text[member.end : member.comma] + text[member.comma + 1 :]
    # The line break before the member may be all that ends a comment.
    before = text[: member.start].rstrip() if after.startswith(("\n", "\r")) else text[: member.start].rstrip(" \t")
    if comma and comma < member.start:
        before = before[:comma] + before[comma + 1 :]
    return before + after


def is_bare(text: str, path: tuple[str, ...]) -> bool:
    """Whether the object holds nothing, not even a comment."""
    found = _find(text, path)
    return not text[found.opening + 1 : found.closing].strip()


def _find(text: str, path: tuple[str, ...]) -> _Object:
    found = _object(text, 0)
    for key in path:
        found = _object(text, next(member.value_start for member in found.members if member.key == key))
    return found


def _object(text: str, start: int) -> _Object:
    opening, *rest = tokens(text, start)
    members: list[_Member] = []
    pending: list[re.Match[str]] = []
    depth = 0
    for token in rest:
        if depth == 0 and token[0] in (",", "}"):
            if pending:
                comma = token.start() if token[0] == "," else None
                key, _, value = pending[:3]
                members.append(_Member(json.loads(key[0]), key.start(), value.start(), pending[-1].end(), comma))
            if token[0] == "}":
                return _Object(opening.start(), token.start(), members)
            pending = []
        else:
            depth += (token[0] in ("{", "[")) - (token[0] in ("}", "]"))
            pending.append(token)
    raise ValueError("an object is never closed")


def _indent_at(text: str, offset: int) -> str:
    found = _INDENT.match(text, text.rfind("\n", 0, offset) + 1)
    return found[0] if found else ""
