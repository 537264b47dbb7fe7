import json
import re
from collections.abc import Iterator

from tree_sitter import Node

from moorline.grammars.references import NOT_CODE
from moorline.grammars.rules import Definition, Rules
from moorline.grammars.shared import literals

_TRAILING_COMMA = re.compile(rb",(?=(?:\s|//[^\n]*+|/\*(?:[^*]|\*(?!/)){0,2000}+\*/)*+[\]}])")
_PLUS_EXPONENT = re.compile(rb"(?<=\d[eE])\+")


def _prepare(source: bytes) -> bytes:
    # Either may also match within a string, which is harmless: strings are read from the saved bytes.
    return _PLUS_EXPONENT.sub(b"-", _TRAILING_COMMA.sub(b" ", source))


def _string(text: bytes) -> bytes:
    if b"\\" not in text:
        return text
    try:
        return b'"' + str(json.loads(text, strict=False)).encode("utf-8", "surrogatepass") + b'"'
    except ValueError:
        return b"'" + text


def _number(text: bytes) -> bytes:
    digits = text.removeprefix(b"-")
    return text[: -len(digits)] + literals.number(digits) if digits else text


def _keys(definitions: list[Definition], root: Node, source: bytes) -> Iterator[Definition]:
    for each in definitions:
        yield each._replace(name=(_string(each.name[0].encode())[1:-1].decode(errors="replace"),))


RULES = Rules(
    grammar="json",
    literals={"string": _string, "number": _number},
    gap=lambda text: text.strip().removeprefix(b","),
    layout_matters=False,
    errors_matter=True,
    prepare=_prepare,
    outline=_keys,
    references=NOT_CODE,
)
