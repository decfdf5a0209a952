"""A scratch PostgreSQL cluster on loopback."""

import itertools
import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psycopg

from network import free_ports


def programs():
    """Return the folder with initdb and pg_ctl, which Debian keeps off the PATH, or None."""
    found = [shutil.which("initdb"), *sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))[-1:]]
    return next((Path(path).resolve().parent for path in found if path), None)


@contextmanager
def scratch_cluster(durable=False):
    """Start PostgreSQL, and yield a function that makes an empty database and returns its URL.

    The function has a context manager, `crashed()`, inside which the server is down.
    """
    folder = Path(tempfile.mkdtemp(prefix="ontofn-postgres-"))
    owner = "postgres" if os.geteuid() == 0 else None  # The server refuses to run as root.
    if owner:
        shutil.chown(folder, owner)

    def run(program, *arguments):
        command = [programs() / program, "-D", folder / "data", *arguments]
        subprocess.run(command, user=owner, cwd=folder, check=True, stdout=subprocess.DEVNULL)

    [port] = free_ports(1)
    # A locale and a time zone unlike SQLite's, so that tests see any that leaks into an answer.
    locale = ["--encoding=UTF8", "--locale=C", "--locale-provider=icu", "--icu-locale=en-US"]
    settings = f"-h 127.0.0.1 -p {port} -k '' -c timezone=Asia/Tokyo -c fsync={durable}"
    server = f"postgresql://ontofn@127.0.0.1:{port}"
    numbers = itertools.count()

    def new_database():
        name = f"test{next(numbers)}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{server}/{name}"

    @contextmanager
    def crashed():
        run("pg_ctl", "--wait", "--mode=immediate", "stop")
        try:
            yield
        finally:
            start()

    def start():
        run("pg_ctl", "--wait", "--log", folder / "log", "-o", settings, "start")

    new_database.crashed = crashed
    try:
        run("initdb", "--username=ontofn", "--auth=trust", "--no-sync", *locale)
        start()
        try:
            yield new_database
        finally:
            run("pg_ctl", "--wait", "--mode=immediate", "stop")
    finally:
        shutil.rmtree(folder)
