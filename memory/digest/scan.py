"""What a repository offers a new memory: marked comments, and the files most worth reading."""

import re
from itertools import chain, groupby, islice
from operator import itemgetter

from moorline.anchors.quotes.search import Haystack
from moorline.base.redact import redact
from moorline.git.tree import Tree
from moorline.graph.model import Entry, Kind
from moorline.memory.digest.files import likely_documents, own_files, own_text
from moorline.memory.digest.markers import Marker
from moorline.memory.digest.pages import Cursor, page
from moorline.memory.digest.quoting import flat
from moorline.memory.workspace import Workspace
from moorline.results.digest import Candidate, Quote, Reading, Scan
from moorline.store.snapshot.reader import Snapshot

PAGE = 500
_KINDS = {"TODO": Kind.TASK, "FIXME": Kind.PROBLEM}
_MOST_DOCUMENTS = 100
_NEAR_EMPTY_CHARS = 300
_BOILERPLATE = re.compile(r"\.|(?:un)?licen[cs]e|copying|notice|(?:agents|claude)\.md$", re.IGNORECASE)
_NOTHING = "There is nothing to digest: this tree holds almost no code or documents."


def scan(workspace: Workspace, cursor: str | None = None, size: int = PAGE) -> Scan:
    after = Cursor() if cursor is None else Cursor.parse(cursor)
    root, tree = workspace.root, workspace.repository.working_tree()
    files = own_files(root, tree)
    found = page(root, tree, files, after, size, workspace.reporter)
    candidates = workspace.read(lambda snapshot: _candidates(workspace, tree, snapshot, found.markers))
    documents = (Reading(*each) for each in likely_documents(files) if own_text(root, tree, each[0]))
    is_empty = cursor is None and not candidates and not found.warnings and _is_near_empty(workspace, tree, files)
    return Scan(
        root=str(root),
        candidates=tuple(candidates),
        truncated=found.cursor is not None,
        cursor=str(found.cursor) if found.cursor else None,
        documents=tuple(islice(documents, _MOST_DOCUMENTS)) if cursor is None else (),
        note=_NOTHING if is_empty else None,
        warnings=tuple(found.warnings),
    )


def _is_near_empty(workspace: Workspace, tree: Tree, files: list[str]) -> bool:
    written = 0
    for file in files:
        written += 0 if _BOILERPLATE.match(file) else len(own_text(workspace.root, tree, file) or "")
        if written >= _NEAR_EMPTY_CHARS:
            return False
    return True


def _candidates(
    workspace: Workspace, tree: Tree, snapshot: Snapshot, found: list[tuple[str, Marker]]
) -> list[Candidate]:
    candidates = []
    for file, group in groupby(found, itemgetter(0)):
        markers = [marker for _, marker in group]
        entries = snapshot.citing(file)
        text = redact(own_text(workspace.root, tree, file) or "", keep_lines=True) if entries else ""
        stored = _stored(file, text, markers, entries)
        for each in markers:
            claim, anchor = stored.get(each), Quote(file, each.quote)
            where = (file, each.position.line, each.symbol)
            candidates.append(Candidate(each.word, _KINDS[each.word], each.text, *where, anchor, bool(claim), claim))
    return candidates


def _stored(file: str, text: str, markers: list[Marker], entries: list[Entry]) -> dict[Marker, str]:
    """A claim stands for a marker if it quotes it, or repeats its words and cites its file or symbol."""
    by_quote = {marker.quote: marker for marker in markers}
    words = {marker: flat(marker.text) for marker in markers}
    stored: dict[Marker, str] = {}
    for entry in entries:
        for quote in _quotes_of(entry, file):
            if quote is None:
                matched = _repeated(entry, file, words)
            elif quote in by_quote:
                matched = [by_quote[quote]]
            else:
                matched = _quoted(text, quote, words)
            for marker in matched:
                stored.setdefault(marker, entry.id)
    return stored


def _quotes_of(entry: Entry, file: str) -> set[str | None]:
    """What a claim quotes of the file, as written and as last verified. None stands for an anchor without a quote."""
    baselines = entry.verifications[-1].baselines if entry.verifications else ()
    return {place.quote for place in (*entry.claim.code_anchors, *baselines) if place and place.file == file}


def _repeated(entry: Entry, file: str, words: dict[Marker, str]) -> list[Marker]:
    symbols = {anchor.symbol for anchor in entry.claim.code_anchors if anchor.file == file}
    said = flat(entry.claim.text)
    return [marker for marker in words if words[marker] == said and symbols & {None, marker.symbol}]


def _quoted(text: str, quote: str, words: dict[Marker, str]) -> list[Marker]:
    cited = flat(quote)
    alike = [marker for marker, said in words.items() if said in cited or cited in said]
    haystack = Haystack(text)
    found = next(chain(haystack.find(quote), haystack.find_without_leaders(quote)), None) if alike else None
    if found is None:
        return []
    return [
        marker for marker in alike if found.first_line <= marker.end_line and marker.position.line <= found.last_line
    ]
