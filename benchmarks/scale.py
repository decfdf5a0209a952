"""Measures import time, and the memory of import, export and iteration, at two sizes.

With ten times the rows, an import should take about ten times as long, and reading should need no
more memory.
"""

import csv
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.harness import item

SIZES = (200_000, 2_000_000)
# The peak memory is read from /proc, because a child inherits getrusage's peak from this process.
MEASURED_ONTOFN = """
import sys
from functions.cli import main
main(standalone_mode=False)
print(open("/proc/self/status").read(), file=sys.stderr)
"""
ITERATE = """
import resource
sum(item.quantity for item in client.ontology.objects.Item.iterate())
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
"""


def compare():
    """Yield each measure's name, with its value at each size."""
    small, large = map(_measures, SIZES)
    for measure in small:
        yield measure, small[measure], large[measure]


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
            "import, seconds": import_seconds,
            "import, MB": import_mb,
            "export, MB": export_mb,
            "iterate, host MB": host_mb,
            "iterate, worker MB": float(worker_mb),
        }


def _run(folder, *arguments):
    """Run an ontofn command, and return its seconds, its peak memory in MB and its output."""
    start = time.perf_counter()
    command = [sys.executable, "-c", MEASURED_ONTOFN, *arguments]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    peak_kb = re.search(r"VmHWM:\s*(\d+)", done.stderr)[1]
    return time.perf_counter() - start, int(peak_kb) / 1024, done.stdout
