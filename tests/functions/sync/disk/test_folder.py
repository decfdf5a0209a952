"""Scanning, reading and writing a folder, with no database."""

import hashlib
import io
import os
import stat
import struct
import time
import zipfile
from contextlib import contextmanager

import pytest

from disks import fill, read_only_view, small_disk
from functions.sync.disk.errors import Changed, FolderUnavailable, Forbidden, Waiting
from functions.sync.disk.exclusions import Exclusions
from functions.sync.disk.folder import Folder

NOBODY = 65534
as_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as another user")


def digest(content):
    return hashlib.sha256(content).hexdigest()


OLD = digest(b"old")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "share").mkdir()
    return Folder(tmp_path / "share", quiet_seconds=0)


def put(folder, path, content=b"old"):
    file = folder.root / path
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content)
    return file


def tree(root):
    return sorted(each.relative_to(root).as_posix() for each in root.rglob("*"))


@contextmanager
def as_nobody(folder):
    """Yield the folder for a user with no privileges, who cannot pass through pytest's folders."""
    folder.root.chmod(0o777)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder.root)
        groups = os.getgroups()
        os.setgroups([])
        os.setresgid(NOBODY, NOBODY, 0)
        os.setresuid(NOBODY, NOBODY, 0)
        try:
            yield Folder(folder.root.relative_to(folder.root), quiet_seconds=0)
        finally:
            os.setresuid(0, 0, 0)
            os.setresgid(0, 0, 0)
            os.setgroups(groups)


def test_a_scan_lists_documents_and_says_what_it_skips(folder, tmp_path):
    documents = ["20240131", "a.txt", "deep/er/b.docx", "ABCDEF12/c.txt", "é.txt", "a:b.txt"]
    others = ["~WRD0001.tmp", "5A3B1C00", "Thumbs.db", ".DS_Store", "x.pdf.crdownload", ".git/x"]
    for path in [*documents, *others, "$RECYCLE.BIN/x", "sub/ontofn.toml", "\udcff.txt"]:
        put(folder, path)
    (folder.root / "link").symlink_to(tmp_path)
    os.mkfifo(folder.root / "pipe")

    scan = folder.scan()

    assert sorted(scan.files) == sorted(documents)
    assert sorted(scan.skipped) == ["\\xff.txt", "link", "pipe"]
    assert "link" in scan.why_waiting("link/a.txt")
    assert scan.why_waiting("gone.txt") is None
    assert list(folder.scan(["deep/er/b.docx", "gone.txt"]).files) == ["deep/er/b.docx"]


def test_ignore_patterns_match_names_and_paths(folder):
    folder.exclusions = Exclusions(["*.BAK", "archive/", "/drafts/old-*"])
    kept = ["a.txt", "drafts/new.txt", "x/drafts/old-1.txt"]
    for path in [*kept, "x/a.bak", "x/Archive/a.txt", "drafts/old-1/a.txt"]:
        put(folder, path)
        assert folder.ignores(path) == (path not in kept)

    assert sorted(folder.scan().files) == kept


def test_a_missing_folder_is_unavailable_and_is_not_created(tmp_path):
    folder = Folder(tmp_path / "unmounted")

    for attempt in (folder.scan, folder.read_marker, lambda: folder.write("a/b.txt", b"", None)):
        with pytest.raises(FolderUnavailable, match="unmounted"):
            attempt()
    assert not folder.root.exists()


def test_a_fingerprint_changes_with_a_save_that_keeps_the_size_and_time(folder):
    written = folder.write("a.txt", b"old", None)
    assert folder.scan().files["a.txt"] == folder.read("a.txt").fingerprint == written
    file = folder.root / "a.txt"
    before = file.stat()

    time.sleep(0.011)  # One tick of the kernel's clock.
    file.write_bytes(b"new")
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))

    assert folder.scan().files["a.txt"] != written


def test_an_identity_follows_a_rename_and_not_a_new_file(folder):
    put(folder, "a.txt")
    first = folder.read("a.txt").identity
    if not first:
        pytest.skip("this file system keeps no time of birth")
    (folder.root / "a.txt").rename(folder.root / "b.txt")
    assert folder.identity("b.txt") == first

    time.sleep(0.011)
    (folder.root / "b.txt").unlink()
    put(folder, "c.txt")
    assert folder.read("c.txt").identity != first


