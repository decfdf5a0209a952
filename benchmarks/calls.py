"""Times `execute_code` in a fresh sandbox, against a warm Jupyter kernel with no sandbox."""

import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psutil
from jupyter_client.manager import start_new_kernel

from benchmarks.harness import project_with

IMPORTS = "import pandas as pd; from io import BytesIO; from pptx import Presentation\n"
SNIPPETS = {
    "1+1": "print(1+1)",
    "groupby": (
        "frame = pd.DataFrame({'k': [n % 10 for n in range(1000)], 'v': range(1000)})\n"
        "print(frame.groupby('k').v.sum().iloc[0])"
    ),
    "deck": "buffer = BytesIO(); Presentation().save(buffer); print(buffer.tell() > 0)",
}
# The target ratio for each snippet and each pause between calls, in seconds.
TARGETS = {("1+1", 0.05): 0.5, ("groupby", 0.05): 1.0, ("deck", 0.05): 1.0}
TARGETS |= {("groupby", 0): 1.5, ("deck", 0): 1.5}
CALLS_PER_ROUND = 20


def compare(rounds):
    """Yield (job, peer, target ratio, our seconds, the peer's seconds) for each snippet."""
    with project_with(0, "sqlite:///ontofn.db") as (project, _), _kernel() as in_kernel:

        def in_sandbox(code):
            return project.call("execute_code", {"code": code})

        for (name, pause), target in TARGETS.items():
            times = _median_times([in_sandbox, in_kernel], SNIPPETS[name], pause, rounds)
            yield f"{name}, {'paced' if pause else 'no pause'}", "warm ipykernel", target, *times
        ours = _mean_time(in_sandbox, SNIPPETS["groupby"], 0.05, CALLS_PER_ROUND)
        fresh = _mean_time(_in_fresh_process, SNIPPETS["groupby"], 0, rounds)
        yield "groupby, paced", "a fresh python", None, ours, fresh


def endure(calls=5000, threads=8):
    """Yield the host's use of each resource after a warm-up and after all calls, to show leaks."""
    with (
        project_with(10, "sqlite:///ontofn.db") as (project, _),
        ThreadPoolExecutor(threads) as pool,
    ):

        def call(_number):
            code = "open('a', 'w').close(); print(client.ontology.objects.Item.get(1).id)"
            assert project.call("execute_code", {"code": code}) == "1\n"

        scratch = Path(project.call("execute_code", {"code": "print(os.getcwd())"}).strip()).parent
        readings = []
        for count in (calls // 10, calls):
            list(pool.map(call, range(count)))
            time.sleep(1)
            readings.append(_resources(project, scratch))
        yield from ((name, *(each[name] for each in readings)) for name in readings[0])


def _resources(project, scratch):
    """Return the memory, descriptors, threads, processes and files that are now in use."""
    host = psutil.Process()
    [server] = (each for each in host.children() if Path(each.cwd()) == scratch)
    return {
        "host, MB": host.memory_info().rss / 2**20,
        "descriptors": host.num_fds(),
        "threads": host.num_threads(),
        "processes": 1 + len(server.children()),
        "temporary files": len(list(scratch.rglob("*"))),
        **_idle_memory(project, server),
    }


def _idle_memory(project, server):
    """Return the mean memory of idle workers.

    PSS divides the fork server's pages among its workers, so it is measured with a fixed number.
    """
    with ExitStack() as held:
        for _ in range(18):
            held.enter_context(project.runtime.sandbox.worker())
        time.sleep(1)
        workers = [each.memory_full_info() for each in server.children()]
    return {
        "worker, MB of its own": statistics.mean(each.uss for each in workers) / 2**20,
        "worker, MB PSS, of 20": statistics.mean(each.pss for each in workers) / 2**20,
    }


def _median_times(contenders, code, pause, rounds):
    """Check that the contenders print the same, and return each one's median seconds per call."""
    assert len({each(code) for each in contenders}) == 1
    by_round = [
        [_mean_time(each, code, pause, CALLS_PER_ROUND) for each in contenders]
        for _ in range(rounds)
    ]
    return map(statistics.median, zip(*by_round, strict=True))


def _mean_time(run, code, pause, calls):
    """Return the mean seconds per call.

    A median would leave out the calls that, with no pause, must wait for a new worker.
    """
    time.sleep(0.1)
    total = 0
    for _ in range(calls):
        time.sleep(pause)
        start = time.perf_counter()
        run(code)
        total += time.perf_counter() - start
    return total / calls


@contextmanager
def _kernel():
    """Start a Jupyter kernel, and yield a function that runs code in it and returns the output."""
    manager, client = start_new_kernel(stderr=subprocess.DEVNULL)

    def run(code):
        printed = []
        client.execute_interactive(
            code, output_hook=lambda m: printed.append(m["content"].get("text", ""))
        )
        return "".join(printed)

    try:
        run(IMPORTS)
        yield run
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def _in_fresh_process(code):
    subprocess.run([sys.executable, "-c", IMPORTS + code], check=True, stdout=subprocess.DEVNULL)
