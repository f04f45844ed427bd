"""A training that the server has started, and watches."""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import Any

from corpora.messages import some_of
from opinion.storage.model_folder import MANIFEST
from opinion.web.editing.files import worker
from opinion.web.editing.files.uploads import Upload
from opinion.web.editing.wording import Said

TOLD = ("trained", "added", "themes_opened")  # kinds of notice that are shown beside the cautions
FILES_NAMED = 3  # in the words of an undo button
_DIED = "Training stopped unexpectedly, as it does if memory runs out. The terminal may say more."


class Job:
    """`ended` is called once its process is gone, whether the job succeeded or not."""

    def __init__(self, upload: Upload, folder: Path, ended: Callable[["Job"], None]) -> None:
        self.upload = upload
        self.folder = folder
        self._ended = ended
        self.progress: dict[str, Any] = {"step": "Starting", "done": 0, "total": 1}
        self.said: list[Said] = []
        self.failure = _DIED  # until the process says otherwise
        self.cancelled = False
        self.succeeded = False
        self._before = _manifest(folder)
        environment = os.environ | {
            "PYTHONPATH": os.pathsep.join(sys.path),  # it runs the code that the server runs
            "TMPDIR": str(upload.folder),  # what it unpacks is deleted with the upload
        }
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", worker.__name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment,
            text=True,
            start_new_session=True,  # Ctrl-C is for the server, which then cancels this
        )
        self._watcher = Thread(target=self._watch, daemon=True)
        self._watcher.start()

    @property
    def is_running(self) -> bool:
        return self._watcher.is_alive()

    def cancel(self) -> None:
        self.cancelled = True
        self._process.kill()
        self._watcher.join()

    def _watch(self) -> None:
        upload = self.upload
        names = some_of([path.name for path in upload.files], FILES_NAMED)
        order = {
            "upload": str(upload.folder),
            "change": upload.into and f"Added {names}",
            "arguments": upload.arguments() | {"model": str(self.folder)},
        }
        with suppress(BrokenPipeError), self._process as process:  # if it was killed at once
            assert process.stdin is not None and process.stdout is not None
            process.stdin.write(json.dumps(order) + "\n")
            process.stdin.flush()
            for line in process.stdout:
                with suppress(ValueError):  # a library's own output, or a line that a kill has cut
                    self._hear(json.loads(line))
        # One that was stopped just after its commit has done its work too.
        self.succeeded = not self.failure or _manifest(self.folder) != self._before
        self._ended(self)

    def _hear(self, event: dict[str, Any]) -> None:
        if "step" in event:
            self.progress = event
        elif "failure" in event:
            self.failure = self.upload.without_paths(event["failure"])
        elif event["kind"] in TOLD or event["said"]["caution"]:
            told = event["said"]
            self.said.append(told | {"text": self.upload.without_paths(told["text"])})


def _manifest(folder: Path) -> bytes | None:
    with suppress(OSError):
        return (folder / MANIFEST).read_bytes()
    return None
