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

SAME, NEAR, OPPOSITE = 1, 0, -1  # a word's role in an expansion

COMPARED = 20_000  # the commonest words; a rarer one counts only when it is asked for itself
HALF_WEIGHT = 5e-4  # the frequency at which a word weighs half in a meaning

CANDIDATES = 40  # of the nearest words
BROAD = 0.04  # a word that so many of the reviews use is a heading, and takes in more
COMMONER = 2  # times; a commoner word than that would drown a narrow need
PREFIX = 4  # letters that a candidate begins with; a stem would miss "resturant" and "pricier"
SHORTEST_SLIP = 5  # letters; a shorter word is one letter from too many others
SLIP_RATIO = 50  # uses of a word for each use of one misspelling, at the least
TRUSTED = 0.5  # trust in Word2Vec's cosine, below which the static one must do alone


class Bar(NamedTuple):
    """The cosines that confirm a relation. WordNet knows senses that these reviews never use."""

    both: float  # the mean of the two spaces', where Word2Vec has seen enough of both words
    static: float  # or else the static one alone


BARS = {
    Relation.SYNONYM: Bar(0.4, 0.35),
    Relation.SIMILAR: Bar(0.4, 0.35),
    Relation.CONTRARY: Bar(0.4, 0.35),
    Relation.KIND: Bar(0.5, 0.45),
    Relation.NONE: Bar(0.57, 0.5),
}
BROAD_BAR = Bar(0.5, 0.4)  # for unrelated words, under a heading or between two opinion words
OPPOSED = 0.15  # in either space; opposites seldom keep one company
LEAST_STATIC, LEAST_OWN = 0.25, 0.4  # neither space may object
# Word2Vec's cosine alone, where the dictionary or the spelling has spoken: "roomy", "carmel".
OWN_BARS = {
    Relation.ROOT: 0.65,
    Relation.SYNONYM: 0.65,
    Relation.SIMILAR: 0.45,
    Relation.CONTRARY: 0.45,
    Relation.PARENT: 0.8,
}
SPELLED_OWN = 0.55


