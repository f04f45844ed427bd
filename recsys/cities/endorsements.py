"""Reviews feed the city engine: per city, how many reviews praise each passion."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from opinion.answers.filters import cities
from opinion.model import Model
from recsys.cities.passions import Passions


def endorsements(model: Model, passions: Iterable[str] | None = None) -> pd.DataFrame:
    """`city`, `passion` and `count`, for `Cities.fit`. By default, the sample's passions."""
    model.evidence.require_clauses()
    city = cities(model.catalogue, model.stored_reviews)
    found = []
    for passion in Passions.load().names if passions is None else passions:
        needs = model.search.read(passion).needs
        said = (model.search.find(need).tallies for need in needs)
        praising = city.loc[list({r for own in said for r in own["review"][own["praise"] > 0]})]
        found.append(pd.DataFrame({"city": praising[praising != ""], "passion": passion}))
    table = pd.concat(found).value_counts().reset_index()
    order = np.lexsort((table["passion"], -table["count"], table["city"]))
    return table.iloc[order].reset_index(drop=True)
