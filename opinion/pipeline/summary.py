"""What `train` and `update` tell the user, through the log."""

import logging
from collections import Counter
from collections.abc import Sequence

import pandas as pd

from corpora.errors import InputError
from corpora.messages import Caution, Command, column_for
from corpora.schemas.reviews import ColumnMapping
from opinion.model import Model
from opinion.pipeline.staging import Staged
from opinion.polarity.prior import own_words

DRIFT = 0.03  # of all words, beyond twice the share that was unknown in training

log = logging.getLogger(__name__)


def dropped(reasons: Counter[str]) -> str:
    listed = ", ".join(f"{count:,} {reason}" for reason, count in reasons.items() if count)
    return f"Rows dropped: {listed or 'none'}."


def of_columns(staged: Sequence[Staged]) -> None:
    alike: dict[ColumnMapping | None, list[Staged]] = {}
    for file in staged:
        alike.setdefault(file.mapping, []).append(file)
    for first, *others in alike.values():
        name = first.name + (f" and {len(others):,} more" if others else "")
        assert first.mapping
        first.mapping.notice(name).log(log)


def of_join(products: pd.DataFrame, listed: pd.DataFrame | None) -> None:
    if listed is not None and len(products):
        missing = products.index.difference(listed.index)
        if len(missing) == len(products):
            raise InputError(
                "No product id in the reviews, such as {!r}, is in the products file. "
                "Name the reviews' column with {}.",
                missing[0],
                column_for("product_id"),
            )
        if len(missing):
            log.warning("Not in the products file: %d, such as %r.", len(missing), missing[0])


def of_training(model: Model, counts: Counter[str], reasons: Counter[str]) -> None:
    categories = model.products["category"][model.products["category"] != ""].nunique()
    size = (
        f"{counts['reviews']:,} reviews; products: {len(model.sums):,}; categories: {categories:,}"
    )
    log.info("Trained on %s. %s", size, dropped(reasons))
    _of_abstentions(counts)
    scorer = model.lexicon.scorer
    for side, words in model.words(top=6).groupby("tag", sort=False)["word"]:
        log.info("%s: %s", "Praise" if side > 0 else "Complaint", ", ".join(words))
    used = dict(zip(scorer.vocabulary.words, model.lexicon.counts, strict=True))
    if absent := [word for word in own_words(scorer.language, model.settings) if not used[word]]:
        log.warning("Own words that these reviews never use: %s.", ", ".join(absent))
    if absent := [word for word in scorer.language.seeds if not used.get(word)]:
        more = f" and {len(absent) - 12} more" * (len(absent) > 12)
        log.info("Seeds that these reviews never use: %s%s.", ", ".join(absent[:12]), more)
    if absent := [name for name, words in model.aspect_words.members.items() if not words]:
        log.warning("Aspects that nobody mentions: %s.", ", ".join(absent))


def of_update(model: Model, counts: Counter[str], reasons: Counter[str], products: int) -> None:
    log.info(
        "Added %s reviews; new products: %d. %s",
        f"{counts['reviews']:,}",
        products,
        dropped(reasons),
    )
    _of_abstentions(counts)
    trained, added = (Counter(model.store.manifest[key]) for key in ("trained", "added"))
    usual = trained["unknown_words"] / trained["words"]
    lately = max(c["unknown_words"] / (c["words"] + 100) for c in (counts, added))
    if counts and lately > 2 * usual + DRIFT:
        Caution(
            "drift",
            "The vocabulary has drifted: {unknown:.1%} of the added words are unknown, against "
            "{usual:.1%} in training. Retrain on all the reviews with {}.",
            Command("train"),
            unknown=lately,
            usual=usual,
        ).log(log)


def _of_abstentions(counts: Counter[str]) -> None:
    if counts["unreadable"] or counts["without_opinion"]:
        log.info(
            "No score, so no vote: %s unreadable (foreign or garbled), %s without an opinion word.",
            f"{counts['unreadable']:,}",
            f"{counts['without_opinion']:,}",
        )
