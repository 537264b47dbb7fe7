"""Git hooks that start a catch-up in the background.

Somebody else's shell hook gains a marked block after its first line, so it keeps its name, folder, arguments and
input. Any other hook moves, under its own name, to a folder beside the hooks folder, and ours hands over to it.
"""

import os
import re
import shlex
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from moorline.base.errors import GitError, InputError
from moorline.base.files import write_atomically
from moorline.git.repository import Repository

HOOKS = ("post-commit", "post-merge", "post-checkout", "post-rewrite")
_BEGIN, _END = "# >>> moorline: `moorline hooks uninstall` removes this block", "# <<< moorline"
_BLOCK = re.compile(rb"^# >>> moorline\b.*?^# <<< moorline\r?\n", re.DOTALL | re.MULTILINE)
_OUR_START = b"#!/bin/sh\n# Created by Moorline.\n"
_SHELL_LINE = re.compile(rb"#![ \t]*(?:\S*/env[ \t]+(?:-S[ \t]+)?|\S*/)(?:ba|da|k|z|a)?sh(?:[ \t][^\r\n]*)?\n")
# Such a script hands itself to another language, which could not parse our block.
_POLYGLOT = re.compile(rb"\bexec\b.*\$\{?0\}?[\"']?\s")
_KEPT_SUFFIX = ".before-moorline"
_CONDITIONS = {"post-checkout": '[ "${3-}" != 0 ] || exit 0  # Only files were checked out.\n  '}
_SCRIPT = """\
(
  {condition}dir=$(git rev-parse --git-dir) || exit 0
  rebasing() {{ [ -d "$dir/rebase-merge" ] || [ -d "$dir/rebase-apply" ]; }}
  if rebasing && [ "${{1-}}" != rebase ]; then exit 0; fi
  set -- {command}
  command -v "$1" || set -- moorline
  if command -v setsid; then set -- setsid "$@"; fi
  trap '' HUP
  # The last hook of a rebase runs just before the rebase ends.
  {{
    for _ in 1 2 3 4 5; do if rebasing; then sleep 1; fi; done
    exec "$@" catch-up --quiet --no-wait
  }} &
) </dev/null >/dev/null 2>&1 || :
"""


class HookChange(msgspec.Struct, frozen=True):
    folder: str
    changed: tuple[str, ...]
    # Hooks that also run somebody else's code, or that are theirs alone again.
    others: tuple[str, ...]
    # A folder in the working tree may be committed, and ours names this machine's Python.
    in_working_tree: bool


class HookStatus(msgspec.Struct, frozen=True):
    folder: str
    installed: tuple[str, ...]
    missing: tuple[str, ...]
    # Installed, but neither the program that they name nor `moorline` on PATH exists any more.
    broken: tuple[str, ...]


def install(repository: Repository, command: Sequence[str] | None = None) -> HookChange:
    """`command` is what stands before `catch-up`; by default, this Python running Moorline."""
    folder = _lasting_folder(repository)
    if os.path.exists(folder) and not folder.is_dir():
        raise InputError(f"core.hooksPath is {folder}, which is not a folder, so git runs no hooks here.")
    # Without -P, Python would import from the checkout, whose modules could shadow ours.
    program = shlex.join(command or (sys.executable, "-P", "-m", "moorline"))
    real = folder.resolve()
    is_shared = not any(place and real.is_relative_to(place) for place in (repository.root, repository.common_dir))
    with _explained(folder):
        folder.mkdir(parents=True, exist_ok=True)
        if is_shared:
            # Its presence is what tells this repository from the others.
            repository.store_dir.mkdir(exist_ok=True)
        changed = tuple(name for name in HOOKS if _install(real / name, _script(name, program, is_shared)))
        _mirror(real)
        return HookChange(str(folder), changed, _others(real), _in_working_tree(repository, real))


def uninstall(repository: Repository) -> HookChange:
    folder = _lasting_folder(repository)
    # Hooks that were installed before core.hooksPath was set are still in git's own folder.
    places = {place.resolve() for place in (folder, repository.hooks_dir(), repository.store_dir.parent / "hooks")}
    changed = set()
    with _explained(folder):
        for place in places:
            changed |= {name for name in HOOKS if _uninstall(place / name)}
            _remove_mirror(place)
        real = folder.resolve()
        names = tuple(name for name in HOOKS if name in changed)
        return HookChange(str(folder), names, _others(real), _in_working_tree(repository, real))


def installed(repository: Repository) -> HookStatus:
    import shutil

    folder = _lasting_folder(repository)
    present, broken = [], []
    with _explained(folder):
        for name in HOOKS:
            block = _BLOCK.search(_text(folder / name))
            if block and _is_run(folder / name):
                present.append(name)
                if not shutil.which(_program(block[0])) and not shutil.which("moorline"):
                    broken.append(name)
    return HookStatus(str(folder), tuple(present), tuple(name for name in HOOKS if name not in present), tuple(broken))


def _lasting_folder(repository: Repository) -> Path:
    """Husky rewrites git's hooks at every `npm install`, as stubs that run the scripts in the folder above."""
    folder = repository.hooks_dir()
    return folder.parent if folder.name == "_" and _is_huskys(folder.parent) else folder


def _is_huskys(folder: Path) -> bool:
    return folder.name == ".husky" or (folder / "_" / "husky.sh").is_file()


