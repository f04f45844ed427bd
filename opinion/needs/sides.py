"""Whether each use of a need's words counts for the need or against it."""

import numpy as np
import pandas as pd

from corpora.language import words
from opinion.arrays import Array, Z
from opinion.meaning import word_families
from opinion.needs.phrases import PhraseFinder
from opinion.needs.requests import Need
from opinion.needs.senses import is_among
from opinion.reasons.mentions import ABSENT, STEPS, verdicts, verdicts_on_things

STATED = 1.5  # the weight of saying that a quality or a fault is there, or is not
AROUND = 0.6  # of the weight of the other words in such a clause
WELCOME = 0.1  # a mean verdict above which a phrase is no fault, whatever its words: "cold beer"
BELIEF = 3  # imagined uses, complaints if the lexicon calls one of the words bad, else mild praise
FEWEST_DENIALS = 4  # as in "no hot water", to tell from them whether the thing is missed


def states_a_fault(need: Need, found: pd.DataFrame, scores: Array, finder: PhraseFinder) -> bool:
    """Whether reviewers would rather be without it: "cold food" and "noise", but not "cold beer".

    `scores` are the reviews', by row.
    """
    lexicon = finder.thesaurus.lexicon
    is_term = finder.is_term(need.phrase) and len(need.phrase) > 1
    qualities = [] if is_term else list(filter(finder.describes, need.phrase))
    blamed = any(map(lexicon.is_fault, need.phrase[-1:] if is_term else need.phrase))
    if need.phrase[0] in words(lexicon.language.excess):
        return True
    if any(lexicon.language.prior.get(word, 0) > 0 for word in qualities):
        return False  # "pain free"
    # One word by itself is a wish, even if reviewers mostly complain with it: "cheap", "small".
    learned = len(need.phrase) > 1 and any(lexicon.side(word) < 0 for word in qualities)
    suspect = blamed or learned
    found = found[found["role"] > 0]
    denied = (found["absent"] | (found["negated"] & suspect)).to_numpy()
    said = np.tanh(found["clause"][~denied] / STEPS / lexicon.scorer.tuning.verdict_scale)
    verdict = (said.sum() + BELIEF * (ABSENT if blamed else 2 * WELCOME)) / (len(said) + BELIEF)
    if qualities and not suspect:
        return False
    score = pd.Series(scores[found["row"]])
    without, with_it = score[denied].dropna(), score[~denied].dropna()
    if min(len(without), len(with_it)) < FEWEST_DENIALS:
        return bool(suspect and verdict < WELCOME)
    # Both "hot water" and "ads" come up in complaints, but only "no ads" comes from happy people.
    relief, doubt = without.mean() - with_it.mean(), np.hypot(without.sem(), with_it.sem())
    return bool(
        verdict < WELCOME and relief > -doubt if suspect else verdict < 0 and relief > Z * doubt
    )


def judge(need: Need, found: pd.DataFrame, fault: bool, finder: PhraseFinder) -> pd.DataFrame:
    """The uses that count, each with a `verdict` that is positive where the need is met."""
    tuning, is_phrase = finder.thesaurus.lexicon.scorer.tuning, len(need.phrase) > 1
    virtue = not fault and not need.unwanted and is_virtue(need, finder)
    if is_phrase and not virtue:
        found = found[found["role"] > 0]  # "cold food" is that fault alone, and hot food is not it
    if need.unwanted and not fault:
        return _as_unwanted(found[found["role"] != 0])
    if fault and is_phrase:  # "a lovely choice of hot and cold food" states no fault
        found = found[found["absent"] | found["negated"] | (found["clause"] < 0)]

    # A word that takes a side is a statement. Of any other, the words around it are the verdict.
    stance = found["known_side"] * (not is_phrase)
    if fault or virtue:
        stating = (found["role"] != 0) & (fault | ~found["thing"])
        stance = stance.mask(stating, found["role"] * (-1 if fault else 1))
    asked = found["central"] & (not is_phrase)
    on_things = verdicts_on_things(found, np.where(asked, found["own"], found["unjudging"]), tuning)
    stance = stance.to_numpy() * np.where(found["absent"] | found["negated"], -1, 1)
    found = found.assign(
        verdict=np.where(stance == 0, on_things, _on_statements(found, stance, finder)),
        backing=np.where(found["thing"] | (stance == 0), found["backing"], stance),
    )
    only_complaints = need.faulted and not fault
    return found[found["verdict"] <= -tuning.decided_verdict] if only_complaints else found


def is_virtue(need: Need, finder: PhraseFinder) -> bool:
    """Whether saying it is praising it: "quiet" and "free parking", but not "indoor pool"."""
    lexicon = finder.thesaurus.lexicon
    if len(need.phrase) > 1 and finder.is_term(need.phrase):
        return False
    return any(finder.describes(word) and lexicon.side(word) > 0 for word in need.phrase)


def is_of_any_product(need: Need, finder: PhraseFinder) -> bool:
    """Whether every product has more or less of it, as of "comfort", unlike a "free shuttle"."""
    lexicon = finder.thesaurus.lexicon
    is_property = lexicon.english and word_families.is_property(need.phrase[-1])
    same = (word for word, role in finder.thesaurus.cover(need.phrase[0]).items() if role > 0)
    is_quality = len(need.phrase) == 1 and finder.describes(need.phrase[0])
    return is_property or (is_quality and any(lexicon.side(word) > 0 for word in same))


def _as_unwanted(found: pd.DataFrame) -> pd.DataFrame:
    """Whoever wants no children gains nothing from delightful ones."""
    denied = found["absent"] | (found["negated"] & ~found["thing"])
    there = np.where(denied, -1, 1) * found["role"] * (denied | ~found["supposed"])
    return found.assign(verdict=ABSENT * there, backing=-there)


def _on_statements(found: pd.DataFrame, stance: Array, finder: PhraseFinder) -> Array:
    """A statement takes the side of its `stance`, unless it is only supposed or played down."""
    lexicon = finder.thesaurus.lexicon
    own = found["own"].mask(found["own"] == found["unjudging"], 0).to_numpy(int)
    around = (found["clause"].to_numpy(int) - found["unjudging"].to_numpy() - own) / STEPS
    rest = found["rest"].to_numpy() / STEPS
    said = verdicts(STATED * stance + AROUND * around, rest, lexicon.scorer.tuning)
    scant = is_among(found["before"], words(lexicon.language.scant), lexicon)
    played_down = scant & found["thing"] & (stance < 0)
    supposed = found["supposed"] & ~found["absent"] & ~found["negated"]
    # The words around a statement can cast doubt on it, but what they say is of other things.
    return np.where((stance * said < 0) | supposed | played_down, 0, said)
