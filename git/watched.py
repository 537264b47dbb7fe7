"""A tree that notes what it was asked and what it answered, so that a result can be shown to hold still."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import msgspec
from xxhash import xxh3_64_hexdigest

from moorline.git.tree import Content, Tree
from moorline.git.witness import Witness
from moorline.git.working import WorkingTree

# The name of a method of `Tree`, and its argument if it takes one.
Question = tuple[str, str]
_MOST_WITNESSED = 64


class _Witnessed(NamedTuple):
    answers: dict[Question, str]
    witness: Witness
    # Those that it says nothing of.
    others: list[Question]


# Answers that this process has found to hold, by the tree's root and their hash. A server meets them again and again.
_witnessed: dict[tuple[str, str], _Witnessed] = {}


class WatchedTree:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self.kind = type(tree).__name__
        self._answers: dict[Question, str] = {}
        # False once a question has had two answers, because a file changed meanwhile.
        self.is_steady = True

    @property
    def commit(self) -> str | None:
        return self._tree.commit

    @property
    def branch(self) -> str | None:
        return self._tree.branch

    @property
    def is_working(self) -> bool:
        return self._tree.is_working

    def read(self, path: str) -> Content:
        content = self._tree.read(path)
        self._note("read", path, xxh3_64_hexdigest(content) if isinstance(content, bytes) else repr(content))
        return content

    def stamp(self, path: str) -> str:
        stamp = self._tree.stamp(path)
        self._note("stamp", path, stamp)
        return stamp

    def paths(self) -> list[str]:
        paths = self._tree.paths()
        self._note("paths", "", _digest(paths))
        return paths

    def names(self, folder: str) -> list[str]:
        names = self._tree.names(folder)
        self._note("names", folder, _digest(names))
        return names

    def uncommitted(self) -> set[str]:
        files = self._tree.uncommitted()
        self._note("uncommitted", "", _digest(sorted(files)))
        return files

    def is_ignored(self, path: str) -> bool:
        is_ignored = self._tree.is_ignored(path)
        self._note("is_ignored", path, str(is_ignored))
        return is_ignored

    def written_answers(self) -> bytes:
        """Raises UnicodeEncodeError for a file's name that is not valid Unicode."""
        # Single files come first, being far cheaper to ask about than the whole tree.
        return msgspec.msgpack.encode(sorted(self._answers.items(), key=lambda each: (not each[0][1], each)))

    def still_answers(self, written: bytes) -> bool:
        """Whether it gives the answers that another tree of the same commit gave."""
        tree = self._tree
        if type(tree) is not WorkingTree:
            return self._gives(_decoded(written))
        key = tree.root, xxh3_64_hexdigest(written)
        if (known := _witnessed.get(key)) and tree.bears_out(known.witness):
            # What has been read anyway is compared by its bytes.
            questions = [each for each in (*self._answers, *known.others) if each in known.answers]
            return self._gives({question: known.answers[question] for question in questions})
        answers = _decoded(written)
        plain = set(filter(tree.is_plain, {path for _, path in answers}))
        witness = tree.witness(plain)
        if not self._gives(answers):
            return False
        if len(_witnessed) >= _MOST_WITNESSED:
            _witnessed.clear()
        if witness:
            _witnessed[key] = _Witnessed(answers, witness, [each for each in answers if each[1] not in plain])
        return True

    def _gives(self, answers: dict[Question, str]) -> bool:
        given = self._answers
        return all((given.get(question) or self._ask(*question)) == answer for question, answer in answers.items())

    def _ask(self, method: str, argument: str) -> str | None:
        asks: dict[str, Callable[[str], object]] = {
            "read": self.read,
            "stamp": self.stamp,
            "paths": lambda _: self.paths(),
            "names": self.names,
            "uncommitted": lambda _: self.uncommitted(),
            "is_ignored": self.is_ignored,
        }
        asks[method](argument)
        return self._answers.get((method, argument))

    def _note(self, method: str, argument: str, answer: str) -> None:
        # A commit never changes.
        if self._tree.is_working and self._answers.setdefault((method, argument), answer) != answer:
            self.is_steady = False


def _decoded(written: bytes) -> dict[Question, str]:
    return dict(msgspec.msgpack.decode(written, type=list[tuple[Question, str]]))


def _digest(names: Iterable[str]) -> str:
    return xxh3_64_hexdigest("\0".join(names).encode("utf-8", "surrogateescape"))
