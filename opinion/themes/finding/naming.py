"""A theme's name: the few words in a row that its reviews repeat, and that are true of it."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache, partial
from itertools import accumulate, chain, takewhile

import numpy as np

from corpora.language import words
from opinion.arrays import Array, unit
from opinion.reasons.sample import Sample
from opinion.text.pieces.cleaning import readable
from opinion.text.tokens import pieces_of, split_words
from opinion.themes.finding.phrase import Phrase, Point, Word, point_of
from opinion.themes.finding.shapes import Shapes
from opinion.themes.matching import ECHO
from opinion.themes.statements import Statements

READ = 200  # of a group's statements
WORDINGS = 15  # of a name's uses, to find its usual endings
# The share of those that must use a name: any name, a bare verdict on a thing, which may be only
# where the trouble was, and a single word.
LEAST_SHARE, BARE_SHARE, WORD_SHARE = 0.02, 0.05, 0.2
LEAST_TRUTH, TRUTH_OF_ONE = 0.25, 0.5  # echo all of a name, and of one that is used once
LEAST_SAID, SAME_WORD = 0.15, 0.7  # use its claim, and any heading, to within that cosine
LEAST_COSINE, FAULT_COSINE = 0.6, 0.8  # of a name to its centre, and what a sure fault counts as
TRUTH_POWER, USES_POWER = 0.5, 0.3  # in a name's merit
RIVAL = 0.6  # times as many statements, at the most, may be about one other thing
UNSAID = 0.5
MAJOR = 0.2  # of the statements, for a category: a hotel's noise is no "loud grinder"
PLAIN = 3  # times its uses: "shower problems" is true of more reviews than "worst shower"

_MARKS = "!\"#$%&'()*+,-./:;<=>?@[]^_`{|}~…“”‘’«»–—¡¿，。！？、；：（）「」『』《》～،؛؟"


@dataclass(frozen=True)
class Name:
    text: str  # as a review has it
    phrase: Phrase
    vector: Array


class _Group:
    """The statements that are read, and how far a phrase holds for them."""

    def __init__(self, stated: Statements, read: Array, category: Array) -> None:
        said, self._space = stated.words[read], stated.clauses.space
        used = np.unique(said.indices)
        self._said, self._denied = (
            one[:, used].toarray() > 0 for one in (said, stated.denied[read])
        )
        self._vectors, self._echoes = self._space.vectors[used], cache(self._find_echoes)
        self._things = self._space.things[used]
        self._has_thing = self._said[:, self._things].any(axis=1)
        distinct, counts = np.unique(category[read], return_counts=True)
        self._categories = category[read] == distinct[counts >= MAJOR * len(read), None]

    def says(self, phrase: Phrase) -> bool:
        """Whether enough use its claim and any heading, and its nouns lead in the group."""
        said = [self._echoes(word, False, SAME_WORD) for word in phrase.headings]
        said.append(self._echoes(phrase.claimed, phrase.negated, SAME_WORD))
        nouns = (self._echoes(word, False, ECHO) for word in phrase.topics if word.noun)
        everywhere = all((self._categories @ echoes).all() for echoes in nouns)
        leading = all(
            self._leads(word) for word in phrase.meant if word.noun and word is not phrase.claimed
        )
        return everywhere and leading and np.mean(said, axis=1).min() >= LEAST_SAID

    def truth(self, phrase: Phrase) -> float:
        """The share that echo all of it. A bare "so rude" counts half toward "rude staff"."""
        truth = self._echoes(phrase.claimed, phrase.negated, ECHO).astype(float)
        for word in phrase.meant:
            unsaid = UNSAID * ~self._has_thing if word.noun and phrase.claimed.adjective else 0
            truth *= np.where(self._echoes(word, False, ECHO), 1, unsaid)
        return truth.mean()

    def _leads(self, noun: Word) -> bool:
        """Shelves don't name the dirt if the floor and the toilets are as often dirty."""
        echoes = self._echoes(noun, False, ECHO)
        rivals = self._said[~echoes].sum(axis=0) * self._things
        return rivals.max(initial=0) < RIVAL * echoes.sum()

    def _find_echoes(self, word: Word, negated: bool, least: float) -> Array:
        alike = self._vectors @ self._space.vectors[word.number] > least
        return (self._denied if negated else self._said)[:, alike].any(axis=1)


