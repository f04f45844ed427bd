"""What teaching tells the user, as notices."""

from collections.abc import Iterator

import pandas as pd

from corpora.intents import INTENTS
from corpora.messages import Notice, some_of
from opinion.model import Model
from opinion.themes.theme import Theme, ThemeList

SHOWN = 8  # entries in one notice, so that it stays short; its facts have them all


def of_edits(before: ThemeList, after: ThemeList) -> Iterator[Notice]:
    """What a codebook has changed, by kind."""
    old, new = before.entries, after.entries
    pairs: list[tuple[Theme, Theme]] = [(one, after.all[at]) for at, one in old.items()]
    kept = [(old[at], one) for at, one in new.items() if at in old]
    edits = {
        "added": [one.name for at, one in new.items() if at not in old],
        "renamed": [f"{a.name} to {b.name}" for a, b in kept if a.name != b.name],
        "described anew": [b.name for a, b in kept if a.definition != b.definition],
        "regrouped": [b.name for a, b in kept if a.aspect != b.aspect and b.own_parent],
        "merged": [
            f"{a.name} into {after.by_id(b.merged_into).name}" for a, b in pairs if b.merged_into
        ],
        "dropped": [a.name for a, b in pairs if b.hidden],
    }
    for kind, names in edits.items():
        if names:
            heading, worded = kind.capitalize(), some_of(names, SHOWN)
            yield Notice(f"entries_{kind.split()[0]}", "{}: {}.", heading, worded, entries=names)
    if others := [one.name for one in new.values() if not one.in_codebook]:
        template = "Discovered themes that the codebook doesn't explain stay beside it: {}."
        yield Notice("entries_beside", template, some_of(others, SHOWN), entries=others)
    if not any(edits.values()):
        yield Notice("codebook_unchanged", "The model has this codebook already.")


def of_teaching(before: Model, after: Model) -> Iterator[Notice]:
    yield from of_counts(before, after)
    yield from after.check.notices
    if len(after.check.sample):
        now = after.check.agreement(after.theme_store.listed)
        earlier = ""
        if before.check.sample["key"].tolist() == after.check.sample["key"].tolist():
            then = before.check.agreement(before.theme_store.listed)
            earlier = ", from {precision:.2f} and {recall:.2f}".format(**then)
        template = "On that sample, precision is {precision:.2f} and recall {recall:.2f}{}."
        yield Notice("check_agreement", template, earlier, **now)


def of_counts(before: Model, after: Model) -> Iterator[Notice]:
    """The entries whose counts have moved, the furthest first."""
    counts = pd.DataFrame({"before": before.entries.counts, "reviews": after.entries.counts})
    counts = counts.dropna(subset="reviews").fillna(0).astype(int)
    moved = (counts["reviews"] - counts["before"]).abs().sort_values(ascending=False, kind="stable")
    entries = after.theme_store.listed.all
    changes = [
        {"theme_id": entries[at].id, "name": entries[at].name, **counts.loc[at].to_dict()}
        for at in moved.index[moved > 0]
    ]
    changes += _of_intents(before, after)
    worded = ["{name} {before:,} to {reviews:,}".format(**one) for one in changes]
    if changes:
        shown = some_of(worded, SHOWN)
        yield Notice("counts_changed", "Counts that changed: {}.", shown, entries=changes)
    else:
        yield Notice("counts_changed", "No count has changed.", entries=changes)


def _of_intents(before: Model, after: Model) -> Iterator[dict[str, object]]:
    for number, name in enumerate(INTENTS):
        then, now = (
            int((one.theme_store.of_intents["theme"] == number).sum()) for one in (before, after)
        )
        if then != now:
            yield {"theme_id": name, "name": name, "before": then, "reviews": now}
