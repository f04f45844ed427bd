"""Finding aspects: KMeans over the meanings of clauses, and then the words nearest each centre."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from more_itertools import interleave_longest, unique_everseen
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from threadpoolctl import threadpool_limits

from corpora.language import words
from opinion.arrays import Array, unit
from opinion.meaning import clustering
from opinion.meaning.clustering import NONE
from opinion.meaning.lexicon import Lexicon
from opinion.meaning.topic_space import TopicSpace
from opinion.polarity.prior import own_words
from opinion.reasons.aspects import NO_ASPECTS, Aspects
from opinion.reasons.clauses import Clauses
from opinion.reasons.finding import aspect_words
from opinion.reasons.finding.own_aspects import with_own
from opinion.reasons.sample import Sample, Samples
from opinion.settings import Settings

PER_CATEGORY = 30
SEEDS, MOST_SEEDS = 34, 200  # for each category, and for all together
CATEGORY_REVIEWS = 15  # a smaller category takes the aspects of its whole family
FEWEST_USES = 3
LEAST_MASS = 0.01  # of that of all the category's aspects
STRAY = 3  # times fewer uses than its size predicts: the aspect belongs to another category

CLUSTERED, ROUNDS = 20_000, 12  # clauses
FLATTER = 0.7  # the power of a word's weight: a broad topic may well be a common word
THING = 1.4  # times its weight, for what one can point at
OPINION = 0.3  # a prior; a word weighs more, the more of its clauses hold such a word
IMAGINED_USES = 5  # at the usual rate of that
SELDOM_JUDGED = 0.35  # times that rate: the word is only narration
DECIDED = 0.4  # the mean strength of its clauses' verdicts that shows it is not
MOST_WORDS = 60

# Cosines.
SAME_SEED = 0.3
SAME_ASPECT = 0.55
SYNONYM, LEADING = 0.55, 2  # and how many of an aspect's first words are held against that
BELONGS = 0.35


@dataclass(frozen=True)
class _Group:
    words: Array  # the weightiest first
    strengths: Array


def discover(samples: Samples, lexicon: Lexicon, settings: Settings) -> Aspects:
    """Each family's own. Those that two families call by one name are one, with all their words."""
    if not samples.by_family:
        return NO_ASPECTS
    members: dict[str, list[str]] = {}
    by_category: dict[str, list[str]] = {}
    strengths: dict[str, float] = {}
    of_families = []
    for family, sample in samples.by_family.items():
        own = _of_family(sample, settings)
        for name, covered in own.members.items():
            members[name] = list(dict.fromkeys([*members.get(name, ()), *covered]))
        of_families.append(own.of(""))
        by_category |= {one: own.of(one) for one in samples.families.categories(family)}
        strengths = own.strengths | strengths
    # A category that an update brings may be of any kind, so each family has its turn.
    by_category.setdefault("", [*unique_everseen(interleave_longest(*of_families))][:PER_CATEGORY])
    reviews = sum(len(sample.reviews) for sample in samples.by_family.values())
    return with_own(Aspects(members, by_category, strengths), lexicon, settings.aspects, reviews)


def _of_family(sample: Sample, settings: Settings) -> Aspects:
    clauses, space = sample.clauses, sample.clauses.space
    judged = _judged(clauses)
    weights = _weights(space, settings) * judged
    uses = _uses_by_category(sample)
    with threadpool_limits(1):  # sums in BLAS depend on the number of threads
        groups = _groups(clauses, weights, uses)
    by_category = _by_category(groups, uses, sample.reviews["category"])

    chosen = dict.fromkeys(number for listed in by_category.values() for number in listed)
    named: dict[int, tuple[str, _Group]] = {}
    for number in chosen:
        named[number] = _named(groups[number], clauses, {name for name, _ in named.values()})
    return Aspects(
        {name: space.words.index[group.words].tolist() for name, group in named.values()},
        {category: [named[n][0] for n in listed] for category, listed in by_category.items()},
        {
            space.words.index[word]: round(float(strength), 3)
            for _, group in named.values()
            for word, strength in zip(group.words, group.strengths, strict=True)
        },
    )


def _judged(clauses: Clauses) -> Array:
    """By topic word, how much more often than others it shares a clause with an opinion, or 0."""
    spelled, language = clauses.mentions["word"].array, clauses.space.lexicon.language
    opinion = np.array(
        [abs(language.prior.get(word, 0)) > OPINION for word in spelled.categories], bool
    )
    nuisance = np.append(clauses.space.words["lemma"].isin(words(language.nuisances)), False)
    judged = clauses.having(opinion[spelled.codes] | nuisance[clauses.word])[clauses.clause][
        clauses.word >= 0
    ]
    word, size = clauses.word[clauses.word >= 0], len(clauses.space.words)
    usual = (judged.sum() + 1) / (len(judged) + 1)
    share = (np.bincount(word, judged, size) + IMAGINED_USES * usual) / (
        clauses.uses + IMAGINED_USES
    )
    # Where the lexicon finds no opinion, the learned verdicts may: "the cord is short".
    decided = np.abs(clauses.table["verdict"].to_numpy())[clauses.clause][clauses.word >= 0]
    learned = np.bincount(word, decided, size) >= DECIDED * clauses.uses
    noun = (clauses.space.words["part"] == "n").to_numpy()
    floor = np.where(learned & noun, SELDOM_JUDGED, 0)
    return np.where(share / usual >= SELDOM_JUDGED, share / usual, floor).astype(np.float32)


