"""The published JSON Schema says what the reader of proposals does."""

import json
from pathlib import Path

import jsonschema
import pytest

from moorline.graph import model
from moorline.graph.proposal import EDGE_FIELDS, ITEM_FIELDS
from tests.repo import claim
from tests.samples import GOOD

SCHEMA = json.loads((Path(__file__).parents[2] / "docs" / "proposal.schema.json").read_text())


def test_it_has_the_readers_fields_and_values():
    shapes = {name: shape.get("properties") for name, shape in SCHEMA["$defs"].items()}
    for name, fields in (ITEM_FIELDS | {"edge": EDGE_FIELDS}).items():
        assert shapes[name].keys() == set(fields)
    for values in (model.Kind, model.Truth, model.Intent, model.Durability):
        assert shapes["claim"][values.__name__.lower()]["enum"] == list(values)
    assert shapes["edge"]["kind"]["enum"] == list(model.EdgeKind)


def test_it_accepts_a_good_proposal():
    assert list(jsonschema.Draft202012Validator(SCHEMA).iter_errors(GOOD)) == []


@pytest.mark.parametrize(
    "bad",
    [claim("c", "C.", *["a.py"] * 5), claim("c", "C.", truth="code_verified"), claim("c", "C.", kind="x"), {"id": "c"}],
)
def test_it_refuses_a_bad_claim(bad):
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"creates": {"claims": [bad]}}, SCHEMA)
