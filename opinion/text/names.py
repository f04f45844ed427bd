"""Names and short lists as users type them."""

import re
from collections.abc import Sequence

from unidecode import unidecode

from corpora.errors import check_query


def sanitise(name: str) -> str:
    """A name as it is matched: no case, accents or punctuation."""
    return " ".join(re.findall(r"[a-z0-9]+", unidecode(name).lower().replace("'", "")))


def stem(word: str) -> str:
    """What a singular and its plural share, without WordNet: "berr" for berry and berries."""
    return re.sub(r"(?<=...)(?:ies|ie|y|es|e|(?<!s)s)$", "", word)


def word_list(given: str | Sequence[str]) -> tuple[str, ...]:
    """Words or phrases, from a list or from text with commas between them."""
    text = check_query(given) if isinstance(given, str) else ",".join(given)
    return tuple(dict.fromkeys(filter(None, map(str.strip, text.replace(";", ",").split(",")))))


def need_list(given: str | Sequence[str]) -> tuple[str, ...]:
    """As `word_list`, and "mileage and comfort" is two needs."""
    return word_list(
        [re.sub(r"(?i)\s(?:and|or|but|with|&|\+)\s", ",", f" {n} ") for n in word_list(given)]
    )
