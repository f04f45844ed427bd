"""Where tables lie: files, folders, patterns and fsspec URLs, and what each is called."""

import logging
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import Any
from urllib.parse import unquote

from corpora.errors import InputError

StrPath = str | os.PathLike[str]

STDIN = "-"
CLUTTER = {".DS_Store", "Thumbs.db", "desktop.ini"}  # what file managers leave in a folder
TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".json", ".jsonl", ".ndjson", ".parquet", ".xlsx")
HTTP_TIMEOUT = 120  # seconds without an answer; a download as a whole may take any time

_HIDDEN = (".", "_", "~$")  # as in .git, _delta_log and Excel's lock files
_NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__"
_WEB = ("http://", "https://")

log = logging.getLogger(__name__)


def expand(sources: Iterable[StrPath], but: StrPath) -> list[str]:
    """The files that some paths stand for, once each: a folder or a pattern gives its tables.

    What lies in the folder `but` is left out, so that a model kept beside its input isn't read.
    """
    found = []
    for name in (os.fspath(source) for source in sources):
        # A web address is one file. A signed one may answer nothing but one request for it.
        single = name == STDIN or name.lower().startswith(_WEB)
        found += [name] if single else _tables_at(name, Path(but).resolve())
    return list({place(name): name for name in found}.values())


def place(name: StrPath) -> StrPath:
    """The same for any two names of one file."""
    return name if "://" in os.fspath(name) else Path(name).resolve()


def public_name(name: str) -> str:
    """A URL without its password or its signed query, so that it can be printed and stored."""
    return re.sub(r"(?<=://)[^/?]*@|\?.*", "", name) if "://" in name else name


def split_name(name: str) -> tuple[str, str]:
    """A file's stem and lower-case suffix, leaving its compression aside."""
    from fsspec.utils import infer_compression

    path = PurePath(public_name(name))
    if infer_compression(path.name):
        path = PurePath(path.stem)
    return path.stem, path.suffix.lower()


def partitions(name: str) -> dict[str, str]:
    """The columns that a data set keeps in its folders' names: category=Books/part-0.csv."""
    folders = PurePath(public_name(name)).parent.parts
    pairs = (folder.split("=", 1) for folder in folders if "=" in folder)
    return {key: "" if value == _NULL_PARTITION else unquote(value) for key, value in pairs}


def download(url: str, target: Path) -> None:
    with _reaching(url) as (system, path):
        system.get_file(path, os.fspath(target))


def _tables_at(name: str, skipped: Path) -> list[str]:
    try:
        with _reaching(name) as (system, path):
            folder = system.isdir(path)
            if not folder and system.exists(path):
                return [name]
            inside = system.find(path) if folder else filter(system.isfile, system.glob(path))
            # What the user named may be hidden. Only what lies below that is passed over.
            named = path if folder else re.split(r"[^/]*[*?[]", path)[0]
            visible = sorted(
                system.unstrip_protocol(file) if "://" in name else file
                for file in inside
                if _is_visible(PurePath(file).parts[len(PurePath(named).parts) :])
                if "://" in name or not Path(file).resolve().is_relative_to(skipped)
            )
    except InputError as error:
        raise InputError("{}: {}", public_name(name), error.message) from None
    tables = list(filter(_may_be_table, visible))
    if not tables:
        raise InputError(f"{public_name(name)} {'holds no table' if folder else 'does not exist'}.")
    if others := sorted(set(visible) - set(tables)):
        template = "Files in %s that are not read: %d, such as %s."
        log.warning(template, public_name(name), len(others), others[0])
    return tables


def _may_be_table(name: str) -> bool:
    """A name such as feb.gz says nothing against it."""
    return bool(PurePath(name).suffix) and split_name(name)[1] in (*TABLE_SUFFIXES, "")


def _is_visible(parts: Iterable[str]) -> bool:
    return not any(part.startswith(_HIDDEN) or part in CLUTTER for part in parts)


@contextmanager
def _reaching(name: str) -> Iterator[tuple[Any, str]]:
    """A file system, and the path in it. Its errors quote the whole URL, so none is passed on."""
    import fsspec  # here, as elsewhere in this file, because queries read no files

    if "://" not in name:
        yield fsspec.filesystem("file"), Path(name).absolute().as_posix()
        return
    try:
        yield fsspec.core.url_to_fs(name, **_web_options(name))
    except FileNotFoundError:
        raise InputError("it does not exist.") from None
    except ImportError as error:
        raise InputError(f"it cannot be reached. {error}") from None
    except Exception as error:  # each file system has kinds of its own
        status = getattr(error, "status", None)
        cause = f"the server answers {status}" if status else getattr(error, "strerror", None)
        raise InputError(f"it cannot be reached ({cause or type(error).__name__}).") from None


def _web_options(url: str) -> dict[str, Any]:
    if not url.lower().startswith(_WEB):
        return {}
    from aiohttp import ClientTimeout

    timeout = ClientTimeout(sock_connect=HTTP_TIMEOUT, sock_read=HTTP_TIMEOUT)
    # Quoting a signed query afresh would break its signature.
    return {"encoded": "%" in url and url.isascii() and " " not in url, "timeout": timeout}
