"""What one English word is to another, by WordNet: a form of it, a synonym, a kind, a sibling."""

from bisect import bisect_left
from collections.abc import Iterable
from enum import Enum, auto
from functools import lru_cache

from corpora import wordnet
from corpora.wordnet import Lemma, Synset
from opinion.text.names import sanitise
from opinion.words.word_relations import broader, derived, lemmas, senses, share_stem, spell

COMMON_SENSES = 3  # a word's later senses lead to strangers
SHARED_ROOT = 3  # letters that a relative must begin with: quietness and quiet, but not loud
KIND_DEPTH = 4  # steps up from a kind: pizza, dish, nutriment, food
MOSTLY_VERB = 10  # times its uses as an adjective, as "works" and "parked" are
OFTEN = 0.25  # of a word's uses
UNTAGGED = 0.5  # uses for a sense that WordNet's makers never met in their texts
_PROPERTIES = ("noun.attribute", "noun.state")
_CONCRETE = frozenset(
    f"noun.{field}"
    for field in "animal artifact body food group location object person plant substance".split()  # noqa: SIM905
)

ENDING = 3  # letters at most, in which a regular form differs from its base

_remember = lru_cache(maxsize=20_000)


class Relation(Enum):
    FAMILY = auto()  # cleanliness, clean
    ROOT = auto()  # one is made from the name of a thing: minty, mint; but also parking, park
    OPPOSITE = auto()  # clean, dirty
    SYNONYM = auto()  # elevator, lift
    SIMILAR = auto()  # clean, spotless
    CONTRARY = auto()  # clean, filthy
    KIND = auto()  # food, pizza
    PARENT = auto()  # fridge, refrigerator; but also tea, beverage
    OTHER_THING = auto()  # breakfast, dinner; or dog, animal
    NONE = auto()


def relation(word: str, other: str) -> Relation:
    """What `other` is to `word`."""
    # A bathroom is a thing of its own, whatever root it shares with a bathtub.
    two_things = is_thing(word) and is_thing(other)
    meanings = _likeliest(other) | {*senses(other, 1, "v" * other.endswith("ed"))}
    rooted = other[:SHARED_ROOT] == word[:SHARED_ROOT] and not two_things
    family = rooted and meanings & _family(word)
    if family or {*lemmas(word)} & {*lemmas(other)}:
        shorter, longer = sorted((word, other), key=len)
        if is_thing(shorter) and shorter not in lemmas(longer, "n"):
            return Relation.ROOT
    if family:
        return Relation.FAMILY
    if _opposite(word) & {other, *lemmas(other, "na")}:
        # Only qualities have opposites. Hardware and software are just two things.
        qualities = is_adjective(word) or is_adjective(other) or is_property(word)
        return Relation.OPPOSITE if qualities else Relation.OTHER_THING
    own, its = set(senses(word, COMMON_SENSES)), set(senses(other, COMMON_SENSES))
    if any(entry.synset in _usual(word) for entry in _entries(other, main_part(word))):
        return Relation.SYNONYM
    shades = is_adjective(other) and not is_thing(word)  # "spacious" is like "roomy", not "room"
    if shades and _usual(other) & _similar(word):
        return Relation.SIMILAR
    if shades and _usual(other) & _contrary(word):
        return Relation.CONTRARY
    if main_part(word) == main_part(other) == "n":
        if own & _above(its, KIND_DEPTH):
            return Relation.KIND
        if {*senses(other, 1)} & _above(senses(word, 1), 1):
            return Relation.PARENT
        fields = {one.field for one in senses(word, 1)} & _CONCRETE
        alike = any(entry.synset.field in fields for entry in _entries(other, "n"))
        if alike or its & _above(own, KIND_DEPTH) or _above(own, 2) & _above(its, 2):
            return Relation.OTHER_THING
    return Relation.NONE


def relatives(word: str) -> set[str]:
    """The dictionary forms that may be a word's family, opposites or synonyms."""
    meanings = _family(word) | _similar(word) | _contrary(word)
    return {spell(entry) for one in meanings for entry in one.lemmas()} | _opposite(word)


@_remember
def main_part(word: str) -> str:
    """The part of speech that a word most often is, or nothing if WordNet lacks it."""
    uses = _uses(word)
    return max(uses, key=uses.__getitem__) if any(uses.values()) else ""


@_remember
def is_adjective(word: str) -> bool:
    """Verbs are left aside: in a review, "clean" and "crowded" describe."""
    uses = _uses(word)
    return (
        uses["a"] + uses["r"] >= max(uses["n"], UNTAGGED) and uses["a"] >= uses["v"] / MOSTLY_VERB
    )


def is_adverb(word: str) -> bool:
    return main_part(word) == "r"


@_remember
def is_food(word: str) -> bool:
    usual = (wordnet.senses(form, "n")[0].synset for form in wordnet.base_forms(word, "n"))
    return any(meaning.field == "noun.food" for meaning in usual)


def is_comparative(word: str) -> bool:
    return word.endswith("er") and any(form != word for form in lemmas(word, "a"))


def is_property(word: str) -> bool:
    """Whether a noun names what things have, as "durability" does, and not a thing or a deed."""
    return main_part(word) == "n" and any(one.field in _PROPERTIES for one in senses(word, 1))


@_remember
def is_thing(word: str) -> bool:
    """Whether a word is often a noun, and then names something that one can point at."""
    return is_often(word, "n") and can_be_thing(word)


def can_be_thing(word: str) -> bool:
    return any(meaning.field in _CONCRETE for meaning in senses(word, 1))


def is_often(word: str, part: str) -> bool:
    uses = _uses(word)
    return uses[part] > OFTEN * sum(uses.values())


