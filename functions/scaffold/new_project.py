"""Writes the files of a new project, or adds types to an existing one."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from importlib.util import decode_source
from pathlib import Path

import ontofn_demo
from functions.actions.operations import Seed
from functions.folders import FILENAME
from functions.loading.catalog import IMPORT
from functions.loading.config import read_config
from functions.loading.folder import load_folder
from functions.project import Project
from ontology.errors import ProjectError, listing
from ontology.plan import Receipt
from ontology.progress import Track, untracked
from ontology.store.read.reader import Reader
from ontology.transfer.codegen.origin import Origin
from ontology.transfer.codegen.source import TypeSource, render
from ontology.transfer.edit_source import BuiltEdits
from ontology_sdk import FoundryClient

_TEMPLATES = Path(ontofn_demo.__file__).parent
_IGNORED = "ontofn.db\nontofn.db-*\n__pycache__/\n"
_REPAIR = """
# A workbook that code saves with openpyxl gets back what openpyxl drops. Other losses are refused.
[actions.execute_code_with_edits]
on_loss = "repair"
"""
_NO_TOOLS = b'"""Functions, each marked with @function. One that returns edits is an action."""\n'
_FIRST_TEST = '''\
"""Run `pytest`. Each test gets `ontofn`: this project, on an empty database."""


def test_the_real_data_are_out_of_reach(ontofn):
    assert ontofn.client.ontology.objects.{}.take(1) == []
'''
Settings = Mapping[str, str | bool]


def create_starter(folder: Path) -> None:
    """Write a small project, with an empty database."""
    with undone_on_failure(folder):
        _create(folder, _template("starter"))
        Project.open(folder).close()


def create_demo(folder: Path) -> None:
    """Write the demo project, with its objects and files."""
    from ontofn_demo.seed import seed

    with undone_on_failure(folder):
        _create(folder, _template("project"))
        with Project.open(folder) as project:
            project.submit(Seed(lambda data: BuiltEdits(seed(FoundryClient.on(data)))))


def names_in_use(folder: Path) -> list[str]:
    """Return the names of the classes and tables of the project in this folder, if there is one."""
    if not (folder / FILENAME).exists():
        return []
    schema = load_folder(folder.resolve(), read_config(folder).code).code.schema()
    return [*schema.types, *schema.metadata.tables]


def create_from(
    folder: Path, origins: Sequence[Origin], track: Track = untracked
) -> Receipt | None:
    """Declare the origins' types and bring their data in. A failure leaves the files as before."""

    def load(snapshot: Reader) -> BuiltEdits:
        built = [build(snapshot) for each in origins for build in each.loads]
        warnings = [warning for each in built for warning in each.warnings]
        return BuiltEdits((edit for each in built for edit in each.edits), warnings)

    declarations = [declared for each in origins for declared in each.declarations]
    settings = {key: value for each in origins for key, value in each.settings.items()}
    with undone_on_failure(folder):
        if not (folder / FILENAME).exists():
            files = {"objects.py": render(declarations).encode(), "tools.py": _NO_TOOLS}
            first = next(each.name for each in declarations if isinstance(each, TypeSource))
            files["test_tools.py"] = _FIRST_TEST.format(first).encode()
            _create(folder, {FILENAME: _config_with(settings).encode(), **files})
        elif declarations:
            objects = _objects_to_extend(folder, settings)
            _write(folder, {"objects.py": render(declarations, objects).encode()})
        if live := {name: path for each in origins for name, path in each.live_folders.items()}:
            _add_live_folders(folder, live)
        if not any(each.loads for each in origins):
            # Check that the classes load. Opening the project would need the database's password.
            names_in_use(folder)
            return None
        with Project.open(folder) as project:
            return project.submit(Seed(load, IMPORT, track))


def _config_with(settings: Settings) -> str:
    values = {"modules": ["objects", "tools"], "database": "sqlite:///ontofn.db", **settings}
    lines = (f"{key} = {_as_toml(value)}\n" for key, value in values.items())
    return "".join([*lines, _REPAIR])


def _objects_to_extend(folder: Path, settings: Settings) -> str:
    """Return the source of objects.py, if the project can take types with these settings."""
    config, path = read_config(folder), folder / "objects.py"
    for key, value in {"manage_schema": True, **settings}.items():
        if getattr(config, key) != value:
            raise ProjectError(
                f"This needs {key} = {json.dumps(value)}, and the project in {folder.resolve()} "
                "has another value, so nothing was written. Name another folder."
            )
    if "objects" not in config.modules or not path.is_file():
        raise ProjectError(
            f"New types go into objects.py, which the project in {folder.resolve()} does not "
            f'load. Create that file, empty, and add "objects" to `modules` in {FILENAME}.'
        )
    return decode_source(path.read_bytes())


@contextmanager
def undone_on_failure(folder: Path) -> Iterator[None]:
    """After a failure, remove the files and folders that were added, and restore those changed."""
    edited = (folder / name for name in (FILENAME, "objects.py"))
    originals = {path: path.read_bytes() for path in edited if path.is_file()}
    ours = [FILENAME, "objects.py", "tools.py", "test_tools.py", ".gitignore"]
    if not (folder / FILENAME).exists():
        ours += ["ontofn.db", "ontofn.db-wal", "ontofn.db-shm"]
    new = [folder / name for name in ours if not (folder / name).exists()]
    new_folders = [each for each in (folder, *folder.parents) if not each.exists()]
    try:
        yield
    except BaseException:
        for path in filter(Path.exists, new):
            path.unlink()
        for path, content in originals.items():
            if path.read_bytes() != content:
                path.write_bytes(content)
        for path in new_folders:
            with suppress(OSError):
                path.rmdir()
        raise


def _add_live_folders(folder: Path, paths: Mapping[str, str]) -> None:
    """Add a `[folders.TYPE]` table for each type, and check that the project opens with them."""
    tables = (
        f"\n[folders.{name if name.isascii() else _as_toml(name)}]\npath = {_as_toml(path)}\n"
        for name, path in paths.items()
    )
    try:
        added = "".join(tables).encode()
    except UnicodeEncodeError:
        raise ProjectError("A live folder's path must be valid Unicode. Rename it.") from None
    _write(folder, {FILENAME: (folder / FILENAME).read_bytes() + added})
    Project.open(folder).close()


def _as_toml(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _template(name: str) -> dict[str, bytes]:
    return {p.name: p.read_bytes() for p in (_TEMPLATES / name).iterdir() if p.is_file()}


def _create(folder: Path, files: dict[str, bytes]) -> None:
    """Write a new project's files. Refuse if any of them exists."""
    if present := sorted(name for name in (*files, "ontofn.db") if (folder / name).exists()):
        raise ProjectError(
            f"{folder.resolve()} already holds {listing(present)}, so nothing was written. "
            "Name another folder."
        )
    if not (folder / ".gitignore").exists():
        files[".gitignore"] = _IGNORED.encode()
    _write(folder, files)


def _write(folder: Path, files: dict[str, bytes]) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            (folder / name).write_bytes(content)
    except OSError as error:
        raise ProjectError(f"{folder} cannot be written: {error.strerror}.") from None
