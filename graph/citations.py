"""Anchors as people type them: `FILE#SYMBOL`."""

import os
import re
from collections.abc import Callable
from pathlib import Path

_LINES = re.compile(r":\d+(?:-\d+)?$")


def split_anchor(root: Path, written: str, locate: Callable[[str], str] = str) -> dict[str, str | None]:
    """A folder may be called C#, and a Ruby method Mailer#deliver, so the first split that names something wins."""
    cuts = [*(found.start() for found in re.finditer("#", written)), len(written)]
    readings = [(locate(_LINES.sub("", written[:cut].strip()).replace("\\", "/")), written[cut + 1 :]) for cut in cuts]
    existing = (each for each in readings if (os.path.isfile if each[1] else os.path.exists)(root / each[0]))
    file, symbol = next(existing, readings[0])
    return {"file": file, "symbol": symbol or None}
