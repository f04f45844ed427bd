"""Small model-written exports in vendors' shapes. `cases.csv` has each one's right answer."""

from pathlib import Path

import pandas as pd
import pytest
from typer.testing import CliRunner

import cli
import opinion
from opinion.terminal.wording import worded

EXPORTS = Path(__file__).parents[2] / "fixtures" / "exports"
CASES = pd.read_csv(EXPORTS / "cases.csv", dtype=str, keep_default_na=False, index_col="case")


@pytest.mark.parametrize("name", CASES.index)
def test_an_export_is_read_as_its_vendor_meant(name, tmp_path, monkeypatch):
    case = CASES.loc[name]
    monkeypatch.chdir(EXPORTS / name)
    for command in (command for command in ("train", "update") if case[command]):
        arguments = [command, *case[command].split(), "--model", str(tmp_path)]
        done = CliRunner().invoke(cli.app, arguments)
        if command == "update" and case["refusal"]:
            assert case["refusal"] in worded(done.exception.message)
            return
        assert done.exception is None
    model = opinion.Model(tmp_path)
    reviews = model.reviews()
    assert len(reviews) == model.query()["reviews"].sum() == int(case["reviews"])
    assert len(model.query()) == int(case["products"])
    assert set(reviews["date"].notna()) == {case["dated"] == "yes"}
    assert reviews["stars"].mean(skipna=False) == pytest.approx(
        float(case["stars"]), abs=0.005, nan_ok=True
    )
    assert not reviews["text"].str.contains("No Negative|No Positive|n/a|\\{").any()
    if case["title"]:
        assert case["title"] in {*model.products["title"], *model.products.index}
        assert not reviews["text"].str.contains(case["title"]).any()
