"""A save, a failure or a kill at each system call of a write, on three kinds of file system."""

import errno
import hashlib
import itertools
import os
from contextlib import contextmanager, suppress

import pytest

from functions.sync.disk import renames
from functions.sync.disk.errors import FolderUnavailable, Waiting
from functions.sync.disk.folder import Folder

OLD = hashlib.sha256(b"old").hexdigest()
CALLS = [(os, name) for name in ("open", "mkdir", "rename", "link", "unlink", "rmdir", "fsync")]
CALLS.append((renames, "_renameat2"))
OPERATIONS = {
    "write": lambda folder: folder.write("a.txt", b"new", OLD),
    "delete": lambda folder: folder.delete("a.txt", OLD),
    "move": lambda folder: folder.move("a.txt", "b.txt", OLD),
    "create": lambda folder: folder.write("a.txt", b"new", None),
}
AFTER = {
    "write": {"a.txt": b"new"},
    "delete": {},
    "move": {"b.txt": b"old"},
    "create": {"a.txt": b"new"},
}
each_operation = pytest.mark.parametrize("operation", OPERATIONS)


class Killed(BaseException):
    pass


@pytest.fixture(params=["renameat2", "hard links", "neither"], autouse=True)
def file_system(request, monkeypatch):
    def unsupported(*_arguments, **_options):
        raise OSError(errno.ENOTSUP, "Not supported")

    monkeypatch.setattr(os, "fsync", lambda _descriptor: None)
    if request.param != "renameat2":
        monkeypatch.setattr(renames, "_renameat2", lambda *_arguments: False)
    if request.param == "neither":
        monkeypatch.setattr(os, "link", unsupported)
    return request.param


@pytest.fixture
def whole_states(operation, file_system):
    """What the folder may hold after an operation that did not finish."""
    states = [before(operation), AFTER[operation]]
    if (operation, file_system) == ("move", "hard links"):
        states.append(before(operation) | AFTER[operation])
    return states


@contextmanager
def before_each_call(event):
    """Call `event` with the number of each system call that is about to be made."""
    numbers = itertools.count()
    in_event = False

    def counted(real):
        def call(*arguments, **options):
            nonlocal in_event
            if not in_event:
                in_event = True
                try:
                    event(next(numbers))
                finally:
                    in_event = False
            return real(*arguments, **options)

        return call

    with pytest.MonkeyPatch.context() as patch:
        for module, name in CALLS:
            patch.setattr(module, name, counted(getattr(module, name)))
        yield


def runs(tmp_path, operation, event):
    """Run the operation once for each step, and yield its folder and whether it succeeded.

    `event` is called with the file's path, and how many calls it is past that step.
    """
    for step in itertools.count():
        folder = Folder(tmp_path / str(step), quiet_seconds=0)
        folder.root.mkdir()
        for name, content in before(operation).items():
            (folder.root / name).write_bytes(content)
        reached = []

        def on_call(number, step=step, reached=reached, folder=folder):
            if number >= step:
                reached.append(number)
                event(folder.root / "a.txt", number - step)

        succeeded = False
        with before_each_call(on_call), suppress(Waiting, FolderUnavailable, Killed):
            OPERATIONS[operation](folder)
            succeeded = True
        if not reached:
            assert step > 5
            return
        yield folder, succeeded


def before(operation):
    return {} if operation == "create" else {"a.txt": b"old"}


def contents(folder):
    """Return all that is in the folder. This fails if a work folder is left."""
    return {each.name: each.read_bytes() for each in folder.root.iterdir()}


def recovered(folder):
    assert not folder.recover(folder.scan()).waiting
    return contents(folder)


def save_in_place(path, content=b"saved"):
    path.write_bytes(content)


def save_by_rename(path, content=b"saved"):
    path.with_suffix(".tmp").write_bytes(content)
    path.with_suffix(".tmp").replace(path)


each_way_to_save = pytest.mark.parametrize("save", [save_in_place, save_by_rename])


@each_operation
def test_a_kill_leaves_the_old_or_the_new_state(tmp_path, operation, whole_states):
    def kill(_path, _calls):
        raise Killed

    for folder, _ in runs(tmp_path, operation, kill):
        scan = folder.scan()
        looks_deleted = "a.txt" not in scan.files and not scan.why_waiting("a.txt")
        found = recovered(folder)
        assert found in whole_states
        assert not (looks_deleted and "a.txt" in found)


@each_operation
def test_a_failed_call_leaves_the_old_or_the_new_state(tmp_path, operation, whole_states):
    def fail_once(_path, calls):
        if calls == 0:
            raise OSError(errno.EIO, "Input/output error")

    for folder, succeeded in runs(tmp_path, operation, fail_once):
        assert recovered(folder) in ([AFTER[operation]] if succeeded else whole_states)


@each_way_to_save
@each_operation
def test_a_save_at_any_moment_keeps_its_name(tmp_path, operation, save, file_system):
    def save_once(path, calls):
        if calls == 0:
            save(path)

    saved = [contents(folder).get("a.txt") for folder, _ in runs(tmp_path, operation, save_once)]

    # With neither, there is one moment at which a save is lost. The manual says so.
    has_gap = file_system == "neither" and operation in ("write", "create")
    assert len(saved) - saved.count(b"saved") == (1 if has_gap else 0)


@pytest.mark.parametrize("file_system", ["renameat2", "hard links"], indirect=True)
@pytest.mark.parametrize("delay", [1, 3, 6])
@each_way_to_save
def test_a_save_survives_a_kill_just_after_it(tmp_path, save, delay):
    def save_and_kill(path, calls):
        if calls == 0:
            save(path)
        if calls >= delay:
            raise Killed

    for folder, _ in runs(tmp_path, "write", save_and_kill):
        assert recovered(folder)["a.txt"] == b"saved"


@pytest.mark.parametrize("file_system", ["renameat2", "hard links"], indirect=True)
@pytest.mark.parametrize("delay", [1, 3, 6])
@each_way_to_save
def test_the_second_of_two_saves_is_kept(tmp_path, save, delay):
    saved_twice = set()

    def save_twice(path, calls):
        if calls == 0:
            save(path, b"first")
        if calls == delay:
            save(path, b"second")
            saved_twice.add(path.parent)

    for folder, _ in runs(tmp_path, "write", save_twice):
        latest = b"second" if folder.root in saved_twice else b"first"
        assert latest in contents(folder).values()


@pytest.mark.parametrize("file_system", ["renameat2", "hard links"], indirect=True)
@pytest.mark.parametrize("operation", ["write", "delete"])
def test_a_file_opened_at_any_moment_keeps_what_is_written_later(tmp_path, operation):
    opened = []

    def open_once(path, calls):
        if calls == 0:
            opened.append(path.open("ab"))

    for folder, _ in runs(tmp_path, operation, open_once):
        with opened.pop() as file:
            file.write(b" and more")
        assert contents(folder)["a.txt"].endswith(b" and more")


def test_recovery_leaves_a_write_that_is_under_way(tmp_path):
    def recover(path, calls):
        if calls == 0:
            other = Folder(path.parent)
            other.recover(other.scan())

    for folder, succeeded in runs(tmp_path, "write", recover):
        assert contents(folder) == {"a.txt": b"new" if succeeded else b"old"}
