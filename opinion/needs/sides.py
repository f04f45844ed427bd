"""Whether each use of a need's words counts for the need or against it."""

import numpy as np
import pandas as pd

from corpora.language import words
from opinion.arrays import Array, Z
from opinion.evidence import quotability
from opinion.evidence.mentions import ABSENT, STEPS, verdicts, verdicts_on_things
from opinion.evidence.tallies import SIDES
from opinion.needs.phrases import PhraseFinder
from opinion.needs.segmentation import Kind, Need
from opinion.needs.senses import is_among
from opinion.words.thesaurus import NEAR, SAME

STATED = 1.5  # the weight of saying that a quality or a fault is there, or is not
MILD = 0.8  # the weight of the words around a fault, up to which they can still be stating it
AROUND = 0.6  # of the weight of the other words in such a clause
WELCOME = 0.1  # a mean verdict above which a phrase is no fault, whatever its words: "cold beer"
MOOD = 0.25  # the say of its review's score in that verdict
BELIEF = 3  # imagined uses, which complain if the lexicon calls the quality bad
FEWEST_DENIALS = 4  # as in "no hot water", to tell from them whether the thing is missed
PLAIN = 0.3  # the clarity from which the words around a thing take a side on it


def states_a_fault(need: Need, found: pd.DataFrame, scores: Array, finder: PhraseFinder) -> bool:
    """Whether reviewers would rather be without it: "cold food" and "noise", but not "cold beer".

    `scores` are the reviews', by row.
    """
    lexicon, language, phrase = finder.thesaurus.lexicon, finder.thesaurus.language, need.phrase
    if phrase[0] in words(language.excess) or phrase[-1] in words(language.nuisances):
        return True
    is_term = len(phrase) > 1 and finder.is_term(phrase)
    qualities = [] if is_term else list(filter(finder.describes, phrase))
    if any(
        lexicon.known_side(word) > 0 and not lexicon.dictionary.is_adverb(word)
        for word in qualities
    ):
        return False  # "pain free", but not "breaks easily"
    blamed = any(map(lexicon.is_fault, qualities))
    # One word by itself is a wish, even if reviewers mostly complain with it: "cheap", "small".
    doubted = [w for w in qualities if lexicon.side(w) < 0 or w in words(language.doubtful)]
    suspect = blamed or any(map(lexicon.is_fault, phrase)) or bool(len(phrase) > 1 and doubted)
    if qualities and not suspect:
        return False

    # The words around it tell, and so does how much less pleased than usual its reviews are.
    found = found[found["central"]]
    denied = (found["absent"] | (found["negated"] & suspect)).to_numpy()
    score = pd.Series(scores[found["row"]])
    around = np.tanh(_around(found) / lexicon.scorer.tuning.verdict_scale)
    stated = (around + (score - pd.Series(scores).mean()).fillna(0) * MOOD)[~denied]
    belief = ABSENT if blamed or (is_term and lexicon.is_fault(phrase[-1])) else WELCOME
    verdict = (stated.sum() + BELIEF * belief) / (len(stated) + BELIEF)
    without, with_it = score[denied].dropna(), score[~denied].dropna()
    if min(len(without), len(with_it)) < FEWEST_DENIALS:
        return bool(suspect and verdict < WELCOME)
    # Both "hot water" and "ads" come up in complaints, but only "no ads" comes from happy people.
    relief, doubt = without.mean() - with_it.mean(), np.hypot(without.sem(), with_it.sem())
    if suspect:
        return bool(verdict < WELCOME and relief > -Z * doubt)
    return bool(verdict < 0 and relief > Z * doubt)


