"""A tree that notes what it was asked and what it answered, so that a result can be shown to hold still."""

from collections.abc import Callable, Iterable

import msgspec
from xxhash import xxh3_64_hexdigest

from moorline.git.tree import Content, Tree, digest_of

# The name of a method of `Tree`, and its argument if it takes one.
Question = tuple[str, str]
Answers = dict[Question, str]


class WatchedTree:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self.kind = type(tree).__name__
        self.answers: Answers = {}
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
        self._note("read", path, digest_of(content))
        return content

    def digest(self, path: str) -> str:
        digest = self._tree.digest(path)
        self._note("read", path, digest)
        return digest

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
        return msgspec.msgpack.encode(sorted(self.answers.items(), key=lambda each: (not each[0][1], each)))

    def gives(self, answers: Answers) -> bool:
        given = self.answers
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
        return self.answers.get((method, argument))

    def _note(self, method: str, argument: str, answer: str) -> None:
        # A commit never changes.
        if self._tree.is_working and self.answers.setdefault((method, argument), answer) != answer:
            self.is_steady = False


def read_answers(written: bytes) -> Answers:
    return dict(msgspec.msgpack.decode(written, type=list[tuple[Question, str]]))


def _digest(names: Iterable[str]) -> str:
    return xxh3_64_hexdigest("\0".join(names).encode("utf-8", "surrogateescape"))
