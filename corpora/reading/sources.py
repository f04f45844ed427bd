"""Where tables come from: files, folders, patterns, fsspec URLs and standard input."""

import io
import logging
import os
import shutil
import sys
import tempfile
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice
from pathlib import Path, PurePath
from typing import IO, Any

from corpora.errors import InputError
from corpora.limits import LINE_CHARACTERS

StrPath = str | os.PathLike[str]

log = logging.getLogger(__name__)

STDIN = "-"
CLUTTER = {".DS_Store", "Thumbs.db", "desktop.ini"}  # what file managers leave in a folder
_BLOCK, _MOST_BLOCKS = 1 << 20, 256
TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".json", ".jsonl", ".ndjson", ".parquet", ".xlsx")


@dataclass(frozen=True)
class Reading:
    """Encoding and date order, as the user gave them."""

    encoding: str | None = None  # of files that aren't Unicode; cp1252 unless given
    date_order: str | None = None  # "dmy", "mdy" or "ymd"

    def __post_init__(self) -> None:
        if self.encoding is not None:
            import chardet

            try:
                chardet.detect(b"", include_encodings=[self.encoding], empty_input_encoding=None)
            except ValueError:
                raise InputError("There is no encoding {!r}.", self.encoding) from None


@dataclass(frozen=True)
class Opened:
    """An uncompressed, seekable stream, and the suffix that hints at its format."""

    stream: IO[bytes]
    suffix: str
    given_encoding: str | None

    @cached_property
    def encoding(self) -> str:
        """As the first block that isn't plain ASCII shows it."""
        import chardet

        self.stream.seek(0)
        blocks = islice(iter(partial(self.stream.read, _BLOCK), b""), _MOST_BLOCKS)
        found = chardet.detect(
            next((block for block in blocks if not block.isascii()), b""),
            max_bytes=_BLOCK,
            include_encodings=["utf-8", "utf-8-sig", "utf-16", self.given_encoding or "cp1252"],
            no_match_encoding=None,
            empty_input_encoding=None,
        )
        return found["encoding"] or self.given_encoding or "utf-8"

    @contextmanager
    def text(self) -> Iterator[IO[str]]:
        """The stream as text, from its start."""
        wrapper = io.TextIOWrapper(self.stream, self.encoding)
        wrapper.seek(0)
        try:
            yield wrapper
        finally:
            if not self.stream.closed:
                wrapper.detach()

    def lines(self) -> Iterator[str]:
        with self.text() as text:
            for number, line in enumerate(iter(partial(text.readline, LINE_CHARACTERS), ""), 1):
                if len(line) == LINE_CHARACTERS:
                    raise InputError(f"line {number} is over {LINE_CHARACTERS:,} characters long.")
                yield line


@contextmanager
def open_source(source: StrPath, encoding: str | None) -> Iterator[Opened]:
    from fsspec.compression import compr
    from fsspec.utils import infer_compression

    name = os.fspath(source)
    with ExitStack() as stack:
        stream: IO[bytes]
        if "://" in name:
            system, path = _locate(name)
            stream = stack.enter_context(system.open(path))
        elif name != STDIN:
            stream = stack.enter_context(Path(name).open("rb"))
        elif sys.stdin is None:
            raise InputError("it is closed.")
        else:
            stream = sys.stdin.buffer
        if name == STDIN or not stream.seekable():
            copy = stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(stream, copy)
            copy.seek(0)
            stream = copy
        compression = infer_compression(name)
        if compression == "zip":
            archive = stack.enter_context(zipfile.ZipFile(stream))
            name = _only_member(archive)
            stream = stack.enter_context(archive.open(name))
        elif compression:
            stream = stack.enter_context(compr[compression](stream, mode="rb"))
        yield Opened(stream, split_name(name)[1], encoding)


def expand(sources: Iterable[StrPath], but: StrPath) -> list[str]:
    """The files that some paths stand for, once each: a folder or a pattern gives its tables.

    What lies in the folder `but` is left out, so that a model kept beside its input isn't read.
    """
    found, skipped = [], Path(but).resolve()
    for name in (os.fspath(source) for source in sources):
        system, path = _locate(name)
        if name == STDIN or (system.exists(path) and not system.isdir(path)):
            found.append(name)
            continue
        inside = system.find(path) if system.isdir(path) else system.glob(path)
        visible = sorted(
            file
            for file in inside
            if PurePath(file).name[0] not in "._" and system.isfile(file)
            if "://" in name or not Path(file).resolve().is_relative_to(skipped)
        )
        # A name such as feb.gz says nothing against its being a table.
        tables = [
            f for f in visible if split_name(f)[1] in (*TABLE_SUFFIXES, "") and PurePath(f).suffix
        ]
        if tables and (others := sorted(set(visible) - set(tables))):
            log.warning(
                "Files in %s that are not read: %d, such as %s.", name, len(others), others[0]
            )
        if not tables:
            problem = "holds no table" if system.isdir(path) else "does not exist"
            raise InputError(f"{name} {problem}.")
        found += [system.unstrip_protocol(file) if "://" in name else file for file in tables]
    return list({n if "://" in n else Path(n).resolve(): n for n in found}.values())


def split_name(name: str) -> tuple[str, str]:
    """A file's stem and lower-case suffix, leaving its compression aside."""
    from fsspec.utils import infer_compression

    path = PurePath(name)
    if infer_compression(name):
        path = PurePath(path.stem)
    return path.stem, path.suffix.lower()


def _locate(name: str) -> tuple[Any, str]:
    import fsspec  # here, as elsewhere in this file, because queries read no files

    if "://" not in name:
        return fsspec.filesystem("file"), name
    try:
        system, path = fsspec.core.url_to_fs(name)
    except (ImportError, ValueError) as error:
        raise InputError(f"Cannot reach {name}: {error}") from error
    return system, path


def _only_member(archive: zipfile.ZipFile) -> str:
    members = [n for n in archive.namelist() if not n.endswith("/") and "__MACOSX" not in n]
    if len(members) != 1:
        raise InputError(f"it holds {len(members)} files. Unpack it, and name those to read.")
    return members[0]
