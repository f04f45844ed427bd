"""From a table of labels as users write it to the rows that a model stores."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from corpora.errors import InputError, unknown
from corpora.layouts.codebook import NONE, one_line, parts_of
from corpora.messages import Caution, Notice, Notify, Parameter
from opinion.model import Model
from opinion.pipeline import removal
from opinion.pipeline.teaching.intent_labels import with_intents
from opinion.storage import keys
from opinion.storage.passed_over import read_passed_over
from opinion.storage.tombstones import read_tombstones
from opinion.text.names import sanitise
from opinion.themes.teaching.labels import PERSON, turns
from opinion.themes.theme import HIDDEN, NO_SIDE, ThemeList

ENOUGH_TO_TELL = 20  # labels; if none of so many names a side, nobody was looking for it
ID_CHARACTERS = 80  # of an id in a message, since a wrong column may hold whole reviews


@dataclass(frozen=True)
class Given:
    """Answers for some reviews."""

    themes: pd.Series  # by review number, the numbers of its entries
    scope: list[int]  # the entries that every one was judged for


def resolved(table: pd.DataFrame, model: Model, listed: ThemeList, notify: Notify) -> Given:
    """Any unknown name or id is an error. Several rows for one review add up."""
    answers = _answers(table, with_intents(listed))
    reviews = _reviews(table, model, notify)
    themes = pd.Series(answers, dtype=object)[reviews.index].groupby(reviews)
    contradicted = themes.transform(lambda own: own.map(bool).nunique() > 1).astype(bool)
    if contradicted.any():
        line = reviews.index[contradicted][0]
        template = "{}, line {}: review {!r} has both {} and a name. Nothing was taught."
        raise InputError(template, table.attrs["source"], line, table["review_id"][line], NONE)
    named = {number for own in answers.values() for number in own}
    suggested = {at for cell in table["suggested"].unique() for at in _suggested(cell, listed)}
    intents = {number for number in named if number >= len(listed.all)}
    # Whoever only marked intents has not looked for anything else.
    only_intents = intents and named == intents and not suggested
    scope = [] if only_intents else _scope(listed, named - intents, suggested, len(table), notify)
    scope += sorted(intents)
    return Given(themes.agg(lambda own: frozenset().union(*own)), scope)


def usual_scope(listed: ThemeList) -> list[int]:
    """The user's own entries or, until there are any, all that were discovered."""
    return [at for at, one in listed.entries.items() if one.in_codebook] or list(listed.entries)


def author(llm_model: str) -> str:
    if (name := one_line(llm_model)) in ("", PERSON):
        raise InputError("{} is the name of a language model.", Parameter("llm_model"))
    return name


def label_rows(model: Model, listed: ThemeList, given: Given, by: str) -> pd.DataFrame:
    """As `Labels` holds them, but for `check`."""
    listed = with_intents(listed)

    def ids(numbers: Iterable[int]) -> str:
        return " ".join(listed.all[at].id for at in sorted(numbers))

    rows = blank_rows(model, given.themes.index)
    return rows.assign(themes=given.themes.map(ids), scope=ids(given.scope), by=by)


def blank_rows(model: Model, reviews: pd.Index) -> pd.DataFrame:
    """For these review numbers, without answers."""
    stored = model.stored_reviews
    rows = stored.scores(["key", "body_key"]).loc[reviews]
    return rows.assign(
        name_key=keys.fingerprints(removal.as_stored(stored.texts(reviews)["review_id"])),
        turn=turns(rows["key"].to_numpy(), model.settings.seed),
        themes="",
        scope="",
        corrected="",
        by="",
        held=True,
    )


def _answers(table: pd.DataFrame, listed: ThemeList) -> dict[int, frozenset[int]]:
    """By line, the numbers of the entries that it names."""
    meant = cache(lambda cell: _meant(cell, listed))
    answers = {}
    for line, cell in table["themes"].items():
        try:
            answers[line] = meant(cell)
        except InputError as error:
            template = "{}, line {}: {} Nothing was taught."
            raise InputError(template, table.attrs["source"], line, error.message) from error
    return answers


def _meant(cell: str, listed: ThemeList) -> frozenset[int]:
    if cell == NONE:
        return frozenset()
    return frozenset(number for name in parts_of(cell) for number in _entries_called(name, listed))


