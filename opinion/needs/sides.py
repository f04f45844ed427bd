"""Whether each use of a need's words counts for the need or against it."""

import numpy as np
import pandas as pd

from corpora.language import words
from opinion.arrays import Array, Z
from opinion.evidence import quotability
from opinion.evidence.mentions import ABSENT_VERDICT, STEPS, verdicts, verdicts_on_things
from opinion.evidence.tallies import SIDES
from opinion.needs.phrases import PhraseSearch
from opinion.needs.segmentation import Need, NeedKind
from opinion.needs.senses import is_among
from opinion.tuning import Tuning
from opinion.words.thesaurus import NEAR, SAME

STATEMENT_WEIGHT = 1.5  # of saying that a quality or a fault is there, or is not
CONTEXT_SHARE = 0.6  # of their weight, for the other words of such a clause
MILD_CONTEXT = 0.8  # the weight of the words around a fault, up to which they can be stating it
WELCOME_VERDICT = 0.1  # a mean above which a phrase is no fault, whatever its words: "cold beer"
REVIEW_SHARE = 0.25  # of its review's score in each verdict of that mean
PSEUDO_COUNT = 3  # uses added to that mean, which complain if the lexicon calls the quality bad
FEWEST_DENIALS = 4  # as in "no hot water", to tell from them whether the thing is missed
PLAIN_CLARITY = 0.3  # from which the words around a thing take a side on it


def states_a_fault(need: Need, found: pd.DataFrame, scores: Array, finder: PhraseSearch) -> bool:
    """Whether reviewers would rather be without it: "cold food" and "noise", but not "cold beer".

    `scores` are the reviews', by row. The lexicon is asked first, and then the reviews.
    """
    lexicon, language, phrase = finder.thesaurus.lexicon, finder.thesaurus.language, need.phrase
    if phrase[0] in words(language.excess) or phrase[-1] in words(language.nuisances):
        return True
    is_term = len(phrase) > 1 and finder.is_term(phrase)
    qualities = [] if is_term else list(filter(finder.describes, phrase))
    if any(lexicon.known_side(w) > 0 and not lexicon.dictionary.is_adverb(w) for w in qualities):
        return False  # "pain free", but not "breaks easily"
    # One word by itself is a wish, even if reviewers mostly complain with it: "cheap", "small".
    doubtful = len(phrase) > 1 and any(
        lexicon.side(word) < 0 or word in words(language.doubtful) for word in qualities
    )
    suspect = doubtful or any(map(lexicon.is_fault, phrase))
    if qualities and not suspect:
        return False
    known_fault = any(map(lexicon.is_fault, phrase[-1:] if is_term else qualities))
    prior = ABSENT_VERDICT if known_fault else WELCOME_VERDICT
    return _is_resented(found[found["central"]], scores, suspect, prior, lexicon.scorer.tuning)


def _is_resented(
    found: pd.DataFrame, scores: Array, suspect: bool, prior: float, tuning: Tuning
) -> bool:
    """By the words around it, and by its reviews' scores. A `suspect` phrase needs less proof."""
    denied = (found["absent"] | (found["negated"] & suspect)).to_numpy()
    score = pd.Series(scores[found["row"]])
    above_usual = (score - pd.Series(scores).mean()).fillna(0)
    around = np.tanh(_around(found) / tuning.verdict_scale)
    stated = (around + REVIEW_SHARE * above_usual)[~denied]
    verdict = (stated.sum() + PSEUDO_COUNT * prior) / (len(stated) + PSEUDO_COUNT)
    without, with_it = score[denied].dropna(), score[~denied].dropna()
    if min(len(without), len(with_it)) < FEWEST_DENIALS:
        return bool(suspect and verdict < WELCOME_VERDICT)
    # Both "hot water" and "ads" come up in complaints, but only "no ads" comes from happy people.
    happier_without = without.mean() - with_it.mean()
    margin = Z * np.hypot(without.sem(), with_it.sem())
    if suspect:
        return bool(verdict < WELCOME_VERDICT and happier_without > -margin)
    return bool(verdict < 0 and happier_without > margin)


