"""Finding a claim by the id that a user gave."""

from moorline.base.errors import InputError, did_you_mean
from moorline.graph.model import Claim, Entry, type_of
from moorline.store.snapshot.reader import Snapshot

_MOST_SEARCHED_FOR_A_HINT = 20_000


def claim_entry(snapshot: Snapshot, claim_id: str) -> Entry:
    claim_id = str(claim_id).strip().encode("utf-8", "replace").decode()
    entry = snapshot.get(claim_id)
    if entry is None:
        known = snapshot.claims() if snapshot.live_claims <= _MOST_SEARCHED_FOR_A_HINT else []
        raise InputError(f'no claim "{claim_id[:200]}".{did_you_mean(claim_id, (each.id for each in known))}')
    if not isinstance(entry.item, Claim):
        raise InputError(f'"{claim_id}" is a {type_of(entry.item)}, not a claim.')
    return entry


def require_live(entry: Entry) -> Entry:
    if not entry.is_live:
        raise InputError(f'"{entry.id}" is no longer live: {entry.reason}.')
    return entry
