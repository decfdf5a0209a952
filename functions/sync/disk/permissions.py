"""Gives a file's next version the owner, group, mode and access lists of its present one."""

import ctypes
import os
import stat
import sys
from contextlib import suppress

from functions.sync.disk.errors import Waiting

_ANYONE_WRITES = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH
_ACCESS_LIST = "system.posix_acl_access"
_WINDOWS_ACCESS_LIST = "system.cifs_acl"
_COPYFILE_ACL = 1
_COPYFILE_XATTR = 4
# These give privileges to the old content, or vouch for it.
_OF_THE_OLD_CONTENT = {"security.capability", "security.evm", "security.ima"}


def check_writable(parent: int, name: str, status: os.stat_result) -> None:
    """Raise `Waiting` if a file is read-only. A rename would replace it all the same."""
    if not (status.st_mode & _ANYONE_WRITES and os.access(name, os.W_OK, dir_fd=parent)):
        raise Waiting("It is read-only in the folder. Make it writable there.")


def copy_permissions(old: int, new: int) -> None:
    """Copy permissions between two open files. Raise `Waiting` if the group cannot be kept."""
    status = os.fstat(old)
    with suppress(OSError):
        os.fchown(new, -1, status.st_gid)
    mode = stat.S_IMODE(status.st_mode) & ~(stat.S_ISUID | stat.S_ISGID)
    group_matters = (mode >> 3) & 0o7 != mode & 0o7
    if group_matters and os.fstat(new).st_gid != status.st_gid:
        raise Waiting(
            "Writing it would change its group, and so who can open it. Add the user that runs "
            "ontofn to the file's group."
        )
    _copy_extended_attributes(old, new)
    if stat.S_IMODE(os.fstat(new).st_mode) != mode:
        os.fchmod(new, mode)
    with suppress(OSError):  # Only root may give a file away.
        os.fchown(new, status.st_uid, -1)


def _copy_extended_attributes(old: int, new: int) -> None:
    if sys.platform == "darwin":
        ctypes.CDLL(None).fcopyfile(old, new, None, _COPYFILE_ACL | _COPYFILE_XATTR)
    if sys.platform != "linux":
        return
    with suppress(OSError):  # An SMB mount has this attribute, and does not list it.
        os.setxattr(new, _WINDOWS_ACCESS_LIST, os.getxattr(old, _WINDOWS_ACCESS_LIST))
    names: list[str] = []
    with suppress(OSError):
        names = os.listxattr(old)
    with suppress(OSError):  # The folder may have passed on an access list that the old file lacks.
        os.removexattr(new, _ACCESS_LIST)
    for name in set(names) - _OF_THE_OLD_CONTENT:
        try:
            os.setxattr(new, name, os.getxattr(old, name))
        except OSError:
            if name.startswith("system."):  # Access lists, both POSIX's and NFS's, are kept there.
                raise
