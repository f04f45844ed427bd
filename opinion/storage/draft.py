"""A model that is being written. Each step returns a new draft, and the last is committed."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from opinion.storage import model_folder
from opinion.storage.language_store import Languages
from opinion.storage.manifest import Manifest
from opinion.storage.model_folder import Content, Files
from opinion.storage.review_store import ReviewStore


@dataclass(frozen=True)
class Draft:
    folder: Path  # from `model_folder.drafting`
    manifest: Manifest

    @property
    def reviews(self) -> ReviewStore:
        return ReviewStore(self.read, self.manifest)

    @property
    def languages(self) -> Languages:
        return Languages(self.read, self.manifest)

    def read(self, name: str) -> Content:
        return model_folder.read_from_draft(self.folder, name, self.manifest.files[name])

    def with_contents(self, contents: Mapping[str, Content]) -> Self:
        return self.with_files(model_folder.write(self.folder, contents))

    def with_files(self, files: Files) -> Self:
        """Take in files that a worker has written to the folder."""
        return self.noting(files=self.manifest.files | files)

    def only(self, *names: str) -> Self:
        """With just these files, so that a worker's task doesn't carry the list of all parts."""
        return self.noting(files={name: self.manifest.files[name] for name in names})

    def noting(self, **changes: Any) -> Self:
        """With these fields of the manifest changed."""
        return replace(self, manifest=replace(self.manifest, **changes))

    def commit(self) -> None:
        model_folder.commit(self.folder, self.manifest.to_json())
