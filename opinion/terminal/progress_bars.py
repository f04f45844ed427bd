"""Progress on standard error."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from opinion.pipeline.executors import Progress


@contextmanager
def progress() -> Iterator[Progress]:
    """A bar for each step on a terminal, and a line for each in a log."""
    if not sys.stderr.isatty():
        yield (
            lambda step, done, total: (
                None if done else logging.getLogger(__name__).info("%s...", step)
            )
        )
        return
    from rich import progress as rich
    from rich.console import Console

    columns = rich.SpinnerColumn(), "{task.description}", rich.BarColumn(), rich.TimeElapsedColumn()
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


@contextmanager
def working(step: str) -> Iterator[None]:
    """A spinner on a terminal, for a wait that has no steps to count."""
    with progress() as show:
        if sys.stderr.isatty():
            show(step, 0, 1)
        yield
