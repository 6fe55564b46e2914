"""The processor time that a long training run takes before its first line passes nginx, and after its client left."""

import time

import httpx

from benchmarks.common import print_table
from benchmarks.harness import Server, serving
from benchmarks.proxy import behind_nginx

STEPS = {"steps": 100_000}


def before_the_first_line(server: Server) -> float:
    """One node makes short lines, which a proxy that buffers would hold back longest."""
    with behind_nginx([server, server]) as address, httpx.Client(timeout=120, trust_env=False) as client:
        before, request = server.cpu_seconds(), {"target": "x", "width": 1, "options": STEPS}
        with client.stream("POST", f"{address}/api/v1/train", json=request) as reply:
            next(reply.raise_for_status().iter_lines())
            return server.cpu_seconds() - before


def after_the_client_leaves(server: Server) -> float:
    with server.api.stream("POST", "train", json={"target": "sin(9x)", "width": 64, "options": STEPS}) as reply:
        next(reply.raise_for_status().iter_lines())
    before = server.cpu_seconds()
    time.sleep(3)
    return server.cpu_seconds() - before


def main() -> None:
    with serving() as server:
        server.api.post("formula", json={"formula": "x"})  # The computing process has started once this is read.
        rows = [
            ["After the client leaves", after_the_client_leaves(server), 1],
            ["Before the first line, behind nginx", before_the_first_line(server), 1],
        ]
    print_table(["Training", "Processor seconds", "Should be under"], rows)


if __name__ == "__main__":
    main()
