"""What a language says of each word or phrase, as bits that a batch looks up at once."""

from collections import defaultdict
from enum import IntFlag, auto

from corpora.language import Language, words
from opinion.arrays import Array
from opinion.text.pieces.cleaning import NUMBER
from opinion.tuning import Tuning


class Kind(IntFlag):
    STOP_WORD = auto()
    SYMBOL = auto()
    PRAISE = auto()
    COMPLAINT = auto()
    PASSED = auto()  # a word of a phrase that its last word stands for
    # Each of these is the language's list of that name.
    CONTRAST = auto()
    CONNECTIVES = auto()
    COORDINATORS = auto()
    UNFINISHED = auto()
    ESSENTIALS = auto()
    NEGATORS = auto()
    TRAILING_NEGATORS = auto()
    SOFT_NEGATORS = auto()
    UNMET = auto()
    ASIDES = auto()
    TRANSPARENT = auto()
    MODALS = auto()
    COMPARATIVES = auto()
    EMPHATIC = auto()
    SUCH = auto()
    QUANTIFIERS = auto()
    BEFORE_NOUNS = auto()
    INTENSIFIERS = auto()
    SOFTENERS = auto()
    REMEDIES = auto()
    NEEDING = auto()
    SEARCHING = auto()
    DOING = auto()

    def of(self, kinds: Array) -> Array:
        """For each entry, whether it has any of these bits."""
        return kinds & self.value != 0


VERDICT = Kind.PRAISE | Kind.COMPLAINT
UNDENIABLE = Kind.SYMBOL | Kind.ASIDES
DEGREE = Kind.INTENSIFIERS | Kind.SOFTENERS


def known_kinds(language: Language, tuning: Tuning) -> dict[str, int]:
    """The bits of each word or phrase that has any."""
    prior = language.prior
    never_excused = words(language.negators, language.trailing_negators, language.asides)
    complaints = [word for word in prior if prior[word] < tuning.excused_below]
    members = {
        Kind.STOP_WORD: [*language.stop_words, NUMBER],
        Kind.PRAISE: [word for word in prior if prior[word] > tuning.praise_above],
        Kind.COMPLAINT: [word for word in complaints if word not in never_excused],
    }
    listed = (kind for kind in Kind if kind > Kind.PASSED)
    members |= {kind: list(words(getattr(language, str(kind.name).lower()))) for kind in listed}
    kinds: dict[str, int] = defaultdict(int)
    for kind, own in members.items():
        bit = kind.value
        for word in own:
            kinds[word] |= bit
    return dict(kinds)
