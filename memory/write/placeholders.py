"""The words that stand for the user's own in the commands that Moorline prints. Pasted unchanged, they are refused."""

from collections.abc import Iterable, Mapping

from moorline.base.errors import InputError, Problem

_MEANINGS = {
    "TEXT": "the claim's wording",
    "NEW TEXT": "the new wording",
    "WHY": "your reason",
    "TOKEN": "the review token that is shown with the claim",
    "ID": "a claim's id",
    "NEW_ID": "an id of your choice",
    "FILE#SYMBOL": "a path and a symbol, such as net/client.py#Client.fetch",
    "FILE[#SYMBOL]": "a path, with or without a symbol",
}


def refuse_placeholders(anchors: Iterable[object] | None = None, **arguments: object) -> None:
    given = list(arguments.items())
    for anchor in anchors if isinstance(anchors, (list, tuple)) else ():
        if isinstance(anchor, Mapping):
            given.append(("anchors", f"{anchor.get('file')}#{anchor.get('symbol')}"))
    written = [(name, value.strip().strip("\"'")) for name, value in given if isinstance(value, str)]
    problems = [
        Problem(name, f"{word} is a placeholder. Put {_MEANINGS[word]} in its place.")
        for name, word in written
        if word in _MEANINGS
    ]
    if problems:
        raise InputError(*problems)
