"""Takes secrets out of text before it is stored or shown.

Only what has the shape or the place of a credential goes. Randomness alone proves nothing: commit ids, checksums and
long identifiers look the same.
"""

from collections.abc import Iterable, Iterator
from itertools import islice

from moorline.base.redact.bindings import named_secrets
from moorline.base.redact.shapes import shaped_secrets
from moorline.base.redact.values import MARK, Stretch, is_random

__all__ = ["MARK", "mask_for", "redact", "secrets_in"]

_SHORTEST_SOUGHT = 8
# Each costs a scan of the text.
_MOST_SOUGHT = 100


def redact(text: str, *, keep_lines: bool = False) -> str:
    """Applying it again changes nothing. With `keep_lines`, what follows a secret keeps its line number."""
    # Taking one secret out can bring another within reach of its name.
    while secrets := secrets_in(text):
        marked = _marked(text, secrets, keep_lines)
        if marked == text:
            break
        text = marked
    return text


def secrets_in(text: str) -> list[Stretch]:
    """In order, and without overlaps."""
    return _merged(_candidates(text, doubtful=False))


def mask_for(quote: str, text: str) -> tuple[str, str]:
    """A redacted quote and a text, masked alike so that one can be looked for in the other. Lines keep their numbers.

    The quote may have been redacted by earlier rules, or without the name that gives a secret away. So all that any
    rules take for a secret is masked in the text, and whatever of that the quote spells out is masked there too.
    """
    candidates = _candidates(text, doubtful=True)
    secrets = _merged(candidates)
    masked = _marked(text, secrets, keep_lines=True)
    spellings = {text[start:end] for start, end in secrets}
    for start, end in set(candidates) - set(secrets):
        # Earlier rules may have marked only this part of a longer secret.
        first, last = next(secret for secret in secrets if secret[0] <= start and end <= secret[1])
        spellings.add(text[first:start] + MARK + text[end:last])
    for spelling in sorted(spellings, key=lambda spelling: (-len(spelling), spelling)):
        if spelling in quote and spelling not in MARK:
            quote = quote.replace(spelling, MARK)
            masked = masked.replace(spelling, MARK + "\n" * spelling.count("\n"))
    return quote, masked


def _candidates(text: str, doubtful: bool) -> list[Stretch]:
    # The one letter whose lower case is longer, which would shift the offsets.
    lowered = text.replace("İ", "I").lower()
    found = [*shaped_secrets(text, lowered), *named_secrets(text, lowered, doubtful)]
    return found and [*found, *_repetitions(text, found)]


def _repetitions(text: str, secrets: list[Stretch]) -> Iterator[Stretch]:
    """A secret is as much one where it stands without its name. A plain word may be there for another reason."""
    spellings = dict.fromkeys(text[start:end] for start, end in secrets)
    for spelling in islice(spellings, _MOST_SOUGHT):
        at = text.find(spelling) if len(spelling) >= _SHORTEST_SOUGHT and is_random(spelling) else -1
        while at >= 0:
            yield at, at + len(spelling)
            at = text.find(spelling, at + len(spelling))


def _merged(stretches: Iterable[Stretch]) -> list[Stretch]:
    merged: list[Stretch] = []
    for start, end in sorted(stretches):
        if merged and start < merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def _marked(text: str, secrets: list[Stretch], keep_lines: bool) -> str:
    pieces, done = [], 0
    for start, end in secrets:
        lines = "\n" * text.count("\n", start, end) if keep_lines else ""
        pieces += [text[done:start], MARK, lines]
        done = end
    return "".join(pieces) + text[done:]
