import json
import shutil
from pathlib import Path

import pytest

import opinion

FIXTURES = Path(__file__).parents[2] / "fixtures"


def test_a_model_of_format_1_opens_whole(tmp_path):
    """Never regenerate this fixture: it stands for what users have stored."""
    folder = shutil.copytree(FIXTURES / "format-1", tmp_path / "model")
    expected = json.loads((FIXTURES / "format-1.json").read_text("utf-8"))
    model = opinion.Model(folder)
    for found, kept in (
        (model.query(), expected["query"]),
        (model.aspects("calm"), expected["aspects"]),
    ):
        assert (
            json.loads(found[list(kept[0])].to_json(orient="records", double_precision=4)) == kept
        )
    assert model.score([expected["text"]])["score"][0] == pytest.approx(expected["score"])
    assert model.query(needs="quiet")["product_id"][0] == "calm"
    # The stored keys still recognise the reviews that they were made from.
    again = opinion.update(FIXTURES / "format-1.csv", folder)
    assert again.query().equals(model.query())