def judge(need: Need, found: pd.DataFrame, fault: bool, finder: PhraseFinder) -> pd.DataFrame:
    """The uses that count, each with a `verdict` that is positive where the need is met.

    A use is `plain` if its own words give that verdict, or those around it clearly do.
    """
    tuning, is_phrase = finder.thesaurus.lexicon.scorer.tuning, len(need.phrase) > 1
    virtue = not fault and need.kind is Kind.WANTED and is_virtue(need, finder)
    if is_phrase and not virtue:
        # "Cold food" is that fault alone, and hot food is not it.
        found = found[found["role"] == SAME]
    if need.kind is Kind.UNWANTED and not fault:
        return _as_unwanted(found[found["role"] != NEAR])
    if need.kind is Kind.FAILING and not fault:
        failing = found["negated"] & (found["role"] == SAME) & ~found["supposed"]
        return found[failing].assign(verdict=ABSENT, backing=-STEPS, plain=True)
    if fault and is_phrase:  # "a lovely choice of hot and cold food" states no fault
        found = found[found["absent"] | found["negated"] | (_around(found) < MILD)]

    # A word that takes a side is a statement. Of any other, the words around it are the verdict.
    stance = found["known_side"] * ~found["central"] * (not is_phrase)
    if fault or virtue:
        stating = (found["role"] != NEAR) & (fault | ~found["thing"])
        stance = stance.mask(stating, found["role"] * (-1 if fault else 1))
    asked = found["central"] & (not is_phrase)
    on_things = verdicts_on_things(found, np.where(asked, found["own"], found["unjudging"]), tuning)
    stance = stance.to_numpy() * np.where(found["absent"] | found["negated"], -1, 1)
    found = found.assign(
        verdict=np.where(stance == 0, on_things, _on_statements(found, stance, finder)),
        backing=np.where(
            (found["thing"] & ~found["negated"]) | (stance == 0), found["backing"], STEPS * stance
        ),
    )
    clarity = quotability.clarity(found, np.sign(found["verdict"].to_numpy()))
    found = found.assign(plain=(stance != 0) | found["absent"] | (clarity >= PLAIN))
    if need.kind is Kind.FAULTED and not fault:
        return found[found["plain"] & (found["verdict"] <= -tuning.decided_verdict)]
    return found


def with_plain_sides(said: pd.DataFrame, judged: pd.DataFrame, reviews: pd.Index) -> pd.DataFrame:
    """Tallies in which a review keeps its side only if one of its uses could be quoted for it.

    "We parked out front to register" leans to praise, as the words of a pleasant stay all do.
    """
    plain = judged[judged["plain"]]
    review, side = reviews[plain["row"]], np.sign(plain["verdict"].to_numpy())
    kept = {name: said["review"].isin(review[side == sign]) for name, sign in SIDES.items()}
    return said.assign(**{name: said[name] * kept[name] for name in SIDES})


def is_virtue(need: Need, finder: PhraseFinder) -> bool:
    """Whether saying it is praising it: "quiet" and "free parking", but not "indoor pool"."""
    lexicon = finder.thesaurus.lexicon
    if len(need.phrase) > 1 and finder.is_term(need.phrase):
        return False
    return any(finder.describes(word) and lexicon.is_praise(word) for word in need.phrase)


def is_of_any_product(need: Need, finder: PhraseFinder) -> bool:
    """Whether every product has more or less of it, as of "comfort", unlike a "free shuttle"."""
    lexicon = finder.thesaurus.lexicon
    names_property = lexicon.dictionary.is_property(need.phrase[-1])
    same = (
        word for word, role in finder.thesaurus.expansion(need.phrase[0]).items() if role == SAME
    )
    is_quality = len(need.phrase) == 1 and finder.describes(need.phrase[0])
    return names_property or (is_quality and any(lexicon.side(word) > 0 for word in same))


def _as_unwanted(found: pd.DataFrame) -> pd.DataFrame:
    """Whoever wants no children gains nothing from delightful ones."""
    denied = found["absent"] | (found["negated"] & ~found["thing"])
    there = np.where(denied, -1, 1) * found["role"] * (denied | ~found["supposed"])
    return found.assign(verdict=ABSENT * there, backing=-STEPS * there, plain=True)


def _around(found: pd.DataFrame) -> Array:
    """The weight of each clause without the need's own words."""
    quality = found["own"].to_numpy(int) * ~found["thing"].to_numpy()
    return (found["clause"].to_numpy(int) - found["unjudging"].to_numpy() - quality) / STEPS


def _on_statements(found: pd.DataFrame, stance: Array, finder: PhraseFinder) -> Array:
    """A statement takes the side of its `stance`, unless it is only supposed or played down."""
    lexicon = finder.thesaurus.lexicon
    rest = found["rest"].to_numpy() / STEPS
    verdict = verdicts(STATED * stance + AROUND * _around(found), rest, lexicon.scorer.tuning)
    scant = is_among(found["before"], words(lexicon.language.scant), lexicon)
    played_down = scant & found["thing"] & (stance < 0)
    supposed = found["supposed"] & ~found["absent"]
    # "Could not have been ruder" denies no rudeness.
    comparatives = [w for w in found["word"].unique() if lexicon.dictionary.is_comparative(w)]
    emphatic = found["negated"] & found["word"].isin(comparatives)
    # The words around a statement can cast doubt on it, but what they say is of other things.
    return np.where((stance * verdict < 0) | supposed | played_down | emphatic, 0, verdict)
