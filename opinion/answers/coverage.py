"""The reviews that an answer could not take in because of their language, where that matters."""

import pandas as pd

from corpora.messages import Caution, Message, Notice, Parameter, some_of
from opinion.answers.filters import Selection
from opinion.evidence.evidence import Evidence
from opinion.needs.segmentation import Need
from opinion.storage.review_store import ReviewStore, placement_of

NOTABLE_SHARE = 0.02  # of the reviews; fewer would hardly change an answer, so go unmentioned
SHOWN = 5  # products or languages that a notice names, to stay on one line


def unread(reviews: pd.DataFrame, stored: ReviewStore) -> list[Notice]:
    if not stored.unreadable:
        return []
    return unread_of(int((stored.languages.loc[reviews.index] == "").sum()), len(reviews))


def unread_of(count: int, reviews: int) -> list[Notice]:
    template = (
        "Not counted: {reviews:,} of {of:,} reviews, which are garbled or in another language."
    )
    notice = Caution("unreadable", template, reviews=count, of=reviews)
    return [notice] if count >= max(NOTABLE_SHARE * reviews, 1) else []


def by_product(selection: Selection, stored: ReviewStore) -> pd.DataFrame:
    """How many `reviews` each has in a selection, and how many of those are `unreadable`."""
    placed = stored.placement
    if (window := selection.window) is not None:
        placed = placement_of(window.assign(language=stored.languages))
    placed = placed[placed["product"].isin(selection.products)]
    return placed.groupby("product")[["reviews", "unreadable"]].sum()


def unlisted(lost: pd.Series, scored: pd.Series, fewest: int, ids: pd.Index) -> list[Notice]:
    """The products that would have had the `fewest` scored reviews, but for their `lost` ones."""
    lost = lost[lost > 0].sort_values(ascending=False, kind="stable")
    read = scored.reindex(lost.index, fill_value=0)
    names = ids[lost.index[(read < fewest) & (read + lost >= fewest)]].tolist()
    template = "Not listed, since too few of their reviews could be read: {}."
    notice = Caution("unreadable_products", template, some_of(names, SHOWN), products=names)
    return [notice] if names else []


def without_topics(reviews: pd.DataFrame, evidence: Evidence) -> list[Notice]:
    """For themes and aspects, which a language needs enough text to have."""
    stored = evidence.reviews
    if not (stored.mixed or stored.unreadable):
        return []
    return languages_without_topics(stored.languages.loc[reviews.index].value_counts(), evidence)


def languages_without_topics(counts: pd.Series, evidence: Evidence) -> list[Notice]:
    """The same, from the number of reviews in each language."""
    others = _in_other_languages(counts, [one.entry.name for one in evidence.languages.learned])
    template = "Not counted, since training had too few of them to find themes or aspects: {}."
    notice = Caution("not_learned", template, _worded(others), reviews=others)
    notices = unread_of(int(counts.get("", 0)), int(counts.sum()))
    return [*notices, notice] if others else notices


def without_intents(reviews: pd.DataFrame, evidence: Evidence) -> list[Notice]:
    learned = (one.lexicon.language for one in evidence.languages.learned)
    searched = [language.name for language in learned if language.resources.intents]
    others = _in_other_languages(
        evidence.reviews.languages.loc[reviews.index].value_counts(), searched
    )
    template = "Intents are read in English only. Not searched: {}."
    return [Caution("no_intents", template, _worded(others), reviews=others)] if others else []


def of_need(need: Need, selection: Selection, stored: ReviewStore) -> list[Notice]:
    if not stored.mixed:
        return []
    others = _in_other_languages(
        stored.languages.loc[selection.reviews(stored).index].value_counts(),
        [one.language for one in need.readings],
    )
    advice = Message(
        "Add their words, as in {!r}, or train with {}.", "quiet +tranquilo", Parameter("semantic")
    )
    template = "Not searched for {need!r}: {}. {}"
    notice = Caution(
        "not_searched", template, _worded(others), advice, need=need.name, reviews=others
    )
    return [notice] if others else []


def _in_other_languages(counts: pd.Series, names: list[str]) -> dict[str, int]:
    """How many are in each other language, unless they are too few to matter."""
    others = counts.drop(["", *names], errors="ignore").sort_values(ascending=False, kind="stable")
    return others[others > 0].to_dict() if others.sum() >= NOTABLE_SHARE * counts.sum() else {}


def _worded(counts: dict[str, int]) -> str:
    return f"the reviews in {some_of(list(counts), SHOWN)} ({sum(counts.values()):,})"
