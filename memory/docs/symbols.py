"""Whether the tree's code has a symbol or a setting."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from moorline.memory.docs import spelling
from moorline.memory.docs.code import is_aside, is_code, places, words_of
from moorline.memory.docs.documents import Page
from moorline.memory.docs.leads import Citations
from moorline.memory.docs.listing import extension
from moorline.memory.docs.mention import Origin
from moorline.memory.docs.missing import Aim, MissingText
from moorline.memory.docs.owners import Has, defines_member, has_member
from moorline.memory.docs.present import Present
from moorline.memory.docs.references import Reference
from moorline.memory.docs.statements import Statement
from moorline.results.docs import ReferenceKind

_SHORTEST = 4
_CLASS_NAME = re.compile(r"[A-Z]\w*[a-z]\w*")
# What a language's own protocol calls, and a hash.
_NOT_A_NAME = re.compile(r"(?:mcp)?__\w+__\w*|[\da-f]{7,}")
_PLAIN_WORD = re.compile(r"[a-z]+|[A-Z]+")
_ANOTHERS = re.compile(rb"(?<!self)(?<!this)(?:\.|::)$")
_DECLARES_FLAG = re.compile(rb"(?i)(?:flag|option|argument|long)[^\n]*(?:\(\s*)?[\"']-*$")
_IMPORTS = re.compile(rb"\s*(?:import|from|use|using) ")
# Frameworks put initials before their types, as in NSWindow, and tools their names before their variables.
_FOREIGN = re.compile(
    r"[A-Z]{3,}[a-z]|(?:NODE|NPM|PNPM|YARN|BUN|DENO|RUSTC?|RUSTUP|CARGO|C?GO|PYTHON|PYTEST|PIP|UV|JAVA|GRADLE|MAVEN|DOTNET"
    r"|ASPNETCORE|RAILS|BUNDLE|CMAKE|ANDROID|GIT|GITHUB|GH|CI|AWS|AZURE|GOOGLE|DOCKER|XDG|HTTPS?|NO|SSL|SSH|LD|DYLD|LC"
    r"|OTEL|CUDA|HF|OPENAI|ANTHROPIC|CLAUDE|ELECTRON|PLAYWRIGHT|NX)_"
    # The tools of the agents that read these files.
    r"|(?:apply_patch|update_plan|(?:read|write|edit)_file|Todo(?:Read|Write)|Web(?:Fetch|Search)|(?:Multi|Notebook)Edit"
    r"|AskUserQuestion|(?:Enter|Exit)(?:PlanMode|Worktree)|Task(?:Create|Update|List)|(?:Pre|Post)ToolUse)$"
)


def names_to_index(references: Iterable[Reference]) -> Iterator[str]:
    for reference in references:
        yield reference.name
        if reference.kind in (ReferenceKind.SYMBOL, ReferenceKind.SETTING):
            last = spelling.segments(reference.name)[-1]
            yield from spelling.respellings(last) | spelling.stems(last)


class SymbolFinder:
    """For one document."""

    def __init__(
        self,
        present: Present,
        page: Page,
        references: list[Reference],
        find_path: Callable[[str], list[str]],
        is_inward: bool,
    ) -> None:
        self._citations = Citations(present)
        self._by_statement: dict[Statement, list[Reference]] = defaultdict(list)
        for reference in references:
            self._by_statement[reference.statement].append(reference)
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
        if reference.kind is ReferenceKind.SETTING and self._is_the_documents_own(name):
            return None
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
        respelled = next(filter(self._code.has, sorted(spelling.respellings(name))), None)
        if not reference.written.endswith(")") and (respelled or _PLAIN_WORD.fullmatch(name)):
            return None
        aim = Aim.plain_if(may_be_ours and not respelled and self._looks_like_ours(reference, name))
        if reference.written.startswith("--"):
            return MissingText(reference, Aim.POSSIBLE, partial(_declares_flag, name), None, _last_word(name))
        if "-" in name and reference.kind is ReferenceKind.SYMBOL:
            aim = Aim.FAINT
        return MissingText(reference, aim, partial(self._was_ours, name), None, _last_word(name), respelled)

    def _looks_like_ours(self, reference: Reference, name: str) -> bool:
        """Whether it could be nothing but a name that this code would spell out."""
        if "-" in name or len(spelling.words(name)) < 2 or _FOREIGN.match(name):
            return False
        if reference.mention.origin is Origin.ARGUMENT:
            return self._page.instructs and self._code.mentions(name)
        if not self._code.is_usual_case(name) or self._page.shows(name):
            return False
        if not (self._page.instructs or self._has_company(reference)):
            return False
        return reference.written.endswith(")") or not any(map(self._code.has, spelling.stems(name)))

    def _has_company(self, reference: Reference) -> bool:
        """Whether its sentence also names a source file, or something that is defined here."""
        return any(self._citations.of([other]) for other in self._by_statement[reference.statement])

    def _was_ours(self, name: str, file: str, data: bytes) -> bool:
        """A guide for users makes up names, as tests do, and gives other programs'.

        A single word may have stood anywhere, so it must have been defined.
        """
        is_elsewhere = is_aside(file) and not file.startswith(self._page.folder + "/")
        if not self._is_inward and (is_elsewhere or _FOREIGN.match(name)):
            return False
        if len(spelling.words(name)) == 1:
            return any(defined.path[-1] == name for defined in self._code.definitions_in(file, data, name))
        return not _is_borrowed(data, name) and self._code.holds(name, [(file, data)])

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
        if has is Has.YES or (not self._code.definitions_of(owner) and self._code.has(member)):
            return None
        others = spelling.respellings(member) | {member[0].swapcase() + member[1:]}
        expected = has is Has.NO and not any(self._code.files_with(owner, other) for other in others)
        return MissingText(
            reference, Aim.plain_if(expected), partial(defines_member, self._code, owner, member), None, member.encode()
        )

    def _missing_from_module(self, reference: Reference, owners: list[str], name: str) -> MissingText | None:
        """The owner is a module, an object or a group of settings."""
        is_call = reference.written.endswith(")")
        if extension(reference.name) in self._listing.extensions and not is_call:
            return None
        files = self._listing.modules("/".join(owners))
        if not files and not is_call:
            return self._missing_key(reference, name)
        if not self._code.has(name):
            return self._missing_anywhere(reference, name, bool(files) and self._is_inward)
        return self._missing_from(files, reference, name, False) if len(owners) > 1 or "::" in reference.name else None

    def _missing_key(self, reference: Reference, last: str) -> MissingText:
        """A setting such as `server.port`, which the code spells whole or in parts."""
        is_gone = not any(map(self._code.has, {last} | spelling.respellings(last)))

        def is_in(file: str, data: bytes) -> bool:
            is_quoted = any(f"{quote}{reference.name}{quote}".encode() in data for quote in "'\"")
            if is_quoted and not is_aside(file) and (is_gone or not self._code.files_with(reference.name)):
                return True
            return is_gone and self._was_ours(last, file, data)

        return MissingText(reference, Aim.POSSIBLE, is_in, None, last.encode())

    def _missing_from(self, files: list[str], reference: Reference, name: str, expected: bool) -> MissingText | None:
        if not files or any(self._code.is_in_file(file, name) for file in files):
            return None
        holders = [file for file in self._code.files_with(name) if not is_aside(file)]
        return MissingText(
            reference,
            Aim.plain_if(expected),
            is_in=lambda file, data: self._code.holds(name, [(file, data)]),
            files=files,
            word=name.encode(),
            guess=f"{holders[0]}#{name}" if len(holders) == 1 and holders[0] not in files else None,
        )

    def _is_the_documents_own(self, name: str) -> bool:
        """A variable that one of its commands sets and another reads."""
        text = self._page.text
        return f"{name}=" in text and (f"${name}" in text or f"${{{name}}}" in text)

    def _names_a_module(self, name: str) -> bool:
        path = "/".join(spelling.segments(name))
        return bool(self._listing.ending_in(path) or self._listing.modules(path) or self._listing.ending_in(name))


def _is_borrowed(data: bytes, name: str) -> bool:
    """Whether the file only imports the name, or reaches it through another. A library's name outlives its use here."""
    before = [data[data.rfind(b"\n", 0, at) + 1 : at] for at in places(data, name)]
    return not name.isupper() and (
        any(map(_IMPORTS.match, before)) or all(_ANOTHERS.search(each[-8:]) for each in before)
    )


def _declares_flag(name: str, file: str, data: bytes) -> bool:
    """Code also passes flags, to other programs."""
    before = (data[max(at - 80, 0) : at] for at in places(data, name))
    return not is_aside(file) and any(map(_DECLARES_FLAG.search, before))


def _last_word(name: str) -> bytes:
    return words_of(name)[-1].encode()
