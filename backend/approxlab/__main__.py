"""The `approxlab` command."""

import argparse
import signal
import socket
from dataclasses import replace

import uvicorn

from approxlab.web.pool.process import begin_preloading
from approxlab.web.settings import Settings


def main() -> None:
    parser = argparse.ArgumentParser(prog="approxlab", description="Serve the playground and its JSON API.")
    parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets other machines in (default: loopback)")
    parser.add_argument("--port", type=int, default=8000, help="default: 8000; 0 picks a free one")
    parser.add_argument("--workers", type=int, help="computing processes; use one for each core (default: 1)")
    arguments = parser.parse_args()
    if arguments.workers is not None and arguments.workers < 1:
        parser.error("--workers must be at least 1")
    try:
        settings = Settings.from_environment()
    except ValueError as error:
        parser.exit(1, f"A setting in the environment is wrong. {error}\n")
    ipv6 = ":" in arguments.host
    try:
        listener = socket.create_server(
            (arguments.host, arguments.port), family=socket.AF_INET6 if ipv6 else socket.AF_INET, backlog=2048
        )
    except (OSError, OverflowError) as error:
        parser.exit(1, f"Cannot listen on {arguments.host}:{arguments.port}: {error}. Try another --port.\n")
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    host = f"[{arguments.host}]" if ipv6 else arguments.host
    print(f"approxlab is at http://{host}:{listener.getsockname()[1]}", flush=True)
    _serve(listener, replace(settings, workers=arguments.workers or settings.workers))


def _serve(listener: socket.socket, settings: Settings) -> None:
    begin_preloading()
    from approxlab.web.app import create_app  # Slow, so it is imported while the computing processes load.

    config = uvicorn.Config(
        create_app(settings), log_level="warning", timeout_keep_alive=75, timeout_graceful_shutdown=30
    )
    server = uvicorn.Server(config)
    # All of these end the server in good order. Windows has no SIGHUP, and under nohup it stays ignored.
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if (number := getattr(signal, name, None)) and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, server.handle_exit)
    server.run([listener])


if __name__ == "__main__":
    main()
