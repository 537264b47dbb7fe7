import random
import subprocess

from moorline.git.ignore import IgnoreRules

PIECES = [
    "a",
    "b",
    "ab",
    ".c",
    "*",
    "*",
    "?",
    "/",
    "/",
    "/**/",
    "[ab]",
    "[!a]",
    "[a-c]",
    "[[:alpha:]]",
    "[[:punct:]]",
    "[[:graph:]]",
    "[[:print:]]",
    "[![:cntrl:]]",
    "\\*",
    "\\ ",
    " ",
]
NAMES = ["a", "b", "ab", "a.c", "*", "a "]


def test_rules_agree_with_git(repo):
    chance = random.Random(7)
    paths = [f"{a}/{b}/{c}" for a in NAMES for b in NAMES for c in NAMES]
    paths += [f"{a}/{b}b.c" for a in NAMES for b in NAMES] + ["b.c", "c"]
    repo.write(dict.fromkeys(paths, ""))

    def rule():
        start, end = chance.choice(["", "", "!", "/", "**/", "#"]), chance.choice(["", "", "/", "/**"])
        return start + "".join(chance.choices(PIECES, k=chance.randint(1, 3))) + end

    outcomes = set()
    for _ in range(150):
        files = {name: "\n".join(rule() for _ in range(3)) for name in (".gitignore", "a/.gitignore")}
        repo.write(files)
        command = ["git", "check-ignore", "-z", "--stdin"]
        answer = subprocess.run(command, cwd=repo.root, input="\0".join(paths), capture_output=True, text=True)
        expected = set(answer.stdout.split("\0")[:-1])
        assert set(filter(IgnoreRules.on_disk(repo.root).ignores, paths)) == expected, files
        outcomes.add(len(expected))
    assert len(outcomes) > 20


def test_a_file_saved_on_windows(repo):
    repo.write({".gitignore": "\ufeffone\r\ntwo\r\n[broken\r\n[z-a]\r\n"})
    rules = IgnoreRules.on_disk(repo.root)
    assert [rules.ignores(name) for name in ("one", "two", "[broken", "m")] == [True, True, False, False]


def test_case_is_ignored_where_git_ignores_it(repo, find):
    repo.write({".gitignore": "secret*.py\nPrivate/\n", "Secret2.py": "", "private/a.py": ""})
    for setting in ("false", "true"):
        repo.git("config", "core.ignoreCase", setting)
        tree = find(repo.root).working_tree()
        assert [tree.is_ignored("Secret2.py"), tree.is_ignored("private/a.py")] == [setting == "true"] * 2
