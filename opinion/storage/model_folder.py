"""The model folder. `model.json` names every file, so replacing it switches models at once."""

import filecmp
import hashlib
import json
import logging
import os
import re
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import filterfalse
from pathlib import Path
from typing import Any, TypeAlias

import pyarrow as pa
from zlib_ng import zlib_ng

from corpora.errors import InputError
from corpora.messages import Command, Parameter
from corpora.output import sync_folder, write_synced
from corpora.reading.locations import CLUTTER, StrPath
from opinion.storage import history

FORMAT = 3
MANIFEST = "model.json"
MOST_MAPPED = 5_000  # files; a process may map only so many, and each takes time
_LOCK = ".opinion-lock"
_DRAFT = ".opinion-draft"
_DATA = re.compile(r"data-[0-9a-f]{16}")  # a folder of files, named by their `_digest`
_PART = re.compile(r"-\d+\.parquet$")

Files = dict[str, dict[str, Any]]  # name: its bytes, crc32 and, once committed, its folder
Content: TypeAlias = bytes | pa.Buffer
Read = Callable[[str], Content]

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ModelKind:
    """What a folder holds. Each kind numbers its own formats, and never replaces another."""

    name: str
    format: int
    parameter: str  # the one that names the folder to write


REVIEW_MODEL = ModelKind("opinion model", FORMAT, "model")


class Store:
    """A snapshot. Its files are mapped into memory, so it outlives a retraining of the folder.

    Of a model with very many files, the parts are mapped only while they are read.
    """

    def __init__(self, folder: StrPath, kind: ModelKind = REVIEW_MODEL) -> None:
        self.folder = Path(folder)
        self._checked: set[str] = set()
        while True:
            self.manifest = _read_manifest(self.folder, kind)
            try:
                names = self.manifest["files"]
                held = names if len(names) <= MOST_MAPPED else filterfalse(is_part, names)
                self._buffers = {name: self._map(name) for name in held}
                break
            except FileNotFoundError as error:
                # A writer that has just finished deletes the old files. Then read the new model.
                if self.manifest == _read_manifest(self.folder, kind):
                    raise _damaged(self.folder, "a file is missing") from error
        for name in self.manifest["files"]:
            if not is_part(name):  # the parts, which can be large, are checked when read
                self.read(name)

    @property
    def paths(self) -> list[Path]:
        files = self.manifest["files"].items()
        return [
            self.folder / MANIFEST,
            *(self.folder / entry["folder"] / name for name, entry in files),
        ]

    def read(self, name: str) -> pa.Buffer:
        try:
            content = self._buffers[name] if name in self._buffers else self._map(name)
        except FileNotFoundError as error:
            raise InputError(
                "The model in {} has changed meanwhile. Ask again.", self.folder
            ) from error
        if name not in self._checked:
            _check(self.folder, name, self.manifest["files"][name], content)
            self._checked.add(name)
        return content

    def _map(self, name: str) -> pa.Buffer:
        entry = self.manifest["files"][name]
        with pa.memory_map(str(self.folder / entry["folder"] / name)) as file:
            if file.size() != entry["bytes"]:
                raise _damaged(self.folder, f"{name} has changed")
            return file.read_buffer()


def kind_of(folder: StrPath) -> str | None:
    """The name of what a folder says that it holds."""
    return claims_of(Path(folder)).get("kind")


def is_part(name: str) -> bool:
    return bool(_PART.search(name))


def write(draft: Path, contents: Mapping[str, Content]) -> Files:
    for name, content in contents.items():
        write_synced(draft / name, content)
    return {name: {"bytes": len(c), "crc32": zlib_ng.crc32(c)} for name, c in contents.items()}


def read_from_draft(draft: Path, name: str, entry: dict[str, Any]) -> bytes:
    """A file of the draft, or one of the old model's. The writer's lock keeps both in place."""
    content = (draft.parent / entry.get("folder", draft.name) / name).read_bytes()
    _check(draft.parent, name, entry, content)
    return content


