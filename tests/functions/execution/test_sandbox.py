"""What the sandbox denies and allows, and how its processes start and end."""

import os
import re
import select
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from functions import Project
from helpers import command, copy_project, execute, python, write_project
from ontology import OntologyError
from processes import wait_until_gone


@pytest.fixture(scope="module", params=["landlock", "nono"])
def backend(request):
    return f'[sandbox]\nbackend = "{request.param}"\n'


@pytest.fixture(scope="module")
def project(tmp_path_factory, backend):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CANARY", "secret")
        folder = copy_project("shop", tmp_path_factory.mktemp("confined"), backend)
        for name in (".env", "settings.py"):
            (folder / name).write_text("secret")
        with Project.open(folder) as opened:
            yield opened


ESCAPES = [
    *(f"open(folder + '/{name}', 'rb')" for name in (".env", "settings.py", "ontofn.db")),
    "open(folder + '/ontofn.toml')",
    "open(folder + '/new', 'w')",
    "os.listdir(folder)",
    "os.remove(folder + '/.env')",
    "os.truncate(folder + '/.env', 0)",
    "os.open(folder + '/.env', os.O_RDONLY | os.O_TRUNC)",
    "os.link(folder + '/.env', 'mine')",
    "os.symlink(folder + '/.env', 'mine')",
    "os.listdir('..')",
    "open(f'/proc/{os.getppid()}/cmdline')",
    "open(f'/proc/{os.getppid()}/environ')",
    "subprocess.run([sys.executable, '-V'])",
    "os.fork()",
    "os.setsid()",
    "os.execv(sys.executable, ['python', '-V'])",
    "os.kill(os.getppid(), 0)",
    "fcntl.fcntl(1, fcntl.F_SETOWN, os.getppid())",
    "resource.prlimit(os.getppid(), resource.RLIMIT_CORE)",
    "socket.socketpair(type=socket.SOCK_DGRAM)",
]


def test_the_sandbox_denies_each_way_out(project):
    code = f"""
        import fcntl, resource, socket, subprocess
        folder = {str(project.folder)!r}
        for attempt in {ESCAPES!r}:
            try:
                eval(attempt)
                print("allowed:", attempt)
            except PermissionError:
                pass
        print("done")
    """
    assert execute(project, code) == "done\n"
    assert (project.folder / ".env").read_text() == "secret"
    assert "ModuleNotFoundError" in execute(project, "import settings")


def test_newer_and_rarer_system_calls_fail(project):
    """fchmodat2, setxattrat, clone3, io_uring_setup; then shared memory and a file's flags."""
    code = """
        import ctypes, errno, fcntl
        libc = ctypes.CDLL(None, use_errno=True)
        calls = [lambda n=n: libc.syscall(n, 0, 0, 0, 0) for n in (452, 463, 435, 425)]
        calls.append(lambda: libc.shmget(0, 4096, 0o1600))
        calls.append(lambda: libc.memfd_create(b'm', 0))
        calls.append(lambda: libc.ioctl(os.open('own', os.O_CREAT), 0x40086602, bytes(8)))
        print(*(call() == -1 and errno.errorcode[ctypes.get_errno()] for call in calls))
    """
    assert execute(project, code) == "ENOSYS ENOSYS ENOSYS ENOSYS EPERM EPERM ENOTTY\n"


def test_a_worker_holds_no_descriptor_of_the_hosts(project):
    code = """
        import stat
        def kind(descriptor):
            try:
                return stat.filemode(os.fstat(descriptor).st_mode)[0]
            except OSError:
                return ""
        print(*sorted({*map(kind, range(1, 1024))}), sys.stdin.read())
    """
    assert execute(project, code).split() == ["s"]


def test_file_metadata_cannot_be_changed(project):
    canary = project.folder / ".env"
    before = canary.stat()
    execute(project, f"os.chmod({str(canary)!r}, 0o777); os.utime({str(canary)!r}, (0, 0))")
    assert canary.stat().st_mode == before.st_mode
    assert canary.stat().st_mtime == before.st_mtime


