"""The `approxlab` command."""

import argparse

import uvicorn


def main() -> None:
    parser = argparse.ArgumentParser(prog="approxlab", description="Serve the playground and its JSON API.")
    parser.add_argument(
        "--host", default="127.0.0.1", help="0.0.0.0 lets other machines in (default: loopback)"
    )
    parser.add_argument("--port", type=int, default=8000, help="default: 8000")
    parser.add_argument(
        "--workers", type=int, default=1, help="processes; use one for each core (default: 1)"
    )
    arguments = parser.parse_args()
    print(f"approxlab is at http://{arguments.host}:{arguments.port}", flush=True)
    uvicorn.run(
        "approxlab.web.app:create_app",
        factory=True,
        host=arguments.host,
        port=arguments.port,
        workers=arguments.workers,
        log_level="warning",
    )


if __name__ == "__main__":
    main()
