"""How far one long task has come, as a share from 0 to 1."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial

Report = Callable[[float], None]  # any thread may call it, so it should only note the share


def no_report(share: float) -> None:
    """The default: tell nobody."""


def split(report: Report, weights: Iterable[float]) -> list[Report]:
    """A report for each step of a task. The steps may run in any order, or side by side."""
    sizes = list(weights)
    total, done = sum(sizes) or 1, [0.0] * len(sizes)

    def report_step(step: int, share: float) -> None:
        done[step] = share * sizes[step]
        report(sum(done) / total)

    return [partial(report_step, step) for step in range(len(sizes))]


reading_report: ContextVar[Report] = ContextVar("reading_report", default=no_report)


@contextmanager
def reporting_reads(report: Report) -> Iterator[None]:
    """Meanwhile, `report` hears how much of a table this thread has read."""
    token = reading_report.set(report)
    try:
        yield
    finally:
        reading_report.reset(token)
