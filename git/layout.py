"""What a repository's own files say, read without starting git or loading libgit2."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from moorline.base.errors import GitError, InputError

OBJECT_ID = re.compile(r"[0-9a-f]{40}(?:[0-9a-f]{24})?")
BRANCHES = "refs/heads/"
_SYMBOLIC_DEPTH = 5
_BARE = re.compile(r"\n\s*bare\s*=\s*true")


class Head(NamedTuple):
    """`commit` is None before the first commit, and `branch` when HEAD is detached."""

    commit: str | None
    branch: str | None


class Layout(NamedTuple):
    root: Path
    git_dir: Path
    common_dir: Path
    # By `GIT_DIR`, so that git would not find it from the root.
    is_named: bool = False

    def is_bare(self) -> bool:
        """Whether the root only holds the repository, and perhaps the folders of its worktrees."""
        if self.is_named or self.git_dir != self.common_dir:
            return False
        settings = (read_small(f"{self.git_dir}/config") or "").lower()
        if "worktreeconfig" in settings:
            settings += "\n" + (read_small(f"{self.git_dir}/config.worktree") or "").lower()
        return _BARE.search(settings) is not None

    def worktrees(self) -> list[Path]:
        """The linked ones."""
        pointers = sorted(self.common_dir.glob("worktrees/*/gitdir"))
        return [(pointer.parent / (read_small(str(pointer)) or "")).resolve().parent for pointer in pointers]

    def is_reftable(self) -> bool:
        return os.path.isdir(f"{self.common_dir}/reftable")

    def may_be_sparse(self) -> bool:
        return os.path.exists(f"{self.git_dir}/info/sparse-checkout")

    def needs_command(self) -> bool:
        """Whether libgit2 would refuse this repository or, as with a sparse checkout, misread it."""
        config = read_small(f"{self.common_dir}/config") or ""
        unusual = re.search(r"(?im)^\s*(promisor|partialclone|objectformat\s*=\s*sha256)", config)
        return bool(unusual) or self.is_named or self.is_reftable() or self.may_be_sparse()

    def shallow_edge(self) -> frozenset[str]:
        return frozenset((read_small(f"{self.common_dir}/shallow") or "").split())

    def follow(self, name: str) -> tuple[str, str | None]:
        """The last name in a chain of symbolic refs, and its commit. Not for reftable."""
        for _ in range(_SYMBOLIC_DEPTH):
            # Loose before packed, which is the order that is safe while git packs refs.
            value = read_small(f"{self.git_dir if name == 'HEAD' else self.common_dir}/{name}")
            if value is None:
                return name, self._packed(name)
            if OBJECT_ID.fullmatch(value):
                return name, value
            if not value.startswith("ref:"):
                break
            name = value.removeprefix("ref:").strip()
        raise GitError(f"the ref {name} in {self.common_dir} is damaged. `git fsck` says more.")

    def _packed(self, name: str) -> str | None:
        packed = read_small(f"{self.common_dir}/packed-refs") or ""
        end = (packed + "\n").find(f" {name}\n")
        return packed[packed.rfind("\n", 0, end) + 1 : end] if end > 0 else None


def read_small(path: str) -> str | None:
    """One of git's bookkeeping files, stripped. None if it is not there."""
    try:
        with open(path, "rb", buffering=0) as file:
            return os.fsdecode(file.readall().strip())
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
        return None
    except OSError as error:
        raise GitError(f"cannot read {path}: {error.strerror}.") from None


def layout_at(folder: Path) -> Layout | None:
    """The layout of the checkout whose top folder this is."""
    git_dir = folder / ".git"
    if os.path.isfile(git_dir):
        pointer = read_small(str(git_dir)) or ""
        target = folder / pointer.removeprefix("gitdir:").strip()
        if not pointer.startswith("gitdir:") or not os.path.lexists(target / "HEAD"):
            raise GitError(f"{git_dir} does not point to a repository. If it was moved, run `git worktree repair`.")
        git_dir = target
    elif not os.path.lexists(git_dir / "HEAD"):
        return None
    return _layout(folder, git_dir)


def named_layout() -> Layout | None:
    """The layout that `GIT_DIR` and `GIT_WORK_TREE` name, unless git would find it from its root anyway."""
    git_dir = os.environ.get("GIT_DIR")
    if not git_dir or not os.path.lexists(f"{git_dir}/HEAD"):
        return None
    configured = re.search(r'(?im)^\s*worktree\s*=\s*"?([^"\n]+)', read_small(f"{git_dir}/config") or "")
    top = os.environ.get("GIT_WORK_TREE") or (configured and os.path.join(git_dir, configured[1]))
    root = Path(top or ".").resolve()
    # Every hook in a linked worktree inherits GIT_DIR, and may well have changed its folder since.
    if not top and any(map(layout_at, (root, *root.parents))):
        return None
    named = _layout(root, Path(git_dir))
    return None if named == layout_at(root) and not named.is_bare() else named._replace(is_named=True)


def _layout(root: Path, git_dir: Path) -> Layout:
    git_dir = git_dir.resolve()
    common = read_small(f"{git_dir}/commondir")
    return Layout(root, git_dir, (git_dir / common).resolve() if common else git_dir)


def discover(start: Path) -> tuple[Path, Layout | None]:
    """The project's root, and its layout if git keeps it."""
    if not os.path.isdir(start):
        raise InputError(f"{start} is not a folder." if os.path.exists(start) else f"{start} does not exist.")
    start = Path(start).resolve()
    folders = (start, *start.parents)
    named = named_layout()
    for folder in folders:
        layout = named if named and named.root == folder else layout_at(folder)
        if layout:
            return folder, layout
    if named and start == Path.cwd():
        return named.root, named
    for folder in folders:
        if os.path.isdir(folder / ".moorline") or os.path.isfile(folder / ".moorline.toml"):
            return folder, None
    return start, None
