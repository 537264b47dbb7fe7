"""Which of many files define a target. Only files that hold the right words are parsed."""

import posixpath
from collections.abc import Callable, Collection, Iterable, Mapping

from moorline.anchors.moves.clues import Clues
from moorline.anchors.resolver import Budget, Resolver
from moorline.anchors.span import Span, Target
from moorline.base.text import decode
from moorline.git.tree import Content
from moorline.grammars.detect import detect

Read = Callable[[str], Content]
# For each target, the files that hold it.
Holders = dict[Target, dict[str, Span]]


def find_places(
    resolver: Resolver, read: Read, files: Iterable[str], targets: Collection[Target], budget: Budget
) -> Holders:
    """Where each of the targets is among the files."""
    clues = Clues(targets)
    likely = {file: clues.likely(text_of(read(file))) for file in files if targets and may_hold(file, clues)}
    return {target: {} for target in targets} | holders(resolver, read, likely, budget)


def holders(resolver: Resolver, read: Read, asked: Mapping[str, Collection[Target]], budget: Budget) -> Holders:
    """Asks each file for its own targets. One that no file has is left out."""
    found: Holders = {}
    for batch in budget.batches(file for file in asked if asked[file]):
        versions = [(file, data) for file in batch if isinstance(data := read(file), bytes)]
        answers = resolver.spans([(version, asked[version[0]]) for version in versions])
        for (file, _), spans in zip(versions, answers, strict=True):
            for target, span in spans.items():
                if isinstance(span, Span):
                    found.setdefault(target, {})[file] = span
    return found


def whole_files(resolver: Resolver, read: Read, files: Iterable[str], budget: Budget) -> dict[str, Span]:
    """Each file's own span."""
    return holders(resolver, read, dict.fromkeys(files, (Target(),)), budget).get(Target(), {})


def may_hold(file: str, clues: Clues) -> bool:
    # A file without a suffix may have a shebang.
    return not clues.need_a_grammar or not suffix_of(file) or detect(file) is not None


def text_of(content: Content) -> str:
    return (decode(content) or "") if isinstance(content, bytes) else ""


def suffix_of(file: str) -> str:
    return posixpath.splitext(file)[1].lower()


def nearest_first(files: Iterable[str], to: str) -> list[str]:
    """Those of the same name, and then those that share most folders."""
    name, folders = posixpath.basename(to), set(to.split("/"))
    return sorted(
        files, key=lambda file: (posixpath.basename(file) != name, -len(folders & set(file.split("/"))), file)
    )