def judge(need: Need, found: pd.DataFrame, fault: bool, finder: PhraseSearch) -> pd.DataFrame:
    """The uses that count, each with a `verdict` that is positive where the need is met.

    A use is `plain` if its own words give that verdict, or those around it clearly do.
    """
    tuning, is_phrase = finder.thesaurus.lexicon.scorer.tuning, len(need.phrase) > 1
    virtue = not fault and need.kind is NeedKind.WANTED and is_virtue(need, finder)
    if is_phrase and not virtue:
        # "Cold food" is that fault alone, and hot food is not it.
        found = found[found["role"] == SAME]
    if need.kind is NeedKind.UNWANTED and not fault:
        return _as_unwanted(found[found["role"] != NEAR])
    if need.kind is NeedKind.FAILING and not fault:
        failing = found["negated"] & (found["role"] == SAME) & ~found["supposed"]
        return found[failing].assign(verdict=ABSENT_VERDICT, backing=-STEPS, plain=True)
    if fault and is_phrase:  # "a lovely choice of hot and cold food" states no fault
        found = found[found["absent"] | found["negated"] | (_around(found) < MILD_CONTEXT)]

    stance = _stances(found, is_phrase, fault, virtue)
    very_word = found["central"] & (not is_phrase)
    name_weight = np.where(very_word, found["own"], found["name_weight"])
    on_things = verdicts_on_things(found, name_weight, tuning)
    keeps_backing = (found["thing"] & ~found["negated"]) | (stance == 0)
    found = found.assign(
        verdict=np.where(stance == 0, on_things, _on_statements(found, stance, finder)),
        backing=np.where(keeps_backing, found["backing"], STEPS * stance),
    )
    clarity = quotability.clarity(found, np.sign(found["verdict"].to_numpy()))
    found = found.assign(plain=(stance != 0) | found["absent"] | (clarity >= PLAIN_CLARITY))
    if need.kind is NeedKind.FAULTED and not fault:
        return found[found["plain"] & (found["verdict"] <= -tuning.decided_verdict)]
    return found


def with_plain_sides(
    tallies: pd.DataFrame, judged: pd.DataFrame, reviews: pd.Index
) -> pd.DataFrame:
    """Tallies in which a review keeps its side only if one of its uses could be quoted for it.

    "We parked out front to register" leans to praise, as the words of a pleasant stay all do.
    """
    plain = judged[judged["plain"]]
    review, side = reviews[plain["row"]], np.sign(plain["verdict"].to_numpy())
    kept = {name: tallies["review"].isin(review[side == sign]) for name, sign in SIDES.items()}
    return tallies.assign(**{name: tallies[name] * kept[name] for name in SIDES})


def is_virtue(need: Need, finder: PhraseSearch) -> bool:
    """Whether saying it is praising it: "quiet" and "free parking", but not "indoor pool"."""
    lexicon = finder.thesaurus.lexicon
    if len(need.phrase) > 1 and finder.is_term(need.phrase):
        return False
    return any(finder.describes(word) and lexicon.is_praise(word) for word in need.phrase)


def is_of_any_product(need: Need, finder: PhraseSearch) -> bool:
    """Whether every product has more or less of it, as of "comfort", unlike a "free shuttle"."""
    lexicon = finder.thesaurus.lexicon
    if lexicon.dictionary.is_property(need.phrase[-1]):
        return True
    if len(need.phrase) > 1 or not finder.describes(need.phrase[0]):
        return False
    roles = finder.thesaurus.expansion(need.phrase[0])
    return any(lexicon.side(word) > 0 for word, role in roles.items() if role == SAME)


def _stances(found: pd.DataFrame, is_phrase: bool, fault: bool, virtue: bool) -> Array:
    """1 or -1 where a use takes a side in itself, and 0 where the words around it must tell."""
    stance = found["known_side"].mask(found["central"] | is_phrase, 0)
    same_or_opposite = found["role"] != NEAR
    if fault:
        stance = stance.mask(same_or_opposite, -found["role"])
    elif virtue:
        stance = stance.mask(same_or_opposite & ~found["thing"], found["role"])
    return stance.to_numpy() * np.where(found["absent"] | found["negated"], -1, 1)


def _as_unwanted(found: pd.DataFrame) -> pd.DataFrame:
    """Only its presence counts. Whoever wants no children gains nothing from delightful ones."""
    denied = found["absent"] | (found["negated"] & ~found["thing"])
    presence = np.select([denied, found["supposed"]], [-1, 0], 1) * found["role"]
    return found.assign(verdict=ABSENT_VERDICT * presence, backing=-STEPS * presence, plain=True)


def _around(found: pd.DataFrame) -> Array:
    """The weight of each clause without the need's own words."""
    quality = found["own"].to_numpy(int) * ~found["thing"].to_numpy()
    return (found["clause"].to_numpy(int) - found["name_weight"].to_numpy() - quality) / STEPS


def _on_statements(found: pd.DataFrame, stance: Array, finder: PhraseSearch) -> Array:
    """A statement takes the side of its `stance`, unless it is only supposed or played down."""
    lexicon = finder.thesaurus.lexicon
    rest = found["rest"].to_numpy() / STEPS
    verdict = verdicts(
        STATEMENT_WEIGHT * stance + CONTEXT_SHARE * _around(found), rest, lexicon.scorer.tuning
    )
    scant = is_among(found["before"], words(lexicon.language.scant), lexicon)
    played_down = scant & found["thing"] & (stance < 0)
    supposed = found["supposed"] & ~found["absent"]
    # "Could not have been ruder" denies no rudeness.
    comparatives = [w for w in found["word"].unique() if lexicon.dictionary.is_comparative(w)]
    emphatic = found["negated"] & found["word"].isin(comparatives)
    # The words around a statement can cast doubt on it, but what they say is of other things.
    return np.where((stance * verdict < 0) | supposed | played_down | emphatic, 0, verdict)
