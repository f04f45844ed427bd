"""Wishes in free text, matched to the features that venues have."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

import numpy as np
import pandas as pd

from corpora.cells.prices import Span
from corpora.errors import InputError
from corpora.language import bundled, words
from corpora.messages import Caution, Notice, Parameter
from opinion.arrays import Array
from opinion.requests.grammar import Role
from opinion.requests.matching.matcher import Matcher
from opinion.requests.notices import words_left_out
from opinion.requests.parser import Sign, Wish, parse
from opinion.requests.units import Unit
from opinion.text.names import sanitise, stem
from opinion.words import word_relations
from recsys.venues.signals import VenueSignals

_DENIALS = frozenset(map(stem, words("no not none non without")))
_CHEAP = words("cheap inexpensive affordable budget")
_DEAR = words("expensive pricey upscale")
_PREFERENCES = ("prefer", "bonus")
# They frame a wish, and mean nothing as a part of one: "open late", "serves brunch".
_FRAMING = words(
    """open opens opened serve serves serving served offer offers offering available stays
    cost costs costing price priced prices per person head
    restaurant restaurants venue venues hotel hotels spot joint eatery food cuisine"""
)
# Any praise in a feature's name meets these. Other praise, such as "clean", asks for something.
_GENERIC_PRAISE = words(
    "good great excellent fabulous amazing wonderful fantastic superb outstanding"
)
_STOP_WORDS = _FRAMING | _GENERIC_PRAISE | {"non"}  # none is a wish by itself
_SIZES = words("big huge")  # they only stress a cue in "a big fan", but not in "big terrace"
_BROADER = ("narrower term", "definition")  # matches that widen a wish, as vegan to Vegetarian
LONGEST_PART = 5  # words of a phrase that are tried as one feature
NAMES_SHOWN = 3  # features in a label

Amounts = Mapping[str, tuple[str, Span]]  # by the word that stands in for each: as typed, and read


@dataclass(frozen=True)
class WishText:
    """A wish in the words that features are matched by."""

    text: str
    wanted: bool
    joiner: str = ""
    alternative: bool = False


@dataclass(frozen=True)
class MatchedWish:
    """A wish, and the venues that meet it."""

    label: str
    features: list[int]  # those that meet it or, if `against`, that spoil it
    against: bool
    met: Array
    left_out: Sequence[str] = ()  # the runs of its words that match nothing


class FeatureMatcher:
    """`parameter` is always the one that a wish was given as, such as `must` or `avoid`."""

    def __init__(self, signals: VenueSignals) -> None:
        self._signals = signals
        self._names = signals.names
        self._matcher = Matcher(self._names)
        self._words = [set(map(stem, sanitise(name).split())) for name in self._names]
        self._praise = {stem(w) for w, sign in bundled("en").seeds.items() if sign > 0}

    def counts(self) -> pd.DataFrame:
        """Each `feature`, and how many `venues` have it."""
        table = pd.DataFrame({"feature": self._names, "venues": self._signals.features.sum(axis=0)})
        return table.astype({"venues": int}).sort_values("venues", ascending=False, kind="stable")

    def read(
        self, texts: str | Sequence[str], parameter: str
    ) -> tuple[list[MatchedWish], list[Notice]]:
        """The wishes given as that parameter, and how each was understood.

        A filter must be understood in full. Of a preference, what isn't is named and left out.
        """
        avoid = parameter == "avoid"
        found = []
        notices: list[Notice] = []
        for text in [texts] if isinstance(texts, str) else texts:
            parsed = parse(text, bundled("en"), self._matcher.is_name)
            amounts = {_stand_in(w): (w.text, w.price) for w in parsed if w.price is not None}
            phrases = [(wish, self._wish_text(wish)) for wish in parsed]
            if text.strip() and not any(phrase.text for _, phrase in phrases):
                raise InputError("{} {!r} names no feature.", Parameter(parameter), text)
            notices += words_left_out([w.text for w in parsed if w.sign is Sign.INDIFFERENT])
            wishes = [one for w, one in phrases if one.text and w.sign is not Sign.INDIFFERENT]
            groups = [[wish] for wish in wishes] if avoid else _alternatives(wishes)
            for group in (one for own in groups for one in _price_apart(own)):
                read = [
                    self._condition(w.text, w.wanted and not avoid, parameter, amounts)
                    for w in group
                ]
                for wish, condition in zip(group, read, strict=True):
                    for run in condition.left_out if condition else [wish.text]:
                        notices.append(self._unmatched(_as_typed(run, amounts), parameter))
                    if condition:
                        notices.append(_as_read(wish, condition, parameter, amounts))
                if options := list(filter(None, read)):
                    found.append(_any_of(options))
        return found, notices

    def _wish_text(self, wish: Wish) -> WishText:
        def tells(unit: Unit) -> bool:
            if unit.role is wish.role or unit.text in _SIZES:
                return True
            if unit.role is not Role.FRAME:
                return False
            is_praise = unit.text in _GENERIC_PRAISE and bool(wish.text)
            return is_praise or any(stem(unit.text) in held for held in self._words)

        said = " ".join(unit.text for unit in wish.units if tells(unit))
        text = said if wish.price is None else _stand_in(wish)
        return WishText(text, wish.wanted, wish.joiner, wish.alternative)

    def _unmatched(self, text: str, parameter: str) -> Caution:
        nearest = self._matcher.suggest(text)
        template = "{} {!r} matches no feature. Nearest: {}. {} lists them all."
        values = Parameter(parameter), text, nearest or "none", Parameter("features")
        if parameter not in _PREFERENCES:
            raise InputError(template, *values)
        facts = {"text": text, "nearest": nearest}
        return Caution("not_understood", f"{template} It is left out.", *values, **facts)

    def _by_price(self, phrase: str, amounts: Amounts) -> tuple[str, Array] | None:
        prices = self._signals.prices
        if phrase in amounts:
            typed, span = amounts[phrase]
            if np.isnan(prices.low).all():
                hint = " Their prices are tiers, so ask for cheap or expensive."
                template = "No venue has an amount to compare with {!r}.{}"
                raise InputError(template, typed, hint if prices.tiered else "")
            label = f"up to {typed}" if span.low == span.high else typed
            return label, prices.within(span)
        if phrase in _CHEAP | _DEAR and np.isfinite(prices.price).any():
            return phrase, prices.cheap() if phrase in _CHEAP else prices.dear()
        return None

    def _condition(
        self, phrase: str, wanted: bool, parameter: str, amounts: Amounts
    ) -> MatchedWish | None:
        """A phrase as one wish or else, as with "cheap Italian", as several that all hold."""
        if whole := self._whole(phrase, wanted, parameter, amounts):
            return whole
        runs = list(self._runs(phrase.split(), parameter, amounts))
        left_out = [
            " ".join(text for text, _ in own)
            for matched, own in groupby(runs, lambda run: run[1] is not None)
            if not matched
        ]
        found = [(text, part) for text, part in runs if part]
        if not found:
            return None
        if len(found) == 1 and not wanted:  # "serves no alcohol" may be a feature of its own
            text, part = found[0]
            alone = self._whole(text, part.against, parameter, amounts)
            return alone and replace(alone, left_out=left_out)
        label = " and ".join(part.label for _, part in found)
        features = [f for _, part in found if not part.against for f in part.features]
        met = np.logical_and.reduce([part.met for _, part in found]) == wanted
        return MatchedWish(label if wanted else f"not {label}", features, not wanted, met, left_out)

    def _runs(
        self, said: list[str], parameter: str, amounts: Amounts
    ) -> Iterator[tuple[str, MatchedWish | None]]:
        """From the left, the longest run of words that is a wish, or else one word without any."""
        denied = False
        while said:
            runs = (" ".join(said[:size]) for size in range(min(len(said), LONGEST_PART), 0, -1))
            telling = (run for run in runs if not {*run.split()} <= _STOP_WORDS)
            read = ((run, self._whole(run, not denied, parameter, amounts)) for run in telling)
            run, part = next((pair for pair in read if pair[1]), (said[0], None))
            if part or run not in _STOP_WORDS:
                yield (f"non {run}" if denied and not part else run), part
            denied = run == "non"
            said = said[len(run.split()) :]

    def _whole(
        self, phrase: str, wanted: bool, parameter: str, amounts: Amounts
    ) -> MatchedWish | None:
        """What meets all of a phrase's words at once."""
        holding = self._holding(phrase, widely=not wanted)
        if not holding and (priced := self._by_price(phrase, amounts)):
            label, met = priced
            return MatchedWish(label if wanted else f"not {label}", [], not wanted, met == wanted)
        if not holding and not amounts.keys().isdisjoint(phrase.split()):
            return None
        holding = holding or self._respelled(phrase)
        match = None if holding else self._matcher.match(phrase)
        if match and (parameter in _PREFERENCES or not match.how.endswith(_BROADER)):
            holding = self._holding(sanitise(match.name), widely=False)
        # A feature such as No Smoking denies the thing, unless the phrase asks for that denial.
        denying = []
        if _DENIALS.isdisjoint(phrase.split()):
            denying = [f for f in holding if not _DENIALS.isdisjoint(self._words[f])]
        having = [f for f in holding if f not in denying]
        if wanted:
            return self._of_features(having, against=False)
        # "No smoking" is met by a feature that says so or, failing that, by the lack of one.
        # To avoid smoking is only to rule out the venues that have it, if any do.
        if not denying or (parameter == "avoid" and having):
            return self._of_features(having, against=True)
        return self._of_features(denying, against=False)

    def _of_features(self, features: list[int], against: bool) -> MatchedWish | None:
        """To have any of these features or, if `against`, none."""
        if not features:
            return None
        has = self._signals.features[:, features].sum(axis=1) > 0
        names = " or ".join(self._names[f] for f in features[:NAMES_SHOWN])
        if len(features) > NAMES_SHOWN:
            names += " or the like"
        return MatchedWish(f"not {names}" if against else names, features, against, has != against)

    def _holding(self, phrase: str, widely: bool) -> list[int]:
        """The features that hold all of a phrase's words. Any praise will do for "good"."""
        said = set(map(stem, phrase.split()))
        exact = self._matcher.literally(phrase)
        if exact and not widely and "good" not in said:
            return [
                f
                for f, name in enumerate(self._names)
                if name == exact.name or name.startswith(f"{exact.name} (")
            ]
        topic = said - {*map(stem, _GENERIC_PRAISE)}
        holding = [f for f, held in enumerate(self._words) if topic and topic <= held]
        praised = [
            f
            for f in holding
            if said <= self._words[f] or ("good" in said and self._words[f] & self._praise)
        ]
        return praised or holding or ([self._names.index(exact.name)] if exact else [])

    def _respelled(self, phrase: str) -> list[int]:
        """The features that hold a phrase's words in another form or spelling."""
        mended = []
        for word in phrase.split():
            forms = (self._by_word.literally(form) for form in (word, *word_relations.lemmas(word)))
            match = next(filter(None, forms), None) or self._by_word.surely(word)
            mended.append(match.name if match else word)
        return self._holding(" ".join(mended), widely=False)

    @cached_property
    def _by_word(self) -> Matcher:
        return Matcher(sorted({word for name in self._names for word in sanitise(name).split()}))


