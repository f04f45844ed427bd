"""All that one language knows of what passages are about, and the rows that it gives a part."""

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
from opinion.themes.classifier import ASPECT, Classifier, classifiers_file, read_classifiers
from opinion.themes.families import Families
from opinion.themes.members import COLUMNS, PERCENT, best_in_any_answer
from opinion.themes.passages import Passages
from opinion.themes.teaching.overrides import Overrides
from opinion.themes.theme import ThemeList
from opinion.words.lexicon import Lexicon

# Factors of a quote's merit. "Dirty." is nearest the centre, and tells the reader nothing.
PASSAGE_WORDS, PASSAGE_FIT = (1, 6, 18, 30, 60), (0.3, 1, 1, 0.6, 0.3)
VERDICTS, VERDICT_FIT = (0, 0.5), (0.5, 1)  # toward the theme's side


@dataclass(frozen=True, eq=False)
class Topics:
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
        """That of a class of the side `ASPECT`."""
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
        family, found, intending = self.families.of(categories), [], []
        for number in np.unique(family[mentions["row"]]) if self.classifiers else ():
            chosen = family == number
            own = mentions[chosen[mentions["row"]]] if not chosen.all() else mentions
            passages = Passages(
                batch.scorer,
                batch.tokens.of_reviews(chosen),
                batch.term[chosen[batch.tokens.review]],
                own.assign(row=(chosen.cumsum() - 1)[own["row"]]),
                batch.scores[chosen],
            )
            classifier = self.classifiers[number]
            embedded = classifier.space.embed(passages, self.lexicon)
            if (inner := classifier.intents) is not None:
                worded, vectors = inner.prepared(passages, embedded.passages)
                margins = inner.margins(worded, vectors)
                passages = passages.with_requests(inner.requests(margins))
                members = intents.members_of(inner, worded, margins)
                intending.append(members.assign(row=np.flatnonzero(chosen)[members["row"]]))
            hits = classifier.classify(passages, embedded)
            found.append(own.take(hits.pop("mention")).reset_index(drop=True).join(hits))
        none = mentions[:0].assign(similarity=0.0, side=0, number=0, described=False)
        return pd.concat(found or [none], ignore_index=True), intending


class AllTopics:
    """Those of each language that was learned."""

    def __init__(
        self, by_language: Sequence[Topics], aspects: AllAspects, overrides: Overrides | None = None
    ) -> None:
        self._own, self.aspects = {one.language: one for one in by_language}, aspects
        self.themes, self._overrides = by_language[0].themes, overrides
        self._judging = cache(self._is_judging)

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
        if self._overrides is None:
            return said, members
        return self._overrides.on_aspects(said, reviews), self._overrides.on_themes(
            members, reviews
        )

    def __call__(
        self, batch: Batch, mentions: pd.DataFrame, categories: pd.Series
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The mentions of aspects, as `AllAspects.tally` takes them, and the themes' members."""
        if (topics := self._own.get(batch.scorer.language.name)) is None:
            topics = Topics(next(iter(self._own.values())).lexicon, self.themes, Aspects({}, {}))
        found, intending = topics.classify(batch, mentions, categories)
        is_aspect = (found["side"] == ASPECT).to_numpy()
        members = [_members(found[~is_aspect], batch), *map(intents.complemented, intending)]
        return self._of_aspects(found[is_aspect], topics), pd.concat(members, ignore_index=True)

    def _of_aspects(self, found: pd.DataFrame, topics: Topics) -> pd.DataFrame:
        found = self._with_ancestors(found)
        classes = found.groupby(["number", "described"])
        names = [topics.aspect_name(*one) for one in classes.size().index]
        of_class = classes.ngroup().to_numpy(int)
        topic = pd.Index(list(self.aspects.members), object).get_indexer(names)
        code, words = pd.factorize(found["word"])
        judging = np.array([self._judging(topics.language, word) for word in words], bool)
        describes, fault = judging.reshape(-1, 2)[code].T
        heads = np.array([[*topics.aspects.members[name], ""][0] for name in names], object)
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

    def _is_judging(self, language: str, word: str) -> tuple[bool, bool]:
        lexicon = self._own[language].lexicon
        return lexicon.describes(word), lexicon.is_fault(word)


def _members(found: pd.DataFrame, batch: Batch) -> pd.DataFrame:
    """One row for each review and theme, with the mention that would make the best quote."""
    clause, rest = (found[name].to_numpy() / STEPS for name in ("clause", "rest"))
    found = found.assign(verdict=verdicts(clause, rest, batch.scorer.tuning), theme=found["number"])
    mixed = quotability.is_mixed(found)
    length = np.where(mixed, found["clause_length"], found["passage_length"])
    merit: Array = (
        found["similarity"].to_numpy()
        * np.interp(length, PASSAGE_WORDS, PASSAGE_FIT)
        * np.interp(found["verdict"] * found["side"], VERDICTS, VERDICT_FIT)
        * np.where(mixed, quotability.DOUBTFUL, 1)
    )
    token = batch.tokens.bounds[found["row"]] + found["place"].to_numpy()
    bit = bit_of(batch.tokens.answer[token])
    found = found.assign(mixed=mixed, merit=merit, answers=bit, quoted=bit)
    best = best_in_any_answer(found.astype({"theme": int}), ["row", "theme"])
    shares = {"verdict": best["verdict"], "strength": best["similarity"], "merit": best["merit"]}
    best = best.assign(**{name: (PERCENT * own).round() for name, own in shares.items()})
    return best[list(COLUMNS)].astype(COLUMNS)
