"""Memories to look at: a small shop with every verdict, and a large generated one."""

from tests.repo import claim

SHOP = {
    "payments/gateway.py": (
        "TIMEOUT = 20\n\n\nclass Gateway:\n"
        "    @retry(attempts=3, wait=2)\n    def charge(self, order):\n"
        '        return self.post("/charges", order.total, key=order.id)\n\n'
        '    def refund(self, charge):\n        return self.post("/refunds", charge.id)\n'
    ),
    "payments/webhooks.py": "def verify(body, signature):\n    return compare_digest(sign(body), signature)\n",
    "cart/pricing.py": (
        "def total(cart):\n    return sum(line.cents for line in cart.lines) - discount(cart)\n\n\n"
        "def discount(cart):\n    return max((coupon.cents for coupon in cart.coupons), default=0)\n\n\n"
        "def shipping(cart):\n    return 0 if total(cart) >= 5000 else 495\n"
    ),
    "stock/holds.py": (
        "def reserve(item, count):\n    return Hold(item, count, minutes=15)\n\n\n"
        "def release_expired(holds):\n    return [hold for hold in holds if not hold.expired]\n"
    ),
    "accounts/sessions.py": (
        "def start(user):\n    return Session(user, days=30)\n\n\n"
        "def end_all(user):\n    user.sessions.clear()\n\n\n"
        "def guest_token(cart):\n    return sign(cart.id)\n"
    ),
    "mail/receipts.py": 'def send(order):\n    queue.put("receipt", order.id)\n',
    "mail/templates/receipt.txt": "Thank you for your order.\n",
}
COMPONENTS = {
    "payments": "Payments",
    "webhooks": "Payment webhooks",
    "cart": "Cart and pricing",
    "stock": "Stock",
    "accounts": "Accounts",
    "mail": "Mail",
}
CLAIMS = [
    ("retries", "A failed charge is tried three times, two seconds apart.", "payments checkout", "Gateway.charge"),
    ("guest", "A guest's cart is found again by a signed token.", "accounts", "guest_token"),
    ("holds", "Stock is held for 15 minutes, then swept.", "stock checkout", "reserve release_expired"),
    ("timeout", "The gateway is given 20 seconds to answer.", "payments", "TIMEOUT"),
    ("refunds", "A refund always returns the whole charge.", "payments returns", "Gateway.refund"),
    ("signature", "A webhook's signature is compared in constant time.", "webhooks", "verify"),
    ("cents", "Totals are whole cents, never floats.", "cart checkout", "total"),
    ("coupons", "Coupons do not stack: only the largest counts.", "cart", "discount"),
    ("shipping", "Shipping is free from 50.00, after discounts.", "cart checkout", "shipping"),
    ("reserve", "Reserving stock makes a hold; it does not lower the count.", "stock", "reserve"),
    ("session", "A session lasts 30 days.", "accounts", "start"),
    ("sign_out", "Signing out everywhere drops every session at once.", "accounts", "end_all"),
    ("receipts", "Receipts are queued, so a slow mail server cannot delay checkout.", "mail checkout", "send"),
]


def _anchor(symbol):
    name = symbol.rpartition(".")[2]
    [file] = [file for file, code in SHOP.items() if f"def {name}(" in code or code.startswith(f"{name} =")]
    return f"{file}#{symbol}"


def _topic(name):
    return f"component.{name}" if name in COMPONENTS else f"flow.{name}"


def shop(repo):
    repo.commit(SHOP, "Open the shop")
    repo.apply(
        *(
            claim(f"claim.{id}", text, *map(_anchor, symbols.split()), about=list(map(_topic, about.split())))
            for id, text, about, symbols in CLAIMS
        ),
        claim("claim.templates", "Every mail is plain text.", "mail/templates", about="component.mail"),
        claim(
            "claim.cards",
            "Card numbers never reach our servers.",
            kind="decision",
            truth="source_verified",
            about="component.payments",
            evidenced_by="source.cards",
            tags=["compliance"],
        ),
        components=[{"id": _topic(id), "name": name} for id, name in COMPONENTS.items()],
        flows=[
            {"id": "flow.checkout", "name": "Checkout", "touches": [*map(_topic, ["payments", "cart", "stock"])]},
            {"id": "flow.returns", "name": "Returns", "touches": [*map(_topic, ["payments", "mail"])]},
        ],
        sources=[{"id": "source.cards", "kind": "document", "ref": "docs/cards.md", "title": "Handling cards"}],
        edges=[{"kind": "contains", "from": "component.payments", "to": "component.webhooks"}],
    )
    repo.edit("payments/gateway.py", "attempts=3", "attempts=5")
    repo.commit(message="Ride out gateway restarts")
    repo.edit("accounts/sessions.py", "\n\ndef guest_token(cart):\n    return sign(cart.id)\n", "")
    repo.commit(message="Require an account to buy")
    repo.write({"stock/holds.py": SHOP["stock/holds.py"].partition("\n\n\n")[0] + "\n"})
    repo.commit(message="Let holds lapse in the database")
    return repo


def large(repo, claims=10_000, components=400, flows=60):
    """Each component has one function. Every tenth is changed, and its claims with it."""

    def code(changed):
        return "".join(f"def step_{n}():\n    return {n + (changed and n % 10 == 0)}\n" for n in range(components))

    repo.commit({"steps.py": code(False)})
    repo.apply(
        *(
            claim(
                f"claim.{n}",
                f"Rule {n:05} holds because step {n % components} returns its own number.",
                f"steps.py#step_{n % components}",
                about=[f"component.{n % components}", f"flow.{n % flows}"],
            )
            for n in range(claims)
        ),
        components=[{"id": f"component.{n}", "name": f"Service {n:03}"} for n in range(components)],
        flows=[
            {
                "id": f"flow.{n}",
                "name": f"Journey {n:02}",
                "touches": [f"component.{each}" for each in range(n % 20, components, 20)],
            }
            for n in range(flows)
        ],
    )
    repo.commit({"steps.py": code(True)})
    return repo
