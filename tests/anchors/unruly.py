"""Jobs that do to a parser process what a faulty grammar would."""

import os
import time
from typing import NamedTuple

from moorline.base import limits


class Crash(NamedTuple):
    signal: int
    parses: bool = True

    def run(self, document):
        os.kill(os.getpid(), self.signal)


class Spin(NamedTuple):
    parses: bool = True

    def run(self, document):
        from tree_sitter_language_pack import get_parser

        # This grammar never returns from this input, and never calls back into Python.
        get_parser("cobol").parse(b"x")


class Stall(NamedTuple):
    """Uses no CPU time, and never answers."""

    parses: bool = True

    def run(self, document):
        time.sleep(3600)


class ShortenWallTime(NamedTuple):
    parses: bool = True

    def run(self, document):
        limits.PARSE_WALL_SECONDS = 0.1
