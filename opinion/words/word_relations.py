"""How words are related, by spelling and by WordNet. Phrases are lower case, with spaces."""

from collections.abc import Iterable
from functools import lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from corpora import wordnet
from corpora.language import Language
from corpora.spelling import snowball
from corpora.wordnet import Lemma, Synset
from opinion.text.names import sanitise

RARE_SENSE = 0.1  # of the first sense's uses; a rarer sense is seldom the one that is meant
SHORTEST_STEM = 3  # letters; a shorter stem begins too many unrelated words
# Letters, from which a typo may have one, two and three edits. Short words lie close together.
LENGTHS_PER_EDIT = (4, 6, 9)

_remember = lru_cache(maxsize=50_000)


def share_stem(word: str, other: str, language: Language | None = None) -> bool:
    """Whether they have one stem, or one's stem begins the other's: "noise" and "noisy".

    English rules serve a language that names no stemmer, as they do in `inflections`.
    """
    stem = language.spelling.stem if language and language.spelling.stemmer else _english_stem
    shorter, longer = sorted((stem(word), stem(other)), key=len)
    return longer.startswith(shorter) if len(shorter) >= SHORTEST_STEM else longer == shorter


@_remember
def lemmas(phrase: str, parts: str = "nvar") -> tuple[str, ...]:
    """A phrase's dictionary forms in these parts of speech. There are none if it is unknown."""
    found = (form for part in parts for form in wordnet.base_forms(_entry(phrase), part))
    return tuple(dict.fromkeys(form.replace("_", " ") for form in found))


@_remember
def senses(phrase: str, most: int, parts: str = "n") -> tuple[Synset, ...]:
    """Up to `most` senses of each dictionary form, leaving out names and the plainly rare."""
    found = []
    for part in parts:
        for form in lemmas(phrase, part):
            entries = [e for e in wordnet.senses(_entry(form), part) if not _is_name(e.synset)]
            # WordNet's order means something only among senses that its corpus met.
            found += [
                entry.synset
                for entry in entries[:most]
                if entry.uses + 1 > entries[0].uses * RARE_SENSE
                or entry.synset.field == entries[0].synset.field
            ]
    return tuple(dict.fromkeys(found))


@_remember
def derived(phrase: str, most: int, parts: str) -> tuple[Lemma, ...]:
    """The entries of the same family as a phrase's commonest senses: cyclist for cycling."""
    forms = lemmas(phrase)
    own = [m for s in senses(phrase, most, parts) for m in s.lemmas() if spell(m) in forms]
    relations = ("derivationally_related_forms", "pertainyms")
    found = (other for m in own for relation in relations for other in m.related(relation))
    return tuple(sorted(found, key=lambda entry: (entry.synset, entry.name)))


def definition(phrase: str) -> list[str]:
    """The words that define a phrase's first sense."""
    return sanitise(" ".join(meaning.definition for meaning in senses(phrase, 1))).split()


def broader(meanings: Iterable[Synset]) -> list[Synset]:
    relations = ("hypernyms", "instance_hypernyms")
    return sorted(
        {up for one in meanings for relation in relations for up in one.related(relation)}
    )


def respell(word: str, known: Iterable[str]) -> tuple[str, float] | None:
    """The likeliest word behind a typo, and how alike they are. `known` words win ties."""
    edits = sum(len(word) >= length for length in LENGTHS_PER_EDIT)
    if not edits:
        return None
    near = process.extractOne(word, known, scorer=OSA.distance, score_cutoff=edits)
    # Any English word that is nearer explains the typo better.
    within = max(near[1] - 1, 0) if near else 1
    other = process.extractOne(
        word, wordnet.single_words(word[0]), scorer=OSA.distance, score_cutoff=within
    )
    best = other or near
    return (best[0], OSA.normalized_similarity(word, best[0])) if best else None


def spell(lemma: Lemma) -> str:
    """An entry as a phrase: "hot dog" for `hot_dog`."""
    return sanitise(lemma.name)


def _english_stem(word: str) -> str:
    """Snowball spells a final "y" as "i", which would part "tasty" from "tasteless"."""
    return snowball("english").stemWord(word).removesuffix("i")


def _entry(phrase: str) -> str:
    return phrase.replace(" ", "_")


def _is_name(meaning: Synset) -> bool:
    return meaning.field == "noun.person" and bool(meaning.related("instance_hypernyms"))
