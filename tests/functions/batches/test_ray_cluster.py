"""A batch on a real Ray cluster, on loopback."""

import os
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from functions import Project
from helpers import ONTOFN, copy_project, plain_sql
from network import eventually
from stocking import STAFF, counts, restock

HEAD = """
import sys, ray
started = ray.init(
    "local", num_cpus=2, num_gpus=0, resources={"TPU": 0}, include_dashboard=False,
    object_store_memory=100_000_000, _node_ip_address="127.0.0.1", _temp_dir=sys.argv[1],
)
print(started.address_info["gcs_address"], flush=True)
sys.stdin.read()
"""


@pytest.fixture
def head():
    with tempfile.TemporaryDirectory() as home:  # Short, since it will hold sockets.
        # Without this file Ray asks the clouds' metadata addresses, even with reports off.
        Path(home, "ray_bootstrap_config.yaml").write_text("provider: {type: local}")
        environment = os.environ | {
            "HOME": home,
            "RAY_TMPDIR": home,
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # On any system, this means loopback only.
            "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
        }
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        command = [sys.executable, "-c", HEAD, f"{home}/ray"]
        with subprocess.Popen(command, env=environment, **pipes) as process:
            process.address, process.environment = process.stdout.readline().strip(), environment
            process.home = Path(home)
            yield process


def actors(head):
    def title(process):
        with suppress(psutil.Error):
            return " ".join(process.cmdline())

    every = psutil.Process(head.pid).children(recursive=True)
    return [each for each in every if "ray::BatchActor.apply" in (title(each) or "")]


def test_each_object_is_applied_once_though_an_actor_is_killed(
    head, tmp_path, new_postgres_database
):
    settings = f'database = "{new_postgres_database()}"\n{STAFF}'
    with Project.open(copy_project("stock", tmp_path, settings)) as stock:
        plain_sql(restock(stock), "UPDATE item SET note = 'refuse' WHERE id = 39")
        command = [ONTOFN, "-C", tmp_path, "--as", "cy", "apply", "add", "pause=0.2"]
        command += ["--each", "item", "--ray", head.address]
        environment = head.environment | {"AWS_SECRET_ACCESS_KEY": "hunter2hunter2"}
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as batch:
            eventually(lambda: batch.poll() is not None or sum(counts(stock)) > 2)
            actors(head)[0].kill()
            assert sum(counts(stock)) < 39
            said = batch.communicate()[0]
        assert "39 applied, 1 failed" in said
        assert counts(stock) == [1] * 39 + [0] * 21
        assert [each.user for each in stock.log.entries(99)] == ["cy"] * 39
    logs = [each for each in head.home.glob("ray/session_latest/logs/**/*") if each.is_file()]
    assert logs
    assert not any(b"hunter2" in each.read_bytes() for each in logs)
