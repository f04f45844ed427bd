"""Which of a model's reviews to have labelled: the instructive ones, or a random sample."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from opinion.model import Model
from opinion.themes import stored_sample
from opinion.themes.finding.learning import bounded
from opinion.themes.teaching import asking, judging
from opinion.themes.teaching.labels import PERSON, Labels, answers_of, turns
from opinion.themes.theme import ThemeList
from opinion.themes.topics import Topics

# The pool of unlabelled reviews from which to choose. A larger one takes longer to classify.
POOL_REVIEWS = 10_000  # over all languages
POOL_CHARACTERS = 4_000_000  # of each language
LEAST_CHOICE = 2  # times as many as are asked for, whatever those two say


def topics_of(model: Model) -> list[Topics]:
    return [Topics.stored(model.contents.read, one) for one in model.languages.learned]


def instructive(
    model: Model, every: Sequence[Topics], scope: list[int], taken: pd.Series, count: int
) -> pd.Series:
    """By review number, the entries that each has now. Reviews with `taken` keys are left out."""
    stored = model.stored_reviews
    pool: list[judging.Classified] = []
    free = ~stored.ranked["key"].isin(taken).to_numpy()
    for topics in every:
        share = model.languages.by_name[topics.language].entry.share
        most = max(round(POOL_REVIEWS * share), LEAST_CHOICE * count)
        own = stored_sample.choose_stored(stored, model.products, topics.language, free, most)
        own = own.assign(**stored.texts(own.index)[["text", "answers"]], language=topics.language)
        size = LEAST_CHOICE * count * own["text"].str.len().mean() if len(own) else 0
        pool += judging.by_family(topics, bounded(own, max(POOL_CHARACTERS, size)))
    chosen = asking.most_instructive(pool, scope, count, model.settings.seed)
    has = {
        review: [number for number in scope if margins[number] >= 0]
        for one in pool
        for review, margins in zip(one.reviews.index, one.best.margin, strict=True)
        if review in chosen
    }
    return pd.Series([has[review] for review in chosen], chosen, object)


def next_to_check(
    model: Model, labels: Labels, listed: ThemeList, count: int, by: str, scope: Sequence[int] = ()
) -> pd.Index:
    """The first reviews in the random order that lack a whole answer as good as one `by` them.

    An answer is whole if it speaks of the entries of the `scope`, or else of all described ones.
    """
    done = labels.answered
    only_corrected = done["check"] & ~done.index.isin(labels.uncorrected.answered.index)
    # A person's label always stands. A model's stands only in a check that is again a model's.
    good_enough = (done["by"] == PERSON) | (done["check"] & (by != PERSON))
    done = done[good_enough & ~only_corrected]
    wanted = list(scope) or [at for at, one in listed.entries.items() if one.definition]
    whole = answers_of(done, listed).covers[:, wanted].all(axis=1) | ~done["check"]
    keys = model.stored_reviews.ranked["key"]
    keys = keys[~keys.isin(done["key"][whole])]
    return keys.index[np.argsort(turns(keys.to_numpy(), model.settings.seed))[:count]]


def label_names(listed: ThemeList) -> dict[int, str]:
    """What to write for each entry: its name or, if another has that too, its id."""
    uses = Counter(one.name.casefold() for one in listed.entries.values())
    return {
        at: one.name if uses[one.name.casefold()] == 1 else one.id
        for at, one in listed.entries.items()
    }
