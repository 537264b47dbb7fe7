import pytest

from moorline.base.settings import load_settings

CLEAN = '[freshness]\nbroken_anchors = "any"\n\n[staleness]\ninline_budget_ms = 5\n'


@pytest.mark.parametrize(
    "saved",
    [CLEAN.encode("utf-8-sig"), CLEAN.encode("utf-16"), CLEAN.replace("\n", "\r\n"), CLEAN.replace("any", " Any ")],
    ids=range(4),
)
def test_settings_as_people_save_them(repo, saved):
    repo.write({".moorline.toml": saved})
    settings = load_settings(repo.root)
    assert (settings.freshness.broken_anchors, settings.staleness.inline_budget_ms) == ("any", 5)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[freshness]\nbroken_anchor = 'any'", 'Did you mean "freshness.broken_anchors"?'),
        ("[stalenes]\nstrict = true", 'Did you mean "staleness.strict"?'),
        ("strict = true", 'Did you mean "staleness.strict"?'),
        ("[freshness]\nbroken_anchors = 'some'", "not one of all, any"),
        ("[staleness]\ninline_budget_ms = -1", "staleness.inline_budget_ms: Expected `int` >= 0"),
        ("[staleness]\n\nstrict = yes", "line 3"),
    ],
)
def test_a_bad_setting_names_its_cause(repo, text, cause):
    repo.write({".moorline.toml": text})
    ran = repo.run("graph", "context", "anything")
    assert ran.code == 2 and cause in ran.err


def test_the_environment_overrides_the_embedder(repo, monkeypatch):
    repo.write({".moorline.toml": '[retrieval]\nembedder = "onnx"\n'})
    assert load_settings(repo.root).retrieval.embedder == "none"
    monkeypatch.setenv("MOORLINE_EMBEDDER", "onyx")
    assert "MOORLINE_EMBEDDER" in repo.run("graph", "audit").err
