import pytest

from tests.grammars.cases import load_cases, verdict


@pytest.mark.parametrize("case", load_cases(), ids=lambda case: case.name)
def test_edit(case):
    assert verdict(case) == case.expect
