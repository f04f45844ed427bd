"""The codebook as a table that can be edited, loaded again, or carried to another model."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from corpora.layouts.codebook import SEPARATOR, one_line
from opinion.answers.answer import Answer
from opinion.answers.themes.checking import Check
from opinion.answers.themes.question import Quote, quoted
from opinion.answers.themes.totals import POINTER, Totals
from opinion.evidence.evidence import Evidence
from opinion.storage.tables import JUDGED, read_table
from opinion.text.names import sanitise
from opinion.themes.members import ThemeStore
from opinion.themes.theme import Definition, Theme

EXAMPLES = 5  # quotes for each entry; they are what finds it in another model
SEARCHED = 2_000  # of a theme's best members, for a quote that an earlier export had
QUOTE_WORDS = 4  # a shorter example may be the user's own, though a review has it too


@dataclass(frozen=True, eq=False)
class Codebook:
    themes: ThemeStore
    evidence: Evidence
    totals: Totals
    check: Check

    def answer(self) -> Answer:
        """The user's entries in their own order, and then the discovered ones."""
        listed = self.themes.listed
        entries = sorted(listed.entries.items(), key=lambda one: one[1].definition is None)
        rows = pd.DataFrame(
            [self._row(number, entry) for number, entry in entries],
            pd.Index([number for number, _ in entries], int),
            ["name", "description", "examples", "parent", "side", "theme_id"],
            "str",
        ).assign(reviews=self.counts)
        figures = self.check.figures(listed, self.counts, self.themes.reviews.size)
        return Answer(rows.join(figures).reset_index(drop=True), self.check.notices)

    @cached_property
    def counts(self) -> pd.Series:
        """Each entry's reviews, by number."""
        listed = self.themes.listed
        counts = self.totals.themes.groupby("theme")["reviews"].sum()
        counts = counts.reindex(pd.Index(list(listed.entries), int), fill_value=0)
        if listed.own_aspects:
            products = pd.Index(self.themes.reviews.placement["product"])
            mentions = self.evidence.by_product(products).groupby("topic")["mentions"].sum()
            for topic, name in enumerate(self.evidence.aspects.members):
                if name in listed.own_aspects:
                    counts[listed.own_aspects[name]] = mentions.get(topic, 0)
        return counts.astype(int)

    @cached_property
    def quotes(self) -> dict[int, list[Quote]]:
        """A discovered theme's best passages, and the labelled ones of a described entry.

        None is from the check, since examples can teach.
        """
        listed, labels, best = self.themes.listed, self.check.labels, self.totals.quotes
        discovered = [number for number, one in listed.entries.items() if not one.definition]
        found = best.loc[best["of_any_month"] & best["theme"].isin(discovered), ["theme", *POINTER]]
        if len(labels.table):
            keys = self.themes.reviews.ranked["key"]
            if JUDGED in self.check.manifest.files:
                judged = read_table(self.check.read(JUDGED)).merge(keys.reset_index())
                judged = judged[judged["has"] & ~judged["number"].isin(found["theme"])]
                merit = 1.0 + judged["counted"]  # first those that the model found too
                own = judged.assign(theme=judged["number"], mixed=False, merit=merit)
                found = pd.concat([found, own[found.columns]])
            found = found[~keys.loc[found["review"]].isin(labels.drawn["key"]).to_numpy()]
        found = found.assign(cell=found["theme"]).reset_index(drop=True)
        return quoted(found, self.evidence, EXAMPLES)

    def is_quote(self, entry: Theme, example: str) -> bool:
        """Whether an example is a quote that this export has, or that an earlier one could have."""
        listed, plain = self.themes.listed, sanitise(example)
        number = listed.root(listed.position(entry.id))
        if plain in (sanitise(one.text) for one in self.quotes[number]):
            return True
        if len(plain.split()) < QUOTE_WORDS:
            return False
        members = self.themes.members
        best = members[members["theme"] == number].nlargest(SEARCHED, "merit")
        texts = self.themes.reviews.texts(best["review"])["text"]
        return any(plain in sanitise(text) for text in texts)

    def _row(self, number: int, entry: Theme) -> tuple[str, ...]:
        own = entry.definition or Definition()
        quotes = (one_line(one.text.replace(SEPARATOR, " ")) for one in self.quotes[number])
        examples = f" {SEPARATOR} ".join(own.examples or quotes)
        return entry.name, own.description, examples, entry.aspect or "", entry.side, entry.id