def _is_run(hook: Path) -> bool:
    """Husky's stubs hand a script to the shell, so it need not be executable."""
    return os.access(hook, os.X_OK) or (hook.parent / "_" / "h").is_file()


def _script(name: str, program: str, is_shared: bool) -> str:
    condition = _CONDITIONS.get(name, "")
    if is_shared:
        condition += '[ -d "$(git rev-parse --git-common-dir)/moorline" ] || exit 0  # Others share this folder.\n  '
    return _SCRIPT.format(condition=condition, command=program)


def _program(block: bytes) -> str:
    line = re.search(rb"(?m)^ *set -- (.+)", block)
    try:
        return shlex.split(os.fsdecode(line[1]))[0] if line else ""
    except (ValueError, IndexError):
        return ""


def _install(hook: Path, script: str) -> bool:
    before = _text(hook)
    theirs, kept = _BLOCK.sub(b"", before), _kept_folder(hook.parent) / hook.name
    is_ours = theirs.startswith(_OUR_START)
    if os.path.lexists(hook) and not is_ours and not _takes_a_block(hook, theirs):
        kept.parent.mkdir(exist_ok=True)
        # Whatever is there was replaced by its owner since we kept it.
        os.replace(hook, kept)
    if not os.path.lexists(hook):
        theirs, is_ours = _OUR_START, True
    if is_ours and _is_kept(kept):
        place = f'"$(cd -P "$(dirname "$0")" >/dev/null && pwd){_KEPT_SUFFIX}/{hook.name}"'
        script += f'moorline_kept={place}\nif [ -x "$moorline_kept" ]; then exec "$moorline_kept" "$@"; fi\n'
    first_line = _SHELL_LINE.match(theirs)
    cut = len(_OUR_START) if is_ours else first_line.end() if first_line else 0
    after = theirs[:cut] + os.fsencode(f"{_BEGIN}\n{script}{_END}\n") + theirs[cut:]
    if after == before and _is_run(hook):
        return False
    write_atomically(hook, after)
    if is_ours:
        hook.chmod(0o755)
    return True


def _takes_a_block(hook: Path, text: bytes) -> bool:
    """Not a link, whose target is not ours to edit, nor a hook that its owner has switched off."""
    if hook.is_symlink() or not hook.is_file() or not _is_run(hook):
        return False
    if text.startswith(b"#!"):
        return bool(_SHELL_LINE.match(text)) and not _POLYGLOT.search(text)
    # Git gives a text file with no such line to the shell.
    return b"\0" not in text


def _uninstall(hook: Path) -> bool:
    changed = False
    kept = _kept_folder(hook.parent) / hook.name
    # Other installers rename the hook that they find, to `post-commit.legacy` for example.
    for file in (kept, hook, *hook.parent.glob(f"{hook.name}.*")):
        theirs, blocks = _BLOCK.subn(b"", _text(file))
        if not blocks:
            continue
        changed = True
        if theirs != _OUR_START and not (theirs.startswith(_OUR_START) and _is_kept(kept)):
            write_atomically(file, theirs.replace(_OUR_START, b"#!/bin/sh\n", 1))
        elif not _is_kept(kept):
            file.unlink()
        else:
            if theirs != _OUR_START:
                write_atomically(file.with_name(f"{file.name}.added"), theirs)
            os.replace(kept, file)
    if _is_kept(kept) and not os.path.lexists(hook):
        os.replace(kept, hook)
        return True
    return changed


def _kept_folder(folder: Path) -> Path:
    """Beside the hooks folder rather than inside it, so that `../` means what it did."""
    return folder.with_name(folder.name + _KEPT_SUFFIX)


def _mirror_target(entry: Path) -> str:
    return os.path.join("..", entry.parent.name.removesuffix(_KEPT_SUFFIX), entry.name)


def _is_kept(entry: Path) -> bool:
    return os.path.lexists(entry) and not (entry.is_symlink() and os.readlink(entry) == _mirror_target(entry))


def _mirror(folder: Path) -> None:
    """Let a moved hook find the files that lay next to it."""
    kept = _kept_folder(folder)
    for entry in folder.iterdir() if kept.is_dir() else ():
        if entry.suffix != ".sample" and entry.name != ".gitignore":
            # Windows may forbid links, and most hooks need none.
            with suppress(OSError):
                (kept / entry.name).symlink_to(_mirror_target(kept / entry.name))


def _remove_mirror(folder: Path) -> None:
    kept = _kept_folder(folder)
    for entry in list(kept.iterdir()) if kept.is_dir() else ():
        if not _is_kept(entry):
            entry.unlink()
    with suppress(OSError):
        kept.rmdir()


def _others(folder: Path) -> tuple[str, ...]:
    def has_theirs(name: str) -> bool:
        return os.path.lexists(folder / name) and _BLOCK.sub(b"", _text(folder / name)) != _OUR_START

    return tuple(name for name in HOOKS if has_theirs(name) or _is_kept(_kept_folder(folder) / name))


def _in_working_tree(repository: Repository, folder: Path) -> bool:
    if not folder.is_relative_to(repository.root) or folder.is_relative_to(repository.store_dir.parent):
        return False
    return not repository.working_tree().is_ignored((folder / HOOKS[0]).relative_to(repository.root).as_posix())


def _text(hook: Path) -> bytes:
    return hook.read_bytes() if hook.is_file() and not hook.is_symlink() else b""


@contextmanager
def _explained(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise GitError(f"cannot use the hooks in {folder}: {error.strerror}.") from None
