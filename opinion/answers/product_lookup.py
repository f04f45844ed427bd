"""Finding categories and products by what the user calls them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from corpora.errors import InputError, check_query, unknown
from corpora.messages import Notice, Parameter, some_of
from opinion.arrays import Array
from opinion.text.names import sanitise, stem

NAMING_SHARE = 0.15  # of an untitled product's reviews must use the typed words for it to match
NAMING_QUANTILE = 0.9  # of all products' shares, which is enough for words that are seldom used
CHOICES_SHOWN = 10  # products, in the error for an ambiguous name
SHORTEST_START = 2  # letters, from which the start of a word will do
SHORTEST_INSIDE = 5  # letters; a shorter run lies inside too many words by chance
# Titles write "&" or "'n" for "and", and people type "the Ritz in Paris".
LINKING_WORDS = frozenset({"and", "n", "the", "in", "at", "on", "of"})

ShareUsing = Callable[[str], pd.Series]  # by product number, the share of reviews with some words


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

    @cached_property
    def labels(self) -> pd.Series:
        """By number, a name that no other product has: "Vanilla (Breyers)"."""
        return labels_of(self.numbered)

    def number(self, name: str) -> int:
        """A product's number, from its id, title or label in full. Removals must use this."""
        return self._only(name, self._called(name))

    def meant(self, name: str) -> int:
        """A product's number, from as much of its name as fits no other."""
        return self._only(name, self.candidates(name))

    def ids_meant(self, names: str | Sequence[str]) -> tuple[tuple[str, ...], list[Notice]]:
        """The ids of these products, and a notice of each that was not named in full."""
        names = [names] if isinstance(names, str) else list(names)
        numbers = list(map(self.meant, names))
        ids = tuple(self.products.index[numbers])
        template = "Took {typed!r} to mean {label}."
        return ids, [
            Notice("product", template, typed=name, label=self.labels[number], product_id=own_id)
            for name, number, own_id in zip(names, numbers, ids, strict=True)
            if not len(self._called(name))
        ]

    def candidates(self, name: str) -> Array:
        """The numbers of the products that a name could mean. A whole title beats a longer one."""
        if len(called := self._called(check_query(name))):
            return called
        found = np.flatnonzero(self.matching(name))
        typed = set(_stems(name))
        titles = _titles(self.numbered.loc[found])
        whole = titles.map(lambda title: typed.issuperset(_stems(title))).to_numpy(bool)
        return found[whole] if whole.any() else found

    def matching(self, text: str, share_using: ShareUsing | None = None) -> Array:
        """For each product, whether its title, category and city have all the words.

        Parts of words count only if nothing has them whole, so "bar" finds no Barcelona where
        there are bars. Given `share_using`, reviews stand in for a title that is missing.
        """
        typed = _words(text)
        fits = self._names.having(typed) | (self.products.index == text)
        if share_using is not None and self._untitled.any():
            fits |= self._described_as(typed, share_using)
        if fits.any():
            return fits
        for looser in (
            self._names.having_parts,
            self._with_ids.having,
            self._with_ids.having_parts,
        ):
            if (found := looser(typed)).any():
                return found
        return fits

    def _called(self, name: str) -> Array:
        """The numbers of the products whose id, title or label is the whole name."""
        if name in self.products.index:
            return np.array([self.products.index.get_loc(name)])
        for column in ("product_id", "title", "label"):
            names = self.labels if column == "label" else self.numbered[column]
            same = (names.str.casefold() == name.strip().casefold()) & (names != "")
            if same.any():
                break
        return np.flatnonzero(same)

    def _only(self, name: str, found: Array) -> int:
        if len(found) == 1:
            return int(found[0])
        if not len(found):
            known = [*self.products.index, *filter(None, self.products["title"])]
            raise unknown("product", name, known)
        choices = some_of(_as_choices(self.numbered.loc[found]), CHOICES_SHOWN)
        template = "Which product is {!r}? Give an id, or more of the name: {}."
        raise InputError(template, name, choices)

    def _described_as(self, typed: list[str], share_using: ShareUsing) -> Array:
        """The untitled products whose reviews often use the words.

        A word of some city or address is not sought in reviews, since a hotel is not in Boston
        for having guests from there.
        """
        of_places = [word for word in typed if self._places.having([word]).any()]
        fits = self._untitled & (self._places.having(of_places) if of_places else True)
        if others := [word for word in typed if word not in of_places]:
            share = share_using(" ".join(others)).reindex(self.numbered.index, fill_value=0)
            enough = min(NAMING_SHARE, share.quantile(NAMING_QUANTILE))
            fits &= ((share > 0) & (share >= enough)).to_numpy()
        return fits

    @cached_property
    def _untitled(self) -> Array:
        return (self.products["title"] == "").to_numpy()

    @cached_property
    def _names(self) -> "_Names":
        table = self.numbered
        return _Names(_titles(table) + " " + table["category"] + " " + table["city"])

    @cached_property
    def _with_ids(self) -> "_Names":
        """A chain's branches have one title, and may have their addresses as ids."""
        return _Names(self._names.written + " " + self.numbered["product_id"])

    @cached_property
    def _places(self) -> "_Names":
        table = self.numbered
        return _Names(table["city"] + " " + table["product_id"].where(self._untitled, ""))


