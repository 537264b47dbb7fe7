"""Impact tells a claim that a change broke from one that it only touched."""

import pytest

CLIENT = """\
import logging

TIMEOUT_MS = 30_000
DEFAULT_MODEL = "small-1"


class Client:
    def fetch(self, url):
        for attempt in range(3):
            response = self.session.get(url, timeout=TIMEOUT_MS)
            if response.status < 500:
                return response
        raise GaveUp(url)

    def upload(self, path):
        data = read_bytes(path)
        checksum = digest(data)
        self.authenticate(self.account)
        self.transmit(data, checksum)
        logging.info("done")

    def accepts(self, attachment):
        return attachment.kind in (
            "image",
            "audio",
        )

    def clear_recent(self):
        self.history.truncate()

    def model(self, chosen):
        return chosen or DEFAULT_MODEL

    def compression(self):
        return Codec.BROTLI
"""
AUTHENTICATE = "        self.authenticate(self.account)\n"
TRANSMIT = "        self.transmit(data, checksum)\n"


def impact_after(repo, text, old, new, symbol="Client"):
    repo.commit({"net.py": CLIENT})
    repo.claim("c", text, f"net.py#{symbol}")
    repo.edit("net.py", old, new)
    return repo.memory.show("c").impact


@pytest.mark.parametrize(
    ("text", "old", "new", "reason"),
    [
        ("A fetch is attempted three times.", "range(3)", "range(8)", "3 became 8"),
        ("A fetch times out after 30 seconds.", "30_000", "5_000", "30_000 became 5_000"),
        ("The default model is small-1.", '"small-1"', '"large-2"', '`"small-1"` became `"large-2"`'),
        ("Compression is by Brotli.", "Codec.BROTLI", "Codec.ZSTD", "`BROTLI` became `ZSTD`"),
        ("History is emptied by `clear_recent`.", "clear_recent", "forget", "`clear_recent` is gone"),
        ("A response with a good status is returned.", "status < 500", "status >= 500", "`<` became `>=`"),
        (
            "A response with a good status is returned.",
            "if response.status",
            "if not response.status",
            "a condition that it speaks of gained `not`",
        ),
        (
            "An upload is never encrypted.",
            "read_bytes(path)",
            "encrypt(read_bytes(path))",
            "the code now has `encrypt`, which it denies",
        ),
        (
            "An upload authenticates the account before it transmits the data.",
            AUTHENTICATE + TRANSMIT,
            TRANSMIT + AUTHENTICATE,
            "`self.transmit(data, checksum)` now comes before `self.authenticate(self.account)`",
        ),
        (
            "The client accepts only image and audio attachments.",
            '"audio",\n',
            '"audio",\n            "video",\n',
            'what it gives as a full list gained `"video",`',
        ),
    ],
)
def test_a_change_against_the_words_is_high(repo, text, old, new, reason):
    impact = impact_after(repo, text, old, new)
    assert (impact.level, impact.reason) == ("high", reason)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"done"', '"sent"'),
        ("digest(data)", "digest(data, 3)"),
        ("    def model(", "    def close(self):\n        self.pool.shut()\n\n    def model("),
    ],
)
def test_a_change_elsewhere_in_the_cited_code_is_low(repo, old, new):
    impact = impact_after(repo, "A fetch is attempted three times.", old, new)
    assert (impact.level, impact.reason) == ("low", "the lines that it speaks of are untouched")


def test_a_change_to_the_lines_spoken_of_is_not_low(repo):
    assert impact_after(repo, "An upload sends a checksum of the data.", "digest(data)", "digest(path)").level != "low"


def test_a_value_inside_a_longer_string_is_seen(repo):
    options = 'package a\n\ntype Options struct {\n\tWidth int `help:"Text area width" default:"50"`\n}\n'
    repo.commit({"a.go": options})
    repo.claim("c", "The text area is 50 columns wide.", "a.go#Options")
    repo.edit("a.go", '"50"', '"80"')
    assert repo.memory.show("c").impact.reason == '`"50"` became `"80"`'


def test_a_negation_in_a_condition_denies_nothing(repo):
    text = "When no account is encrypted, a fetch is attempted three times."
    assert impact_after(repo, text, "read_bytes(path)", "encrypt(read_bytes(path))").level != "high"


def test_a_line_that_only_left_its_block_is_not_low(repo):
    old = "            if response.status < 500:\n                return response\n"
    new = "        if response.status < 500:\n            return response\n"
    assert impact_after(repo, "A response with a good status is returned at once.", old, new).level == "medium"


def test_a_value_that_only_moved_into_a_constant_is_no_contradiction(repo):
    repo.commit({"net.py": CLIENT})
    repo.claim("c", "A fetch is attempted three times.", "net.py#Client")
    repo.write({"net.py": "ATTEMPTS = 3\n" + CLIENT.replace("range(3)", "range(ATTEMPTS)")})
    assert repo.memory.show("c").impact.level != "high"


