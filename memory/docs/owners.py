"""Whether a class, or anything else with members, has one of a given name."""

import re
from enum import Enum, auto
from typing import TYPE_CHECKING

from moorline.memory.docs.code import Code, places

if TYPE_CHECKING:
    from moorline.anchors.parse.mentions import Defined

_TYPE_NAME = re.compile(r"\b[A-Z]\w+")
# A type that is named alone on a line, or after one word, may lend its members: an embedded struct, a mixin, a trait.
_LENDER = re.compile(r"^\s*(?:(?:include|extend|use|with) +|\*|\.\.\.)?(?:\w+(?:\.|::))*([A-Z]\w+)[;,]?$", re.MULTILINE)
_MOST_ANCESTORS = 12


class Has(Enum):
    YES = auto()
    NO = auto()
    # It, or something that it inherits from, is not defined here.
    UNKNOWN = auto()


def has_member(code: Code, owner: str, member: str) -> Has:
    pending, seen, answer = [owner], {owner}, Has.NO
    while pending and len(seen) <= _MOST_ANCESTORS:
        name = pending.pop()
        if any(is_drawn_inside(code.read(file), name, member) for file in code.files_with(name, member)):
            return Has.YES
        definitions = code.definitions_of(name)
        if any(_holds(defined, member) for defined in definitions):
            return Has.YES
        own = [defined for defined in definitions if defined.path[-1] == name]
        if not own:
            answer = Has.UNKNOWN
        lenders = {lender for defined in own for lender in _lenders(defined, name)} - seen
        seen |= lenders
        pending += sorted(lenders)
    return Has.UNKNOWN if pending else answer


def defines_member(code: Code, owner: str, member: str, file: str, data: bytes) -> bool:
    """For a version of a file, which may be of the past."""
    if owner.encode() not in data:
        return False
    return any(defined.path[-2:] == (owner, member) for defined in code.definitions_in(file, data, owner))


def is_drawn_inside(data: bytes, owner: str, member: str) -> bool:
    """Whether the member starts a definition on a line that is indented under the owner's. It spares most parses."""
    opening = re.compile(rb"^[\w ]*\b(?:class|struct|interface|enum|trait|impl|object) +%s\b" % owner.encode())
    for at in places(data, member):
        start = data.rfind(b"\n", 0, at) + 1
        if re.fullmatch(rb"[ \t]+[\w ]*", data[start:at]) and data[at + len(member) :][:1] in b"(<:=":
            above = re.search(rb"(?s:.*)^(\w.*)", data[:start], re.MULTILINE)
            if above and opening.match(above[1]) and not data.count(b'"""', 0, at) % 2:
                return True
    return False


def _holds(defined: "Defined", member: str) -> bool:
    return member in defined.path or member in defined.words


def _lenders(defined: "Defined", name: str) -> set[str]:
    """The types named in a definition's head, before or after its name, and those that it takes in."""
    head, _, body = re.split(r"(\{|:$|\n\n|\n(?=\s+def ))|\Z", defined.text, maxsplit=1, flags=re.MULTILINE)
    return set(_TYPE_NAME.findall(head) + _LENDER.findall(body or "")) - {name}
