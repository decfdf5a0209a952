"""A process that is forked with its imports done behaves as one that starts afresh."""

import os
import signal
import subprocess
import sys

import psutil
import pytest

from helpers import execute
from preloading import preloaded_python
from processes import wait_until_gone

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux preloads")

SLEEP = "import os, time; print(os.getpid(), flush=True); time.sleep(99)"


def test_it_has_its_own_arguments_folder_environment_streams_and_status(tmp_path):
    code = """if True:
        import os, sys
        print(sys.argv[1:], os.getcwd(), os.environ["COLOUR"], input())
        sys.exit("failed")
    """
    done = subprocess.run(
        [*preloaded_python(code), "a b"],
        cwd=tmp_path,
        env=os.environ | {"COLOUR": "red"},
        input="typed",
        capture_output=True,
        text=True,
    )
    assert done.stdout == f"['a b'] {tmp_path} red typed\n"
    assert done.stderr == "failed\n"
    assert done.returncode == 1


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL], ids=lambda how: how.name)
def test_a_signal_to_the_proxy_ends_the_process(how):
    with subprocess.Popen(preloaded_python(SLEEP), stdout=subprocess.PIPE) as proxy:
        pid = int(proxy.stdout.readline())
        proxy.send_signal(how)
    wait_until_gone(pid)
    assert proxy.returncode != 0


def test_a_projects_sandbox_is_preloaded_and_still_confined(make_project):
    project = make_project()
    fork_server = psutil.Process(int(execute(project, "print(os.getppid())")))
    assert any(word.endswith("preloading/parent.py") for word in fork_server.cmdline())
    assert "PermissionError" in execute(project, f"open({__file__!r})")
