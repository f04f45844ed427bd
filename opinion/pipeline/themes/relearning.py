"""Bringing a draft in line with its codebook and labels: describe, learn, and count again."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from enum import IntEnum

import numpy as np
import pandas as pd

from corpora.messages import Caution, Notify, some_of
from opinion.embeddings import encoders
from opinion.evidence.aspects import AllAspects
from opinion.pipeline import scoring_pass
from opinion.pipeline.executors import Workers
from opinion.storage.draft import Draft
from opinion.storage.review_store import ReviewStore
from opinion.storage.tables import JUDGED, JUDGED_INTENTS, LABELS, to_parquet
from opinion.themes import stored_sample
from opinion.themes.finding import described
from opinion.themes.finding.discovery import Discovery
from opinion.themes.finding.learning import bounded
from opinion.themes.finding.sample import Sample
from opinion.themes.teaching import judging
from opinion.themes.teaching.labels import PERSON, Labels, answers_of, rolled_up, turns
from opinion.themes.theme import ThemeList
from opinion.themes.topics import Topics

DESCRIBING_CHARACTERS = 3_000_000  # of a family's reviews, from which entries take their feedback
PAIRS_SHOWN = 5  # of entries that can't be told apart, so that the notice stays short


def with_codebook(
    draft: Draft, listed: ThemeList, products: pd.DataFrame, pool: Workers, notify: Notify
) -> Draft:
    """Counted by the `listed` entries, and by its labels."""
    aspects = list(AllAspects(draft.languages).members)
    own = ThemeList.stored(draft.read).own_aspects
    pool.progress("Matching the codebook", 0, 1)
    draft = _described(draft, listed, products, notify)
    pool.progress("Matching the codebook", 1, 1)
    # The parts go by the aspects' numbers, which last if aspects have only been added.
    same = aspects == list(AllAspects(draft.languages).members)[: len(aspects)]
    same &= own.keys() <= listed.own_aspects.keys()
    labels = Labels.stored(draft.read, draft.manifest)
    return recounted(draft, labels, products, pool, Change.ENTRIES if same else Change.ASPECTS)


def _described(draft: Draft, listed: ThemeList, products: pd.DataFrame, notify: Notify) -> Draft:
    """With classes for the described entries, in every language and family."""
    before, stored = ThemeList.stored(draft.read), draft.reviews
    pairs: list[tuple[str, str]] = []
    defined = dict(enumerate(one.definition for one in before.all))
    changed = [at for at, one in enumerate(listed.all) if one.definition != defined.get(at)]
    gone = dict.fromkeys(before.own_aspects.keys() - listed.own_aspects.keys())
    translating = changed and draft.manifest.settings.semantic
    encode = encoders.multilingual().encode if translating else None
    for language in draft.languages.learned:
        topics = replace(Topics.stored(draft.read, language), themes=listed)
        topics = topics.with_aspects_renamed(gone)
        chosen = stored_sample.choose_stored(stored, products, language.entry.name)
        reviews = stored_sample.with_text(chosen, stored)
        for family in range(len(topics.classifiers)):
            own = reviews[topics.families.of(reviews["category"]) == family]
            own = bounded(own if len(own) else reviews, DESCRIBING_CHARACTERS)
            found = Discovery(topics, family, Sample.read(own, topics.lexicon))
            described.describe(found, changed, encode)
            described.add_parents(found)
            pairs += described.confused(found)
            topics = found.topics
            if changed:
                topics = replace(topics, themes=_without_superseded(found))
        draft, listed = with_topics(draft, topics), topics.themes
    tell_of_confused(pairs, notify)
    return draft


def tell_of_confused(pairs: list[tuple[str, str]], notify: Notify) -> None:
    if pairs := list(dict.fromkeys(pairs)):
        worded = some_of([f"{one!r} and {other!r}" for one, other in pairs], PAIRS_SHOWN)
        template = "Entries that can't be told apart: {}. Merge them, or give each some examples."
        notify(Caution("entries_confused", template, worded, pairs=pairs))


class Change(IntEnum):
    """How much of what the parts hold is out of date."""

    NOTHING = 0
    ENTRIES = 1  # themes and own aspects
    ASPECTS = 2  # the discovered aspects too


def recounted(
    draft: Draft, labels: Labels, products: pd.DataFrame, pool: Workers, change: Change
) -> Draft:
    """With these labels at work. If a review of theirs has come or gone, that is a change too."""
    if len(labels.table):
        reviews = draft.reviews.scores(["key", "body_key", "product", "language"])
        before, labels = labels, labels.among(reviews)
        if not before.answered[["key"]].equals(labels.answered[["key"]]):
            change = max(change, Change.ENTRIES)
        draft = with_labels(draft, labels, reviews["key"])
        if change != Change.NOTHING:
            pool.progress("Learning from labels", 0, 1)
            labelled = with_texts(labels.answered, reviews, draft.reviews, products)
            draft = _learned(draft, labels, labelled)
            pool.progress("Learning from labels", 1, 1)
    elif LABELS in draft.manifest.files:  # the last one was removed
        draft = _learned(draft, labels, labels.table.assign(language="", category="", text=""))
        gone = LABELS, JUDGED, JUDGED_INTENTS
        files = {name: one for name, one in draft.manifest.files.items() if name not in gone}
        draft = draft.noting(files=files, unchecked=0)
    if change == Change.ASPECTS:
        return scoring_pass.reindex(products, draft, pool)
    if change == Change.ENTRIES:
        return scoring_pass.recount(products, draft, pool)
    return draft


def relabelled(
    draft: Draft, labels: Labels, changed: pd.Series, products: pd.DataFrame, pool: Workers
) -> Draft:
    """With labels that are new for the `changed` keys. Unless they teach, only those are read."""
    if not labels.lessons.equals(Labels.stored(draft.read, draft.manifest).lessons):
        return recounted(draft, labels, products, pool, Change.ENTRIES)
    reviews = draft.reviews.scores(["key", "product", "language"])
    labelled = with_texts(labels.answered, reviews, draft.reviews, products)
    every = [Topics.stored(draft.read, one) for one in draft.languages.learned]
    draft = _with_judged(with_labels(draft, labels, reviews["key"]), every, labels, labelled)
    return scoring_pass.recount(products, draft, pool, reviews.index[reviews["key"].isin(changed)])


def with_labels(draft: Draft, labels: Labels, keys: pd.Series) -> Draft:
    """Stored, with how many of the reviews with these `keys` the check should have drawn too."""
    last = labels.sample["turn"].max() if len(labels.sample) else 0
    due = keys[turns(keys.to_numpy(), draft.manifest.settings.seed) < last]
    personal = labels.teaching["key"][labels.teaching["by"] == PERSON]
    unchecked = int((~due.isin(labels.drawn["key"]) & ~due.isin(personal)).sum())
    return draft.with_contents(labels.files()).noting(unchecked=unchecked)


def with_texts(
    labels: pd.DataFrame, reviews: pd.DataFrame, stored: ReviewStore, products: pd.DataFrame
) -> pd.DataFrame:
    """Labels with their reviews: a person's first, and otherwise in a random order."""
    distinct = reviews[["key", "product", "language"]].reset_index().drop_duplicates("key")
    rows = labels.merge(distinct)
    rows = rows.assign(
        **stored.texts(rows["review"])[["text", "answers"]].set_axis(rows.index),
        by_model=rows["by"] != PERSON,
    )
    rows = rows.assign(**stored_sample.labels(products, rows["product"]))
    return rows.sort_values(["by_model", "key"], ignore_index=True)


