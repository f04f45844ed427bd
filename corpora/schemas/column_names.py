"""The roles that a review column's name suggests: as a whole, or else by its parts."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, lru_cache

from corpora.cells.values import fold
from corpora.language import export_words
from corpora.reading.nesting import OUTER

# Earlier names win, and those of the language files come last. Case, accents, spaces and
# punctuation don't count.
_NAMES = {
    "text": """text review_text review_body body review content comment comments review_content
        reviews_text reviews review_comment review_comment_message feedback
        consumer_complaint_narrative complaint_what_happened""",
    "title": """title review_title review_headline headline summary reviews_title review_summary
        subject""",
    "pros": "",
    "cons": "",
    "product_id": """product_id parent_asin asin business_id item_id sku product_handle product
        clothing_id listing_id hotel_id restaurant_id app_id place_id movie_id book_id key item
        airline_name hotel restaurant app model game movie book asins package_name""",
    "product_title": """product_title product_name item_name business_name hotel_name
        restaurant_name app_name place_name movie_title book_title""",
    "category": """category product_category main_category category_name class_name product_type
        categories""",
    "user_id": """user_id reviewer_id customer_id author_id reviewer_email user_name reviewer_name
        customer_name profile_name author_name reviews_username author reviewer user customer""",
    "date": """date review_date unix_review_time timestamp time review_time created_at date_posted
        reviews_date published_at created at""",
    "edited": "",
    "stars": """stars star_rating rating overall overall_rating review_rating reviews_rating
        review_score score rate star recommendation recommended voted_up thumbs
        thumbs_up liked""",
    "helpful_votes": """helpful_votes helpful_vote helpfulness_numerator helpful_yes helpful
        thumbs_up_count useful votes_up positive_feedback_count helpful_count
        total_positive_feedback_count total_pos_feedback_count""",
    "total_votes": "total_votes helpfulness_denominator total_feedback_count",
    "unhelpful_votes": """unhelpful_votes helpful_no thumbs_down_count total_negative_feedback_count
        total_neg_feedback_count""",
    "city": "city town",
    "version": "version review_created_version app_version app_version_name software_version",
    "country": "country country_code reviewer_country author_country storefront marketplace",
    "language": "language lang language_code reviewer_language review_language locale",
    "review_id": "review_id recommendation_id",
}
ROLES = tuple(_NAMES)
TEXT_ROLES = ("text", "pros", "cons")
PRODUCT_ROLES = ("product_id", "product_title")
LONGEST_NAME = 200  # characters that are read; a row of data may have been taken for the header
# These hold the review only in a table that has no better column.
_VAGUE_TEXT = "description message sentence opinion verbatim"
# What an object around the reviews can say of each of them. Its rating is an average.
_OUTER_ROLES = (*PRODUCT_ROLES, "category", "city", "version", "country", "language", "review_id")

# A name's parts say whose column it is, and what of theirs it holds.
_PLACES = "hotel restaurant place venue business property location branch store shop"
_SELLERS = "location branch store shop company firm employer"  # may stand beside the product too
_SUBJECTS = {
    "review": "review reviews comment comments feedback",
    "author": "author reviewer user customer consumer guest buyer critic member profile",
    "product": f"""product item listing app application movie film book game album airline course
        drug {_PLACES} {_SELLERS}""",
}
_NEUTRAL = """attributes attribution node data value label im display overall main full unit
    unix epoch millis seconds since utc gmt iso the of and on at what do did you your about most
    my is it which how would buy"""
_TEXT = "text body content message"
_TIME = "date dates time datetime timestamp"


class Tier(IntEnum):
    """How surely a name stands for a role."""

    WHOLE = 0
    BY_PARTS = 1
    VAGUE = 2


@dataclass(frozen=True)
class _Rule:
    role: str
    subjects: str  # "none" is for a name without one
    needs: str  # any of these parts
    allows: str = ""  # and no others but these
    alone: bool = False  # or the subject by itself


_RULES = (
    _Rule("text", "review none author", _TEXT),
    _Rule("text", "review", "description details", alone=True),
    _Rule("title", "review none", "title headline heading header summary subject", "text"),
    _Rule("pros", "review none", "pros pro positive positives liked like likes", f"{_TEXT} best"),
    _Rule("pros", "review none", "advantages strengths", _TEXT),
    _Rule("cons", "review none", "cons con negative negatives disliked dislike dislikes", _TEXT),
    _Rule("cons", "review none", "disadvantages weaknesses", _TEXT),
    _Rule("product_id", "product", "id uuid identifier key code sku asin handle slug"),
    _Rule("product_title", "product", "name title handle", "text", alone=True),
    _Rule("category", "product none", "category categories", "name primary"),
    _Rule("user_id", "author", "id uuid steamid name username nickname email", alone=True),
    _Rule("user_id", "review none", "username nickname email"),
    _Rule("date", "review none", f"{_TIME} created published posted submitted written"),
    _Rule("date", "review none", _TIME, "create creation publish post submit submission added"),
    _Rule("edited", "review none", "updated update modified edited edit", f"{_TIME} last"),
    _Rule("stars", "review none author product", "star stars rating rate score", "number"),
    _Rule("helpful_votes", "review none", "helpful helpfulness useful upvotes", "count vote votes"),
    _Rule("city", "product none", "city town locality", "name address"),
    _Rule("version", "review product none", "version", "name"),
    _Rule("country", "review author product none", "country territory", "code name"),
    _Rule("language", "review author none", "language lang locale", "code"),
    _Rule("review_id", "review", "id uuid guid"),
)
_SUBJECT_OF = {word: subject for subject, words in _SUBJECTS.items() for word in words.split()}


@lru_cache(4_096)
def suggested(column: str) -> Mapping[str, tuple[Tier, int]]:
    """Each role with a rank. Of several columns for one role, the lowest rank wins."""
    outer = column.startswith(OUTER)
    name = column.removeprefix(OUTER)
    parts = parts_of(name)
    subject = subject_of(column)
    rest = {*parts} - _SUBJECT_OF.keys()
    ranks = {}
    for rule in (rule for rule in _RULES if parts and subject in rule.subjects.split()):
        needed = rest.intersection(rule.needs.split()) or (rule.alone and not rest)
        if needed and rest <= {*rule.needs.split(), *rule.allows.split()}:
            vague = rule.role in PRODUCT_ROLES and not {*parts}.isdisjoint(_SELLERS.split())
            length = len(parts) if rest else len(parts) + 2  # "hotel name" goes before "hotel"
            ranks[rule.role] = (Tier.VAGUE if vague else Tier.BY_PARTS, length)
    if parts in (["location"], ["store"], ["shop"]):  # as often the author's, or "App Store"
        ranks.clear()
    if subject == "review":  # as in the Play API's `userComment.thumbsUpCount`
        own = _whole_names().get(_key("".join(p for p in parts if p not in _SUBJECT_OF)), {})
        ranks |= {role: (Tier.BY_PARTS, len(parts)) for role in own if role.endswith("_votes")}
    for role, rank in _whole_names().get(_key("".join(parts)), {}).items():
        ranks[role] = (max(rank[0], Tier.BY_PARTS), 0)
    if not outer:
        ranks |= _whole_names().get(_key(name), {})
    if "".join(parts) in _VAGUE_TEXT.split():
        ranks["text"] = (Tier.VAGUE, 0)
    if outer:
        return {role: (Tier.VAGUE, rank[1]) for role, rank in ranks.items() if role in _OUTER_ROLES}
    return ranks


def names_for(role: str) -> list[str]:
    """The whole names that surely stand for a role, in all the bundled languages."""
    return [*_NAMES[role].split(), *export_words().get(role, ())]


@cache
def _whole_names() -> Mapping[str, Mapping[str, tuple[Tier, int]]]:
    """By a name's key, its rank for each role."""
    ranks: dict[str, dict[str, tuple[Tier, int]]] = {}
    for role in ROLES:
        ambiguous = export_words().get(f"ambiguous:{role}", ())
        for tier, names in ((Tier.WHOLE, names_for(role)), (Tier.VAGUE, ambiguous)):
            for at, name in enumerate(names):
                ranks.setdefault(_key(name), {}).setdefault(role, (tier, at))
    return ranks


