"""A tool's arguments: one table gives both the schema that agents see and the check of what they send."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import msgspec

from moorline.base.errors import InputError, Problem, did_you_mean
from moorline.graph.decisions import Ruling


class Shape(NamedTuple):
    type: Any
    # Spelt out, without references or nullable types, which some clients reject.
    schema: dict[str, Any]
    expected: str


_STRING = {"type": "string"}
_LINE = {"type": "integer"}
_ANCHOR = {
    "type": "object",
    "properties": {"file": _STRING, "symbol": _STRING, "quote": _STRING, "start_line": _LINE, "end_line": _LINE},
    "required": ["file"],
}
TEXT = Shape(str, _STRING, "text")
COUNT = Shape(int, {"type": "integer", "minimum": 1}, "a whole number above zero")
SWITCH = Shape(bool, {"type": "boolean"}, "true or false")
OBJECT = Shape(dict[str, Any], {"type": "object"}, "an object")
PATHS = Shape(list[str], {"type": "array", "items": _STRING}, "a list of paths")
ANCHORS = Shape(
    list[str | dict[str, Any]],
    {"type": "array", "items": {"anyOf": [_STRING, _ANCHOR]}},
    'a list such as ["net/client.py#Client.fetch"]',
)
DECISIONS = Shape(
    list[dict[str, Any]],
    {
        "type": "array",
        "items": {
            "type": "object",
            "properties": {
                "id": _STRING,
                "action": {"type": "string", "enum": [ruling.value for ruling in Ruling]},
                "seen": _STRING,
                "text": _STRING,
                "anchors": ANCHORS.schema,
                "reason": _STRING,
            },
            "required": ["id", "action"],
        },
    },
    'a list such as [{"id": "claim.retries", "action": "confirm", "seen": "5d1c09e2"}]',
)


class Argument(NamedTuple):
    shape: Shape
    description: str
    required: bool = False


def schema(arguments: Mapping[str, Argument]) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": {
            name: argument.shape.schema | {"description": argument.description} for name, argument in arguments.items()
        },
        "required": [name for name, argument in arguments.items() if argument.required],
        "additionalProperties": False,
    }


def read(arguments: Mapping[str, Argument], given: Mapping[str, Any]) -> dict[str, Any]:
    """Null counts as left out. Every fault is reported at once."""
    values, problems = {}, []
    for name, value in given.items():
        if name not in arguments:
            known = f" The arguments are {', '.join(arguments)}."
            problems.append(Problem(name[:80], f"no such argument.{did_you_mean(name, arguments)}{known}"))
        elif value is not None:
            try:
                values[name] = _convert(value, arguments[name].shape)
            except ValueError:
                problems.append(Problem(name, f"expected {arguments[name].shape.expected}."))
    missing = [name for name, argument in arguments.items() if argument.required and given.get(name) is None]
    problems += [Problem(name, f"is required. {arguments[name].description}") for name in missing]
    if problems:
        raise InputError(*problems)
    return values


def _convert(value: Any, shape: Shape) -> Any:
    """Models often send a list or an object as JSON text, a number in quotes, or one member for a list."""
    if isinstance(value, str) and shape.schema["type"] in ("array", "object"):
        with suppress(ValueError, RecursionError):
            value = json.loads(value) if value.lstrip().startswith(("[", "{")) else value
    if shape.schema["type"] == "array" and not isinstance(value, list):
        value = [value]
    try:
        converted = msgspec.convert(value, shape.type, strict=False)
    except msgspec.ValidationError as error:
        raise ValueError(error) from None
    if shape is COUNT and converted < 1:
        raise ValueError(converted)
    return converted
