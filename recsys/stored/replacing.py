"""What saving over a recommender would lose."""

from collections.abc import Sequence
from pathlib import Path

from corpora.errors import InputError
from corpora.layouts.layout import Layout
from corpora.layouts.table_sets import Tables
from corpora.limits import MOST_LOST
from corpora.messages import Caution, Command, Notice, Parameter
from corpora.reading.locations import StrPath
from opinion.storage.model_folder import ModelKind, Store, claims_of
from recsys.stored.addresses import without_addresses
from recsys.stored.storage import GIVEN, Saved


def check_losses(
    folder: StrPath,
    kind: ModelKind,
    layouts: Sequence[Layout],
    tables: Tables,
    replace: bool = False,
) -> list[Notice]:
    """A notice for each saved table that has rows which `tables` lack, or an error if many."""
    try:
        saved = dict(Saved(Store(folder, kind), GIVEN))
    except InputError:  # no model yet, or a damaged one, which saving mends
        return []
    held, new = (without_addresses(own, layouts)[0] for own in (saved, tables))
    notices: list[Notice] = []
    for layout in (layout for layout in layouts if layout.name in held):
        old = held[layout.name]
        lost, total = layout.lost(old, new.get(layout.name, old[:0]))
        what = "counted endorsements" if layout.amount else f"rows of {layout.name}"
        if lost > MOST_LOST * total and not replace:
            update = Command(
                "update", (Parameter("reviews", "FILE"), Parameter("model", str(folder)))
            )
            raise InputError(
                "Saving would lose {:,.0f} of the {:,.0f} {} in {}, so it was left alone. "
                "To add to it, use {}. To start afresh, give {}.",
                *(lost, total, what, folder, update, Parameter("replace", True)),
            )
        if lost:
            template = (
                "Lost, because the new data lacks them: {lost:,.0f} of the {held:,.0f} {} saved."
            )
            facts = {"table": layout.name, "lost": lost, "held": total}
            notices.append(Caution("lost_rows", template, what, **facts))
    return notices


def forgotten_in(folder: StrPath) -> list[str]:
    """The keys of the users who were removed from a folder's recommender, even if it is damaged."""
    settings = claims_of(Path(folder)).get("settings")
    return settings.get("forgotten", []) if isinstance(settings, dict) else []
