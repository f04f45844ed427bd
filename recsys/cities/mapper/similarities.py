"""How similar a clause is to each passion, by the phrases and descriptions that mean it."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import TYPE_CHECKING

import numpy as np

from opinion.arrays import Array, unit
from opinion.embeddings.static_vectors import StaticSpace
from opinion.requests.matching import senses
from recsys.cities.mapper.lexicon import LexiconEntry, TravelLexicon
from recsys.cities.mapper.linking import Links

if TYPE_CHECKING:
    from opinion.embeddings.encoders import Encoder

SHORTLIST = 6  # entries; more are slower and no better
PHRASES = 2  # of each, which the encoder reads
NEAREST_WEIGHT = 0.65  # of an entry's nearest phrase; the rest is for the entry as a whole
ENCODER_WEIGHT = 0.6  # the rest is for the static vectors
CACHED_TEXTS = 10_000


@dataclass(frozen=True)
class PassionScores:
    """A clause's similarity to its nearest passions. None stands for all that the table lacks."""

    by_passion: dict[str | None, float]

    @property
    def nearest(self) -> str | None:
        return max(self.by_passion, key=self.by_passion.__getitem__, default=None)

    @property
    def ranked(self) -> list[str]:
        return sorted(filter(None, self.by_passion), key=self.of, reverse=True)

    def of(self, passion: str) -> float:
        return self.by_passion.get(passion, min(self.by_passion.values(), default=0))

    def margin(self, passion: str, but: Collection[str] = ()) -> float:
        """By how much a passion is more similar than the nearest other one."""
        others = self.by_passion.keys() - {passion, *but}
        return self.of(passion) - max((self.by_passion[other] for other in others), default=0)


class Similarities:
    """Static vectors make a shortlist, so that the encoder reads little and needs no index."""

    def __init__(
        self, lexicon: TravelLexicon, links: Links, encoder: Callable[[], "Encoder | None"]
    ) -> None:
        self._lexicon = lexicon
        self._links = links
        self._encoder = cache(encoder)
        self._encoded = lru_cache(CACHED_TEXTS)(self._encode)
        self.of = lru_cache(CACHED_TEXTS)(self._of)

    @property
    def has_encoder(self) -> bool:
        return self._encoder() is not None

    def _of(self, content: str, clause: str = "") -> PassionScores:
        """`content` has the clause's content words. Without the `clause`, no encoder is asked."""
        if not content:
            return PassionScores({})
        asked = unit(StaticSpace([content]).vectors[0] + senses.meaning(content))
        cosines = self._vectors @ asked
        nearest = np.maximum.reduceat(cosines, self._starts)
        static = NEAREST_WEIGHT * nearest + (1 - NEAREST_WEIGHT) * self._centres @ asked
        found: dict[str | None, float] = {}
        for at in np.argsort(-static, kind="stable")[:SHORTLIST]:
            entry, similarity = self._entries[at], float(static[at])
            if clause and (encoder := self._encoder()):
                own = cosines[self._starts[at] :][: len(entry.phrases)]
                phrases = [entry.phrases[n] for n in np.argsort(-own, kind="stable")[:PHRASES]]
                encoded = self._by_encoder(encoder, clause, entry, phrases)
                similarity = ENCODER_WEIGHT * encoded + (1 - ENCODER_WEIGHT) * similarity
            link = self._links.of(entry)
            passion = link.passion if link else None
            found[passion] = max(found.get(passion, -1), similarity)
        return PassionScores(found)

    def _by_encoder(
        self, encoder: "Encoder", clause: str, entry: LexiconEntry, phrases: Sequence[str]
    ) -> float:
        texts = (clause, f"{entry.names[0]}: {entry.description}", *phrases)
        asked, whole, *own = (self._encoded(encoder, text) for text in texts)
        return float(
            NEAREST_WEIGHT * max(one @ asked for one in own) + (1 - NEAREST_WEIGHT) * whole @ asked
        )

    @staticmethod
    def _encode(encoder: "Encoder", text: str) -> Array:
        """By itself, so that its vector depends on no other text."""
        return encoder.encode([text])[0]

    @cached_property
    def _entries(self) -> list[LexiconEntry]:
        return [*(entry for entry in self._lexicon.entries if entry.description), *self._links.own]

    @cached_property
    def _vectors(self) -> Array:
        return StaticSpace([phrase for entry in self._entries for phrase in entry.phrases]).vectors

    @cached_property
    def _starts(self) -> Array:
        return np.cumsum([0, *(len(entry.phrases) for entry in self._entries[:-1])])

    @cached_property
    def _centres(self) -> Array:
        return unit(np.add.reduceat(self._vectors, self._starts))
