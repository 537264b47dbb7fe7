"""The parts that `--only` names, in the order of the table. Each takes a corpus and yields figures."""

from bench.speed.parts import audit, cold, docs, history, hooks, moves, quotes, ranges, relevance, sharing, warm, writes

PARTS = {
    "cold": cold.measure,
    "warm": warm.measure,
    "hooks": hooks.measure,
    "sharing": sharing.measure,
    "audit": audit.measure,
    "build": writes.build,
    "apply": writes.bulk,
    "add": writes.add,
    "maintain": writes.maintain,
    "catch-up": history.catch_up,
    "replay": history.replay,
    "moves": moves.measure,
    "quotes": quotes.measure,
    "ranges": ranges.measure,
    "docs": docs.measure,
    "relevance": relevance.measure,
}
