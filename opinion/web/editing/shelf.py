"""Where the app keeps its models, and which of them is open."""

import hashlib
import logging
import os
import re
from contextlib import suppress
from itertools import count
from pathlib import Path

from corpora.errors import InputError
from corpora.reading.locations import StrPath
from opinion.storage.model_folder import (
    MANIFEST,
    REVIEW_MODEL,
    check_replaceable,
    discard_draft,
    kind_of,
)
from opinion.web.server.live import LiveSite
from opinion.web.site import Site

HOME = "opinion-models"  # in the folder that the server is started from
NAME_CHARACTERS = 40  # of a model's folder, which is named after its first file

log = logging.getLogger(__name__)


class NoModel(InputError):
    """None has been made yet."""


class Shelf:
    """A folder for each model under `HOME`, or else just the one that is given.

    Opening a model touches its folder, and so the next start finds the one that was last in use.
    """

    def __init__(self, given: StrPath | None) -> None:
        self.given = None if given is None else Path(given).absolute()
        self.home = self.given or Path(HOME).absolute()
        self._open: tuple[Path, LiveSite] | None = None
        self._keeps_empty = self.given is not None and self.given.exists()  # the user made it
        if self.given is not None:
            check_replaceable(self.given, REVIEW_MODEL)
            if (self.given / MANIFEST).exists():
                self.open(self.given)
        for folder in [self.given] if self.given else self.home.glob("*/"):
            self.tidy(folder)  # after a server that was killed
        for folder in self.models():
            try:
                self.open(folder)
                break
            except InputError as error:
                log.warning(error.message)
        if self._open is None:
            log.info("There is no model yet. One that you make will be kept in %s.", self.home)

    @property
    def folder(self) -> Path | None:
        """The open model's."""
        return self._open and self._open[0]

    @property
    def takes_new(self) -> bool:
        return self.given is None or not (self.given / MANIFEST).exists()

    def site(self) -> Site:
        if self._open is None:
            raise NoModel("There is no model yet. Give the first page a file.")
        return self._open[1]()

    def models(self) -> list[Path]:
        """Those under `HOME`, the last in use first."""
        folders = [] if self.given else self.home.glob("*")
        found = [folder for folder in folders if kind_of(folder) == REVIEW_MODEL.name]
        return sorted(found, key=lambda folder: folder.stat().st_mtime_ns, reverse=True)

    def open(self, folder: Path) -> None:
        self._open = folder, LiveSite(folder)
        if self.given is None:
            with suppress(OSError):
                os.utime(folder)
        log.info("The model in %s is open, and the app can change it.", folder)

    def tidy(self, folder: Path) -> None:
        """Delete what a training that was stopped has left."""
        with suppress(OSError):
            discard_draft(folder)
            if not self._keeps_empty:
                folder.rmdir()  # only if it is empty

    def new_folder(self, name: str) -> Path:
        """An empty one that is made here and now, so that no other model is ever replaced."""
        if not self.takes_new:
            raise InputError("This server has its model. Add the reviews to that.")
        if self.given is not None:
            return self.given
        stem = re.sub(r"[\W_]+", "-", name)[:NAME_CHARACTERS].strip("-").lower() or "reviews"
        self.home.mkdir(exist_ok=True)
        numbers = count(2)
        folder = self.home / stem
        while True:
            try:
                folder.mkdir()
                return folder
            except FileExistsError:
                folder = self.home / f"{stem}-{next(numbers)}"


def id_of(folder: Path | None) -> str:
    """What a request calls a model, since none names a path."""
    return hashlib.sha256(bytes(folder)).hexdigest()[:16] if folder else ""
