"""What an event's name says by its words. In doubt, it says nothing."""

import re
import unicodedata
from enum import IntEnum

from corpora.cells.values import fold


class Meaning(IntEnum):
    DISLIKE = 0
    GLANCE = 1
    LUKEWARM = 2  # a middling rating, or none where others have one
    LIKE = 3


def _forms(listed: str, *endings: str) -> frozenset[str]:
    stems = ((word, word.removesuffix("e"), word + word[-1]) for word in listed.split())
    return frozenset(
        stem + end for own in stems for stem in own for end in ("", "s", "ed", *endings)
    )


_DISLIKES = _forms(
    """dislike refund return cancel cancellation remove removal delete unlike unfollow unsubscribe
    unfavorite unfavourite hide hidden skip complain complaint block report reject downvote
    thumbsdown chargeback notinterested hate removefromcart"""
)
# The last seven are the critiques of a venue.
_GLANCES = _forms(
    """view pageview pv browse click impression look open search seen detail scroll abandon fail
    decline void expire cheaper nicer traditional creative livelier quieter cuisine""",
    "ing",
)
_LIKES = _forms(
    """like love purchase buy bought order transaction checkout paid deliver complete ship sale
    fulfil fulfill success successful pickedup accept confirm message contact cart addtocart basket
    wishlist fav favorite favourite bookmark save follow subscribe subscription share comment rate
    review visit checkin book reserve reservation apply applied download install play listen watch
    read rent upvote thumbsup entry end""",
    "ing",
)
_NEUTRAL = _forms(
    "add to first new item product ad video page user event create place send sent made begin start"
)
_DENIALS = frozenset({"no", "not", "non", "never"})


def meaning_of(name: str) -> Meaning | None:
    """One word makes a dislike or a glance. A like has no word that might say otherwise."""
    name = unicodedata.normalize("NFKC", name)
    words = {*re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())}
    if fold(name) in _DISLIKES | _GLANCES | _LIKES:
        words = {fold(name)}
    if words & _DENIALS:
        return None
    if words & _DISLIKES:
        return Meaning.DISLIKE
    if words & _GLANCES:
        return Meaning.GLANCE
    return Meaning.LIKE if words & _LIKES and words <= _LIKES | _NEUTRAL else None
