import os
import signal
import socket
import time
from pathlib import Path

import pytest

from functions import Project
from helpers import copy_project, execute
from ontology import OntologyError

LIMITS = """
    [limits]
    timeout_seconds = 3
    memory_mb = 300
    output_kb = 4
    code_kb = 4
    media_mb = 1
    uploads_mb = 2
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CANARY", "secret")
        folder = copy_project("shop", tmp_path_factory.mktemp("confined"), LIMITS)
        (folder / ".env").write_text("secret")
        with Project.open(folder) as opened:
            yield opened


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
    except OSError:
        return False


def wait_until_gone(pid):
    for _ in range(200):
        if not is_running(pid):
            return
        time.sleep(0.05)
    pytest.fail(f"process {pid} is still running")


@pytest.mark.parametrize(
    "attempt",
    [
        "open(folder + '/.env').read()",
        "open(folder + '/ontofn.db', 'rb').read()",
        "open(folder + '/ontofn.toml').read()",
        "open(folder + '/new', 'w')",
        "os.listdir(folder)",
        "os.remove(folder + '/.env')",
        "os.truncate(folder + '/.env', 0)",
        "os.link(folder + '/.env', 'mine')",
        "os.listdir('..')",
        "open(f'/proc/{os.getppid()}/cmdline').read()",
        "import subprocess; subprocess.run([sys.executable, '-V'])",
        "os.fork()",
        "os.kill(os.getppid(), 0)",
        "import resource; resource.prlimit(os.getppid(), resource.RLIMIT_CORE)",
        "os.memfd_create('m')",
        "import socket; socket.socketpair(type=socket.SOCK_DGRAM)",
    ],
)
def test_the_sandbox_denies(project, attempt):
    assert "PermissionError" in execute(project, f"folder = {str(project.folder)!r}\n{attempt}")
    assert (project.folder / ".env").read_text() == "secret"


def test_file_metadata_cannot_be_changed(project):
    canary = project.folder / ".env"
    before = canary.stat()
    execute(project, f"os.chmod({str(canary)!r}, 0o777); os.utime({str(canary)!r}, (0, 0))")
    assert (canary.stat().st_mode, canary.stat().st_mtime) == (before.st_mode, before.st_mtime)


def test_there_is_no_network(project):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        code = f"import socket; socket.create_connection({listener.getsockname()})"
        assert "no network" in execute(project, code)
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_the_environment_is_cleared(project):
    assert execute(project, "print('CANARY' in os.environ)") == "False\n"


def test_calls_share_nothing(project):
    code = """
        print(os.listdir(), hasattr(json, 'mark'), np.random.rand())
        open('left', 'w').close(); json.mark = 1
    """
    first, second = execute(project, code), execute(project, code)
    assert first.startswith("[] False")
    assert second.startswith("[] False")
    assert first != second


def test_ordinary_library_work_is_unhindered(project):
    code = """
        import asyncio, concurrent.futures, mimetypes, shutil, sqlite3, ssl, zoneinfo
        days = pd.date_range('2026-01-01', periods=2, tz='Asia/Tokyo')
        frame = pd.DataFrame({'at': days.astype(str)})
        frame.to_excel('a.xlsx'); shutil.copy2('a.xlsx', 'b.xlsx')
        for kind in 'PNG', 'JPEG', 'WEBP', 'TIFF', 'PDF':
            Image.new('RGB', (4, 4)).save(BytesIO(), kind)
        sqlite3.connect('own.db').execute('create table t (a)')
        mimetypes.init(); asyncio.run(asyncio.sleep(0))
        print(*concurrent.futures.ThreadPoolExecutor(4).map(len, [pd.read_excel('b.xlsx')]))
    """
    assert execute(project, code) == "2\n"


@pytest.mark.parametrize("stall", ["while True: pass", "import time; time.sleep(99)"])
def test_a_worker_is_killed_at_the_deadline(project, stall):
    result = execute(project, f"print(os.getpid())\n{stall}")
    assert result.startswith("Execution error:\n")
    assert "timeout_seconds = 3" in result
    assert not is_running(int(result.split()[-1]))
    assert execute(project, "print(1)") == "1\n"


@pytest.mark.parametrize(
    ("code", "key"),
    [
        ("np.ones(2**26)", "memory_mb"),
        ("#" * 5000, "code_kb"),
        ("client.ontology.media.upload_media(bytes(2**20 + 1), 'a')", "media_mb"),
        ("for _ in 'abc': client.ontology.media.upload_media(bytes(2**20), 'a')", "uploads_mb"),
    ],
    ids=lambda value: value[:12],
)
def test_passing_a_limit_names_its_key(project, code, key):
    assert key in execute(project, code)


def test_a_flood_of_output_is_cut_in_the_middle(project):
    result = execute(project, "for n in range(20000): print(n)")
    assert result.startswith("0\n1\n")
    assert result.endswith("19999\n")
    assert "output_kb" in result
    assert len(result) < 4200


@pytest.mark.parametrize("noise", [r"b'\xff' * 16", r"bytes(7) + b'\2' + bytes(8) + b'{}'"])
def test_nonsense_from_a_worker_fails_only_its_call(project, noise):
    assert execute(project, f"os.write(3, {noise})").startswith("Execution error:\nThe code sent")
    assert execute(project, "print(1)") == "1\n"


def test_a_dead_fork_server_is_replaced(project):
    server = int(execute(project, "print(os.getppid())"))
    os.kill(server, signal.SIGKILL)
    wait_until_gone(server)
    assert execute(project, "print(1)") == "1\n"


def test_closing_leaves_no_process_and_no_folder(make_project):
    project = make_project()
    server, worker, folder = execute(
        project, "print(os.getppid(), os.getpid(), os.getcwd())"
    ).split()
    project.close()
    wait_until_gone(server)
    wait_until_gone(worker)
    assert not Path(folder).parent.exists()
    with pytest.raises(OntologyError, match="closed"):
        execute(project, "1")


def test_modules_are_confined_while_they_are_imported(make_project):
    project = make_project(tools="open(__file__.replace('tools.py', 'ontofn.toml')).close()")
    with pytest.raises(OntologyError, match=r"(?s)not in the sandbox.*PermissionError"):
        execute(project, "1")


def test_running_unconfined_is_explicit_and_warns(make_project):
    with pytest.warns(UserWarning, match="unconfined"):
        project = make_project(settings='[sandbox]\nbackend = "none"')
    assert "modules" in execute(project, f"print(open('{project.folder}/ontofn.toml').read())")
