"""Reading what a later release wrote: as much as this one understands, and the names of the rest.

The rest is not dropped. The record keeps its line in `Record.carried`, and that line is what an export gives back.
"""

from collections.abc import Iterator
from enum import StrEnum
from typing import Any, NamedTuple, get_args

import msgspec

from moorline.base import limits
from moorline.graph.model import Action, Durability, EdgeKind, Fact, Intent, Kind, KnownFact, Occasion, Truth, Unknown

_KNOWN_TYPES = frozenset(shape.__struct_config__.tag for shape in get_args(KnownFact))
# A claim still means something without these, so a value that we do not know is read as if the field were absent.
_LABELS: dict[str, dict[str, type[StrEnum]]] = {
    "claim": {"kind": Kind, "truth": Truth, "intent": Intent, "durability": Durability}
}
# These say what the record does. With a value that we do not know, any reading of it would be a guess.
_VERBS: dict[str, dict[str, type[StrEnum]]] = {
    "edge": {"kind": EdgeKind},
    "event": {"action": Action},
    "verification": {"occasion": Occasion},
}


class Understood(NamedTuple):
    fact: Fact
    # Such as 'the field claim.weight'.
    unknown: list[str]


def understand(given: dict[str, Any]) -> Understood:
    """Raises `msgspec.ValidationError` where something that this release does know is wrong."""
    name = given.get("type")
    if not isinstance(name, str):
        return Understood(msgspec.convert(given, KnownFact), [])
    if name not in _KNOWN_TYPES:
        return Understood(_opaque(given), [f'the record type "{name}"'])
    verbs = _unknown_values(given, _VERBS.get(name, {}))
    if verbs:
        return Understood(_opaque(given), list(verbs.values()))
    labels = _unknown_values(given, _LABELS.get(name, {}))
    known = {key: value for key, value in given.items() if key not in labels}
    fact: Fact = msgspec.convert(known, KnownFact)
    del known["type"]
    return Understood(fact, [*labels.values(), *unknown_fields(known, fact, name)])


def _unknown_values(given: dict[str, Any], choices: dict[str, type[StrEnum]]) -> dict[str, str]:
    return {
        key: f'the {given["type"]} {key} "{given[key]}"'
        for key, values in choices.items()
        if isinstance(given.get(key), str) and given[key] not in list(values)
    }


def unknown_fields(given: Any, decoded: object, path: str) -> Iterator[str]:
    """Those of the given JSON's fields, at any depth, that decoding left out."""
    if isinstance(decoded, tuple):
        for member, decoded_member in zip(given, decoded, strict=False):
            yield from unknown_fields(member, decoded_member, path)
    elif isinstance(decoded, msgspec.Struct):
        attributes = dict(zip(decoded.__struct_encode_fields__, decoded.__struct_fields__, strict=True))
        for key, value in given.items():
            if key not in attributes:
                yield f"the field {path}.{key}"
            elif isinstance(value, (dict, list)):
                yield from unknown_fields(value, getattr(decoded, attributes[key]), f"{path}.{key}")


def _opaque(given: dict[str, Any]) -> Unknown:
    """Filed with what it seems to be about, so that it stands beside that in an export."""
    for key in ("id", "claim", "subject", "from"):
        name = given.get(key)
        if isinstance(name, str) and name.isprintable() and len(name) <= limits.ID_CHARS:
            return Unknown(name)
    return Unknown("")


def strings_in(value: object) -> Iterator[str]:
    """Any of them may be an id, in a field whose meaning we do not know."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from strings_in([*value, *value.values()])
    elif isinstance(value, list):
        for member in value:
            yield from strings_in(member)
