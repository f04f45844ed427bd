"""Marking a review right or wrong, and labelling one review after another."""

from functools import partial
from typing import Annotated, Any, Literal

import pandas as pd
from fastapi import Body, Request, Response
from pydantic import Field as Limits

from corpora.errors import InputError
from corpora.messages import Message
from opinion.model import Model
from opinion.pipeline.teaching import choosing, labelling
from opinion.pipeline.teaching.marking import mark
from opinion.pipeline.training import upgrade
from opinion.text.pieces.cleaning import readable
from opinion.themes.teaching.labels import PERSON, answers_of
from opinion.web import templating
from opinion.web.editing.controls import entries_of, last_step
from opinion.web.editing.replies import Done, Field, TheEditor, TheWriter, done, new_router, page

SIDES = ("complaint", "praise")
# Reviews that the page is given at once. Each round of teaching is chosen by what the last taught.
BATCH = {"check": 100, "teach": 20}

Key = Annotated[int, Limits(ge=0, lt=2**64)]
Purpose = Literal["check", "teach"]

router = new_router()


@router.post("/edit/mark")
def correct(
    writer: TheWriter,
    review: Annotated[Key, Body()],
    theme: Field,
    answer: Annotated[Literal["right", "wrong", "unmarked"], Body()],
) -> Done:
    has = {"right": True, "wrong": False}.get(answer)
    deed = "Took back a mark" if has is None else f"Marked a review {answer}"
    words = f"{deed} for “{writer.theme(theme).name}”"
    _, notices = writer.change(words, partial(mark, marks={review: {theme: has}}, use="correct"))
    return done([Message("{}.", words), *notices])


@router.get("/edit/label")
def labelling_page(
    request: Request, editor: TheEditor, scope: str = SIDES[0], purpose: Purpose = "check"
) -> Response:
    """The `scope` is a theme's id, or a side for all of its themes."""
    model = editor.shelf.site().model
    try:
        numbers = _theme_numbers(model, scope)
    except InputError as error:
        return page(request, "pages/refusal.html", 400, refusal=error.message)
    ids = {model.theme_store.listed.all[number].id for number in numbers}
    asked = [one for one in entries_of(model) if one.id in ids]
    return page(
        request,
        "editing/label.html",
        scope=scope,
        purpose=purpose,
        asked=asked,
        **_figures(model, numbers),
    )


@router.post("/edit/next")
def next_reviews(
    writer: TheWriter, scope: Field, purpose: Annotated[Purpose, Body()]
) -> list[dict[str, Any]]:
    """A check suggests nothing, for whoever saw the model's answer would agree too often."""
    model = Model(writer.folder)
    if model.contents.outdated:
        model, _ = writer.change("Upgraded the model's format", upgrade)
    listed = model.theme_store.listed
    numbers = _theme_numbers(model, scope)
    count = BATCH[purpose]
    if purpose == "teach":
        found = labelling.to_ask(model, numbers, count)
    else:
        drawn = choosing.next_to_check(model, model.check.labels, listed, count, PERSON, numbers)
        found = pd.Series([()] * len(drawn), drawn, object)
    stored = model.stored_reviews
    reviews = stored.ranked.loc[found.index]
    products = model.catalogue.numbered.loc[reviews["product"]]
    rows = {
        "key": map(str, reviews["key"]),  # JavaScript's numbers are too short for it
        "text": stored.texts(found.index)["text"].map(readable),
        "product": products["title"].mask(products["title"] == "", products["product_id"]),
        "themes": ([listed.all[number].id for number in has] for has in found),
    }
    return [dict(zip(rows, row, strict=True)) for row in zip(*rows.values(), strict=True)]


@router.post("/edit/labels")
def save_labels(
    writer: TheWriter,
    purpose: Annotated[Purpose, Body()],
    scope: Field,
    labels: Annotated[dict[Key, dict[str, bool]], Body(min_length=1)],
) -> dict[str, Any]:
    words = "Labelled 1 review" if len(labels) == 1 else f"Labelled {len(labels):,} reviews"
    new, _ = writer.change(words, partial(mark, marks=labels, use=purpose))
    figures = templating.render("editing/figures.html", **_figures(new, _theme_numbers(new, scope)))
    return {"figures": figures, "step": last_step(new)}


def _theme_numbers(model: Model, scope: str) -> list[int]:
    model.evidence.require_clauses()
    listed = model.theme_store.listed
    if scope in SIDES:
        numbers = [at for at, one in listed.entries.items() if one.side == scope]
    else:
        numbers = [at for at in listed.meant(scope)[:1] if at in listed.entries]
    if not numbers:
        raise InputError("There is no such theme to label. Add one on the page “Themes”.")
    return numbers


def _figures(model: Model, numbers: list[int]) -> dict[str, Any]:
    listed, check = model.theme_store.listed, model.check
    counts = model.entries.counts[numbers].sort_values(ascending=False, kind="stable")
    rows = listed.shown[["name"]].join(counts.rename("reviews"), how="right")
    rows = rows.join(check.figures(listed, counts, model.stored_reviews.size))
    lessons = answers_of(check.labels.lessons, listed).covers[:, numbers]
    return {
        "tally": check.tally(listed, numbers),
        "taught": int(lessons.any(axis=1).sum()),
        "measured": templating.records(rows),
        "is_stale": bool(check.staleness),
    }
