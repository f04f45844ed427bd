"""Which words of a corpus surely say the same thing: the dictionary proposes, vectors confirm."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from more_itertools import map_reduce
from rapidfuzz import process
from rapidfuzz.distance import OSA

from corpora.language import words
from opinion.arrays import Array
from opinion.embeddings import static_vectors
from opinion.text.names import inflections
from opinion.words import word_families
from opinion.words.lexicon import Lexicon
from opinion.words.similarity import Cosines, TwoSpaces
from opinion.words.word_families import Relation
from opinion.words.word_relations import share_stem

# A word's role in an expansion. For "quiet", these are "quieter", "silent" and "noisy".
SAME = 1
NEAR = 0
OPPOSITE = -1

MOST_WORDS = 20_000  # the commonest are compared; a rarer one counts only if it is asked for itself
HALF_WEIGHT = 5e-4  # the relative frequency at which a word weighs half (smooth inverse frequency)
NEIGHBOURS = 40  # nearest words that are candidates; each costs look-ups in the dictionary
PREFIX = 4  # letters that a candidate begins with; a stem would miss "resturant" and "pricier"
BROAD_SHARE = 0.04  # of the reviews; a word with more uses, such as "food", names a broad topic
MOST_USES_RATIO = 2  # times a narrow word's uses; a commoner synonym would drown it

SHORTEST_RESPELLED = 4  # letters; a shorter word is one edit from too many others
SHORTEST_MISSPELLED = 5  # letters, likewise, for a variant to count as the word: "eat", "meat"
LETTERS_PER_EDIT = 8  # a typo may have one edit, and one more for each so many letters
USES_PER_TYPO = 50  # reviewers get a word right at least so many times for each such typo


class Threshold(NamedTuple):
    """The cosines that confirm a relation. WordNet knows senses that these reviews never use."""

    mean: float  # of the two spaces' cosines, where Word2Vec's is trusted
    static: float  # or else of the static one alone


# The less the dictionary says for a pair, the closer its vectors must be.
THRESHOLDS = {
    Relation.SYNONYM: Threshold(0.4, 0.35),
    Relation.SIMILAR: Threshold(0.4, 0.35),
    Relation.CONTRARY: Threshold(0.4, 0.35),
    Relation.KIND: Threshold(0.5, 0.45),
    Relation.NONE: Threshold(0.57, 0.5),
}
BROAD_THRESHOLD = Threshold(0.5, 0.4)  # for an unrelated word under a broad topic
LEAST_TRUST = 0.5  # in Word2Vec's cosine, below which the static one decides alone
LEAST_STATIC = 0.25  # cosine, whatever the mean; Word2Vec alone takes "spotlessly" for "spacious"
LEAST_WORD2VEC = 0.4  # cosine, likewise; the static vectors alone take "urban" for "city"
LEAST_OPPOSITE = 0.15  # cosine in either space; it is low since opposites seldom share contexts
# A trusted Word2Vec cosine that is enough by itself, because the dictionary or the spelling agrees.
WORD2VEC_THRESHOLDS = {
    Relation.ROOT: 0.65,  # "shopping", "shops"
    Relation.SYNONYM: 0.65,  # "free", "complimentary"
    Relation.SIMILAR: 0.45,  # "clean", "spotless"
    Relation.CONTRARY: 0.45,  # "clean", "filthy"
    Relation.PARENT: 0.8,  # "fridge", "refrigerator"
}
SPELLED_ALIKE_THRESHOLD = 0.55  # "caramel", "carmel"


class Thesaurus:
    """Query expansion for one language. `uses` counts the corpus's words, updates included."""

    def __init__(self, lexicon: Lexicon, uses: pd.Series, reviews: int) -> None:
        self.lexicon, self.language, self._reviews = lexicon, lexicon.language, reviews
        self.dictionary = lexicon.dictionary
        self.uses = uses.sort_index().sort_values(ascending=False, kind="stable")
        self.total_uses = int(uses.sum())
        self._uses = dict(zip(self.uses.index.tolist(), self.uses.tolist(), strict=True))
        self._index = self.uses.index[:MOST_WORDS].astype("str")  # which Arrow searches
        self.words: list[str] = self._index.tolist()
        self._spaces = TwoSpaces(lexicon, self.words)
        self._cosines = lru_cache(256)(self._compare)
        self.expansion = lru_cache(1024)(self._expansion)

    def forms(self, word: str) -> list[str]:
        """A word with its plural or singular, as far as the corpus uses them."""
        spelling = self.language.spelling
        if spelling.stemmer:  # training has made one word of the forms that it met
            others = [] if word in spelling.forms else self._by_stem.get(spelling.stem(word), [])
            return [form for form in dict.fromkeys([word, *others]) if form in self._uses]
        used = [form for form in inflections(word) if form in self._uses]
        return [form for form in used if self.dictionary.is_form(word, form)]

    def weights(self, chosen: Sequence[str]) -> Array:
        """How much each word adds to a meaning: the rarer, the more."""
        uses = np.array([self._uses.get(word, 0) for word in chosen])
        return HALF_WEIGHT / (HALF_WEIGHT + uses / max(self.total_uses, 1))

    def similarity(self, word: str) -> Array:
        """Its cosine to each of `words`, in both spaces together."""
        return self._cosines(word).blended

    def respelled(self, word: str) -> str:
        """The word that was meant, if this is no word and the corpus has one much like it."""
        if len(word) < SHORTEST_RESPELLED or self.language.spelling.unspaced:
            return word
        is_known = self.dictionary.has(word) if self.dictionary else self.forms(word)
        if is_known:
            return word
        least = USES_PER_TYPO * self._all_uses(word)
        edits = 1 + len(word) // LETTERS_PER_EDIT
        alike = [other for other in self.words if other[0] == word[0] and self._uses[other] > least]
        near = process.extractOne(word, alike, scorer=OSA.distance, score_cutoff=edits)
        return near[0] if near else word

    def _expansion(self, word: str) -> dict[str, int]:
        """The words that surely speak of what `word` names, each with its role."""
        expansion = dict.fromkeys(self.forms(word), SAME)
        for other in self._candidates(word):
            if other in expansion:
                continue
            relation = self.dictionary.relation(word, other)
            if not self._confirmed(word, other, relation):
                continue
            if (role := self._role(word, other, relation)) is not None:
                expansion |= {form: role for form in self.forms(other) if form not in expansion}
        return expansion

    def _candidates(self, word: str) -> list[str]:
        """Its nearest words, those that begin as it does, and its relatives in the dictionary."""
        nearest = np.argsort(-self.similarity(word), kind="stable")[:NEIGHBOURS]
        same_prefix = self._index[self._index.str.startswith(word[:PREFIX])].tolist()
        relatives = sorted(one for one in self.dictionary.relatives(word) if one in self.position)
        found = dict.fromkeys([*(self.words[at] for at in nearest), *same_prefix, *relatives])
        vague, own_forms = words(self.language.verdicts, self.language.filler), inflections(word)
        return [other for other in found if other not in vague and other not in own_forms]

    def _confirmed(self, word: str, other: str, relation: Relation) -> bool:
        """Whether the vectors bear out what the dictionary says of the two."""
        if relation is Relation.FAMILY:
            return True
        static, word2vec, trust, _ = (one[self.position[other]] for one in self._cosines(word))
        if relation is Relation.OPPOSITE:
            return bool(max(static, word2vec * trust) >= LEAST_OPPOSITE)
        is_trusted = trust >= LEAST_TRUST
        if is_trusted and word2vec >= self._word2vec_threshold(word, other, relation):
            return True
        if relation not in THRESHOLDS:
            return False
        threshold = self._threshold(word, relation)
        if not is_trusted:
            return bool(static >= threshold.static) and (
                relation is not Relation.NONE or self._static_will_do(word, other)
            )
        if static < LEAST_STATIC or word2vec < LEAST_WORD2VEC:
            return False
        return bool((static + word2vec) / 2 >= threshold.mean) and not self._drowns(word, other)

    def _word2vec_threshold(self, word: str, other: str, relation: Relation) -> float:
        if relation is Relation.NONE and self._spelled_alike(word, other):
            return SPELLED_ALIKE_THRESHOLD
        return WORD2VEC_THRESHOLDS.get(relation, np.inf)

    def _threshold(self, word: str, relation: Relation) -> Threshold:
        if relation is Relation.NONE and self._is_broad(word):
            return BROAD_THRESHOLD
        if relation is Relation.KIND and not word_families.is_thing(word):
            return THRESHOLDS[Relation.SYNONYM]  # a price is value, but a bathroom is no room
        return THRESHOLDS[relation]

    def _role(self, word: str, other: str, relation: Relation) -> int | None:
        """The dictionary's role, as far as the sides that reviewers use the words on agree."""
        lexicon = self.lexicon
        side = lexicon.side(word)
        by_sides = {1: SAME, 0: NEAR, -1: OPPOSITE}[side * lexicon.side(other)]
        if relation in (Relation.OPPOSITE, Relation.CONTRARY):
            if side * lexicon.leaning(other) > 0:  # "warm" and "cool" both praise, but not alike
                return None
            return OPPOSITE if relation is Relation.OPPOSITE else by_sides
        if relation in (Relation.SIMILAR, Relation.NONE):
            return SAME if by_sides == NEAR and self._spelled_alike(word, other) else by_sides
        inflected = {*self.dictionary.lemmas(word)} & {*self.dictionary.lemmas(other)}
        agrees = not side or inflected or side == lexicon.leaning(other)
        return SAME if agrees else NEAR  # "priced" is not "pricey"

    def _is_broad(self, word: str) -> bool:
        is_common = self._all_uses(word) > BROAD_SHARE * self._reviews
        return is_common or self.dictionary.is_property(word)

    def _drowns(self, word: str, other: str) -> bool:
        """Whether `other` would outnumber a narrow word, as "access" does "accessible"."""
        is_commoner = self._all_uses(other) > MOST_USES_RATIO * self._all_uses(word)
        return is_commoner and not self._is_broad(word)

    def _static_will_do(self, word: str, other: str) -> bool:
        """Only for a word of which Word2Vec knows little, and between whole dictionary words."""
        if self._spaces.trust(word) >= LEAST_TRUST:
            return False
        # A word in several tokens is like those: "showers" is like "show". "Durability" is safe.
        is_known = static_vectors.is_whole(word) or self.dictionary.is_property(word)
        return is_known and static_vectors.is_whole(other) and self.dictionary.has(other)

    def _all_uses(self, word: str) -> int:
        return sum(self._uses[form] for form in self.forms(word))

    def _spelled_alike(self, word: str, other: str) -> bool:
        """Whether `other` is derived from the word, or is one edit from it."""
        is_word = not self.dictionary or self.dictionary.has(other)  # "priceline" is a name
        if is_word and share_stem(word, other, self.language):
            return True
        return len(word) >= SHORTEST_MISSPELLED and OSA.distance(word, other) == 1

    def _compare(self, word: str) -> Cosines:
        forms = [self.position[form] for form in self.forms(word) if form in self.position]
        return self._spaces.cosines(word, forms)

    @cached_property
    def _by_stem(self) -> dict[str, list[str]]:
        spelling = self.language.spelling
        return map_reduce((w for w in self._uses if w not in spelling.forms), spelling.stem)

    @cached_property
    def position(self) -> dict[str, int]:
        return {word: at for at, word in enumerate(self.words)}
