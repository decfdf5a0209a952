"""Disks that are really full or read-only, for tests. Mounting them needs root on Linux."""

import subprocess
from contextlib import contextmanager, suppress

from helpers import missing


@contextmanager
def small_disk(folder, kilobytes):
    """Mount an empty disk of this size at a new folder."""
    with _mounted(folder, "-t", "tmpfs", "-o", f"size={kilobytes}k", "tmpfs"):
        yield folder


@contextmanager
def read_only_view(source, folder):
    """Show `source` at a new folder, read-only. It can still be written at its own path."""
    with _mounted(folder, "--bind", "-o", "ro", source):
        yield folder


def fill(folder):
    """Use up the space of the disk that holds a folder. Return the file that does so."""
    filler = folder / "filler"
    with suppress(OSError), filler.open("ab", buffering=0) as file:
        while True:
            file.write(bytes(4096))
    return filler


@contextmanager
def _mounted(folder, *arguments):
    folder.mkdir()
    try:
        subprocess.run(["mount", *arguments, folder], check=True, capture_output=True)
    except (OSError, subprocess.CalledProcessError):
        missing("this user cannot mount a file system")
    try:
        yield
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)
