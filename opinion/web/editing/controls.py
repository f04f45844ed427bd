"""What a page needs to show its controls. Templates have it as `editing`."""

from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

import pandas as pd

from corpora.errors import InputError
from opinion.model import Model
from opinion.storage import history
from opinion.text.pieces.cleaning import readable
from opinion.themes.teaching.labels import PERSON, answers_of
from opinion.themes.theme import Theme, ThemeList
from opinion.web.editing.editor import Editor
from opinion.web.editing.shelf import id_of


class MenuEntry(NamedTuple):
    """A theme, in a menu."""

    id: str
    name: str  # with its categories or its language, if another has that name too
    side: str
    reviews: int


class Marked(NamedTuple):
    """A listed review."""

    key: str
    confirmed: set[str]  # the ids of the themes that a person says it has


class Controls:
    """For one request."""

    def __init__(self, editor: Editor) -> None:
        self.folder = editor.shelf.folder
        self.model_id = id_of(self.folder)
        self.is_training = editor.is_training
        self._shelf = editor.shelf

    @cached_property
    def model(self) -> Model:
        return self._shelf.site().model

    @property
    def listed(self) -> ThemeList:
        return self.model.theme_store.listed

    @property
    def last_step(self) -> dict[str, str] | None:
        return last_step(self.model)

    @cached_property
    def themes(self) -> list[MenuEntry]:
        return entries_of(self.model)

    @property
    def topics(self) -> list[str]:
        return sorted(self.model.evidence.aspects.members, key=str.casefold)

    def hidden(self, side: str) -> list[Theme]:
        return [one for one in self.listed.all if one.hidden and one.side == side]

    def merged_into(self, theme_id: str) -> list[Theme]:
        listed = self.listed
        return [
            one
            for at, one in enumerate(listed.all)
            if one.merged_into and listed.root(at) == listed.position(theme_id)
        ]

    def merges_with(self, theme_id: str) -> list[MenuEntry]:
        """The themes that this one could be merged into."""
        listed = self.listed
        found = []
        for other in self.themes:
            with suppress(InputError):  # of the other side, or for unlike categories
                listed.merged(listed.position(theme_id), listed.position(other.id))
                found.append(other)
        return found

    def marked(self, review: dict[str, Any]) -> Marked | None:
        """Two files of one name give their lines the same ids, so the rest must agree too."""
        stored = self.model.stored_reviews
        found = stored.ranked[(stored.ids == review["review_id"]).to_numpy()]
        found = found[self.model.products.index[found["product"]] == review["product_id"]]
        if len(found) > 1:
            same = stored.texts(found.index)["text"].map(readable) == review["text"]
            date = review["date"]
            dated = found["date"].isna() if date is None else found["date"] == date
            found = found[same & dated]
        if found.empty:  # the model has changed since the list was made
            return None
        key = found["key"].iloc[0]
        has = answers_of(self._personal[self._personal["key"] == key], self.listed).has
        confirmed = {self.listed.all[number].id for number in has.nonzero()[1].tolist()}
        return Marked(str(key), confirmed)

    @cached_property
    def _personal(self) -> pd.DataFrame:
        labels = self.model.check.labels.winning
        return labels[labels["by"] == PERSON]


def last_step(model: Model) -> dict[str, str] | None:
    """The change that can be undone next."""
    steps = history.steps_of(model.store.manifest)
    return {"id": steps[0]["id"], "change": steps[0]["change"]} if steps else None


def entries_of(model: Model) -> list[MenuEntry]:
    """Complaints first, and each side by name."""
    shown = model.theme_store.listed.shown
    folded = shown.assign(name=shown["name"].str.casefold())
    repeated = folded.duplicated(["name", "side"], keep=False)
    qualified = shown["name"] + " (" + shown["scope"].fillna(shown["theme_id"]) + ")"
    names = shown["name"].mask(repeated, qualified)
    counts = model.entries.counts[shown.index].tolist()
    entries = map(MenuEntry, shown["theme_id"], names, shown["side"], counts)
    return sorted(entries, key=lambda one: (one.side, one.name.casefold()))
