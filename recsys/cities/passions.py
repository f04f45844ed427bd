"""Free text to the passions that a table holds."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from typing import Self

import pandas as pd

from corpora.reading.folders import SAMPLES
from corpora.reading.sources import Reading
from corpora.reading.tables import Source
from corpora.schemas.cities import read_aliases, read_counts, read_passions, travel_aliases
from opinion.meaning.matcher import Matcher
from opinion.meaning.wishes import Wish, read_wishes
from opinion.text.names import sanitise

SAMPLE = SAMPLES / "cities.csv"

log = logging.getLogger(__name__)


class Passions:
    """Safe to share between threads."""

    def __init__(
        self, names: Iterable[str], aliases: Mapping[str, str] | None = None, semantic: bool = False
    ) -> None:
        built_in = dict(travel_aliases().to_numpy())
        self.matcher = Matcher(names, built_in | dict(aliases or {}), semantic)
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
        return cls(names, alias_map(aliases, reading), semantic)

    @property
    def names(self) -> list[str]:
        return sorted(self.matcher.names.values())

    def wishes(self, text: str) -> list[Wish]:
        """Each passion once, as it was last spoken of, and each phrase that wasn't understood."""
        found = read_wishes(text, self.matcher)
        return list({wish.match.name if wish.match else wish.text: wish for wish in found}.values())

    def normalize(self, texts: str | Sequence[str]) -> pd.DataFrame:
        """A row for each passion found or, for a text with none, one with a null `passion`."""
        rows: list[tuple[object, ...]] = []
        for text in [texts] if isinstance(texts, str) else texts:
            wishes = self.wishes(text)
            found = [(wish, wish.match) for wish in wishes if wish.match]
            rows += [(text, m.name, m.how, m.confidence, w.wanted, w.text, None) for w, m in found]
            if found:
                self.name_the_unmatched(wishes)
            else:
                wanted = all(wish.wanted for wish in wishes)
                rows.append(
                    (text, None, "no match", 0.0, wanted, None, self.suggestions(wishes, text))
                )
        columns = ["query", "passion", "how", "confidence", "wanted", "phrase", "suggestions"]
        return pd.DataFrame(rows, columns=columns)

    def suggestions(self, wishes: Sequence[Wish], text: str) -> str:
        phrases = [wish.text for wish in wishes[:3]] or [sanitise(text)]
        return ", ".join(
            dict.fromkeys(n for phrase in phrases for n in self.matcher.suggest(phrase))
        )

    def name_the_unmatched(self, wishes: Sequence[Wish]) -> None:
        for wish in (wish for wish in wishes if not wish.match):
            nearest = self.suggestions([wish], "")
            log.warning("%r was not understood, and is left out. Nearest: %s.", wish.text, nearest)


def alias_map(aliases: Source | None, reading: Reading) -> dict[str, str]:
    return {} if aliases is None else dict(read_aliases(aliases, reading).to_numpy())
