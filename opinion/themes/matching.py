"""Which theme a statement belongs to: the nearest one whose claim it makes."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from opinion.arrays import Array, run_starts
from opinion.meaning.clustering import NONE
from opinion.meaning.topic_space import TopicSpace
from opinion.themes.statements import Statements
from opinion.themes.theme import Claim

# A statement's cosine to a theme's centre. Whatever says that it crashes is about crashes.
BELONGS, BELONGS_BY_CLAIM = 0.58, 0.35
ECHO = 0.45  # the cosine at which a word says what another does
BARE = 0.15  # counts against a theme that only judges a thing
BATCH = 10_000  # statements


def echoes(words: Sequence[str], space: TopicSpace) -> Array:
    """Topic words by these words: whether the one says what the other does."""
    return space.vectors @ space.vectors[space.numbers(list(words))].T > ECHO


def match(
    stated: Statements, centres: Array, claims: Sequence[Claim], chosen: Array | None = None
) -> tuple[Array, Array]:
    """For each statement, or each chosen one: its theme or `NONE`, and its cosine to the centre."""
    chosen = np.arange(len(stated.numbers)) if chosen is None else chosen
    theme, cosine = np.full(len(chosen), NONE), np.zeros(len(chosen), np.float32)
    if not claims:
        return theme, cosine
    echo = echoes([claim.word for claim in claims], stated.clauses.space)
    kind = np.array([claim.kind for claim in claims])
    judged = (
        stated.table["verdict"].to_numpy() * stated.side
        >= stated.clauses.space.lexicon.scorer.tuning.decided_verdict
    )
    whole = np.isin(kind, ["fault", "trouble"])
    least = np.where(whole, BELONGS_BY_CLAIM, BELONGS).astype(np.float32)
    handicap = BARE * (kind == "thing")
    theme_of = np.array([claim.theme for claim in claims])
    for start in range(0, len(chosen), BATCH):
        batch = chosen[start : start + BATCH]
        cosines = stated.points[batch] @ centres.T
        at, near = np.nonzero(cosines >= least)
        affirms, denies = (
            _says(words[batch[at]], near, echo) for words in (stated.affirmed, stated.denied)
        )
        either = affirms | denies
        ways = {"negated": denies, "thing": either & judged[batch[at]], "trouble": either}
        made = np.select(
            [(kind == one)[near] for one in ways],
            list(ways.values()),
            affirms & ~stated.doubted[batch[at]],
        )
        # Far from the centre, "they charged it to the room" needs a verdict of its own.
        made &= (cosines[at, near] >= BELONGS) | judged[batch[at]] | (kind == "trouble")[near]
        at, near = at[made], near[made]
        order = np.lexsort((handicap[near] - cosines[at, near], at))
        best = order[run_starts(at[order])]
        theme[start + at[best]], cosine[start + at[best]] = (
            theme_of[near[best]],
            cosines[at[best], near[best]],
        )
    return theme, cosine


def _says(words: sparse.csr_array, claim: Array, echo: Array) -> Array:
    """For each row, whether one of its words echoes that row's claim."""
    row = np.repeat(np.arange(len(claim)), np.diff(words.indptr))
    return np.bincount(row, echo[words.indices, claim[row]], len(claim)) > 0
