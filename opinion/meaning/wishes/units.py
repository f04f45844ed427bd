"""A request as units: names, words and marks, each with what the engine's grammar makes of it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import dropwhile

from unidecode import unidecode

from corpora.language import JOINER, bundled, words
from opinion.meaning.wishes.matcher import Matcher
from opinion.text.tokens import Tokeniser

MARKS = words(". , ; : ! ?")
LIKE, DISLIKE, DENIAL = "love", "hate", "without"
UPSETS = "sucks"  # as "terrifies me" does
FREE = "-free"  # as in "kid-free"

_STAND_IN = "item"  # for a name, so that Ruins are no complaint and No Smoking denies nothing
_LONGEST_IDIOM = 5
_JOINING = re.compile(r"[&/+|,]|\b(and|or|with|but)\b", re.IGNORECASE)
# The ways of asking that reviews lack, by a plain word that the engine knows.
_IDIOMS = {
    LIKE: """
        nothing_beats|like|but nothing_more|better_than not_only|just not_mind|miss|resist|forget
        not_want_to_miss not_say_no not_live|do|go_without not_get_enough not_beat not_wait
        never_been|seen|tried|visited|had|done not_yet_been|seen|tried my_cup_of_tea
        my_thing|scene|style|speed|jam|priority crazy|mad|nuts_about|for dying_to|for give_me
        gimme keen fan fans fond interested interest interests care fancy adore adores prefer
        prefers enjoy enjoys loves like likes want wants wanna need needs lots plenty why_not
        would_be_nice nothing_else more_than_just|only|anything
    """,
    DISLIKE: """
        hates hated dislike dislikes detest detests loathe loathes despise despises avoid avoiding
        skip skipping forget spare_me steer_clear stay|keep|get_away_from not_stand|bear
        not_care_less tired|sick|scared|afraid|terrified|bored_of tire|tires_of bored_by|with
        fed_up done_with had_enough allergic_to too_old|young_for no_thanks never_again is|are_out
        is|are_out_of_the_question
    """,
    DENIAL: """
        except excluding minus anything|anywhere|everything_but than
        rather|other_than instead_of apart|aside|away_from zero_interest
    """,
}


@dataclass(frozen=True)
class Unit:
    text: str
    named: bool = False
    denies: bool = False  # it is a negator, and no mere emphasis
    verdict: float = 0  # by the lexicon, and turned if it is negated


def read_units(text: str, matcher: Matcher) -> list[Unit]:
    split = list(split_units(text, matcher))
    english = bundled("en")
    plain = " ".join(_STAND_IN if named else unit.strip("-") for unit, named in split)
    tokens = Tokeniser(english).tokenise([plain])
    spelled, negators = list(tokens.vocabulary), words(english.negators)
    units = [Unit(said, named) for said, named in split]
    for at, sense, negated in zip(tokens.piece, tokens.sense, tokens.negated, strict=True):
        prior = english.prior.get(spelled[sense], 0) * (split[at][0] != FREE)
        said, named = split[at]
        units[at] = Unit(said, named, spelled[sense] in negators, -prior if negated else prior)
    return units


def split_units(text: str, matcher: Matcher) -> Iterator[tuple[str, bool]]:
    """Words and marks, with each exact name kept whole and flagged, whatever words it holds."""
    tokens, at = _tokens(text), 0
    while at < len(tokens):
        name, idiom = _name_at(tokens[at:], matcher), _idiom_at(tokens[at:])
        if name and name >= idiom:
            yield " ".join(filter(str.isalnum, tokens[at : at + name])), True
        elif idiom:
            yield _plain_words()[JOINER.join(tokens[at : at + idiom])], False
        else:
            yield _in_context(tokens, at, matcher), False
        at += max(name, idiom, 1)


def _tokens(text: str) -> list[str]:
    text = unidecode(text).lower().replace("'", "").replace("\n", ";")
    text = re.sub(r"[&/+|]", " and ", re.sub(r"\s-+\s", ",", text))
    contractions = bundled("en").contractions
    found = re.findall(r"[a-z0-9]+|[.,;:!?]", text)
    return [word for token in found for word in contractions.get(token, token).split()]


def _name_at(tokens: list[str], matcher: Matcher) -> int:
    """How many of the first tokens are a name."""
    for end in range(min(2 * matcher.longest, len(tokens)), 0, -1):
        span = tokens[:end]
        phrase = " ".join(filter(str.isalnum, span))
        whole = span[0].isalnum() and span[-1].isalnum()
        if whole and phrase != "a" and (found := matcher.literally(phrase)):
            # Across a comma or an "and", only a name that is written so counts as one.
            marked = all(mark in found.name for mark in MARKS.intersection(span))
            joined = not words("and or with but").isdisjoint(span)
            if marked and (not joined or _JOINING.search(found.name)):
                return end
    return 0


def _idiom_at(tokens: list[str]) -> int:
    sizes = range(min(_LONGEST_IDIOM, len(tokens)), 0, -1)
    return next((size for size in sizes if JOINER.join(tokens[:size]) in _plain_words()), 0)


def _in_context(tokens: list[str], at: int, matcher: Matcher) -> str:
    word, rest = tokens[at], tokens[at + 1 :]
    if _is_suffix(tokens, at, matcher):
        return FREE
    if word == "outside":  # of Europe, but not of a café
        rest = list(dropwhile(words("of the").__contains__, rest))
        name = matcher.literally(" ".join(rest[: _name_at(rest, matcher)]))
        return DENIAL if name and name.how == "place" else word
    upsets = rest[:1] in (["me"], ["us"]) and bundled("en").prior.get(word, 0) < 0
    return UPSETS if upsets else word


def _is_suffix(tokens: list[str], at: int, matcher: Matcher) -> bool:
    """Whether this is the "free" of "kid free", and not of "free wine" or Gluten Free Options."""
    if tokens[at] != "free" or not at or matcher.in_a_name(f"{tokens[at - 1]} free"):
        return False
    before = tokens[at - 1]
    grammar = bundled("en").small_words | MARKS | words(bundled("en").verdicts)
    return before not in grammar and before not in _plain_words()


@cache
def _plain_words() -> dict[str, str]:
    return {idiom: plain for plain, idioms in _IDIOMS.items() for idiom in words(idioms)}
