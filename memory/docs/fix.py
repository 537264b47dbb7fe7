"""Rewrites the paths that git shows were renamed, and keeps every other byte."""

import codecs
import posixpath
import re
from pathlib import Path
from urllib.parse import quote, unquote

from moorline.base.files import write_atomically
from moorline.base.text import decode, encoding_of
from moorline.memory.docs.documents import Page
from moorline.memory.docs.listing import joined
from moorline.memory.docs.mention import Origin
from moorline.memory.docs.references import Reference
from moorline.results.docs import ReferenceKind

_PARTS = re.compile(r"(?P<start>\.[/\\]|/|)(?P<path>.*?)(?P<end>[/\\]?(?:[#?].*|:L?\d.*)?)", re.DOTALL)
# Anything else could end a code span or a link, or mean something to a shell.
_PLAIN_PATH = re.compile(r"[\w./@+-]+")


def rewritten(reference: Reference, page: Page, old: str, new: str) -> str | None:
    """The reference as it would be written for the new path. None if that cannot be done in its place."""
    parts = _PARTS.fullmatch(reference.written)
    if parts is None:
        return None
    is_link = reference.kind is ReferenceKind.LINK
    written = (unquote(parts["path"]) if is_link else parts["path"]).replace("\\", "/")
    path = _in_the_manner_of(written, "" if parts["start"] == "/" else page.folder, old, new, reference)
    if path is None:
        return None
    path = quote(path, safe="/@+") if is_link else path
    if not is_link and not _PLAIN_PATH.fullmatch(path):
        return None
    start = "" if path.startswith("../") else parts["start"]
    return start + (path.replace("/", "\\") if "\\" in reference.written else path) + parts["end"]


def _in_the_manner_of(written: str, folder: str, old: str, new: str, reference: Reference) -> str | None:
    is_drawn_inside = reference.mention.origin is Origin.DRAWN and bool(reference.mention.within)
    if not is_drawn_inside:
        if joined(folder, written) == old:
            return posixpath.relpath("/" + new, "/" + folder)
        if written == old:
            return new
    if not old.endswith("/" + written):
        return None
    # It was short for the whole path, and stays so if it has not left the folder that was understood.
    understood = old.removesuffix(written)
    if new.startswith(understood):
        return new.removeprefix(understood)
    return None if is_drawn_inside else new


def apply(root: Path, page: Page, changes: list[tuple[Reference, str]]) -> bool:
    """False, with nothing written, if the file is no longer as it was read or its encoding cannot take the change."""
    file = root / page.file
    data = file.read_bytes()
    if decode(data) != page.text:
        return False
    encoding = encoding_of(data)
    text = data.decode(encoding)
    lines = text.split("\n" if "\n" in text else "\r")
    for reference, replacement in sorted(changes, key=lambda change: -change[0].column):
        line = lines[reference.line - 1]
        start = reference.column + (reference.line == 1 and line.startswith(codecs.BOM_UTF8.decode()))
        if not line.startswith(reference.written, start):
            return False
        lines[reference.line - 1] = line[:start] + replacement + line[start + len(reference.written) :]
    try:
        write_atomically(file, ("\n" if "\n" in text else "\r").join(lines).encode(encoding))
    except UnicodeEncodeError:
        return False
    return True
