"""What a brief says of its own period: what to fix, which products stand out, and any harm."""

from collections.abc import Iterator
from math import nan
from typing import cast

import pandas as pd

from opinion.answers.answer import Answer
from opinion.answers.brief.changes import p_value_of_difference
from opinion.answers.brief.lines import Line
from opinion.answers.brief.spans import ReviewSet, Spans, percent
from opinion.answers.product_lookup import Catalogue
from opinion.answers.products.top_themes import FEWEST_REVIEWS, TIMES_PEERS
from opinion.answers.themes.totals import theme_counts
from opinion.arrays import Z
from opinion.statistics.proportions import p_value_of_more

# Lines in each section, so that a brief stays on one page.
MOST_FIXES = 5
MOST_PRODUCTS = 4
MOST_DANGERS = 5
FALSE_ALARMS = 0.025  # the family-wise error rate for products' complaints, and again for ratings
MOST_RATED_PRODUCTS = 200  # the largest, whose ratings are tested; each test raises the bar for all


def fixes(spans: Spans) -> list[Line]:
    """A period that has too few reviews to tell gives way to all of them."""
    if own := list(_costliest(spans, "fix", spans.now, spans.before)):
        return own
    overall = list(_costliest(spans, "overall_fix", spans.whole, None))
    sentence = (
        f"No complaint stands out in {spans.now.name} alone."
        if overall
        else "No complaint is common or costly enough to name."
    )
    return [Line("fix", "none", nan, nan, 0, sentence), *overall]


def _costliest(
    spans: Spans, section: str, now: ReviewSet, before: ReviewSet | None
) -> Iterator[Line]:
    """By their gain or, without ratings, by their number of reviews."""
    counts = now.counts[now.counts >= FEWEST_REVIEWS]
    if spans.regression is None or not now.reviews["stars"].count():
        for theme in counts.nlargest(MOST_FIXES).index:
            shares = now.share(theme), before.share(theme) if before else nan
            sentence = f"{spans.title(theme)} is in {now.worded(theme)}."
            yield spans.line(section, theme, *shares, sentence, now, reviews=int(counts[theme]))
        return
    gains = spans.gains(now).reindex(counts.index)
    earlier = spans.gains(before)["gain"] if before else gains["gain"] * nan
    digits = spans.gain_digits
    visible = gains["gain"].round(digits) > 0
    significant = gains["gain"] > Z * gains["error"]
    for theme, (gain, error) in (
        gains[visible & significant].nlargest(MOST_FIXES, "gain").iterrows()
    ):
        low, high = gain - Z * error, gain + Z * error
        sentence = (
            f"{spans.title(theme)} is in {now.worded(theme)}. Without it, the rating would "
            f"gain about {spans.amount(gain)} ({low:z.{digits}f} to {high:.{digits}f})."
        )
        figures = {"low": low, "high": high, "reviews": int(counts[theme])}
        yield spans.line(section, theme, gain, earlier[theme], sentence, now, **figures)


def standing_out(spans: Spans, catalogue: Catalogue) -> Iterator[Line]:
    """Against the rest of its category: for a complaint, for its rating, or for both."""
    marked, rated = _marked_by_complaint(spans), _rated_apart(spans)
    order = pd.concat([marked["p_value"], rated["p_value"]]).sort_values(kind="stable")
    now, spell = spans.now, spans.gain_measure.spelling.format
    for product in order.index.unique()[:MOST_PRODUCTS]:
        product_id, title = catalogue.numbered.loc[product, ["product_id", "title"]]
        name = _called(title and catalogue.labels[product], product_id)
        claims = []
        if product in rated.index:
            value, others, count = rated.loc[product, ["value", "others", "reviews"]]
            claims.append(
                f"is rated {spell(value)} by {count:,.0f} reviews, "
                f"against {spell(others)} for the others"
            )
        if product not in marked.index:
            sentence = f"{name} {claims[0]}."
            yield Line("product", name, value, nan, int(count), sentence, product_id=product_id)
            continue
        reviews, silent = (rows[rows["product"] == product] for rows in (now.reviews, now.silent))
        own = ReviewSet(name, reviews, silent, now.themes)
        complaint = marked.loc[product]
        theme = int(complaint["theme"])
        elsewhere = f"against {percent(complaint['others'])} elsewhere"
        claims.append(f"has {spans.title(theme)} in {own.worded(theme)}, {elsewhere}")
        sentence = f"{name} {', and '.join(claims)}."
        facts = {"name": name, "reviews": int(complaint["reviews"]), "product_id": product_id}
        yield spans.line("product", theme, own.share(theme), nan, sentence, own, **facts)


