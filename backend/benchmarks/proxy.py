"""The Compose profile's own nginx configuration, on loopback. The benchmarks and the API tests share it."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from benchmarks.harness import Server

CONFIGURATION = Path(__file__).parents[2] / "deploy" / "nginx.conf"


@contextmanager
def behind_nginx(replicas: Sequence[Server]) -> Iterator[str]:
    """Run nginx in front of two servers, and give the address of the page under its sub-path."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    text = CONFIGURATION.read_text().replace("listen 8080", f"listen 127.0.0.1:{port}")
    for number, replica in enumerate(replicas, 1):
        text = text.replace(f"replica-{number}:8000", f"127.0.0.1:{replica.port}")
    program = shutil.which("nginx", path=os.environ["PATH"] + ":/usr/sbin") or "nginx"
    with tempfile.TemporaryDirectory() as folder:
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        scratch = "".join(f"{kind}_temp_path {folder};" for kind in kinds)
        Path(folder, "nginx.conf").write_text(text.replace("http {", "http {" + scratch))
        settings = f"daemon off; master_process off; pid {folder}/pid; error_log {folder}/log;"
        with subprocess.Popen([program, "-e", f"{folder}/log", "-c", f"{folder}/nginx.conf", "-g", settings]) as nginx:
            try:
                while nginx.poll() is None:
                    with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
                        break
                    time.sleep(0.05)
                yield f"http://127.0.0.1:{port}/approxlab"
            finally:
                nginx.terminate()
