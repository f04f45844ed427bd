"""Names and short lists as users type them."""

import re
from collections.abc import Sequence

from unidecode import unidecode

from corpora.errors import check_query

SHORTEST_PLURAL = 4  # letters; "gas" and "bus" are no plurals

_IDEOGRAPH = re.compile("([\u3400-\u9fff])")
_PLURAL_OR_SINGULAR_ENDING = re.compile(r"(?<=...)(?:ies|ie|ys|y|es|e|(?<!s)s)$")


def sanitise(name: str) -> str:
    """A name as it is matched: no case, accents or punctuation."""
    # Many Chinese characters sound alike, so they are not transliterated.
    parts = _IDEOGRAPH.split(name)
    plain = (part if at % 2 else unidecode(part).lower() for at, part in enumerate(parts))
    return " ".join(re.findall(r"[^\W_]+", " ".join(plain).replace("'", "")))


def stem(word: str) -> str:
    """What an English singular and its plural share: "berr" for "berry" and "berries".

    Snowball cuts too much for names. It would take "dressing" for "dress", and "parking" for
    "park".
    """
    return _PLURAL_OR_SINGULAR_ENDING.sub("", word)


def word_list(given: str | Sequence[str]) -> tuple[str, ...]:
    """Words or phrases, from a list or from text with commas between them."""
    text = check_query(given) if isinstance(given, str) else ",".join(given)
    return tuple(dict.fromkeys(filter(None, map(str.strip, re.split("[,;，、；،]", text)))))


def inflections(word: str) -> list[str]:
    """A word, then the spellings that its plural or its singular may have by English rules.

    Most are no words, so the caller keeps those that it knows. Other languages lose little by
    that, since their stemmers have already made one word of such forms.
    """
    spellings = [word, word + "s"]
    if len(word) >= SHORTEST_PLURAL and not word.endswith("ss"):
        spellings.append(word.removesuffix("s"))
    if word.endswith(("ses", "xes", "hes")):
        spellings.append(word.removesuffix("es"))
    elif word.endswith(("s", "x", "ch", "sh")):
        spellings.append(word + "es")
    if word.endswith("y"):
        spellings.append(word.removesuffix("y") + "ies")
    elif word.endswith("ies"):
        spellings.append(word.removesuffix("ies") + "y")
    return list(dict.fromkeys(spellings))
