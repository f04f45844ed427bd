"""What a request wants and what it rejects: it is split into clauses, and each is judged."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from more_itertools import split_before, split_when

from corpora.errors import check_query
from corpora.language import bundled, words
from opinion.meaning import word_families
from opinion.meaning.wishes.matcher import Matcher
from opinion.meaning.wishes.units import (
    DENIAL,
    DISLIKE,
    FREE,
    LIKE,
    MARKS,
    UPSETS,
    Unit,
    read_units,
)

_ENGLISH = bundled("en")
_LINKS = MARKS | words(_ENGLISH.contrast, _ENGLISH.connectives, "then plus")
_JOINS = _LINKS | words(_ENGLISH.alternatives, "with")
_SUBJECTS = words(_ENGLISH.narrators, "im id ive")
_VERBS = words(_ENGLISH.copulas, _ENGLISH.auxiliaries, "sound sounds suck", UPSETS)
_ATTITUDES = {LIKE, DISLIKE, DENIAL, FREE}
_PADDING = _ENGLISH.small_words | _SUBJECTS | _ATTITUDES | _JOINS
_PADDING |= words(
    """big huge please thanks thank hello hi ideally maybe perhaps looking see seeing visit visiting
    explore exploring try trying somewhere anywhere place places trip holiday vacation stuff lover
    lovers good great nice definitely absolutely actually honestly hoping bit best basically more"""
)


@dataclass(frozen=True)
class Phrase:
    text: str
    wanted: bool
    joiner: str = ""  # the word or mark before it, such as "or"
    written: str = ""  # with the small words inside it


@dataclass(frozen=True)
class _Clause:
    link: str  # the word or mark that opens it, if any
    units: Sequence[Unit]
    content: frozenset[str]  # the words of the request that may name something

    def names(self, unit: Unit) -> bool:
        return unit.named or unit.text in self.content

    @property
    def is_bare(self) -> bool:
        """It only names things, as the next item of a list does."""
        own = words(_ENGLISH.articles, _ENGLISH.alternatives, "any")
        return all((self.names(one) and one.verdict <= 0) or one.text in own for one in self.units)

    @property
    def is_comment(self) -> bool:
        """It speaks of what came before: "are boring", "not for me"."""
        if self.link == "" and self.units[0].text in _VERBS:
            return True
        seeds = _ENGLISH.seeds  # a milder word may be about the writer: "a spa, I am exhausted"
        names = any(
            unit.named or (self.names(unit) and unit.text not in seeds) for unit in self.units
        )
        return self.link in ("", *MARKS) and not names

    @property
    def objects(self) -> bool:
        """Whether, as a comment, it rejects. "Are not touristy" denies only a quality."""
        if verdict := sum(unit.verdict for unit in self.units):
            return verdict < 0
        return any(unit.denies for unit in self.units) and not any(map(self.names, self.units))


def split_phrases(text: str, matcher: Matcher, keep: Iterable[str] = ()) -> list[Phrase]:
    """The phrases of a text, without the words that only join, negate or pad them."""
    units = read_units(check_query(text), matcher)
    content = frozenset(unit.text for unit in units) - _PADDING.difference(keep)
    clauses = list(_clauses(units, content))
    phrases: list[Phrase] = []
    rejecting = False
    for at, clause in enumerate(clauses):
        commented = _comment_on(clauses[at:])
        listed = rejecting and _continues_list(clauses[at:], clauses[at - 1])
        if at and clause.is_comment and clause.objects and not clauses[at - 1].is_comment:
            rejecting = False
            if not any(unit.named for unit in clause.units):
                continue  # its words name no wish
        own = list(_judged(clause, listed, commented is not None and commented.objects))
        phrases += own
        rejecting = bool(own) and not own[-1].wanted and commented is None
        rejecting &= all(unit.text != FREE for unit in clause.units)
    return phrases


def _clauses(units: Sequence[Unit], content: frozenset[str]) -> Iterator[_Clause]:
    """A clause opens at a link, and wherever a new statement follows a thing without one."""

    def opens(before: Unit, unit: Unit) -> bool:
        statement = unit.text in _SUBJECTS | _VERBS | {LIKE, DISLIKE, "just", "so"} or unit.denies
        after_thing = before.named or (before.text in content and not before.verdict)
        return not unit.named and after_thing and statement and unit.text not in (DENIAL, "nor")

    for run in split_before(units, lambda unit: not unit.named and unit.text in _LINKS):
        link = "" if run[0].named or run[0].text not in _LINKS else run.pop(0).text
        for own in split_when(run, opens):
            yield _Clause(link, own, content)
            link = ""


def _comment_on(clauses: Sequence[_Clause]) -> _Clause | None:
    """The comment on the first of these, which may be on a list: "art and wine are boring"."""
    first, *later = clauses
    if any(not unit.named and (unit.denies or unit.text == DISLIKE) for unit in first.units):
        return None
    if any(unit.text == LIKE for unit in first.units) or not later:
        return None
    if later[0].is_comment:
        return later[0]
    listed = first.is_bare and later[0].is_bare and _list_ends_in(later) in ("and", "or")
    return _comment_on(later) if listed else None


def _continues_list(clauses: Sequence[_Clause], before: _Clause) -> bool:
    """In "no beaches, parks or wine" all are rejected, but in "no beaches, wine" only the first."""
    if not clauses[0].is_bare or clauses[0].link not in (",", "and"):
        return False
    tersely = any(unit.text in ("no", DENIAL) for unit in before.units)
    ending = _list_ends_in(clauses)
    return clauses[0].link == "and" or ending == "or" or (ending == "and" and not tersely)


def _list_ends_in(clauses: Sequence[_Clause]) -> str:
    """The "and" or "or" that closes the list with which these clauses begin."""
    for clause in clauses:
        if clause.link != ",":
            return clause.link if clause.is_bare else ""
        if any(unit.text in words(_ENGLISH.alternatives) for unit in clause.units):
            return "or"
    return ""


def _judged(clause: _Clause, listed: bool, objected: bool) -> Iterator[Phrase]:
    """Each denial or dislike turns all that follows it, so two cancel: "never tired of art"."""
    units, wanted, joiner = clause.units, not (listed or objected), clause.link
    excused = _excused(units)
    own: list[int] = []
    for at, unit in enumerate([*units, Unit(".")]):
        alone = at in excused.values() or [one.text for one in units[at + 1 : at + 2]] == [FREE]
        turns = not unit.named and (unit.denies or unit.text == DISLIKE) and at not in excused
        if own and (alone or turns or (not unit.named and unit.text in _JOINS)):
            written = " ".join(one.text for one in units[own[0] : own[-1] + 1])
            yield Phrase(" ".join(units[n].text for n in own), wanted, joiner, written)
            own = []
        if alone:
            yield Phrase(unit.text, False, joiner, unit.text)
        elif clause.names(unit):
            own.append(at)
        elif unit.text in _JOINS:
            joiner = unit.text
        elif turns:
            wanted = not wanted


def _excused(units: Sequence[Unit]) -> dict[int, int]:
    """By negator, the quality that it is spent on: "not too busy beaches" still asks for some."""
    excused = {}
    for at, unit in enumerate(units):
        if unit.denies and unit.text in ("not", "nothing", "never"):
            rest = enumerate(units[at + 1 :], at + 1)
            degrees = words(_ENGLISH.intensifiers, _ENGLISH.excess)
            place, quality = next(
                ((n, one) for n, one in rest if one.text not in degrees), (0, unit)
            )
            if _is_quality(quality) and (quality.verdict > 0 or units[place - 1].text == "too"):
                excused[at] = place
    return excused


def _is_quality(unit: Unit) -> bool:
    return not unit.named and unit.text not in _PADDING and word_families.is_adjective(unit.text)
