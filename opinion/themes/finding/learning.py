"""From a sample of one language's reviews to its topics, family by family."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from opinion.statistics.proportions import g_statistic
from opinion.themes.finding import described
from opinion.themes.finding.described import Encode
from opinion.themes.finding.discovery import Discovery, Seed
from opinion.themes.finding.examples import Examples, seeds_of
from opinion.themes.finding.points import Point, SidePassages
from opinion.themes.finding.sample import Sample
from opinion.themes.finding.translation import Translator
from opinion.themes.space import Encoded, Space
from opinion.themes.topics import Topics

MOST_CHARACTERS = 12_000_000  # of the sample; more found no better themes
FEWEST_ENCODED = 500  # passages for a family, however small its share
GROWN = 11  # the G statistic from which a point is more common than it was; chance seldom passes it
TIMES_BEFORE = 2  # and how much more common it must be


@dataclass(frozen=True, eq=False)
class Teacher:
    """A sentence encoder, and how many passages it may read."""

    encode: Encode
    passages: int
    translator: Translator | None = None  # if it has one space for all languages


def learn(
    topics: Topics,
    reviews: pd.DataFrame,
    teacher: Teacher | None = None,
    kept: Sequence[Examples] = (),
    optional: bool = False,
    on_confused: Callable[[Iterator[tuple[str, str]]], None] = lambda pairs: None,
) -> Topics:
    """With the aspects and themes of some reviews, beside the described and the `kept` ones."""
    topics, by_family = _with_families(topics, reviews)
    total = sum(map(len, by_family.values()))
    for family, own in by_family.items():
        sample, encoded = Sample.read(own, topics.lexicon), None
        if teacher is not None:
            chosen = sample.to_encode(max(teacher.passages * len(own) // total, FEWEST_ENCODED))
            encoded = Encoded(chosen, teacher.encode(sample.texts(chosen))) if len(chosen) else None
        space = Space.fit(sample.passages, topics.lexicon, encoded)
        discovery = Discovery(topics, family, sample, space)
        seeds = seeds_of([one for one in kept if _family_of(one, topics) == family], discovery)
        seeds = [replace(one, optional=optional) for one in seeds]
        _discover(discovery, seeds, encoded, teacher)
        on_confused(described.confused(discovery))
        topics = discovery.topics
    return topics


def relearn(topics: Topics, reviews: pd.DataFrame, kept: dict[int, Examples]) -> Topics:
    """With classifiers for the themes that it lists, by their numbers, and no others."""
    family_of = topics.families.of(reviews["category"])
    for family in range(len(topics.families.profiles)):
        own = bounded(reviews[family_of == family] if (family_of == family).any() else reviews)
        sample = Sample.read(own, topics.lexicon)
        discovery = Discovery(
            topics, family, sample, Space.fit(sample.passages, topics.lexicon, None)
        )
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
            discovery = Discovery(topics, family, sample, None)
            discovery.find_themes("complaint", wanted=_has_grown(discovery, earlier))
        else:
            space = Space.fit(sample.passages, topics.lexicon, None)
            _discover(discovery := Discovery(topics, family, sample, space), [], None, None)
        topics = discovery.topics
    return topics


def _discover(
    discovery: Discovery, seeds: list[Seed], encoded: Encoded | None, teacher: Teacher | None
) -> None:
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
    """Every category has its turn, so that a small one keeps all its reviews."""
    size = reviews["text"].str.len()
    turn = np.argsort(size.groupby(reviews["category"]).cumsum().to_numpy(), kind="stable")
    return reviews.iloc[np.sort(turn[size.to_numpy()[turn].cumsum() <= characters])]


def _family_of(examples: Examples, topics: Topics) -> int:
    return int(np.bincount(topics.families.of(examples.reviews["category"]), minlength=1).argmax())


def _has_grown(
    discovery: Discovery, earlier: Callable[[], pd.DataFrame]
) -> Callable[[Point], bool]:
    def baselines() -> Iterator[SidePassages]:  # read only if there is something to test
        reviews = earlier()
        reviews = reviews[discovery.topics.families.of(reviews["category"]) == discovery.family]
        sample = Sample.read(reviews, discovery.topics.lexicon)
        side = Discovery(discovery.topics, discovery.family, sample, None).sides["complaint"]
        while True:
            yield side

    now, before = discovery.sides["complaint"], baselines()

    def has_grown(point: Point) -> bool:
        then = next(before)
        hits, size = now.reviews(point), len(now.sample.reviews)
        earlier_hits = then.reviews(then.reaching(point.centre, point.threshold))
        earlier_size = len(then.sample.reviews)
        counts = map(np.array, (hits, size, earlier_hits, earlier_size))
        often = hits * earlier_size >= TIMES_BEFORE * earlier_hits * size
        return bool(earlier_size and often and g_statistic(*counts) > GROWN)

    return has_grown
