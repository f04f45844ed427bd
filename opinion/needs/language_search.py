"""Searching one language's reviews for a need: those that surely speak of it, and hints."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from opinion.arrays import Array
from opinion.evidence import tallies
from opinion.evidence.evidence import Evidence
from opinion.needs import sides
from opinion.needs.hints import NEAR_ENOUGH, find_hints, similarity_to_topics
from opinion.needs.phrases import PhraseSearch, Words
from opinion.needs.segmentation import Need, NeedKind
from opinion.storage.language_store import LanguageStore
from opinion.text.names import inflections
from opinion.text.tokens import contentless, split_words
from opinion.words.thesaurus import Thesaurus

REMEMBERED = 32  # needs; a few requests' worth, since each holds its mentions
LOOKED_UP = 5_000  # commonest words, read from the dictionary ahead; most neighbours are of these


@dataclass(frozen=True, eq=False)
class Finding:
    """The reviews that are counted for a need."""

    avoided: bool  # the need is to be without the thing: "noise", "no smoking"
    of_any_product: bool  # it is a virtue or a property, which no product is quite without
    tallies: pd.DataFrame  # one for each review
    wordings: pd.DataFrame  # each distinct `review` and `wording`


class Familiarity(NamedTuple):
    """How well one language's reviews know a text's words. The larger is the better."""

    share: float  # of the words that they use
    literal: bool  # as they are typed, and not just with their stems: "sale" is not "salir"
    uses: int  # of the rarest


class LanguageSearch:
    def __init__(self, evidence: Evidence, language: LanguageStore, titles: pd.Series) -> None:
        self._evidence, self._language, self._titles = evidence, language, titles
        self.find = lru_cache(REMEMBERED)(self._find)
        self.hints = lru_cache(REMEMBERED)(self._hint)
        self._stored, self._prefix = evidence.reviews, language.entry.prefix
        self._mentions = lru_cache(REMEMBERED)(partial(self._stored.mentions, prefix=self._prefix))

    def keep_ready(self) -> None:
        """Build now what the first need would."""
        thesaurus = self.finder.thesaurus
        for commonest in thesaurus.words[:1]:
            self.finder.find((commonest,))
            for word in thesaurus.words[:LOOKED_UP]:  # the dictionary remembers what it reads
                thesaurus.dictionary.relation(commonest, word)
                thesaurus.dictionary.is_term((word, commonest))

    def familiarity(self, text: str) -> Familiarity:
        language, spelled = self._language.tokeniser.language, self.spelled(text)
        content = [word for word in spelled if word not in contentless(language)]
        uses = [int(self._uses.reindex(inflections(word)).sum()) for word in content]
        typed = language.spelling.fold(text)
        listed = {*typed.split()} <= language.spelling.forms.keys()
        literal = listed or all(word in typed for word in content)
        known = len(spelled) - len(content) + np.count_nonzero(uses)
        return Familiarity(
            known / max(len(spelled), 1), literal, min(filter(None, uses), default=0)
        )

    def spelled(self, text: str) -> Words:
        """Its words as this language stores them, or none if it is in another script."""
        language = self._language.tokeniser.language
        return tuple(split_words(text, language)) if language.spelling.can_spell(text) else ()

    @cached_property
    def _uses(self) -> pd.Series:
        return self._evidence.uses(self._language)

    def weight(self, need: Need) -> float:
        """Among a request's needs. In a sentence, a common word is there in passing."""
        thesaurus = self.finder.thesaurus
        return thesaurus.weights(self._content(need)[0]).max() if need.in_passing else 1

    def joint_hints(self, needs: Sequence[Need]) -> pd.DataFrame:
        """The passages that come near all of these needs' words taken together."""
        words = [word for need in needs for word in self._content(need)[0]]
        struck = frozenset[str]().union(*(need.struck for need in needs))
        return find_hints([words], struck, self.finder.thesaurus, self._stored, self._prefix)

    def similarity_to(self, need: Need, topics: Sequence[Sequence[str]]) -> Array:
        """How nearly the need means each of these topics, which are given by their words."""
        topics = [[word for word in words if word not in need.struck] for words in topics]
        each = [
            similarity_to_topics(own, topics, self.finder.thesaurus) for own in self._content(need)
        ]
        return np.max(each, axis=0)

    def has_hints(self, need: Need) -> bool:
        """Whether some passage comes near enough in meaning to rank by."""
        return not self.find(need).avoided and (self.hints(need)["similarity"] > NEAR_ENOUGH).any()

    @cached_property
    def finder(self) -> PhraseSearch:
        language, reviews = self._language, self._evidence.reviews.ranked
        # The uses are those of the whole model, though only some of its parts may be in view.
        share = self._stored.are_in_languages(reviews, [language.entry.name]).mean()
        thesaurus = Thesaurus(language.lexicon, self._uses, round(share * self._stored.size))

        def mentions(words: Iterable[str]) -> pd.DataFrame:
            return self._mentions(frozenset(words))

        def title(product: int) -> list[str]:
            return split_words(self._titles.iloc[product], thesaurus.language)

        return PhraseSearch(thesaurus, mentions, reviews["product"].to_numpy(), title)

    def _find(self, need: Need) -> Finding:
        finder, reviews = self.finder, self._evidence.reviews.ranked
        found = finder.find(need.phrase, need.struck, as_verb=need.kind is NeedKind.FAILING)
        fault = sides.states_a_fault(need, found, reviews["score"].to_numpy(), finder)
        found = pd.concat([found, *map(finder.as_written, need.added)], ignore_index=True)
        judged = sides.judge(need, found, fault, finder).assign(topic=0)
        tallied = tallies.by_review(judged, reviews, self._language.settings.tuning)
        tallied = sides.with_plain_sides(tallied, judged, reviews.index)
        wordings = pd.DataFrame(
            {"review": reviews.index[judged["row"]], "wording": judged["wording"].array}
        ).drop_duplicates()
        avoided = fault or need.kind is not NeedKind.WANTED
        return Finding(avoided, sides.is_of_any_product(need, finder), tallied, wordings)

    def _hint(self, need: Need) -> pd.DataFrame:
        return find_hints(
            self._content(need), need.struck, self.finder.thesaurus, self._stored, self._prefix
        )

    def _content(self, need: Need) -> list[list[str]]:
        """The content words of its own phrase, and of each added one that some review uses."""
        stop_words = contentless(self._language.tokeniser.language)
        added = (phrase for phrase in need.added if len(self.finder.as_written(phrase)))
        return [
            [word for word in phrase if word not in stop_words] for phrase in (need.phrase, *added)
        ]
