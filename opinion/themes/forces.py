"""Which topic words take a side in these reviews, and with what force."""

import numpy as np
import pandas as pd

from corpora.language import Language, words
from opinion.arrays import Array
from opinion.meaning.word_relations import senses
from opinion.reasons.clauses import FIRM, Clauses
from opinion.reasons.mentions import is_denied

LEANS = 0.25  # a clause's leaning, from which it takes a side

# Priors. The lexicon finds faint praise in many plain words, and a faint fault in "pay".
VIRTUE, FAULT, CLEAR_FAULT, PLAIN_FAULT = 0.2, -0.05, -0.15, -0.45

# A word's lift is 0 if its clauses take a side as often as any do, and 1 if they always do.
QUALITY_LIFT, THING_LIFT = 0.3, 0.6  # from which it takes that side itself: "boxy", "corn syrup"
SURE_IF_KNOWN, SURE_QUALITY = 0.45, 0.8
LEAST_FORCE = 0.05
IMAGINED_USES = 3  # at the usual rate, so that a rare word has little lift
MOST_USUAL = 0.6  # where nearly all clauses take one side, a word can still stand out
FEW_USES = 10  # too few to overrule the lexicon
TROUBLE_SHARE, TROUBLE_USES = 0.95, 8  # of its uses are in displeased reviews, of at least so many
TROUBLE_BLAMING = 0.7  # and so many in reviews that don't praise at all
TROUBLE_MARGIN = 0.25  # above the usual share, so that where most are displeased there is none
BY_CHANCE = 1e-4  # at the most, for all of them to be
NARRATED = 0.15  # of a word's uses follow "I" or "we": it tells the story, and takes no side
HEAVY = 0.9  # a quantile of the weights
# WordNet's fields for what can be a fault in itself, as mould and shrinking are. A phone is none.
_FAULT_FIELDS = (
    *(f"noun.{field}" for field in ("substance", "food", "animal", "plant")),
    *(f"noun.{field}" for field in ("state", "event", "phenomenon", "process")),
    "verb.change",
)


def with_forces(clauses: Clauses, added: bool) -> pd.DataFrame:
    """The topic words with their `force`: the lift of one that takes a side, signed by that side.

    A `sure` word makes a point by itself, and a `trouble` only ever comes up in displeased reviews.
    A `whole` fault is one point wherever it is, as "leak" and "dirty" are and "slow" is not. It
    weighs as much as any word, however many complain of it.
    Reviews that are `added` to a model may all be displeased, and so not show what is usual.
    """
    table, language = clauses.space.words, clauses.space.lexicon.language
    own = table["telling"].to_numpy(bool) & (_share_narrated(clauses) <= NARRATED)
    adjective, meant = table["part"] == "a", table["telling"] & ~table["vague"]
    known, force = _known_sides(table, language, FAULT), np.zeros(len(table))
    blaming, usual = (
        _share_of(clauses, clauses.scores[clauses.mentions["row"]] <= 0),
        (clauses.scores <= 0).mean(),
    )
    trouble = own & _is_trouble(clauses, added) & (blaming >= TROUBLE_BLAMING)
    for side in (1, -1):
        lift, uses = _lifts(clauses, side)
        learned = own & (lift > np.where(adjective, QUALITY_LIFT, THING_LIFT))
        learned[learned] = [_can_take_side(*one) for one in table["part"][learned].items()]
        takes = (known == side) & ((lift > 0) | (uses < FEW_USES))
        if side > 0:  # things stand in glad reviews whether they please or not
            thing = (table["part"] == "n").to_numpy()
            takes = (takes & ~(thing & (lift < QUALITY_LIFT))) | (learned & (known >= 0) & ~thing)
        else:
            # In a small corpus a plain sentence may get a weight by accident. Its reviews tell.
            takes |= learned & (blaming > min(usual, MOST_USUAL))
            takes |= table.index.isin(words(language.doubtful)) & (lift > 0)
            takes |= trouble | plain_faults(table, language)
        force[takes] = side * np.maximum(lift[takes], LEAST_FORCE).round(2)

    clear = _known_sides(table, language, CLEAR_FAULT) * force >= SURE_IF_KNOWN
    sure = meant & (clear | (adjective & (force <= -SURE_QUALITY)))
    of_many_things = adjective & table.index.isin(words(language.doubtful, language.nuisances))
    fault, whole = sure & (force < 0), sure & (force < 0) & ~of_many_things
    heavy = np.maximum(table["weight"], table["weight"].quantile(HEAVY))
    return table.assign(
        force=force,
        sure=sure,
        whole=whole,
        trouble=trouble,
        weight=table["weight"].mask(whole, heavy).round(4),
        specific=table["specific"] | fault,
    )


