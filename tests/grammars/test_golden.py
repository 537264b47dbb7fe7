import pytest

from tests.grammars.cases import load_sources
from tests.grammars.golden import FOLDER, record

SOURCES = load_sources()
ADVICE = """The fingerprints of the {language} samples are not the recorded ones.
If the rules or the engine changed, users' baselines no longer compare: raise `revision` in grammars/{language}/, or
SCHEME in anchors/span.py if the change is not confined to one language. If only a sample changed, raise nothing.
Then record them again: python -m tests.grammars.golden"""


@pytest.mark.parametrize("language", SOURCES)
def test_fingerprints_are_the_recorded_ones(language):
    path = FOLDER / f"{language}.txt"
    recorded = path.read_text("utf-8") if path.exists() else ""
    assert record(language, SOURCES[language]) == recorded, ADVICE.format(language=language)