def test_there_is_no_network(project, tmp_path):
    addresses = [
        (socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", 0)),
        (socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", 0)),
        (socket.AF_UNIX, socket.SOCK_DGRAM, str(tmp_path / "s")),
        (socket.AF_UNIX, socket.SOCK_STREAM, f"\0ontofn-test-{os.getpid()}"),
    ]
    for family, kind, address in addresses:
        with socket.socket(family, kind) as listener:
            listener.bind(address)
            if kind == socket.SOCK_STREAM:
                listener.listen()
            target = listener.getsockname()
            code = f"import socket; s = socket.socket({family}, {kind}); s.connect({target!r})"
            assert "no network" in execute(project, code + "; s.send(b'x')")
            assert select.select([listener], [], [], 0)[0] == []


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
        import asyncio, concurrent.futures, mimetypes, pathlib, shutil, sqlite3, ssl, zoneinfo
        days = pd.date_range('2026-01-01', periods=2, tz='Asia/Tokyo')
        frame = pd.DataFrame({'at': days.astype(str)})
        frame.to_excel('a.xlsx'); shutil.copy2('a.xlsx', 'b.xlsx')
        for kind in 'PNG', 'JPEG', 'WEBP', 'TIFF', 'PDF':
            Image.new('RGB', (4, 4)).save(BytesIO(), kind)
        sqlite3.connect('own.db').execute('create table t (a)')
        pathlib.Path('new').touch(); os.remove('new')
        mimetypes.init(); asyncio.run(asyncio.sleep(0))
        print(*concurrent.futures.ThreadPoolExecutor(4).map(len, [pd.read_excel('b.xlsx')]))
    """
    assert execute(project, code) == "2\n"


def test_a_dead_fork_server_is_replaced(make_project):
    project = make_project()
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


def test_modules_are_confined_while_they_are_imported(make_project, backend):
    peek = "open(__file__.replace('tools.py', 'ontofn.toml')).close()"
    project = make_project(tools=peek, settings=backend)
    with pytest.raises(OntologyError, match=r"(?s)not in the sandbox.*PermissionError"):
        execute(project, "1")


def test_running_unconfined_is_explicit_and_warns(make_project):
    with pytest.warns(UserWarning, match="unconfined"):
        project = make_project(settings='[sandbox]\nbackend = "none"')
    assert "modules" in execute(project, f"print(open('{project.folder}/ontofn.toml').read())")


def test_workers_die_with_their_host(tmp_path, backend):
    folder = write_project(tmp_path, settings=backend)
    script = """if True:
        import sys, threading, time, psutil
        from functions import Project
        project = Project.open(sys.argv[1])
        project.runtime.sandbox.start()
        threading.Thread(target=project.call, args=("execute_code", {"code": "while 1: 1"})).start()
        time.sleep(0.5)
        print(*(each.pid for each in psutil.Process().children(recursive=True)), flush=True)
    """
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    host_command = [sys.executable, "-c", script, folder]
    with subprocess.Popen(host_command, stdout=subprocess.PIPE, env=environment) as host:
        descendants = host.stdout.readline().split()
        host.kill()
    assert len(descendants) >= 2
    for pid in descendants:
        wait_until_gone(int(pid))


def test_read_adds_paths_and_preload_adds_libraries(make_project, tmp_path):
    (tmp_path / "project/data").mkdir(parents=True)
    (rates := tmp_path / "project/data/rates.txt").write_text("1.1")
    project = make_project(settings='[sandbox]\nread = ["data"]\npreload = ["xml.dom.minidom"]')
    code = f"print(open('{rates}').read(), xml.dom.minidom.__name__); open('{rates}', 'w')"
    assert re.search(r"(?s)PermissionError.*1.1 xml.dom.minidom", execute(project, code))
    assert "`xml`" in project.call("get_code_executor_docs")


@pytest.mark.parametrize(
    ("setting", "said"),
    [
        ('read = ["."]', "could read"),
        ('read = ["ontofn.db"]', "could read"),
        ('read = ["nothing"]', "does not exist"),
        ('preload = ["no_such_library"]', "cannot be imported"),
    ],
)
def test_a_bad_sandbox_setting_runs_no_code(make_project, setting, said):
    with pytest.raises(OntologyError, match=said):
        execute(make_project(settings=f"[sandbox]\n{setting}"), "1")


def test_a_guard_that_is_not_enforced_is_found_by_the_probes(tmp_path):
    code = """
        from pathlib import Path
        from functions.execution.sandbox.probes import check_enforced
        Path("canary").touch()
        check_enforced(Path.cwd())
    """
    assert "still be able to read other files" in python(code, cwd=tmp_path).stderr


def test_doctor_shows_what_is_enforced(project):
    result = command("-C", project.folder, "doctor")
    assert result.exit_code == 0
    assert "code cannot use UDP" in result.stdout
    assert "calculated a workbook's formula in the sandbox" in result.stdout


def test_the_sandbox_works_with_no_privileges(tmp_path):
    """Root without its capabilities is bound by every permission that another user is."""
    code = """
        import ctypes, struct
        from functions.execution.sandbox.linux.libc import PR_SET_NO_NEW_PRIVS, prctl, syscall
        prctl(PR_SET_NO_NEW_PRIVS, 1)
        syscall("capset", struct.pack("Ii", 0x20080522, 0), bytes(24))
        from functions.execution import SandboxedCodeInterpreter
        run = SandboxedCodeInterpreter().run
        print(run("1").result, "PermissionError" in run("open('/etc/passwd')").error)
    """
    assert python(code, cwd=tmp_path).stdout == "1 True\n"


def test_with_no_confinement_nothing_of_unix_is_needed(tmp_path):
    code = """
        import os, select, sys
        del os.fork, os.sched_yield, select.poll
        sys.modules.update(dict.fromkeys(["fcntl", "resource", "termios", "pwd", "grp"]))
        sys.modules.pop("selectors", None)
        from functions import Project
        with Project.open() as project:
            print(project.call("execute_code", {"code": "print(1)"}), end="")
    """
    folder = write_project(tmp_path, settings='[sandbox]\nbackend = "none"')
    done = python(code, cwd=folder)
    assert done.stdout == "1\n", done.stderr
