"""For LangChain: `Stamper` goes after the text splitter, and `Checker` after the retriever."""

import json
import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

try:
    from langchain_core.callbacks import Callbacks
    from langchain_core.documents import BaseDocumentCompressor, BaseDocumentTransformer, Document
except ImportError as error:
    raise ImportError("moorline.langchain needs the extra: pip install 'moorline[langchain]'") from error

from moorline._capture import capture_many
from moorline._standalone import check
from moorline.base.errors import InputError
from moorline.base.text import decode
from moorline.freshness.verdicts import Basis, Freshness, Verdict, is_stale
from moorline.git.repository import Repository
from moorline.memory.read.symbols import read_file

__all__ = ["Checker", "Stamper"]

_BASELINE = "moorline_baseline"
_PROBLEM = "moorline_problem"


class Stamper(BaseDocumentTransformer):
    """Gives each chunk its lines and a baseline, as flat metadata that any vector store can keep."""

    def __init__(self, root: "str | os.PathLike[str]") -> None:
        self.root = Path(root)

    def transform_documents(self, documents: Sequence[Document], **kwargs: Any) -> list[Document]:
        """A chunk that cannot be anchored is passed on with the reason."""
        repository = Repository.find(self.root)

        @cache
        def read(source: str) -> tuple[str, str]:
            file, data = read_file(repository, _from_root(source, repository.root))
            return file, decode(data) or ""

        anchors: dict[int, dict[str, Any]] = {}
        added: dict[int, dict[str, Any]] = {}
        for key, document in enumerate(documents):
            try:
                file, text = read(str(document.metadata.get("source", "")))
                start, end = _lines_of(document, text)
                anchors[key] = {"file": file, "start_line": start, "end_line": end}
            except InputError as error:
                added[key] = {_PROBLEM: str(error)}
        repository.close()
        captured = capture_many(self.root, {key: [anchor] for key, anchor in anchors.items()}, source=False)
        for key, problems in captured.problems.items():
            added[key] = {_PROBLEM: " ".join(problems)}
        for key, baseline in captured.baselines.items():
            lines = {name: anchors[key][name] for name in ("start_line", "end_line")}
            added[key] = {**lines, _BASELINE: json.dumps(baseline)}
        return [_with(document, added[key], without=(_BASELINE, _PROBLEM)) for key, document in enumerate(documents)]


class Checker(BaseDocumentCompressor):
    """Marks retrieved chunks and corrects their places. It drops none, and keeps their order."""

    root: Path

    def compress_documents(
        self, documents: Sequence[Document], query: str = "", callbacks: Callbacks | None = None
    ) -> list[Document]:
        stamped = {key: found for key, document in enumerate(documents) if (found := document.metadata.get(_BASELINE))}
        verdicts = check(self.root, stamped)
        unstamped = Verdict(Freshness.FRESH, Basis.NO_BASELINE, ())
        return [_marked(document, verdicts.get(key, unstamped)) for key, document in enumerate(documents)]


def _from_root(source: str, root: Path) -> str:
    """A loader's path is from the current folder, which need not be the root."""
    is_elsewhere = not os.path.exists(root / source) and os.path.exists(source)
    return os.path.abspath(source) if is_elsewhere else source


def _lines_of(document: Document, text: str) -> tuple[int, int]:
    content = document.page_content.replace("\r\n", "\n").removeprefix("\ufeff")
    offset = _offset_of(content, text, document.metadata.get("start_index"))
    start = text.count("\n", 0, offset + len(content) - len(content.lstrip("\n"))) + 1
    return start, start + content.strip("\n").count("\n")


def _offset_of(content: str, text: str, start_index: object) -> int:
    offsets, offset = [], -1
    while content.strip() and (offset := text.find(content, offset + 1)) >= 0:
        offsets.append(offset)
    if not offsets:
        raise InputError("the chunk's text is not in its source as that is now.")
    if len(offsets) == 1:
        return offsets[0]
    for offset in offsets:
        # The splitter counted two characters a line break if its loader kept CRLF.
        if start_index in (offset, offset + text.count("\n", 0, offset)):
            return offset
    raise InputError("its source repeats the chunk's text. Split with add_start_index=True.")


def _marked(document: Document, verdict: Verdict) -> Document:
    marks: dict[str, Any] = {
        "stale": is_stale(verdict),
        "freshness": str(verdict.freshness),
        "basis": str(verdict.basis),
    }
    for found in verdict.anchors:
        marks["verbatim"] = bool(found.verbatim)
        if found.start_line:
            marks |= {"start_line": found.start_line, "end_line": found.end_line}
            if found.moved_to:
                # An absolute path stays absolute.
                source = str(document.metadata.get("source", "")).replace("\\", "/")
                folder = source.removesuffix(found.file) if source.endswith(found.file) else ""
                marks["source"] = folder + found.moved_to.file
    return _with(document, marks)


def _with(document: Document, metadata: dict[str, Any], without: Sequence[str] = ()) -> Document:
    kept = {name: value for name, value in document.metadata.items() if name not in without}
    return document.model_copy(update={"metadata": kept | metadata})
