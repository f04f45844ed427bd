"""What `train` and `update` tell the user, as notices."""

from collections import Counter
from collections.abc import Iterator, Sequence

import pandas as pd

from corpora.language import DEFAULT_CODE, bundled
from corpora.messages import Caution, Command, Message, Notice, Parameter, some_of
from opinion.agreement import agreement, disagreeing, fair_reviews, has_both_sides
from opinion.evidence.indexing import by_language
from opinion.model import Model
from opinion.pipeline.languages import FEWEST_BESIDE
from opinion.polarity.prior import own_words, spelled
from opinion.polarity.refinement import tickets
from opinion.storage.tables import CLASSIFIERS
from opinion.themes.classifier import read_classifiers
from opinion.themes.theme import Theme

# How many of each a message names, so that it stays within a line or two.
WORDS_SHOWN = 6
SEEDS_SHOWN = 12
COMPLAINTS_SHOWN = 3
THEMES_SHOWN = 10
PRODUCTS_SHOWN = 5
REVIEW_IDS_SHOWN = 20

POOR_AUC = 0.75  # halfway from chance to perfect; below it, the wrong column may have been read
FEW_RATED = 50  # fewer ratings than this may agree poorly by chance
# The vocabulary has drifted if the share of unknown words exceeds factor × training's + margin.
DRIFT_FACTOR = 2
DRIFT_MARGIN = 0.03
DRIFT_PSEUDO_COUNT = 100  # known words, so that a few odd reviews are no drift


def dropped(reasons: Counter[str]) -> str:
    listed = ", ".join(f"{count:,} {reason}" for reason, count in reasons.items() if count)
    return f"Rows dropped: {listed or 'none'}."


def of_join(products: pd.DataFrame, listed: pd.DataFrame | None) -> Iterator[Notice]:
    if listed is not None and len(missing := products.index.difference(listed.index)):
        template = "Not in the products file: {count}, such as {example!r}."
        yield Caution("products_not_listed", template, count=len(missing), example=missing[0])


def of_renaming(former: pd.Series) -> Iterator[Notice]:
    if len(former):
        worded = [f"{name!r} is {before!r}" for name, before in former.items()]
        template = "Renamed products, as their reviews show: {}."
        yield Notice(
            "renamed", template, some_of(worded, PRODUCTS_SHOWN), products=former.to_dict()
        )


def of_training(model: Model, counts: Counter[str], reasons: Counter[str]) -> Iterator[Notice]:
    yield Notice(
        "trained",
        "Trained on {reviews:,} reviews; products: {products:,}; categories: {categories:,}. {}",
        dropped(reasons),
        reviews=counts["reviews"],
        products=len(model.ranking.sums),
        categories=len(model.catalogue.categories),
        dropped=dict(reasons),
    )
    yield from _of_languages(model, counts)
    yield from _of_abstentions(counts)
    yield from _of_stars(model)
    learned = [one.entry.name for one in model.languages.learned]
    for language in learned:
        if (scorer := model.languages.by_name[language].lexicon.scorer).tickets:
            yield tickets.notice(scorer.language)
            continue
        strongest = model.words(top=WORDS_SHOWN, language=language)
        for tag, words in strongest.groupby("tag", sort=False)["word"]:
            side = "praise" if tag > 0 else "complaint"
            heading = side.capitalize()
            if len(learned) > 1:
                heading += f" in {language}"
            yield Notice(
                f"{side}_words", "{}: {words}", heading, words=list(words), language=language
            )
    yield from _of_unused(model)
    yield from _of_encoders(model)
    yield from of_codebook(model)
    yield from of_labels(model)
    themes = _counted(model)
    complaints = themes[themes["side"] == "complaint"].head(COMPLAINTS_SHOWN)
    yield from _of_themes("top_complaints", "Top complaints", complaints)


