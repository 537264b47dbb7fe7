"""Whether the tree has what a path names. It may be given from the root, from a folder, or by its last segments."""

import posixpath
import re
from collections.abc import Iterator
from functools import partial

from moorline.base.paths import folders_above
from moorline.git.tree import NoFile
from moorline.grammars.detect import detect
from moorline.memory.docs.code import is_aside
from moorline.memory.docs.documents import Page
from moorline.memory.docs.listing import Listing, extension, joined, tail_of
from moorline.memory.docs.mention import Origin
from moorline.memory.docs.missing import Aim, MissingFile
from moorline.memory.docs.present import Present
from moorline.memory.docs.references import Reference
from moorline.memory.docs.statements import Form

_MADE = re.compile(
    r"(?:^|/)(?:node_modules|dist|build|out|target|coverage|te?mp|logs?|\.?venv|\.git|\.?cache|vendor|obj|\.env[^/]*)(?:/|$)"
    r"|\.(?:log|db|sqlite3?|pid|lock|local)(?:\.\w+)?$"
)
_HOST = re.compile(r"[\w.-]+\.(?:com|org|net|io|dev|ai|in|sh|app|co)/")
# As in Node.js, which is no file.
_PRODUCT = re.compile(r"[A-Z]\w*\.(?:js|ts|rs|py|NET|io|sh)")
_ANY_PROJECTS = re.compile(
    r"^\.|^(?:config|docs?|scripts|tests?|spec)/|\.(?:md|json|ya?ml|toml)$"
    r"|/(?:index|main|app|application|server|lib|mod|config|settings|utils|types|routes?|pages?|__init__)\.",
    re.IGNORECASE,
)
_SEVERAL_WORDS = re.compile(r"[a-z\d][A-Z]|\w[-_.]\w.*\.")


