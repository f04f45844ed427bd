"""Free text to wishes: split lists and sentences, read negation, and match each phrase."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from operator import itemgetter

from unidecode import unidecode

from corpora.errors import check_query
from corpora.language import load_language, words
from opinion.meaning import word_relations
from opinion.meaning.wishes.matcher import Match, Matcher

_ENDS = words(". ; : ! ? but however though although yet just")
_JOINS = words(", and or nor with plus")
_DENIALS = words("no not never without neither except excluding minus nothing none")
_DISLIKES = words(
    """hate hates hated dislike dislikes detest loathe avoid avoiding skip tired sick boring bore
    bores dull overrated awful terrible"""
)
_LIKES = words("love loves like likes enjoy enjoys want wants prefer adore need lots plenty")
_UNDO = words(
    "only mind miss enough wait beats beat been tried"
)  # after a denial: "not only", "don't mind"
_FILLER = words(
    """interested keen fan fond big huge please thanks ideally maybe perhaps looking see seeing
    visit visiting explore exploring try trying stand care somewhere place places trip holiday
    vacation stuff im id ive lover lovers good great nice rather definitely absolutely"""
)


@dataclass(frozen=True)
class Wish:
    text: str
    wanted: bool
    match: Match | None = None
    joiner: str = ""  # the word or mark before it, such as "or"


def read_wishes(text: str, matcher: Matcher) -> list[Wish]:
    """One wish for each name found, and one without a match for each phrase not understood."""
    return [
        Wish(said, wish.wanted, match)
        for wish in split_wishes(text, matcher)
        for said, match in understand(wish.text, matcher) or [(wish.text, None)]
    ]


def literal_wishes(text: str, matcher: Matcher) -> list[Wish]:
    """Exact names only. Each run of other words is one wish without a match."""
    wishes = []
    for wish in split_wishes(text, matcher):
        for named, run in groupby(_units(wish.text, matcher), key=itemgetter(1)):
            units = [unit for unit, _ in run]
            for phrase in units if named else [" ".join(units)]:
                match = matcher.literally(phrase)
                wishes.append(
                    Wish(phrase, wish.wanted, match if match and match.how == "exact" else None)
                )
    return wishes


def split_wishes(text: str, matcher: Matcher, keep: Iterable[str] = ()) -> list[Wish]:
    """The phrases of a text, without the words that only join, negate or pad them."""
    padding = _FILLER.difference(keep) | load_language("en").small_words
    units = list(_units(check_query(text), matcher))
    wishes: list[Wish] = []
    phrase: list[str] = []
    denied = pending = False  # pending: a negation that has not yet met its phrase
    listing, sentence, joiner = False, 0, ""

    for at, (unit, named) in enumerate([*units, (".", False)]):
        grammar = not named and unit in _ENDS | _JOINS | _DENIALS | _DISLIKES | _LIKES
        if not grammar:
            if pending and not named and unit in _UNDO:
                denied = pending = False
            elif named or not (
                unit in padding or (pending and unit == "live")
            ):  # "can't live without"
                phrase.append(unit)
            continue
        if phrase:
            wishes.append(Wish(" ".join(phrase), not denied, joiner=joiner))
            phrase, pending = [], False
        joiner = unit
        before = units[at - 1][0] if at else ""
        if unit in _DENIALS | _DISLIKES or (unit == "but" and before in ("anything", "everything")):
            denied = not (pending and denied and before != "no")
            pending, listing = True, unit not in ("no", "without")
        elif unit in _LIKES:
            denied = denied and pending
        elif unit in _ENDS or unit == ",":
            if pending and denied and len(wishes) > sentence:  # "beaches are not my thing"
                wishes[-1] = replace(wishes[-1], wanted=False)
            closer = next((u for u, _ in units[at:] if u in (_ENDS | _JOINS) - {","}), "")
            goes_on = closer in ("or", "nor") or (listing and closer == "and")
            denied, pending = denied and not pending and unit == "," and goes_on, False
            sentence = sentence if unit == "?" else len(wishes)
    return wishes


def _units(text: str, matcher: Matcher) -> Iterator[tuple[str, bool]]:
    """Words and marks, with each exact name kept whole and flagged, whatever words it holds."""
    text = unidecode(text).lower().replace("'", "").replace("\n", ";")
    text = re.sub(r"\b(rather than|instead of|other than|apart from)\b", ", except", text)
    tokens = re.findall(r"[a-z0-9]+|[.,;:!?]", re.sub(r"[&/+|]", " and ", text))
    contractions = load_language("en").contractions
    at = 0
    while at < len(tokens):
        for end in range(min(at + 2 * matcher.longest, len(tokens)), at, -1):
            span = tokens[at:end]
            phrase = " ".join(filter(str.isalnum, span))
            whole = span[0].isalnum() and span[-1].isalnum()
            # Across a comma or an "and", only a name that is written so counts as one.
            joined = not _JOINS.isdisjoint(span) or not _ENDS.isdisjoint(span)
            if whole and phrase != "a" and (found := matcher.literally(phrase)):
                if joined and not re.search(r"[&/+|,;.:]|\b(and|or|with|but)\b", found.name, re.I):
                    continue
                yield phrase, True
                at = end
                break
        else:
            yield from ((word, False) for word in contractions.get(tokens[at], tokens[at]).split())
            at += 1


def understand(phrase: str, matcher: Matcher) -> list[tuple[str, Match | None]]:
    """The whole phrase if it means something, or else its head and any names before that."""
    units = list(_units(phrase, matcher))
    if all(named for _, named in units):  # nothing but exact names, so WordNet can stay unloaded
        return [(unit, matcher.literally(unit)) for unit, _ in units]
    match = matcher.match(phrase)
    if match and matcher.plausible(phrase, match):
        return [(phrase, match)]
    parts = phrase.split()
    found: list[tuple[str, Match | None]] = []
    end = len(parts) if len(parts) > 1 else 0
    while end:
        step = matcher.match if end == len(parts) else matcher.surely
        for start in range(max(end - matcher.longest - 1, 0), end):
            said = " ".join(parts[start:end])
            # A head noun's relatives mislead: a cake shop is not shopping.
            if (match := step(said)) and match.how != "derived form":
                match = replace(match, confidence=round(0.9 * match.confidence, 2))
                if matcher.plausible(phrase, match) and _keeps_meaning(said, phrase):
                    found.append((said, match))
                    break
        end = start
    if len(found) < 2 and (match := matcher.by_meaning(phrase, instead=bool(found))):
        return [(phrase, match)]
    return found[::-1]


def _keeps_meaning(part: str, phrase: str) -> bool:
    """Wine tasting is about wine, as its definition shows. A car park is no park."""
    if not word_relations.lemmas(phrase) or word_relations.lemmas(phrase.split()[0], "a"):
        return True
    about = [*word_relations.definition(phrase)]
    broader = word_relations.broader(word_relations.senses(phrase, 1))
    about += [lemma.name for meaning in broader for lemma in meaning.lemmas()]
    forms = set(word_relations.lemmas(part, "n"))
    return any(not forms.isdisjoint(word_relations.lemmas(word, "n")) for word in about)
