"""Ten times the rows: importing takes about ten times as long, and reading no more memory."""

import csv
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.setting import item

SIZES = (200_000, 2_000_000)
ONTOFN = Path(sys.executable).with_name("ontofn")
ITERATE = """
import resource
sum(item.quantity for item in client.ontology.objects.Item.iterate())
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
"""


def compare():
    """Yields each measure with our target as a ratio, and its value at each size."""
    small, large = map(_measures, SIZES)
    for measure in small:
        yield *measure, small[measure], large[measure]


def _measures(rows):
    with tempfile.TemporaryDirectory() as name:
        folder = shutil.copytree(Path(__file__).with_name("project"), Path(name, "project"))
        with (folder / "items.csv").open("w", newline="") as file:
            writer = csv.DictWriter(file, item(0))
            writer.writeheader()
            writer.writerows(map(item, range(rows)))
        import_seconds, import_mb, _ = _run(folder, "import", "Item", "items.csv")
        _, export_mb, _ = _run(folder, "export", "Item", "out.csv")
        _, host_mb, worker_mb = _run(folder, "exec", "-c", ITERATE)
        return {
            ("import, seconds", 12): import_seconds,
            ("import, MB", 12): import_mb,
            ("export, MB", 1.1): export_mb,
            ("iterate, host MB", 1.1): host_mb,
            ("iterate, worker MB", 1.1): float(worker_mb),
        }


def _run(folder, *arguments):
    """Its seconds, its peak memory in MB, and what it printed."""
    start = time.perf_counter()
    with subprocess.Popen([ONTOFN, *arguments], cwd=folder, stdout=subprocess.PIPE) as process:
        printed = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, arguments
    return time.perf_counter() - start, usage.ru_maxrss / 1024, printed
