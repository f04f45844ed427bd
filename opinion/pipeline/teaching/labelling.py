"""`ask`, `check` and `teach`: reviews go out to be labelled, and their labels come back."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from corpora.errors import InputError
from corpora.layouts.codebook import NONE, SEPARATOR, read_labels
from corpora.limits import ASKED_REVIEWS
from corpora.messages import Caution, Command, Notice, Notify, Parameter
from corpora.reading.locations import StrPath
from corpora.reading.sources import Reading
from corpora.reading.tables import Source
from opinion.model import Model
from opinion.pipeline.executors import Progress, no_progress
from opinion.pipeline.removal import as_stored
from opinion.pipeline.summing_pass import with_sums
from opinion.pipeline.teaching import choosing, intent_labels, label_table, reporting
from opinion.pipeline.themes import relearning
from opinion.pipeline.themes.relearning import Change
from opinion.pipeline.training import revising, to_log, upgrade
from opinion.storage.draft import Draft
from opinion.storage.keys import fingerprints
from opinion.text.pieces.cleaning import readable
from opinion.themes.teaching.labels import PERSON, Labels
from opinion.themes.theme import ThemeList


def ask(count: int, model: StrPath, *, notify: Notify = to_log) -> pd.DataFrame:
    """The unlabelled reviews that would teach most, each with the entries that it has now."""
    _require_few("ask", count)
    opened = Model(model)
    opened.evidence.require_clauses()
    if opened.contents.outdated:
        opened = upgrade(model, notify=notify)
    found = to_ask(opened, label_table.usual_scope(opened.theme_store.listed), count)
    if found.empty:
        raise InputError("Every review that the model can learn from has a label already.")
    names = choosing.label_names(opened.theme_store.listed)
    suggested = [f" {SEPARATOR} ".join(names[at] for at in own) or NONE for own in found]
    notify(_how_to_answer("asked", len(found)))
    return _sheet(opened, found.index, suggested)


def to_ask(model: Model, scope: list[int], count: int) -> pd.Series:
    """As `instructive` gives them, of the reviews that are neither labelled nor drawn."""
    labels = model.check.labels
    taken = pd.concat([labels.teaching["key"], labels.drawn["key"]])
    return choosing.instructive(model, choosing.topics_of(model), scope, taken, count)


def check(count: int, model: StrPath, *, notify: Notify = to_log) -> pd.DataFrame:
    """A random sample to label. The model notes it, so that its labels judge and never teach.

    It suggests nothing, for whoever saw the model's answer would agree with it too often.
    """
    _require_few("check", count)
    with revising(model, None, no_progress, notify) as (old, draft, _):
        labels, listed = old.check.labels, ThemeList.stored(draft.read)
        reviews = choosing.next_to_check(old, labels, listed, count, PERSON)
        if reviews.empty:
            raise InputError("Every review has a person's label already, so the counts are exact.")
        labels = labels.with_rows(label_table.blank_rows(old, reviews).assign(check=True))
        draft.with_contents(labels.files()).commit()
    notify(_how_to_answer("drawn", len(reviews)))
    return _sheet(old, reviews, [""] * len(reviews))


def teach(
    labels: Source,
    model: StrPath,
    *,
    llm_model: str | None = None,
    cluster: str | None = None,
    reading: Reading = Reading(),
    progress: Progress = no_progress,
    notify: Notify = to_log,
) -> Model:
    """Learn from a table's `review_id` and `themes`. Reviews that `check` drew judge instead.

    The labels count as a person's, unless `llm_model` names the language model that gave them.
    """
    by = PERSON if llm_model is None else label_table.author(llm_model)
    table = read_labels(labels, reading)
    with revising(model, cluster, progress, notify) as (old, draft, pool):
        listed, held = ThemeList.stored(draft.read), old.check.labels
        given = label_table.resolved(table, old, listed, notify)
        rows = label_table.label_rows(old, listed, given, by)
        rows["check"] = rows["key"].isin(held.drawn["key"])
        rows = intent_labels.with_earlier(rows, held)
        not_intents = [at for at in given.scope if at < len(listed.all)]
        draft = with_scope(draft, not_intents)
        every = held.with_rows(rows)
        draft = relearning.recounted(draft, every, old.products, pool, Change.ENTRIES)
        with_sums(draft, old.products, pool).commit()
        new = Model(model)
    for notice in (*of_labels(rows, new.check.labels), *reporting.of_teaching(old, new)):
        notify(notice)
    return new


def require_no_new_labels(path: StrPath, model: Model) -> None:
    """Refuse to write over a file whose labels the model hasn't learned."""
    if not Path(path).is_file():
        return
    try:
        ids = read_labels(path, Reading())["review_id"]
    except InputError:  # it holds no labels
        return
    if not np.isin(fingerprints(as_stored(ids)), model.check.labels.answered["name_key"]).all():
        template = "{} has labels that the model lacks. First run {}, or give {} another name."
        command = Command("teach", (Parameter("reviews", path),))
        raise InputError(template, path, command, Parameter("out"))


def with_scope(draft: Draft, scope: list[int]) -> Draft:
    """A discovered theme that labels speak of joins the codebook, and so outlasts training."""
    listed = ThemeList.stored(draft.read)
    for number in scope:
        listed = listed.with_theme(number, replace(listed.all[number], in_codebook=True))
    return draft.with_contents(listed.files())


def of_labels(rows: pd.DataFrame, labels: Labels) -> Iterator[Notice]:
    checking = rows["key"][rows["check"]]
    yield Notice(
        "taught",
        "Labels read: {teaching:,} to learn from, {checking:,} for the check. In all: {labels:,}.",
        teaching=len(rows) - len(checking),
        checking=len(checking),
        labels=len(labels.winning),
    )
    if unused := int((~checking.isin(labels.sample["key"])).sum()):
        template = (
            "A check is random only from the top of its file down, so {labels:,} of its labels "
            "give no estimate until the rows above them have one too."
        )
        yield Caution("check_has_gaps", template, labels=unused)


def _require_few(name: str, count: int) -> None:
    if not 1 <= count <= ASKED_REVIEWS:
        raise InputError("{} is from 1 to {:,}, not {}.", Parameter(name), ASKED_REVIEWS, count)


def _how_to_answer(kind: str, reviews: int) -> Notice:
    template = (
        "Reviews to label: {reviews:,}. In `themes`, list all that each has out of the codebook, "
        "between {}, or write {} for none. Then give the table to {}."
    )
    return Notice(kind, template, SEPARATOR, NONE, Command("teach"), reviews=reviews)


def _sheet(model: Model, reviews: pd.Index, suggested: list[str]) -> pd.DataFrame:
    texts = model.stored_reviews.texts(reviews)[["review_id", "text"]].reset_index(drop=True)
    sheet = texts.assign(text=texts["text"].map(readable), suggested=suggested, themes="")
    return sheet.astype("str")