@contextmanager
def drafting(target: StrPath, kind: ModelKind = REVIEW_MODEL) -> Iterator[Path]:
    """An empty folder inside the model's, for one writer at a time. `commit` publishes from it."""
    from filelock import FileLock, Timeout

    if "://" in os.fspath(target):
        raise InputError("{} is a local or mounted folder, not a URL.", Parameter(kind.parameter))
    folder = Path(target).absolute()
    check_replaceable(folder, kind)
    new = not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / _LOCK)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        log.warning("Another run is writing to %s. Waiting for it to finish.", target)
        lock.acquire()
    draft = folder / _DRAFT
    try:
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(parents=True)
        with suppress(InputError):  # a writer that was killed may have left a removed text behind
            _sweep(folder, _read_manifest(folder, kind))
        yield draft
    finally:
        shutil.rmtree(draft, ignore_errors=True)
        if new and {path.name for path in folder.iterdir()} <= {_LOCK}:
            shutil.rmtree(folder, ignore_errors=True)
        lock.release()


def discard_draft(folder: Path) -> None:
    """Delete what a writer that was killed has left. One that is at work is left alone."""
    from filelock import FileLock, Timeout

    if not (folder / _LOCK).exists():
        return
    with suppress(Timeout, InputError), FileLock(folder / _LOCK, timeout=0):
        is_model = (folder / MANIFEST).exists()
        if (folder / _DRAFT).exists():
            shutil.rmtree(folder / _DRAFT, ignore_errors=True)
            _sweep(folder, _read_manifest(folder, REVIEW_MODEL) if is_model else {"files": {}})
        if not is_model:
            (folder / _LOCK).unlink()


def commit(draft: Path, contents: dict[str, Any], kind: ModelKind = REVIEW_MODEL) -> None:
    """Publish a model. Of its `files`, those that name no folder yet are in the draft."""
    folder = draft.parent
    files = contents.pop("files")
    before = _read_manifest(folder, kind) if history.is_recording() else None
    if before is not None:
        files |= _unchanged(draft, files, before["files"])
    fresh = {name: entry for name, entry in files.items() if "folder" not in entry}
    data = f"data-{_digest(fresh)}"
    (folder / data).mkdir(exist_ok=True)
    for name in fresh:
        # The same input gives the same files, which a reader may have mapped.
        there = folder / data / name
        if not (there.exists() and filecmp.cmp(draft / name, there, shallow=False)):
            _publish(draft / name, there, like=folder / MANIFEST)
    sync_folder(folder / data)
    sync_folder(folder)
    files = {name: {"folder": data} | entry for name, entry in sorted(files.items())}
    manifest = {"kind": kind.name, "format": kind.format, **contents, "files": files}
    if before is not None:  # through JSON, so that a tuple equals the list that it was read from
        manifest = history.with_step(before, json.loads(json.dumps(manifest)))
    _switch(draft, manifest)


def undo(target: StrPath, step_id: str) -> str:
    """Go back to the model before its latest change, and return what that change was.

    `step_id` must be that change's, so that nobody undoes one that they have not seen.
    """
    with drafting(target) as draft:
        manifest = _read_manifest(draft.parent, REVIEW_MODEL)
        steps = history.steps_of(manifest)
        if not steps or steps[0]["id"] != step_id:
            raise InputError("The model has changed since, so nothing was undone.")
        for name, entry in history.kept_files(steps[0]).items():
            try:
                read_from_draft(draft, name, entry)
            except (InputError, OSError) as error:
                raise InputError("That cannot be undone, for its files are damaged.") from error
        _switch(draft, history.without_step(manifest))
    return steps[0]["change"]


def _unchanged(draft: Path, files: Files, before: Files) -> Files:
    """The earlier entries of the files that were written again as they were."""
    return {
        name: entry
        for name, entry in before.items()
        if files.get(name) == {"bytes": entry["bytes"], "crc32": entry["crc32"]}
        and filecmp.cmp(draft / name, draft.parent / entry["folder"] / name, shallow=False)
    }


def _switch(draft: Path, manifest: dict[str, Any]) -> None:
    folder = draft.parent
    manifest = manifest | {"digest": _digest(manifest)}
    write_synced(draft / MANIFEST, json.dumps(manifest, indent=1).encode())
    _publish(draft / MANIFEST, folder / MANIFEST, like=folder / MANIFEST)
    sync_folder(folder)  # or a crash could leave the old manifest without its files
    _sweep(folder, manifest)


