"""Fingerprints, which tell without reading a file whether it may have changed."""

import os
import time

UNKNOWN = 0
"""A fingerprint that equals none from a scan, so that the next round reads the file."""

_SECOND_NS = 1_000_000_000
_COARSEST_TICK_NS = 2 * _SECOND_NS  # FAT's.


def fingerprint(status: os.stat_result) -> int:
    """Return 64 bits that change when a file is written, replaced or given other permissions.

    Every process hashes numbers alike. If a later Python does not, each file is merely read again.
    """
    return hash((status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino))


def lasting_fingerprint(status: os.stat_result) -> int:
    """Return a fingerprint to remember, or `UNKNOWN` if a save could still leave it the same.

    That is so for a fresh file, on a file system that keeps its times in whole seconds.
    """
    is_coarse = status.st_mtime_ns % _SECOND_NS == 0 and status.st_ctime_ns % _SECOND_NS == 0
    is_fresh = time.time_ns() - max(status.st_mtime_ns, status.st_ctime_ns) < _COARSEST_TICK_NS
    return UNKNOWN if is_coarse and is_fresh else fingerprint(status)