def of_codebook(model: Model) -> Iterator[Notice]:
    """The user's entries that found nothing, and the languages in which none found anything."""
    listed = model.theme_store.listed
    own = [at for at, one in listed.entries.items() if one.definition]
    if not own or not model.evidence.judges_clauses:
        return
    if empty := [listed.all[at].name for at in own if not model.entries.counts[at]]:
        template = "Entries that found nothing: {}. Give them examples in the reviewers' words."
        yield Caution("entries_unused", template, some_of(empty, THEMES_SHOWN), entries=empty)
    for language in model.languages.learned:
        classifiers = read_classifiers(model.contents.read(language.entry.prefix + CLASSIFIERS))
        silent = {
            n for one in classifiers for n in one.numbers[one.described & ~one.centres.any(axis=1)]
        }
        names = [listed.all[at].name for at in own if at in silent and model.entries.counts[at]]
        if names:
            yield Caution(
                "entries_foreign",
                "Not looked for in {language}: {}. Add examples in it, or train with {}.",
                some_of(names, THEMES_SHOWN),
                Parameter("semantic"),
                language=language.entry.name,
                entries=names,
            )


def of_labels(model: Model) -> Iterator[Notice]:
    table = model.check.labels.table
    if waiting := table["key"][~table["held"] & (table["scope"] != "")].nunique():
        template = (
            "Labels whose reviews are gone or edited: {labels:,}. They are kept, but teach nothing."
        )
        yield Caution("labels_idle", template, labels=waiting)
    yield from model.check.staleness


def _of_encoders(model: Model) -> Iterator[Notice]:
    names = {one.entry.name: one.entry.encoder for one in model.languages.learned}
    if used := sorted(set(filter(None, names.values()))):
        yield Notice(
            "encoder", "Themes were taught by the sentence encoder {}.", used, encoders=names
        )


def of_opened(model: Model, opened: Sequence[Theme]) -> Iterator[Notice]:
    if opened:
        rows = _counted(model)
        yield from _of_themes(
            "themes_opened", "New themes", rows[rows["theme_id"].isin([one.id for one in opened])]
        )


def _of_themes(kind: str, heading: str, rows: pd.DataFrame) -> Iterator[Notice]:
    themes = rows[["theme_id", "name", "reviews"]].to_dict("records")
    worded = ["{name} ({reviews:,} reviews)".format(**one) for one in themes]
    if themes:
        yield Notice(kind, "{}: {}.", heading, some_of(worded, THEMES_SHOWN), themes=themes)


def _counted(model: Model) -> pd.DataFrame:
    """The themes with their `reviews`: complaints first, and of those the largest."""
    sizes = model.totals.themes.groupby("theme")[["reviews"]].sum()
    counted = model.theme_store.listed.shown.join(sizes, how="inner").sort_index()
    return counted.sort_values(["side", "reviews"], ascending=[True, False], kind="stable")


def of_update(
    model: Model, counts: Counter[str], reasons: Counter[str], products: int, replaced: list[str]
) -> Iterator[Notice]:
    yield Notice(
        "added",
        "Added {reviews:,} reviews{}; new products: {products}. {}",
        f", in place of {len(replaced):,} older versions" if replaced else "",
        dropped(reasons),
        reviews=counts["reviews"],
        products=products,
        replaced=len(replaced),
        dropped=dict(reasons),
    )
    if replaced:
        shown = some_of(replaced, REVIEW_IDS_SHOWN)
        yield Notice("replaced", "Replaced by a newer version: {}.", shown, review_ids=replaced)
    yield from _of_languages(model, counts)
    yield from _of_abstentions(counts)
    trained, added = Counter(model.manifest.trained), Counter(model.manifest.added)
    held = by_language(trained + added)
    unlearned = [one.entry.name for one in model.languages.all if not one.entry.share]
    if grown := [name for name in unlearned if held.get(name, 0) >= FEWEST_BESIDE]:
        template = "There are now enough reviews to learn {languages}. Retrain on all with {}."
        yield Caution("language_grown", template, Command("train"), languages=grown)
    usual = trained["unknown_words"] / trained["words"]
    lately = max(c["unknown_words"] / (c["words"] + DRIFT_PSEUDO_COUNT) for c in (counts, added))
    if counts and lately > DRIFT_FACTOR * usual + DRIFT_MARGIN:
        yield Caution(
            "drift",
            "The vocabulary has drifted: {unknown:.1%} of the added words are unknown, against "
            "{usual:.1%} in training. Retrain on all the reviews with {}.",
            Command("train"),
            unknown=lately,
            usual=usual,
        )


