"""Training into a folder that holds a model: what would be lost, and whether that is allowed."""

import pandas as pd

from corpora.errors import InputError
from corpora.limits import MOST_LOST
from corpora.messages import Caution, Command, Notify, Parameter
from corpora.reading.locations import StrPath
from opinion.model import Model
from opinion.pipeline.intake.intake import Intake
from opinion.storage.keys import NO_KEY
from opinion.storage.model_folder import REVIEW_MODEL, kind_of

MOST_EDITED = 0.5  # of them; if more have other texts, these are other reviews under the same ids
MOST_SOUGHT = 100_000  # reviews; of more, a sample by text gives the share that is lost

# Each key of a held review, with the key of a row that may equal it.
_SAME = (("text_key", "text_key"), ("body_key", "body_key"), ("body_key", "former_key"))


def previous_model(folder: StrPath, notify: Notify) -> Model | None:
    """A damaged one counts as none, since training again is the way to mend it."""
    if kind_of(folder) != REVIEW_MODEL.name:
        return None
    try:
        model = Model(folder)
        for name in model.manifest.files:
            model.store.read(name)
    except InputError:
        template = (
            "The model in {} is damaged, so its removals, codebook and labels cannot be kept."
        )
        notify(Caution("previous_damaged", template, folder))
        return None
    return model


def sought(model: Model) -> pd.DataFrame:
    """The keys of the reviews that are looked for in the new exports, whatever their product."""
    stored = model.stored_reviews
    step = stored.size // MOST_SOUGHT + 1
    return stored.scores(["text_key", "body_key"], lambda part: part["body_key"] % step == 0)


def with_texts_of(rows: pd.DataFrame, wanted: pd.DataFrame | None) -> pd.DataFrame:
    """The keys of those rows that have a wanted review's text."""
    keys = rows[[new for _, new in _SAME]]
    if wanted is None:
        return keys[:0]
    return keys[pd.concat([keys[new].isin(wanted[old]) for old, new in _SAME], axis=1).any(axis=1)]


def starts_afresh(
    model: Model, wanted: pd.DataFrame, intake: Intake, replace: bool, notify: Notify
) -> bool:
    """Whether much of what the model holds would be lost, which is an error without `replace`."""
    found = pd.concat(intake.found)
    kept = pd.Series(wanted.index.isin(intake.replaced), wanted.index)
    if kept.mean() > MOST_EDITED:
        kept[:] = False
    for old, new in _SAME:  # a text that is held three times is wanted three times
        brought = found[new][found[new] != NO_KEY].value_counts()
        kept |= wanted.groupby(old).cumcount() < wanted[old].map(brought).fillna(0)
    held = model.stored_reviews.size
    lost = round(held * (~kept).mean()) if len(kept) else 0
    if lost > MOST_LOST * held and not replace:
        raise InputError(
            "The model in {} holds {:,} reviews, and this input lacks {:,} of them, so the model "
            "was left alone. To add to it, use {}. To start afresh, add {}.",
            model.store.folder,
            held,
            lost,
            Command("update"),
            Parameter("replace", True),
        )
    if lost:
        template = "Reviews that the model held and this input lacks, now gone: {reviews:,}."
        notify(Caution("reviews_lost", template, reviews=lost))
    return lost > MOST_LOST * held
