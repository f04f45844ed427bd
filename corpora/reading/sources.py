"""One file, URL or standard input, opened as bytes and as text."""

import io
import os
import shutil
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from typing import IO

from corpora.errors import InputError
from corpora.limits import LINE_CHARACTERS
from corpora.reading.locations import STDIN, StrPath, download, public_name, split_name

_BLOCK, _MOST_BLOCKS = 1 << 20, 256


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
            # The readers go over a file more than once, and not every server lets them seek.
            local = Path(stack.enter_context(tempfile.TemporaryDirectory())) / "download"
            download(name, local)
            stream, name = stack.enter_context(local.open("rb")), public_name(name)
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


def _only_member(archive: zipfile.ZipFile) -> str:
    members = [n for n in archive.namelist() if not n.endswith("/") and "__MACOSX" not in n]
    if len(members) != 1:
        raise InputError(f"it holds {len(members)} files. Unpack it, and name those to read.")
    return members[0]
