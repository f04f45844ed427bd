"""The constants behind review and product scores. Each model keeps its own copy."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    """One set of defaults serves every corpus. `benchmarks/ablation.py` tries other values.

    Models store these fields by name. A new one needs its earlier value in `storage/migrations.py`.
    """

    # Negation, in words after the negator.
    negation_reach: int = 3  # "not a very good"; further on, it mostly catches other things
    comparative_reach: int = 5  # "could not have been any happier"
    excused_below: float = -0.25  # the prior of a complaint that spends a negator: "no problems"
    praise_above: float = 0.25  # the prior of a praise that a wish or a soft negator can deny

    # Which reviews are readable.
    native_per_foreign: float = 2.0  # known words needed for each word of another language
    new_names: int = 3  # unknown words that even the shortest review may hold

    # A review's features. The first four are factors on a word's weight.
    opening: float = 2.0  # its first sentence sums it up
    conceded: float = 0.25  # what follows a "but" overrules what precedes it
    intensified: float = 1.6  # "extremely disappointed"
    softened: float = 0.6  # "slightly disappointed"
    imagined_length: float = 8.0  # a pseudo-count in its squared norm: few words prove little
    fewest_pair_uses: int = 5  # a rarer pair of words gets no weight of its own

    # Word2Vec.
    dimensions: int = 64  # more need more text, and more time
    window: int = 10  # words; wide, because words of one side share a review more than a phrase
    most_tokens: int = 2_000_000  # bounds the time that training takes
    tokens_seen: int = 5_000_000  # over all epochs: less text is read more often

    # KMeans.
    own_pull: float = 4.0  # a user's own word pulls the seed axis as hard as this many seeds
    shrinkage: float = 1.5  # of the vectors' covariance, so that whitening doesn't follow noise
    opinion_distance: float = 0.75  # standard deviations along the axis that make an opinion word
    stretch: float = 3.0  # of the axis, so that the clusters part by side and not by topic

    # Categories with polarities of their own.
    most_categories: int = 12  # each adds a Word2Vec to training, and a column to the weights
    category_words: int = 10_000  # less text gives vectors that are mostly noise
    category_half_trust: int = 1_000  # uses of the rarer side's seeds at which its tags count half
    category_difference: float = 1.0  # standard deviations; smaller departures are taken for noise

    # Tags and prior knowledge together. A seed's prior is ±1.
    half_trust: int = 200  # uses of the rarer side's seeds at which the tags count half
    seed_strength: float = 6.0  # standard deviations along the axis that count as much as a seed
    own_opinion: float = 1.5  # a user's own word outweighs a seed
    negated_share: float = 0.5  # of a negated word's own tag; the rest comes from the plain word
    not_good: float = -0.75  # "not good" nearly reverses "good"
    not_bad: float = -0.5  # "not bad" is faint praise
    complaint_weight: float = 1.5  # people praise out of politeness, and complain when they mean it

    # Refinement by ridge regression.
    fewest_teachers: int = 5  # texts on each side, without which it is skipped
    penalty: float = 30.0  # ridge's alpha; a higher one follows the noisy labels less
    surest: float = 1.5  # times its side's mean score; a surer review teaches no more
    unrefined_share: float = 0.3  # of a weight stays as the tags and the prior gave it
    rare_reviews: int = 5  # a word in only so many reviews keeps half of the rest too
    from_passages: float = 0.7  # of what is taught; the rest comes from whole reviews
    passage_own_say: float = 0.2  # in its label, beside the mean of its review's other passages
    topic_power: float = 3.0  # how fast a word loses its weight as it keeps to fewer products
    opinion_effect: float = 0.5  # standard deviations within products, at which it loses none
    own_quantile: float = 0.99  # a user's own word weighs at least as much as this share of words

    # A review gets a score if one of its words has such a weight, or such a prior.
    evident_weight: float = 0.15  # lower, more reviews are scored on less evidence
    evident_prior: float = 0.3

    # A clause's verdict.
    passage_share: float = 0.25  # the most that the rest of its passage adds
    passage_limit: float = 2.0  # the most that the rest of its passage weighs
    verdict_scale: float = 2.0  # a clause of this weight has a verdict of tanh(1)
    decided_verdict: float = 0.2  # nearer to zero, it is neither praise nor complaint
    short_clause: int = 8  # words; a longer clause's verdict is less about any one of them

    # A product's score.
    fewest_product_reviews: int = 1  # training drops the products that have fewer
    recent_reviews: int = 200  # the window whose sums are stored
    prior_reviews: int = 20  # how many reviews the category's mean counts for
    prior_products: int = 2  # a pseudo-count of products that score zero, for a small corpus
    prior_squares: float = 0.5  # added to the sum of squares, so that no interval is empty
    prior_votes: int = 8  # half of them helpful, so that it takes many to move a review's weight
    vote_influence: float = 1.0  # the power of that weight; at 0, votes don't count
