"""The places that a model's reviews are of, by the words that a request may use for them."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
import pandas as pd
from more_itertools import map_reduce, sliding_window

from corpora.errors import InputError
from corpora.language import bundled
from corpora.layouts.cities import PLACES
from opinion.requests.parser import Wish
from opinion.storage.review_store import ReviewStore
from opinion.text.names import sanitise
from opinion.words import word_families

LONGEST_NAME = 3  # words, of a place within a longer label
SHORTEST_NAME = 3  # letters; a country's code, such as "US" or "NO", is often a word


class Places:
    """Cities and regions. A review's `country` is its writer's, so it is no place to go to."""

    def __init__(self, products: pd.DataFrame, stored: ReviewStore) -> None:
        self._products, self._stored = products, stored

    def is_name(self, said: Sequence[str]) -> bool:
        return bool(self.labels(" ".join(said)))

    def labels(self, name: str) -> list[str]:
        """Those that a name stands for: "Paris" and "France" both for "Paris, France"."""
        name = sanitise(name)
        if len(name) < SHORTEST_NAME and name.isascii():
            return []
        if name in self._by_part:
            return self._by_part[name]
        # Without commas, it takes the dictionary to see a name in "Paris Ile de France".
        within = self._by_words.get(name, [])
        is_common = bool(within) and any(map(_is_common, name.split()))
        return [] if is_common and not word_families.is_proper_name(name) else within

    def reviews_in(self, wishes: Sequence[Wish]) -> pd.Index:
        """The numbers of the reviews of any wanted place, and of no unwanted one."""
        wanted, unwanted = (
            [label for wish in wishes if wish.wanted is sign for label in self.labels(wish.text)]
            for sign in (True, False)
        )
        allowed = ~self._inside(unwanted)
        if wanted:
            allowed &= self._inside(wanted)
        if not allowed.any():
            raise InputError("No review is left outside {}.", unwanted)
        return self._stored.ranked.index[allowed]

    def _inside(self, labels: Sequence[str]) -> np.ndarray:
        return np.logical_or.reduce([column.isin(labels) for column in self._columns])

    @cached_property
    def _columns(self) -> list[pd.Series]:
        stored = self._stored
        kept = [name for name in stored.kept_columns if name.lower() in {*PLACES} - {"country"}]
        columns = [stored.kept(name) for name in kept]
        if "city" in stored.kept_columns or self._products["city"].any():
            columns.append(cities(self._products, stored))
        return columns

    @cached_property
    def _labels(self) -> list[str]:
        return sorted({label for column in self._columns for label in column.unique()} - {""})

    @cached_property
    def _by_part(self) -> dict[str, list[str]]:
        parts = ((part, label) for label in self._labels for part in {label, *label.split(",")})
        return dict(map_reduce(parts, lambda pair: sanitise(pair[0]), lambda pair: pair[1]))

    @cached_property
    def _by_words(self) -> dict[str, list[str]]:
        ngrams = ((ngram, label) for label in self._labels for ngram in {*_ngrams(label)})
        return dict(map_reduce(ngrams, lambda pair: pair[0], lambda pair: pair[1]))


def request_for(place: Wish) -> str:
    """Words that are read as this same place. Without its "in", Bath would be a bath."""
    name = f"in {place.text}" if _is_common(place.text) else place.text
    return " ".join((*place.cue, name))


def cities(products: pd.DataFrame, stored: ReviewStore) -> pd.Series:
    """Each review's own city, or else its product's."""
    own = stored.kept("city")
    return own.mask(own == "", products["city"].take(stored.ranked["product"]).set_axis(own.index))


def _ngrams(label: str) -> Iterator[str]:
    said = sanitise(label).split()
    for size in range(1, LONGEST_NAME + 1):
        yield from map(" ".join, sliding_window(said, size))


def _is_common(word: str) -> bool:
    return word in bundled("en").stop_words or word_families.is_common_word(word)
