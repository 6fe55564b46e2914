"""The `approxlab` command."""

import argparse
import contextlib
import socket

import uvicorn
from uvicorn.supervisors import Multiprocess


def main() -> None:
    parser = argparse.ArgumentParser(prog="approxlab", description="Serve the playground and its JSON API.")
    parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets other machines in (default: loopback)")
    parser.add_argument("--port", type=int, default=8000, help="default: 8000; 0 picks a free one")
    parser.add_argument("--workers", type=int, default=1, help="processes; use one for each core (default: 1)")
    arguments = parser.parse_args()
    if arguments.workers < 1:
        parser.error("--workers must be at least 1")
    ipv6 = ":" in arguments.host
    try:
        listener = socket.create_server(
            (arguments.host, arguments.port), family=socket.AF_INET6 if ipv6 else socket.AF_INET, backlog=2048
        )
    except (OSError, OverflowError) as error:
        parser.exit(1, f"Cannot listen on {arguments.host}:{arguments.port}: {error}. Try another --port.\n")
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    listener.set_inheritable(True)
    config = uvicorn.Config(
        "approxlab.web.app:create_app",
        factory=True,
        workers=arguments.workers,
        log_level="warning",
        timeout_keep_alive=75,
        timeout_graceful_shutdown=30,
        timeout_worker_healthcheck=60,  # A worker on a busy machine takes seconds to import SciPy.
    )
    host = f"[{arguments.host}]" if ipv6 else arguments.host
    print(f"approxlab is at http://{host}:{listener.getsockname()[1]}", flush=True)
    with contextlib.suppress(KeyboardInterrupt):
        if arguments.workers > 1:
            Multiprocess(config, sockets=[listener]).run()
        else:
            uvicorn.Server(config).run([listener])


if __name__ == "__main__":
    main()
