"""What the words of a wish name, each taken by itself."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from corpora.language import bundled
from opinion.requests.grammar import grammar_of
from opinion.requests.matching import senses
from opinion.requests.matching.matcher import ALIAS_CONFIDENCE, MOST_HYPERNYM_STEPS, Match, Matcher
from opinion.requests.parser import Wish
from opinion.words import word_relations
from recsys.cities.mapper.lexicon import TravelLexicon
from recsys.cities.mapper.linking import Links

STEP_COST = 0.08  # the confidence that an alias loses with each step to a broader term


@dataclass(frozen=True)
class Part:
    """Some words of a wish, and what they name if they are taken by themselves."""

    text: str
    match: Match | None
    known: bool = False  # it is a name or a phrase of the lexicon, whether or not it has a match
    is_sure: bool = False  # if the clause has no other words
    figurative: bool = False

    @property
    def is_own_name(self) -> bool:
        return self.match is not None and self.match.how in ("exact", "inflection")


class PassionDictionary:
    """The table's own names and aliases, the travel lexicon and WordNet, as one."""

    def __init__(self, matcher: Matcher, lexicon: TravelLexicon, links: Links) -> None:
        self._matcher = matcher
        self._lexicon = lexicon
        self._links = links

    def has(self, said: Sequence[str]) -> bool:
        """Whether the parser should keep these words whole."""
        if self._matcher.is_name(said):
            return True
        if tuple(said) in grammar_of(bundled("en")).roles:  # "show me" asks for no show
            return False
        # "Wine and cheese" is a phrase, but it is two passions too.
        halves = " ".join(said).split(" and ")
        if len(halves) > 1 and all(map(self._matcher.literally, halves)):
            return False
        return all(map(str.isalnum, said)) and bool(self._lexicon.entry_of(" ".join(said)))

    def parts(self, wish: Wish) -> list[Part]:
        things = wish.content
        is_loose = len(things) > 1 and not all(unit.named for unit in things)
        if is_loose and (match := self._matcher.surely(wish.text)):  # "art galery"
            return [Part(wish.text, match, known=True, is_sure=True)]
        found: list[Part] = []
        for named, run in groupby(things, lambda unit: unit.named):
            said = [unit.text for unit in run]
            found += map(self._known, said) if named else self._unknown(" ".join(said))
        return found

    def _known(self, phrase: str) -> Part:
        if match := self._matcher.same_word(phrase):
            return Part(phrase, match, known=True, is_sure=True)
        listed = self._listed(phrase)
        related = self._matcher.related(phrase)
        agreed = related and listed.match and related.name == listed.match.name
        if related and agreed and related.how != "definition":
            return replace(listed, match=related, is_sure=True)
        if listed.match and listed.is_sure:
            return listed
        # The table lacks the entry, but may have a near name: Cathedrals for "gothic cathedrals".
        own = related if related and related.how == "synonym" else self._matcher.in_part(phrase)
        head = self._matcher.same_word(phrase.split()[-1]) if listed.match else None
        return Part(phrase, own or head, known=True, is_sure=True) if own or head else listed

    def _listed(self, phrase: str) -> Part:
        if (entry := self._lexicon.entry_of(phrase)) is None:
            return Part(phrase, None)
        if (link := self._links.of(entry)) is None:
            return Part(phrase, None, known=True, figurative=not entry.description)
        how = "narrower term" if link.steps else "alias"
        confidence = round(ALIAS_CONFIDENCE * link.similarity - STEP_COST * link.steps, 2)
        is_sure = link.similarity == 1 and not link.steps
        return Part(phrase, Match(link.passion, how, confidence), known=True, is_sure=is_sure)

    def _unknown(self, run: str) -> Iterator[Part]:
        for term in senses.terms(run.split()):
            match = self._matcher.surely(term)
            is_sure = match is not None and match.sure
            yield Part(term, match or self._respelled(term) or self._related(term), is_sure=is_sure)

    def _respelled(self, term: str) -> Match | None:
        known = word_relations.lemmas(term)
        guess = None if known else word_relations.respell(term, self._lexicon.words)
        if guess and (match := self._listed(guess[0]).match):
            return Match(match.name, "spelling", round(match.confidence * guess[1] ** 2, 2))
        return None

    def _related(self, term: str) -> Match | None:
        """Through WordNet to a name or else, as from "heron" to "bird", to the lexicon."""
        if match := self._matcher.related(term) or self._matcher.in_part(term):
            return match
        for steps, (how, relatives) in enumerate(_relatives(term), 1):
            if part := next((p for p in map(self._listed, relatives) if p.known), None):
                match = part.match
                return match and Match(
                    match.name, how, round(match.confidence - STEP_COST * steps, 2)
                )
        return None


def _relatives(term: str) -> Iterator[tuple[str, list[str]]]:
    """Its verb, its synonyms, and then ever broader terms."""
    yield "derived form", list(word_relations.lemmas(term, "v"))
    meanings = list(word_relations.senses(term, 1))
    for how in ("synonym", *["narrower term"] * MOST_HYPERNYM_STEPS):
        yield how, [word_relations.spell(lemma) for one in meanings for lemma in one.lemmas()]
        meanings = word_relations.broader(meanings)
