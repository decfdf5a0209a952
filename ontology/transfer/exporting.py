"""Objects to a table's file, or their files to a folder."""

from collections.abc import Iterable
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
from ontology.transfer.export_paths import check_free, distinct_paths, replacing
from ontology.transfer.folders import document_property
from ontology.transfer.writing import BY_SUFFIX, EXCEL_ROWS

Files = dict[Source, tuple[PurePosixPath, Media]]


@dataclass(frozen=True)
class Exported:
    objects: int
    files: int


@dataclass(frozen=True)
class Export:
    snapshot: Reader
    type_schema: TypeSchema
    track: Track
    force: bool = False

    def to_stream(self, stream: IO[bytes], suffix: str) -> None:
        """A media column holds the paths at which `to_folder` would put the files."""
        self._write_table(stream, suffix, self._files(PurePosixPath()))

    def to_path(self, path: Path) -> Exported:
        if path.suffix.lower() in BY_SUFFIX and not path.is_dir():
            return self._to_table(path)
        if not self.type_schema.media or (path.suffix[1:].isalpha() and not path.is_dir()):
            folder = ", or a folder for its files" * bool(self.type_schema.media)
            raise Refused(
                f"{self.type_schema.name} cannot be written to {path}. Name a .csv, .tsv, .xlsx, "
                f".json or .jsonl file{folder}."
            )
        return self._to_folder(path, self._files(PurePosixPath()))

    def files_of(self, changes: Iterable[Change], folder: Path) -> Exported:
        """As these changes stored them, whatever has happened since."""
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
        check_free(folder, [each for each, _ in files.values()], self.force)
        self._write_files(folder, files)
        return Exported(0, len(files))

    def _to_table(self, path: Path) -> Exported:
        """Its media columns hold the paths of files in a folder beside it."""
        suffix, files = path.suffix.lower(), self._files(PurePosixPath(f"{path.stem}_files"))
        if (count := self._count()) > EXCEL_ROWS and suffix == ".xlsx":
            raise LimitExceeded(
                f"A sheet holds {EXCEL_ROWS:,} rows, not {count:,}. Export to .csv."
            )
        paths = [PurePosixPath(path.name), *(each for each, _ in files.values())]
        check_free(path.parent, paths, self.force)
        with replacing(path) as draft, draft.open("wb") as file:
            self._write_table(file, suffix, files)
            self._write_files(path.parent, files)
        return Exported(count, len(files))

    def _write_table(self, file: IO[bytes], suffix: str, files: Files) -> None:
        def as_cell(value: object) -> object:
            return str(files[value.source][0]) if isinstance(value, Media) else value

        names = [each.name for each in self.snapshot.access.shown(self.type_schema)]
        rows: Any = (map(vars(each).get, names) for each in self._objects)
        if files:
            rows = (map(as_cell, row) for row in rows)
        rows = self.track(rows, self._count(), f"Writing {self.type_schema.name}")
        BY_SUFFIX[suffix](file, names, rows)

    def _write_files(self, folder: Path, files: Files) -> None:
        for path, media in self.track(files.values(), len(files), "Writing files"):
            with replacing(folder / path) as draft:
                draft.write_bytes(self.snapshot.read_media(media))

    def _files(self, parent: PurePosixPath) -> Files:
        names = [each.name for each in self.type_schema.media]
        objects = self._objects.iterate(properties=names) if names else ()
        held = ((x.get_primary_key(), name, getattr(x, name)) for x in objects for name in names)
        return self._placed([each for each in held if each[2]], parent)

    def _placed(self, held: list[tuple[Any, str, Media]], parent: PurePosixPath) -> Files:
        """An imported folder's files go back to their paths, whatever an edit has called them."""
        keyed = document_property(self.type_schema) if self.type_schema.key.name == "path" else None
        is_alone = len(self.type_schema.media) == 1
        wanted = [
            (
                str(key) if name == keyed else media.file.filename,
                str(key) if is_alone else f"{key}-{name}",
            )
            for key, name, media in held
        ]
        placed = zip(held, distinct_paths(wanted), strict=True)
        return {media.source: (parent / path, media) for (_, _, media), path in placed}

    @property
    def _objects(self) -> ObjectSet:
        return object_set_class(self.type_schema)(self.snapshot)

    def _count(self) -> int:
        return int(self._objects.count().compute())
