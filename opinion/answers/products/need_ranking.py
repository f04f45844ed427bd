"""From products' scores for each need to their score for the whole request."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from opinion.answers.filters import Selection
from opinion.answers.product_lookup import Catalogue
from opinion.answers.themes.totals import Overall, theme_counts
from opinion.arrays import Array
from opinion.evidence.tallies import SIDES
from opinion.needs import scores, signals
from opinion.needs.hints import NEAR_ENOUGH
from opinion.needs.quality import Signal
from opinion.needs.scores import Scores
from opinion.needs.search import NeedSearch
from opinion.needs.segmentation import Need
from opinion.needs.signals import Products
from opinion.themes.members import ThemeStore
from opinion.tuning import Tuning

# These were chosen on half of the queries of `benchmarks.needs`.
THEME_SIMILARITY = (0.3, 1)  # from which a theme's members begin to count, and count in full
FEW_COUNTED = 0.25  # of the reviews with hints; with fewer counted, reviewers use other words
SHARED_ENOUGH = 0.5  # how far all products have the thing, for hints to stand in for a listed need
WEAKEST_SHARE = 0.7  # the share of a score that comes from the need that is met least
SENTENCE_WEIGHT = 2  # of a whole sentence, in times the weight of its rare needs by themselves


class _ForNeed(NamedTuple):
    """What one need makes of each product."""

    scores: Scores
    discussed: Array  # its reviews speak of the need, so it has a score to show
    ranked: Array  # it gets a rank for the need


@dataclass(frozen=True, eq=False)
class NeedRanking:
    search: NeedSearch
    themes: ThemeStore
    overall: Overall
    catalogue: Catalogue
    tuning: Tuning
    large: bool  # then a question on one category reads only stray parts of the others

    def scored(
        self, table: pd.DataFrame, needs: Sequence[Need], selection: Selection
    ) -> pd.DataFrame:
        """A ranked table, scored by some needs together, with whether each is `ranked`.

        Give it all the products, so that a score doesn't depend on which others are listed.
        """
        table = table[table.index.isin(self.search.stored.products)]
        if self.large:
            table = table[table.index.isin(selection.products)]
        families = self.themes.listed.families_in(needs[0].language)
        family = families.of(self.catalogue.numbered["category"])[table.index]
        products = Products.of(table.assign(family=family))
        each = [self._for_one(need, products, selection) for need in needs]
        weights = np.array([self.search.weight(need) for need in needs], float)
        by_need = [one.scores for one in each]
        score = _combined(needs, by_need, weights)
        score = self._with_whole_sentence(score, needs, by_need, weights, products, selection)
        margin = np.sqrt(weights**2 @ [one.margin**2 for one in by_need]) / weights.sum()

        # A need that nobody praises anywhere tells no product from another.
        praised = np.array([one.counts.praise > 0 for one in by_need])
        has_every_praise = praised[praised.any(axis=1)].all(axis=0)
        evidence = has_every_praise & praised.any(axis=0)
        by_product = zip(*map(_records, needs, each), strict=True)
        return table.assign(
            score=score,
            low=np.maximum(score - margin, -1),
            high=np.minimum(score + margin, 1),
            overall=table["score"],
            evidence=evidence,
            need_scores=list(map(list, by_product)),
            ranked=np.any([one.ranked for one in each], axis=0),
        )

    def _with_whole_sentence(
        self,
        score: Array,
        needs: Sequence[Need],
        by_need: Sequence[Scores],
        weights: Array,
        products: Products,
        selection: Selection,
    ) -> Array:
        """Blends in how near each product's passages come to a sentence's needs taken together.

        That weighs more, the fewer products have those things.
        """
        sought = [need.in_passing and not self.search.find(need).avoided for need in needs]
        rare = np.array([1 - one.shared for one in by_need]) * (weights * sought)[:, None]
        joined = list(compress(needs, rare.any(axis=1)))
        if len(joined) <= 1:
            return score
        hints = selection.in_window(self.search.joint_hints(joined))
        weight = SENTENCE_WEIGHT * rare.sum(axis=0)
        share = weight / (weight + weights.sum())
        return (1 - share) * score + share * signals.presence(hints, products).score

    def _for_one(self, need: Need, products: Products, selection: Selection) -> _ForNeed:
        finding = self.search.find(need)
        finding = replace(finding, tallies=selection.in_window(finding.tallies))
        if self.search.stored.mixed:
            products = products._replace(reviews=self._audience(need, products, selection))
        if finding.avoided:  # silence is then good news, so every product is ranked
            found = scores.for_avoided(finding, products)
            return _ForNeed(found, found.counts.mentions > 0, np.ones(len(found.score), bool))

        hints = selection.in_window(self.search.hints(need))
        by_themes = partial(self._by_themes, need, products, selection)
        found = scores.for_need(need, finding, hints, by_themes, products, self.tuning)
        discussed = found.counts.mentions > 0
        if self._is_in_other_words(need) or (need.in_passing and not discussed.any()):
            near = products.sums(hints["product"], hints["similarity"] > NEAR_ENOUGH) > 0
            # Talk of parking is no talk of free parking, which few have.
            discussed |= near & (need.in_passing | (found.shared > SHARED_ENOUGH))
        return _ForNeed(found, discussed, discussed)

    def _audience(self, need: Need, products: Products, selection: Selection) -> Array:
        """By product, its scored reviews in the need's languages, which could have said it."""
        stored = self.search.stored
        reviews = stored.ranked if selection.window is None else selection.window
        spoken = stored.are_in_languages(reviews, (one.language for one in need.readings))
        return np.maximum(products.sums(reviews["product"], spoken & reviews["score"].notna()), 1)

    def _is_in_other_words(self, need: Need) -> bool:
        """Whether its own words find few of the reviews that speak of it, as "hygiene" does."""
        hints = self.search.hints(need)
        _, speaking = signals.speaking(hints, signals.hint_weights(hints))
        return bool(len(self.search.find(need).tallies) <= FEW_COUNTED * speaking.sum())

    def _by_themes(self, need: Need, products: Products, selection: Selection) -> Signal:
        """The balance of the themes that a need means. Each counts as far as it is similar."""
        listed = self.themes.listed
        similarity = self.search.similarity_to(need, list(listed.shown["words"]))
        sides = np.zeros(len(listed.all))
        weight = np.interp(similarity, THEME_SIMILARITY, (0, 1)) ** 2
        sides[listed.shown.index] = listed.shown["side"].map(SIDES) * weight
        if selection.window is None:
            counts = self.overall.counts
        else:
            counts = theme_counts(self.themes.of(selection.window.index))
        side = sides[counts["theme"].to_numpy()]
        return signals.balance(counts["product"], side, counts["reviews"].to_numpy(), products)


def _combined(needs: Sequence[Need], by_need: Sequence[Scores], weights: Array) -> Array:
    mean = np.average([one.score for one in by_need], axis=0, weights=weights)
    # Whoever lists needs wants them all, so much of one doesn't make up for none of another.
    listed = [one.score for need, one in zip(needs, by_need, strict=True) if not need.in_passing]
    if not listed:
        return mean
    return (1 - WEAKEST_SHARE) * mean + WEAKEST_SHARE * np.min([*listed, mean], axis=0)


def _records(need: Need, found: _ForNeed) -> list[dict[str, Any]]:
    columns = (found.discussed, found.scores.score, *found.scores.counts)
    return [
        {
            "need": need.name,
            "score": score if discussed else None,
            "mentions": mentions,
            "praise": praise,
            "complaints": complaints,
            "evidence": praise > 0,
        }
        for discussed, score, mentions, praise, complaints in zip(
            *(column.tolist() for column in columns), strict=True
        )
    ]
