"""A set of files, and the ways in which a document may name one of them or their folders."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable

from moorline.base.paths import folders_above


class Listing:
    def __init__(self, files: Iterable[str], but_folders: Iterable[str] = ()) -> None:
        self.files = set(files)
        self.folders = {
            folder for parent in {file.rpartition("/")[0] for file in self.files} for folder in _chain(parent)
        }
        self.folders.difference_update(but_folders)
        self.extensions = {extension(file) for file in self.files} - {""}
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for path in sorted(self.files | self.folders):
            self._by_name[path.rpartition("/")[2]].append(path)
        self._by_stem: dict[str, list[str]] = defaultdict(list)
        for file in sorted(self.files):
            self._by_stem[stem(file.rpartition("/")[2])].append(file)

    def __contains__(self, path: str) -> bool:
        return path in self.files or path in self.folders or path == "."

    def ending_in(self, tail: str) -> list[str]:
        """The files and folders whose last segments these are."""
        named = self._by_name.get(tail.rpartition("/")[2], [])
        return [path for path in named if path == tail or path.endswith("/" + tail)]

    def modules(self, tail: str) -> list[str]:
        """The files whose paths end so, once their extensions are taken off."""
        named = self._by_stem.get(tail.rpartition("/")[2], [])
        return [file for file in named if f"/{stem(file)}".endswith("/" + tail)]

    def likeliest(self, path: str) -> str | None:
        """The one of the same name, or the same but for its extension, that shares most folders with the path."""
        name = path.rpartition("/")[2]
        same_stem = [file for file in self.modules(stem(path)) if "/" in path and not file.endswith(".md")]
        folders = set(path.split("/")[:-1])
        ranked = sorted(
            (-len(folders.intersection(each.split("/"))), each) for each in self._by_name.get(name) or same_stem
        )
        if not ranked or (len(ranked) > 1 and ranked[0][0] == ranked[1][0]):
            return None
        return ranked[0][1]

    def without(self, other: "Listing") -> "Listing":
        """Only the files and folders that the other lacks."""
        return Listing(self.files - other.files, but_folders=other.folders)


def joined(folder: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(folder, path))


def tail_of(path: str) -> str:
    """Without leading dots and slashes."""
    return re.sub(r"^(?:\.{0,2}/)+", "", posixpath.normpath(path))


def extension(path: str) -> str:
    name = path.rpartition("/")[2]
    return name[name.rfind(".") :] if "." in name[1:] else ""


def stem(path: str) -> str:
    return path.removesuffix(extension(path))


def _chain(folder: str) -> list[str]:
    return [*folders_above(folder), folder] if folder else []
