"""Classifying a batch of reviews: from passages to mentions of aspects and members of themes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Self

import numpy as np
import pandas as pd

from corpora.schemas.surveys.answers import bit_of
from opinion.arrays import Array
from opinion.evidence import quotability
from opinion.evidence.aspects import AllAspects, Aspects
from opinion.evidence.mentions import STEPS, verdicts
from opinion.polarity.polyglot import Batch
from opinion.storage.draft import Draft
from opinion.storage.language_store import Languages, LanguageStore
from opinion.storage.model_folder import Content, Read
from opinion.storage.tables import CLASSIFIERS
from opinion.themes import intents
from opinion.themes.classifier import ASPECT, Classifier, classifiers_file, hashed, read_classifiers
from opinion.themes.families import Families
from opinion.themes.members import COLUMNS, PERCENT, best_in_any_answer
from opinion.themes.passages import Passages
from opinion.themes.teaching.overrides import Overrides
from opinion.themes.theme import ThemeList
from opinion.words.lexicon import Lexicon

# Factors of a quote's merit, each as the points of a line. By its number of words: "Dirty." is
# nearest the centre and tells the reader nothing, and a long passage buries the point.
MERIT_BY_WORDS = {1: 0.3, 6: 1.0, 18: 1.0, 30: 0.6, 60: 0.3}
MERIT_BY_VERDICT = {0.0: 0.5, 0.5: 1.0}  # toward the theme's side, which a quote should show


@dataclass(frozen=True, eq=False)
class Topics:
    """One language's aspects and themes, with the classifiers that find them in passages."""

    lexicon: Lexicon
    themes: ThemeList  # of all languages
    aspects: Aspects
    classifiers: Sequence[Classifier] = ()  # by family

    @classmethod
    def stored(cls, read: Read, language: LanguageStore) -> Self:
        classifiers = read_classifiers(read(language.entry.prefix + CLASSIFIERS))
        aspects = Aspects(**language.entry.aspects)
        return cls(language.lexicon, ThemeList.stored(read), aspects, classifiers)

    @property
    def language(self) -> str:
        return self.lexicon.language.name

    @property
    def families(self) -> Families:
        return self.themes.families_in(self.language)

    @property
    def of_intents(self) -> Self:
        """With the intents in the place of its themes. Only English has classifiers for them."""
        own = [one.intents for one in self.classifiers if one.intents is not None]
        listed = replace(intents.LISTED, families=self.themes.families)
        return replace(self, themes=listed, classifiers=own)

    def files(self, prefix: str) -> dict[str, Content]:
        return {prefix + CLASSIFIERS: classifiers_file(self.classifiers)} | self.themes.files()

    def with_classifier(self, family: int, classifier: Classifier) -> Self:
        every = [*self.classifiers[:family], classifier, *self.classifiers[family + 1 :]]
        return replace(self, classifiers=every)

    def aspect_name(self, number: int, described: bool) -> str:
        """A described aspect is numbered among the themes, and a discovered one among aspects."""
        if described:
            return self.themes.all[self.themes.root(number)].name
        return list(self.aspects.members)[number]

    def with_aspects_renamed(self, names: Mapping[str, str | None]) -> Self:
        """Two that get one name become one, and one that gets None is dropped."""
        aspects, classifiers = self.aspects.renamed(names), []
        position = pd.Index(list(aspects.members), object).get_indexer(
            [names.get(name, name) for name in self.aspects.members]
        )
        for one in self.classifiers:
            numbers = one.numbers.copy()
            numbers[~one.listed] = position[numbers[~one.listed]]
            classifiers.append(replace(one, numbers=numbers).only(numbers >= 0))
        themes = [
            replace(one, aspect=names.get(one.aspect or "") or one.aspect)
            for one in self.themes.all
        ]
        return type(self)(self.lexicon, replace(self.themes, all=themes), aspects, classifiers)

    def classify(
        self, batch: Batch, mentions: pd.DataFrame, categories: pd.Series
    ) -> tuple[pd.DataFrame, list[pd.DataFrame]]:
        """The mentions that make a point, each with what `Classifier.classify` says of it, and
        each family's members of intents."""
        family = self.families.of(categories)
        found, of_intents = [], []
        for number in np.unique(family[mentions["row"]]) if self.classifiers else ():
            chosen = family == number
            own = mentions if chosen.all() else mentions[chosen[mentions["row"]]]
            passages = _passages_of(batch, own, chosen)
            classifier = self.classifiers[number]
            embedded = classifier.space.embed(passages, self.lexicon)
            if classifier.intents is not None:
                with_hashes, vectors = hashed(passages, embedded.passages)
                margins = classifier.intents.margins(with_hashes, vectors)
                passages = passages.with_requests(classifier.intents.requests(margins))
                members = intents.members_of(classifier.intents, with_hashes, margins)
                of_intents.append(members.assign(row=np.flatnonzero(chosen)[members["row"]]))
            hits = classifier.classify(passages, embedded)
            found.append(own.take(hits.pop("mention")).reset_index(drop=True).join(hits))
        none = mentions[:0].assign(similarity=0.0, side=0, number=0, described=False)
        return pd.concat(found or [none], ignore_index=True), of_intents


