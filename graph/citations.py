"""Anchors as people type them: `FILE#SYMBOL` and `FILE:10-20`."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

_LINES = re.compile(r":(\d{1,18})(?:-(\d{1,18}))?$")


def split_anchor(root: Path, written: str, locate: Callable[[str], str] = str) -> dict[str, Any]:
    """A folder may be called C#, and a Ruby method Mailer#deliver, so the first split that names something wins."""
    cuts = [*(found.start() for found in re.finditer("#", written)), len(written)]
    readings = [(locate(_LINES.sub("", written[:cut].strip()).replace("\\", "/")), written[cut + 1 :]) for cut in cuts]
    existing = (each for each in readings if (os.path.isfile if each[1] else os.path.exists)(root / each[0]))
    file, symbol = next(existing, readings[0])
    # Packets print a symbol's lines too, and there the name is what is meant.
    if not symbol and (lines := _LINES.search(written.strip().removesuffix("#"))):
        return {"file": file, "symbol": None, "start_line": int(lines[1]), "end_line": int(lines[2] or lines[1])}
    return {"file": file, "symbol": symbol or None}


def typed(file: str, symbol: str | None, lines: tuple[int, int] | None = None) -> str:
    """What `split_anchor` reads."""
    if lines:
        return f"{file}:{lines[0]}-{lines[1]}"
    return f"{file}#{symbol}" if symbol else file
