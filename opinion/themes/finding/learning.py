"""From a sample of one language's reviews to its topics, family by family."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np
import pandas as pd

from opinion.statistics.proportions import g_statistic
from opinion.themes.finding import described
from opinion.themes.finding.described import Encode
from opinion.themes.finding.discovery import Discovery, Seed
from opinion.themes.finding.examples import StoredExamples, seeds_of
from opinion.themes.finding.points import SidePassages, ThemeCandidate
from opinion.themes.finding.sample import Sample
from opinion.themes.finding.translation import Translator
from opinion.themes.space import Encoded, PassageSpace
from opinion.themes.topics import Topics

MOST_CHARACTERS = 12_000_000  # of the sample; more found no better themes
FEWEST_ENCODED = 500  # passages for a family, however small its share, so that ridge has data
LEAST_G_STATISTIC = 11  # for a complaint to be more common than it was; chance seldom passes it
LEAST_GROWTH = 2  # times its earlier share; in a large sample, a trifling rise would pass that test


@dataclass(frozen=True, eq=False)
class TeacherEncoder:
    """A sentence encoder, and how many passages it may read."""

    encode: Encode
    passages: int
    translator: Translator | None = None  # if it has one space for all languages

    def encoded(self, sample: Sample, reviews: int, of_all: int) -> Encoded | None:
        """The sample's share of the passages, for a family that has so many `reviews`."""
        chosen = sample.to_encode(max(self.passages * reviews // of_all, FEWEST_ENCODED))
        return Encoded(chosen, self.encode(sample.texts(chosen))) if len(chosen) else None


def discover_topics(
    topics: Topics,
    reviews: pd.DataFrame,
    teacher: TeacherEncoder | None = None,
    kept: Sequence[StoredExamples] = (),
    optional: bool = False,
    on_confused: Callable[[Iterator[tuple[str, str]]], None] = lambda pairs: None,
) -> Topics:
    """With the aspects and themes of some reviews, beside the described and the `kept` ones.

    If those kept are `optional`, each stays only if these reviews give it again. `on_confused`
    hears of described entries that have much the same passages.
    """
    topics, by_family = _with_families(topics, reviews)
    total = sum(map(len, by_family.values()))
    for family, own in by_family.items():
        sample = Sample.read(own, topics.lexicon)
        encoded = teacher.encoded(sample, len(own), total) if teacher else None
        space = PassageSpace.fit(sample.passages, topics.lexicon, encoded)
        discovery = Discovery.begin(topics, family, sample, space)
        seeds = seeds_of([one for one in kept if _family_of(one, topics) == family], discovery)
        seeds = [replace(one, optional=optional) for one in seeds]
        _discover(discovery, seeds, encoded, teacher)
        on_confused(described.confused(discovery))
        topics = discovery.topics
    return topics


def relearn(topics: Topics, reviews: pd.DataFrame, kept: dict[int, StoredExamples]) -> Topics:
    """With classifiers for the themes that it lists, by their numbers, and no others."""
    family_of = topics.families.of(reviews["category"])
    for family in range(len(topics.families.profiles)):
        own = reviews[family_of == family]
        sample = Sample.read(bounded(own if len(own) else reviews), topics.lexicon)
        space = PassageSpace.fit(sample.passages, topics.lexicon, None)
        discovery = Discovery.begin(topics, family, sample, space)
        numbers = [number for number, one in kept.items() if one.theme.family == family]
        seeds = seeds_of([kept[number] for number in numbers], discovery)
        discovery.keep_themes(dict(zip(numbers, seeds, strict=True)))
        topics = discovery.topics
    return topics


def renew(topics: Topics, added: pd.DataFrame, earlier: Callable[[], pd.DataFrame]) -> Topics:
    """With the complaints that the `added` reviews make far more than the `earlier` ones did."""
    topics, by_family = _with_families(topics, added)
    for family, own in by_family.items():
        sample = Sample.read(own, topics.lexicon)
        if family < len(topics.classifiers):
            discovery = Discovery(topics, family, sample)
            discovery.find_themes("complaint", wanted=_has_grown(discovery, earlier))
        else:  # a new family
            space = PassageSpace.fit(sample.passages, topics.lexicon, None)
            discovery = Discovery.begin(topics, family, sample, space)
            _discover(discovery, seeds=[], encoded=None, teacher=None)
        topics = discovery.topics
    return topics


def _discover(
    discovery: Discovery, seeds: list[Seed], encoded: Encoded | None, teacher: TeacherEncoder | None
) -> None:
    """Aspects come first, for themes go under them, and then the user's entries, which win."""
    translator = teacher.translator if teacher else None
    if translator is None or encoded is None:
        if discovery.topics.aspects.inclusive:
            discovery.find_aspects()
    else:
        discovery.find_aspects(partial(translator.renamed, discovery, encoded))
        seeds = seeds + [
            s for side in discovery.sides for s in translator.seeds(discovery, encoded, side)
        ]
    described.describe(discovery, encode=teacher.encode if teacher and translator else None)
    for side in ("complaint", "praise"):
        discovery.find_themes(side, [one for one in seeds if one.theme.side == side])
    described.add_parents(discovery)
    if translator is not None and encoded is not None:
        translator.learn(discovery, encoded)


def _with_families(topics: Topics, reviews: pd.DataFrame) -> tuple[Topics, dict[int, pd.DataFrame]]:
    """With these reviews' categories in families, and the reviews of each."""
    scorer = topics.lexicon.scorer
    if not scorer.judges_clauses:
        return topics, {}
    reviews, before = bounded(reviews), topics.families
    families = before
    if before.unsettled(reviews["category"]).any():
        tokens = scorer.tokeniser.tokenise(reviews["text"])
        families = before.with_those_of(tokens, reviews["category"], scorer.language)
    themes = replace(topics.themes, families=topics.themes.families | {topics.language: families})
    aspects = topics.aspects
    for category, family in families.by_category.items():
        if before.by_category.get(category) != family:
            aspects = aspects.with_category(category, like=before.categories(family))
    by_family = reviews.groupby(families.of(reviews["category"]))
    return replace(topics, themes=themes, aspects=aspects), {int(n): own for n, own in by_family}


def bounded(reviews: pd.DataFrame, characters: float = MOST_CHARACTERS) -> pd.DataFrame:
    """So many characters of them. Categories take turns, so a small one keeps all its reviews."""
    size = reviews["text"].str.len()
    in_turn = np.argsort(size.groupby(reviews["category"]).cumsum().to_numpy(), kind="stable")
    fits = size.to_numpy()[in_turn].cumsum() <= characters
    return reviews.iloc[np.sort(in_turn[fits])]


def _family_of(examples: StoredExamples, topics: Topics) -> int:
    return int(np.bincount(topics.families.of(examples.reviews["category"]), minlength=1).argmax())


def _has_grown(
    discovery: Discovery, earlier: Callable[[], pd.DataFrame]
) -> Callable[[ThemeCandidate], bool]:
    """A test of whether a complaint is far more common in its sample than in `earlier` reviews."""

    @cache  # they are read only if there is something to test
    def baseline() -> SidePassages:
        reviews = earlier()
        reviews = reviews[discovery.topics.families.of(reviews["category"]) == discovery.family]
        sample = Sample.read(reviews, discovery.topics.lexicon)
        return Discovery(discovery.topics, discovery.family, sample).sides["complaint"]

    def has_grown(point: ThemeCandidate) -> bool:
        now, then = discovery.sides["complaint"], baseline()
        hits, size = now.reviews(point), len(now.sample.reviews)
        earlier_hits = then.reviews(then.reaching(point.centre, point.threshold))
        earlier_size = len(then.sample.reviews)
        counts = map(np.array, (hits, size, earlier_hits, earlier_size))
        often = hits * earlier_size >= LEAST_GROWTH * earlier_hits * size
        return bool(earlier_size and often and g_statistic(*counts) > LEAST_G_STATISTIC)

    return has_grown
