"""Every lesson step with nothing cached; and the memory and time of the largest requests that the limits allow."""

import functools
import gc
from typing import Any

import approxlab
from approxlab.lessons import Lesson, lessons
from approxlab.limits import LIMITS
from benchmarks.common import median, print_table, timed
from benchmarks.harness import serving

REPEATS = 5
WAVE = {"preset": "wave", "dimension": LIMITS.dimension}
LARGEST: dict[str, dict[str, Any]] = {
    "grid, 10,000 tanh": {"target": "sin(2πx)", "method": "grid", "activation": "tanh", "width": 10_000},
    "sample, 10,000": {"target": "sin(2πx)", "method": "sample", "width": 10_000},
    "random, 1,024 in 100 variables": {"target": WAVE, "method": "random", "width": 1_024},
    "best, 4,096 ReLUs": {"target": "sin(16πx²)", "width": 4_096},
    "best, 512 tanh": {"target": {"preset": "weierstrass"}, "activation": "tanh", "width": 512},
    "best, 512 in 100 variables": {"target": {"preset": "cone", "dimension": 100}, "width": 512},
    "bumps, 10,000 in 2 variables": {"target": "xy", "method": "bumps", "width": 10_000},
    "two-stage, Runge with ReLUs": {"target": {"preset": "runge"}, "method": "two-stage"},
    "barron, 8,192 in 100 variables": {"target": WAVE, "method": "barron", "width": 8_192},
    "deep, 14 layers": {"target": {"preset": "sawtooth"}, "method": "deep", "options": {"depth": 14}},
    "train, 512 nodes": {"target": "sin(2πx)", "method": "train", "width": 512, "options": {"steps": 14_000}},
}


@functools.cache
def _caches() -> list[Any]:
    kind = type(_caches)
    return [each for each in gc.get_objects() if type(each) is kind and each.__module__.startswith("approxlab")]


def uncached(request: dict[str, Any]) -> float:
    for each in _caches():
        if each.cache_info().maxsize:  # The unbounded ones hold constants, such as the list of BLAS libraries.
            each.cache_clear()
    return timed(lambda: approxlab.approximate(request).model_dump_json())[0]


def lesson_row(lesson: Lesson) -> list[object]:
    times = [median(uncached(step.request) for _ in range(REPEATS)) for step in lesson.steps]
    return [lesson.name, ", ".join(f"{each:.0f}" for each in times)]


def largest_row(name: str) -> list[object]:
    with serving() as server:
        milliseconds, reply = timed(lambda: server.api.post("approximate", json=LARGEST[name]))
        return [name, reply.raise_for_status().json()["network"]["width"], milliseconds / 1e3, server.peak_megabytes()]


def main() -> None:
    print_table(["Lesson", "Median ms of each step"], map(lesson_row, lessons().lessons))
    print_table(["Request", "Nodes", "Seconds", "Peak MB"], map(largest_row, LARGEST))


if __name__ == "__main__":
    main()
