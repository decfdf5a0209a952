"""`ontofn stubs` replaces the earlier stubs whole, or not at all."""

import resource
from contextlib import contextmanager

from helpers import command, write_project

THING = "class Thing(ObjectType): id: Mapped[int] = mapped_column(primary_key=True)"
OTHER = THING.replace("Thing", "Other")


@contextmanager
def no_room_for_files():
    """Writing past a file's first 100 bytes fails, as it does on a full disk."""
    earlier = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, earlier[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, earlier)


def contents(folder):
    return {path: path.read_bytes() if path.is_file() else None for path in folder.rglob("*")}


def test_a_full_disk_is_named_and_the_earlier_stubs_stay(tmp_path):
    command("-C", write_project(tmp_path, THING), "stubs")
    before = contents(write_project(tmp_path, OTHER))
    with no_room_for_files():
        result = command("-C", tmp_path, "stubs")
    assert result.exit_code == 1
    assert f"The stubs cannot be written in {tmp_path}: File too large." in result.stderr
    assert contents(tmp_path) == before


def test_foreign_code_in_one_package_leaves_every_package_as_it_was(tmp_path):
    settings = 'sdk_names = ["shop_stubs_sdk"]'
    command("-C", write_project(tmp_path, THING, settings=settings), "stubs")
    (tmp_path / "shop_stubs_sdk/mine.pyi").write_text("x: int")
    before = contents(write_project(tmp_path, OTHER, settings=settings))
    assert command("-C", tmp_path, "stubs").exit_code == 1
    assert contents(tmp_path) == before


def test_the_stubs_of_a_removed_type_are_deleted(tmp_path):
    command("-C", write_project(tmp_path, THING), "stubs")
    command("-C", write_project(tmp_path, OTHER), "stubs")
    stubs = {path.name for path in (tmp_path / "ontology_sdk/ontology/objects").iterdir()}
    assert stubs == {"__init__.pyi", "other.pyi"}
