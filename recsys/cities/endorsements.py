"""Reviews feed the city engine: per city, how many reviews praise each passion."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from corpora.errors import InputError
from corpora.messages import column_for
from opinion.model import Model
from recsys.cities.passions import Passions


def endorsements(model: Model, passions: Iterable[str] | None = None) -> pd.DataFrame:
    """`city`, `passion` and `count`, for `Cities.fit`. By default, the sample's passions."""
    model.evidence.require_clauses()
    city, product = model.stored_reviews.kept("city"), model.stored_reviews.ranked["product"]
    city = city.mask(city == "", model.products["city"].to_numpy()[product])
    if (city == "").all():
        raise InputError("This model's reviews name no city. Train with {}.", column_for("city"))
    found = []
    for passion in Passions.load().names if passions is None else passions:
        # No neighbours: "cheese" stands near "wine", but praising it endorses no vineyard.
        said = model.evidence.for_need(passion, literally=True)
        praising = city.loc[said["praise_review"][said["praise"] > 0]]
        found.append(pd.DataFrame({"city": praising[praising != ""], "passion": passion}))
    table = pd.concat(found).value_counts().reset_index()
    return table.iloc[np.lexsort((table["passion"], -table["count"], table["city"]))].reset_index(
        drop=True
    )
