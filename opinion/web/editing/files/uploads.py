"""Files that wait to be read. They hold authors, so they are private, and soon deleted."""

import os
import re
import shutil
import tempfile
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from uuid import uuid4

from filelock import FileLock

from corpora.cells.scales import Scale
from corpora.errors import InputError
from corpora.limits import UPLOAD_FILES
from corpora.output import printable
from corpora.reading.sources import Reading
from corpora.schemas.casting import ProductList
from corpora.schemas.column_names import PRODUCT_ROLES
from corpora.schemas.habits import Habits
from corpora.schemas.reviews import KEPT_ROLES, ReviewFile
from opinion.model import Model
from opinion.web.editing.files.columns import Choices
from opinion.web.editing.files.preview import Preview, preview

NAME_BYTES = 200  # file systems take 255
_PREFIX = "opinion-upload-"  # of an upload's temporary folder
_LOCK = "lock"  # a file in it, which its server holds


@dataclass(frozen=True)
class Options:
    """What the page asks beside the columns. An empty one is left to the reader."""

    product: str = ""
    scale: str = ""
    date_order: str = ""
    encoding: str = ""
    skip_bad_rows: bool = False

    @property
    def reading(self) -> Reading:
        return Reading(self.encoding.strip() or None, self.date_order or None)


@dataclass(eq=False)
class Upload:
    """Some files, and how they are to be read: into a new model, or `into` that one."""

    into: Model | None
    id: str = field(default_factory=lambda: uuid4().hex)
    files: list[Path] = field(default_factory=list)
    products: Path | None = None  # one that turned out to list products
    choices: Choices = field(default_factory=Choices)
    options: Options = Options()
    seen: Preview = field(default_factory=Preview)  # of the first file
    is_complete: bool = False  # all the files have arrived
    failure: str = ""  # of the last training

    def __post_init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix=_PREFIX))
        self._lock = FileLock(self.folder / _LOCK, thread_local=False)
        self._lock.acquire()
        self._home = self.folder / "files"
        self._home.mkdir()

    @property
    def size(self) -> int:
        return sum(path.stat().st_size for path in self._home.iterdir())

    @property
    def kept(self) -> list[str]:
        """The columns that the model keeps already."""
        return [] if self.into is None else self.into.manifest.kept

    @property
    def names_products(self) -> bool:
        return any(role in self.seen.roles for role in PRODUCT_ROLES)

    def new_file(self, name: str) -> Path:
        """Its name is kept, since it tells the format, and may name the product and the reviews."""
        name = re.sub(r'[:*?"<>|]', "_", printable(name)).strip(". ")
        if not name or re.search(r"[/\\]", name) or len(name.encode()) > NAME_BYTES:
            raise InputError("Give the file a plain name, of up to {} letters.", NAME_BYTES)
        if len(self.files) >= UPLOAD_FILES:
            raise InputError("Choose up to {} files at a time.", UPLOAD_FILES)
        if (path := self._home / name).exists():
            raise InputError("Two of the files are called {!r}.", name)
        self.files.append(path)
        return path

    def look_first(self) -> None:
        """Set a list of products apart, and suggest the product of reviews that name none."""
        if not self.files:
            raise InputError("Choose a file first.")
        for path in self.files if len(self.files) > 1 else ():
            if isinstance(self._preview(path).problem, ProductList):
                self.products = path
                self.files.remove(path)
                break
        self.seen = self._preview(self.files[0])
        self.is_complete = True
        if self.into is not None and len(self.into.products) == 1:
            self.options = Options(product=self.into.products.index[0])

    def look(self, choices: Choices, options: Options) -> None:
        """Preview the first file again, as it would be read with these choices."""
        self.choices = choices
        self.options = options
        self.failure = ""
        seen = self._preview(self.files[0])
        # A choice that cannot be followed leaves the columns as they were, to be chosen again.
        if self.seen.roles and not seen.roles:
            seen = replace(self.seen, reviews=None, notices=(), problem=seen.problem)
        self.seen = seen

    def arguments(self) -> dict[str, Any]:
        """For `train` or `update`, as JSON."""
        options = self.options
        return {
            "reviews": list(map(str, self.files)),
            "products": self.products and str(self.products),
            "product": None if self.names_products else options.product.strip() or None,
            "columns": self.choices.roles,
            "keep": self.choices.keep,
            "scale": options.scale.strip() or None,
            "skip_bad_rows": options.skip_bad_rows,
            "reading": vars(options.reading),
        }

    def without_paths(self, text: str) -> str:
        """Messages name a file as the user knows it."""
        return text.replace(f"{self._home}{os.sep}", "")

    def delete(self) -> None:
        self._lock.release()
        shutil.rmtree(self.folder, ignore_errors=True)

    def _preview(self, path: Path) -> Preview:
        habits = Habits() if self.into is None else self.into.manifest.habits
        keep = [name for name in (*self.kept, *self.choices.keep) if name not in KEPT_ROLES]
        options = self.options
        try:
            file = ReviewFile(
                path, self.choices.roles, options.reading, keep, options.skip_bad_rows, habits
            )
            scale = options.scale.strip()
            return preview(file, Scale.parse(scale) if scale else None)
        except InputError as error:
            return Preview(problem=error)


def delete_abandoned() -> None:
    """Those of a server that was killed. One that still runs holds their lock."""
    for lock in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*/{_LOCK}"):
        with suppress(OSError):  # which is also the error for a lock that is held
            if lock.parent.is_symlink() or lock.is_symlink():
                continue
            FileLock(lock).acquire(timeout=0).lock.release()
            shutil.rmtree(lock.parent)