class Namer:
    def __init__(self, sample: Sample, stated: Statements) -> None:
        self._texts, self._stated = sample.reviews["text"], stated
        self._space, self._shapes = stated.clauses.space, Shapes(sample.tokens, stated)
        self._category = sample.reviews["category"].factorize()[0][stated.row]
        language = self._space.lexicon.language
        self._space_between = "" if language.spelling.unspaced else " "
        self._read = WORDINGS if language.spelling.stemmer else 1
        self._plain = words(language.plain_verdicts, language.troubles)
        self._language, self._split = language, cache(partial(split_words, language=language))

    def name(self, members: Array, centre: Array) -> Name | None:
        """None for a group that makes no point: mere narration, or a verdict on the product."""
        read, wordings = members[:READ], defaultdict[Point, Counter[tuple[Word, ...]]](Counter)
        users = defaultdict[tuple[Word, ...], list[int]](list)
        for statement in read:
            for point, run in {point_of(run): run for run in self._shapes.of(statement)}.items():
                wordings[point][run] += 1
                users[run].append(self._stated.row[statement])

        group, merits = _Group(self._stated, read, self._category), {}
        for own in wordings.values():
            phrase = self._usual_wording(own)
            least = (
                WORD_SHARE if phrase.kinds == "W" else BARE_SHARE if phrase.is_bare else LEAST_SHARE
            )
            if own.total() >= least * len(read):
                merits[phrase] = self._merit(phrase, own.total(), centre, group)
        if max(merits.values(), default=0) <= 0:
            return None
        best = max(merits, key=merits.__getitem__)
        spelled = [word.spelled for word in best.words]
        texts = self._texts.iloc[users[best.words][: self._read]]
        written = Counter(filter(None, (self._as_written(spelled, text) for text in texts)))
        text = max(written, key=written.__getitem__, default=self._space_between.join(spelled))
        return Name(text, best, self._vector(best))

    def _as_written(self, phrase: list[str], text: str) -> str:
        """With the endings, accents and apostrophes that tokens lack, if a text has it whole."""
        language, text = self._language, readable(text)
        cased = text if language.spelling.capital_nouns else text.lower()
        pieces = [(piece, self._split(piece)) for piece in pieces_of(cased, language)]
        pieces = [(piece.strip(_MARKS), own) for piece, own in pieces if own]
        said = list(chain.from_iterable(own for _, own in pieces))
        starts = accumulate((len(own) for _, own in pieces), initial=0)
        piece_at = {start: at for at, start in enumerate(starts)}
        for start, first in piece_at.items():
            end = start + len(phrase)
            if said[start:end] == phrase and end in piece_at:
                later = (piece for piece, _ in pieces[piece_at[end] :])
                ending = takewhile(words(language.endings).__contains__, later)
                own = (piece for piece, _ in pieces[first : piece_at[end]])
                return self._space_between.join([*own, *ending])
        return ""

    def _usual_wording(self, uses: Counter[tuple[Word, ...]]) -> Phrase:
        def merit(run: tuple[Word, ...]) -> float:
            is_plain = any(word.spelled in self._plain for word in run)
            return uses[run] * (PLAIN if is_plain else 1) / len(run)

        return Phrase(max(uses, key=merit))

    def _merit(self, phrase: Phrase, uses: int, centre: Array, group: _Group) -> float:
        """Zero for a phrase that is true of too few of the statements."""
        cosine = max(float(self._vector(phrase) @ centre), FAULT_COSINE * phrase.is_fault)
        if cosine < LEAST_COSINE or not phrase.form or not group.says(phrase):
            return 0
        truth = group.truth(phrase)
        true = truth >= (LEAST_TRUTH if uses > 1 else TRUTH_OF_ONE)
        return true * truth**TRUTH_POWER * uses**USES_POWER * cosine * phrase.form

    def _vector(self, phrase: Phrase) -> Array:
        numbers = [word.number for word in phrase.topics]
        return unit(self._space.weights[numbers] @ self._space.vectors[numbers])
