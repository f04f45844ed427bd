"""Free text to wishes: the names in each phrase, and whether they are wanted."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from operator import itemgetter

from opinion.meaning import word_families, word_relations
from opinion.meaning.wishes import senses
from opinion.meaning.wishes.matcher import Match, Matcher
from opinion.meaning.wishes.signs import Phrase, split_phrases
from opinion.meaning.wishes.units import split_units
from opinion.text.names import sanitise

# Cosines. A name must come nearer if it is to stand beside others, or to be rejected.
ALONE, BESIDE, INSTEAD = 0.45, 0.55, 0.5
IN_CONTEXT = 0.35  # of a phrase, to the name that the dictionary found for one of its words
PART_CONFIDENCE = 0.9  # of the match of a part, for its phrase

Found = list[tuple[str, Match | None]]


@dataclass(frozen=True)
class Wish:
    text: str
    wanted: bool
    match: Match | None = None


def read_wishes(text: str, matcher: Matcher) -> list[Wish]:
    """One wish for each name found, and one without a match for each run of other words."""
    wishes = [
        Wish(said, phrase.wanted != _is_freedom_from(said, match), match)
        for phrase in split_phrases(text, matcher)
        for said, match in _by_meaning(understand(phrase.text, matcher), phrase, matcher)
    ]
    if any(wish.match and wish.wanted and wish.match.how != "place" for wish in wishes):
        return wishes
    # Words that are too vague one by one may still point one way together.
    vague = [wish for wish in wishes if wish.wanted and not wish.match]
    said = " ".join(wish.text for wish in vague)
    match = matcher.nearest(said, ALONE) or matcher.by_model(said) if vague else None
    if match is None or any(wish.match and wish.match.name == match.name for wish in wishes):
        return wishes
    return [Wish(said, True, match), *(wish for wish in wishes if wish not in vague)]


def literal_wishes(text: str, matcher: Matcher) -> list[Wish]:
    return [wish for one in split_phrases(text, matcher) for wish in literal_parts(one, matcher)]


def literal_parts(phrase: Phrase, matcher: Matcher) -> list[Wish]:
    """Exact names only. Each run of other words is one wish without a match."""
    wishes = []
    for named, run in groupby(split_units(phrase.text, matcher), key=itemgetter(1)):
        units = [unit for unit, _ in run]
        for said in units if named else [" ".join(units)]:
            match = matcher.literally(said)
            wishes.append(
                Wish(said, phrase.wanted, match if match and match.how != "alias" else None)
            )
    return wishes


def understand(phrase: str, matcher: Matcher) -> Found:
    """A phrase in parts, by the dictionary: each with its name, or with none."""
    units = list(split_units(phrase, matcher))
    if all(named for _, named in units):  # nothing but exact names, so WordNet can stay unloaded
        return [(unit, matcher.literally(unit)) for unit, _ in units]
    if match := matcher.match(phrase):
        return [(phrase, match)]
    found: Found = []
    for said, match in _parts(phrase.split(), matcher):
        if match and (match.sure or matcher.likeness(phrase, match.name) >= IN_CONTEXT):
            confidence = round(PART_CONFIDENCE * match.confidence, 2)
            found.append((said, replace(match, confidence=confidence)))
        elif found and found[-1][1] is None:
            found[-1] = f"{found[-1][0]} {said}", None
        else:
            found.append((said, None))
    return found


def _parts(said: Sequence[str], matcher: Matcher) -> Iterator[tuple[str, Match | None]]:
    """From the left, the longest run that is a name, or else one term of the dictionary."""
    while said:
        term = next(senses.terms(said))
        sizes = range(min(matcher.longest + 1, len(said)), len(term.split()) - 1, -1)
        runs = (" ".join(said[:size]) for size in sizes)
        run = next((one for one in runs if matcher.same_word(one) or matcher.in_part(one)), term)
        match = matcher.match(run)
        if match is None and " " in run:
            inner = ((word, matcher.surely(word)) for word in run.split())
            yield from ((w, m if m and _keeps_meaning(w, run) else None) for w, m in inner)
        else:
            yield run, match
        said = said[len(run.split()) :]


def _by_meaning(found: Found, phrase: Phrase, matcher: Matcher) -> Found:
    """The phrase as a whole, if the dictionary found no name in it, or only a broader one."""
    matched = [(said, match) for said, match in found if match and match.how != "place"]
    if len(matched) == len(found) or len(matched) > 1:
        return found
    if not matched:
        return [(said, match or _nearest(said, phrase.wanted, matcher)) for said, match in found]
    ((said, match),) = matched
    whole = matcher.nearest(phrase.text, INSTEAD)
    # "Contemporary art" is Modern Art, though Art is a name too.
    if whole and whole.name != match.name and _lemmas_in(said) & _lemmas_in(whole.name):
        return [(phrase.text, whole)]
    return found


def _nearest(said: str, wanted: bool, matcher: Matcher) -> Match | None:
    if not wanted and word_families.is_adjective(said):  # "not expensive" rejects no passion
        return None
    return matcher.nearest(said, BESIDE)


def _lemmas_in(name: str) -> set[str]:
    return {form for word in sanitise(name).split() for form in word_relations.lemmas(word)}


def _is_freedom_from(said: str, match: Match | None) -> bool:
    """To want no gluten is to want Gluten Free Options."""
    return match is not None and f"{said} free" in sanitise(match.name)


def _keeps_meaning(word: str, term: str) -> bool:
    """Wine tasting is about wine, as its definition shows. A car park is no park."""
    if word_families.is_adjective(term.split()[0]):
        return True
    broader = word_relations.broader(word_relations.senses(term, 1))
    about = [*word_relations.definition(term), *(e.name for one in broader for e in one.lemmas())]
    forms = set(word_relations.lemmas(word, "n"))
    return any(not forms.isdisjoint(word_relations.lemmas(other, "n")) for other in about)