def _weights(space: TopicSpace, settings: Settings) -> Array:
    """Zero for a product's name, and for the user's own words of praise and complaint."""
    table = space.words
    own = table.index.isin(list(own_words(space.lexicon.language, settings)))
    allowed = (table["telling"] & ~table["in_title"]).to_numpy() & ~own
    return (space.weights**FLATTER * np.where(table["thing"], THING, 1) * allowed).astype(
        np.float32
    )


def _uses_by_category(sample: Sample) -> dict[str, Array]:
    """Each word's uses in the whole sample, under "", and in each category of some size."""
    clauses, size = sample.clauses, len(sample.clauses.space.words)
    code, names = sample.reviews["category"].factorize()
    word, category = (
        clauses.word[clauses.word >= 0],
        code[clauses.mentions["row"]][clauses.word >= 0],
    )
    uses = sparse.csr_array((np.ones(len(word)), (category, word)), (len(names), size))
    reviews = np.bincount(code)
    large = [at for at in np.argsort(-reviews, kind="stable") if reviews[at] >= CATEGORY_REVIEWS]
    return {"": uses.sum(axis=0)} | {names[at]: uses[at].toarray() for at in large if names[at]}


def _groups(clauses: Clauses, weights: Array, uses: dict[str, Array]) -> list[_Group]:
    vectors, seeds = clauses.space.vectors, list[int]()
    for own in uses.values():
        mass = weights * own * (own >= FEWEST_USES)
        ranked = np.argsort(-mass, kind="stable")[: np.count_nonzero(mass)]
        seeds = clustering.spread_out(ranked, vectors, SEEDS, SAME_SEED, seeds)[:MOST_SEEDS]
    said = sparse.csr_array((clauses.words() > 0) * weights)
    said = said[np.flatnonzero(said.sum(axis=1))[:CLUSTERED]]
    points = unit(said @ vectors)
    centres = clustering.kmeans(points, vectors[seeds], -1, ROUNDS)
    centres = unit(clustering.merged(centres, SAME_ASPECT))

    group, cosine = clustering.nearest(vectors, centres, BELONGS)
    group[weights == 0] = NONE
    order = np.argsort(-weights * cosine * uses[""], kind="stable")
    members = [order[group[order] == at] for at in range(len(centres))]
    group = _joined(members, vectors)[group]
    members = [order[group[order] == at][:MOST_WORDS] for at in range(len(centres))]
    members = [aspect_words.confirmed(own, clauses.space) for own in members if len(own)]
    return [_Group(own, (weights * cosine)[own]) for own in members]


def _joined(members: Sequence[Array], vectors: Array) -> Array:
    """A number for each group, and then `NONE`. Groups that lead with a synonym share one."""
    leading = np.zeros((len(members), LEADING, vectors.shape[1]), np.float32)
    for at, own in enumerate(members):
        leading[at, : len(own[:LEADING])] = vectors[own[:LEADING]]
    alike = (
        np.einsum("aid,bjd->abij", leading, leading, optimize=True).max(axis=(2, 3), initial=0)
        > SYNONYM
    )
    return np.append(connected_components(sparse.csr_array(alike))[1], NONE)


def _by_category(
    groups: Sequence[_Group], uses: dict[str, Array], category: pd.Series
) -> dict[str, list[int]]:
    """The weightiest groups of each category, and under "" those of the whole sample."""
    shares, by_category = category.value_counts(normalize=True), {}
    everywhere = np.array([uses[""][group.words].sum() for group in groups])
    for name, own in uses.items():
        used = np.array([own[group.words].sum() for group in groups])
        mass = np.array([own[group.words] @ group.strengths for group in groups])
        at_home = used >= np.maximum(
            everywhere * (shares[name] if name else 1) / STRAY, FEWEST_USES
        )
        at_home &= mass >= LEAST_MASS * mass.sum()
        by_category[name] = [int(n) for n in np.argsort(-mass, kind="stable") if at_home[n]][
            :PER_CATEGORY
        ]
    return by_category


def _named(group: _Group, clauses: Clauses, taken: set[str]) -> tuple[str, _Group]:
    """A name, and the group with the words of that name first."""
    table = clauses.space.words.iloc[group.words]
    head = aspect_words.head(
        table.assign(mass=group.strengths * table["uses"]), clauses.space.lexicon
    )
    order = np.lexsort((table.index != head, table["lemma"] != table["lemma"][head]))
    name = aspect_words.with_modifier(head, clauses)
    return head if name in taken else name, _Group(group.words[order], group.strengths[order])