class AllTopics:
    """The `Topics` of each language that was learned. Indexing calls it on each batch."""

    def __init__(
        self, by_language: Sequence[Topics], aspects: AllAspects, overrides: Overrides | None = None
    ) -> None:
        self.themes = by_language[0].themes
        self.aspects = aspects
        self._own = {one.language: one for one in by_language}
        self._overrides = overrides
        self._word_flags = cache(self._describes_and_is_fault)

    @classmethod
    def stored(cls, draft: Draft, languages: Languages) -> Self:
        topics = [Topics.stored(draft.read, one) for one in languages.learned]
        aspects = AllAspects(languages)
        return cls(topics, aspects, Overrides.stored(draft, topics[0].themes, aspects))

    def of_codebook(self) -> Self:
        """Blind to the discovered aspects, which take half the time, and which nothing teaches."""

        def blind(one: Classifier) -> Classifier:
            return replace(one, thresholds=np.where(one.listed, one.thresholds, np.float32(np.inf)))

        topics = [
            replace(one, classifiers=list(map(blind, one.classifiers)))
            for one in self._own.values()
        ]
        return type(self)(topics, self.aspects, self._overrides)

    def as_labelled(
        self, said: pd.DataFrame, members: pd.DataFrame, reviews: pd.DataFrame
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The aspects' tallies and the themes' members, as the reviews' own labels have them."""
        if (overrides := self._overrides) is None:
            return said, members
        return overrides.on_aspects(said, reviews), overrides.on_themes(members, reviews)

    def __call__(
        self, batch: Batch, mentions: pd.DataFrame, categories: pd.Series
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The mentions of aspects, as `AllAspects.tally` takes them, and the themes' members."""
        if (topics := self._own.get(batch.scorer.language.name)) is None:
            # A language that was not learned has no classifiers, so any lexicon will do.
            topics = Topics(next(iter(self._own.values())).lexicon, self.themes, Aspects({}, {}))
        found, of_intents = topics.classify(batch, mentions, categories)
        is_aspect = (found["side"] == ASPECT).to_numpy()
        members = [_members(found[~is_aspect], batch), *map(intents.complemented, of_intents)]
        return self._of_aspects(found[is_aspect], topics), pd.concat(members, ignore_index=True)

    def _of_aspects(self, found: pd.DataFrame, topics: Topics) -> pd.DataFrame:
        found = self._with_ancestors(found)
        classes = found.groupby(["number", "described"])
        names = [topics.aspect_name(*one) for one in classes.size().index]
        of_class = classes.ngroup().to_numpy(int)
        topic = pd.Index(list(self.aspects.members), object).get_indexer(names)
        code, words = pd.factorize(found["word"])
        flags = np.array([self._word_flags(topics.language, word) for word in words], bool)
        describes, fault = flags.reshape(-1, 2)[code].T
        first_words = (next(iter(topics.aspects.members[name]), "") for name in names)
        heads = np.array(list(first_words), object)
        return found.drop(columns=["side", "number", "described", "similarity", "word"]).assign(
            topic=topic[of_class],
            central=heads[of_class] == np.asarray(words, object)[code],
            describes=describes,
            fault=fault,
            strength=found["similarity"],
        )

    def _with_ancestors(self, found: pd.DataFrame) -> pd.DataFrame:
        """A mention of an own aspect is one of those above it too."""
        listed, own = self.themes, found[found["described"]]
        pairs = [
            (number, above)
            for number in own["number"].unique()
            for above in listed.lineage(listed.root(number))[1:]
        ]
        if not pairs:
            return found
        more = own.merge(pd.DataFrame(pairs, columns=["number", "above"]))
        more["number"] = more.pop("above")
        return pd.concat([found, more], ignore_index=True)

    def _describes_and_is_fault(self, language: str, word: str) -> tuple[bool, bool]:
        lexicon = self._own[language].lexicon
        return lexicon.describes(word), lexicon.is_fault(word)


def _passages_of(batch: Batch, mentions: pd.DataFrame, chosen: Array) -> Passages:
    """Of the `chosen` reviews, which have these mentions, and are numbered from 0 again."""
    new_row = chosen.cumsum() - 1
    return Passages(
        batch.scorer,
        batch.tokens.of_reviews(chosen),
        batch.term[chosen[batch.tokens.review]],
        mentions.assign(row=new_row[mentions["row"]]),
        batch.scores[chosen],
    )


def _on_line(values: Array, points: Mapping[float, float] | Mapping[int, float]) -> Array:
    return np.interp(values, list(points), list(points.values()))


def _members(found: pd.DataFrame, batch: Batch) -> pd.DataFrame:
    """One row for each review and theme, with the mention that would make the best quote."""
    clause, rest = (found[name].to_numpy() / STEPS for name in ("clause", "rest"))
    found = found.assign(verdict=verdicts(clause, rest, batch.scorer.tuning), theme=found["number"])
    mixed = quotability.is_mixed(found)
    length = np.where(mixed, found["clause_length"], found["passage_length"])
    merit: Array = (
        found["similarity"].to_numpy()
        * _on_line(length, MERIT_BY_WORDS)
        * _on_line(found["verdict"] * found["side"], MERIT_BY_VERDICT)
        * np.where(mixed, quotability.DOUBTFUL, 1)
    )
    token = batch.tokens.bounds[found["row"]] + found["place"].to_numpy()
    bit = bit_of(batch.tokens.answer[token])
    found = found.assign(mixed=mixed, merit=merit, answers=bit, quoted=bit)
    best = best_in_any_answer(found.astype({"theme": int}), ["row", "theme"])
    shares = {"verdict": best["verdict"], "strength": best["similarity"], "merit": best["merit"]}
    best = best.assign(**{name: (PERCENT * own).round() for name, own in shares.items()})
    return best[list(COLUMNS)].astype(COLUMNS)
