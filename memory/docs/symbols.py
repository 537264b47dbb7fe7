"""Whether the tree's code has a symbol or a setting."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from moorline.memory.docs import spelling
from moorline.memory.docs.code import is_code
from moorline.memory.docs.listing import extension
from moorline.memory.docs.mention import Origin
from moorline.memory.docs.missing import MissingText
from moorline.memory.docs.owners import Has, defines_member, has_member
from moorline.memory.docs.present import Present
from moorline.memory.docs.references import Reference
from moorline.results.docs import ReferenceKind

_SHORTEST = 4
_CLASS_NAME = re.compile(r"[A-Z]\w*[a-z]\w*")
# What a language's own protocol calls, and a hash.
_NOT_A_NAME = re.compile(r"__\w+__|[\da-f]{7,}")


def names_to_index(references: Iterable[Reference]) -> Iterator[str]:
    for reference in references:
        yield reference.name
        if reference.kind in (ReferenceKind.SYMBOL, ReferenceKind.SETTING):
            last = spelling.segments(reference.name)[-1]
            yield from spelling.respellings(last) | spelling.stems(last)


class SymbolFinder:
    """For one document."""

    def __init__(self, present: Present, find_path: Callable[[str], list[str]], is_inward: bool) -> None:
        self._listing = present.listing
        self._code = present.code
        self._find_path = find_path
        self._is_inward = is_inward

    def missing(self, reference: Reference) -> MissingText | None:
        *owners, name = spelling.segments(reference.name)
        if _NOT_A_NAME.fullmatch(name):
            return None
        if reference.mention.within:
            return self._missing_from_file(reference, name)
        if not owners:
            return self._missing_anywhere(reference, name, self._is_inward)
        if self._code.has(reference.name) or self._names_a_module(reference.name):
            return None
        owner = owners[-1]
        if _CLASS_NAME.fullmatch(owner):
            return self._missing_member(reference, owner, name)
        return self._missing_from_module(reference, owners, name)

    def _missing_anywhere(self, reference: Reference, name: str, is_ours: bool) -> MissingText | None:
        if len(name) < _SHORTEST or self._code.has(name) or self._names_a_module(name):
            return None
        is_call = reference.written.endswith(")")
        is_distinctive = len(spelling.words(name)) > 1
        respelled = [other for other in sorted(spelling.respellings(name)) if self._code.has(other)]
        if (respelled and not is_call) or not (is_distinctive or is_call or name[0].isupper()):
            return None
        expected = is_ours and is_distinctive and self._looks_like_code(reference, name) and not respelled
        return self._absent(reference, name, expected, is_code)._replace(guess=next(iter(respelled), None))

    def _looks_like_code(self, reference: Reference, name: str) -> bool:
        """Whether it could be nothing but a name that the code spells out."""
        if "-" in name or (reference.mention.origin is Origin.ARGUMENT and not self._code.mentions(name)):
            return False
        return not any(map(self._code.has, spelling.stems(name))) or reference.written.endswith(")")

    def _missing_from_file(self, reference: Reference, name: str) -> MissingText | None:
        files = [file for file in self._find_path(reference.mention.within) if file in self._listing.files]
        if not files or not all(map(is_code, files)):
            return None
        if self._code.holds(((file, self._code.read(file)) for file in files), name):
            return None
        return self._absent(reference, name, self._is_inward, files.__contains__)

    def _missing_member(self, reference: Reference, owner: str, member: str) -> MissingText | None:
        if not self._code.has(owner):
            return self._missing_anywhere(reference, owner, self._is_inward and not self._code.has(member))
        has = has_member(self._code, owner, member)
        if has is Has.YES:
            return None
        is_spelled_otherwise = any(
            map(self._code.has, spelling.respellings(member) | {member.swapcase()[0] + member[1:]})
        )
        expected = has is Has.NO and not is_spelled_otherwise
        return MissingText(
            reference, expected, partial(defines_member, self._code, owner, member), is_code, member.encode()
        )

    def _missing_from_module(self, reference: Reference, owners: list[str], name: str) -> MissingText | None:
        """The owner is a module, an object or a group of settings."""
        if extension(reference.name) in self._listing.extensions and not reference.written.endswith(")"):
            return None
        files = self._listing.modules("/".join(owners)) if len(owners) > 1 else []
        if files and not self._code.holds(((file, self._code.read(file)) for file in files), name):
            return self._absent(reference, name, not self._code.has(name), files.__contains__)
        is_ours = bool(self._listing.modules(owners[-1])) and self._is_inward
        return self._missing_anywhere(reference, name, is_ours)

    def _names_a_module(self, name: str) -> bool:
        path = "/".join(spelling.segments(name))
        return bool(self._listing.ending_in(path) or self._listing.modules(path) or self._listing.ending_in(name))

    def _absent(
        self, reference: Reference, name: str, expected: bool, could_hold: Callable[[str], bool]
    ) -> MissingText:
        return MissingText(
            reference, expected, lambda file, data: self._code.holds([(file, data)], name), could_hold, name.encode()
        )
