"""Finding themes: group the statements, name each group, and go on with those that are left."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse
from threadpoolctl import threadpool_limits

from opinion.arrays import Array, sort_key, unit
from opinion.meaning.clustering import NONE
from opinion.meaning.topic_space import TopicSpace
from opinion.reasons.aspects import Aspects
from opinion.reasons.clauses import Clauses
from opinion.reasons.sample import Sample, Samples
from opinion.reasons.tallies import SIDES
from opinion.themes import forces
from opinion.themes.classifier import Classifier
from opinion.themes.finding import description, grouping
from opinion.themes.finding.naming import Namer
from opinion.themes.finding.register import Register
from opinion.themes.matching import match
from opinion.themes.shares import surprise
from opinion.themes.statements import Statements
from opinion.themes.theme import Theme

MOST_STATEMENTS = {"complaint": 80_000, "praise": 12_000}
FEWEST_REVIEWS, ROOT_PER_REVIEW = 3, 16  # a theme needs more reviews as the statements grow
SAME_SENTENCES = 0.8  # of a theme's passages also hold one larger theme: it adds nothing
SURPRISING = 11  # a G statistic, for a word to have grown
NOVEL = 2  # times its uses so far, for an update to decide a word's side afresh


def discover(samples: Samples, aspects: Aspects, earlier: Classifier) -> Classifier:
    """The `earlier` themes as they are, then those that the samples add."""
    spaces, fewest = dict(enumerate(earlier.spaces)), dict(enumerate(earlier.fewest_reviews))
    found = earlier
    with threadpool_limits(1):  # sums in BLAS depend on the number of threads
        for family, sample in samples.by_family.items():
            before = spaces.get(family)
            spaces[family] = _with_forces(sample.clauses, before)
            clauses = replace(sample.clauses, space=spaces[family])
            own = aspects.among(samples.families.categories(family))
            # An update opens only complaints, and only on what people now speak of more.
            wanted = _grown_words(sample.clauses.space, before) if before else None
            for side in ["complaint"] if before else MOST_STATEMENTS:
                stated = Statements(clauses, SIDES[side], MOST_STATEMENTS[side])
                if side == "complaint":
                    grown = round(len(stated.numbers) ** 0.5 / ROOT_PER_REVIEW)
                    fewest[family] = max(fewest.get(family, FEWEST_REVIEWS), grown)
                register = Register(found, family, side, spaces[family], wanted)
                found = _extended(found, register, stated, sample, own, fewest[family])
    families = found.themes.families | {earlier.language: samples.families}
    listed = replace(found.themes, families=families)
    return replace(
        found, themes=listed, spaces=[*spaces.values()], fewest_reviews=[*fewest.values()]
    )


def _grown_words(added: TopicSpace, before: TopicSpace) -> set[str]:
    uses = added.words["uses"].to_numpy()
    earlier = before.words["uses"].reindex(added.words.index, fill_value=0).to_numpy()
    grown = surprise(uses, uses.sum(), earlier, before.words["uses"].sum()) > SURPRISING
    return set(added.words.index[grown | before.words.empty])


def _with_forces(clauses: Clauses, earlier: TopicSpace | None) -> TopicSpace:
    """Earlier words stay as they are, unless the sample gives one a side, and far more uses."""
    words = forces.with_forces(clauses, added=earlier is not None)
    if earlier is None:
        return replace(clauses.space, words=words)
    known, again = earlier.words, words.reindex(earlier.words.index)
    novel = (again["uses"] > NOVEL * known["uses"]) & (known["force"] == 0) & (again["force"] < 0)
    added = words[~words.index.isin(known.index[~novel])]
    return replace(earlier, words=pd.concat([known[~novel], added]).infer_objects())


def _extended(
    earlier: Classifier,
    register: Register,
    stated: Statements,
    sample: Sample,
    aspects: dict[str, list[str]],
    fewest: int,
) -> Classifier:
    """With the new themes of the register's family and side."""
    side, space, namer = register.side, stated.clauses.space, Namer(sample, stated)
    known = len(register.claims)
    _search(register, namer, stated, sample.reviews, fewest)

    member = match(stated, register.centres, register.claims)[0]
    centres = Counter(claim.theme for claim in register.claims)
    themes, numbers = list(earlier.themes.all), {}
    for at in _worth_keeping(register, stated, member, fewest):
        own = np.flatnonzero(member == at)
        centre = unit(stated.points[own].sum(axis=0))
        if centres[at] > 1 and (name := namer.name(own, centre)):
            register.rename(at, name)
        name, words = (
            register.opened[at],
            description.leading_words(stated.words[own], space),
        )
        named = {
            word.spelled
            for word in name.phrase.topics
            if word is not name.phrase.claimed or word.noun
        }
        aspect = description.aspect_above(words, named, aspects, space)
        theme_id = f"{side[0]}{sum(theme.side == side for theme in themes) + 1}"
        numbers[at] = len(themes)
        themes.append(
            Theme(
                theme_id,
                side,
                earlier.language,
                register.family,
                name.text,
                name.phrase.is_bare,
                aspect,
                list(words),
            )
        )

    added = [
        at for at, claim in enumerate(register.claims[known:], known) if claim.theme in numbers
    ]
    claims = [
        replace(register.claims[at], theme=numbers[register.claims[at].theme]) for at in added
    ]
    return replace(
        earlier,
        themes=replace(earlier.themes, all=themes),
        centres=np.vstack([earlier.centres, register.centres[added]]),
        claims=[*earlier.claims, *claims],
    )


def _search(
    register: Register, namer: Namer, stated: Statements, reviews: pd.DataFrame, fewest: int
) -> None:
    """In each scope, add a centre for each group of unexplained statements that makes a point."""
    unexplained, matched = np.ones(len(stated.numbers), bool), 0
    for scope in grouping.scopes(stated, reviews, fewest):
        if matched < len(register.claims):
            left = np.flatnonzero(unexplained)
            theme, _ = match(stated, register.centres[matched:], register.claims[matched:], left)
            unexplained[left[theme != NONE]], matched = False, len(register.claims)
        for centre, own in grouping.groups(stated, scope[unexplained[scope]], fewest):
            if name := namer.name(own, centre):
                register.add(name, centre)


def _worth_keeping(register: Register, stated: Statements, member: Array, fewest: int) -> list[int]:
    """The new themes, largest first, but none that is just the other half of one's sentences."""
    table, theme = stated.table[member != NONE], member[member != NONE]
    passage = sort_key(table["row"].to_numpy(), (table["place"] - table["into_passage"]).to_numpy())
    passage = np.unique(passage, return_inverse=True)[1]
    shape = (len(table), theme.max(initial=0) + 1)
    holds = sparse.csr_array((np.ones(len(table)), (passage, theme)), shape).sign()
    together = (holds.T @ holds).toarray()
    sizes = table["row"].groupby(theme).nunique()
    # Of two as large, the longer name says more.
    length = {at: len(name.text) for at, name in register.opened.items()}
    ranked = sorted(
        sizes.index[sizes >= fewest], key=lambda at: (-sizes[at], -length.get(at, np.inf))
    )
    kept: list[int] = []
    for at in ranked:
        if together[at, kept].max(initial=0) < SAME_SENTENCES * together[at, at]:
            kept.append(at)
    return [at for at in kept if at in register.opened]