def _key(name: str) -> str:
    """Headers often lose their accents, and Turkish capitals lose the difference of i and ı."""
    return fold(unicodedata.normalize("NFKD", name[:LONGEST_NAME])).replace("ı", "i")


def words_in(name: str) -> list[str]:
    """In lower case, and parted at punctuation and in camelCase."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def parts_of(name: str) -> list[str]:
    """Its content words, in lower case: of `attributes.createdAt`, only created."""
    words = words_in(name[:LONGEST_NAME])
    split = (
        [word[:-2], "id"] if word[:-2] in _SUBJECT_OF and word[-2:] == "id" else [word]
        for word in words
    )
    return [part for parts in split for part in parts if part not in _NEUTRAL.split()]


def names_places(column: str) -> bool:
    return not {*parts_of(column)}.isdisjoint(_PLACES.split())


def subject_of(column: str) -> str:
    """Whose column it is: the review's, the author's, the product's, or "none" if it doesn't say.

    The last subject counts, so a user's comment is a review. A user's company gives "".
    """
    usual = "product" if column.startswith(OUTER) else "none"
    subjects = [_SUBJECT_OF[part] for part in parts_of(column) if part in _SUBJECT_OF]
    return "" if subjects[-2:] == ["author", "product"] else [usual, *subjects][-1]
