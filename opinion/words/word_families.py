"""What one English word is to another, by WordNet: a form of it, a synonym, a kind, a sibling.

Parts of speech go by WordNet's letters: n, v, a (adjective), s (its satellite) and r (adverb).
"""

from bisect import bisect_left
from collections.abc import Iterable
from enum import Enum, auto
from functools import lru_cache

from corpora import wordnet
from corpora.wordnet import Lemma, Synset
from opinion.text.names import sanitise
from opinion.words.word_relations import broader, derived, lemmas, senses, share_stem, spell

COMMON_SENSES = 3  # a word's later senses lead to unrelated words
# Letters that a derived word must begin with: "quietness" and "quiet", but not "loud". WordNet has
# linked the two already, and stems would part "comfort" from "comfy", and "privacy" from "private".
SHARED_PREFIX = 3
FAMILY_DEPTH = 2  # derivations away: "comfort", "comfortable", "comfortably"
KIND_DEPTH = 4  # hypernyms up from a kind: pizza, dish, nutriment, food
SIBLING_DEPTH = 2  # hypernyms up, within which two things that meet are siblings
MOSTLY_VERB = 10  # times its uses as an adjective, from which it is a verb: "works", "parked"
OFTEN = 0.25  # of a word's uses, from which a part of speech is one of its usual ones
PSEUDO_COUNT = 0.5  # uses added to each sense, since WordNet's tagged texts lack most senses
LONGEST_ENDING = 3  # letters in which a regular form differs from its base: "-ing"
SHORTEST_COMPOUND_PART = 3  # letters; shorter words join up by chance, as "car" and "go" do

_PROPERTIES = ("noun.attribute", "noun.state")
_CONCRETE = frozenset(
    f"noun.{field}"
    for field in "animal artifact body food group location object person plant substance".split()  # noqa: SIM905
)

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
    in_family = _in_family(word, other)
    if in_family or {*lemmas(word)} & {*lemmas(other)}:
        shorter, longer = sorted((word, other), key=len)
        if is_thing(shorter) and shorter not in lemmas(longer, "n"):
            return Relation.ROOT
    if in_family:
        return Relation.FAMILY
    if _opposite(word) & {other, *lemmas(other, "na")}:
        # Only qualities have opposites. Hardware and software are just two things.
        qualities = is_adjective(word) or is_adjective(other) or is_property(word)
        return Relation.OPPOSITE if qualities else Relation.OTHER_THING
    if any(entry.synset in _usual(word) for entry in _entries(other, main_part(word))):
        return Relation.SYNONYM
    if is_adjective(other) and not is_thing(word):  # "spacious" is like "roomy", not "room"
        if _usual(other) & _similar(word):
            return Relation.SIMILAR
        if _usual(other) & _contrary(word):
            return Relation.CONTRARY
    if main_part(word) == main_part(other) == "n":
        return _between_nouns(word, other)
    return Relation.NONE


def _in_family(word: str, other: str) -> bool:
    if other[:SHARED_PREFIX] != word[:SHARED_PREFIX]:
        return False
    if is_thing(word) and is_thing(other):  # a bathroom is no bathtub, whatever root they share
        return False
    as_participle = senses(other, 1, "v") if other.endswith("ed") else ()
    return not _family(word).isdisjoint([*_likeliest(other), *as_participle])


def _between_nouns(word: str, other: str) -> Relation:
    own, its = set(senses(word, COMMON_SENSES)), set(senses(other, COMMON_SENSES))
    if own & _hypernyms(its, KIND_DEPTH):
        return Relation.KIND
    if {*senses(other, 1)} & _hypernyms(senses(word, 1), 1):
        return Relation.PARENT
    fields = {one.field for one in senses(word, 1)} & _CONCRETE
    is_other_thing = (
        any(entry.synset.field in fields for entry in _entries(other, "n"))  # both are foods, say
        or its & _hypernyms(own, KIND_DEPTH)
        or _hypernyms(own, SIBLING_DEPTH) & _hypernyms(its, SIBLING_DEPTH)
    )
    return Relation.OTHER_THING if is_other_thing else Relation.NONE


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
    """Uses as a verb count for little, since "clean" and "crowded" describe in a review."""
    uses = _uses(word)
    outweighs_noun = uses["a"] + uses["r"] >= max(uses["n"], PSEUDO_COUNT)
    return outweighs_noun and uses["a"] >= uses["v"] / MOSTLY_VERB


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
    if len(words) == 2 and not _may_follow(words[0], words[1][:-LONGEST_ENDING] or words[1][:1]):
        return False  # as for nearly every neighbour of a word, and far quicker to tell
    joints = ("_", "-", "") if min(map(len, words)) >= SHORTEST_COMPOUND_PART else ("_", "-")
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
    if set(senses(word, COMMON_SENSES)) & {*meanings, *_hypernyms(meanings, KIND_DEPTH)}:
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
    """By part of speech, in WordNet's tagged texts."""
    return {
        part: sum(entry.uses + PSEUDO_COUNT for entry in _entries(word, part)) for part in "nvar"
    }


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
    """Its usual senses, and those of the words that are derived from them."""
    found = set(_usual(word))
    if any(one.field == "noun.person" for one in _likeliest(word)):
        return frozenset(found)  # whoever mentions writing is no writer
    if word.endswith("liness"):  # WordNet leads from cleanliness to cleanly, and stops there
        found |= _usual(word.removesuffix("liness"))
    adjective = word.removesuffix("e") + "y"  # WordNet leads from noisy to noise, but not back
    if any(spell(entry) in lemmas(word, "n") for entry in derived(adjective, 1, "a")):
        found |= _usual(adjective)
    for _ in range(FAMILY_DEPTH):
        rooted = [e for one in found for e in one.lemmas() if _shares_prefix(e, word)]
        akin = [other for entry in rooted for other in _derived(entry)]
        qualities = (e for one in found for a in one.related("attributes") for e in a.lemmas())
        akin += [entry for entry in qualities if share_stem(entry.name, word)]
        found |= {entry.synset for entry in akin if _shares_prefix(entry, word)}
    return frozenset(found)


@_remember
def _opposite(word: str) -> frozenset[str]:
    rooted = [e for one in _family(word) for e in one.lemmas() if share_stem(e.name, word)]
    opposites = [other for entry in rooted for other in entry.related("antonyms")]
    opposites += [other for entry in opposites for other in _derived(entry)]
    return frozenset(map(spell, opposites))


@_remember
def _similar(word: str) -> frozenset[Synset]:
    return _with_satellites({one for one in _family(word) if one.part in "as"}) - _contrary(word)


@_remember
def _contrary(word: str) -> frozenset[Synset]:
    return _with_satellites({one for other in _opposite(word) for one in senses(other, 1, "a")})


def _with_satellites(heads: set[Synset]) -> frozenset[Synset]:
    """WordNet sets adjectives around a head: "spotless" is a satellite of "clean"."""
    relations = ("similar_tos", "also_sees")
    return frozenset(heads).union(*(one.related(name) for one in heads for name in relations))


def _derived(entry: Lemma) -> list[Lemma]:
    return [*entry.related("derivationally_related_forms"), *entry.related("pertainyms")]


def _shares_prefix(entry: Lemma, word: str) -> bool:
    return entry.name[:SHARED_PREFIX].lower() == word[:SHARED_PREFIX]


def _hypernyms(meanings: Iterable[Synset], steps: int) -> set[Synset]:
    found: set[Synset] = set()
    for _ in range(steps):
        meanings = broader(meanings)
        found.update(meanings)
    return found
