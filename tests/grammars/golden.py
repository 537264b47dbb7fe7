"""The recorded canonical form and fingerprints of every sample. `python -m tests.grammars.golden` rewrites them."""

from pathlib import Path

from moorline.anchors.names import display
from moorline.anchors.parse.canonical import CLOSE, OPEN
from moorline.anchors.parse.document import Document
from moorline.anchors.span import SCHEME
from moorline.grammars.identity import identity
from tests.grammars.cases import load_sources

FOLDER = Path(__file__).parent / "golden"
_WIDTH = 120


def record(language, sources):
    """Only the first sample's form is spelled out: enough to read what a change to the engine did."""
    lines = [f"scheme {SCHEME}, {identity(language)}"]
    for at, (file, data) in enumerate(sources):
        document = Document(file, data)
        lines += ["", f"== {file}", f"{document.syntax.fingerprint(())}  (whole file)"]
        lines += [f"{document.syntax.fingerprint(path)}  {display(path)}" for path in document.syntax.symbols]
        if at == 0:
            lines += ["", *_spelled(_nested(iter(document.syntax.tokens(()))), "")]
    return "\n".join(lines) + "\n"


def _nested(tokens):
    items = []
    for token in tokens:
        if token == CLOSE:
            break
        text = token.decode("utf-8", "backslashreplace")
        items.append([text[1:], *_nested(tokens)] if token[:1] == OPEN else ascii(text))
    return items


def _flat(item):
    return item if isinstance(item, str) else f"({' '.join(map(_flat, item))})"


def _spelled(items, indent):
    """Each node on one line if it fits, and otherwise its label with its children below."""
    for item in items:
        if isinstance(item, str) or len(indent + _flat(item)) <= _WIDTH:
            yield indent + _flat(item)
        else:
            yield indent + item[0]
            yield from _spelled(item[1:], indent + "  ")


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for stale in FOLDER.glob("*.txt"):
        stale.unlink()
    for name, samples in load_sources().items():
        (FOLDER / f"{name}.txt").write_text(record(name, samples), "utf-8", newline="\n")
