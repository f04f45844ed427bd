"""All that the app has under way: the open model, an upload, and its training."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from threading import RLock, Timer

from corpora.errors import InputError
from corpora.messages import Notice
from corpora.reading.locations import StrPath, split_name
from opinion.model import Model
from opinion.storage import history
from opinion.themes.theme import Theme
from opinion.web.editing.files import uploads
from opinion.web.editing.files.jobs import Job
from opinion.web.editing.files.uploads import Upload
from opinion.web.editing.shelf import Shelf, id_of

UPLOAD_EXPIRY = 30 * 60  # seconds, after which an upload that nobody attends to is deleted


@dataclass(frozen=True)
class Writer:
    """The open model, for one request that changes it. The folder's lock makes others wait."""

    folder: Path

    def theme(self, called: str, side: str | None = None) -> Theme:
        listed = Model(self.folder).theme_store.listed
        return listed.all[listed.number(called, side)]

    def change(self, words: str, write: Callable[..., Model]) -> tuple[Model, list[Notice]]:
        """`write` is the library's call, given the folder and `notify`. Undo shows the `words`."""
        notices: list[Notice] = []
        with history.recorded(words):
            return write(self.folder, notify=notices.append), notices


class Editor:
    """It serves one person or a small team, so there is one upload at a time."""

    def __init__(self, folder: StrPath | None = None) -> None:
        """Without a folder, it keeps several models, and opens the one that was last in use."""
        self.shelf = Shelf(folder)
        self.upload: Upload | None = None
        self.job: Job | None = None
        self._lock = RLock()
        self._expiry: Timer | None = None
        uploads.delete_abandoned()

    @property
    def is_training(self) -> bool:
        return self.job is not None and self.job.is_running

    def writer(self, model_id: str) -> Writer:
        self._require_idle()
        return Writer(self._folder(model_id))

    def open(self, model_id: str) -> None:
        with self._lock:
            self._require_idle()
            found = [folder for folder in self.shelf.models() if id_of(folder) == model_id]
            if not found:
                raise InputError("That model is gone.")
            self.shelf.open(found[0])
            self.discard()

    def new_upload(self, into: str) -> Upload:
        """For the model with that id or, without one, for a new model."""
        with self._lock:
            self._require_idle()
            self.discard()
            self.upload = Upload(Model(self._folder(into)) if into else None)
            self._restart_expiry(self.upload)
            return self.upload

    def waiting(self, upload_id: str) -> Upload:
        """The upload with that id, which waits to be trained on."""
        with self._lock:
            self._require_idle()
            if self.upload is None or self.upload.id != upload_id:
                raise InputError("That file is no longer here. Choose it again.")
            self._restart_expiry(self.upload)
            return self.upload

    def discard(self, only: Upload | None = None) -> None:
        """Delete the upload, or `only` if it is still that one."""
        with self._lock:
            if self.upload is not None and only in (None, self.upload):
                self.upload.delete()
                self.upload = None

    def train(self, upload_id: str) -> None:
        with self._lock:
            upload = self.waiting(upload_id)
            if not upload.is_complete:
                raise InputError("Choose a file first.")
            upload.arguments()  # refuse a mistake in the options before a folder is made
            name = split_name(upload.files[0].name)[0]
            folder = upload.into.store.folder if upload.into else self.shelf.new_folder(name)
            self.job = Job(upload, folder, self._ended)

    def cancel(self) -> None:
        if self.job is not None and self.job.is_running:
            self.job.cancel()

    def close(self) -> None:
        self.cancel()
        self.discard()

    def _folder(self, model_id: str) -> Path:
        """The open model's, if that is the one that the page was showing."""
        if (folder := self.shelf.folder) is None or id_of(folder) != model_id:
            raise InputError("Another model is open now. Load the page again.")
        return folder

    def _require_idle(self) -> None:
        if self.is_training:
            raise InputError("A file is being read. Try again when that has finished.")

    def _ended(self, job: Job) -> None:
        """After a failure the files stay, since another choice on the page may mend it."""
        with self._lock:
            self.shelf.tidy(job.folder)
            if job.succeeded and job.folder != self.shelf.folder:
                self.shelf.open(job.folder)
            if job.succeeded or job.cancelled:
                self.discard()
            else:
                job.upload.failure = job.failure
                self._restart_expiry(job.upload)

    def _restart_expiry(self, upload: Upload) -> None:
        def expire() -> None:
            with self._lock:
                if not self.is_training:
                    self.discard(upload)

        if self._expiry is not None:
            self._expiry.cancel()
        self._expiry = Timer(UPLOAD_EXPIRY, expire)
        self._expiry.daemon = True
        self._expiry.start()