def of_upgrade(reviews: int) -> Notice:
    template = "Upgraded the model's format, and indexed {reviews:,} reviews."
    return Notice("upgraded", template, reviews=reviews)


def _of_languages(model: Model, counts: Counter[str]) -> Iterator[Notice]:
    found, languages = by_language(counts), model.languages.by_name
    worded = [
        f"{name} {count:,}" + ("" if languages[name].entry.share else " (by its lexicon)")
        for name, count in found.items()
    ]
    if len(languages) > 1 or model.lexicon.language.name != bundled(DEFAULT_CODE).name:
        yield Notice("languages", "Languages: {}.", worded, reviews=found)


def _of_abstentions(counts: Counter[str]) -> Iterator[Notice]:
    if counts["unreadable"] or counts["without_opinion"]:
        yield Notice(
            "no_score",
            "No score, so no vote: {unreadable:,} unreadable (garbled or in another language), "
            "{without_opinion:,} without an opinion word.",
            unreadable=counts["unreadable"],
            without_opinion=counts["without_opinion"],
        )


def _of_stars(model: Model) -> Iterator[Notice]:
    """A free check, since the words were learned without these stars."""
    rated = fair_reviews(model)
    rated = rated[rated["language"] != ""]  # the others have been counted already
    # A ticket's rating is of the help that followed, of which its text says nothing.
    if model.lexicon.scorer.tickets or not has_both_sides(rated):
        return
    found = agreement(rated["score"].to_numpy(), rated)
    poor = found["auc"] < POOR_AUC and found["reviews"] >= FEW_RATED
    advice = Message(" That is poor. Check the ratings' column, and {}.", Command("evaluate"))
    yield (Caution if poor else Notice)(
        "agreement",
        "Agreement with stars, which learning never saw: balanced accuracy "
        "{balanced_accuracy:.0%}, AUC {auc:.3f}, on {reviews:,} good and bad ratings.{}",
        advice if poor else "",
        **{name: found[name] for name in ("balanced_accuracy", "auc", "reviews")},
    )
    apart = disagreeing(rated)
    named = model.catalogue.numbered.loc[apart.index, ["product_id", "title"]].join(apart)
    products = named.to_dict("records")
    worded = [
        f"{p['title'] or p['product_id']} ({p['stars']:.1f} stars, but reads like {p['earn']:.1f})"
        for p in products
    ]
    if products:
        template = "Text and stars disagree sharply: {}."
        yield Caution(
            "stars_disagree", template, some_of(worded, PRODUCTS_SHOWN), products=products
        )


def _of_unused(model: Model) -> Iterator[Notice]:
    lexicon = model.lexicon
    used = dict(zip(lexicon.vocabulary.words, lexicon.counts, strict=True))
    own = (*model.settings.positive, *model.settings.negative)
    if absent := [entry for entry in own if not _is_used(entry, model)]:
        template = "Own words that these reviews never use: {words}."
        yield Caution("own_words_unused", template, words=absent)
    absent = [word for word in lexicon.language.seeds if not used.get(word)]
    if absent and not lexicon.scorer.tickets:
        template = "Seeds that these reviews never use: {}."
        yield Notice("seeds_unused", template, some_of(absent, SEEDS_SHOWN), words=absent)
    if absent := [name for name, words in model.evidence.aspects.members.items() if not words]:
        yield Caution("aspects_unused", "Aspects that nobody mentions: {aspects}.", aspects=absent)


def _is_used(entry: str, model: Model) -> bool:
    for lexicon in (language.lexicon for language in model.languages.learned):
        word = spelled(entry, lexicon.language)
        own = word in own_words(lexicon.language, model.settings)
        if own and lexicon.counts[lexicon.vocabulary.number[word]]:
            return True
    return False
