"""What shell commands refer to: the scripts and targets that they run, and the files that they are given."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from moorline.memory.docs.mention import Mention, Origin, as_path
from moorline.results.docs import ReferenceKind

_WORD = re.compile(
    r"""(?P<comment>(?<!\S)#.*)|\\\n|(?P<end>\n|&&|\|\|?|;)|(?P<word>(?:"[^"\n]*"|'[^'\n]*'|[^\s;|&])+)"""
)
_HEREDOC = re.compile(r"<<-? ?['\"]?(\w+)['\"]?.*?(?:\n\s*\1\b|\Z)", re.DOTALL)
_PROMPT = re.compile(r"^[ \t]*[$%>❯] ", re.MULTILINE)
_ASSIGNMENT = re.compile(r"([A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+)=|\w+=")
_SCRIPT_NAME = re.compile(r"[A-Za-z][\w:./-]*\w")
_SNAKE = re.compile(r"[a-z][a-z0-9]*(?:_[a-z0-9]+)+")
_PACKAGE_MANAGERS = {"npm", "pnpm", "yarn", "bun", "composer"}
_TASK_RUNNERS = {"make", "just"}
_INTERPRETERS = {
    "python",
    "python3",
    "node",
    "tsx",
    "ts-node",
    "deno",
    "ruby",
    "php",
    "bash",
    "sh",
    "zsh",
    "source",
    ".",
}
_WRAPPERS = {"sudo", "env", "export", "time", "exec", "npx", "uv", "poetry", "pipenv", "bundle", "run"}
# Their arguments need not exist yet, or are not in this repository.
_MAKERS = {"mkdir", "touch", "rm", "echo", "printf", "curl", "wget", "git", "gh", "docker", "tar", "ln", "tee", "ssh"}
_COPIERS = {"cp", "mv", "rsync", "install"}
_OUTPUT = re.compile(r"\d?>+|-o|-O|--?(?:[\w-]*-)?(?:out|output|dest|to|target)(?:-\w+)?")
# After these a tool's next word is a value, not what it runs.
_VALUED = {"-C", "-f", "-F", "--filter", "--dir", "--cwd", "--prefix", "--workspace", "--file", "--directory"}


class _Word(NamedTuple):
    offset: int
    text: str


def has_commands(text: str) -> bool:
    """For a block that does not say that it is a shell's."""
    known = _PACKAGE_MANAGERS | _TASK_RUNNERS | _INTERPRETERS | {"cd"}
    firsts = [command[0].text for command in _commands(text)]
    return bool(_PROMPT.search(text)) or any(first in known or first.startswith("./") for first in firsts)


def mentions(text: str) -> Iterator[Mention]:
    for command in _commands(text):
        while command and (command[0].text in _WRAPPERS or _ASSIGNMENT.match(command[0].text)):
            first = command.pop(0)
            if (assigned := _ASSIGNMENT.match(first.text)) and assigned[1]:
                yield Mention(ReferenceKind.SETTING, first.offset, assigned[1], assigned[1], Origin.ARGUMENT)
        if command:
            yield from _in_command(command[0], command[1:])


def _commands(text: str) -> list[list[_Word]]:
    text = _HEREDOC.sub(lambda found: " " * len(found[0]), text)
    if _PROMPT.search(text):
        # Where there are prompts, the other lines are output.
        lines = text.split("\n")
        text = "\n".join(_PROMPT.sub(_spaces, line) if _PROMPT.match(line) else " " * len(line) for line in lines)
    commands: list[list[_Word]] = [[]]
    for found in _WORD.finditer(text):
        if found["end"]:
            commands.append([])
        elif found["word"]:
            commands[-1].append(_Word(found.start(), found["word"]))
    return [command for command in commands if command]


def _spaces(found: re.Match[str]) -> str:
    return " " * len(found[0])


def _in_command(program: _Word, arguments: list[_Word]) -> Iterator[Mention]:
    if program.text in _MAKERS:
        return
    if program.text in _COPIERS:
        arguments = arguments[:-1]
    if program.text in _PACKAGE_MANAGERS | _TASK_RUNNERS:
        yield from _task(program.text, arguments)
    elif program.text in _INTERPRETERS and arguments:
        program, *arguments = arguments
    runs_a_file = bool(as_path(program.text))
    if runs_a_file:
        yield from _path(program, Origin.RUN)
    for before, word in zip([program, *arguments], arguments, strict=False):
        if _OUTPUT.fullmatch(before.text):
            continue
        if runs_a_file and _SNAKE.fullmatch(word.text):
            yield Mention(ReferenceKind.SYMBOL, word.offset, word.text, word.text, Origin.ARGUMENT)
        else:
            yield from _path(word, Origin.ARGUMENT)


def _operands(tool: str, arguments: list[_Word]) -> list[_Word]:
    """Without flags, their values, and assignments."""
    return [
        word
        for before, word in zip([_Word(0, tool), *arguments], arguments, strict=False)
        if not word.text.startswith("-") and "=" not in word.text and before.text not in _VALUED
    ]


def _task(tool: str, arguments: list[_Word]) -> Iterator[Mention]:
    operands = _operands(tool, arguments)
    # Without "run", the word may be one of the package manager's own commands, or a program that it installed.
    is_stated = tool in _TASK_RUNNERS
    if not is_stated and operands and operands[0].text in ("run", "run-script"):
        is_stated, operands = True, operands[1:]
    kind = ReferenceKind.TARGET if tool in _TASK_RUNNERS else ReferenceKind.SCRIPT
    for offset, name in operands if tool == "make" else operands[:1]:
        if not _SCRIPT_NAME.fullmatch(name) or as_path(name):
            return
        yield Mention(kind, offset, name, name, Origin.RUN if is_stated or ":" in name else Origin.ARGUMENT, tool)


def _path(word: _Word, origin: Origin) -> Iterator[Mention]:
    written, _, test = word.text.partition("::")
    if path := as_path(written):
        yield Mention(ReferenceKind.PATH, word.offset, written, path, origin)
        test = test.partition("[")[0]
        if re.fullmatch(r"\w+(?:::\w+)*", test):
            yield Mention(ReferenceKind.SYMBOL, word.offset, word.text, test, Origin.SPAN, within=path)
