"""Whether a tree still gives the answers that a watched tree of the same commit gave."""

from typing import NamedTuple

from xxhash import xxh3_64_hexdigest

from moorline.git.tree import Tree
from moorline.git.watched import Answers, Question, WatchedTree, read_answers
from moorline.git.witness import Witness
from moorline.git.working import WorkingTree

_MOST_WITNESSED = 64


class _Witnessed(NamedTuple):
    answers: Answers
    witness: Witness
    # Those that it says nothing of.
    others: list[Question]


# Answers that this process has found to hold, by the tree's root and their hash. A server meets them again and again.
# A command meets them once, so they are witnessed only the second time.
_held: dict[tuple[str, str], _Witnessed | None] = {}


class Recheck:
    """Serves one request. It asks on its own account, so that no new result comes to rest on what it asks."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._asked = WatchedTree(tree)
        self._outcomes: dict[str, bool] = {}

    def holds(self, written: bytes, given: Answers) -> bool:
        """`given` has what the request has asked the tree anyway, which is compared whatever a witness says."""
        key = xxh3_64_hexdigest(written)
        if key not in self._outcomes:
            tree = self._tree
            if type(tree) is WorkingTree:
                self._outcomes[key] = self._holds_on_disk(tree, written, (tree.root, key), given)
            else:
                self._outcomes[key] = self._asked.gives(read_answers(written))
        return self._outcomes[key]

    def _holds_on_disk(self, tree: WorkingTree, written: bytes, key: tuple[str, str], given: Answers) -> bool:
        known = _held.get(key)
        if known and tree.bears_out(known.witness):
            agrees = all(known.answers.get(question, answer) == answer for question, answer in given.items())
            return agrees and self._asked.gives({question: known.answers[question] for question in known.others})
        answers = read_answers(written)
        if not self._asked.gives(answers):
            return False
        witnessed = _witnessed(tree, answers) if key in _held else None
        if len(_held) >= _MOST_WITNESSED:
            _held.clear()
        _held[key] = witnessed
        return True


def _witnessed(tree: WorkingTree, answers: Answers) -> _Witnessed | None:
    plain = set(filter(tree.is_plain, {path for _, path in answers}))
    witness = tree.witness(plain)
    return witness and _Witnessed(answers, witness, [question for question in answers if question[1] not in plain])
