"""The Compose profile's own nginx configuration, with two servers on loopback."""

import json
import os
import shutil
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import httpx
from playwright.sync_api import expect

from benchmarks.harness import serving

CONFIGURATION = Path(__file__).parents[1] / "deploy" / "nginx.conf"


def start_nginx(folder, replicas):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    text = CONFIGURATION.read_text().replace("listen 8080", f"listen 127.0.0.1:{port}")
    for number, replica in enumerate(replicas, 1):
        text = text.replace(f"replica-{number}:8000", f"127.0.0.1:{replica.port}")
    scratch = "".join(f"{kind}_temp_path {folder};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (folder / "nginx.conf").write_text(text.replace("http {", "http {" + scratch))
    program = shutil.which("nginx", path=os.environ["PATH"] + ":/usr/sbin")
    settings = f"daemon off; master_process off; pid {folder}/pid; error_log {folder}/log;"
    process = subprocess.Popen([program, "-e", folder / "log", "-c", folder / "nginx.conf", "-g", settings])
    while process.poll() is None:
        with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
            break
        time.sleep(0.05)
    return process, f"http://127.0.0.1:{port}/approxlab"


def test_behind_nginx_streams_and_a_sub_path_work_and_a_killed_replica_loses_no_fit(tmp_path, browser):
    with serving() as first, serving() as second:
        nginx, address = start_nginx(tmp_path, [first, second])
        try:
            api = httpx.Client(base_url=f"{address}/api/v1/", timeout=120, trust_env=False)
            with browser.new_page() as page:
                page.goto(address)
                expect(page.locator("#verdict")).to_contain_text("proven", timeout=60_000)
                assert page.url.startswith(f"{address}/#")

            # This run is far from done when its first line comes, unless the proxy has held that back.
            work = first.cpu_seconds() + second.cpu_seconds()
            with api.stream("POST", "train", json={"target": "x", "width": 1, "options": {"steps": 100_000}}) as reply:
                assert json.loads(next(reply.iter_lines()))["step"] == 0
                assert first.cpu_seconds() + second.cpu_seconds() - work < 1

            def fit(number):
                if number == 30:
                    first.process.kill()
                return api.post("approximate", json={"target": f"sin({number}x/9)", "width": 20}).status_code

            with ThreadPoolExecutor(8) as pool:
                assert list(pool.map(fit, range(80))) == [200] * 80
        finally:
            nginx.terminate()
            nginx.wait()
