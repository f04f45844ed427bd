"""From products' scores for each need to their score for the whole request."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress, starmap
from typing import Any

import numpy as np
import pandas as pd

from opinion.answers.filters import Selection
from opinion.answers.product_lookup import Catalogue
from opinion.evidence.tallies import SIDES
from opinion.needs import scores, signals
from opinion.needs.hints import NEAR_ENOUGH
from opinion.needs.search import NeedSearch
from opinion.needs.segmentation import Need
from opinion.themes.members import ThemeStore
from opinion.tuning import Tuning

THEME_LIKENESS = (0.3, 1)  # from which a theme's members begin to count, and count in full
FEW_COUNTED = 0.25  # of the reviews that speak of a need by their hints
SHARED_ENOUGH = 0.5  # for hints to stand in for a short need
WEAKEST = 0.7  # the share of a score that comes from the need that is met least
WHOLE_SENTENCE = 2  # times the say of its rare needs, each by itself
_NEED_FIELDS = ["need", "score", "mentions", "praise", "complaints", "evidence"]


@dataclass(frozen=True, eq=False)
class NeedRanking:
    search: NeedSearch
    themes: ThemeStore
    catalogue: Catalogue
    tuning: Tuning
    large: bool  # so a question on one category sees only chance pieces of the others

    def scored(
        self, table: pd.DataFrame, needs: Sequence[Need], selection: Selection
    ) -> pd.DataFrame:
        """A ranked table, scored by the mean over some needs, with whether each is `ranked`.

        Give it all the products, so that a score doesn't depend on which others are listed.
        """
        search, stored = self.search, self.search.stored
        table = table[table.index.isin(stored.ranked["product"].unique())]
        if self.large:
            table = table[table.index.isin(selection.products)]
        families = self.themes.listed.families_in(needs[0].language)
        products = table.assign(
            family=families.of(self.catalogue.numbered["category"])[table.index]
        )
        by_need = {need.name: self._for_one(need, products, selection) for need in needs}
        each = pd.concat(by_need, axis=1).swaplevel(axis=1)
        weights = np.array([search.weight(need) for need in needs])
        score = each["score"] @ weights / weights.sum()

        # Whoever lists needs wants them all, so much of one doesn't make up for none of another.
        if listed := [need.name for need in needs if not need.in_passing]:
            weakest = each["score"][listed].min(axis=1).clip(upper=score)
            score = (1 - WEAKEST) * score + WEAKEST * weakest

        # A sentence means more than its parts, as far as those go by presence.
        sought = [need.in_passing and not search.find(need).avoided for need in needs]
        rare = (1 - each["shared"]) * weights * sought
        if np.count_nonzero(joined := rare.any()) > 1:
            hints = selection.in_window(search.joint_hints(list(compress(needs, joined))))
            say = WHOLE_SENTENCE * rare.sum(axis=1)
            share = say / (say + weights.sum())
            score = (1 - share) * score + share * signals.presence(hints, table)["score"]

        praised = each["praise"] > 0
        margin = np.sqrt(each["margin"] ** 2 @ weights**2) / weights.sum()
        return table.assign(
            score=score,
            low=(score - margin).clip(lower=-1),
            high=(score + margin).clip(upper=1),
            overall=table["score"],
            # A need that nobody praises anywhere tells no product from another.
            evidence=(praised | ~praised.any()).all(axis=1) & praised.any(axis=1),
            need_scores=list(map(list, zip(*starmap(_records, by_need.items()), strict=True))),
            ranked=each["ranked"].any(axis=1),
        )

    def _for_one(self, need: Need, products: pd.DataFrame, selection: Selection) -> pd.DataFrame:
        """Its scores, with whether each product is `discussed` for it, and so `ranked`."""
        finding, stored = self.search.find(need), self.search.stored
        finding = replace(finding, said=selection.in_window(finding.said))
        if stored.mixed:  # rates are of the reviews that could have said it
            reviews = stored.ranked if selection.window is None else selection.window
            reviews = stored.in_languages(reviews, (one.language for one in need.readings))
            sizes = reviews["product"][reviews["score"].notna()].value_counts()
            products = products.assign(reviews=sizes.reindex(products.index).fillna(1))
        if finding.avoided:  # of which silence is good news
            table = scores.for_avoided(finding, products)
            return table.assign(discussed=table["mentions"] > 0, ranked=True)

        hints = selection.in_window(self.search.hints(need))
        members = partial(self._members, need, selection)
        table = scores.for_need(need, finding, hints, members, products, self.tuning)
        discussed = table["mentions"] > 0
        if self._is_in_other_words(need) or (need.in_passing and not discussed.any()):
            near = table.index.isin(hints["product"][hints["likeness"] > NEAR_ENOUGH])
            # Talk of parking is no talk of free parking, which few have.
            discussed |= near & (need.in_passing | (table["shared"] > SHARED_ENOUGH))
        return table.assign(discussed=discussed, ranked=discussed)

    def _is_in_other_words(self, need: Need) -> bool:
        """Whether its own words find few of the reviews that speak of it, as "hygiene" does."""
        hints = self.search.hints(need)
        speaking = signals.hint_weights(hints).groupby(hints["review"]).max().sum()
        return bool(len(self.search.find(need).said) <= FEW_COUNTED * speaking)

    def _members(self, need: Need, selection: Selection) -> pd.DataFrame:
        """Those of the themes that a need means. Each `side` is as large as that likeness."""
        shown = self.themes.listed.shown
        likeness = self.search.likeness_to(need, list(shown["words"]))
        sides = shown["side"].map(SIDES) * np.interp(likeness, THEME_LIKENESS, (0, 1)) ** 2
        if not sides.any():
            return pd.DataFrame({"product": [], "side": []})
        members = self.themes.members
        members = selection.in_window(members[members["theme"].isin(sides.index[sides != 0])])
        return members[["product"]].assign(side=members["theme"].map(sides))


def _records(need: str, scored: pd.DataFrame) -> list[dict[str, Any]]:
    named = scored.assign(need=need, complaints=scored["complaint"], evidence=scored["praise"] > 0)
    named["score"] = scored["score"].astype(object).where(scored["discussed"], None)
    return named[_NEED_FIELDS].to_dict("records")
