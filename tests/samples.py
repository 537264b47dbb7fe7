"""Source files that many tests share."""

from tests.repo import claim

CLIENT = """\
TIMEOUT = 30


def retries():
    return 3


class Client:
    @retry(3)
    def fetch(self, path):
        return self.get(path, timeout=TIMEOUT)

    def close(self):
        self.session.close()
        self.closed = True
"""

PARSE = """\
def parse(text):
    fields = text.split(",")
    return [field.strip() for field in fields]
"""

FILLER = "".join(f"\n\ndef step_{number}(value):\n    return value + {number}\n" for number in range(6))


GOOD = {
    "title": "HTTP client",
    "creates": {
        "components": [{"id": "component.http", "name": "HTTP client", "code_anchor": "net/client.py"}],
        "flows": [{"id": "flow.sync", "name": "Nightly sync", "touches": ["component.http"]}],
        "sources": [{"id": "source.adr7", "kind": "document", "ref": "docs/adr/7.md"}],
        "claims": [
            claim("claim.z", "Größe: fetch tries three times.", "net/client.py#Client.fetch", about="flow.sync")
            | {"truth": "code_verified", "kind": "fact"},
            claim("claim.a", "We chose retries.", truth="source_verified", because=["claim.z"]),
        ],
        "edges": [{"kind": "evidenced_by", "from": "claim.a", "to": "source.adr7", "metadata": {"page": 2}}],
    },
}
