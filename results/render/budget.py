"""Fits a packet to a token budget: diffs go first, then the lowest ranks. A claim is shown whole or not at all."""

from bisect import bisect_left

from msgspec.structs import replace

from moorline.results.claims import Result
from moorline.results.packet import Packet, Related
from moorline.results.render.packet import render

BYTES_PER_TOKEN = 4


def fit(packet: Packet, budget: int) -> Packet:
    """The best claim always stays, even if it alone is over the budget."""

    def fits(candidate: Packet) -> bool:
        return len(render(candidate).encode("utf-8", "replace")) <= budget * BYTES_PER_TOKEN

    count = len(packet.claims)
    if fits(packet):
        return packet
    bare = bisect_left(range(count + 1), True, key=lambda trimmed: fits(_without_diffs(packet, trimmed)))
    packet = _without_diffs(packet, min(bare, count))
    if bare <= count:
        return packet
    dropped = bisect_left(range(count), True, key=lambda dropped: fits(_without_lowest(packet, dropped)))
    packet = _without_lowest(packet, max(min(dropped, count - 1), 0))
    return packet if fits(packet) else replace(packet, components=(), flows=())


def _without_diffs(packet: Packet, lowest: int) -> Packet:
    kept = len(packet.claims) - lowest
    return replace(packet, claims=(*packet.claims[:kept], *map(_without_diff, packet.claims[kept:])))


def _without_diff(claim: Result) -> Result:
    anchors = tuple(replace(anchor, diff=None) for anchor in claim.anchors)
    return replace(claim, anchors=anchors, dependencies=tuple(replace(each, diff=None) for each in claim.dependencies))


def _without_lowest(packet: Packet, count: int) -> Packet:
    kept = len(packet.claims) - count
    gone = {claim.id for claim in packet.claims[kept:]}

    def supported(related: tuple[Related, ...]) -> tuple[Related, ...]:
        trimmed = (replace(each, claims=tuple(id for id in each.claims if id not in gone)) for each in related)
        return tuple(each for each in trimmed if each.claims)

    return replace(
        packet,
        claims=packet.claims[:kept],
        ranked=tuple(each for each in packet.ranked if each.id not in gone),
        components=supported(packet.components),
        flows=supported(packet.flows),
        omitted=count,
    )
