"""Entries for tests that need no store."""

from itertools import count

from moorline.graph.model import Anchor, Claim, Component, Edge, EdgeKind, Entry, Flow, Kind, Source, State

_positions = count()


def entry(item, state=State.LIVE, **edges):
    links = tuple(
        Edge(EdgeKind(kind), item.id, target) for kind, targets in edges.items() for target in targets.split()
    )
    return Entry(item, "2025-01-01T00:00:00.000000Z", "batch", next(_positions), state, edges=links)


def claim(id, text, *anchors, kind=Kind.FACT, tags=(), **rest):
    cited = tuple(Anchor(*anchor.split("#")) for anchor in anchors)
    return entry(Claim(id, text, kind, code_anchors=cited, tags=tags), **rest)


def ids(found):
    return [getattr(each, "entry", each).id for each in found]


def shop():
    return [
        entry(Component("component.billing", "Billing", "billing/")),
        entry(Component("component.accounts", "Accounts", "accounts/")),
        entry(Flow("flow.checkout", "Checkout"), touches="component.billing"),
        entry(Source("source.1", "postmortem", "docs/incidents/blackfriday.md")),
        claim(
            "c1",
            "A failed charge is tried three times.",
            "billing/gateway.py#Gateway.charge",
            about="component.billing flow.checkout",
        ),
        claim("c2", "Amounts are integers in cents.", "billing/money.py", about="component.billing"),
        claim(
            "c3", "VAT is rounded on each line of an invoice.", "billing/tax.py#vatForLine", about="component.billing"
        ),
        claim(
            "c4", "Sessions expire after 30 minutes.", "accounts/settings.py#SESSION_TTL", about="component.accounts"
        ),
        claim("c5", "Passwords are hashed with Argon2id.", "accounts/passwords.py", about="component.accounts"),
        claim(
            "c6", "Stock is decremented under a row lock.", "inventory", about="flow.checkout", evidenced_by="source.1"
        ),
        claim("c7", "The order list uses a modal for details.", tags=("usability",)),
        claim("c8", "Passwords are hashed with MD5.", "accounts/old.py", state=State.SUPERSEDED),
    ]
