"""Which column of a review export plays which role, from one table of names."""

from collections.abc import Mapping

import pandas as pd

from corpora.cells.values import as_text
from corpora.errors import InputError, unknown
from corpora.language import bundled
from corpora.messages import column_for
from corpora.reading.tables import find_columns, listed

# Earlier names win. Case, spaces and punctuation don't count.
_NAMES = {
    "text": """text review_text review_body body review content comment comments review_content
        reviews_text reviews review_comment review_comment_message feedback texte avis commentaire
        texto reseña comentario bewertungstext kommentar""",
    "title": """title review_title review_headline headline summary reviews_title review_summary
        subject titre título titel""",
    "product_id": """product_id parent_asin asin business_id item_id sku product_handle product
        clothing_id listing_id hotel_id restaurant_id app_id place_id movie_id book_id key item
        airline_name hotel restaurant app model game movie book produit producto produkt""",
    "product_title": """product_title product_name item_name business_name hotel_name
        restaurant_name app_name place_name movie_title book_title""",
    "category": """category product_category main_category category_name class_name product_type
        categories catégorie categoría kategorie""",
    "user_id": """user_id reviewer_id customer_id author_id reviewer_email user_name reviewer_name
        customer_name profile_name author_name reviews_username author reviewer user customer""",
    "date": """date review_date unix_review_time timestamp time review_time created_at date_posted
        reviews_date published_at created at fecha datum""",
    "stars": """stars star_rating rating overall overall_rating review_rating reviews_rating
        review_score score rate star recommendation recommended voted_up étoiles estrellas
        sterne""",
    "helpful_votes": """helpful_votes helpful_vote helpfulness_numerator helpful_yes helpful
        thumbs_up_count useful votes_up positive_feedback_count helpful_count""",
    "total_votes": "total_votes helpfulness_denominator",
    "unhelpful_votes": "unhelpful_votes helpful_no",
    "city": "city town ville ciudad stadt",
    "version": "version review_created_version app_version app_version_name software_version",
    "country": "country country_code reviewer_country author_country storefront marketplace",
    "language": "language lang language_code reviewer_language review_language locale",
    "review_id": "review_id",
}
NAMES = {role: names.split() for role, names in _NAMES.items()}
# These hold the review only in a table that has none of the names above.
VAGUE_TEXT = ("description", "message", "sentence", "opinion", "verbatim")
ALL_NAMES = (*(name for names in NAMES.values() for name in names), *VAGUE_TEXT)


def recognise(table: pd.DataFrame, chosen: Mapping[str, str]) -> dict[str, str]:
    """Role to column. `chosen` overrides; an empty name there leaves a role unfilled."""
    source = table.attrs["source"]
    roles = {}
    for role, name in chosen.items():
        if role not in NAMES:
            raise unknown("column role", role, NAMES)
        found = [name] if name in table else find_columns(table.columns, [name])
        if name and not found:
            raise InputError(f"{source} has no column {name!r}. It has: {listed(table.columns)}.")
        if name:
            roles[role] = found[0]
    free = [column for column in table.columns if column not in roles.values()]
    for role, names in NAMES.items():
        found = find_columns(free, names)
        if role == "text":
            found = found or find_columns(free, VAGUE_TEXT)
        if role in chosen or not found:
            continue
        if role == "text" and len(found) > 1:
            raise InputError(
                "{}: {!r} and {!r} could both hold the review. Choose one, as in {}.",
                source,
                found[0],
                found[1],
                column_for("text", found[0]),
            )
        roles[role] = found[0]
    if "text" not in roles:
        raise InputError(
            "{} has no column that looks like review text. Name it with {}. It has: {}.",
            source,
            column_for("text"),
            listed(table.columns),
        )
    unnamed = not {"product_id", "product_title"} & {*roles, *chosen} and "title" not in chosen
    if unnamed and "title" in roles and _names_products(as_text(table[roles["title"]])):
        roles["product_title"] = roles.pop("title")
    return {role: roles[role] for role in NAMES if role in roles}


def _names_products(titles: pd.Series) -> bool:
    """Headlines vary and hold opinions. Products' names repeat and don't."""
    if len(titles) < 5 or (titles == "").any() or titles.nunique() > len(titles) / 4:
        return False
    verdicts = {"star", "stars"}.union(*(language.seeds for language in bundled().values()))
    return titles.str.lower().str.findall(r"\w+").map(verdicts.isdisjoint).mean() > 0.8