def with_topics(draft: Draft, topics: Topics) -> Draft:
    entries = {entry.name: entry for entry in draft.manifest.languages}
    entry = entries[topics.language]
    entries[entry.name] = replace(entry, aspects=asdict(topics.aspects))
    return draft.with_contents(topics.files(entry.prefix)).noting(languages=list(entries.values()))


def _without_superseded(found: Discovery) -> ThemeList:
    """The themes that described entries explain are hidden, unless the user has touched them."""
    listed = found.topics.themes
    for number in described.superseded(found):
        theme = listed.all[number]
        if number in listed.entries and not (theme.in_codebook or theme.is_edited):
            listed = listed.hiding(number)
    return listed


def _learned(draft: Draft, labels: Labels, labelled: pd.DataFrame) -> Draft:
    """The check's labels are kept from the fit, so that they can judge it."""
    lessons = labelled[~labelled["check"]].drop(columns=["themes", "scope"]).merge(labels.lessons)
    every = []
    for language in draft.languages.learned:
        every.append(judging.taught(Topics.stored(draft.read, language), lessons))
        draft = with_topics(draft, every[-1])
    return _with_judged(draft, every, labels, labelled)


def _with_judged(
    draft: Draft, every: list[Topics], labels: Labels, labelled: pd.DataFrame
) -> Draft:
    winning = labelled.merge(labels.winning[["key", "check"]])
    of_intents = [one.of_intents for one in every]
    judged = {
        JUDGED: _judged(every, labels, winning),
        JUDGED_INTENTS: _judged(of_intents, labels, judging.of_intents(winning)),
    }
    return draft.with_contents(
        {name: to_parquet(pd.concat(own, ignore_index=True)) for name, own in judged.items()}
    )


def _judged(every: list[Topics], labels: Labels, winning: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """By `key` and `number`: whether a review `has` an entry by its label, and whether it would be
    `counted` without the check. The last table is of the languages that have no classifier."""
    listed, teaching = every[0].themes, labels.teaching.set_index("key")[["themes", "scope"]]

    def table(reviews: pd.DataFrame, judged: judging.Classified | None) -> pd.DataFrame:
        has = answers_of(reviews, listed).has
        taught = answers_of(teaching.reindex(reviews["key"], fill_value=""), listed)
        reached = np.zeros_like(has)
        if judged is not None:
            reached = rolled_up(judged.best.margin >= 0, listed)
        counted = np.where(taught.covers, taught.has, reached)
        row, number = np.nonzero(has | counted)
        cells = {"key": reviews["key"].to_numpy()[row], "number": number.astype(np.int32)}
        found = pd.DataFrame(cells).assign(has=has[row, number], counted=counted[row, number])
        if judged is None:
            return found.assign(place=np.int32(0), verdict=0.0)
        return found.join(judged.points(row, number))

    every = [topics for topics in every if topics.classifiers]
    for topics in every:
        yield from (table(one.reviews, one) for one in judging.by_family(topics, winning))
    yield table(winning[~winning["language"].isin([one.language for one in every])], None)
