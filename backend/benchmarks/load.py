"""A class against one server with two workers. Each student's page sends all that a real one does."""

import argparse
import csv
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.common import print_table, timed
from benchmarks.harness import Server, serving

AWAITED = ("Fit", "Formula")  # Until these come, the student has nothing new to look at.
OTHERS = ("Finer fit", "First curve points", "Later curve points", "Prefetch")
HEAD = ["Requests", "Sent", "Given up", "Declined", "503s", "Other failures", "Median ms", "p95 ms", "p99 ms"]


class Sent(NamedTuple):
    name: str
    outcome: str
    milliseconds: float


def run_class(server: Server, students: int, arguments: argparse.Namespace) -> list[Sent]:
    users = str(students + arguments.hogs)
    command = [sys.executable, "-m", "locust", "-f", str(Path(__file__).with_name("students.py")), "--headless"]
    command += ["-u", users, "-r", users, "-t", str(arguments.seconds), "-H", server.address]
    command += ["--only-summary", "--stop-timeout", "30", "--loglevel", "ERROR"]
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "requests.csv")
        settings = {
            "SMOOTH_SHARE": arguments.smooth,
            "DRAGGING_SHARE": arguments.drag,
            "HOGS": arguments.hogs,
            "SECONDS_OF_CLASS": arguments.seconds,
            "REQUEST_LOG": log,
        }
        environment = os.environ | {name: str(value) for name, value in settings.items()}
        health = []
        with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as locust:
            while locust.poll() is None:
                milliseconds, reply = timed(lambda: server.api.get("health"))
                health.append(Sent("/health", str(reply.status_code), milliseconds))
                time.sleep(0.25)
        if locust.returncode:
            raise subprocess.CalledProcessError(locust.returncode, command)
        rows = csv.reader(log.read_text().splitlines())
        return [Sent(name, outcome, float(milliseconds)) for name, outcome, milliseconds in rows] + health


def summary(sent: list[Sent]) -> Iterator[list[object]]:
    """A request that its page gave up counts with the time that it had waited by then."""
    kinds = (*AWAITED, *OTHERS)
    alone = {name: (name,) for name in (*kinds, "First points with retries", "/health")}
    names = {"Fits and formulas": AWAITED, **alone, "Everything": kinds}
    groups = {title: [each for each in sent if each.name in names[title]] for title in names}
    groups["Everything that was not declined"] = [each for each in groups["Everything"] if each.outcome != "204"]
    for title, group in groups.items():
        if group:
            outcomes = Counter(each.outcome for each in group)
            counts = [outcomes[outcome] for outcome in ("abandoned", "204", "503")]
            times = np.percentile([each.milliseconds for each in group], [50, 95, 99]).tolist()
            yield [title, len(group), *counts, len(group) - sum(counts) - outcomes["200"], *times]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("students", type=int, nargs="*", default=[150], help="several numbers are run in turn")
    parser.add_argument("--smooth", type=float, default=0, help="the share of own formulas that are fitted with tanh")
    parser.add_argument("--drag", type=float, default=0, help="the share of lesson requests at another width")
    parser.add_argument("--hogs", type=int, default=0, help="further students, who send the worst requests")
    parser.add_argument("--seconds", type=int, default=60)
    arguments = parser.parse_args()
    with serving(workers=2) as server:
        server.api.post("formula", json={"formula": "x"})  # The computing processes have started once this is read.
        for students in arguments.students:
            print(f"\n{students:,} students")
            print_table(HEAD, summary(run_class(server, students, arguments)))


if __name__ == "__main__":
    main()
