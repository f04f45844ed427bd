"""Progress on standard error."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from opinion.pipeline.executors import Progress

LONG = 10  # tasks

log = logging.getLogger(__name__)


@contextmanager
def progress() -> Iterator[Progress]:
    """A bar for each step on a terminal, and a line for each in a log."""
    if not sys.stderr.isatty():
        yield _to_log
        return
    from rich import progress as rich
    from rich.console import Console

    columns = (
        rich.SpinnerColumn(),
        "{task.description}",
        rich.BarColumn(),
        rich.MofNCompleteColumn(),
        rich.TimeElapsedColumn(),
    )
    with rich.Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as bars:
        tasks: dict[str, rich.TaskID] = {}

        def show(step: str, done: int, total: int) -> None:
            if step not in tasks:
                tasks[step] = bars.add_task(step)
            bars.update(
                tasks[step],
                completed=done,
                total=total if total > 1 or done else None,
                visible=done < total,
            )

        yield show


def _to_log(step: str, done: int, total: int) -> None:
    """A line as a step begins and, if it is long, another for each tenth of it."""
    if not done:
        log.info("%s...", step)
    elif total >= LONG and done * 10 // total > (done - 1) * 10 // total:
        log.info("%s: %s of %s", step, f"{done:,}", f"{total:,}")


@contextmanager
def working(step: str) -> Iterator[None]:
    """A spinner on a terminal, for a wait that has no steps to count."""
    with progress() as show:
        if sys.stderr.isatty():
            show(step, 0, 1)
        yield
