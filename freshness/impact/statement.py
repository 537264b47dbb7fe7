"""What a statement says, as far as its words tell."""

import math
import re
from collections.abc import Collection, Iterable

from moorline.freshness.impact.exhibits import FileText
from moorline.wording.mentions import mentions, stems_in

# What follows one of these, to the end of its clause, is said not to be so.
_DENIAL = re.compile(
    r"(?:(?<!-)\b(?:not|no|never|none|nothing|neither|nor|cannot|without)\b|n['’]t\b)"
    r"(?=((?:\s+[^\s;,:]*[^\s;,:.]){1,6}))",
    re.IGNORECASE,
)
# A negation in one of these only says when the statement holds.
_CONDITION = re.compile(r"\b(?:when|whenever|if|unless|while|until|with)\b[^,;.]*", re.IGNORECASE)
# The rest of the sentence lists all that there is, unless it gives a condition.
_CLOSED_LIST = re.compile(
    r"(?<!-)\b(?:only|exactly|solely|nothing but)\b(?!\s+(?:when|if|while|after|before|once|for|on|in)\b)"
    r"((?:[^.;]|\.\S){1,300})",
    re.IGNORECASE,
)
_ORDERED = re.compile(r"\b(?:before|after|then|first|last|finally|order|precede[sd]?|prior)\b", re.IGNORECASE)
_FILLERS = stems_in("also always currently each every never now only still already actually really simply")
# A short file says little about which words are rare, so it is taken to have this many more lines.
_UNSEEN_LINES = 20
_LEAST_WEIGHT = 0.3


class Statement:
    def __init__(self, text: str, files: Collection[FileText]) -> None:
        """The files are those that it cites."""
        self.text = text
        self.names, self.paths, self.numbers, stems = mentions(text)
        self.stems = stems - _FILLERS
        self.denied = stems_in(" ".join(_DENIAL.findall(_CONDITION.sub(",", text)))) & self.stems
        self.listed = stems_in(" ".join(_CLOSED_LIST.findall(text)))
        self.is_ordered = _ORDERED.search(text) is not None

        lines = _UNSEEN_LINES + sum(file.line_count for file in files)
        uses = {stem: 1 + sum(file.stems[stem] for file in files) for stem in self.stems}
        self._weights = {stem: max(math.log(lines / count), _LEAST_WEIGHT) for stem, count in uses.items()}

    def weight(self, stems: Iterable[str]) -> float:
        """Of some of its own stems. The rarer one is in the cited files, the more it says where to look."""
        return math.fsum(map(self._weights.__getitem__, stems))
