"""Runs the tests of Palantir's TypeScript client, which are in JavaScript."""

import os
import shutil
import subprocess

import pytest

from helpers import ROOT, missing, sqlite_only


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    if not shutil.which("npm"):
        missing("Node.js and npm are not installed")
    folder = shutil.copytree(ROOT / "tests/clients/osdk", tmp_path_factory.mktemp("npm") / "osdk")
    install = ["npm", "install", "--prefer-offline", "--ignore-scripts", "--no-audit", "--no-fund"]
    install += ["--loglevel=error"]
    subprocess.run(install, cwd=folder, check=True)
    return folder


@sqlite_only
def test_the_typescript_client(installed, library_server, shop_server):
    servers = {
        "LIBRARY_URL": library_server.url,
        "LIBRARY_TOKEN": library_server.token(),
        "SHOP_URL": shop_server.url,
        "SHOP_TOKEN": shop_server.token("lee"),
    }
    command = ["node", "--test", "--test-reporter=tap", "library.test.js"]
    run = subprocess.run(
        command, cwd=installed, env=os.environ | servers, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stdout + run.stderr
    assert "# pass 9" in run.stdout
