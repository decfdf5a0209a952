"""A real S3 server, on loopback."""

import json
import shutil
import subprocess
from contextlib import contextmanager, suppress

import httpx
from obstore.exceptions import BaseError
from obstore.store import S3Store

from helpers import missing
from network import eventually, free_ports

KEY, SECRET = "testkey0123456789", "testsecret0123456789"


def environment(port):
    """Return the variables for an S3 client. With all of them set, it looks nowhere else."""
    return {
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{port}",
        "AWS_ENDPOINT_URL_S3": f"http://127.0.0.1:{port}",
        "AWS_ACCESS_KEY_ID": KEY,
        "AWS_SECRET_ACCESS_KEY": SECRET,
        "AWS_REGION": "us-east-1",
    }


def bucket_at(port, prefix=None):
    """Return a client for the bucket `media` on that port."""
    settings = {name.lower(): x for name, x in environment(port).items() if name[-3:] != "_S3"}
    return S3Store(
        "media",
        prefix=prefix,
        config=settings,
        client_options={"allow_http": True},
        retry_config={"max_retries": 0},
    )


@contextmanager
def s3_server(folder):
    """Start SeaweedFS with a bucket named `media`, and yield its S3 port."""
    if not (weed := shutil.which("weed")):
        missing("SeaweedFS (weed) is not installed")
    identity = {"name": "test", "actions": ["Admin", "Read", "Write", "List"]}
    identity["credentials"] = [{"accessKey": KEY, "secretKey": SECRET}]
    (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
    names = [f"{x}.port{end}" for x in ("s3", "filer", "master", "volume") for end in ("", ".grpc")]
    ports = dict(zip(names, free_ports(len(names)), strict=True))
    options = f"""-dir=. -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false -master.peers=none
        -master.volumeSizeLimitMB=64 -volume.max=50 -volume.minFreeSpace=0 -s3 -s3.config=s3.json
        -s3.port.iceberg=0 -s3.localSocket=s3.sock -filer.localSocket=filer.sock
        {" ".join(f"-{name}={port}" for name, port in ports.items())}"""

    def takes_files():
        with suppress(httpx.HTTPError, BaseError, OSError):
            httpx.post(f"http://127.0.0.1:{ports['filer.port']}/buckets/media/", trust_env=False)
            return bucket_at(ports["s3.port"]).put("ready", b"yes")

    with (
        (folder / "log").open("w") as log,
        subprocess.Popen([weed, "server", *options.split()], cwd=folder, stderr=log) as server,
    ):
        try:
            eventually(takes_files)
            yield ports["s3.port"]
        finally:
            server.kill()