def dangers(found: Answer) -> Iterator[Line]:
    """From the answer that lists such reviews. Each is worth reading, however few they are."""
    total = cast(int, next(one.facts["reviews"] for one in found.notices if one.kind == "listed"))
    if total:
        shown = f" The clearest {len(found.rows)} follow." if total > len(found.rows) else ""
        sentence = f"Reviews that seem to report illness, injury, pests or fraud: {total:,}.{shown}"
        yield Line("danger", "danger", total, nan, total, sentence)
    for row in found.rows.itertuples():
        name = _called(row.title, row.product_id)
        day = "" if pd.isna(row.date) else f", {row.date.day} {row.date:%B %Y}"
        source = {"product_id": row.product_id, "quote": row.passage, "review_id": row.review_id}
        yield Line("danger", name, 1, nan, 1, f"{name}{day}:", **source)


def _called(title: object, product_id: str) -> str:
    """A sentence can't start with a bare number."""
    if title and isinstance(title, str):
        return title
    return product_id if product_id[:1].isalpha() else f"Product {product_id}"


def _marked_by_complaint(spans: Spans) -> pd.DataFrame:
    """By product: its most telling `theme`, its `reviews`, the `others`' share and a `p_value`."""
    sizes, category = spans.now.reviews["product"].value_counts(), spans.category
    cells = theme_counts(spans.now.members)
    own, size = cells["reviews"], cells["product"].map(sizes)
    peers = cells["product"].map(sizes.groupby(category).transform("sum")) - size
    others = own.groupby([cells["product"].map(category), cells["theme"]]).transform("sum") - own
    tested = (own >= FEWEST_REVIEWS) & (own * peers > TIMES_PEERS * others * size)
    p_values = p_value_of_more(own[tested], size[tested], others[tested], peers[tested])
    bonferroni = p_values * len(cells)
    cells = cells.assign(others=others / peers)[tested].assign(p_value=bonferroni)
    clear = cells[cells["p_value"] <= FALSE_ALARMS].sort_values("p_value", kind="stable")
    return clear.drop_duplicates("product").set_index("product")


def _rated_apart(spans: Spans) -> pd.DataFrame:
    """By product: its `value`, its rated `reviews`, the `others`' value and a `p_value`."""
    now, measure = spans.now, spans.gain_measure
    found = {}
    rated = pd.concat([one[["product", "stars"]] for one in (now.reviews, now.silent)]).dropna()
    product, value = rated["product"].to_numpy(int), measure.of_stars(rated["stars"].astype(float))
    category = pd.factorize(spans.category)[0]
    largest = rated["product"].value_counts().index[:MOST_RATED_PRODUCTS]
    for number in largest:
        own = value[product == number]
        others = value[(category[product] == category[number]) & (product != number)]
        p_value = p_value_of_difference(own, others) * len(largest)  # by Bonferroni's rule
        if p_value <= FALSE_ALARMS:
            means = (measure.worst + measure.span * one.mean() for one in (own, others))
            found[number] = (*means, len(own), p_value)
    columns = ["value", "others", "reviews", "p_value"]
    return pd.DataFrame(list(found.values()), pd.Index(list(found), int), columns, float)