def _sweep(folder: Path, manifest: dict[str, Any]) -> None:
    """Delete what earlier models had, unless this one has it or can go back to it."""
    kept = manifest["files"], *map(history.kept_files, history.steps_of(manifest))
    in_use = {folder / entry["folder"] / name for files in kept for name, entry in files.items()}
    for old in (path for path in folder.iterdir() if _DATA.fullmatch(path.name)):
        with suppress(OSError):  # it is still in use, or Windows holds a reader's file
            for file in set(old.iterdir()) - in_use:
                file.unlink()
            old.rmdir()


def _publish(file: Path, target: Path, like: Path) -> None:
    """Move a file into place with the mode of `like`, so that a private model stays so."""
    if like.exists():
        shutil.copymode(like, file)
    file.replace(target)


def _check(folder: Path, name: str, entry: dict[str, Any], content: Content) -> None:
    if zlib_ng.crc32(content) != entry["crc32"]:
        raise _damaged(folder, f"{name} has changed")


def claims_of(folder: Path) -> dict[str, Any]:
    """What the manifest says, unchecked. It is empty if there is none to read."""
    with suppress(OSError, ValueError, TypeError, RecursionError):
        return dict(json.loads((folder / MANIFEST).read_bytes()))
    return {}


def check_replaceable(folder: Path, kind: ModelKind) -> None:
    """Refuse a folder that holds anything but a model of this kind, or what a writer left."""
    if not folder.exists():
        return
    held = "is not a model"
    if folder.is_dir():
        names = {path.name for path in folder.iterdir()} - CLUTTER
        ours = {name for name in names if name in (_LOCK, _DRAFT) or _DATA.fullmatch(name)}
        claims = claims_of(folder) if ours else {}
        is_model = MANIFEST in names and any(map(_DATA.fullmatch, ours))
        if claims.get("kind", kind.name) != kind.name:
            held = f"holds {_called(claims['kind'])}"
        elif _is_newer(claims, kind):
            raise _newer(folder, kind)
        elif is_model or names == ours:
            return
    template = "{} exists and {}, so it was left alone. Give {} a new folder."
    raise InputError(template, folder, held, Parameter(kind.parameter))


def _read_manifest(folder: Path, kind: ModelKind) -> dict[str, Any]:
    maker: Command | Parameter = Parameter(kind.parameter, str(folder))
    if kind == REVIEW_MODEL:
        maker = Command("train", (Parameter("reviews", "REVIEWS"), Parameter("model", str(folder))))
    not_a_model = InputError("{} is not a model. Make one with {}.", folder, maker)
    if not (folder / MANIFEST).is_file():
        raise not_a_model
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
    except (ValueError, RecursionError) as error:
        raise _damaged(folder, f"{MANIFEST} is not JSON") from error
    if not isinstance(manifest, dict) or not str(manifest.get("kind")).startswith("opinion "):
        raise not_a_model
    if manifest["kind"] != kind.name:
        template = "{} holds {}, and this needs {}."
        raise InputError(template, folder, _called(manifest["kind"]), _called(kind.name))
    if _is_newer(manifest, kind):
        raise _newer(folder, kind)
    if manifest.pop("digest", None) != _digest(manifest):
        raise _damaged(folder, f"{MANIFEST} has changed")
    for name, entry in manifest["files"].items():
        if not _DATA.fullmatch(entry["folder"]) or Path(name).name != name:
            raise _damaged(folder, f"{MANIFEST} points outside the folder")
    return manifest


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def _damaged(folder: Path, how: str) -> InputError:
    return InputError(f"The model in {folder} is damaged: {how}. Restore it, or train it again.")


def _called(kind: object) -> str:
    return "a review model" if kind == REVIEW_MODEL.name else f"a model for `{kind}`"


def _is_newer(manifest: dict[str, Any], kind: ModelKind) -> bool:
    return isinstance(manifest.get("format"), int) and manifest["format"] > kind.format


def _newer(folder: Path, kind: ModelKind) -> InputError:
    template = "The model in {} has a newer format than {}. Upgrade opinion."
    return InputError(template, folder, kind.format)
