"""Which system calls the sandbox may make. Any that is not named here fails."""

import errno
import fcntl
import os
import socket
import termios

from functions.execution.sandbox.linux.seccomp import ALLOW, Rule, When, fail_with

_DENY = fail_with(errno.EPERM)
_CLONE_THREAD = 0x00010000
_CLONE_NAMESPACES = 0x7E020000
_MEMBARRIER_SYNC_CORE = 32
_SOCKET_TYPE = 0xF

# Landlock restricts the calls here that take a path.
_FILES = """
    read write readv writev pread64 pwrite64 preadv pwritev lseek close close_range dup dup2 dup3
    pipe pipe2 stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2
    readlink readlinkat getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename
    renameat renameat2 ftruncate fsync fdatasync sendfile copy_file_range fadvise64 umask
"""
_MEMORY = "mmap munmap mremap mprotect madvise brk msync"
_THREADS = "futex set_robust_list rseq sched_yield sched_getaffinity exit exit_group"
_FACTS = """
    getpid getppid gettid getuid geteuid getgid getegid getgroups uname sysinfo getrusage times
    getrlimit getrandom
"""
_TIME = "clock_gettime clock_getres gettimeofday time nanosleep clock_nanosleep"
_SIGNALS = """
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigtimedwait rt_sigpending rt_sigsuspend
    sigaltstack pause alarm setitimer getitimer restart_syscall
"""
_WAITING = "poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2"
_OPEN_SOCKETS = "recvfrom sendto getsockname getpeername getsockopt shutdown"

# Landlock does not cover these. They pretend to succeed, since shutil.copy and XlsxWriter fail
# if they are refused.
_METADATA = """
    chmod fchmod fchmodat chown fchown lchown fchownat utime utimes futimesat utimensat
"""
_EXTENDED_ATTRIBUTES = """
    getxattr lgetxattr fgetxattr listxattr llistxattr flistxattr setxattr lsetxattr fsetxattr
"""

# The fork server needs these to start, confine and end workers.
_SERVER_ONLY = """
    recvmsg wait4 prctl landlock_create_ruleset landlock_add_rule landlock_restrict_self
"""


def _each(names: str, verdict: int) -> dict[str, Rule]:
    """Return rules that give each of the space-separated calls the same verdict."""
    return {name: [verdict] for name in names.split()}


def _opening(flags_argument: int) -> Rule:
    """Return the rule for a call that opens a file: it may truncate only if it may write.

    Before Linux 6.2, Landlock lets a file that is opened for reading be truncated.
    """
    mask = os.O_TRUNC | os.O_ACCMODE
    without_writing = (os.O_TRUNC | os.O_RDONLY, os.O_TRUNC | os.O_ACCMODE)
    return [*(When(flags_argument, flags, _DENY, mask) for flags in without_writing), ALLOW]


def server_rules() -> dict[str, Rule]:
    """Return the calls that the fork server may make. Its workers inherit these rules."""
    plain = (_FILES, _MEMORY, _THREADS, _FACTS, _TIME, _SIGNALS, _WAITING, _OPEN_SOCKETS)
    ioctls = [termios.TCGETS, termios.FIONREAD, termios.FIONBIO, termios.FIOCLEX, termios.FIONCLEX]
    # Not F_SETOWN, which would send signals to another process. The locks are for sqlite3.
    fcntls = [fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC, fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL]
    fcntls += [fcntl.F_SETFL, fcntl.F_GETLK, fcntl.F_SETLK, fcntl.F_SETLKW]
    return {
        **_each(" ".join((*plain, _SERVER_ONLY, "kill tgkill")), ALLOW),
        **_each(_METADATA, fail_with(0)),
        **_each(_EXTENDED_ATTRIBUTES, fail_with(errno.ENOTSUP)),
        "open": _opening(1),
        "openat": _opening(2),
        "ioctl": [*(When(1, request) for request in ioctls), fail_with(errno.ENOTTY)],
        "fcntl": [When(1, command) for command in fcntls],
        # asyncio needs a pair. A datagram pair could still send to any socket, by its path.
        "socketpair": [When(1, socket.SOCK_STREAM, mask=_SOCKET_TYPE)],
        # On arm64, wasmtime aborts if it cannot have this barrier after it maps code. No core has
        # run that code before, so the call can pretend to succeed.
        "membarrier": [When(0, _MEMBARRIER_SYNC_CORE, fail_with(0))],
        "prlimit64": [When(0, 0)],
        "clone": [When(0, 0, mask=_CLONE_NAMESPACES)],
    }


def worker_rules(pid: int) -> dict[str, Rule]:
    """Return a worker's further restrictions: it starts no process, and signals only itself."""
    return {
        **_each(_SERVER_ONLY, _DENY),
        "clone": [When(0, _CLONE_THREAD, mask=_CLONE_THREAD)],
        "kill": [When(0, pid)],
        "tgkill": [When(0, pid)],
    }


def executing_rules() -> dict[str, Rule]:
    """Return the calls that a program needs to start. Landlock says which files it may execute."""
    return _each("execve arch_prctl set_tid_address flock getresuid getresgid getpgid", ALLOW)


def spawning_rules(*, signals_are_scoped: bool) -> dict[str, Rule]:
    """Return the calls that a program needs to start other programs.

    setsid and setpgid are left out, so that killing the process group kills every descendant.
    """
    pairs = (socket.SOCK_STREAM, socket.SOCK_SEQPACKET)
    return {
        **_each("fork vfork wait4 waitid recvmsg sendmsg", ALLOW),
        **(_each("kill tgkill", ALLOW) if signals_are_scoped else {}),
        "clone": [When(0, 0, mask=_CLONE_NAMESPACES)],
        "socketpair": [When(1, kind, mask=_SOCKET_TYPE) for kind in pairs],
    }
