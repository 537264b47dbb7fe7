import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from moorline.anchors.parse.document import Document
from moorline.anchors.parse.jobs import Capture, Check, Probe, Show, Splice, Survey
from moorline.anchors.span import Span, Target
from tests.grammars.cases import load_sources

SOURCES = load_sources()
DEBRIS = st.sampled_from(
    [*"()[]{}<>\"'`\\,;:.=#$@*|&-\n\t é", "/*", "*/", "//", '"""', "${", "<<", "\\u", "0x", "\n\n"]
)


@st.composite
def damaged(draw, language):
    """A sample as it might be saved half-way through an edit."""
    file, data = draw(st.sampled_from(SOURCES[language]))
    text = data.decode()
    chance = draw(st.randoms(use_true_random=True))
    for _ in range(draw(st.integers(1, 4))):
        start = chance.randint(0, len(text))
        end = start + chance.choice([0, 1, 1, 2, 5, 40, len(text)])
        text = text[:start] + draw(st.just("") | DEBRIS | st.text(max_size=3)) + text[end:]
    return file, text.encode()


@pytest.mark.parametrize("language", SOURCES)
@settings(max_examples=25, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(data=st.data())
def test_every_job_answers_for_damaged_code(language, data):
    file, content = data.draw(damaged(language))
    document = Document(file, content)
    targets = (Target(), *(span.target for span in Survey().run(document)))
    captured = Capture(targets).run(document).findings
    checked = Check(tuple(Probe(target) for target in targets)).run(Document(file, content)).findings
    assert all(isinstance(found, Span) for found in captured)
    assert [found.fingerprint for found in captured] == [found.fingerprint for found in checked]

    assert Show(None).run(document) is not None
    if document.syntax:
        assert [token for token, _, _ in document.syntax.trace(())] == document.syntax.tokens(())
    for found in captured[1:4]:
        own_texts = tuple(text for _, text in found.texts)
        assert Splice(found.target.path, own_texts).run(document) == document.syntax.source