@pytest.mark.parametrize(
    ("name", "lock"),
    [
        ("Contract.docx", "~$ntract.docx"),
        ("Minutes.docx", "~$inutes.docx"),
        ("Memo.docx", "~$Memo.docx"),
        ("Budget 2027.xlsx", "~$Budget 2027.xlsx"),
        ("Deck.pptx", ".~lock.Deck.pptx#"),
    ],
)
def test_a_file_that_is_open_in_office_waits(folder, name, lock):
    file = put(folder, f"sub/{name}")
    put(folder, f"sub/{lock}")
    put(folder, name)
    put(folder, "sub/Q1Budget 2027.xlsx")
    path = f"sub/{name}"

    assert list(folder.scan().waiting) == [path]
    for attempt in (
        lambda: folder.read(path),
        lambda: folder.write(path, b"new", OLD),
        lambda: folder.delete(path, OLD),
        lambda: folder.move(path, "moved.txt", OLD),
    ):
        with pytest.raises(Waiting, match="open in"):
            attempt()
    file.unlink()  # As it is for a moment while Word saves.
    assert lock in folder.scan().why_waiting(path)


def test_a_file_that_is_open_for_writing_waits(folder):
    with put(folder, "a.txt").open("ab"):
        with pytest.raises(Waiting, match="being written"):
            folder.read("a.txt")
        with pytest.raises(Waiting, match="being written"):
            folder.write("a.txt", b"new", OLD)

    assert folder.read("a.txt").data == b"old"


def test_a_fresh_file_is_read_after_a_pause_unless_it_changes(folder, monkeypatch):
    folder.quiet_seconds = 60
    file = put(folder, "a.txt")
    monkeypatch.setattr(time, "sleep", lambda _seconds: file.write_bytes(b"longer"))
    with pytest.raises(Waiting, match="being written"):
        folder.read("a.txt")

    monkeypatch.setattr(time, "sleep", lambda _seconds: None)
    assert folder.read("a.txt").data == b"longer"


def test_a_document_that_is_cut_short_waits(folder):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr("part.xml", "<a/>")
    for name, whole in {"a.docx": stream.getvalue(), "a.pdf": b"%PDF-1.7\nbody\n%%EOF"}.items():
        for length in (0, 2, len(whole) // 2, len(whole) - 1):
            put(folder, name, whole[:length])
            with pytest.raises(Waiting, match="cut short"):
                folder.read(name)
        put(folder, name, whole)
        assert folder.read(name).sha256 == digest(whole)


@pytest.mark.parametrize(("name", "content"), [("a.txt", b""), ("a.xlsx", b"\xd0\xcf encrypted")])
def test_an_empty_text_file_and_an_encrypted_workbook_are_whole(folder, name, content):
    put(folder, name, content)

    assert folder.read(name).data == content


def test_a_file_over_the_limit_waits(folder):
    folder.max_bytes = 2
    put(folder, "a.txt")

    with pytest.raises(Waiting, match="media_mb"):
        folder.read("a.txt")


@as_root
def test_unreadable_files_and_folders_wait(folder):
    put(folder, "secret.txt").chmod(0o600)
    put(folder, "closed/a.txt").parent.chmod(0o700)

    with as_nobody(folder) as theirs:
        assert "Permission denied" in theirs.scan().why_waiting("closed/a.txt")
        with pytest.raises(Waiting, match="Permission denied"):
            theirs.read("secret.txt")


def test_only_the_expected_version_is_replaced(folder):
    put(folder, "a.txt", b"theirs")
    put(folder, "b.txt")

    for attempt in (
        lambda: folder.write("a.txt", b"new", OLD),
        lambda: folder.write("a.txt", b"new", None),
        lambda: folder.write("gone.txt", b"new", OLD),
        lambda: folder.delete("a.txt", OLD),
        lambda: folder.move("a.txt", "c.txt", OLD),
        lambda: folder.move("b.txt", "a.txt", OLD),
    ):
        with pytest.raises(Changed):
            attempt()
    assert tree(folder.root) == ["a.txt", "b.txt"]
    assert folder.read("a.txt").data == b"theirs"


@pytest.mark.parametrize(
    "path",
    ["../x.txt", "out/x.txt", "linked.txt", "pipe", "sub", ".x", "x.exe", "NUL", "SUB/x", "A.TXT"],
)
def test_the_rules_on_keys_hold_at_the_write(folder, tmp_path, path):
    for name in ("sub/a.txt", "a.txt", "other.txt"):
        put(folder, name)
    (folder.root / "out").symlink_to(tmp_path)
    (folder.root / "linked.txt").symlink_to(tmp_path / "x.txt")
    os.mkfifo(folder.root / "pipe")
    before = tree(tmp_path)

    with pytest.raises(Forbidden):
        folder.write(path, b"new", None)
    with pytest.raises(Forbidden):
        folder.move("other.txt", path, OLD)
    assert tree(tmp_path) == before


def test_a_file_that_we_added_has_no_twin(folder):
    folder.write("a.txt", b"old", None)

    with pytest.raises(Forbidden, match="only by case"):
        folder.write("A.txt", b"new", None)


def test_a_write_leaves_the_other_names_of_a_hard_link(folder, tmp_path):
    (tmp_path / "outside.txt").hardlink_to(put(folder, "a.txt"))

    folder.write("a.txt", b"new", OLD)

    assert (tmp_path / "outside.txt").read_bytes() == b"old"


def test_a_script_without_an_extension_is_not_edited(folder):
    put(folder, "backup", b"#!/bin/sh").chmod(0o755)
    put(folder, "notes").chmod(0o755)

    with pytest.raises(Forbidden, match="runs when"):
        folder.write("backup", b"new", digest(b"#!/bin/sh"))
    assert folder.write("notes", b"new", OLD)


def access_list(user):
    """Return the POSIX access list that lets the owner write, and one other user read."""
    entries = [(0x01, 6, -1), (0x02, 4, user), (0x04, 0, -1), (0x10, 4, -1), (0x20, 0, -1)]
    return struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *each) for each in entries)