def _stand_in(price: Wish) -> str:
    """One word for an amount, which no feature holds."""
    return "amount" + price.text.encode().hex()


def _any_of(options: Sequence[MatchedWish]) -> MatchedWish:
    label = " or ".join(one.label for one in options)
    against = all(one.against for one in options)
    features = [f for one in options if one.against == against for f in one.features]
    return MatchedWish(label, features, against, np.logical_or.reduce([one.met for one in options]))


def _as_read(wish: WishText, condition: MatchedWish, parameter: str, amounts: Amounts) -> Notice:
    typed = _as_typed(wish.text, amounts)
    facts = {"text": typed if wish.wanted else f"no {typed}", "meaning": condition.label}
    return Notice("understood", "{} {text} → {meaning}", Parameter(parameter), **facts)


def _as_typed(phrase: str, amounts: Amounts) -> str:
    return " ".join(amounts[word][0] if word in amounts else word for word in phrase.split())


def _alternatives(wishes: list[WishText]) -> list[list[WishText]]:
    """In "Thai, Greek or pizza", any one will do."""
    groups: list[list[WishText]] = []
    for wish in reversed(wishes):
        first = groups[-1][0] if groups else wish
        listed = first.joiner == "," and first.wanted and wish.wanted
        if groups and (first.alternative or (listed and len(groups[-1]) > 1)):
            groups[-1].insert(0, wish)
        else:
            groups.append([wish])
    return groups[::-1]