def _entries_called(name: str, listed: ThemeList) -> Iterator[int]:
    """A name may hold a comma, so one that is unknown is tried as a list."""
    found = _called(name, listed)
    parts = re.split(r"\s*[,;]\s*", name.strip(",; "))
    if not found and all(_called(part, listed) for part in parts):
        yield from (number for part in parts for number in _entries_called(part, listed))
        return
    if not found:
        raise unknown("entry", name, (one.name for one in listed.entries.values()))
    if len(found) > 1:
        ids = [listed.all[at].id for at in found]
        raise InputError("Several entries are called {!r}. Give an id: {}.", name, ids)
    yield found[0]


def _called(name: str, listed: ThemeList) -> list[int]:
    """By its name, its id, or a name that it had. The user's own entries come first."""
    counted = {at: one for at, one in enumerate(listed.all) if listed.counted_as[at] != HIDDEN}
    for fold in (str, str.casefold, sanitise):
        if not (wanted := fold(name)):
            continue
        for field in ("name", "id", "found_name"):
            if same := [at for at, one in counted.items() if fold(getattr(one, field)) == wanted]:
                own = [at for at in same if listed.all[listed.root(at)].in_codebook]
                return sorted({listed.root(at) for at in own or same})
    return []


def _suggested(cell: str, listed: ThemeList) -> list[int]:
    """A suggestion may be of an entry that has gone since."""
    return [number for name in parts_of(cell) for number in _called(name, listed)]


def _scope(
    listed: ThemeList, named: set[int], suggested: Collection[int], labels: int, notify: Notify
) -> list[int]:
    """A list that was coded by the user's own entries says nothing of the discovered themes."""
    scope = {*usual_scope(listed), *named, *suggested}
    if labels >= ENOUGH_TO_TELL and named:
        sides = {listed.all[at].side for at in named} | {NO_SIDE}
        unseen = {
            at for at in scope if not listed.all[at].definition and listed.all[at].side not in sides
        }
        for side in sorted({listed.all[at].side for at in unseen}):
            template = "No label names a {side}, so the discovered {side} themes stay as they were."
            notify(Notice("side_unlabelled", template, side=side))
        scope -= unseen
    if not scope:
        raise InputError("This model has no themes to label. Give it a codebook first.")
    return sorted(scope)


def _reviews(table: pd.DataFrame, model: Model, notify: Notify) -> pd.Series:
    """By line, its review's number. Where ids repeat, the product or the text tells which."""
    source, ids = table.attrs["source"], removal.as_stored(table["review_id"])
    held = removal.with_ids(model, ids).reset_index()
    missing = ~ids.isin(held["review_id"])
    _pass_over(table["review_id"][missing], source, model, notify)

    pairs = table[["text", "product_id"]].assign(review_id=ids, line=table.index).merge(held)
    twins = pairs[pairs["line"].duplicated(keep=False)]
    texts = model.stored_reviews.texts(twins["review"])["text"].map(sanitise).to_numpy()
    products = model.products.index[twins["product"]]
    other_text = (twins["text"] != "") & (twins["text"].map(sanitise) != texts)
    other_product = (twins["product_id"] != "") & (twins["product_id"] != products)
    pairs = pairs.drop(twins.index[other_text | other_product])
    matches = pairs["line"].value_counts().reindex(ids.index[~missing])
    if len(unclear := matches.index[matches != 1]):
        line = unclear[0]
        template = "{}, line {}: several reviews are called {!r}. Add its product_id or its text."
        raise InputError(template, source, line, table["review_id"][line][:ID_CHARACTERS])
    return pairs.set_index("line")["review"]


def _pass_over(ids: pd.Series, source: str, model: Model, notify: Notify) -> None:
    """Ids of no stored review, by line. One that the model has never read is an error."""
    hashes = keys.fingerprints(removal.as_stored(ids))
    read, manifest = model.contents.read, model.manifest
    removed = np.isin(hashes, read_tombstones(read, manifest)["name_key"])
    dropped = np.isin(hashes, read_passed_over(read, manifest)) & ~removed
    if len(strange := ids[~removed & ~dropped]):
        template = "{}, line {}: the model has no review {!r}{}. Nothing was taught."
        more = f", nor those of {len(strange) - 1:,} more rows" if len(strange) > 1 else ""
        raise InputError(template, source, strange.index[0], strange.iloc[0][:ID_CHARACTERS], more)
    if removed.any():
        template = "Passed over, since their reviews were removed: {labels:,} labels."
        notify(Caution("labels_of_removed", template, labels=int(removed.sum())))
    if dropped.any():
        template = "Passed over, since training dropped their rows: {labels:,} labels."
        notify(Caution("labels_of_dropped", template, labels=int(dropped.sum())))
