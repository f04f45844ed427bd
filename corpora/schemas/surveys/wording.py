"""What a column's header says when it is read as a question. Only English wording is known."""

import re
from functools import lru_cache

from corpora.schemas.column_names import subject_of, suggested, words_in

LONGEST = 500  # characters of a header that are read; a question may follow a long preamble

_ASKING = re.compile(
    r"^(?:q?\d+ )?(?:what|why|how|which|where|who|please|tell|describe|explain|any|anything"
    r"|is there|do you|did you|if you|overall how)\b \w+"
)
_INVITING = re.compile(
    r"\b(?:why|reasons?|comments?|feedback|thoughts|explain|describe|tell us|anything|else|think"
    r"|verbatim|narrative|remarks|own words|happened|elaborate|open ended)\b"
)
_FOR_COMPLAINTS = re.compile(
    r"\b(?:improv\w+|(?:do|done|be|been|make|made|serve|doing)(?: \w+){0,3} better|differently"
    r"|dislikes?d?|(?:not|didnt|dont) (?:you )?(?:like|enjoy|work|go|good)\w*(?: well)?"
    r"|(?:like|enjoy)d?(?:ed)? (?:the )?least|least (?:liked?|favou?rite|useful|helpful|valuable)"
    r"|worst|wrong|bad|missing|disappoint\w+|frustrat\w+|annoy\w+|lowlights?|suggestions?"
    r"|(?:would|could|should) (?:you|we) (?:like to )?(?:change|fix)|could change)\b"
)
_FOR_PRAISE = re.compile(
    r"\b(?:(?:was|is|were|whats) (?:\w+ )?(?:good|great)|(?:do|did|does|doing|done|went|works?"
    r"|worked) (?:\w+ )?well|(?:do|did) you (?:\w+ )?(?:like|love|enjoy|value|appreciate)"
    r"|(?:like|love|enjoy)d?(?:ed)? (?:the )?(?:most|best)|best (?:things?|parts?)|favou?rite"
    r"|highlights?|impressed|most (?:useful|helpful|valuable))\b"
)
# These ask for a verdict, or for its cause, and leave its side open: "Why was it good or bad?"
_UNSIDED = re.compile(
    r"^(?:q?\d+ )?how (?:good|bad|well)|\b(?:comments?|feedback|thoughts)\b|good or"
)
_CONTACT = re.compile(
    r"\b(?:e ?mail|phone|mobile number|telephone|address|ip|id|zip|post ?code|postal|birth\w*|dob"
    r"|url|link|latitude|longitude|signature|username|contact details|initials|reference)\b"
)
_PERSON = re.compile(
    r"\b(?:who|whom|names?|surname|by|requester|submitter|assignee|assigned|agent|owner|manager"
    r"|supervisor|employee|rep|representative|recipient|respondent|technician|driver|server|doctor"
    r"|nurse|teacher|instructor|trainer|tutor|advis[eo]r|consultant|person|member|contact)\b"
)
_OWN_DETAILS = re.compile(
    r"\byour (?:\w+ )?(?:name|e ?mail|phone|number|address|contact|details)\b"
)
_OF_A_KIND = re.compile(r"\b(?:type|kind|segment|tier|level|group|role|status|how)\b")


@lru_cache(4_096)
def plain(header: str) -> str:
    """Its words in lower case, between single spaces."""
    return " ".join(words_in(re.sub("['’]", "", header[-LONGEST:])))


def is_question(header: str) -> bool:
    return bool(re.search("[?？؟]", header) or _ASKING.match(plain(header)))


def invites_words(header: str) -> bool:
    return bool(_INVITING.search(plain(header)))


def asks_who(header: str) -> bool:
    """As "To discuss your feedback, leave your name" does, whatever else it says."""
    return bool(_OWN_DETAILS.search(plain(header)))


def side_of(header: str) -> int:
    """-1 if it asks for complaints, 1 if for praise, and 0 if for both or for neither."""
    roles = suggested(header)
    words = plain(header)
    if "pros" in roles or "cons" in roles:
        return 1 if "pros" in roles else -1
    # "What did you like least?" holds "did you like", so the complaint's words go first.
    rest, complaints = _FOR_COMPLAINTS.subn("", words)
    praise = _FOR_PRAISE.search(rest) or (complaints and re.search(r"\blike (?:or|and)\b", rest))
    return 0 if _UNSIDED.search(words) else bool(praise) - bool(complaints)


def is_personal(header: str) -> bool:
    """Whether its answers could say who someone is, be it the respondent or one of the staff."""
    words = plain(header)
    if "user_id" in suggested(header) or _CONTACT.search(words):
        return True
    of_a_place = subject_of(header) == "product" and _PERSON.findall(words) == ["name"]
    return bool(_PERSON.search(words)) and not of_a_place and not _OF_A_KIND.search(words)
