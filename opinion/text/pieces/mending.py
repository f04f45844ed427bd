"""Mending: what exports and typing do to a word, undone."""

import re
from itertools import product

import numpy as np

from corpora.language import HIGH_RATING, LOW_RATING, Language
from opinion.arrays import Array

# A letter three times in a row. Arrow's engine has no back-references.
STRETCHED = "|".join(letter * 3 for letter in "abcdefghijklmnopqrstuvwxyz")
MOST_STRETCHES = 4  # in one word; each doubles the spellings to try
STARS = 5  # the scale of a rating that names none: "4★"
OVERSHOOT = 0.2  # of a scale; "11/10" is praise, and "25/10" a date
HIGH_SHARE = 0.8  # of a scale, from which a rating praises, as four stars do
LOW_SHARE = 0.4  # and up to which it complains, as two do

_STRETCH = re.compile(r"([^\W\d])\1\1+")
_READ_AS_GBK = re.compile("鈥[^ -~]")  # UTF-8's curly quotes and dashes, which ftfy doesn't know
_MARK_FOR_APOSTROPHE = re.compile(r"\b([a-z]+)[?;,]+([a-z])\b")
_HEART = re.compile(r"^(?:<3+)+(?=[.!,]*$)|(?<=[a-z!.])(?:<3+)+$")
_RATING = re.compile(r"^\W?(\d{1,3}(?:[.,]\d)?)(?:/(5|10|100)|[⭐★🌟])(\W*)$")
_TOP_MARK = re.compile(r"a+\++[.!,]*$")  # "a+++"
_STARS = re.compile("(?:[⭐★]\ufe0f?){2,}☆*|★☆+")


def mend(piece: str, language: Language) -> str:
    """One lower-case piece, with its encoding and apostrophes repaired, and "<3" as a heart."""
    if not piece.isascii():
        from ftfy import fix_encoding

        piece = _READ_AS_GBK.sub(_from_gbk, fix_encoding(piece))

    def rejoined(found: re.Match[str]) -> str:
        return found[1] + found[2] if found[1] + found[2] in language.contractions else found[0]

    piece = _MARK_FOR_APOSTROPHE.sub(rejoined, piece)
    return _HEART.sub("❤", piece).replace("</3", "💔").replace("^_^", "🙂")


def ratings(piece: str) -> tuple[str, list[str]]:
    """A piece without the rating that it gives, such as "9/10", and a token for that rating."""
    if found := _RATING.match(piece):
        token = _rated(float(found[1].replace(",", ".")) / int(found[2] or STARS))
        return found[3] if token else piece, token
    if _TOP_MARK.match(piece):
        return "", [HIGH_RATING]
    if found := _STARS.search(piece):
        filled = found[0].count("⭐") + found[0].count("★")
        return piece.replace(found[0], " "), _rated(min(filled / STARS, 1))
    return piece, []


def _rated(share: float) -> list[str]:
    if share <= LOW_SHARE:
        return [LOW_RATING]
    return [HIGH_RATING] if HIGH_SHARE <= share <= 1 + OVERSHOOT else []


def unstretched(word: str, language: Language) -> str:
    """Gives "love" for "loooove". A word that is like no known one stays as it is."""
    parts = _STRETCH.split(word)  # every second part is a stretched letter
    if not 0 < len(parts) // 2 <= MOST_STRETCHES:
        return word
    choices = [(part * 2, part) if at % 2 else (part,) for at, part in enumerate(parts)]
    spellings = map("".join, product(*choices))
    known = language.prior, language.stop_words, language.spelling.forms
    return next((one for one in spellings if any(one in own for own in known)), word)


def _split_contractions(language: Language) -> dict[tuple[str, str], list[str]]:
    """The two words for each contraction that has come apart, as "don t" and "do n't" have."""
    return {
        (short[:cut], short[cut:]): long.split()
        for short, long in language.contractions.items()
        for cut in (-1, -2)
        if len(long.split()) == 2
    }


def with_contractions_rejoined(
    token: Array, opens: Array, vocabulary: dict[str, int], language: Language
) -> Array:
    """`opens` marks each text's first token. The vocabulary gains the words that it lacks."""
    split = _split_contractions(language)
    ends = np.zeros(len(vocabulary), bool)
    ends[[vocabulary[end] for _, end in split if end in vocabulary]] = True
    at = np.flatnonzero(ends.take(token) & ~opens)
    before, after = token[at - 1], token[at]
    token = token.copy()
    for (start, end), spelled_out in split.items():
        if start in vocabulary and end in vocabulary:
            found = at[(before == vocabulary[start]) & (after == vocabulary[end])]
            numbers = [vocabulary.setdefault(word, len(vocabulary)) for word in spelled_out]
            token[found - 1], token[found] = numbers
    return token


def _from_gbk(found: re.Match[str]) -> str:
    return found[0].encode("gbk", "ignore").decode("utf-8", "ignore")