class PathFinder:
    """For one document."""

    def __init__(self, present: Present, page: Page, references: list[Reference], is_inward: bool) -> None:
        self._present = present
        self._listing = present.listing
        self._references = references
        self._is_inward = is_inward
        self._is_readme = page.is_readme
        folder = page.folder
        self._bases = [folder, *reversed(list(folders_above(folder))), ""] if folder else [""]

    def missing(self) -> Iterator[MissingFile]:
        drawings: dict[int, list[Reference]] = {}
        for reference in self._references:
            if reference.mention.origin is Origin.DRAWN:
                drawings.setdefault(reference.statement.block, []).append(reference)
            elif missing := self._named(reference):
                yield missing
        for entries in drawings.values():
            yield from self._drawn(entries)

    def find(self, path: str) -> list[str]:
        """The files or folders that a path may mean."""
        return self._wholly(path, self._listing) or self._listing.ending_in(tail_of(path))

    def _named(self, reference: Reference) -> MissingFile | None:
        path = reference.name
        if self._exactly(path, self._listing) or self._is_outside(path):
            return None
        tail = tail_of(path)
        if self._listing.ending_in(tail) or self._listing.modules(tail):
            # It may be short for a longer path. It is wrong if it was the whole path when it was written.
            return MissingFile(reference, Aim.POSSIBLE, partial(self._wholly, path)) if "/" in tail else None
        if self._is_the_readers(reference) or self._is_unlisted(path):
            return None
        if "/" not in tail and (self._is_made(tail) if "." in tail else _MADE.search(tail)):
            # A build or the product makes one of that name.
            return None
        # Every project has a `src/main.ts`, and a guide for users means the reader's.
        is_common = not _is_distinctive(tail.rpartition("/")[2])
        find = self._wholly if is_common and not self._is_inward else self._loosely
        aim = Aim.plain_if(self._is_expected(reference) and not self._is_made(tail))
        return MissingFile(reference, aim, partial(find, path), self._guess(tail))

    def _drawn(self, entries: list[Reference]) -> Iterator[MissingFile]:
        paths = self._drawn_paths(entries)
        alive = {path for path in paths if self.find(path) or self._listing.modules(path)}
        shows_this_tree = len(alive) * 2 > len(paths)
        if not (self._is_inward or self._is_readme or shows_this_tree):
            return
        absent: list[str] = []
        for reference, path in zip(entries, paths, strict=True):
            if path in alive or any(path.startswith(folder + "/") for folder in absent) or self._is_unlisted(path):
                continue
            absent.append(path)
            if self._is_deeper(path):
                yield MissingFile(reference, Aim.POSSIBLE, partial(self._loosely, path))
                continue
            is_placed = shows_this_tree or (self._starts_here(path) and path.count("/") > 1)
            expected = is_placed and (self._is_inward or self._is_readme) and not self._is_made(reference.name)
            yield MissingFile(reference, Aim.plain_if(expected), partial(self._loosely, path), self._guess(path))

    def _drawn_paths(self, entries: list[Reference]) -> list[str]:
        """A drawing's top folder may be the name of the checkout, which no path in it has."""
        paths = [tail_of(posixpath.join(entry.mention.within, entry.name)) for entry in entries]
        inner = [path.partition("/")[2] or "." for path in paths]
        tops = {path.partition("/")[0] for path in paths}
        if len(tops) > 1 or (self._listing.ending_in(paths[0].partition("/")[0]) and self._count(paths) > 1):
            return paths
        at_root = sum(path != "." and bool(self._exactly(path, self._listing)) for path in inner)
        return inner if at_root > self._count(paths) else paths

    def _count(self, paths: list[str]) -> int:
        return sum(bool(self.find(path)) for path in paths)

    def _is_deeper(self, path: str) -> bool:
        """Drawings leave levels out."""
        holder, _, name = path.rpartition("/")
        return any(f"/{holder}/" in f"/{found}" or not holder for found in self._listing.ending_in(name))

    def _exactly(self, path: str, listing: Listing) -> str | None:
        places = (joined(base, path.lstrip("/")) for base in self._bases)
        return next((place for place in places if place in listing), None)

    def _wholly(self, path: str, listing: Listing) -> list[str]:
        exact = self._exactly(path, listing)
        return [exact] if exact else []

    def _loosely(self, path: str, listing: Listing) -> list[str]:
        if path.startswith("/") and not extension(path):
            # A route, which may happen to be spelled like a folder.
            return []
        # A fixture's files are named like the reader's on purpose.
        namesakes = (found for found in listing.ending_in(tail_of(path)) if self._is_inward or not is_aside(found))
        return self._wholly(path, listing) or list(namesakes)

    def _is_the_readers(self, reference: Reference) -> bool:
        """A guide for users shows commands given the reader's files, and what they print."""
        origin, is_fenced = reference.mention.origin, reference.statement.form in (Form.SHELL, Form.PLAIN)
        is_shown = (origin is Origin.ARGUMENT and "/" not in reference.name) or (origin is Origin.BARE and is_fenced)
        return is_shown and not self._is_inward

    def _is_outside(self, path: str) -> bool:
        return joined(self._bases[0], path).startswith("..")

    def _is_unlisted(self, path: str) -> bool:
        """Git ignores it, or it lies behind a link or in a submodule."""
        tree, tail = self._present.tree, tail_of(path)
        places = [joined(base, path.lstrip("/")) for base in self._bases]
        if "/" in tail:
            parent, _, name = tail.rpartition("/")
            places += [f"{folder}/{name}" for folder in self._listing.ending_in(parent)[:5]]
        return any(
            (tree.read(place) is not NoFile.MISSING and not self._present.is_left_over(place))
            or self._present.is_ignored(place)
            for place in places
            if not place.startswith("..")
        )

    def _is_made(self, tail: str) -> bool:
        """Whether a build or the product itself may make it, or the code knows it as an import, a route or a key."""
        return bool(_MADE.search(tail)) or self._present.code.has(tail)

    def _is_expected(self, reference: Reference) -> bool:
        path, origin = reference.name, reference.mention.origin
        tail = tail_of(path)
        is_file = extension(tail) in self._listing.extensions
        if path.startswith("/") or _HOST.match(path) or (extension(tail) and not is_file):
            return False
        if origin is Origin.RUN and is_file and self._starts_here(tail):
            # In a guide for users, `scripts/deploy.sh` is the reader's own.
            return self._is_inward or self._is_readme or not _ANY_PROJECTS.search(tail)
        if not self._is_inward:
            return is_file and origin is Origin.SPAN and self._would_stand_beside_its_kind(tail)
        may_be_ours = origin is not Origin.ARGUMENT or self._starts_here(tail)
        return may_be_ours and self._is_shaped_like_ours(reference, is_file)

    def _is_shaped_like_ours(self, reference: Reference, is_file: bool) -> bool:
        tail = tail_of(reference.name)
        if "/" not in tail:
            return is_file and _is_distinctive(tail)
        if not self._starts_here(tail):
            return is_file and bool(self._listing.ending_in(tail.partition("/")[0]))
        is_marked_up = reference.mention.origin is not Origin.BARE
        return is_file or reference.name.endswith("/") or (is_marked_up and self._has_folder_of(tail))

    def _would_stand_beside_its_kind(self, tail: str) -> bool:
        """Whether its whole folder is here, and neither that nor its name is one that any project might have."""
        folder, _, name = tail.rpartition("/")
        is_here = bool(folder) and self._exactly(folder, self._listing) in self._listing.folders
        return is_here and bool(detect(name)) and not _ANY_PROJECTS.search(tail)

    def _has_folder_of(self, tail: str) -> bool:
        """`docs/typo` may be a branch and `app/models` a phrase, but the same deeper down is neither."""
        return tail.count("/") > 1 and bool(self._exactly("/".join(tail.split("/")[:2]), self._listing))

    def _starts_here(self, tail: str) -> bool:
        return "/" in tail and self._exactly(tail.partition("/")[0], self._listing) in self._listing.folders

    def _guess(self, tail: str) -> str | None:
        return self._listing.likeliest(tail)


def _is_distinctive(name: str) -> bool:
    """Whether it is more than a convention, such as `service.py`, or a member, such as `config.map`."""
    return bool(detect(name) and _SEVERAL_WORDS.search(name)) and not _PRODUCT.fullmatch(name)
