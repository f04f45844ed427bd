"""Progress on standard error."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

from opinion.pipeline.executors import PERCENT, Progress

LOG_INTERVAL = 10  # seconds between two lines, so that a log shows life and stays short

log = logging.getLogger(__name__)


@contextmanager
def progress() -> Iterator[Progress]:
    """A bar for each step on a terminal, and a line for each in a log."""
    if not sys.stderr.isatty():
        yield _Lines()
        return
    from rich import progress as rich
    from rich.console import Console

    columns = (
        rich.SpinnerColumn(),
        "{task.description}",
        rich.BarColumn(),
        "{task.fields[amount]}",
        rich.TimeElapsedColumn(),
    )
    with rich.Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as bars:
        tasks: dict[str, rich.TaskID] = {}

        def show(step: str, done: int, total: int) -> None:
            if step not in tasks:
                tasks[step] = bars.add_task(step, total=None, amount="")
            if total > 1:  # otherwise there is nothing to count, and the bar only pulses
                bars.update(tasks[step], completed=done, total=total, amount=_amount(done, total))
            bars.update(tasks[step], visible=done < total)

        yield show


class _Lines:
    """A line as a step begins, and more if it takes long."""

    _last = 0.0

    def __call__(self, step: str, done: int, total: int) -> None:
        if not done:
            log.info("%s...", step)
        elif done < total and monotonic() - self._last >= LOG_INTERVAL:
            log.info("%s: %s", step, _amount(done, total))
        else:
            return
        self._last = monotonic()


def _amount(done: int, total: int) -> str:
    return f"{done}%" if total == PERCENT else f"{done:,} of {total:,}"


@contextmanager
def working(step: str) -> Iterator[None]:
    """A spinner on a terminal, for a wait that has no steps to count."""
    with progress() as show:
        if sys.stderr.isatty():
            show(step, 0, 1)
        yield
