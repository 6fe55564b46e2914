"""A real server and a real browser, on loopback. The benchmarks and the API tests share these."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import httpx
import psutil
from playwright.sync_api import Browser, sync_playwright

QUIET_CHROMIUM = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu-compositing",
    "--disable-quic",
    "--disable-sync",
    "--enable-unsafe-swiftshader",  # WebGL without a graphics card, for surfaces.
    "--no-first-run",
]


@dataclass(frozen=True)
class Server:
    address: str
    process: psutil.Popen
    api: httpx.Client

    @property
    def port(self) -> int:
        return int(self.address.rpartition(":")[2])

    def megabytes(self) -> float:
        """The resident memory of the largest process."""
        return max(each.memory_info().rss for each in [self.process, *self.process.children()]) / 1e6

    def peak_megabytes(self) -> float:
        """The most that a lone worker has held, on Linux."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6

    def cpu_seconds(self) -> float:
        return sum(sum(each.cpu_times()[:2]) for each in [self.process, *self.process.children()])


@contextmanager
def serving(workers: int = 1, port: int = 0, log: IO[str] | None = None, **settings: object) -> Iterator[Server]:
    command = [sys.executable, "-m", "approxlab", "--port", str(port), "--workers", str(workers)]
    environment = os.environ | {f"APPROXLAB_{name.upper()}": str(value) for name, value in settings.items()}
    with psutil.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True, env=environment) as process:
        try:
            assert process.stdout
            address = process.stdout.readline().split()[-1]
            with httpx.Client(base_url=f"{address}/api/v1/", timeout=120, trust_env=False) as api:
                api.get("health").raise_for_status()
                yield Server(address, process, api)
        finally:
            if process.poll() is None:
                process.terminate()


@contextmanager
def chromium() -> Iterator[Browser]:
    """The one on the PATH, or the one that CHROMIUM names."""
    with sync_playwright() as playwright:
        program = os.environ.get("CHROMIUM") or shutil.which("chromium")
        yield playwright.chromium.launch(executable_path=program, args=QUIET_CHROMIUM)
