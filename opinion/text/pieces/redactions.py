"""Redaction masks, which stand where a name, a date or an amount was, and are no words.

Asterisks need no pattern, since no token holds one.
"""

import numpy as np

from opinion.arrays import Array

# Only these make a tag, since "[VERY DISAPPOINTED]" is the writer's own.
_TAGGED = (
    "redacted|removed|masked|hidden|deleted|withheld|name|person|first|last|full|customer|agent"
    "|company|organi[sz]ation|location|address|e-?mail|phone|url|ip|date|time|credit|card|account"
    "|order|number|id|ssn|amount|pii"
)
_TAG = rf"(?:{_TAGGED})(?:[ _-](?:{_TAGGED}|\d{{1,3}})){{0,3}}"
_PART = r"[/-](?:x{2,40}\d{0,6}|\d{1,4})"
# For Arrow's engine and Python's alike. "XX" alone may be a size, and "XXL" is one.
MASK = (
    rf"(?i)\b(?:\d{{1,4}}[/-]){{0,3}}(?:x{{3,40}}\d{{0,6}}|xx{_PART})(?:{_PART}){{0,6}}(?:['’]s)?\b"
    rf"|\{{\$[\d,.]{{1,20}}\}}|\{{\{{[\w .]{{1,40}}\}}\}}|[\[<{{]{_TAG}[\]>}}]"
)
_LOWER_CASE = 0x20  # the bit that an ASCII capital lacks


def signs(letters: Array) -> Array:
    """Among some bytes, where a mask may be that no bracket of markup opens."""
    crosses = np.flatnonzero(letters | _LOWER_CASE == ord("x"))
    return np.append(crosses[:-1][np.diff(crosses) == 1], np.flatnonzero(letters == ord("{")))
