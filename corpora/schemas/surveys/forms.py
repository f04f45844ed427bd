"""Casting a survey or a list of tickets, whose columns' names are questions and not roles."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from corpora.cells.scales import TEN
from corpora.cells.values import as_text, fold
from corpora.schemas import column_contents as contents
from corpora.schemas.casting import Casting, column_of
from corpora.schemas.column_names import TEXT_ROLES, Tier, suggested
from corpora.schemas.habits import Habits
from corpora.schemas.surveys import measures, questions, wording

MOST_SEGMENTS = 20  # each is a column of every listed review, so a long grid is cut short

# Columns that show together which tool made an export. Names are folded throughout.
_FORMS = (
    {"responseid", "recordeddate"},  # Qualtrics
    {"responseid", "startdate"},
    {"respondentid", "collectorid"},  # SurveyMonkey
    {"networkid", "submitdateutc"},  # Typeform
    {"starttime", "completiontime"},  # Microsoft Forms
)
_TICKETS = (
    {"requester", "subject"},  # Zendesk
    {"requesterid", "subject"},
    {"complaintid", "datereceived"},  # the CFPB
)
# Earlier names win.
_DATES = "recordeddate completiontime enddate datereceived responsedate requested startdate"
_IDS = "responseid complaintid ticketid"
_OWN_IDS = ("respondentid", "#")  # elsewhere a panel's member, or the number of a row
# What a form's tool notes by itself.
_BOOKKEEPING = """status responsetype progress durationinseconds finished collectorid networkid
    ipaddress customdata1 externalreference externaldatareference"""
# Words of a header over what the staff wrote.
_OF_STAFF = {"reply", "response", "resolution", "note", "notes", "tags", "internal", "raw", "agent"}
_TAKEN = ("question", "stars", "title", "category", "month", "language")  # by filters and groups


def is_export(names: Iterable[str]) -> bool:
    """Whether this is the header of a known tool for surveys or tickets."""
    folded = set(map(fold, names))
    return any(marks <= folded for marks in (*_FORMS, *_TICKETS))


@dataclass(frozen=True, eq=False)
class Form:
    """The steps that a survey adds to a `Casting`. They leave a table of reviews alone."""

    cast: Casting
    habits: Habits
    wording: Mapping[str, str]  # of the columns that go by a code

    def header(self, column: str) -> str:
        return self.wording.get(column, column)

    def take_roles(self) -> list[str]:
        """Give the score, date, id and open questions their roles, and return those questions.

        It runs before names are matched to roles.
        """
        self._take_score()
        asked = self._open_questions()
        if not (asked or self._is_known):
            return []
        cast = self.cast
        if self._is_form:
            unwanted = set(_BOOKKEEPING.split())
            if cast.named("user_id"):
                unwanted.add("name")
            cast.columns[:] = [c for c in cast.columns if fold(c) not in unwanted]
        self._take_date_and_id()
        for column in asked:
            role = next((one for one in ("pros", "cons") if one in suggested(column)), "text")
            if role not in cast.closed:
                cast.roles.setdefault(role if cast.is_open(role) else "text", []).append(column)
        return asked

    def take_subject(self) -> bool:
        """Zendesk's CSV has a ticket's subject, and nothing more. Says whether that is the text."""
        cast = self.cast
        textless = cast.is_open("text") and not cast.has(*TEXT_ROLES) and not cast.named("text")
        if taken := textless and cast.has("title") and self._is_known:
            cast.roles["text"] = cast.roles.pop("title")
        return taken

    def segments(self) -> list[str]:
        """The closed questions that have no role. Of too many, those that are worded come first."""
        found = []
        for column in self.cast.free:
            derived = measures.is_derived(self.header(column))
            if fold(column) in _TAKEN or derived or not self.cast.filled(column):
                continue
            cells = as_text(self.cast.chunk[column])
            if questions.is_segment(self.header(column), cells[cells != ""]):
                found.append(column)
        return sorted(found, key=lambda c: not wording.is_question(self.header(c)))[:MOST_SEGMENTS]

    def measure(self, column: str) -> str:
        before = str(TEN) in self.habits.scales.get(fold(column), ())
        return measures.measure_of(self.header(column), self.cast.sample(column), before)

    @property
    def _is_known(self) -> bool:
        """Whether its tool or its score shows it to be a survey."""
        score = column_of(self.cast.roles, "stars")
        return is_export(self.cast.chunk) or bool(score and self.measure(score) != measures.STARS)

    @cached_property
    def _is_form(self) -> bool:
        names = list(map(fold, self.cast.chunk))
        google = names[:1] == ["timestamp"] and any(map(wording.is_question, self.cast.chunk))
        return google or any(marks <= {*names} for marks in _FORMS)

    def _take_score(self) -> None:
        """A column that is plainly called the rating, or has served as it, stays so."""
        cast = self.cast
        rated = [column for column in cast.named("stars") if cast.filled(column)]
        sure = any(suggested(c)["stars"][0] == Tier.WHOLE or self._served(c) for c in rated)
        if sure or not cast.is_open("stars"):
            return
        found = [c for c in cast.free if measures.may_score(self.header(c), cast.sample(c))]
        found = list(filter(self._served, found)) or found
        kinds = list(map(self.measure, found))
        at = measures.main_score(list(map(self.header, found)), kinds)
        if at is not None and not (rated and kinds[at] == measures.STARS):
            cast.roles["stars"] = [found[at]]

    def _served(self, column: str) -> bool:
        return self.cast.before.get(fold(column)) == "stars"

    def _take_date_and_id(self) -> None:
        cast = self.cast
        filled = {fold(c) or c: c for c in cast.free if cast.filled(c)}
        if cast.is_open("date") and not cast.named("date"):
            dates = [filled[name] for name in _DATES.split() if name in filled]
            if dates := [column for column in dates if contents.are_dates(cast.sample(column))]:
                cast.roles["date"] = dates[:1]
        if cast.is_open("review_id") and not cast.named("review_id"):
            names = [*_IDS.split(), *(_OWN_IDS if self._is_form else ())]
            ids = [filled[name] for name in names if name in filled]
            if ids := [c for c in ids if not contents.are_row_numbers(cast.sample(c))]:
                cast.roles["review_id"] = ids[:1]

    def _open_questions(self) -> list[str]:
        """All the columns of text, or none if their names say enough."""
        cast = self.cast
        served = any(cast.before.get(fold(column)) in TEXT_ROLES for column in cast.free)
        # Reading more of a file than its model did would make every review a new one.
        if not cast.is_open("text") or (served and not self.habits.questions):
            return []
        every = self._is_form or self._is_known
        asked = [column for column in cast.free if self._is_asked(column, every)]
        if not asked:
            return []
        named = [c for c in cast.free if _names_text(c) and self._holds_words(c)]
        return [column for column in cast.free if column in asked or column in named]

    def _is_asked(self, column: str, every: bool) -> bool:
        """In a form `every` column may be a question, however it is worded."""
        if fold(column) in self.habits.questions:
            return True
        header = self.header(column)
        roles = suggested(column)
        if roles and roles.keys().isdisjoint(TEXT_ROLES):
            return False
        if not wording.is_question(header):
            words = wording.plain(header).split()
            if not every or not _OF_STAFF.isdisjoint(words) or wording.is_personal(header):
                return False
            # A ticket's other fields are lists of choices, however long and many those are.
            inviting = roles or wording.invites_words(header) or wording.side_of(header)
            is_ticket = is_export(self.cast.chunk) and not self._is_form
            if is_ticket and not inviting:
                return False
        return questions.is_open(header, self.cast.sample(column))

    def _holds_words(self, column: str) -> bool:
        return self.cast.filled(column) and contents.are_words(self.cast.sample(column))


def _names_text(column: str) -> bool:
    return any(role in suggested(column) for role in TEXT_ROLES)
