"""A class of 150, then of 1,500, then of 150 again, against one server with two workers."""

import argparse
import csv
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.common import print_table, timed
from benchmarks.harness import Server, serving

SECONDS = 60


def run_class(server: Server, students: int, smooth_share: float, dragging_share: float) -> list[object]:
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "locust", "-f", str(Path(__file__).with_name("students.py")), "--headless"]
        command += ["-u", str(students), "-r", str(students), "-t", str(SECONDS), "-H", server.address]
        command += ["--csv", f"{folder}/class", "--only-summary", "--stop-timeout", "30"]
        environment = os.environ | {"SMOOTH_SHARE": str(smooth_share), "DRAGGING_SHARE": str(dragging_share)}
        health = []
        with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as locust:
            while locust.poll() is None:
                health.append(timed(lambda: server.api.get("health"))[0])
                time.sleep(0.25)
        total = list(csv.DictReader(Path(folder, "class_stats.csv").read_text().splitlines()))[-1]
        failures = list(csv.DictReader(Path(folder, "class_failures.csv").read_text().splitlines()))
    full = sum(int(row["Occurrences"]) for row in failures if "503" in row["Error"])
    counts = [int(total["Request Count"]), full, int(total["Failure Count"]) - full]
    return [students, *counts, total["50%"], total["95%"], total["99%"], float(np.percentile(health, 95))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("students", type=int, nargs="*", default=[150, 1_500, 150])
    parser.add_argument("--smooth", type=float, default=0, help="the share of own formulas that are fitted with tanh")
    parser.add_argument("--drag", type=float, default=0, help="the share of lesson requests at another width")
    arguments = parser.parse_args()
    with serving(workers=2) as server:
        time.sleep(5)  # One worker has answered; let the other finish starting too.
        print_table(
            ["Students", "Requests", "503s", "Other failures", "Median ms", "p95 ms", "p99 ms", "/health p95 ms"],
            (run_class(server, students, arguments.smooth, arguments.drag) for students in arguments.students),
        )


if __name__ == "__main__":
    main()