@as_root
def test_a_write_and_a_move_keep_the_permissions(folder):
    listed, plain = put(folder, "listed.txt"), put(folder, "plain.txt")
    os.chown(plain, 1234, 5678)
    plain.chmod(0o640)
    os.setxattr(listed, "user.tag", b"red")
    os.setxattr(listed, "system.posix_acl_access", access_list(1234))
    os.setxattr(folder.root, "system.posix_acl_default", access_list(999))

    folder.write("listed.txt", b"new", OLD)
    folder.write("plain.txt", b"new", OLD)
    folder.move("plain.txt", "Plain.txt", digest(b"new"))

    status = (folder.root / "Plain.txt").stat()
    assert (status.st_uid, status.st_gid, stat.S_IMODE(status.st_mode)) == (1234, 5678, 0o640)
    assert os.listxattr(folder.root / "Plain.txt") == []
    assert os.getxattr(listed, "user.tag") == b"red"
    assert os.getxattr(listed, "system.posix_acl_access") == access_list(1234)


@as_root
def test_a_colleagues_file_is_written_only_if_its_group_can_be_kept(folder):
    for name, group, mode in [("ours.txt", NOBODY, 0o660), ("other.txt", 5678, 0o646)]:
        os.chown(put(folder, name), 1234, group)
        (folder.root / name).chmod(mode)

    with as_nobody(folder) as theirs:
        theirs.write("ours.txt", b"new", OLD)
        with pytest.raises(Waiting, match="change its group"):
            theirs.write("other.txt", b"new", OLD)
    assert stat.S_IMODE((folder.root / "ours.txt").stat().st_mode) == 0o660
    assert tree(folder.root) == ["other.txt", "ours.txt"]


@as_root
def test_new_files_and_folders_get_what_the_umask_and_the_folder_give(folder):
    os.chown(folder.root, -1, 5678)
    folder.root.chmod(0o2770)
    umask = os.umask(0o007)
    try:
        folder.write("sub/a.txt", b"new", None)
    finally:
        os.umask(umask)

    made = [(folder.root / path).stat() for path in ("sub", "sub/a.txt")]
    assert [(x.st_gid, stat.S_IMODE(x.st_mode)) for x in made] == [(5678, 0o2770), (5678, 0o660)]


def test_a_read_only_file_is_left_alone(folder):
    put(folder, "a.txt").chmod(0o444)

    with pytest.raises(Waiting, match="read-only"):
        folder.write("a.txt", b"new", OLD)
    with pytest.raises(Waiting, match="read-only"):
        folder.delete("a.txt", OLD)


def test_a_deletion_removes_only_the_folders_that_it_empties(folder):
    put(folder, "a/b/c/x.txt")
    put(folder, "a/.DS_Store")

    folder.delete("a/b/c/x.txt", OLD)

    assert tree(folder.root) == ["a", "a/.DS_Store"]


def test_a_full_disk_leaves_the_file_whole(tmp_path):
    with small_disk(tmp_path / "small", 64) as root:
        folder = Folder(root)
        file = put(folder, "a.txt")
        fill(root)

        with pytest.raises(Waiting, match="no room"):
            folder.write("a.txt", bytes(10_000), OLD)
        assert file.read_bytes() == b"old"
        assert tree(root) == ["a.txt", "filler"]


def test_a_read_only_disk_cannot_be_marked(folder, tmp_path):
    with read_only_view(folder.root, tmp_path / "view") as root:
        with pytest.raises(FolderUnavailable, match="cannot be written: Read-only"):
            Folder(root).write_marker("bound")
        with pytest.raises(Waiting, match="Read-only"):
            Folder(root).write("a.txt", b"new", None)


def test_the_marker_is_replaced_and_is_not_a_document(folder):
    assert folder.read_marker() is None

    folder.write_marker("first")
    folder.write_marker("second")

    assert folder.read_marker() == "second"
    assert folder.scan().files == {}