def test_words_that_match_no_code_cannot_make_it_low(repo):
    impact = impact_after(repo, "This is where the magic happens.", '"done"', '"sent"')
    assert impact.level == "medium" and "match none" in impact.reason


def test_without_the_earlier_text_it_is_not_low(repo, tmp_path):
    repo.commit({"README": "x"})
    repo.write({"net.py": CLIENT})
    repo.claim("c", "A fetch is attempted three times.", "net.py#Client")
    repo.memory.export(tmp_path / "claims.jsonl")
    clone = repo.clone(tmp_path / "clone")
    clone.write({"net.py": CLIENT.replace('"done"', '"sent"')})
    clone.run("graph", "import", tmp_path / "claims.jsonl")
    assert clone.memory.show("c").impact.level == "medium"


def test_nothing_changed_is_no_impact(repo):
    assert impact_after(repo, "A fetch is attempted three times.", '"done"', '"sent"', "Client.fetch") is None


def test_gone_code_is_high_and_shown(repo):
    impact = impact_after(repo, "Old entries can be dropped.", "def clear_recent", "def other", "Client.clear_recent")
    assert (impact.level, impact.reason) == ("high", "`clear_recent` is gone")
    assert "self.history.truncate()" in repo.anchor("c").diff


class TestAttention:
    @pytest.fixture
    def repo(self, repo):
        repo.commit({"net.py": CLIENT})
        repo.claim("low", "A fetch is attempted three times.", "net.py#Client")
        repo.claim("model", "The default model is small-1.", "net.py#Client.model")
        repo.edit("net.py", '"done"', '"sent"')
        return repo

    def packet(self, repo):
        return repo.memory.context(files=["net.py"])

    def test_a_low_claim_keeps_its_label_and_takes_one_line(self, repo):
        stale = self.packet(repo).to_markdown().partition("## Needs re-verification")[2]
        _, label, _, _, impact = stale.strip().split("\n\n")[0].split("\n")
        assert label.startswith("[STALE") and impact.startswith("Impact low, probably still holds")

    def test_an_audit_can_fail_on_high_alone(self, repo):
        assert repo.run("graph", "audit").code == 1
        assert repo.run("graph", "audit", "--impact", "high").code == 0
        assert repo.run("graph", "audit", "--impact", "low").code == 1
        repo.edit("net.py", "small-1", "large-2")
        assert repo.run("graph", "audit", "--impact", "high").code == 1
        repo.commit()
        assert repo.run("graph", "audit", "--impact", "high", "--base", "HEAD~").code == 1
        assert repo.run("graph", "audit", "--impact", "high", "--base", "HEAD").code == 0

    def test_a_fresh_claim_whose_constant_contradicts_it_is_quarantined(self, repo):
        repo.memory.confirm("low", repo.memory.show("low").review_token)
        repo.edit("net.py", "small-1", "large-2")
        packet = self.packet(repo)
        [claim] = [claim for claim in packet.claims if claim.id == "model"]
        assert (claim.freshness, claim.basis, claim.impact.level) == ("fresh", "checked", "high")
        [dependency] = claim.dependencies
        assert (dependency.file, dependency.symbol) == ("net.py", "DEFAULT_MODEL")
        assert dependency.diff == '-DEFAULT_MODEL = "small-1"\n+DEFAULT_MODEL = "large-2"'
        assert "[SUSPECT" in packet.to_markdown().partition("## Needs re-verification")[2]
        assert not packet.passed
        assert [each.id for each in repo.memory.triage().changed] == ["model"]

    def test_a_fresh_claim_at_medium_gets_a_note_where_it_stands(self, repo):
        repo.claim("vague", "Without a choice, the default model is used.", "net.py#Client.model")
        repo.edit("net.py", "small-1", "large-2")
        best = self.packet(repo).to_markdown().partition("## Needs re-verification")[0]
        assert "vague" in best and "Impact medium" in best and "large-2" not in best

    def test_triage_is_ordered_by_impact(self, repo):
        repo.claim("upload", 'An upload logs "sent".', "net.py#Client.upload")
        repo.edit("net.py", '"sent"', '"ok"')
        assert [each.id for each in repo.memory.triage().changed] == ["upload", "low"]

    def test_a_hunk_is_shown_once(self, repo):
        repo.claim("again", "Each fetch makes three attempts.", "net.py#Client")
        repo.edit("net.py", "range(3):", "range(8):  # " + "more " * 5)
        markdown = self.packet(repo).to_markdown()
        assert markdown.count("range(8)") == 1 and "as shown under" in markdown

    def test_a_missing_file_is_said_to_be_even_without_a_baseline(self, repo):
        repo.claim("told", "We were told of this.", "net.py", truth="source_verified")
        repo.write({"net.py": None})
        assert repo.anchor("told").reason == "missing file"
