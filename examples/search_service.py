"""A retrieval service with its own store and ranking, which adds Moorline's quarantine. It needs no model.

python search_service.py --index FILE...          indexes files in chunks of lines
python search_service.py "a note" FILE[#SYMBOL]   stores a note about some code
python search_service.py "a query"                searches both
"""

import json
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from typing import Any

import moorline

CHUNK_LINES = 20


class Notes:
    def __init__(self, root: Path, database: str = ":memory:") -> None:
        self.root = root
        self.db = sqlite3.connect(database, isolation_level=None)
        self.db.execute("CREATE VIRTUAL TABLE IF NOT EXISTS notes USING fts5(text, baseline UNINDEXED, file UNINDEXED)")

    def add(self, text: str, anchors: list[dict[str, Any]]) -> None:
        baseline = moorline.capture(self.root, anchors)
        self.db.execute("INSERT INTO notes VALUES (?, ?, NULL)", (text, json.dumps(baseline)))

    def index(self, files: list[str]) -> dict[str, tuple[str, ...]]:
        """Returns what is wrong with any chunk that it left out."""
        chunks, anchors = {}, {}
        for file in files:
            lines = (self.root / file).read_text("utf-8", "replace").removesuffix("\n").split("\n")
            for first in range(0, len(lines), CHUNK_LINES):
                key, chunk = f"{file}:{first + 1}", lines[first : first + CHUNK_LINES]
                chunks[key] = "\n".join(chunk), file
                anchors[key] = [{"file": file, "start_line": first + 1, "end_line": first + len(chunk)}]
        # The index has the text, so the baselines need not.
        captured = moorline.capture_many(self.root, anchors, source=False)
        self.db.executemany("DELETE FROM notes WHERE file = ?", [(file,) for file in files])
        rows = [(*chunks[key], json.dumps(baseline)) for key, baseline in captured.baselines.items()]
        self.db.executemany("INSERT INTO notes (text, file, baseline) VALUES (?, ?, ?)", rows)
        return captured.problems

    def search(self, query: str, limit: int = 10) -> dict[str, list[str]]:
        """Rank first, check only the winners, and keep their order. A chunk is given as its place now."""
        words = " OR ".join('"' + word.replace('"', '""') + '"' for word in query.split())
        sql = "SELECT rowid, text, baseline, file FROM notes WHERE notes MATCH ? ORDER BY rank LIMIT ?"
        hits = self.db.execute(sql, (words, limit)).fetchall() if words else []
        verdicts = moorline.check(self.root, {row: baseline for row, _, baseline, _ in hits})
        answer: dict[str, list[str]] = {"verified": [], "unproven": [], "stale": []}
        for row, text, _, file in hits:
            verdict = verdicts[row]
            shown = place_of(verdict.anchors[0]) if file else text
            if verdict.freshness != "fresh":
                answer["stale"].append(shown)
            else:
                answer["verified" if verdict.basis == "checked" else "unproven"].append(shown)
        return answer


def place_of(chunk: moorline.AnchorResult) -> str:
    if chunk.start_line is None:
        return chunk.file
    place = f"{(chunk.moved_to or chunk).file}:{chunk.start_line}-{chunk.end_line}"
    return place if chunk.verbatim else f"{place} (index it again)"


def main(text: str, *cited: str) -> None:
    notes = Notes(Path.cwd(), "notes.sqlite")
    with closing(notes.db):
        if text == "--index":
            for key, problems in notes.index(list(cited)).items():
                print(key, *problems)
        elif cited:
            notes.add(text, [dict(zip(("file", "symbol"), each.split("#", 1), strict=False)) for each in cited])
        else:
            print(json.dumps(notes.search(text), indent=2))


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    try:
        main(*sys.argv[1:])
    except (moorline.MoorlineError, OSError) as error:
        sys.exit(str(error))
