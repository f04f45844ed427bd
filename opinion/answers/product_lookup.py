"""Finding categories and products by what the user calls them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from corpora.errors import InputError, unknown
from corpora.messages import Parameter
from opinion.arrays import Array
from opinion.text.names import sanitise, stem

NAMING_SHARE = 0.15  # of an untitled product's reviews must use the product words,
NAMING_QUANTILE = 0.9  # unless it uses them more than this share of all products do
IDS_SHOWN = 10


@dataclass(frozen=True, eq=False)
class Catalogue:
    products: pd.DataFrame  # `title`, `category` and `city` by id; a position is a number

    @cached_property
    def numbered(self) -> pd.DataFrame:
        """The same by number, with `product_id` as a column."""
        return self.products.reset_index()

    @cached_property
    def categories(self) -> list[str]:
        return [category for category in self.products["category"].unique() if category]

    @cached_property
    def by_label(self) -> dict[str, list[str]]:
        """The categories that each name stands for. Yelp's are lists: "Pizza, Bars"."""
        found: dict[str, list[str]] = {category: [] for category in self.categories}
        for category in self.categories:
            for label in {category, *map(str.strip, category.split(","))} - {""}:
                found.setdefault(label, []).append(category)
        return found

    def category(self, name: str | None) -> str | None:
        """A category as the model spells it, whatever the case, accents and punctuation."""
        if name is None:
            return None
        if not self.categories:
            raise InputError("This model has no categories. Leave {} out.", Parameter("category"))
        for fold in (str.casefold, sanitise):
            if found := [c for c in self.by_label if fold(c) == fold(name.strip()) != ""]:
                return found[0]
        raise unknown("category", name, self.by_label)

    def in_category(self, name: str | None) -> Array:
        """For each product, whether it is in the category. With none named, all are."""
        if (label := self.category(name)) is None:
            return np.ones(len(self.products), bool)
        alike = (
            own for other, own in self.by_label.items() if other.casefold() == label.casefold()
        )
        return self.products["category"].isin([one for own in alike for one in own]).to_numpy()

    def categories_of(self, product_ids: pd.Series, stated: pd.Series) -> pd.Series:
        """As in training, a known product's category outranks what a row says."""
        known = product_ids.map(self.products["category"]).fillna("")
        return known.mask(known == "", stated)

    def number(self, name: str) -> int:
        """A product's number, from its id or its title."""
        products = self.products
        if name in products.index:
            return products.index.get_loc(name)
        for names in (products.index, products["title"]):
            found = np.flatnonzero(
                (names.str.casefold() == name.strip().casefold()) & (names != "")
            )
            if len(found) == 1:
                return int(found[0])
            if len(found):
                ids = ", ".join(products.index[found[:IDS_SHOWN]])
                raise InputError(f"Several products are called {name!r}. Give an id: {ids}.")
        raise unknown("product", name, [*products.index, *filter(None, products["title"])])

    def matching(self, text: str, share_using: Callable[[str], pd.Series]) -> Array:
        """Products whose title has all the words or, without a title, whose reviews often do."""
        products, wanted = self.products, _stems(text)
        untitled = (products["title"] == "").to_numpy()
        others = products["category"] + " " + products["city"] + " " + products.index
        labels = products["title"].mask(untitled, others)
        fits = labels.map(lambda label: wanted <= _stems(label)).to_numpy(bool)
        fits = fits | (products.index == text)
        if untitled.any():
            share = share_using(text).reindex(range(len(products)), fill_value=0).to_numpy()
            enough = min(NAMING_SHARE, np.quantile(share, NAMING_QUANTILE))
            fits |= untitled & (share > 0) & (share >= enough)
        return fits


def _stems(words: str) -> set[str]:
    """Titles write "&" and "'n" for "and", so it counts only if it is all there is."""
    said = (sanitise(words) or words).split()
    return set(map(stem, [word for word in said if word not in ("and", "n")] or said))
