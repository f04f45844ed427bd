"""A model that follows its folder, so that an update needs no restart."""

import gc
import logging
import time
import weakref
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from threading import Lock, Thread, Timer
from typing import Generic, TypeVar

from corpora.errors import InputError
from corpora.reading.locations import StrPath
from opinion.model import Model
from opinion.storage.model_folder import MANIFEST
from opinion.web.addresses import Address
from opinion.web.site import Site
from opinion.web.views.overview import overview

Opened = TypeVar("Opened")

QUIET = 30  # seconds without a further change, after which a model is read ahead
PAUSES = (0.25, 0.5, 1, 2, 4, 8, 16)  # seconds: pages end within the first, downloads within all

log = logging.getLogger(__name__)


class Live(Generic[Opened]):
    """A request keeps the snapshot that it began with."""

    def __init__(self, folder: StrPath, opener: Callable[[StrPath], Opened]) -> None:
        self._folder, self._opener, self._lock = folder, opener, Lock()
        self._seen, self._failing = self._stamp(), False
        self._opened = opener(folder)

    def __call__(self) -> Opened:
        with self._lock:
            if (stamp := self._stamp()) != self._seen:
                try:
                    self._opened, self._seen = self._opener(self._folder), stamp
                    log.info("%s has changed, and is served as it is now.", self._folder)
                except (InputError, OSError) as error:
                    if not self._failing:
                        log.warning("The last state of %s is served: %s", self._folder, error)
            self._failing = stamp != self._seen
            return self._opened

    def _stamp(self) -> tuple[int, int, int] | None:
        """Every write ends by replacing the manifest."""
        try:
            status = (Path(self._folder) / MANIFEST).stat()
        except OSError:
            return None
        return status.st_ino, status.st_mtime_ns, status.st_size


class LiveSite(Live[Site]):
    """It answers at once, and gets quicker as a thread reads ahead.

    After a change that waits, because whoever edits a model changes it again within seconds.
    """

    def __init__(self, folder: StrPath) -> None:
        self._waiting: Timer | None = None
        super().__init__(folder, self._open)

    def _open(self, folder: StrPath) -> Site:
        site, earlier = Site(Model(folder)), self._waiting
        if earlier is not None:
            earlier.cancel()
            Thread(target=_free, args=(weakref.ref(self._opened.model),), daemon=True).start()
        # The program's end need not wait for the timer, but must for the thread.
        reader = Thread(target=_read_ahead, args=(site,), daemon=False)
        self._waiting = Timer(0 if earlier is None else QUIET, reader.start)
        self._waiting.daemon = True
        self._waiting.start()
        return site


def _free(earlier: weakref.ref[Model]) -> None:
    """Once its last request ends. A model refers to itself, so only the collector can free it."""
    for pause in PAUSES:
        time.sleep(pause)
        if earlier() is None:
            return
        gc.collect()


def _read_ahead(site: Site) -> None:
    # A request would meet the same fault, and report it. Pools of threads also raise RuntimeError
    # if the program ends meanwhile.
    with suppress(InputError, RuntimeError):
        site.model.keep_ready()
        overview(site, Address())
