"""A request as units: words, names, cues and marks, each with its role."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from corpora.cells.prices import Span, find_amounts
from corpora.language import Language
from opinion.requests.grammar import Grammar, Role, Words
from opinion.text.names import sanitise
from opinion.text.tokens import split_words
from opinion.words import word_families

LONGEST_NAME = 9  # words and marks; a longer name is read word by word

EDIT = re.compile(r"""(?<!\S)([-+])(["“][^"“”,]+["”]?|[^\W\d][\w'-]*)""")
# By the plain mark that each is read as.
_MARKS = {
    ",": r"[,()\u2013\u2014，、،]|\s-+\s",
    ".": r"[!。！]|\.(?!\w)|(?<=[^\W\d]{3})\.",
    ";": r"[;\n；؛]",
    ":": r"[:：](?!\d)",
    "?": r"[?？؟]",
    "&": r"\s[+&]\s|\||(?<=\w\w\w)[/&+](?=\w\w\w)",
}
_MARK = re.compile("|".join(f"({pattern})" for pattern in _MARKS.values()))
_ENDS = (Role.MARK, Role.CONTRAST, Role.AND, Role.SUBJECT)
_GLUE = (Role.STOP_WORD, Role.FRAME, Role.COPULA, Role.AUXILIARY)

# Whether some words and marks are one name, which stays whole whatever words it holds.
Names = Callable[[Sequence[str]], bool]


def no_names(said: Sequence[str]) -> bool:
    return False


@dataclass(frozen=True)
class Unit:
    text: str
    role: Role
    source: str  # as typed, all that stands between the marks on either side
    named: bool = False
    follows: bool = False  # it is a cue that comes after its thing
    price: Span | None = None


def read_units(text: str, grammar: Grammar, names: Names, places: Names) -> list[Unit]:
    tokens = list(_tokens(text, grammar.language))
    units = list(_joined(tokens, grammar, names, places))
    return [_in_context(units, at, grammar) for at in range(len(units))]


def spelled(text: str, language: Language) -> Words:
    """A text's words as the tokeniser spells them, but with numbers and other scripts kept."""
    if language.spelling.unspaced:
        return tuple(split_words(text, language))
    found: list[str] = []
    for piece in text.split():
        plain = language.spelling.can_spell(piece) and not any(map(str.isdigit, piece))
        found += split_words(piece, language) if plain else sanitise(piece).split()
    return tuple(found)


def between_marks(text: str) -> list[str]:
    """The stretches of a text, each with the mark that ends it."""
    ends = [mark.end() for mark in _MARK.finditer(text)]
    return [text[start:end] for start, end in zip([0, *ends], [*ends, None], strict=True)]


def _tokens(text: str, language: Language) -> Iterator[Unit]:
    """Prices, edits, marks and single words. The first two hold marks, so they go first."""
    for typed, span in find_amounts(text):
        before, _, text = text.partition(typed)
        yield from _edits_and_words(before, language)
        yield Unit(typed, Role.PRICE, typed, price=span)
    yield from _edits_and_words(text, language)


def _edits_and_words(text: str, language: Language) -> Iterator[Unit]:
    start = 0
    for edit in EDIT.finditer(text):
        yield from _marks_and_words(text[start : edit.start()], language)
        role = Role.STRUCK if edit[1] == "-" else Role.ADDED
        yield Unit(" ".join(spelled(edit[2], language)), role, edit[0])
        start = edit.end()
    yield from _marks_and_words(text[start:], language)


def _marks_and_words(text: str, language: Language) -> Iterator[Unit]:
    start = 0
    for mark in (*_MARK.finditer(text), None):
        source = " ".join(text[start : mark and mark.start()].split())
        yield from (Unit(word, Role.THING, source) for word in spelled(source, language))
        if mark:
            plain = next(one for one, found in zip(_MARKS, mark.groups(), strict=True) if found)
            yield Unit(plain, Role.AND if plain == "&" else Role.MARK, plain)
            start = mark.end()


def _joined(tokens: list[Unit], grammar: Grammar, names: Names, places: Names) -> Iterator[Unit]:
    """From the left, the longest of a name, a place and an entry of the grammar."""
    said, at = [token.text for token in tokens], 0
    while at < len(tokens):
        token = tokens[at]
        size = 1
        if token.role is Role.THING:
            name, place = (_longest(tokens[at:], known) for known in (names, places))
            entry, role, follows = _entry_at(tokens, at, grammar)
            place = place if place and _is_place(said, at, at + place, grammar) else 0
            size = max(name, place, entry, 1)
            if size == name:
                token = replace(token, named=True)
            elif size == place:
                token = replace(token, role=Role.PLACE)
            else:
                token = replace(token, role=role, follows=follows)
            own = (word for word in said[at : at + size] if word not in _MARKS)
            token = replace(token, text=" ".join(own))
        yield token
        at += size


def _longest(tokens: Sequence[Unit], known: Names) -> int:
    said = [token.text for token in tokens[:LONGEST_NAME]]
    sizes = (size for size in range(len(said), 0, -1) if tokens[size - 1].role is Role.THING)
    return next((size for size in sizes if known(said[:size])), 0)


def _entry_at(tokens: Sequence[Unit], at: int, grammar: Grammar) -> tuple[int, Role, bool]:
    """The size and role of the longest entry that starts here, and whether it is a predicate."""
    follows = at > 0 and tokens[at - 1].text not in (",", ";", ".")
    for size, entry in grammar.entries_at([token.text for token in tokens[at:]]):
        if follows and entry in grammar.predicates:
            # "Essential oils" has no cue, but "bores me stiff" can be nothing else.
            role = grammar.predicates[entry]
            is_idiom = size > 2 or entry[-1] in grammar.listed("objects")
            is_symbol = not entry[0].isalnum()
            if (
                (role is Role.DISLIKE and is_idiom)
                or is_symbol
                or _ends_clause(tokens[at + size :], grammar)
            ):
                return size, role, True
        if entry in grammar.roles:
            return size, grammar.roles[entry], False
    return 0, Role.THING, False


def _ends_clause(rest: Sequence[Unit], grammar: Grammar) -> bool:
    roles = (grammar.roles.get((token.text,), token.role) for token in rest)
    return next((role for role in roles if role not in _GLUE), Role.MARK) in _ENDS


def _is_place(said: Sequence[str], start: int, end: int, grammar: Grammar) -> bool:
    """Whether the place is meant: not in "a nice bath", "the London Eye" or "flying from Leeds"."""
    before = tuple(word for word in said[:start] if word != "the")
    preposition = before[-1] if before else ""
    ends = end == len(said) or not said[end].isalnum() or (said[end],) in grammar.openings
    if preposition in grammar.listed("locatives"):
        return ends or said[start - 1] == preposition
    if end - start == 1 and word_families.is_common_word(said[start]):
        return False
    if preposition in grammar.listed("origins"):
        return len(before) > 1 and before[-2:] in grammar.roles  # "away from"
    return ends


def _in_context(units: Sequence[Unit], at: int, grammar: Grammar) -> Unit:
    """Some words are cues only beside certain others."""
    unit = units[at]
    listed = grammar.listed
    edge = Unit(".", Role.MARK, "")
    earlier, before = [edge, edge, *units][at : at + 2]
    after = next((one for one in units[at + 1 :] if one.role is not Role.STOP_WORD), edge)
    if unit.text in listed("denials_before_places") and after.role is Role.PLACE:
        return replace(unit, role=Role.DENIAL, named=False)  # "outside Spain"
    if unit.named:
        return unit
    role = unit.role
    if unit.role is Role.SUFFIX and unit.text not in grammar.language.stop_words:
        role = Role.SUFFIX if before.role is Role.THING else Role.THING  # as in "free wine"
    elif unit.role is Role.DENIAL and unit.text not in grammar.language.stop_words:
        ends_a_name = before.role is Role.THING and after.role in _ENDS  # "Coke Zero"
        role = Role.THING if ends_a_name else role
    elif unit.text in listed("contrast") and before.role in (Role.COPULA, Role.DENIAL):
        role = Role.STOP_WORD  # "not so keen"
    elif f"{earlier.text}_{unit.text}" in listed("comparisons") and before.role is Role.THING:
        role = Role.DENIAL  # "more food than wine"
    elif unit.text in listed("light_verbs") and before.role is Role.SUBJECT:
        role = Role.LIKE
    return replace(unit, role=role)
