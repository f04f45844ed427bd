"""A survey's open questions as a column: who answered each, and which members lie in it."""

from collections.abc import Sequence

import pandas as pd

from corpora.errors import InputError, check_query, unknown
from corpora.schemas.surveys import wording
from opinion.answers.conditions import Condition, Where, conditions
from opinion.storage.review_store import ReviewStore
from opinion.text.names import sanitise
from opinion.themes.members import in_answers

QUESTION = "question"


def is_question(column: str, stored: ReviewStore) -> bool:
    """Unless the export has a column of that name, which the user has kept."""
    return sanitise(column) == QUESTION and QUESTION not in map(sanitise, stored.kept_columns)


def answers_under(where: Where, stored: ReviewStore) -> pd.Series | None:
    """As `answers_to` gives them, or None if no condition is on the question."""
    asked = [one for one in conditions(where) if is_question(one.column, stored)]
    return answers_to(asked, stored) if asked else None


def answers_to(asked: Sequence[Condition], stored: ReviewStore) -> pd.Series:
    """By review, the bits of its answers to those questions, or 0 if it has none."""
    answers = all_answers(stored)
    known = list(answers["question"].unique())
    named: dict[str, list[str]] = {"=": [], "!=": []}
    for condition in asked:
        if condition.relation not in named:
            raise InputError("Questions have no order. Compare a question with = or !=.")
        named[condition.relation] += _called(condition.value, known)
    wanted = set(named["="] or known) - set(named["!="])
    chosen = answers[answers["question"].isin(wanted)]
    bits = chosen.drop_duplicates(["review", "bit"]).groupby("review")["bit"].sum()
    return bits.reindex(stored.ranked.index, fill_value=0)


def all_answers(stored: ReviewStore) -> pd.DataFrame:
    if stored.answers.empty:
        raise InputError("This model's reviews answer no named question, so they have no question.")
    return stored.answers


def by_question(members: pd.DataFrame, questions: pd.Index, stored: ReviewStore) -> pd.DataFrame:
    """Each member once for each answer that it lies in, with that question's `group`."""
    found = members.merge(stored.answers, on="review")
    found = in_answers(found, found["bit"].to_numpy())
    found = found.assign(group=questions.get_indexer(found["question"]))
    return found[found["group"] >= 0].drop(columns=["question", "bit"])


def questions_with(part: str, columns: Sequence[str]) -> list[str]:
    """The closed question that has these words, if only one has: "plan" for "Which plan?"."""
    words = f" {sanitise(part)} "
    found = [c for c in columns if wording.is_question(c) and words in f" {sanitise(c)} "]
    return found if len(found) == 1 and part[-1].isalnum() else []


def _called(name: str, known: Sequence[str]) -> list[str]:
    """By its whole wording, or by a part that only one question has."""
    wanted = sanitise(check_query(name))
    if same := [one for one in known if sanitise(one) == wanted]:
        return same
    found = [one for one in known if wanted and wanted in sanitise(one)]
    if not found:
        raise unknown("question", name, known)
    if len({*map(sanitise, found)}) > 1:
        raise InputError("{!r} could be any of: {}. Give more of the question.", name, found)
    return found
