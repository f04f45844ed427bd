"""From a sample of reviews to a scorer: Word2Vec, KMeans, prior knowledge, refinement."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from corpora.errors import InputError
from corpora.language import BUNDLED
from corpora.messages import Message, Parameter
from opinion.arrays import Array
from opinion.meaning.lexicon import Lexicon
from opinion.polarity import ridge as refinement
from opinion.polarity.features import Features, Vocabulary
from opinion.polarity.kmeans import tag_terms
from opinion.polarity.scorer import Scorer
from opinion.polarity.word2vec import Space, embed
from opinion.settings import Settings
from opinion.text import language_detection as readability
from opinion.text.tokens import Tokens, contentless, tokenise

FEWEST_REVIEWS, FEWEST_WORDS = 20, 300
CATEGORY_WORDS, MOST_CATEGORIES = 10_000, 12
HALF_TRUST = 200  # uses of the rarer side's seeds at which the tags count half
CATEGORY_HALF_TRUST = 1000
DIFFERS = 1.0  # standard deviations: a category's smaller departures are taken for noise
COMPLAINT = 2.0  # people praise out of politeness, and complain only when they mean it
NOT_GOOD, NOT_BAD = -0.75, -0.5
OWN_PULL = 4.0
UNREFINED = 0.2  # the share of a score that stays with the opinion words
RARE = 5  # reviews
FEWEST_TEACHERS = 5


def learn(sample: pd.DataFrame, settings: Settings) -> tuple[Lexicon, Tokens]:
    """What was learned, and the tokens of the readable reviews that it was learned from.

    `sample` has `text` and `category`, in random order. Its `stars` are read only with `use_stars`.
    """
    import gensim  # noqa: F401  # threadpool_limits reaches only the libraries that are loaded
    import sklearn.cluster  # noqa: F401

    # Sums in BLAS and OpenMP depend on the number of threads. The model must not.
    with threadpool_limits(1):
        return _learn(sample, settings)


def _learn(sample: pd.DataFrame, settings: Settings) -> tuple[Lexicon, Tokens]:
    tokens = _native_tokens(sample["text"], settings)
    vocabulary = _vocabulary(tokens, settings)
    term = vocabulary.terms_of(tokens)
    sizes = pd.Series(tokens.per_review()).groupby(sample["category"].to_numpy()).sum()
    large = sizes[(sizes >= CATEGORY_WORDS) & (sizes < sizes.sum()) & (sizes.index != "")]
    categories = sorted(large.nlargest(MOST_CATEGORIES).index)
    columns = pd.Index(categories, dtype=object).get_indexer(sample["category"]) + 1

    parts = [term >= 0]
    parts += [parts[0] & (columns[tokens.review] == at + 1) for at in range(len(categories))]
    with ThreadPoolExecutor(2) as pool:
        spaces = list(
            pool.map(
                lambda p: embed(term[p], tokens.review[p], settings.seed, p.sum() / parts[0].sum()),
                parts,
            )
        )
    counts = [np.bincount(term[part], minlength=vocabulary.terms) for part in parts]
    tags, strengths, opinions = _polarities(spaces, counts, vocabulary, settings)

    own = _by_term(vocabulary, settings.own_words)
    features = vocabulary.features(tokens, term)
    stars = sample["stars"].to_numpy(float) if settings.use_stars else None
    weights = _refine(features, opinions, columns, len(vocabulary), stars)
    weights[: vocabulary.terms] = _keep_signs(weights[: vocabulary.terms], own)
    strengths, opinions, weights = (a.astype(np.float32) for a in (strengths, opinions, weights))
    foreign = readability.foreign_words(tokens, settings.language)
    scorer = Scorer(
        settings, vocabulary, categories, foreign, counts[0], tags, strengths, opinions, weights
    )
    return Lexicon(scorer, spaces[0]), tokens


def _native_tokens(texts: pd.Series, settings: Settings) -> Tokens:
    tokens = tokenise(texts, settings.language)
    native = readability.plainly_native(tokens, settings.language)
    lengths = np.minimum(tokens.per_review(), 100)
    enough = native.sum() >= FEWEST_REVIEWS
    mostly_foreign = native.mean() <= 0.5 and lengths[native].sum() < lengths[~native].sum()
    if mostly_foreign and not (settings.language_chosen and enough):
        likely = readability.likely_language(tokens)
        advice = (
            Message("They look like {}.", Parameter("language", likely))
            if likely
            else Message(
                "Give {} {}, or a language file of your own.", Parameter("language"), list(BUNDLED)
            )
        )
        raise InputError(
            "Most of these reviews don't read as {}. {}", settings.language.name, advice
        )
    tokens = tokens.where(native[tokens.review]).without_repeats()
    if not enough or len(tokens.word) < FEWEST_WORDS:
        raise InputError(
            f"There is too little text to learn from: {native.sum()} readable reviews with "
            f"{len(tokens.word)} words. Give at least {FEWEST_REVIEWS} reviews and {FEWEST_WORDS} "
            "words (a few hundred reviews work well), or score these with another model."
        )
    return tokens


def _vocabulary(tokens: Tokens, settings: Settings) -> Vocabulary:
    counts = np.bincount(tokens.word, minlength=len(tokens.vocabulary))
    seen = {word for word, count in zip(tokens.vocabulary, counts, strict=True) if count > 1}
    language = settings.language
    words = sorted(seen.union(language.small_words, language.prior, settings.own_words))
    # A pair could outweigh a word whose sign the user has fixed.
    return Vocabulary(words).with_pairs(tokens, ~np.isin(words, list(settings.own_words)))


def _polarities(
    spaces: list[Space], counts: list[Array], vocabulary: Vocabulary, settings: Settings
) -> tuple[Array, Array, Array]:
    """Tags, strengths and opinions. Each leans on what was known before as far as text is thin."""
    language = settings.language
    own = _by_term(vocabulary, settings.own_words)
    seeds = np.where(own != 0, OWN_PULL * own, _by_term(vocabulary, language.seeds))
    content = np.repeat(~np.isin(vocabulary.words, list(contentless(language))), 2)
    found = [tag_terms(space, seeds) for space in spaces]
    uses = np.array([min(count[seeds > 0].sum(), count[seeds < 0].sum()) for count in counts])

    tags = np.stack([one.tag for one in found], axis=1)
    signed = np.stack([one.tag * one.strength * content for one in found], axis=1)
    trust = (tags[:, 1:] != 0) * uses[1:] / (uses[1:] + CATEGORY_HALF_TRUST)
    differs = signed[:, 1:] - signed[:, :1]
    signed[:, 1:] = signed[:, :1] + trust * differs * (np.abs(differs) > DIFFERS)
    tags = np.where(signed != 0, np.sign(signed), np.where(tags != 0, tags, tags[:, :1]))
    tags = np.where(own[:, None] != 0, own[:, None], tags)

    prior = _by_term(vocabulary, language.prior)
    opinions = uses[0] / (uses[0] + HALF_TRUST) * signed / 3 + prior[:, None]
    opinions = np.where(own[:, None] != 0, 1.5 * own[:, None], opinions)
    plain = opinions[0::2]
    opinions[1::2] = opinions[1::2] / 2 + plain * np.where(plain > 0, NOT_GOOD, NOT_BAD)
    # A word that is too rare for a vector has the tag of what was known of it before.
    tags = np.where(tags != 0, tags, np.sign(opinions)).astype(np.int8)
    return tags, np.abs(signed), np.where(opinions < 0, COMPLAINT * opinions, opinions)


def _refine(
    features: Features, opinions: Array, columns: Array, size: int, stars: Array | None
) -> Array:
    def typical(weights: Array) -> Array:
        """Scaled so that the totals' root mean square is 1."""
        totals = features.total(weights, columns)
        return weights / (np.sqrt(np.mean(totals[totals != 0] ** 2)) if totals.any() else 1)

    weights = np.zeros((size, opinions.shape[1]))
    weights[: len(opinions)] = opinions
    weights = typical(weights)
    scores = features.total(weights, columns)
    if min((scores > 0).sum(), (scores < 0).sum()) >= FEWEST_TEACHERS:
        refined = refinement.from_scores(features, scores, columns, weights.shape)
        # Refinement knows little of a rare word, so the word keeps more of its first weight.
        holders = np.bincount(features.feature, minlength=size)[:, None]
        kept = UNREFINED + (1 - UNREFINED) * RARE / (RARE + holders)
        weights = typical(kept * weights + (1 - UNREFINED) * typical(refined))
    if stars is not None:
        rated = refinement.from_stars(features, stars, columns, weights.shape)
        weights = typical(weights + typical(rated))
    return weights


def _keep_signs(weights: Array, own: Array) -> Array:
    """Give each own word its sign, as firmly as a strong opinion word has its own."""
    firm = np.quantile(np.abs(weights[weights != 0]), 0.99)
    sign = (own - np.roll(own, 1))[:, None]  # a word's negated term follows it
    return np.where(sign != 0, sign * np.maximum(sign * weights, firm), weights)


def _by_term(vocabulary: Vocabulary, values: dict[str, int] | dict[str, float]) -> Array:
    by_term = np.zeros(vocabulary.terms)
    by_term[0::2] = [values.get(word, 0) for word in vocabulary.words]
    return by_term
