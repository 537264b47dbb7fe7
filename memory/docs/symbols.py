"""Whether the tree's code has a symbol or a setting."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from moorline.memory.docs import spelling
from moorline.memory.docs.code import is_code, words_of
from moorline.memory.docs.documents import Page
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
# Frameworks put initials before their types, as in NSWindow, and tools their names before their variables.
_FOREIGN = re.compile(
    r"[A-Z]{3,}[a-z]|(?:NODE|NPM|PNPM|YARN|BUN|DENO|RUSTC?|RUSTUP|CARGO|C?GO|PYTHON|PYTEST|PIP|UV|JAVA|GRADLE|MAVEN|DOTNET"
    r"|ASPNETCORE|RAILS|BUNDLE|CMAKE|ANDROID|GIT|GITHUB|GH|CI|AWS|AZURE|GOOGLE|DOCKER|XDG|HTTPS?|NO|SSL|SSH|LD|DYLD|LC"
    r"|OTEL|CUDA|HF|OPENAI|ANTHROPIC|CLAUDE|ELECTRON|PLAYWRIGHT|NX)_"
)
_ASIDE = re.compile(r"(?:^|[/_.-])(?:tests?|specs?|e2e|examples?|samples?|fixtures?|mocks?)[/_.-]", re.IGNORECASE)


def names_to_index(references: Iterable[Reference]) -> Iterator[str]:
    for reference in references:
        yield reference.name
        if reference.kind in (ReferenceKind.SYMBOL, ReferenceKind.SETTING):
            last = spelling.segments(reference.name)[-1]
            yield from spelling.respellings(last) | spelling.stems(last)


class SymbolFinder:
    """For one document."""

    def __init__(self, present: Present, page: Page, find_path: Callable[[str], list[str]], is_inward: bool) -> None:
        self._listing = present.listing
        self._code = present.code
        self._page = page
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
        if _CLASS_NAME.fullmatch(owners[-1]):
            return self._missing_member(reference, owners[-1], name)
        return self._missing_from_module(reference, owners, name)

    def _missing_anywhere(self, reference: Reference, name: str, may_be_ours: bool) -> MissingText | None:
        if len(name) < _SHORTEST or self._code.has(name) or self._names_a_module(name):
            return None
        is_call = reference.written.endswith(")")
        respelled = next(filter(self._code.has, sorted(spelling.respellings(name))), None)
        if not is_call and (respelled or re.fullmatch("[a-z]+", name)):
            return None
        expected = may_be_ours and not respelled and self._looks_like_ours(reference, name)
        return MissingText(reference, expected, partial(self._was_ours, name), None, _last_word(name), respelled)

    def _looks_like_ours(self, reference: Reference, name: str) -> bool:
        """Whether it could be nothing but a name that this code would spell out."""
        if "-" in name or len(spelling.words(name)) < 2 or _FOREIGN.match(name):
            return False
        if reference.mention.origin is Origin.ARGUMENT:
            return self._code.mentions(name)
        if not self._code.is_usual_case(name):
            return False
        return reference.written.endswith(")") or not any(map(self._code.has, spelling.stems(name)))

    def _was_ours(self, name: str, file: str, data: bytes) -> bool:
        """A guide for users makes up names, and so do tests. A plain word may have stood anywhere."""
        if not self._is_inward and _ASIDE.search(file) and not file.startswith(self._page.folder + "/"):
            return False
        if len(spelling.words(name)) > 1:
            return self._code.holds(name, [(file, data)])
        return any(defined.path[-1] == name for defined in self._code.definitions_in(file, data, name))

    def _missing_from_file(self, reference: Reference, name: str) -> MissingText | None:
        files = [file for file in self._find_path(reference.mention.within) if file in self._listing.files]
        if reference.mention.origin is Origin.BARE and not self._code.has(name):
            return self._missing_anywhere(reference, name, self._is_inward)
        if not all(map(is_code, files)):
            return None
        return self._missing_from(files, reference, name, self._is_inward and reference.mention.origin is Origin.SPAN)

    def _missing_member(self, reference: Reference, owner: str, member: str) -> MissingText | None:
        if not self._code.has(owner):
            return self._missing_anywhere(reference, owner, self._is_inward and not self._code.has(member))
        has = has_member(self._code, owner, member)
        if has is Has.YES:
            return None
        others = spelling.respellings(member) | {member[0].swapcase() + member[1:]}
        expected = has is Has.NO and not any(self._code.files_with(owner, other) for other in others)
        return MissingText(
            reference, expected, partial(defines_member, self._code, owner, member), None, member.encode()
        )

    def _missing_from_module(self, reference: Reference, owners: list[str], name: str) -> MissingText | None:
        """The owner is a module, an object or a group of settings."""
        is_call = reference.written.endswith(")")
        if extension(reference.name) in self._listing.extensions and not is_call:
            return None
        files = self._listing.modules("/".join(owners))
        if not self._code.has(name):
            return self._missing_anywhere(reference, name, bool(files) and self._is_inward)
        return self._missing_from(files, reference, name, False) if len(owners) > 1 or is_call else None

    def _missing_from(self, files: list[str], reference: Reference, name: str, expected: bool) -> MissingText | None:
        if not files or any(self._code.is_in_file(file, name) for file in files):
            return None
        holders = [file for file in self._code.files_with(name) if not _ASIDE.search(file)]
        return MissingText(
            reference,
            expected,
            is_in=lambda file, data: self._code.holds(name, [(file, data)]),
            files=files,
            word=name.encode(),
            guess=f"{holders[0]}#{name}" if len(holders) == 1 and holders[0] not in files else None,
        )

    def _names_a_module(self, name: str) -> bool:
        path = "/".join(spelling.segments(name))
        return bool(self._listing.ending_in(path) or self._listing.modules(path) or self._listing.ending_in(name))


def _last_word(name: str) -> bytes:
    return words_of(name)[-1].encode()
