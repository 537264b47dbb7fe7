"""Reading the files that users hand over, however they were saved."""

import json
import os
import re
from typing import Any, BinaryIO

from moorline.base import jsonc, limits
from moorline.base.errors import InputError
from moorline.base.text import decode

_FENCE = re.compile(r"^[ \t]*(?:```|~~~)[^\n]*$", re.MULTILINE)


def as_path(given: object, what: str) -> str:
    if not isinstance(given, (str, os.PathLike)) or "\0" in str(given):
        raise InputError(f"{str(given)[:80]!r} is not a path for the {what}.")
    return os.fsdecode(given)


def read_text(source: "str | os.PathLike[str] | BinaryIO", what: str, limit: int) -> str:
    name = "standard input" if hasattr(source, "read") else as_path(source, what)
    try:
        if isinstance(source, (str, os.PathLike)):
            with open(source, "rb") as file:
                data = None if os.fstat(file.fileno()).st_size > limit else _read_up_to(file, limit)
        else:
            data = _read_up_to(source, limit)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read the {what} {name}: {getattr(error, 'strerror', None) or error}.") from None
    if data is None:
        raise InputError(f"{name}: the {what} is larger than the limit of {limit // limits.MB} MB.")
    text = decode(data)
    if text is None:
        raise InputError(f"{name}: the {what} is not text.")
    return text


def _read_up_to(file: BinaryIO, limit: int) -> bytes | None:
    pieces, size = [], 0
    while piece := file.read(limits.MB):
        pieces.append(piece)
        if (size := size + len(piece)) > limit:
            return None
    return b"".join(pieces)


def parse_json(text: str, what: str) -> Any:
    """Also accepts comments, trailing commas and a Markdown code fence, as agents write them."""
    if not text.strip():
        raise InputError(f"the {what} is empty.")
    try:
        try:
            return _loads(text)
        except json.JSONDecodeError:
            return _loads(_tidied(text))
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise InputError(f"the {what} is not valid JSON: {place}: {error.msg.removesuffix(' at')}.") from None
    except RecursionError:
        raise InputError(f"the {what} is nested more than {limits.JSON_DEPTH} deep.") from None
    except ValueError as error:
        raise InputError(f"the {what} is not valid JSON: {error}.") from None


def _loads(text: str) -> Any:
    return json.loads(text, object_pairs_hook=_without_repeats)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        seen: set[str] = set()
        for key, _ in pairs:
            if key in seen:
                raise ValueError(f'the key "{key}" is given twice in one object')
            seen.add(key)
    return fields


def _tidied(text: str) -> str:
    """Blanks are left in place of what goes, so that errors still point at the right line and column."""
    fences = list(_FENCE.finditer(text))
    if len(fences) == 2:
        text = _blank(text[: fences[0].end()]) + text[fences[0].end() : fences[1].start()]
    pieces, done = [], 0
    for extra in sorted(jsonc.extras(text), key=re.Match.start):
        pieces += [text[done : extra.start()], _blank(extra[0])]
        done = extra.end()
    return "".join(pieces) + text[done:]


def _blank(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)