class Thesaurus:
    """`uses` counts each word of the corpus, also those that came after training."""

    def __init__(self, lexicon: Lexicon, uses: pd.Series, reviews: int) -> None:
        self.lexicon, self.language, self._reviews = lexicon, lexicon.language, reviews
        self.dictionary = lexicon.dictionary
        self.uses = uses.sort_index().sort_values(ascending=False, kind="stable")
        self.total_uses = int(uses.sum())
        self._uses = dict(zip(self.uses.index.tolist(), self.uses.tolist(), strict=True))
        self._index = self.uses.index[:COMPARED].astype("str")  # which Arrow searches
        self.words: list[str] = self._index.tolist()
        self._spaces = TwoSpaces(lexicon, self.words)
        self._cosines = lru_cache(256)(self._compare)
        self.expansion = lru_cache(1024)(self._expansion)

    def forms(self, word: str) -> list[str]:
        """A word with its plural or singular, as far as the corpus uses them."""
        spelling = self.language.spelling
        if spelling.stemmer:  # training has made one word of the forms that it met
            others = [] if word in spelling.forms else self._by_stem.get(spelling.stem(word), [])
            return [*[word] * (word in self._uses), *(form for form in others if form != word)]
        used = [form for form in inflections(word) if form in self._uses]
        return [form for form in used if self.dictionary.is_form(word, form)]

    def weights(self, chosen: Sequence[str]) -> Array:
        """How much each word adds to a meaning: the rarer, the more."""
        uses = np.array([self._uses.get(word, 0) for word in chosen])
        return HALF_WEIGHT / (HALF_WEIGHT + uses / max(self.total_uses, 1))

    def likeness(self, word: str) -> Array:
        """Its cosine to each of `words`, in both spaces together."""
        return self._cosines(word).blended

    def respelled(self, word: str) -> str:
        """The word that was meant, if this is no word and the corpus has one much like it."""
        if (
            len(word) <= 3
            or self.language.spelling.unspaced
            or (self.dictionary.has(word) if self.dictionary else self.forms(word))
        ):
            return word
        # Reviewers make the same slips, but far more seldom than they get the word right.
        least = SLIP_RATIO * self._all_uses(word)
        slips = 1 + len(word) // 8
        alike = [other for other in self.words if other[0] == word[0] and self._uses[other] > least]
        near = process.extractOne(word, alike, scorer=OSA.distance, score_cutoff=slips)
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
        nearest = np.argsort(-self.likeness(word), kind="stable")[:CANDIDATES]
        same_prefix = self._index[self._index.str.startswith(word[:PREFIX])].tolist()
        relatives = sorted(one for one in self.dictionary.relatives(word) if one in self._position)
        found = dict.fromkeys([*(self.words[at] for at in nearest), *same_prefix, *relatives])
        vague, own_forms = words(self.language.verdicts, self.language.filler), inflections(word)
        return [other for other in found if other not in vague and other not in own_forms]

    def _confirmed(self, word: str, other: str, relation: Relation) -> bool:
        if relation is Relation.FAMILY:
            return True
        static, own, trust, _ = (one[self._position[other]] for one in self._cosines(word))
        if relation is Relation.OPPOSITE:
            return bool(max(static, own * trust) >= OPPOSED)
        settled, unrelated = trust >= TRUSTED, relation is Relation.NONE
        spelled_alike = unrelated and self._spelled_alike(word, other)
        if settled and own >= (SPELLED_OWN if spelled_alike else OWN_BARS.get(relation, np.inf)):
            return True
        if relation not in BARS:
            return False
        wide = self._is_broad(word)
        bar = BROAD_BAR if wide and unrelated else BARS[relation]
        if relation is Relation.KIND and not word_families.is_thing(word):
            bar = BARS[Relation.SYNONYM]  # a price is value, but a bathroom is not quite a room
        if settled:
            drowns = not wide and self._all_uses(other) > COMMONER * self._all_uses(word)
            agreed = static >= LEAST_STATIC and own >= LEAST_OWN
            return bool(agreed and (static + own) / 2 >= bar.both and not drowns)
        return bool(static >= bar.static) and (not unrelated or self._static_will_do(word, other))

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
        return self.dictionary.is_property(word) or self._all_uses(word) > BROAD * self._reviews

    def _static_will_do(self, word: str, other: str) -> bool:
        """Only for a word of which Word2Vec knows little, and between whole dictionary words."""
        unsettled = self._spaces.trust(word) < TRUSTED
        whole = static_vectors.is_whole(other) and self.dictionary.has(other)
        # A word in pieces is like its pieces: "showers" is like "show". "Durability" is safe.
        is_known = static_vectors.is_whole(word) or self.dictionary.is_property(word)
        return bool(unsettled and whole and is_known)

    def _all_uses(self, word: str) -> int:
        return sum(self._uses[form] for form in self.forms(word))

    def _spelled_alike(self, word: str, other: str) -> bool:
        """Whether `other` is derived from the word, or is one edit from it."""
        is_word = not self.dictionary or self.dictionary.has(other)  # "priceline" is a name
        if is_word and share_stem(word, other, self.language):
            return True
        return len(word) >= SHORTEST_SLIP and OSA.distance(word, other) == 1

    def _compare(self, word: str) -> Cosines:
        forms = [self._position[form] for form in self.forms(word) if form in self._position]
        return self._spaces.cosines(word, forms)

    @cached_property
    def _by_stem(self) -> dict[str, list[str]]:
        spelling = self.language.spelling
        return map_reduce((w for w in self._uses if w not in spelling.forms), spelling.stem)

    @cached_property
    def _position(self) -> dict[str, int]:
        return {word: at for at, word in enumerate(self.words)}
