import sysconfig
from pathlib import Path

import pytest

from bench.accuracy.corpora import Source
from bench.accuracy.mutations import mutate
from tests.grammars.cases import load_sources

SOURCES = load_sources()
LIBRARY = Path(sysconfig.get_path("stdlib"))
HEADERS = Path(sysconfig.get_path("include"))
REAL = {
    "python": [LIBRARY / name for name in ("colorsys.py", "fnmatch.py", "netrc.py", "quopri.py", "json/scanner.py")],
    "c": [HEADERS / name for name in ("pymem.h", "pymacro.h", "datetime.h")],
    "bash": [LIBRARY / "venv/scripts/common/activate"],
}


@pytest.mark.parametrize("language", SOURCES)
def test_no_mutation_of_a_sample_is_missed(language):
    figure = mutate(language, [Source(*each) for each in SOURCES[language]], 25)
    assert figure.total >= 10
    assert figure.failures == []


@pytest.mark.parametrize("language", REAL)
def test_no_mutation_of_code_that_comes_with_python_is_missed(language):
    paths = [path for path in REAL[language] if path.exists()]
    if not paths:
        pytest.skip("this Python was installed without those files")
    figure = mutate(language, [Source(path.name if path.suffix else "a.sh", path.read_bytes()) for path in paths], 20)
    assert figure.total >= 10
    assert figure.failures == []
