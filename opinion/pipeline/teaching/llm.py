"""`teach_with_llm`: a language model writes the codebook, labels in rounds, and checks a sample."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from math import ceil
from pathlib import Path

import pandas as pd
from more_itertools import constrained_batches

from corpora.errors import InputError
from corpora.messages import Caution, Notice, Notify, Parameter
from corpora.reading.locations import StrPath
from opinion.model import Model
from opinion.pipeline.executors import Progress, Workers, no_progress
from opinion.pipeline.summing_pass import with_sums
from opinion.pipeline.teaching import choosing, label_table, prompts, reporting
from opinion.pipeline.teaching.chat import Chat, Unanswered
from opinion.pipeline.teaching.codebook import adopted
from opinion.pipeline.teaching.label_table import Given
from opinion.pipeline.teaching.labelling import with_scope
from opinion.pipeline.themes import relearning
from opinion.pipeline.themes.relearning import Change
from opinion.pipeline.training import revising, to_log
from opinion.storage.draft import Draft
from opinion.text.masking import masked
from opinion.text.pieces.cleaning import readable
from opinion.themes.teaching import judging
from opinion.themes.teaching.labels import PERSON, Labels

BUDGET = 1_000  # reviews that are sent, unless the user says otherwise
CODEBOOK_SHARE = 0.2  # of the budget at the most, so that most of it is left for labels
QUOTES = 3  # passages of each theme, to write the codebook from
UNEXPLAINED = 40  # complaints without a theme, which may show entries that are missing
CHECK_SHARE = 0.3  # of the budget; more narrows the intervals, and leaves less to learn from
ROUNDS = 4  # of choosing and labelling; more teach hardly better
LEAST_ROUND = 50  # reviews, since each round fits the classifiers again
BATCH_REVIEWS = 10  # in one request, each of which repeats the codebook
BATCH_CHARACTERS = 6_000  # of those, which a small model's context holds
REQUESTS_AT_ONCE = 4  # more are quicker, and sooner meet a rate limit
ATTEMPTS = 2  # for a review whose label isn't valid; the second time, it goes alone
MOST_FAILURES = 8  # requests in a row, after which the server is taken to be down
SAVED_EVERY = 10  # requests, which is the most that a killed run loses
MEASURED = 500  # reviews, whose mean length says how much text will go


def teach_with_llm(
    llm: str,
    llm_model: str,
    model: StrPath,
    *,
    budget: int = BUDGET,
    cluster: str | None = None,
    progress: Progress = no_progress,
    notify: Notify = to_log,
) -> Model:
    """Send up to `budget` reviews to the address `llm`. Finished labels outlast any failure."""
    if budget < 1:
        raise InputError("{} is 1 or more, not {}.", Parameter("budget"), budget)
    chat = Chat(llm, label_table.author(llm_model))
    with revising(model, cluster, progress, notify) as (old, draft, pool):
        if old.contents.outdated:
            draft.commit()
        run = _LlmRun(chat, Model(model), draft.folder, pool, notify, budget)
        try:
            run.teach()
        except Unanswered as error:
            template = "Stopped asking {}, for {}. Labels kept: {:,}. Run it again to carry on."
            raise InputError(template, chat.address, str(error), run.labelled) from error
        finally:
            run.count_again()
    notify(
        Notice(
            "llm_labelled",
            "{llm_model} labelled {labels:,} reviews, of {sent:,} that were sent.",
            llm_model=chat.model,
            labels=run.labelled,
            sent=budget - run.left,
        )
    )
    if run.unanswered:
        template = "Reviews without a valid reply: {reviews:,}. Run it again to carry on."
        notify(Caution("llm_unanswered", template, reviews=run.unanswered))
    for notice in reporting.of_teaching(old, run.model):
        notify(notice)
    return run.model


@dataclass
class _LlmRun:
    """It holds the folder's lock, and commits as it goes."""

    chat: Chat
    model: Model  # as last committed
    folder: Path  # the draft's
    pool: Workers
    notify: Notify
    left: int  # of the budget
    labelled: int = 0
    unanswered: int = 0
    failures: int = 0  # in a row
    sent: set[int] = field(default_factory=set)  # review numbers

    def __post_init__(self) -> None:
        self.reviews = self.model.stored_reviews.scores(["key", "body_key", "product", "language"])

    @property
    def labels(self) -> Labels:
        """With those that are saved, but not yet at work."""
        return self.model.check.labels.among(self.reviews)

    def teach(self) -> None:
        budget, unlabelled = self.left, self._unlabelled()
        covers_all = len(unlabelled) <= budget
        self._announce(unlabelled[:budget])
        if not any(one.in_codebook for one in self.model.theme_store.listed.all):
            self._write_codebook(budget if covers_all else int(CODEBOOK_SHARE * budget))
        if covers_all:
            self._label(unlabelled, check=False)
            return
        # An earlier run's sample is finished and renewed, and not drawn again.
        wanted, stale = int(CHECK_SHARE * budget), self.model.manifest.unchecked
        checked = min(max(wanted - len(self.labels.sample), stale), wanted)
        size = max(ceil((self.left - checked) / ROUNDS), LEAST_ROUND)
        while self.left > checked:
            if (asked := self._instructive(min(size, self.left - checked))).empty:
                break
            self._label(asked, check=False)
        listed = self.model.theme_store.listed
        drawn = choosing.next_to_check(self.model, self.labels, listed, checked, self.chat.model)
        self._save(label_table.blank_rows(self.model, drawn).assign(check=True))
        self._label(drawn, check=True)

    def count_again(self) -> None:
        labels, products = self.model.check.labels, self.model.products
        if not labels.table.equals(self.labels.table):
            draft = relearning.recounted(self._draft(), labels, products, self.pool, Change.ENTRIES)
            self._commit(with_sums(draft, products, self.pool))

    def _unlabelled(self) -> pd.Index:
        """In a random order. A check by a model doesn't stand for a label that teaches."""
        answered, key = self.labels.answered, self.reviews["key"]
        done = answered["key"][~answered["check"] | (answered["by"] == PERSON)]
        return key[~key.isin(done)].sort_values().index

    def _announce(self, reviews: pd.Index) -> None:
        length = self._texts(reviews[:MEASURED]).str.len().mean() if len(reviews) else 0
        self.notify(
            Notice(
                "llm_sending",
                "Sending up to {reviews:,} reviews, about {characters:,} characters, and the "
                "codebook to {llm_model} at {address}. "
                "E-mail addresses and private numbers are masked.",
                reviews=len(reviews),
                characters=round(length * len(reviews)),
                llm_model=self.chat.model,
                address=self.chat.address,
            )
        )

    def _write_codebook(self, most: int) -> None:
        """From the themes that the user hasn't edited, and some complaints that have none."""
        model, listed = self.model, self.model.theme_store.listed
        targets = {one.merged_into for one in listed.all}
        numbers = [
            at for at, one in listed.entries.items() if not one.is_edited and one.id not in targets
        ]
        each = min(QUOTES, most // max(len(numbers), 1))
        quoted = {number: model.entries.quotes[number][:each] for number in numbers}
        shown = {one.review for own in quoted.values() for one in own}
        stored = model.stored_reviews.ranked
        has_theme = stored.index.isin(model.theme_store.members["review"])
        unexplained = stored[(stored["score"] < 0) & ~has_theme]
        others = unexplained.sort_values("key").index[: min(UNEXPLAINED, most - len(shown))]
        self._spend(pd.Index([*shown, *others], int))
        quotes = {
            number: masked(pd.Series([one.text for one in own], dtype="str")).tolist()
            for number, own in quoted.items()
        }
        openings = self._texts(others).str[: prompts.DESCRIPTION_CHARACTERS].tolist()
        self.pool.progress("Writing the codebook", 0, 1)
        try:
            rows = prompts.codebook_from(self.chat, listed, quotes, openings)
        except Unanswered as error:
            if not listed.entries:
                raise
            template = (
                "The language model wrote no codebook, for {}. The themes stay as they were found."
            )
            self.notify(Caution("llm_no_codebook", template, str(error)))
            return
        finally:
            self.pool.progress("Writing the codebook", 1, 1)
        self._commit(adopted(rows, model, self._draft(), self.pool, self.notify, whole=True))
        for notice in reporting.of_edits(listed, self.model.theme_store.listed):
            self.notify(notice)

    def _instructive(self, count: int) -> pd.Index:
        """By what the labels so far teach. The choice ignores the check, which keeps that fair."""
        model, teaching = self.model, self.labels.teaching
        labelled = relearning.with_texts(
            teaching, self.reviews, model.stored_reviews, model.products
        )
        every = [judging.taught(one, labelled) for one in choosing.topics_of(model)]
        scope = label_table.usual_scope(model.theme_store.listed)
        free = self._unlabelled().difference(list(self.sent))
        taken = self.reviews["key"].drop(free)
        return choosing.instructive(model, every, scope, taken, count).index

    def _label(self, reviews: pd.Index, check: bool) -> None:
        self._spend(reviews)
        step = "Checking a sample" if check else "Labelling"
        listed = self.model.theme_store.listed
        scope = label_table.usual_scope(listed)
        waiting = self._texts(reviews)
        answers: dict[int, frozenset[int]] = {}

        def save() -> None:
            if answers:
                given = Given(pd.Series(answers, dtype=object), scope)
                rows = label_table.label_rows(self.model, listed, given, self.chat.model)
                self._save(rows.assign(check=check), scope)
                self.labelled += len(answers)
                answers.clear()

        self.pool.progress(step, 0, len(reviews))
        try:
            for attempt in range(ATTEMPTS):
                size = BATCH_REVIEWS if attempt == 0 else 1
                for done, found in enumerate(self._replies(waiting, scope, size), 1):
                    answers |= found
                    waiting = waiting.drop(list(found))
                    self.pool.progress(step, max(len(reviews) - len(waiting), 1), len(reviews))
                    if done % SAVED_EVERY == 0:
                        save()
        finally:
            save()
        self.pool.progress(step, len(reviews), len(reviews))
        self.unanswered += len(waiting)

    def _replies(
        self, texts: pd.Series, scope: list[int], most: int
    ) -> Iterator[dict[int, frozenset[int]]]:
        """Valid labels by review number, request by request."""
        listed, lengths = self.model.theme_store.listed, texts.str.len()
        batches = list(
            constrained_batches(texts.index, BATCH_CHARACTERS, most, lengths.get, strict=False)
        )
        stops: list[Exception] = []

        def reply(batch: tuple[int, ...]) -> dict[int, frozenset[int]]:
            if stops:
                return {}
            try:
                found = prompts.labels_from(self.chat, texts[list(batch)].tolist(), listed, scope)
            except Unanswered as error:
                self.failures += 1
                if self.failures >= MOST_FAILURES:
                    stops.append(error)
                return {}
            except InputError as error:
                stops.append(error)
                return {}
            self.failures = 0
            return {batch[at]: own for at, own in found.items()}

        threads = ThreadPoolExecutor(REQUESTS_AT_ONCE)
        try:  # requests that are under way when the run stops still bring their labels
            yield from threads.map(reply, batches)
        finally:
            threads.shutdown(wait=False, cancel_futures=True)
        if stops:
            raise stops[0]

    def _spend(self, reviews: pd.Index) -> None:
        self.left -= len({*reviews} - self.sent)
        self.sent.update(reviews)

    def _texts(self, reviews: pd.Index) -> pd.Series:
        """An earlier release masked less, so they are masked again."""
        text = self.model.stored_reviews.texts(reviews)["text"]
        return masked(text.map(readable).astype("str")).str[:BATCH_CHARACTERS]

    def _save(self, rows: pd.DataFrame, scope: list[int] | None = None) -> None:
        """Not `held` until all is counted again, so that a model is whole whenever the run dies."""
        labels = self.model.check.labels.with_rows(rows.assign(held=False))
        self._commit(with_scope(self._draft(), scope or []).with_contents(labels.files()))

    def _draft(self) -> Draft:
        return Draft(self.folder, self.model.manifest)

    def _commit(self, draft: Draft) -> None:
        draft.commit()
        self.model = Model(self.model.store.folder)
