"""Pretrained models' files from Hugging Face: fetched once, and then read from its cache."""

import logging
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from threading import Thread

TIMEOUT = 4  # seconds for the hub's first answer, which an offline user waits at each training


@dataclass(frozen=True)
class Release:
    """A model at one commit, so that every user gets the same files."""

    repository: str
    revision: str

    def __str__(self) -> str:
        return f"{self.repository}@{self.revision[:7]}"

    def cached(self, name: str) -> Path | None:
        """By the cache's documented layout, since the hub's own look-up is slow to import."""
        from huggingface_hub import constants

        folder = "--".join(["models", *self.repository.split("/")])
        path = Path(constants.HF_HUB_CACHE, folder, "snapshots", self.revision, name)
        return path if path.is_file() else None

    def file(self, name: str) -> Path:
        if cached := self.cached(name):
            return cached
        from huggingface_hub import hf_hub_download

        with _quietly():
            self._check_reachable()
            return Path(hf_hub_download(self.repository, name, revision=self.revision, token=False))

    def _check_reachable(self) -> None:
        """A download would retry for minutes, so one small request goes first.

        It has a thread of its own, because no timeout covers the look-up of a host's name.
        """
        from huggingface_hub import get_hf_file_metadata, hf_hub_url

        url = hf_hub_url(self.repository, "config.json", revision=self.revision)
        answer: Future[object] = Future()

        def ask() -> None:
            try:
                answer.set_result(get_hf_file_metadata(url, token=False, timeout=TIMEOUT))
            except Exception as error:
                answer.set_exception(error)

        Thread(target=ask, daemon=True).start()
        answer.result(TIMEOUT)


@contextmanager
def _quietly() -> Iterator[None]:
    """Without the hub's warnings, which it writes to stderr. A terminal still shows its bar."""
    logger = logging.getLogger("huggingface_hub")
    level = logger.level
    logger.setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        logger.setLevel(level)
