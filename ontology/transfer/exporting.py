"""Exports objects to a table file, or the files that they hold to a folder."""

from collections.abc import Callable, Collection, Iterable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, Any

from ontology.client.object_set import ObjectSet, object_set_class
from ontology.errors import LimitExceeded, Refused
from ontology.media import Media, Source
from ontology.plan import Change
from ontology.progress import Track
from ontology.schema.model import TypeSchema
from ontology.store.read.reader import Reader
from ontology.transfer.drafts import Drafts, writing_files
from ontology.transfer.export_paths import check_inside, distinct_paths
from ontology.transfer.folders import document_property
from ontology.transfer.overwriting import digest_on_disk, refusal_to_overwrite
from ontology.transfer.writing import BY_SUFFIX, EXCEL_ROWS


@dataclass(frozen=True)
class _Placed:
    """A file to export, with its relative path and the key of its object."""

    path: PurePosixPath
    media: Media
    key: Any


Files = dict[Source, _Placed]


@dataclass(frozen=True)
class Exported:
    """How many objects and how many files an export wrote."""

    objects: int
    """The number of rows in the table, or 0 if only files were written."""
    files: int
    """The number of files from media properties, with any that were there already."""


@dataclass(frozen=True)
class Export:
    """An export of one object type, limited to what the snapshot's user may see.

    Existing files are overwritten only if `force` is set. `known_digests` gives the SHA-256 of
    every version of a file that the objects with some keys have held. `check_destinations` raises
    if any of some files may not be written.
    """

    snapshot: Reader
    type_schema: TypeSchema
    track: Track
    known_digests: Callable[[Collection[Any]], Collection[str]]
    check_destinations: Callable[[Iterable[Path]], None]
    force: bool = False

    def to_stream(self, stream: IO[bytes], suffix: str) -> None:
        """Write the objects to `stream` as a table, in the format that `suffix` names.

        No files are written. A media column holds the paths that an export to a folder would use.
        """
        self._write_table(stream, suffix, self._files(PurePosixPath()))

    def to_path(self, path: Path) -> Exported:
        """Write a table if `path` has a table's suffix, or else write the files into it."""
        if path.suffix.lower() in BY_SUFFIX and not path.is_dir():
            return self._to_table(path)
        if not self.type_schema.media or (path.suffix[1:].isalpha() and not path.is_dir()):
            or_folder = ", or a folder for its files" if self.type_schema.media else ""
            raise Refused(
                f"{self.type_schema.name} cannot be written to {path}. Name a .csv, .tsv, .xlsx, "
                f".json or .jsonl file{or_folder}."
            )
        return self._to_folder(path, self._files(PurePosixPath()))

    def files_of(self, changes: Iterable[Change], folder: Path) -> Exported:
        """Write the files that `changes` stored into `folder`, even if they were later replaced."""
        if folder.suffix.lower() in BY_SUFFIX:
            raise Refused(f"--changed-by writes files, not a table. Name a folder, not {folder}.")
        own = (each for each in changes if each.type == self.type_schema.name)
        stored = [
            (change.key, name, Media(self.snapshot.adopt(value.file).source, value.file))
            for change in own
            for name, value in (change.after or {}).items()
            if isinstance(value, Media)
        ]
        return self._to_folder(folder, self._placed(stored, PurePosixPath()))

    def _to_folder(self, folder: Path, files: Files) -> Exported:
        missing = self._to_write(folder, files)
        with writing_files() as drafts:
            self._write_files(folder, missing, drafts)
        return Exported(0, len(files))

    def _to_table(self, path: Path) -> Exported:
        """Write a table, and put its files in a folder beside it.

        Media columns hold their paths.
        """
        suffix = path.suffix.lower()
        files = self._files(PurePosixPath(f"{path.stem}_files"))
        count = self._count()
        if suffix == ".xlsx" and count > EXCEL_ROWS:
            raise LimitExceeded(
                f"A sheet holds at most {EXCEL_ROWS:,} rows, not {count:,}. Export to .csv."
            )
        check_inside(path.parent, [PurePosixPath(path.name)])
        self.check_destinations([path])
        missing = self._to_write(path.parent, files, table=path if path.exists() else None)
        with writing_files() as drafts, drafts.draft_of(path) as draft, draft.open("wb") as file:
            self._write_table(file, suffix, files)
            self._write_files(path.parent, missing, drafts)
        return Exported(count, len(files))

    def _to_write(self, folder: Path, files: Files, table: Path | None = None) -> list[_Placed]:
        """Return the files that the folder does not have yet, with the same content.

        Without `force`, raise `Refused` if any would replace a file, or if there is an old `table`.
        """
        check_inside(folder, (each.path for each in files.values()))
        self.check_destinations(folder / each.path for each in files.values())
        on_disk = {each.path: digest_on_disk(folder / each.path) for each in files.values()}
        wanted = [each for each in files.values() if on_disk[each.path] != each.media.file.sha256]
        taken = [each for each in wanted if (folder / each.path).exists()]
        if self.force or not (taken or table):
            return wanted
        known = self.known_digests({each.key for each in taken})
        raise refusal_to_overwrite(
            unknown=[folder / each.path for each in taken if on_disk[each.path] not in known],
            held=[folder / each.path for each in taken if on_disk[each.path] in known],
            table=table,
        )

    def _write_table(self, file: IO[bytes], suffix: str, files: Files) -> None:
        def as_cell(value: object) -> object:
            return str(files[value.source].path) if isinstance(value, Media) else value

        names = [each.name for each in self.snapshot.access.shown(self.type_schema)]
        objects: Any = iter(self._objects)
        rows: Any = (map(vars(each).get, names) for each in objects)
        if files:
            rows = (map(as_cell, row) for row in rows)
        rows = self.track(rows, self._count(), f"Writing {self.type_schema.name}")
        with closing(objects):  # If writing fails, the scan must end before its database closes.
            BY_SUFFIX[suffix](file, names, rows)

    def _write_files(self, folder: Path, files: list[_Placed], drafts: Drafts) -> None:
        for each in self.track(files, len(files), "Writing files"):
            with drafts.draft_of(folder / each.path) as draft:
                draft.write_bytes(self.snapshot.read_media(each.media))

    def _files(self, parent: PurePosixPath) -> Files:
        """Return every file that the objects hold, each with a path under `parent`."""
        names = [each.name for each in self.type_schema.media]
        objects = self._objects.iterate(properties=names) if names else ()
        held = [
            (each.get_primary_key(), name, getattr(each, name))
            for each in objects
            for name in names
            if getattr(each, name) is not None
        ]
        return self._placed(held, parent)

    def _placed(self, held: list[tuple[Any, str, Media]], parent: PurePosixPath) -> Files:
        """Give each (object key, property name, media) a distinct path under `parent`.

        Files that were imported from a folder get their original paths back, even if an edit has
        since changed their filenames.
        """
        is_keyed_by_path = self.type_schema.key.name == "path"
        folder_property = document_property(self.type_schema) if is_keyed_by_path else None
        has_one_media_property = len(self.type_schema.media) == 1
        wanted = []
        for key, name, media in held:
            stored_path = str(key) if name == folder_property else media.file.filename
            owner = str(key) if has_one_media_property else f"{key}-{name}"
            wanted.append((stored_path, owner))
        placed = zip(held, distinct_paths(wanted), strict=True)
        return {file.source: _Placed(parent / path, file, key) for (key, _, file), path in placed}

    @property
    def _objects(self) -> ObjectSet:
        return object_set_class(self.type_schema)(self.snapshot)

    def _count(self) -> int:
        return int(self._objects.count().compute())
