"""One file, URL or standard input, opened as bytes and as text."""

import codecs
import io
import os
import re
import shutil
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain, islice
from pathlib import Path
from typing import IO, cast

from corpora.errors import InputError
from corpora.limits import LINE_CHARACTERS
from corpora.reading.locations import STDIN, StrPath, download, public_name, split_name

_BLOCK = 1 << 20  # bytes that chardet judges by
_MOST_BLOCKS = 256  # searched for one that isn't ASCII, so that a huge file isn't read twice
_BOM_ENCODINGS = ("utf-8-sig", "utf-16", "utf-32")
_BOM_BYTES = 4  # UTF-32's is the longest
_BEYOND_ASCII = re.compile(rb"[ -~]{0,2}(?:[\x80-\xff]+[ -~]{0,2})+")  # with its neighbours
_COMPARED = 1_000  # such places, by which two encodings are compared
# It stands for bytes that aren't text. U+FFFD wouldn't do, because sound exports are full of it.
UNDECODABLE = "\ufdd0"
_MARK_UNDECODABLE = "corpora.mark"


def _mark(error: UnicodeError) -> tuple[str, int]:
    return UNDECODABLE, cast(UnicodeDecodeError, error).end


codecs.register_error(_MARK_UNDECODABLE, _mark)


@dataclass(frozen=True)
class Reading:
    """Encoding and date order, as the user gave them."""

    encoding: str | None = None  # of files that aren't Unicode; cp1252 unless given
    date_order: str | None = None  # "dmy", "mdy" or "ymd"
    earlier_date_order: str | None = None  # of a model's other files, for one that leaves it open

    def __post_init__(self) -> None:
        if self.encoding is not None:
            import chardet

            try:
                chardet.detect(b"", include_encodings=[self.encoding], empty_input_encoding=None)
            except ValueError:
                raise InputError("There is no encoding {!r}.", self.encoding) from None


@dataclass
class Opened:
    """An uncompressed, seekable stream, and the suffix that hints at its format."""

    stream: IO[bytes]
    suffix: str
    given_encoding: str | None
    damaged: bool = False  # whether the text that was `noted` so far has held `UNDECODABLE`

    @cached_property
    def encoding(self) -> str:
        """As a byte-order mark shows it, or else the first block that isn't plain ASCII."""
        import chardet

        detect = partial(chardet.detect, no_match_encoding=None, empty_input_encoding=None)
        if not (block := next(self._non_ascii_blocks(), b"")):
            return self.given_encoding or "utf-8"
        # chardet rules out a form of Unicode for one stray byte, so it sees the mark by itself.
        if marked := detect(block[:_BOM_BYTES], include_encodings=_BOM_ENCODINGS)["encoding"]:
            return marked
        legacy = self.given_encoding or "cp1252"
        found = detect(block, max_bytes=_BLOCK, include_encodings=["utf-8", legacy])["encoding"]
        if found == "utf-8" or self._reads_better_as_utf8(legacy):
            return "utf-8"
        if not (encoding := found or self.given_encoding):
            raise UnicodeError
        return encoding

    @contextmanager
    def text(self) -> Iterator[IO[str]]:
        """The stream as text, from its start. Damage to any encoding but Unicode is an error."""
        errors = _MARK_UNDECODABLE if _is_unicode(self.encoding) else "strict"
        wrapper = io.TextIOWrapper(self.stream, self.encoding, errors)
        wrapper.seek(0)
        try:
            yield wrapper
        finally:
            if not self.stream.closed:
                wrapper.detach()

    def noted(self, text: str) -> str:
        """The same text. Rows are searched for damage only once some has passed here."""
        self.damaged |= UNDECODABLE in text
        return text

    def lines(self) -> Iterator[str]:
        with self.text() as text:
            for number, line in enumerate(iter(partial(text.readline, LINE_CHARACTERS), ""), 1):
                if len(line) == LINE_CHARACTERS:
                    raise InputError(f"line {number} is over {LINE_CHARACTERS:,} characters long.")
                yield self.noted(line)

    def _non_ascii_blocks(self) -> Iterator[bytes]:
        """The blocks that aren't plain ASCII, from the start."""
        self.stream.seek(0)
        blocks = islice(iter(partial(self.stream.read, _BLOCK), b""), _MOST_BLOCKS)
        return (block for block in blocks if not block.isascii())

    def _reads_better_as_utf8(self, legacy: str) -> bool:
        """Whether the other encoding would garble as many places as UTF-8 cannot read."""
        from ftfy.badness import badness

        lines = (line for block in self._non_ascii_blocks() for line in block.splitlines())
        places = (_BEYOND_ASCII.findall(line) for line in lines if not line.isascii())
        sample = b" ".join(islice(chain.from_iterable(places), _COMPARED))
        text = sample.decode("utf-8", _MARK_UNDECODABLE)
        garbled = badness(text.replace(UNDECODABLE, " ").encode().decode("cp1252", "replace"))
        garbled += sample.decode(legacy, _MARK_UNDECODABLE).count(UNDECODABLE)
        strays = text.count(UNDECODABLE)
        return garbled > strays or (garbled == strays and not self.given_encoding)


def _is_unicode(encoding: str) -> bool:
    return encoding.lower().startswith("utf")


@contextmanager
def open_file(source: StrPath) -> Iterator[IO[bytes]]:
    """Its bytes as they are stored, in a local file that can seek."""
    name = os.fspath(source)
    with ExitStack() as stack:
        stream: IO[bytes]
        if "://" in name:
            # The readers go over a file more than once, and not every server lets them seek.
            local = Path(stack.enter_context(tempfile.TemporaryDirectory())) / "download"
            download(name, local)
            stream = stack.enter_context(local.open("rb"))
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
        yield stream


def share_read(file: IO[bytes]) -> float:
    """How far its reader has come, from 0 to 1."""
    size = os.fstat(file.fileno()).st_size
    return min(file.tell() / size, 1.0) if size else 1.0


@contextmanager
def unpack(stream: IO[bytes], source: StrPath, encoding: str | None) -> Iterator[Opened]:
    """Without the compression that the source's name shows."""
    from fsspec.compression import compr
    from fsspec.utils import infer_compression

    name = public_name(os.fspath(source))
    with ExitStack() as stack:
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
