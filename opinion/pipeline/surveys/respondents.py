"""What a run adds to a survey's measure: its kind, and the respondents who wrote nothing."""

from collections.abc import Sequence

import pandas as pd

from corpora import reexports
from corpora.cells.ratings import in_stars
from corpora.messages import Caution, Notice, Notify
from corpora.schemas.review_findings import Findings
from corpora.schemas.surveys.measures import STARS
from opinion.model import Model
from opinion.pipeline.intake import sharding, staging
from opinion.pipeline.intake.staging import Staged
from opinion.storage.draft import Draft
from opinion.storage.keys import NO_KEY
from opinion.storage.silent import COLUMNS, no_silent, read_silent
from opinion.storage.tables import SILENT, to_parquet

_BY_ID = ["product", "id_key"]


def measure_of(tables: Sequence[Findings], old: Model | None, notify: Notify) -> str:
    """The one that all the ratings share. NPS would mean nothing over a mix with other ratings."""
    found = {table.measure for table in tables if "stars" in table.columns.roles}
    if old is not None and old.stored_reviews.ranked["stars"].notna().any():
        found.add(old.manifest.measure)
    if len(found) > 1:
        template = "The ratings are of several kinds ({measures}), so all count as stars."
        notify(Caution("measures_mixed", template, measures=sorted(found)))
        return STARS
    if found:
        return found.pop()
    return STARS if old is None else old.manifest.measure


def with_staged(
    old: Model | None, staged: Sequence[Staged], said: pd.DataFrame, repeats: bool, notify: Notify
) -> pd.DataFrame | None:
    """The model's silent respondents with the run's, each once, or None if the run has none new.

    `said` has the `product` of each `table` and hash. `repeats` says that texts came again.
    """
    before = held = no_silent() if old is None else read_silent(old.contents.read, old.manifest)
    for number, file in enumerate(staged):
        if not file.silent:
            continue
        rows = pd.concat(map(staging.load, file.silent), ignore_index=True)
        rows["stars"] = in_stars(rows, file.findings.scale)
        own = said.loc[said["table"] == number, ["said", "product"]]
        rows = rows.dropna(subset="stars").merge(own).drop(columns=["said", "bare_rating"])
        held = _joined(held, rows.astype(COLUMNS), repeats)
    if held[list(COLUMNS)].equals(before[list(COLUMNS)]):
        return None
    template = "Respondents with a score and no text, who count in the measure: {added:,} added."
    notify(Notice("silent", template, added=len(held) - len(before)))
    return held


def stored(draft: Draft, silent: pd.DataFrame | None) -> Draft:
    """Without those who have since written something under the same id."""
    if silent is None and SILENT not in draft.manifest.files:
        return draft
    rows = read_silent(draft.read, draft.manifest) if silent is None else silent
    written = pd.MultiIndex.from_frame(draft.reviews.scores(_BY_ID))
    spoke = (rows["id_key"] != NO_KEY) & pd.MultiIndex.from_frame(rows[_BY_ID]).isin(written)
    return draft.with_contents({SILENT: to_parquet(rows[~spoke])})


def _joined(held: pd.DataFrame, new: pd.DataFrame, repeats: bool) -> pd.DataFrame:
    """An id is the respondent, and its last score counts. Other rows go by score and time."""
    fresh = new
    # Two rows with different ids are two people, so one of a pair must lack its id.
    for old in (held[held["id_key"] == NO_KEY], held[held["id_key"] != NO_KEY]):
        open_to = (fresh["id_key"] == NO_KEY) | (old["id_key"] == NO_KEY).all()
        fresh = fresh.drop(_repeated(old, fresh[open_to], repeats))
    rows = sharding.joined([held, fresh])
    named = rows["id_key"] != NO_KEY
    rows["stars"] = rows["stars"].mask(named, rows.groupby(_BY_ID)["stars"].transform("last"))
    return rows[~(named & rows.duplicated(_BY_ID))].reset_index(drop=True)


def _repeated(old: pd.DataFrame, new: pd.DataFrame, repeats: bool) -> pd.Index:
    """The new rows that repeat old ones. Undated scores all look alike, so `repeats` decides."""
    before, after = _contents(old), _contents(new)
    timed = after["time"].notna()
    exact = reexports.one_to_one(before.dropna(), after[timed], ["content", "time"])
    pairs = max(exact, reexports.same_rows(before, after), key=len)
    found = pd.Index(pairs["new"])
    if repeats:
        before, after = before.drop(pairs["old"]), after.drop(found)
        free = after[after["time"].isna() | before["time"].isna().all()]
        found = found.append(pd.Index(reexports.one_to_one(before, free, ["content"])["new"]))
    return found


def _contents(rows: pd.DataFrame) -> pd.DataFrame:
    content = pd.util.hash_pandas_object(rows[["product", "stars"]], index=False)
    return pd.DataFrame({"content": content, "time": rows["date"]})
