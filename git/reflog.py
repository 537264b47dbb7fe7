"""What was done in a checkout, as against what was brought into it."""

import re
from itertools import pairwise
from pathlib import Path

from moorline.git.process import run

_OWN_WORK = re.compile(r"(?:commit|revert|cherry-pick)\b(?! \(merge\))|[^:]*\((?:pick|continue|reword|fixup|squash)\):")
_MOST_MOVES = 500


def last_arrival(root: Path, since: str) -> str:
    """The commit that a checkout, pull, merge or reset last brought here. `since`, if HEAD has only gained work."""
    listing = run(root, "log", "--walk-reflogs", f"-{_MOST_MOVES}", "--format=%H%x00%P%x00%gs", "HEAD", "--", no=(128,))
    moves = [line.split("\0") for line in listing.split("\n") if line]
    for (commit, parents, action), (previous, _, _) in pairwise(moves):
        if commit == since:
            break
        if commit != previous and not _OWN_WORK.match(action):
            ours, *theirs = parents.split() or [""]
            is_merge_made_here = theirs and ours == previous and "Fast-forward" not in action
            return theirs[-1] if is_merge_made_here else commit
    return since
