"""Which of a project's instruction files each agent loads as it starts."""

import posixpath
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from moorline.agents.setup.parts import Section
from moorline.agents.setup.saved import text_of
from moorline.base.errors import InputError
from moorline.base.reading import parse_json
from moorline.git.repository import Repository

CURSOR_RULE = ".cursor/rules/moorline.mdc"
# Personal files, beside which the agent does not read AGENTS.md.
HIDES_AGENTS_MD = {"claude": "CLAUDE.local.md", "codex": "AGENTS.override.md"}
_RULES = {
    "claude": ".claude/rules/**/*.md",
    "cursor": ".cursor/rules/**/*.mdc",
    "copilot": ".github/instructions/**/*.md",
}
_CODE = re.compile(r"^(```|~~~).*?^\1|`[^`\n]*`", re.DOTALL | re.MULTILINE)
_IMPORT = re.compile(r"(?<!\S)@(\S+\.md)\b")
_IMPORT_HOPS = 4


def instruction_files(repository: Repository, agent: str) -> list[str]:
    """They need not exist. The first is where our instructions go, unless another has them already."""
    files = _FILES[agent](repository)
    if agent in ("claude", "gemini"):
        for _ in range(_IMPORT_HOPS):
            imported = [other for file in files for other in _imports(repository.root, file)]
            files = list(dict.fromkeys([*files, *imported]))
    return files


def loaded_at_start(repository: Repository, agent: str) -> list[str]:
    """With its personal file and its folder of rules."""
    root = repository.root
    rules = root.glob(_RULES[agent]) if agent in _RULES else ()
    personal = [HIDES_AGENTS_MD[agent]] if agent in HIDES_AGENTS_MD else []
    return [*instruction_files(repository, agent), *personal, *(rule.relative_to(root).as_posix() for rule in rules)]


def _claude(repository: Repository) -> list[str]:
    """It reads the AGENTS.md files, nested ones too, only while there is no CLAUDE.md, so none is made beside them."""
    root, own = repository.root, ["CLAUDE.md", ".claude/CLAUDE.md"]
    if any(_has_their_text(root, file) for file in own):
        return own
    nested = (file for file in repository.working_tree().paths() if file.endswith("/AGENTS.md"))
    if _has_their_text(root, "AGENTS.md") or any(nested):
        return ["AGENTS.md", ".claude/AGENTS.md"]
    return ["CLAUDE.md", "AGENTS.md"]


def _gemini(repository: Repository) -> list[str]:
    with suppress(InputError, KeyError, TypeError):
        named = parse_json(text_of(repository.root, ".gemini/settings.json"), "settings")["context"]["fileName"]
        names = [named] if isinstance(named, str) else named
        if names and all(isinstance(name, str) and name.endswith(".md") for name in names):
            return list(names)
    return ["GEMINI.md"]


_FILES: dict[str, Callable[[Repository], list[str]]] = {
    "codex": lambda _: ["AGENTS.md"],
    "claude": _claude,
    "gemini": _gemini,
    "cursor": lambda _: [CURSOR_RULE, "AGENTS.md", "CLAUDE.md"],
    "copilot": lambda _: [".github/copilot-instructions.md", "AGENTS.md", "CLAUDE.md"],
}


def _has_their_text(root: Path, file: str) -> bool:
    try:
        return bool(Section(file, "").removed(text_of(root, file)).strip())
    except ValueError:
        return True


def _imports(root: Path, file: str) -> list[str]:
    written = _IMPORT.findall(_CODE.sub("", text_of(root, file)))
    return [posixpath.normpath(posixpath.join(posixpath.dirname(file), path)) for path in written]
