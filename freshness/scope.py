"""Which claims a past commit can speak for."""

from datetime import datetime

from moorline.base.paths import CLAIMS_FOLDER
from moorline.git.history import History
from moorline.graph.model import Entry, Verification


class Scope:
    """A claim baselined later than the commit is out of scope there: its code is not gone, but yet to come."""

    def __init__(self, history: History, commit: str) -> None:
        self._history = history
        self._commit = commit
        found = history.commit(commit)
        self.time = found.time if found else 0
        self._has_claims_folder = history.blob_id(commit, CLAIMS_FOLDER) is not None
        self._earlier: dict[str, bool | None] = {}

    def __contains__(self, entry: Entry) -> bool:
        if self._has_claims_folder and entry.author is not None:
            # It was read from the commit's own files.
            return True
        return not entry.verifications or any(self._covers(each, entry.at) for each in entry.verifications)

    def _covers(self, verification: Verification, written_at: str) -> bool:
        commit = verification.commit
        if commit is None or commit == self._commit:
            return not verification.uncommitted
        if commit not in self._earlier:
            self._earlier[commit] = self._is_earlier(commit)
        earlier = self._earlier[commit]
        if earlier and verification.uncommitted:
            # Its edits cannot be here until a commit has touched one of its files.
            files = {each.file for each in verification.baselines if each}
            return any(
                self._history.blob_id(commit, file) != self._history.blob_id(self._commit, file) for file in files
            )
        return datetime.fromisoformat(written_at).timestamp() <= self.time if earlier is None else earlier

    def _is_earlier(self, commit: str) -> bool | None:
        """By ancestry where there is some, as clocks can lie. None if this clone lacks the commit."""
        base = self._history.merge_base(commit, self._commit)
        if base in (commit, self._commit):
            return base == commit
        found = self._history.commit(commit)
        return found.time <= self.time if found else None
