"""A request as typed, such as "somewhere quiet, with no resort fee", to the needs in it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import groupby
from operator import attrgetter, itemgetter

from more_itertools import split_at, unique_everseen

from corpora.errors import InputError, check_query
from corpora.language import Language, words
from corpora.limits import REQUEST_WORDS
from opinion.needs.phrases import PhraseFinder, Words
from opinion.text.tokens import contentless, split_words

TOGETHER = 0.1  # of the rarer half's reviews, for "room with a view" to be one need
ITSELF = 0.1  # of a word's uses are "this hotel", if it is the kind of product that is sought
SHORT = 3  # words; so short a part means what it says, even "near the city"
LONGEST_TERM = 3

_EDIT = re.compile(r"""(?<!\S)([-+])(["“][^"“”,]+["”]?|[^\W\d][\w'-]*)""")
_EDITS = re.compile(rf"(?:{_EDIT.pattern}\s*)+")
_PARTS = re.compile(
    r"[,;?!\n\u2013\u2014，、；。？！،؛؟]|\.(?!\w)|\s[-+&]\s|(?<=\w\w\w)/(?=\w\w\w)"
)
_HYPHENATED = re.compile(r"\b([^\W\d]+)-([^\W\d]+)\b")
_NUMBER = re.compile(r"\b\d[\d.]*")


class Wish(Enum):
    """What a request's small words say of its phrase."""

    WANTED = auto()
    UNWANTED = auto()  # "no smoking"
    FAULTED = auto()  # "poor service": only the complaints count
    FAILING = auto()  # "can't log in": only the denials count


@dataclass(frozen=True)
class Need:
    name: str  # asked for by itself, it is this same need
    phrase: Words
    wish: Wish = Wish.WANTED
    in_passing: bool = False  # it is from a whole sentence, which need not use reviewers' words
    struck: frozenset[str] = frozenset()
    added: tuple[Words, ...] = ()
    language: str = ""  # the name of the one whose words these are
    elsewhere: tuple["Need", ...] = ()  # the same need in other languages

    @property
    def readings(self) -> tuple["Need", ...]:
        return replace(self, elsewhere=()), *self.elsewhere


@dataclass(frozen=True)
class Request:
    needs: list[Need]
    left_out: list[str]  # words that name no need
    respelled: dict[str, str]


@dataclass(frozen=True)
class _Run:
    """Content words in a row, and the other words since the run before."""

    lead: Words
    phrase: Words


def parts_of(given: str | Sequence[str], language: Language) -> list[str]:
    """What stands between a request's commas. An edit stays with the part that it edits."""
    text = check_query(given if isinstance(given, str) else ",".join(given))
    if (size := len(split_words(text, language))) > REQUEST_WORDS:
        raise InputError(f"A request may have {REQUEST_WORDS} words, not {size}.")
    parts: list[str] = []
    for part in _PARTS.split(_EDITS.sub(r"\g<0>,", text)):  # edits end their part
        if parts and not unedited(part):
            parts[-1] += " " + part
        else:
            parts.append(part)
    return parts


def has_edits(part: str) -> bool:
    return bool(_EDIT.search(part))


def unedited(part: str) -> str:
    return " ".join(_EDIT.sub(" ", part).split())


def read_part(part: str, finder: PhraseFinder) -> Request:
    needs, left_out = _read_part(unedited(part), finder)
    needs[-1:] = [edited(need, part, finder) for need in needs[-1:]]
    language = finder.thesaurus.language.name
    return Request([replace(n, language=language) for n in needs], left_out, _slips(part, finder))


def whole_request(parts: Sequence[Request]) -> Request:
    """Each need once."""
    distinct: dict[Need, Need] = {}
    for need in unique_everseen((n for part in parts for n in part.needs), attrgetter("name")):
        distinct.setdefault(replace(need, name="", in_passing=False), need)
    left_out = dict.fromkeys(word for part in parts for word in part.left_out)
    respelled = {typed: meant for part in parts for typed, meant in part.respelled.items()}
    return Request(list(distinct.values()), list(left_out), respelled)


def _slips(text: str, finder: PhraseFinder) -> dict[str, str]:
    """The word that was meant, for each that is misspelled."""
    thesaurus = finder.thesaurus
    typed = split_words(_EDIT.sub(" ", text), thesaurus.language)
    meant = {w: thesaurus.respelled(w) for w in typed if w not in contentless(thesaurus.language)}
    return {word: other for word, other in meant.items() if other != word}


def _read_part(text: str, finder: PhraseFinder) -> tuple[list[Need], list[str]]:
    language = finder.thesaurus.language
    small = contentless(language)
    spelled = split_words(_HYPHENATED.sub(lambda pair: _closed_up(pair, finder), text), language)
    slips = _slips(text, finder)
    typed = _negator_first([slips.get(word, word) for word in spelled], language)
    runs = list(_runs(typed, finder))
    trimmed = _trimmed(runs, finder) if len(typed) > 1 else runs
    if not trimmed and len(typed) <= SHORT:
        trimmed = runs
    needs = list(_needs(_together(trimmed, finder), finder))
    used = {word for need in needs for word in need.phrase}
    used |= small | words(language.verdicts, language.avoiding)
    links = words(language.connectives, language.contrast, language.alternatives)
    is_sentence = max(map(len, split_at(typed, links.__contains__))) > SHORT
    needs = [replace(need, in_passing=is_sentence) for need in needs]
    if len(needs) == 1 and typed[0] not in links and len(typed) <= len(needs[0].phrase) + SHORT - 1:
        needs = [replace(needs[0], name=text)]
    return needs, [*(word for word in typed if word not in used), *_NUMBER.findall(text)]


def _negator_first(typed: list[str], language: Language) -> Words:
    """A request is read from left to right, so a negator that follows its word moves before it."""
    trailing = [at for at, word in enumerate(typed) if word in words(language.trailing_negators)]
    for at in trailing:
        content = [before for before in range(at) if typed[before] not in language.small_words]
        if content and (typed[at] not in words(language.negators) or at == len(typed) - 1):
            typed[content[-1] : at + 1] = [typed[at], typed[content[-1]]] + [""] * (
                at - content[-1] - 1
            )
    return tuple(filter(None, typed))


def _closed_up(pair: re.Match[str], finder: PhraseFinder) -> str:
    """Of "wi-fi" and "wifi", the second finds both, also within a longer phrase."""
    word = "".join(pair.groups()).lower()
    return word if finder.thesaurus.forms(word) and finder.is_term((word,), "n") else pair[0]


def _runs(typed: Words, finder: PhraseFinder) -> Iterator[_Run]:
    language = finder.thesaurus.language
    small = contentless(language)
    content = [word not in small for word in typed]
    barred = words(language.negators, language.articles, language.indefinites, language.asking)
    if len(typed) > SHORT:  # "cities known for music", but "steering feel"
        content = [
            is_content and word not in words(language.asking)
            for is_content, word in zip(content, typed, strict=True)
        ]
    # A term keeps its small words: "check in", "parking lot".
    for size in range(2, LONGEST_TERM + 1):
        for at in range(len(typed) - size + 1):
            term = typed[at : at + size]
            if set(term) - small and term[0] not in barred and finder.is_term(term):
                content[at : at + size] = [True] * size
    ends_in_verb = content[-2:] == [True, False] and finder.is_term(typed[-2:], parts="v")
    if ends_in_verb and typed[-2] not in barred:  # "log in"
        content[-1] = True
    lead: Words = ()
    for is_content, run in groupby(zip(typed, content, strict=True), itemgetter(1)):
        phrase = tuple(word for word, _ in run)
        if is_content:
            yield _Run(lead, phrase)
        lead = phrase


def _trimmed(runs: list[_Run], finder: PhraseFinder) -> list[_Run]:
    """Without the words that only ask, judge, or name the kind of product."""
    language = finder.thesaurus.language
    opening = words(language.asking, language.verdicts, language.avoiding, language.indifferent)
    verdicts = words(language.verdicts)
    kept, lead = [], Words()
    for run in runs:
        lead, phrase = lead + run.lead, run.phrase
        while phrase and not (len(phrase) > 1 and finder.is_term(phrase)):
            if phrase[0] in opening:
                lead, phrase = (*lead, phrase[0]), phrase[1:]
            elif judging := [word for word in phrase if word in verdicts]:  # "clean nice room"
                lead, phrase = (*lead, *judging), tuple(w for w in phrase if w not in verdicts)
            elif phrase[-1] in words(language.sought) or _ends_in_the_product(phrase, finder):
                phrase = phrase[:-1]
            else:
                break
        if set(phrase) - language.small_words:
            kept.append(_Run(lead, phrase))
            lead = ()
    return kept


def _ends_in_the_product(phrase: Words, finder: PhraseFinder) -> bool:
    """A "quiet hotel" is a wish for quiet, but "small" needs its noun."""
    if words(finder.thesaurus.language.doubtful) & {*phrase[-2:-1]}:
        return False
    forms = finder.thesaurus.forms(phrase[-1])
    demonstratives = finder.thesaurus.language.demonstratives
    return any(finder.share_after(form, demonstratives) > ITSELF for form in forms)


def _together(runs: list[_Run], finder: PhraseFinder) -> list[_Run]:
    """Two runs are one need if the reviewers put them together."""
    language = finder.thesaurus.language
    determiners = words(language.articles, language.indefinites) - words(language.belonging)
    joined: list[_Run] = []
    for run in runs:
        link = tuple(word for word in run.lead if word in language.small_words)
        turns = (_turning(language) | words(language.contrast)) & {*run.lead}
        # "Fish and chips" is one dish, but only in those words. "Clean and quiet" is two wishes.
        listed = bool(words(language.connectives, language.alternatives) & {*link})
        apart = turns or (listed and finder.describes(run.phrase[0]))
        if joined and 0 < len(link) < LONGEST_TERM and not apart and link[0] not in determiners:
            last = joined[-1].phrase
            phrase = last + link + run.phrase
            uses = finder.as_written(phrase) if listed else finder.find(phrase)
            rarer = min(finder.find(half)["row"].nunique() for half in (last, run.phrase))
            belongs = link[0] in words(language.belonging)
            if belongs or uses["row"].nunique() > TOGETHER * rarer:
                joined[-1] = _Run(joined[-1].lead, phrase)
                continue
        joined.append(run)
    return joined


def _needs(runs: list[_Run], finder: PhraseFinder) -> Iterator[Need]:
    language = finder.thesaurus.language
    turning, verdicts = _turning(language), words(language.verdicts)
    turn: list[str] = []
    for run in runs:
        # A negation reaches across "or": "no noise or smoke".
        carried = turn if words(language.alternatives) & {*run.lead} else []
        turn = [word for word in run.lead if word in turning][:1] or carried
        if turn == [*run.lead[-1:]] and words(language.auxiliaries) & {*run.lead[-2:-1]}:
            turn = [*run.lead[-2:]]
        if turn and words(language.indifferent) & {*run.lead}:
            continue
        verdict = [word for word in run.lead[-1:] if word in verdicts]
        excess = tuple(word for word in run.lead[-1:] if word in words(language.excess))
        if turn and finder.thesaurus.lexicon.side(run.phrase[0]) < 0:
            excess = ()  # "not too noisy" is no wish for some noise
        first, *others = _phrases(run.phrase, finder)
        for phrase in (excess + first, *others):
            name = " ".join([*turn, *verdict, *phrase])
            yield Need(name, phrase, _wish(turn, verdict, finder))


def _turning(language: Language) -> frozenset[str]:
    return words(language.negators, language.trailing_negators, language.avoiding)


def _wish(turn: list[str], verdict: list[str], finder: PhraseFinder) -> Wish:
    lexicon = finder.thesaurus.lexicon
    if any(map(lexicon.is_fault, verdict)):
        return Wish.WANTED if turn else Wish.FAULTED  # "not a bad breakfast" is a wish for one
    if not turn:
        return Wish.WANTED
    return Wish.FAILING if len(turn) > 1 else Wish.UNWANTED


def _phrases(run: Words, finder: PhraseFinder) -> list[Words]:
    """A run that nobody uses whole may be several needs: "quiet spacious rooms"."""
    if len(run) == 1 or not all(map(finder.describes, run[:2])) or len(finder.find(run)):
        return [run]
    return [run] if finder.is_term(run[:2]) else [run[:1], *_phrases(run[1:], finder)]


def edited(need: Need, part: str, finder: PhraseFinder) -> Need:
    """With the words that a part strikes, as in "-park", and those that it adds."""
    thesaurus = finder.thesaurus
    for sign, text in _EDIT.findall(part):
        typed = tuple(split_words(text, thesaurus.language))
        need = replace(need, name=f"{need.name} {sign}{text}")
        if sign == "-":
            need = replace(need, struck=need.struck.union(*map(thesaurus.forms, typed)))
        elif set(typed) - contentless(thesaurus.language):
            need = replace(need, added=(*need.added, typed))
    return need
