"""The changes that can be undone. Each step holds what its change overwrote in the manifest.

A step keeps the files that it names, and those can hold reviews. So a write that is not `recorded`,
as a removal never is, leaves no steps, and their files are deleted with it.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import accumulate
from typing import Any, TypedDict
from uuid import uuid4

KEY = "history"  # in the manifest
MOST_STEPS = 500  # every command reads the manifest, and a step adds about 2 kB to it
MOST_BYTES = 500_000_000  # of the steps' files; among 5,000 reviews, one keeps 0.2 to 3 MB

Saved = dict[str, Any]  # a manifest, as JSON

_change: ContextVar[str | None] = ContextVar("change", default=None)


class Step(TypedDict):
    id: str
    change: str  # in words, for whoever may undo it
    noted: Saved  # the manifest's fields as they were, with None for one that it lacked
    files: Saved  # and its files, likewise


@contextmanager
def recorded(change: str) -> Iterator[None]:
    """What this thread commits meanwhile can be undone."""
    token = _change.set(change)
    try:
        yield
    finally:
        _change.reset(token)


def is_recording() -> bool:
    return _change.get() is not None


def steps_of(manifest: Saved) -> list[Step]:
    """The latest first."""
    return manifest.get(KEY, [])


def kept_files(step: Step) -> dict[str, Saved]:
    return {name: entry for name, entry in step["files"].items() if entry is not None}


def with_step(before: Saved, after: Saved) -> Saved:
    """`after`, with the way back to `before`. The oldest steps make room for it."""
    noted = {
        key: value
        for key, value in _overwritten(before, after).items()
        if key not in (KEY, "files")
    }
    files = _overwritten(before["files"], after["files"])
    steps = steps_of(before)
    if noted or files:
        step = Step(id=uuid4().hex, change=_change.get() or "", noted=noted, files=files)
        steps = [step, *steps][:MOST_STEPS]
    sizes = accumulate(sum(one["bytes"] for one in kept_files(step).values()) for step in steps)
    fitting = sum(size <= MOST_BYTES for size in sizes)
    return after | {KEY: steps[: max(fitting, 1)]}  # the latest stays, however large


def without_step(manifest: Saved) -> Saved:
    """As it was before its latest step."""
    latest, *earlier = steps_of(manifest)
    files = dict(sorted(_restored(manifest["files"], latest["files"]).items()))
    return _restored(manifest, latest["noted"] | {"files": files, KEY: earlier or None})


def _overwritten(before: Mapping[str, Any], after: Mapping[str, Any]) -> Saved:
    return {
        key: before.get(key) for key in {**before, **after} if before.get(key) != after.get(key)
    }


def _restored(now: Saved, overwritten: Saved) -> Saved:
    return {key: value for key, value in (now | overwritten).items() if value is not None}
