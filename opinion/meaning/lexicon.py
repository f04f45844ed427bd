"""The model's words: their forms, their neighbours, and the words that a need covers."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from corpora.errors import check_query
from corpora.language import Language
from opinion.arrays import Array, unit
from opinion.meaning import word_relations
from opinion.polarity.features import Vocabulary
from opinion.polarity.scorer import Scorer
from opinion.polarity.terms import is_negated, per_word, word_of
from opinion.polarity.word2vec import Space
from opinion.text.tokens import contentless, split_words

NEIGHBOUR, RELATIVE = 0.55, 0.3  # the cosines that admit any word, and one that WordNet relates
MOST_NEIGHBOURS = 25
RARER, COMMONER = 100, 2  # how many times rarer or commoner than a need its neighbours may be
VARIED = 2_000  # with fewer terms than this, all nouns share their contexts and look alike
SETTLED = 30  # uses below which a vector is mostly noise


@dataclass(frozen=True)
class Lexicon:
    scorer: Scorer
    space: Space

    @property
    def language(self) -> Language:
        return self.scorer.language

    @property
    def vocabulary(self) -> Vocabulary:
        return self.scorer.vocabulary

    @cached_property
    def counts(self) -> Array:
        """By word, negated or not."""
        return per_word(self.scorer.counts)

    def forms(self, word: str) -> list[int]:
        """A word's number, then those of its plural or singular, as far as the corpus uses them."""
        spellings = [word, word + "s", word.removesuffix("s") if len(word) > 3 else word]
        if word.endswith(("s", "x", "ch", "sh", "ses", "xes", "ches", "shes")):
            spellings.append(word[:-2] if word.endswith("es") else word + "es")
        if word.endswith(("y", "ies")):
            spellings.append(word[:-1] + "ies" if word[-1] == "y" else word[:-3] + "y")
        found = (self.vocabulary.number.get(one) for one in dict.fromkeys(spellings))
        return [number for number in found if number is not None and self._content[number]]

    def likeness(self, word: int) -> Array:
        """Each word's cosine to this one, polarity aside, so that "quiet" is like "noisy"."""
        return self._topics @ self._topics[word]

    def covering(self, word: str, neighbours: int = MOST_NEIGHBOURS) -> list[int]:
        """The words in which this corpus talks about what `word` names."""
        core, synonyms = self.forms(word), []
        if self._english:
            if not word_relations.lemmas(word) and self.counts[core].sum() < SETTLED:
                word = self._respelled(word)
                core += self.forms(word)
            family, alike = word_relations.relatives(word)
            # WordNet leads from noisy to noise, but not back.
            if (adjective := word.removesuffix("e") + "y") in self.vocabulary.number:
                family += kin if word in (kin := word_relations.relatives(adjective)[0]) else []
            core += [n for one in family for n in self._inflected(one)]
            synonyms = [n for one in alike for n in self.forms(one)]
        elif not core:
            core = self.forms(self._respelled(word))
        core = list(dict.fromkeys(core))
        centre = unit(np.log1p(self.counts[core]) @ self._topics[core])
        if not centre.any():  # the text is too thin to confirm synonyms or to offer neighbours
            return list(dict.fromkeys(core + synonyms))
        likeness = self._topics @ centre
        # A much commoner word would drown the need, and a rare one's vector is unsure.
        uses = self.counts[core].sum()
        fit = ~self._verdict_only & (self.counts < COMMONER * uses) & (self.counts > uses / RARER)
        near = np.argsort(-likeness * fit, kind="stable")[:neighbours]
        found = [n for n in synonyms if likeness[n] >= RELATIVE and fit[n]]
        found += [int(n) for n in near if likeness[n] >= NEIGHBOUR and fit[n]]
        return list(dict.fromkeys(core + found))

    def need(self, phrase: str, neighbours: int = MOST_NEIGHBOURS) -> list[list[int]]:
        """For each word of a need that names a topic, the words that cover it."""
        language = self.language
        said = split_words(check_query(phrase), language)
        content = [word for word in said if word not in contentless(language)]
        topics = [word for word in content if word not in language.seeds] or content
        return [self.covering(word, neighbours) for word in dict.fromkeys(topics)]

    def _inflected(self, word: str) -> list[int]:
        stem = word.removesuffix("e")
        return [
            *self.forms(word),
            *(self.forms(stem + "ed") if word_relations.lemmas(word, "v") else ()),
        ]

    def _respelled(self, word: str) -> str:
        order = np.argsort(-self.counts, kind="stable")
        common = (self.vocabulary.words[n] for n in order[self._content[order]])
        others = [other for other in common if other != word and len(word) > 3]
        near = process.extractOne(
            word, others, scorer=OSA.distance, score_cutoff=1 + len(word) // 8
        )
        return near[0] if near else word

    @property
    def _english(self) -> bool:
        return self.language.name == "English"

    @cached_property
    def _content(self) -> Array:
        return ~self.vocabulary.among(contentless(self.language)) & (self.counts > 0)

    @cached_property
    def _verdict_only(self) -> Array:
        """Seeds praise anything, so they say nothing about which need is meant."""
        return self.vocabulary.among(self.language.seeds)

    @cached_property
    def _topics(self) -> Array:
        terms, vectors = self.space.terms, self.space.vectors
        axis = unit((self.scorer.tags * self.scorer.strengths)[terms, 0] @ vectors)
        topics = np.zeros((len(self.counts), vectors.shape[1]), np.float32)
        plain = ~is_negated(terms)
        topics[word_of(terms[plain])] = unit(vectors - np.outer(vectors @ axis, axis))[plain]
        settled = self._content & (self.counts >= SETTLED) & (len(terms) >= VARIED)
        return topics * settled[:, None]
