"""Free text to the passions that a table holds."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from typing import Self

import pandas as pd

from corpora.layouts.cities import read_aliases, read_counts, read_passions, travel_aliases
from corpora.messages import Caution, Notice
from corpora.reading.folders import SAMPLES
from corpora.reading.sources import Reading
from corpora.reading.tables import Source
from opinion.answers.answer import Answer
from opinion.answers.text_fields import flat
from opinion.meaning.wishes.matcher import Matcher
from opinion.meaning.wishes.reading import Wish, read_wishes
from opinion.text.names import sanitise
from recsys.reasons import TEXT_FIELDS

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
        places: Iterable[str] = (),
    ) -> None:
        built_in = dict(travel_aliases().to_numpy())
        self.matcher = Matcher(names, built_in | dict(aliases or {}), semantic, places)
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
        return cls(
            names,
            {} if aliases is None else dict(read_aliases(aliases, reading).to_numpy()),
            semantic,
        )

    @property
    def names(self) -> list[str]:
        return sorted(self.matcher.names.values())

    def wishes(self, text: str) -> list[Wish]:
        """Each passion once, as it was last spoken of, and each phrase that wasn't understood."""
        found = read_wishes(text, self.matcher)
        return list({wish.match.name if wish.match else wish.text: wish for wish in found}.values())

    def answer(self, texts: str | Sequence[str]) -> Answer:
        """A row for each passion found or, for a text with none, one with a null `passion`."""
        rows: list[tuple[object, ...]] = []
        notices: list[Notice] = []
        for text in [texts] if isinstance(texts, str) else texts:
            wishes = self.wishes(text)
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

    def nearest(self, wishes: Sequence[Wish], text: str) -> list[str]:
        phrases = [wish.text for wish in wishes[:SUGGESTED_FOR]] or [sanitise(text)]
        return list(dict.fromkeys(n for phrase in phrases for n in self.matcher.suggest(phrase)))

    def unmatched(self, wishes: Sequence[Wish]) -> list[Notice]:
        """One notice of each run of words that names nothing."""
        template = "{text!r} was not understood, and is left out. Nearest: {nearest}."
        return [
            Caution("not_understood", template, text=wish.text, nearest=self.nearest([wish], ""))
            for wish in wishes
            if not wish.match
        ]