def known_sides(spelled: pd.Index, language: Language, fault: float = FAULT) -> Array:
    """The side that each word takes before any review is read."""
    prior = np.array([language.prior.get(word, 0.0) for word in spelled.tolist()])
    return np.select(
        [(prior < fault) | spelled.isin(words(language.nuisances)), prior > VIRTUE], [-1, 1]
    )


def plain_faults(table: pd.DataFrame, language: Language) -> Array:
    """By topic word, whether it is a quality that no review can make good: "noisy", "rude"."""
    bad = _known_sides(table, language, PLAIN_FAULT) < 0
    return bad & table["adjective"].to_numpy(bool) & ~table["vague"].to_numpy(bool)


def _known_sides(table: pd.DataFrame, language: Language, fault: float) -> Array:
    nuisance = table["lemma"].isin(words(language.nuisances))  # "waited"
    return np.where(nuisance, -1, known_sides(table.index, language, fault))


def _is_trouble(clauses: Clauses, added: bool) -> Array:
    """A noun, with or without a negation: "no refund". The absence of a nuisance is no trouble."""
    table, uses = clauses.space.words, clauses.uses
    nuisance = table["lemma"].isin(words(clauses.space.lexicon.language.nuisances))
    noun = table["part"].isin(["n", ""]) & table["specific"] & ~table["vague"] & ~nuisance
    usual = min((clauses.scores < FIRM).mean(), MOST_USUAL if added else 1)
    displeased = _share_of(clauses, clauses.displeased[clauses.clause])
    beyond_chance = (uses >= TROUBLE_USES) & (usual**uses < BY_CHANCE)
    return (
        noun.to_numpy(bool)
        & beyond_chance
        & (displeased >= max(TROUBLE_SHARE, usual + TROUBLE_MARGIN))
    )


def _lifts(clauses: Clauses, side: int) -> tuple[Array, Array]:
    """By topic word: its lift, and the uses that it rests on. None of them is negated."""
    leans = clauses.leaning(side) > LEANS
    usual = min(leans.sum() / max(len(leans), 1), MOST_USUAL)
    plain = ~is_denied(clauses.mentions)
    uses, leaning = clauses.count(plain), clauses.count(plain & leans[clauses.clause])
    rate = (leaning + IMAGINED_USES * usual) / (uses + IMAGINED_USES)
    return (rate - usual) / (1 - usual), uses


def _share_narrated(clauses: Clauses) -> Array:
    lexicon = clauses.space.lexicon
    narrators = np.flatnonzero(lexicon.vocabulary.among(words(lexicon.language.narrators)))
    return _share_of(clauses, clauses.mentions["before"].isin(narrators).to_numpy())


def _share_of(clauses: Clauses, marked: Array) -> Array:
    """By topic word, the share of its mentions that are marked."""
    return clauses.count(marked) / np.maximum(clauses.uses, 1)


def _can_take_side(word: str, part: str) -> bool:
    return part not in ("n", "v") or any(
        one.field in _FAULT_FIELDS for one in senses(word, 1, part)
    )
