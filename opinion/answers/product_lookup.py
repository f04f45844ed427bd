"""Finding categories and products by what the user calls them."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from corpora.errors import InputError, unknown
from corpora.messages import Parameter
from opinion.arrays import Array
from opinion.text.names import sanitise, stem
from opinion.text.tokens import split_words

if TYPE_CHECKING:
    from opinion.model import Model

NAMING_SHARE = 0.15  # of an untitled product's reviews must use the product words


def find_category(categories: pd.Series, name: str) -> str:
    known = [category for category in categories.unique() if category]
    if not known:
        raise InputError("This model has no categories. Leave {} out.", Parameter("category"))
    for fold in (str.casefold, sanitise):
        if found := [c for c in known if fold(c) == fold(name.strip()) != ""]:
            return found[0]
    raise unknown("category", name, known)


def find_product(products: pd.DataFrame, name: str) -> int:
    """A product's number, from its id or its title."""
    if name in products.index:
        return products.index.get_loc(name)
    for names in (products.index, products["title"]):
        found = np.flatnonzero((names.str.casefold() == name.strip().casefold()) & (names != ""))
        if len(found) == 1:
            return int(found[0])
        if len(found):
            ids = ", ".join(products.index[found[:10]])
            raise InputError(f"Several products are called {name!r}. Give an id: {ids}.")
    raise unknown("product", name, [*products.index, *filter(None, products["title"])])


def matching_products(model: "Model", text: str) -> Array:
    """Products whose title has all the words or, without a title, whose reviews often do."""

    def stems(words: str) -> set[str]:
        return set(map(stem, (sanitise(words) or words).split()))

    products, wanted = model.products, stems(text)
    untitled = (products["title"] == "").to_numpy()
    others = products["category"] + " " + products["city"] + " " + products.index
    labels = products["title"].mask(untitled, others)
    fits = labels.map(lambda label: wanted <= stems(label)).to_numpy(bool) | (
        products.index == text
    )
    if untitled.any():
        language = model.lexicon.language
        content = [w for w in split_words(text, language) if w not in language.small_words]
        using = np.full(len(model.parts.reviews), bool(content))
        for word in content:
            rows = model.parts.mentions(model.lexicon.forms(word))["row"]
            using &= np.bincount(rows, minlength=len(using)) > 0
        share = pd.Series(using).groupby(model.parts.reviews["product"].to_numpy()).mean()
        share = share.reindex(range(len(products)), fill_value=0).to_numpy()
        fits |= untitled & (share > 0) & (share >= min(NAMING_SHARE, np.quantile(share, 0.9)))
    return fits