def _price_apart(group: list[WishText]) -> list[list[WishText]]:
    """In "cheap Thai or pizza", the one price holds for both."""
    prices = _CHEAP | _DEAR
    said = [word for wish in group for word in wish.text.split() if word in prices]
    rest = [replace(w, text=" ".join(x for x in w.text.split() if x not in prices)) for w in group]
    if len(group) > 1 and len(said) == 1 and all(wish.text and wish.wanted for wish in rest):
        return [rest, [WishText(said[0], True)]]
    return [group]


def meeting(musts: list[MatchedWish], avoids: list[MatchedWish], among: Array) -> Array:
    """The venues that pass every filter. If none does, the error says which to drop."""
    filters = {Parameter("must", wish.label): wish.met for wish in musts}
    filters |= {Parameter("avoid", wish.label.removeprefix("not ")): wish.met for wish in avoids}

    def passing(but: Parameter | None = None) -> Array:
        return np.logical_and.reduce([among, *(met for n, met in filters.items() if n != but)])

    if not passing().any():
        drop = max(filters, key=lambda name: (passing(name).sum(), -(filters[name] & among).sum()))
        left = passing(drop).sum()
        outcome = f", and {left:,} do" if left else " and at least one more"
        raise InputError("No venue meets all of these wishes. Drop {}{}.", drop, outcome)
    return passing()
