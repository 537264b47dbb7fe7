"""Which documents are checked, and their text."""

import os
import posixpath
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from moorline.base import limits
from moorline.base.errors import InputError, did_you_mean
from moorline.base.paths import Paths
from moorline.base.reading import read_text
from moorline.base.text import decode, one_line
from moorline.git.tree import NoFile, Tree, Unreadable
from moorline.memory.digest.files import is_instructions, own_files
from moorline.memory.docs.statements import Statement, imports, statements

_MARKDOWN = re.compile(r"\.(?:md|mdx|mdc|markdown)$", re.IGNORECASE)
_USUAL = re.compile(r"(?:^|/)readme[^/]*$|^docs?/", re.IGNORECASE)
# What was true on its date stays a true record, and a sample's references are not to this repository.
_RECORD = re.compile(
    r"(?:^|[/_.-])(?:change-?logs?|changes|history|news|releases?|release[-_]?notes|whats-?new|upgrad(?:e|ing)"
    r"|migrat(?:ion|ing)s?|adrs?|decisions?|rfcs?|proposals?|plans?|roadmap|post-?mortems?|blog|_?posts|archived?"
    r"|old|updates|research|strategy|drafts?|experiment(?:al|s)"
    r"|investigations?|reports?|retro(?:spective)?s?|(?:issue|pr)-?\d+|v\d+-notes|spec(?=\.)"
    r"|(?:19|20)\d\d-?[01]\d(?:-?[0-3]\d)?)(?=[/_.-])|(?:^|/)(?:v?\d+(?:\.[\dx]+)+|v\d+|version-[^/]+)/",
    re.IGNORECASE,
)
_DATED = re.compile(
    r"^[ >*_|-]*(?:date\b[*_:| \"']+.{0,20}20\d\d|status\b[*_:| \"']+\W*"
    r"(?:draft|propos|plan|supersed|archiv|histor|implemented|complete|done|accepted|approved|rejected|resolved))",
    re.IGNORECASE | re.MULTILINE,
)
_CODE_SAMPLE = re.compile(r"```(?!(?:ba|z)?sh|shell|console|text)\w[^`]*")
_HEADER_CHARS = 1000
_SAMPLE = re.compile(r"(?:^|/)(?:(?:__)?fixtures?(?:__)?|testdata|__snapshots__|templates?)/", re.IGNORECASE)
_SITE = re.compile(r"(?:^|/)(?:docs?|website|site|content|pages)/|\.mdx$")
_IMPORT_HOPS = 4
# These are usually git-ignored, so no listing has them.
_PERSONAL = ("CLAUDE.local.md", "AGENTS.override.md")


class Page(NamedTuple):
    # From the root; absolute for a file outside the repository.
    file: str
    text: str
    statements: list[Statement]

    @property
    def is_outside(self) -> bool:
        return os.path.isabs(self.file)

    @property
    def folder(self) -> str:
        return "" if self.is_outside else posixpath.dirname(self.file)

    @property
    def is_readme(self) -> bool:
        return posixpath.basename(self.file).lower().startswith("readme")

    @property
    def is_in_site(self) -> bool:
        """Whether it may be served as a page of a site."""
        return bool(_SITE.search(self.file))

    @property
    def is_dated(self) -> bool:
        """Whether its first lines make it the record of a day or of a decision."""
        return not self.instructs and not self.is_readme and bool(_DATED.search(self.text, 0, _HEADER_CHARS))

    def shows(self, name: str) -> bool:
        """Whether one of its own samples of code has the name."""
        return any(name in sample for sample in _CODE_SAMPLE.findall(self.text))

    def has_beside(self, path: str) -> bool:
        """For a document outside the repository, whose links may be to its own neighbours."""
        return os.path.lexists(os.path.join(os.path.dirname(self.file), path))

    @property
    def instructs(self) -> bool:
        """Whether it is written for those who work on this code, so that what it names is expected to be here."""
        return self.is_outside or is_instructions(self.file)


def is_markdown(file: str) -> bool:
    return bool(_MARKDOWN.search(file))


