"""Taking stored reviews out: their parts are written again without them."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from corpora.cells.values import whole
from corpora.errors import InputError
from corpora.messages import Parameter
from opinion.arrays import Array
from opinion.evidence.aspects import AllAspects
from opinion.evidence.indexing import Index, IndexTotals
from opinion.model import Model
from opinion.pipeline import scoring_pass
from opinion.pipeline.executors import Workers
from opinion.pipeline.indexing import Indexed
from opinion.storage import keys, model_folder, review_store
from opinion.storage.draft import Draft
from opinion.storage.review_store import SCORES, TEXTS
from opinion.storage.tables import ASPECTS, MEMBERS, NUMBERS_PER_PART, THEMES, part_name, read_table
from opinion.storage.tombstones import read_tombstones, tombstones_file, tombstones_of
from opinion.storage.word_index import WordIndex, file_with
from opinion.themes.members import part_files
from opinion.themes.theme import ThemeList

OPENING = 40  # characters of a review, for the user to know it by


def find(model: Model, ids: Sequence[str], product: str | None) -> pd.Index:
    """The numbers of the reviews with these ids. One that was removed before is no mistake."""
    wanted = as_stored(pd.Series(ids, dtype="str").str.strip())
    found = with_ids(model, pd.concat([wanted, wanted.str.replace(r"#\d+$", "", regex=True)]))
    if product is not None:
        found = found[found["product"] == model.catalogue.number(product)]
    # Files of one name give their lines the same ids. "a.csv:2#2" is the second of those.
    occurrence = found.groupby("review_id").cumcount() + 1
    numbered = found["review_id"] + "#" + occurrence.astype("str")
    found["review_id"] = numbered.where(
        numbered.isin(wanted) & ~found["own_id"], found["review_id"]
    )
    found = found[found["review_id"].isin(wanted)]

    tombstones = read_tombstones(model.contents.read, model.manifest)
    gone = np.isin(keys.fingerprints(wanted), tombstones["name_key"])
    gone |= np.isin(keys.fingerprints(wanted), model.check.labels.table["name_key"])
    if (missing := ~wanted.isin(found["review_id"]) & ~gone).any():
        raise InputError(
            "There is no review {!r}. Nothing was removed.", ids[missing.argmax()][:80]
        )
    for review_id, same in found[found["review_id"].duplicated(keep=False)].groupby("review_id"):
        if same["product"].nunique() > 1:
            template = "Several products have a review {!r}. Name one with {}."
            raise InputError(template, review_id, Parameter("product"))
        if not same["own_id"].all():
            openings = model.stored_reviews.texts(same.index)["text"].str[:OPENING]
            choices = [f"{numbered[number]} ({text!r})" for number, text in openings.items()]
            raise InputError(
                "Several reviews are called {!r}. Give one of: {}.", review_id, choices
            )
    if len(found) == model.stored_reviews.size:
        raise InputError("That would leave no reviews. Delete the model's folder instead.")
    return found.index


def remembering(draft: Draft, old: Model, reviews: pd.Index) -> Draft:
    """With the hashes of these reviews, so that no export brings them back."""
    gone = old.stored_reviews.scores(keys.IDENTITY, lambda part: part.index.isin(reviews))
    tombstones = tombstones_of(gone, old.products.index, replaced=False)
    names = as_stored(old.stored_reviews.texts(gone.index)["review_id"])
    tombstones["name_key"] = keys.fingerprints(names)
    earlier = read_tombstones(draft.read, draft.manifest)
    return draft.with_contents(tombstones_file(earlier, tombstones))


def without(draft: Draft, reviews: pd.Index, pool: Workers) -> Draft:
    """Later reviews of a part move up, so the numbers of reviews change."""
    if reviews.empty:
        return draft
    part_of, row = np.divmod(reviews.to_numpy(), NUMBERS_PER_PART)
    jobs = []
    for part in np.unique(part_of).tolist():
        files = [part_name(kind, part) for kind in (SCORES, TEXTS, ASPECTS, MEMBERS)]
        files.append(file_with(part, draft.manifest.files))
        jobs.append((row[part_of == part], draft.only(THEMES, *files), part))
    # The count of trained reviews also says where those of updates begin.
    sizes = draft.reviews.placement.groupby("part")["reviews"].sum()
    position = (sizes.cumsum() - sizes).loc[part_of].to_numpy() + row
    trained = dict(draft.manifest.trained)
    trained["reviews"] -= int((position < trained["reviews"]).sum())
    changes = pool.run("Removing", _without, jobs)
    draft, _ = scoring_pass.with_parts(draft, changes, [IndexTotals.stored(draft.read)])
    return draft.noting(trained=trained)


def with_ids(model: Model, ids: pd.Series) -> pd.DataFrame:
    """The stored reviews that have any of these ids, by number."""
    parts = []
    for part in range(model.manifest.parts):
        own = read_table(model.contents.read(part_name(TEXTS, part)), ["review_id"])["review_id"]
        table = model.stored_reviews.part(part, ["product", "own_id"])
        table["review_id"] = as_stored(own).array
        parts.append(table[table["review_id"].isin(ids)])
    return pd.concat(parts)


def as_stored(ids: pd.Series) -> pd.Series:
    return keys.private_ids(whole(ids))


def _without(rows: Array, own: Draft, part: int) -> Indexed:
    """A worker's task: write a part again without some rows, and give the change in its totals."""

    def read(kind: str) -> pd.DataFrame:
        return read_table(own.read(part_name(kind, part)))

    def indexed(stays: Array) -> Index:
        numbered = reviews[stays].set_axis(review_store.review_numbers(part, int(stays.sum())))
        return Index(numbered, *(_moved_up(table, stays) for table in tables))

    reviews = read(SCORES)
    mentions = WordIndex(own.read, own.manifest.files, [part]).whole().to_pandas()
    tables = mentions.astype({"word": "category"}), read(ASPECTS), read(MEMBERS)
    stays = ~reviews.index.isin(rows)
    before, after = indexed(np.ones_like(stays)), indexed(stays)
    contents = review_store.scores_file(part, after.reviews)
    contents |= review_store.texts_file(part, read(TEXTS)[stays])
    contents |= part_files(after, part, ThemeList.stored(own.read), AllAspects(own.languages))
    change = IndexTotals.merged([after.totals, before.totals.negated()])
    return Indexed(model_folder.write(own.folder, contents), Counter(), change)


def _moved_up(table: pd.DataFrame, stays: Array) -> pd.DataFrame:
    """The entries of the rows that stay, with those rows' new positions."""
    table = table[stays[table["row"]]]
    return table.assign(row=(stays.cumsum() - 1)[table["row"]].astype(table["row"].dtype))
