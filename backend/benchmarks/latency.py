"""One worker over HTTP: the time of an uncached fit, the time from slider to plot, and memory over many requests."""

import argparse
from functools import partial
from itertools import chain, product
from typing import Any

from benchmarks.common import TARGETS, median, print_table, timed, unseen
from benchmarks.harness import Server, chromium, serving

CASES = [
    *(("grid", activation) for activation in ("step", "relu", "sigmoid", "tanh")),
    *(("sample", activation) for activation in ("step", "relu")),
    *(("random", activation) for activation in ("relu", "tanh")),
    ("best", "step"),
    ("bumps", "relu"),
    ("barron", "step"),
    ("train", "relu"),
]
USUAL_WIDTHS = (8, 12, 16, 24, 32, 48)
BEST_CASES = [("relu", "normal"), ("tanh", "quick"), ("tanh", "normal")]
MOVE_SLIDER = """async (width) => {
    const [slider, plot] = ["width", "plot"].map((id) => document.getElementById(id));
    const drawn = new Promise((resolve) => plot.once("plotly_react", resolve));
    const start = performance.now();
    slider.value = width;
    slider.dispatchEvent(new Event("input"));
    await drawn;
    await new Promise(requestAnimationFrame);
    return performance.now() - start;
}"""


def fit_time(server: Server, method: str, activation: str) -> list[object]:
    times = []
    for (formula, _), width in product(TARGETS.values(), USUAL_WIDTHS):
        request = {"target": {"formula": unseen(formula)}, "method": method, "activation": activation, "width": width}
        milliseconds, reply = timed(partial(server.api.post, "approximate", json=request))
        times += [milliseconds] * reply.is_success  # Sampling ReLUs refuses sqrt, whose Z₂ is infinite.
    return [method, activation, median(times)]


def best_times(server: Server) -> list[list[object]]:
    """The cases take turns, so that a change in the machine's speed meets them all alike."""
    times: dict[tuple[str, str], list[list[float]]] = {case: [[] for _ in USUAL_WIDTHS] for case in BEST_CASES}
    for (formula, _), (column, width), case in product(TARGETS.values(), enumerate(USUAL_WIDTHS), BEST_CASES):
        request = {"target": unseen(formula), "activation": case[0], "width": width, "options": {"effort": case[1]}}
        milliseconds, reply = timed(partial(server.api.post, "approximate", json=request))
        reply.raise_for_status()
        times[case][column].append(milliseconds)
    return [[", ".join(case), *map(median, rows), median(chain(*rows))] for case, rows in times.items()]


def first_points_time(server: Server, activation: str) -> list[object]:
    """Of the first batch that the page sends for an error curve."""
    best = next(method for method in server.api.get("catalog").json()["methods"] if method["name"] == "best")
    batches = best["widths"]["curve"][0][
        "smooth_curve" if activation in best["quick_activations"]["curve"] else "curve"
    ]
    request, times = {"activation": activation, "widths": batches[0]}, []
    for formula, _ in TARGETS.values():
        send = partial(server.api.post, "error-curve", json=request | {"target": unseen(formula)})
        milliseconds, reply = timed(send)
        reply.raise_for_status()
        times.append(milliseconds)
    return [activation, median(times), max(times)]


def slider_time(server: Server, activation: str) -> list[object]:
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.goto(f"{server.address}/#v=1&preset=runge&activation={activation}")
        page.wait_for_selector("#curve[aria-busy=false]")
        return [activation, *(median(page.evaluate(MOVE_SLIDER, width) for width in range(9, 65)) for _ in range(2))]


def memory_after(server: Server, start: int, end: int) -> list[object]:
    for number in range(start, end):
        request: dict[str, Any] = {"target": f"sin({2 + number / 1_000}x) + x", "width": 7 + number % 58}
        request["method"] = ("best", "grid", "sample", "random")[number % 4]
        server.api.post("approximate", json=request).raise_for_status()
    return [f"{end:,}", server.megabytes()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--soak", type=int, help="instead, send this many distinct requests and watch the memory")
    soak = parser.parse_args().soak
    with serving() as server:
        if soak:
            tenth = soak // 10
            print_table(["Requests", "MB"], (memory_after(server, at, at + tenth) for at in range(0, soak, tenth)))
            return
        print_table(["`best`, median ms", *map(str, USUAL_WIDTHS), "All"], best_times(server))
        print_table(
            ["Error curve's first points", "Median ms", "Slowest ms"],
            (first_points_time(server, each) for each in ("relu", "tanh")),
        )
        print_table(["Method", "Activation", "Median ms"], (fit_time(server, *case) for case in CASES))
        print_table(
            ["Activation", "Slider to plot, ms", "Again, cached"],
            (slider_time(server, each) for each in ("relu", "tanh")),
        )
        print(f"\nPeak memory: {server.peak_megabytes():.0f} MB")


if __name__ == "__main__":
    main()