class _Names:
    """One text for each product, to be searched for typed words."""

    def __init__(self, written: pd.Series) -> None:
        self.written = written
        self._plain = written.map(sanitise).astype("str")
        self._stems = [frozenset(map(stem, name.split())) for name in self._plain]

    def having(self, typed: list[str]) -> Array:
        """Whether each has all of the words, plurals aside. Without words, none does."""
        wanted = set(map(stem, typed))
        return np.array([wanted <= own for own in self._stems], bool) & bool(typed)

    def having_parts(self, typed: list[str]) -> Array:
        each = [self.having([word]) | self._having_part(word) for word in typed]
        return np.all(each, axis=0) if each else self.having(typed)

    def _having_part(self, word: str) -> Array:
        """Whether it starts a word, perhaps across spaces ("ohare"), or lies in one ("berry")."""
        if len(word) < SHORTEST_START:
            return np.zeros(len(self._plain), bool)
        pattern = "(?:^| )" + " ?".join(map(re.escape, word))
        if word[-1].isdigit():  # a 150 is no 1500
            pattern += r"(?:\D|$)"
        elif len(word) >= SHORTEST_INSIDE and word.isalpha():
            pattern += f"|{word}"
        return self._plain.str.contains(pattern).to_numpy(bool)


def labels_of(products: pd.DataFrame) -> pd.Series:
    """Each row's title. Namesakes also get their category, city or id, as far as those differ."""
    title = _titles(products)
    alike = title.str.casefold()
    details = pd.Series("", products.index, "str")
    for _, column in products.filter(["category", "city", "product_id"]).fillna("").items():
        differs = column.groupby([alike, details]).transform("nunique") > 1
        details = details.mask(differs & (column != ""), details + ", " + column)
    return title.mask(details != "", title + " (" + details.str.removeprefix(", ") + ")")


def _as_choices(products: pd.DataFrame) -> list[str]:
    """Each id, with its title and whatever else is not the same for all. Short titles lead."""
    differing = [name for name in ("category", "city") if products[name].nunique() > 1]
    ordered = products.sort_values("title", key=lambda title: title.str.len(), kind="stable")
    return [
        f"{own_id} ({', '.join(filter(None, facts))})" if any(facts) else own_id
        for own_id, *facts in ordered[["product_id", "title", *differing]].to_numpy()
    ]


def _titles(products: pd.DataFrame) -> pd.Series:
    return products["title"].mask(products["title"].fillna("") == "", products["product_id"])


def _words(text: str) -> list[str]:
    typed = sanitise(text).split()
    return [word for word in typed if word not in LINKING_WORDS] or typed


def _stems(text: str) -> list[str]:
    return list(map(stem, _words(text)))
