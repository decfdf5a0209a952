"""Objects to a table's file, or their files to a folder."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, Any

from ontology.client.object_set import ObjectSet, object_set_class
from ontology.errors import LimitExceeded, Refused
from ontology.media import Media, PropertySource
from ontology.schema.model import TypeSchema
from ontology.store.reader import Reader
from ontology.transfer.batch import Track
from ontology.transfer.export_paths import check_free, replacing, safe_path
from ontology.transfer.folders import document_property
from ontology.transfer.writing import BY_SUFFIX, EXCEL_ROWS

Files = dict[PropertySource, tuple[PurePosixPath, Media]]


@dataclass(frozen=True)
class Exported:
    objects: int
    files: int


@dataclass(frozen=True)
class Export:
    snapshot: Reader
    described: TypeSchema
    track: Track
    force: bool = False

    def to_stream(self, stream: IO[bytes], suffix: str) -> None:
        """A media column holds the paths at which `to_folder` would put the files."""
        self._write_table(stream, suffix, self._files(PurePosixPath()))

    def to_path(self, path: Path) -> Exported:
        if path.suffix.lower() in BY_SUFFIX and not path.is_dir():
            return self._to_table(path)
        if not self._media_names or (path.suffix[1:].isalpha() and not path.is_dir()):
            folder = ", or a folder for its files" * bool(self._media_names)
            raise Refused(
                f"{self.described.name} cannot be written to {path}. Name a .csv, .tsv, .xlsx, "
                f".json or .jsonl file{folder}."
            )
        files = self._files(PurePosixPath())
        check_free(path, [each for each, _ in files.values()], self.force)
        self._write_files(path, files)
        return Exported(len({source.key for source in files}), len(files))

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
        rows: Any = (vars(each).values() for each in self._objects)
        if files:
            rows = (
                [str(files[x.source][0]) if isinstance(x, Media) else x for x in r] for r in rows
            )
        rows = self.track(rows, self._count(), f"Writing {self.described.name}")
        BY_SUFFIX[suffix](file, list(self.described.properties), rows)

    def _write_files(self, folder: Path, files: Files) -> None:
        for path, media in self.track(files.values(), len(files), "Writing files"):
            with replacing(folder / path) as draft:
                draft.write_bytes(self.snapshot.read_media(media))

    def _files(self, parent: PurePosixPath) -> Files:
        """Files that would collide, even on a disk that ignores case, each get a folder."""
        wanted = list(self._wanted_paths())
        uses = Counter(str(path).casefold() for _, path, _ in wanted)
        uses.update({str(folder).casefold() for _, path, _ in wanted for folder in path.parents})
        files, numbers = {}, (f"copy-{n}" for n in range(1, len(uses) + len(wanted) + 1))
        for source, path, media in wanted:
            if uses[str(path).casefold()] > 1:
                own = str(safe_path(f"{source.key}-{source.property}")).replace("/", "_")
                own = (
                    own if own.casefold() not in uses else next(n for n in numbers if n not in uses)
                )
                uses[own.casefold()], path = 1, own / path
            files[source] = parent / path, media
        return files

    def _wanted_paths(self) -> Iterator[tuple[PropertySource, PurePosixPath, Media]]:
        """An imported folder's files go back to their paths, whatever an edit has called them."""
        names = self._media_names
        keyed = document_property(self.described) if self.described.key.name == "path" else None
        for each in self._objects.iterate(properties=names) if names else ():
            for name in names:
                if media := getattr(each, name):
                    stored = str(each.get_primary_key()) if name == keyed else media.file.filename
                    yield media.source, safe_path(stored), media

    @property
    def _media_names(self) -> list[str]:
        return [each.name for each in self.described.media]

    @property
    def _objects(self) -> ObjectSet:
        return object_set_class(self.described)(self.snapshot)

    def _count(self) -> int:
        return int(self._objects.count().compute())