@_remember
def antonyms(adjective: str) -> list[str]:
    """The direct opposites of its common senses."""
    entries = (entry for one in senses(adjective, COMMON_SENSES, "a") for entry in one.lemmas())
    own = (entry for entry in entries if spell(entry) in lemmas(adjective, "a"))
    return [spell(other) for entry in own for other in entry.related("antonyms")]


def is_form(word: str, other: str) -> bool:
    """Whether what looks like a word's plural or singular is one: not "news" of "new"."""
    if is_adjective(word):
        return word == other
    return not (lemmas(word) and lemmas(other)) or bool({*lemmas(word)} & {*lemmas(other, "nv")})


@_remember
def is_term(words: tuple[str, ...], parts: str = "na") -> bool:
    """Whether the dictionary has these words as one noun or adjective: "hot tub", "check-in"."""
    if len(words) == 2 and not _may_follow(words[0], words[1][:-ENDING] or words[1][:1]):
        return False  # as for nearly every neighbour of a word, and far quicker to tell
    joints = ("_", "-", "") if min(map(len, words)) >= SHARED_ROOT else ("_", "-")
    return any(wordnet.base_forms(joint.join(words), part) for joint in joints for part in parts)


@_remember
def is_common_word(word: str) -> bool:
    """Whether it is more than a name: "park", but not "Toyota" or "Chicago"."""
    return any(entry.name.islower() for part in "nvar" for entry in _entries(word, part))


def is_proper_name(phrase: str) -> bool:
    return any(meaning.related("instance_hypernyms") for meaning in senses(phrase, 1))


@_remember
def changes_meaning(pair: tuple[str, str], word: str) -> bool:
    """Whether two words name something other than the one of them: "hot dog", "ice cream"."""
    meanings = senses(" ".join(pair), COMMON_SENSES)
    if not meanings:
        return False
    if set(senses(word, COMMON_SENSES)) & {*meanings, *_above(meanings, KIND_DEPTH)}:
        return False
    described = sanitise(" ".join(meaning.definition for meaning in meanings)).split()
    return not {form for one in described for form in lemmas(one)} & set(lemmas(word))


def _may_follow(word: str, start: str) -> bool:
    """Whether some entry begins with the word, and goes on with these letters."""
    followers = _followers(word)
    at = bisect_left(followers, start)
    return at < len(followers) and followers[at].startswith(start)


@_remember
def _followers(word: str) -> list[str]:
    return sorted(rest.lstrip("_-") for rest in wordnet.continuations(word))


@_remember
def _uses(word: str) -> dict[str, float]:
    return {part: sum(entry.uses + UNTAGGED for entry in _entries(word, part)) for part in "nvar"}


@_remember
def _entries(word: str, part: str) -> list[Lemma]:
    return [e for form in wordnet.base_forms(word, part) for e in wordnet.senses(form, part)]


@_remember
def _usual(word: str) -> frozenset[Synset]:
    """The senses that a word most likely has."""
    part = "a" if is_adjective(word) and main_part(word) != "r" else main_part(word)
    return frozenset(senses(word, COMMON_SENSES, part))


def _likeliest(word: str) -> frozenset[Synset]:
    """A noun's senses lie further apart than other words' do."""
    return frozenset(senses(word, 1)) if main_part(word) == "n" else _usual(word)


@_remember
def _family(word: str) -> frozenset[Synset]:
    """Its usual senses, and those of the words that share their root, two steps away at most."""
    found = set(_usual(word))
    if any(one.field == "noun.person" for one in _likeliest(word)):
        return frozenset(found)  # whoever mentions writing is no writer
    if word.endswith("liness"):  # WordNet leads from cleanliness to cleanly, and stops there
        found |= _usual(word.removesuffix("liness"))
    adjective = word.removesuffix("e") + "y"  # WordNet leads from noisy to noise, but not back
    if any(spell(entry) in lemmas(word, "n") for entry in derived(adjective, 1, "a")):
        found |= _usual(adjective)
    for _ in range(2):
        rooted = [e for one in found for e in one.lemmas() if _shares_root(e, word)]
        akin = [other for entry in rooted for other in _derived(entry)]
        qualities = (e for one in found for a in one.related("attributes") for e in a.lemmas())
        akin += [entry for entry in qualities if share_stem(entry.name, word)]
        found |= {entry.synset for entry in akin if _shares_root(entry, word)}
    return frozenset(found)


@_remember
def _opposite(word: str) -> frozenset[str]:
    rooted = [e for one in _family(word) for e in one.lemmas() if share_stem(e.name, word)]
    opposites = [other for entry in rooted for other in entry.related("antonyms")]
    opposites += [other for entry in opposites for other in _derived(entry)]
    return frozenset(map(spell, opposites))


@_remember
def _similar(word: str) -> frozenset[Synset]:
    return _with_shades({one for one in _family(word) if one.part in "as"}) - _contrary(word)


@_remember
def _contrary(word: str) -> frozenset[Synset]:
    return _with_shades({one for other in _opposite(word) for one in senses(other, 1, "a")})


def _with_shades(heads: set[Synset]) -> frozenset[Synset]:
    relations = ("similar_tos", "also_sees")
    return frozenset(heads).union(*(one.related(name) for one in heads for name in relations))


def _derived(entry: Lemma) -> list[Lemma]:
    return [*entry.related("derivationally_related_forms"), *entry.related("pertainyms")]


def _shares_root(entry: Lemma, word: str) -> bool:
    return entry.name[:SHARED_ROOT].lower() == word[:SHARED_ROOT]


def _above(meanings: Iterable[Synset], steps: int) -> set[Synset]:
    found: set[Synset] = set()
    for _ in range(steps):
        meanings = broader(meanings)
        found.update(meanings)
    return found
