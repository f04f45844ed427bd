"""What the recommenders' commands share: fitting or loading one, and showing what it gives."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd

from corpora.errors import InputError
from corpora.messages import Parameter
from corpora.output import check_output, to_csv, write_whole
from corpora.reading.locations import split_name
from corpora.reading.sources import Reading
from opinion.answers.answer import Answer
from opinion.storage.model_folder import check_replaceable
from opinion.terminal import printing, progress_bars
from opinion.terminal.options import Format
from recsys.base import Recommender
from recsys.reasons import TEXT_FIELDS
from recsys.stored import storage

Engine = TypeVar("Engine", bound=Recommender)

log = logging.getLogger(__name__)


def engine(
    kind: type[Engine],
    data: Any,
    model: str | None,
    save: str | None,
    replace: bool,
    reading: Reading,
    **how: Any,
) -> Engine:
    """The one in `model`, or else one fitted on `data` or the sample. `how` goes to `fit`."""
    if replace and save is None:
        raise InputError("--replace goes with --save DIR.")
    if model is not None:
        refuse_fitting(data, save, how)
        return kind.load(model)
    how = {name: value for name, value in how.items() if _is_given(value)}
    if save is not None:
        check_replaceable(Path(save), storage.kind(kind.command))
    if not data:
        log.info("This is the bundled sample, which is invented. Name files to use your own data.")
    with progress_bars.working("Fitting"):
        fitted = kind.fit(data or None, reading=reading, over=None if replace else save, **how)
    if save is not None:
        fitted.save(save, replace=replace)
        log.info(
            "Saved. To use it, give opinion %s --model %s in place of the files.",
            kind.command,
            save,
        )
    return fitted


def refuse_fitting(data: Any, save: str | None, how: dict[str, Any]) -> None:
    """Refuse files and options that are for fitting, when a saved model is to answer."""
    if data:
        template = "{} answers from what was saved. To add files to it, use `opinion update`."
        raise InputError(template, Parameter("model"))
    for name, value in (how | {"save": save}).items():
        if _is_given(value) and value != "default":
            raise InputError("{} is for fitting, so it doesn't go with --model.", Parameter(name))


@contextmanager
def without(package: str) -> Iterator[None]:
    """Hide a package from imports, so that a library that can do without it loads sooner."""
    if package in sys.modules:
        yield
        return
    sys.modules[package] = None  # type: ignore[assignment]
    try:
        yield
    finally:
        del sys.modules[package]


def example(command: str) -> None:
    log.info("For example: opinion %s", command)


def show(answer: Answer, form: Format, *columns: str) -> None:
    rows = answer.rows
    shown = ["rank", *(name for name in columns if name in rows and (rows[name] != "").any())]
    view = printing.View(shown, lambda row: [f"fallback: {row.why}" if row.fallback else row.why])
    printing.show(answer, form, view, TEXT_FIELDS)


def evaluate(run: Callable[[], pd.DataFrame], form: Format) -> None:
    with progress_bars.working("Evaluating"):
        table = run()
    printing.emit(table, form)


def write(rows: Callable[[], pd.DataFrame], out: str, fitted: Recommender) -> None:
    """Write CSV, but neither over an input nor under a name that would be mistaken for one."""
    alike = [path.with_name(split_name(path.name)[0] + ".csv") for path in fitted.paths]
    check_output(out, fitted.paths + alike)
    with progress_bars.working("Ranking"):
        table = rows()
    write_whole(out, to_csv(table))
    log.info("Wrote %s rows to %s.", f"{len(table):,}", out)


def _is_given(option: object) -> bool:
    return option is not None and option is not False and option != {}
