"""Jobs that do to a parser process what a faulty grammar would."""

import os
from typing import NamedTuple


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
