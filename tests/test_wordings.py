"""One table of model-written wordings, which every reader of requests must give the same signs."""

from contextlib import suppress
from pathlib import Path

import pandas as pd
import pytest

from corpora import InputError
from recsys import Cities, Venues

WORDINGS = pd.read_csv(Path(__file__).parent / "fixtures/wordings.csv", keep_default_na=False)
THINGS = {"a": "pool", "b": "parking"}
CITIES = Cities.fit(
    pd.DataFrame({"city": ["Ayr", "Bern"], "passion": ["Pool", "Parking"], "count": 9})
)
VENUES = Venues.fit(pd.DataFrame({"id": list("ab"), "features": ["Pool", "Parking"]}))


def through_for(text, model):
    needs = model.search.read(text).needs
    return {
        thing: not model.search.find(need).avoided
        for need in needs
        for thing in THINGS.values()
        if thing in need.phrase
    }


def through_cities(text, _):
    read = (one.facts for one in CITIES.answer(text).notices if one.kind == "understood")
    return {facts["meaning"].lower(): facts["wanted"] for facts in read}


def through_normalize(text, _):
    rows = CITIES.passions.answer(text).rows.dropna(subset="passion")
    return dict(zip(rows["passion"].str.lower(), rows["wanted"], strict=True))


def through_venues(text, _):
    read = (one.facts for one in VENUES.answer(prefer=text).notices if one.kind == "understood")
    meanings = [facts["meaning"].lower() for facts in read]
    return {one.removeprefix("not "): not one.startswith("not ") for one in meanings}


def signs(reader, text, model):
    """By thing, whether it is wanted. A request of which nothing matters is refused."""
    with suppress(InputError):
        return reader(text.format(**THINGS), model)
    return {}


def expected(row):
    given = {thing: getattr(row, name) for name, thing in THINGS.items()}
    return {thing: sign == "wanted" for thing, sign in given.items() if sign.endswith("wanted")}


@pytest.mark.parametrize("reader", [through_for, through_cities, through_normalize, through_venues])
def test_every_wording_has_its_signs(reader, traps):
    assert len(WORDINGS) >= 150
    found = {row.text: signs(reader, row.text, traps) for row in WORDINGS.itertuples()}
    assert found == {row.text: expected(row) for row in WORDINGS.itertuples()}
