"""The claims that a change to some files could break, found without a parser."""

import posixpath
from collections.abc import Collection

from moorline.git.tree import Tree
from moorline.graph.model import Entry
from moorline.store.snapshot.reader import Snapshot

# Files that are imported by their folder's name.
_FOLDER_MODULES = frozenset({"__init__", "index", "mod", "lib"})


def exposed(snapshot: Snapshot, tree: Tree, files: Collection[str]) -> list[Entry]:
    found = [entry for file in files for entry in (*snapshot.citing(file), *snapshot.leaning_on(file))]
    untraced = snapshot.untraced() if files else []
    importers = {
        cited for cited in {file for entry in untraced for file in entry.files} if _may_use(tree, cited, files)
    }
    found += [entry for entry in untraced if entry.files & importers]
    return list({entry.id: entry for entry in found}.values())


def _may_use(tree: Tree, cited: str, files: Collection[str]) -> bool:
    """A guess for baselines that do not list their dependencies: it is a neighbour of one, or has its name in it."""
    folder, suffix = posixpath.dirname(cited), posixpath.splitext(cited)[1]
    if any(posixpath.dirname(file) == folder and file.endswith(suffix) for file in files):
        return True
    content = tree.read(cited)
    return isinstance(content, bytes) and any(_module_name(file).encode() in content for file in files)


def _module_name(file: str) -> str:
    folder, name = posixpath.split(file)
    stem, suffix = posixpath.splitext(name)
    return (posixpath.basename(folder) or stem) if stem in _FOLDER_MODULES or suffix == ".go" else stem
