"""Free text to the passions that a table holds."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, groupby
from typing import TYPE_CHECKING, Self

import pandas as pd

from corpora.errors import InputError
from corpora.language import bundled
from corpora.layouts.cities import read_aliases, read_counts, read_passions
from corpora.messages import Caution, Notice
from corpora.reading.folders import SAMPLES
from corpora.reading.sources import Reading
from corpora.reading.tables import Source
from opinion.answers.answer import Answer
from opinion.answers.text_fields import flat
from opinion.requests.grammar import Role
from opinion.requests.matching.matcher import Matcher
from opinion.requests.notices import words_left_out
from opinion.requests.parser import Sign, Wish, parse
from opinion.requests.units import Names, no_names
from opinion.text.names import sanitise
from recsys.cities.mapper.dictionary import PassionDictionary
from recsys.cities.mapper.lexicon import travel_lexicon
from recsys.cities.mapper.linking import Links
from recsys.cities.mapper.mapping import Mapped, Mapper
from recsys.cities.mapper.similarities import Similarities
from recsys.reasons import TEXT_FIELDS

if TYPE_CHECKING:
    from opinion.embeddings.encoders import Encoder

SAMPLE = SAMPLES / "cities.csv"
SUGGESTED_FOR = 3  # phrases of a text

log = logging.getLogger(__name__)


class Passions:
    """Safe to share between threads."""

    def __init__(
        self,
        names: Iterable[str],
        aliases: Mapping[str, str] | None = None,
        semantic: bool = False,
    ) -> None:
        self.matcher = Matcher(names, aliases)
        self._semantic = semantic
        if semantic:
            self.encoder()  # if it can't be had, that is said now
        targets = (aliases or {}).values()
        if absent := sorted({t for t in targets if not self.matcher.literally(sanitise(t))}):
            log.warning("Aliases ignored, because there is no such passion: %s.", ", ".join(absent))

    @classmethod
    def load(
        cls,
        *,
        table: Source | None = None,
        passions: Source | None = None,
        aliases: Source | None = None,
        semantic: bool = False,
        reading: Reading = Reading(),
    ) -> Self:
        """From a list of `passions`, a city `table` or, given neither, the bundled sample."""
        if passions is not None:
            names = read_passions(passions, reading)
        elif table is not None:
            names = list(read_counts(table, reading)["passion"].unique())
        else:
            names = list(read_counts(SAMPLE, Reading())["passion"].unique())
        by_alias = {} if aliases is None else dict(read_aliases(aliases, reading).to_numpy())
        return cls(names, by_alias, semantic)

    @property
    def names(self) -> list[str]:
        return sorted(self.matcher.names.values())

    def parse(self, text: str, places: Names = no_names) -> list[Wish]:
        wishes = parse(text, bundled("en"), self.matcher.is_name, places)
        if all(unit.named for wish in wishes for unit in wish.units):
            return wishes  # the table's own names need no lexicon
        return parse(text, bundled("en"), self._dictionary.has, places)

    def literally(self, text: str) -> list[Mapped]:
        """Exact names only. Each run of other words is one wish without a match."""
        found = []
        for wish in parse(text, bundled("en"), self.matcher.is_name):
            for named, run in groupby(wish.content, lambda unit: unit.named):
                said = [unit.text for unit in run]
                for phrase in said if named else [" ".join(said)]:
                    match = self.matcher.literally(phrase)
                    exact = match if match and match.how == "exact" else None
                    found.append(Mapped(phrase, wish.sign, exact))
        return [one for one in found if one.sign is not Sign.INDIFFERENT]

    def mapped(self, wishes: Sequence[Wish]) -> list[Mapped]:
        """Each passion once, as it was last spoken of, and each phrase that wasn't understood."""
        things = [wish for wish in wishes if wish.text and wish.role is not Role.PLACE]
        found = self._mapped([wish for wish in things if wish.price is None])
        found = [
            *map(_flipped_if_free_of, found),
            *(Mapped(w.text, w.sign) for w in things if w.price),
        ]
        return list({one.match.name if one.match else one.text: one for one in found}.values())

    def wishes(self, text: str) -> list[Mapped]:
        """Those that are wanted or unwanted."""
        found = self.mapped(self.parse(text))
        return [one for one in found if one.sign is not Sign.INDIFFERENT]

    def answer(self, texts: str | Sequence[str]) -> Answer:
        """A row for each passion found or, for a text with none, one with a null `passion`."""
        rows: list[tuple[object, ...]] = []
        notices: list[Notice] = []
        for text in [texts] if isinstance(texts, str) else texts:
            every = self.mapped(self.parse(text))
            wishes = [one for one in every if one.sign is not Sign.INDIFFERENT]
            notices += words_left_out([one.text for one in every if one not in wishes])
            found = [(wish, wish.match) for wish in wishes if wish.match]
            rows += [(text, m.name, m.how, m.confidence, w.wanted, w.text, []) for w, m in found]
            if found:
                notices += self.unmatched(wishes)
            else:
                wanted = all(wish.wanted for wish in wishes)
                rows.append((text, None, "no match", 0.0, wanted, None, self.nearest(wishes, text)))
        columns = ["query", "passion", "how", "confidence", "wanted", "phrase", "nearest"]
        return Answer(pd.DataFrame(rows, columns=columns), notices)

    def normalize(self, texts: str | Sequence[str]) -> pd.DataFrame:
        """`answer` as a flat table, with `suggestions` for the nearest. Notices go to the log."""
        return flat(self.answer(texts).announced(log), TEXT_FIELDS)

    def nearest(self, wishes: Sequence[Mapped], text: str) -> list[str]:
        phrases = [wish.text for wish in wishes[:SUGGESTED_FOR]] or [sanitise(text)]
        found = (
            self.matcher.suggest(one, self._similarities.of(one).ranked or None) for one in phrases
        )
        return list(dict.fromkeys(chain.from_iterable(found)))

    def unmatched(self, wishes: Sequence[Mapped]) -> list[Notice]:
        """One notice of each run of words that names nothing."""
        template = "{text!r} was not understood, and is left out. Nearest: {nearest}."
        return [
            Caution("not_understood", template, text=wish.text, nearest=self.nearest([wish], ""))
            for wish in wishes
            if not wish.match
        ]

    def refusal(self, text: str, wishes: Sequence[Mapped], indifferent: list[str]) -> InputError:
        if indifferent and not wishes:
            template = "{!r} says only what doesn't matter. Name something that you want."
            return InputError(template, text)
        return InputError(
            "No passion was understood in {!r}. Try: {}.", text, self.nearest(wishes, text)
        )

    def _mapped(self, wishes: Sequence[Wish]) -> list[Mapped]:
        units = [(wish, unit) for wish in wishes for unit in wish.content]
        exact = [Mapped(u.text, wish.sign, self.matcher.literally(u.text)) for wish, u in units]
        return exact if all(one.match for one in exact) else self.mapper.map(wishes)

    @cached_property
    def mapper(self) -> Mapper:
        return Mapper(self._dictionary, self._similarities)

    @cached_property
    def _similarities(self) -> Similarities:
        return Similarities(travel_lexicon(), self._links, self.encoder)

    @cached_property
    def _dictionary(self) -> PassionDictionary:
        return PassionDictionary(self.matcher, travel_lexicon(), self._links)

    @cached_property
    def _links(self) -> Links:
        return Links(travel_lexicon(), self.matcher)

    def encoder(self) -> "Encoder | None":
        from opinion.embeddings import encoders

        return encoders.english() if self._semantic else encoders.english_if_present()


def _flipped_if_free_of(mapped: Mapped) -> Mapped:
    """To want no gluten is to want Gluten Free Options."""
    is_free = mapped.match and f"{mapped.text} free" in sanitise(mapped.match.name)
    return replace(mapped, sign=mapped.sign.times(Sign.UNWANTED)) if is_free else mapped
