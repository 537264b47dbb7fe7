"""BERT's tokenizer for plain ASCII. Starting the `tokenizers` library takes a fifth of a query's whole process."""

import re
from functools import lru_cache
from pathlib import Path

import msgspec

_PIECES = re.compile(r"[a-z0-9]+|\S")
# Anything but printable ASCII, or a special token such as [SEP].
_NOT_PLAIN = re.compile(r"[^ -~\t\n\r]|\[[A-Z]+\]")
_LONGEST_WORD = 100
_WORDS_REMEMBERED = 20_000


class _Model(msgspec.Struct):
    vocab: dict[str, int]


class _File(msgspec.Struct):
    model: _Model


class WordPiece:
    def __init__(self, path: Path, most: int) -> None:
        self._ids = msgspec.json.decode(path.read_bytes(), type=_File).model.vocab
        self._most = most
        self._pieces = lru_cache(_WORDS_REMEMBERED)(self._split)

    def encode(self, text: str) -> list[int] | None:
        """The ids that the library would give, or None for a text that needs it."""
        if _NOT_PLAIN.search(text):
            return None
        ids = [id for word in _PIECES.findall(text.lower())[: self._most] for id in self._pieces(word)]
        return [self._ids["[CLS]"], *ids[: self._most - 2], self._ids["[SEP]"]]

    def _split(self, word: str) -> list[int]:
        """Longest known piece first. The vocabulary has every ASCII character."""
        if len(word) > _LONGEST_WORD:
            return [self._ids["[UNK]"]]
        found, prefix = [], ""
        while word:
            end = next(end for end in range(len(word), 0, -1) if prefix + word[:end] in self._ids)
            found.append(self._ids[prefix + word[:end]])
            word, prefix = word[end:], "##"
        return found
