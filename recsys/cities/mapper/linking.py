"""Which of a table's passions each entry of the travel lexicon stands for."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from more_itertools import map_reduce

from opinion.arrays import Array, unit
from opinion.embeddings.static_vectors import StaticSpace
from opinion.requests.matching.matcher import NAME_SEPARATOR, Matcher
from opinion.text.names import inflections, sanitise
from recsys.cities.mapper.lexicon import LexiconEntry, TravelLexicon, phrase_key

SIMILAR = 0.43  # the similarity from which a passion that no entry names may stand for one
VERY_SIMILAR = 0.6  # and from which it goes before a broader entry's passion
LISTED = 0.85  # the similarity of a passion that is one of an entry's words


@dataclass(frozen=True)
class Link:
    passion: str
    similarity: float = 1.0  # it is 1 if the entry has the passion's name
    steps: int = 0  # through the entry's broader ones


class Links:
    """An entry is linked when it is first needed, so a long list of passions costs little."""

    def __init__(self, lexicon: TravelLexicon, matcher: Matcher) -> None:
        self._lexicon = lexicon
        self._matcher = matcher
        self.of = cache(self._link)

    @cached_property
    def own(self) -> list[LexiconEntry]:
        """An entry for each passion that has aliases, or that the lexicon doesn't name."""
        unnamed = {name for _, name in self._others}
        phrases = map_reduce(self._matcher.phrases, self._matcher.phrases.get)
        return [
            LexiconEntry(tuple(own[:1]), (), ", ".join(own), tuple(own[1:]))
            for name, own in phrases.items()
            if name and (name in unnamed or len(own) > 1)
        ]

    def _link(self, entry: LexiconEntry) -> Link | None:
        if entry.names[0] in self._matcher.names:
            return Link(self._matcher.names[entry.names[0]])
        own = self._own(entry)
        if own and own.similarity >= VERY_SIMILAR:
            return own
        for place, name in enumerate(entry.broader, 1):
            above = self._lexicon.entry_of(name)
            if above and (link := self._own(above)) and link.similarity >= VERY_SIMILAR:
                return Link(link.passion, link.similarity, place)
        return own or self._only_kind(entry)

    def _only_kind(self, entry: LexiconEntry) -> Link | None:
        """Churches will do for religious sites, unless the table has temples too."""
        kinds = (one for one in self._lexicon.entries if set(one.broader[:1]) & set(entry.names))
        passions = {self._by_name.get(phrase_key(name)) for kind in kinds for name in kind.names}
        named = sorted(filter(None, passions))
        return Link(named[0], LISTED) if len(named) == 1 else None

    def _own(self, entry: LexiconEntry) -> Link | None:
        for name in entry.names:
            if passion := self._by_name.get(phrase_key(name)):
                return Link(passion)
        if passion := self._by_word.get(entry):
            return Link(passion, LISTED)
        if not (entry.description and self._others):
            return None
        phrases = StaticSpace(entry.phrases).vectors
        whole = unit(phrases.mean(axis=0) + phrases[: len(entry.names)].mean(axis=0))
        nearest = (self._vectors @ phrases.T).max(axis=1)
        similarity = (nearest + self._vectors @ whole) / 2
        best = int(similarity.argmax())
        _, passion = self._others[best]
        link = Link(passion, float(similarity[best]))
        return link if link.similarity >= SIMILAR else None

    @cached_property
    def _by_name(self) -> dict[str, str]:
        """Both halves of "Forts & Castles" are names too, unless another passion has them."""
        names = self._matcher.names
        halves = [
            (sanitise(half), name) for name in names.values() for half in NAME_SEPARATOR.split(name)
        ]
        return {
            key: name
            for phrase, name in (*halves, *names.items())
            for key in ([phrase_key(phrase)] if " " in phrase else inflections(phrase))
        }

    @cached_property
    def _by_word(self) -> dict[LexiconEntry, str]:
        parts = (
            (part, name) for _, name in self._others for part in (*NAME_SEPARATOR.split(name), name)
        )
        return {
            entry: name for part, name in parts if (entry := self._lexicon.entry_of(sanitise(part)))
        }

    @cached_property
    def _others(self) -> list[tuple[str, str]]:
        """The passions that are no entry's name, as they are matched and as they are spelled."""
        taken = {phrase_key(name) for entry in self._lexicon.entries for name in entry.names}
        return [
            (phrase, name)
            for phrase, name in self._matcher.names.items()
            if taken.isdisjoint([phrase_key(phrase), *inflections(phrase)])
        ]

    @cached_property
    def _vectors(self) -> Array:
        return np.asarray(StaticSpace([phrase for phrase, _ in self._others]).vectors)