class Shelf:
    """The documents of one tree."""

    def __init__(self, root: Path, tree: Tree, warnings: list[str]) -> None:
        self._root = root
        self._tree = tree
        self._warnings = warnings

    def usual(self) -> list[Page]:
        """Instruction files and their imports, READMEs and docs/."""
        return [page for page in self.pages(self._usual_files()) if not page.is_dated]

    def instructions(self) -> list[Page]:
        """Instruction files and their imports."""
        return self.pages(filter(is_instructions, self._usual_files()))

    def named(self, paths: Sequence[str]) -> list[Page]:
        """Each path is a file or a folder, absolute or from the root."""
        return self.pages([file for path in paths for file in self._files_at(path)])

    def only(self, files: Iterable[str]) -> list[Page]:
        """Without their imports."""
        return [page for file in files if (page := self._read(file))]

    def pages(self, files: Iterable[str]) -> list[Page]:
        """With their imports, and sorted. A file that several links lead to is read once."""
        pages: dict[str, Page | None] = {}
        for _ in range(_IMPORT_HOPS + 1):
            new = {file: self._read(file) for file in map(self._followed, files) if file not in pages}
            pages |= new
            files = [file for page in new.values() if page for file in self._imported_by(page)]
        return sorted(filter(None, pages.values()))

    def _usual_files(self) -> list[str]:
        return [*filter(_is_usual, own_files(self._root, self._tree)), *filter(self._is_file, _PERSONAL)]

    def _files_at(self, path: str) -> list[str]:
        try:
            inside = Paths(self._root).inside(path)
        except ValueError:
            return _files_outside(os.path.join(self._root, path))
        content = NoFile.DIRECTORY if inside == "." else self._tree.read(inside)
        if content is NoFile.MISSING:
            hint = did_you_mean(inside, filter(is_markdown, self._tree.paths()))
            raise InputError(f'there is no document "{one_line(path)}".{hint}')
        return self._files_below(inside) if content is NoFile.DIRECTORY else [inside]

    def _files_below(self, inside: str) -> list[str]:
        prefix = "" if inside == "." else inside + "/"
        below = [file for file in self._tree.paths() if file.startswith(prefix) and is_markdown(file)]
        if not below and self._tree.is_working and self._tree.is_ignored(inside + "/any.md"):
            below = [Path(file).relative_to(self._root).as_posix() for file in _files_outside(str(self._root / inside))]
        return [file for file in below if not _is_record(file.removeprefix(prefix))]

    def _followed(self, file: str) -> str:
        if os.path.isabs(file) or not os.path.islink(self._root / file):
            return file
        target = Path(os.path.realpath(self._root / file))
        if not target.is_relative_to(self._root):
            return file
        inside = target.relative_to(self._root).as_posix()
        return inside if self._tree.read(inside) == self._tree.read(file) else file

    def _read(self, file: str) -> Page | None:
        if os.path.isabs(file):
            if not os.path.exists(file):
                return None
            text = read_text(file, "document", limits.DOCUMENT_BYTES)
            return Page(file, text, statements(text))
        content = self._tree.read(file)
        if isinstance(content, bytes) and len(content) > limits.DOCUMENT_BYTES:
            content = Unreadable(f"it is larger than the limit of {limits.DOCUMENT_BYTES // limits.MB} MB")
        decoded = decode(content) if isinstance(content, bytes) else None
        if decoded is not None:
            return Page(file, decoded, statements(decoded))
        if not isinstance(content, NoFile):
            reason = content.reason if isinstance(content, Unreadable) else "it is not text"
            self._warnings.append(f"{one_line(file)} was not checked: {reason}.")
        return None

    def _imported_by(self, page: Page) -> list[str]:
        if page.is_outside:
            return []
        written = [path for statement in page.statements for _, path in imports(statement) if is_markdown(path)]
        files = [posixpath.normpath(posixpath.join(page.folder, path)) for path in written]
        return [file for file in files if not file.startswith(("/", "../")) and self._is_file(file)]

    def _is_file(self, file: str) -> bool:
        return isinstance(self._tree.read(file), bytes)


def _is_usual(file: str) -> bool:
    if _SAMPLE.search(file):
        return False
    return is_instructions(file) or (is_markdown(file) and bool(_USUAL.search(file)) and not _is_record(file))


def _is_record(file: str) -> bool:
    return bool(_RECORD.search(file))


def _files_outside(path: str) -> list[str]:
    if "\0" in path or not os.path.exists(path):
        raise InputError(f'there is no document "{one_line(path)}".')
    path = os.path.abspath(path)
    if os.path.isfile(path):
        return [path]
    if not os.path.isdir(path):
        raise InputError(f'"{one_line(path)}" is neither a file nor a folder.')
    files = (os.path.join(folder, name) for folder, _, names in os.walk(path) for name in names)
    return [file for file in files if is_markdown(file) and os.path.isfile(file)]
