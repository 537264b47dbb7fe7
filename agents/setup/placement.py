"""What a set of agents needs between them. They read each other's files, and each should get our texts only once.

The instructions name the agents that they are for, which is how a clone knows who is set up.
"""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from moorline.agents.setup.agents import AGENTS
from moorline.agents.setup.loading import CURSOR_RULE, HIDES_AGENTS_MD, instruction_files
from moorline.agents.setup.parts import OwnFile, Part, Section, Theirs
from moorline.agents.setup.saved import locate, text_of
from moorline.agents.setup.texts import instructions, procedure
from moorline.git.repository import Repository

_RULE = "description: When to query and update the Moorline project memory\nalwaysApply: true"
_SKILL = (
    "name: moorline-digest\n"
    "description: Fill the Moorline project memory from this repository's documents and TODO comments. "
    "Use when the memory is empty, or when asked to digest the repository."
)
_FOR = re.compile(r"^<!-- moorline:for ([a-z ]+) -->", re.MULTILINE)
# Where the first release put each agent's instructions, without naming it.
_FIRST_PLACES = {
    "codex": "AGENTS.md",
    "claude": "CLAUDE.md",
    "cursor": CURSOR_RULE,
    "copilot": ".github/copilot-instructions.md",
}


class Arrangement(NamedTuple):
    wanted: list[Part]
    unwanted: list[Part]
    # The parts that serve the agent in question, whoever else they serve.
    own: list[Part]
    warnings: list[str]


def with_agent(repository: Repository, name: str, *, hooks: bool) -> Arrangement:
    root, agent = repository.root, AGENTS[name]
    texts = _texts(repository, {name, *wired_agents(repository)})
    hook_parts = [agent.hooks] if hooks else []
    wanted = [agent.server, *_once_each(texts.values()), *hook_parts]
    unwanted = _present(root, [*agent.superseded, *([] if hooks else [agent.hooks]), *_spare(repository, wanted)])
    warnings = []
    if name in HIDES_AGENTS_MD and texts[name][0].file == "AGENTS.md" and text_of(root, HIDES_AGENTS_MD[name]).strip():
        warnings.append(f"{HIDES_AGENTS_MD[name]} keeps {name} from reading AGENTS.md, where the instructions are.")
    return Arrangement(wanted, unwanted, [agent.server, *texts[name], *hook_parts], warnings)


def without_agent(repository: Repository, name: str) -> Arrangement:
    root, agent = repository.root, AGENTS[name]
    others = wired_agents(repository) - {name}
    texts = _texts(repository, others)
    users = {
        locate(root, part.file): other
        for other, parts in texts.items()
        for part in (AGENTS[other].server, AGENTS[other].hooks, *parts)
    }
    own = [agent.server, *_texts(repository, {name, *others})[name], agent.hooks]
    warnings = [
        f"{part.file} is kept, as the setup for {users[path]} uses the same file."
        for part in own
        if (path := locate(root, part.file)) in users
    ]
    wanted = _once_each(texts.values())
    unshared = [part for part in reversed(own) if locate(root, part.file) not in users]
    unwanted = [*_present(root, [*agent.superseded, *_spare(repository, wanted)]), *unshared]
    return Arrangement(wanted, unwanted, own, warnings)


def wired_agents(repository: Repository) -> set[str]:
    root = repository.root
    marks = [mark for file in _every_instruction_file(repository) for mark in _FOR.findall(text_of(root, file))]
    wired = {name for mark in marks for name in mark.split() if name in AGENTS}
    for name, file in _FIRST_PLACES.items():
        is_unmarked = _present(root, [_instructions(file)]) and not _FOR.search(text_of(root, file))
        # A symlink can give one agent's file another's name.
        if is_unmarked and _present(root, [AGENTS[name].server, *AGENTS[name].superseded]):
            wired.add(name)
    return wired


def has_instructions(repository: Repository) -> bool:
    """Whether agents get our instructions from the project's files."""
    is_hidden = any(text_of(repository.root, file).strip() for file in HIDES_AGENTS_MD.values())
    usual = map(_instructions, ["GEMINI.md", *_FIRST_PLACES.values()])
    return not is_hidden and bool(_present(repository.root, usual))


def _texts(repository: Repository, names: Collection[str]) -> dict[str, list[Part]]:
    """The instructions and the skill that each of these agents gets."""
    root = repository.root
    files = _fewest_files(root, names, lambda name: instruction_files(repository, name))
    skills = _fewest_files(root, names, lambda name: [_skill(folder).file for folder in AGENTS[name].skills])
    return {
        name: [
            _instructions(file, [reader for reader in files if files[reader] == file]),
            OwnFile(skills[name], _SKILL, procedure()),
        ]
        for name, file in files.items()
    }


def _fewest_files(root: Path, names: Collection[str], read_by: Callable[[str], Sequence[str]]) -> dict[str, str]:
    """For each agent, a file that an earlier one has if it reads any such, and else its own."""
    chosen: dict[str, str] = {}
    for name in (name for name in AGENTS if name in names):
        files = read_by(name)
        paths = {locate(root, file) for file in files} - {None}
        chosen[name] = next((file for file in chosen.values() if locate(root, file) in paths), files[0])
    return chosen


def _instructions(file: str, readers: Sequence[str] = ()) -> Part:
    body = f"<!-- moorline:for {' '.join(readers)} -->\n{instructions()}"
    return OwnFile(file, _RULE, body) if file == CURSOR_RULE else Section(file, body)


def _skill(folder: str) -> Part:
    return OwnFile(f"{folder}/skills/moorline-digest/SKILL.md", _SKILL, procedure())


def _every_instruction_file(repository: Repository) -> list[str]:
    return list(
        dict.fromkeys(["GEMINI.md", *(file for name in AGENTS for file in instruction_files(repository, name))])
    )


def _spare(repository: Repository, wanted: Sequence[Part]) -> list[Part]:
    """Our texts, wherever else they could be."""
    texts = [*map(_instructions, _every_instruction_file(repository))]
    texts += [_skill(agent.skills[0]) for agent in AGENTS.values()]
    taken = {locate(repository.root, part.file) for part in wanted}
    return [part for part in texts if locate(repository.root, part.file) not in taken]


def _once_each(groups: Iterable[list[Part]]) -> list[Part]:
    return list({part.file: part for group in groups for part in group}.values())


def _present(root: Path, parts: Iterable[Part]) -> list[Part]:
    return [part for part in parts if _is_in(text_of(root, part.file), part)]


def _is_in(text: str, part: Part) -> bool:
    try:
        return part.removed(text) != text
    except (Theirs, ValueError):
        return False
