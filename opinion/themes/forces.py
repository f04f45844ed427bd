"""Which topic words take a side in these reviews, and with what force."""

import numpy as np
import pandas as pd

from corpora.language import Language, words
from opinion.arrays import Array
from opinion.meaning.word_relations import senses
from opinion.reasons.clauses import Clauses
from opinion.reasons.mentions import is_denied

LEANS = 0.25  # a clause's leaning, from which it takes a side
SLIGHTLY = 0.1  # is enough beside a trouble, whose words the scorer may never have met

# Priors. The lexicon finds faint praise in many plain words, and a faint fault in "pay".
VIRTUE, FAULT, CLEAR_FAULT, PLAIN_FAULT = 0.2, -0.05, -0.15, -0.45

# A word's lift is 0 if its clauses take a side as often as any do, and 1 if they always do.
QUALITY_LIFT, THING_LIFT = 0.3, 0.6  # from which it takes that side itself: "boxy", "corn syrup"
SURE_IF_KNOWN, SURE_QUALITY = 0.45, 0.85
LEAST_FORCE = 0.05
IMAGINED_USES = 3  # at the usual rate, so that a rare word has little lift
MOST_USUAL = 0.6  # where nearly all clauses take one side, a word can still stand out
FEW_USES = 10  # too few to overrule the lexicon
TROUBLE_SHARE, TROUBLE_USES = 0.96, 10  # of its uses complain, of at least so many
TROUBLE_DISPLEASED = 0.7  # and so many are in reviews that don't praise overall
NARRATED = 0.15  # of a word's uses follow "I" or "we": it tells the story, and takes no side
HEAVY = 0.9  # a quantile of the weights
# WordNet's fields for what can be a fault in itself, as mould and shrinking are. A phone is none.
_FAULT_FIELDS = (
    *(f"noun.{field}" for field in ("substance", "food", "animal", "plant")),
    *(f"noun.{field}" for field in ("state", "event", "phenomenon", "process")),
    "verb.change",
)


def with_forces(clauses: Clauses) -> pd.DataFrame:
    """The topic words with their `force`: the lift of one that takes a side, signed by that side.

    A `sure` word makes a point by itself, and a `trouble` only ever comes up in complaints.
    A sure mishap, such as a leak, weighs as much as any word, however many complain of it.
    """
    table, language = clauses.space.words, clauses.space.lexicon.language
    own = table["telling"].to_numpy(bool) & (_share_narrated(clauses) <= NARRATED)
    adjective, meant = table["part"] == "a", table["telling"] & ~table["vague"]
    known, force = _known_sides(table, language, FAULT), np.zeros(len(table))
    trouble = np.zeros(len(table), bool)
    for side in (1, -1):
        lift, uses = _lifts(clauses, side)
        learned = own & (lift > np.where(adjective, QUALITY_LIFT, THING_LIFT))
        learned[learned] = [_can_take_side(*one) for one in table["part"][learned].items()]
        takes = (known == side) & ((lift > 0) | (uses < FEW_USES))
        if side > 0:
            takes |= learned & (known >= 0)
        else:
            trouble = own & table["specific"].to_numpy(bool) & (uses >= TROUBLE_USES)
            trouble &= (
                _plain_uses(clauses, clauses.leaning(side) > SLIGHTLY) >= TROUBLE_SHARE * uses
            )
            # In a small corpus a plain sentence may get a weight by accident. Its reviews tell.
            displeased = _plain_uses(clauses, clauses.scores[clauses.table["row"]] <= 0)
            trouble &= displeased >= TROUBLE_DISPLEASED * uses
            learned &= displeased > min((clauses.scores <= 0).mean(), MOST_USUAL) * uses
            doubtful = table.index.isin(words(language.doubtful)) & (lift > 0)
            takes |= learned | trouble | doubtful | plain_faults(table, language)
        force[takes] = side * np.maximum(lift[takes], LEAST_FORCE).round(2)

    clear = _known_sides(table, language, CLEAR_FAULT) * force >= SURE_IF_KNOWN
    sure = meant & (clear | (adjective & (force <= -SURE_QUALITY)))
    fault, heavy = sure & (force < 0), np.maximum(table["weight"], table["weight"].quantile(HEAVY))
    return table.assign(
        force=force,
        sure=sure,
        trouble=trouble & meant & ~sure & (table["part"] == "n"),
        weight=table["weight"].mask(fault & ~adjective, heavy).round(4),
        specific=table["specific"] | fault,
    )


def known_sides(spelled: pd.Index, language: Language, fault: float = FAULT) -> Array:
    """The side that each word takes before any review is read."""
    prior = np.array([language.prior.get(word, 0.0) for word in spelled])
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


def _lifts(clauses: Clauses, side: int) -> tuple[Array, Array]:
    """By topic word: its lift, and the uses that it rests on."""
    leans = clauses.leaning(side) > LEANS
    usual = min(leans.sum() / max(len(leans), 1), MOST_USUAL)
    uses = _plain_uses(clauses, np.ones_like(leans))
    rate = (_plain_uses(clauses, leans) + IMAGINED_USES * usual) / (uses + IMAGINED_USES)
    return (rate - usual) / (1 - usual), uses


def _plain_uses(clauses: Clauses, chosen: Array) -> Array:
    """By topic word, its uses without a negation in the chosen clauses."""
    plain = (clauses.word >= 0) & ~is_denied(clauses.mentions) & chosen[clauses.clause]
    return np.bincount(clauses.word[plain], minlength=len(clauses.space.words))


def _share_narrated(clauses: Clauses) -> Array:
    lexicon, word = clauses.space.lexicon, clauses.word[clauses.word >= 0]
    narrators = np.flatnonzero(lexicon.vocabulary.among(words(lexicon.language.narrators)))
    told = clauses.mentions["before"].isin(narrators).to_numpy()[clauses.word >= 0]
    size = len(clauses.space.words)
    return np.bincount(word, told, size) / np.maximum(clauses.uses, 1)


def _can_take_side(word: str, part: str) -> bool:
    return part not in ("n", "v") or any(
        one.field in _FAULT_FIELDS for one in senses(word, 1, part)
    )
