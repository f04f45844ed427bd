"""How words are related, by spelling and by WordNet. Phrases are lower case, with spaces."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from rapidfuzz import process
from rapidfuzz.distance import OSA
from unidecode import unidecode

from corpora.wordnet import single_words, wordnet

RARE = 0.1  # of the first sense's uses

_remember = lru_cache(maxsize=50_000)


def sanitise(name: str) -> str:
    """A name as it is matched: no case, accents or punctuation."""
    return " ".join(re.findall(r"[a-z0-9]+", unidecode(name).lower().replace("'", "")))


def stem(word: str) -> str:
    """What a singular and its plural share, without WordNet: "berr" for berry and berries."""
    return re.sub(r"(?<=...)(?:ies|ie|y|es|e|(?<!s)s)$", "", word)


@_remember
def lemmas(phrase: str, parts: str = "nvar") -> tuple[str, ...]:
    """A phrase's dictionary forms. There are none if WordNet doesn't know it."""
    with wordnet() as reader:
        found = (form for part in parts for form in reader._morphy(_entry(phrase), part))
        return tuple(dict.fromkeys(form.replace("_", " ") for form in found))


@_remember
def senses(phrase: str, most: int, parts: str = "n") -> tuple[Any, ...]:
    """Up to `most` senses of each dictionary form, leaving out names and the plainly rare."""
    with wordnet() as reader:
        found = []
        for part in parts:
            for form in lemmas(phrase, part):
                entries = [e for e in reader.lemmas(_entry(form), part) if not _is_name(e)]
                # WordNet's order means something only among senses that its corpus met.
                usual = entries[0].count() * RARE if entries else 0
                field = entries[0].synset().lexname() if entries else ""
                found += [
                    entry.synset()
                    for entry in entries[:most]
                    if entry.count() + 1 > usual or entry.synset().lexname() == field
                ]
        return tuple(dict.fromkeys(found))


@_remember
def derived(phrase: str, most: int, parts: str) -> tuple[Any, ...]:
    """The entries of the same family as a phrase's commonest senses: cyclist for cycling."""
    forms = lemmas(phrase)
    with wordnet():
        own = [m for s in senses(phrase, most, parts) for m in s.lemmas() if spell(m) in forms]
        found = (r for m in own for r in m.derivationally_related_forms() + m.pertainyms())
        return tuple(sorted(found, key=repr))


def definition(phrase: str) -> list[str]:
    """The words that define a phrase's first sense."""
    return sanitise(" ".join(meaning.definition() for meaning in senses(phrase, 1))).split()


def broader(meanings: Iterable[Any]) -> list[Any]:
    with wordnet():
        return sorted({up for one in meanings for up in one.hypernyms() + one.instance_hypernyms()})


def respell(word: str, known: Iterable[str]) -> tuple[str, float] | None:
    """The likeliest word behind a typo, and how alike they are. `known` words win ties."""
    if len(word) < 4:
        return None
    slips = 1 if len(word) < 6 else 2 if len(word) < 9 else 3
    near = process.extractOne(word, known, scorer=OSA.distance, score_cutoff=slips)
    # Any English word that is nearer explains the typo better.
    within = max(near[1] - 1, 0) if near else 1
    other = process.extractOne(
        word, single_words(word[0]), scorer=OSA.distance, score_cutoff=within
    )
    best = other or near
    return (best[0], OSA.normalized_similarity(word, best[0])) if best else None


def spell(lemma: Any) -> str:
    return sanitise(lemma.name())


def _entry(phrase: str) -> str:
    return phrase.replace(" ", "_")


def _is_name(entry: Any) -> bool:
    return entry.synset().lexname() == "noun.person" and bool(entry.synset().instance_hypernyms())
