"""Reading and fitting long tables over HTTP, Adam beside PyTorch, and segmented regression beside pwlf."""

import argparse
import io
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import openpyxl
import pwlf
import torch
from threadpoolctl import threadpool_limits

import approxlab
from approxlab.tables import read_table
from benchmarks.common import median, print_table, timed
from benchmarks.harness import Server, serving
from benchmarks.peers import adam


def long_table(server: Server, count: int) -> list[object]:
    """Each figure is the median of three, on fresh noise."""
    rows = []
    for seed in range(3):
        x = np.linspace(0, 100, count)
        y = np.sin(x / 4) + x / 50 + np.random.default_rng(seed).normal(0, 0.1, count)
        pairs, book, saved = np.column_stack([x, y]).round(6).tolist(), openpyxl.Workbook(write_only=True), io.BytesIO()
        sheet = book.create_sheet()
        for pair in pairs:
            sheet.append(pair)
        book.save(saved)
        calls = [
            partial(server.api.post, "table", content=content)
            for content in ("t,v\n" + "".join(f"{a},{b}\n" for a, b in pairs), saved.getvalue())
        ]
        request = {"target": {"points": {"x": x.tolist(), "y": y.tolist()}}, "width": 64}
        calls += [
            partial(server.api.post, "approximate", json=request | {"activation": activation, "norm": norm})
            for activation, norm in (("relu", "l2"), ("relu", "sup"), ("tanh", "l2"))
        ]
        results = [timed(call) for call in calls]
        rows.append([milliseconds for milliseconds, reply in results if reply.raise_for_status()])
    return [f"{count:,}", *map(median, np.transpose(rows)), server.peak_megabytes()]


def training(activation: str) -> list[object]:
    ours = partial(approxlab.approximate, "sin(2πx)", method="train", activation=activation, width=64)
    return [
        activation,
        *(median(timed(each)[0] for _ in range(5)) for each in (ours, partial(adam, "sine", activation, 64))),
    ]


def regression(path: Path) -> Iterator[list[object]]:
    table = read_table(path.read_bytes())
    points = np.array([table.columns[table.x].values, table.columns[table.y].values], dtype=float)
    x, y = points[:, np.isfinite(points).all(axis=0)]
    target = {"points": {"x": x.tolist(), "y": y.tolist()}}
    for width in range(3, 7):
        own_time, fit = timed(partial(approxlab.approximate, target=target, norm="l2", width=width))
        model = pwlf.PiecewiseLinFit(x, y, seed=0)
        their_time, theirs = timed(partial(model.fit, width))[0], float(model.ssr)
        model.fitfast(width, pop=100)
        own = float(np.sum((fit.network(x) - y) ** 2))
        yield [width, f"{own:.5g}", own_time, f"{theirs:.5g}", their_time, f"{model.ssr:.5g}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path, nargs="?", help="a table to fit beside pwlf")
    table = parser.parse_args().table
    with serving() as server:
        head = ["Rows", "Read text", "Read xlsx", "ReLU, l2", "ReLU, sup", "Tanh, l2", "Peak MB"]
        print_table(head, (long_table(server, count) for count in (10_000, 100_000)))
    torch.set_num_threads(1)
    with threadpool_limits(1):
        print_table(["Activation", "approxlab ms", "PyTorch ms"], map(training, ("relu", "tanh")))
        if table:
            print_table(["Width", "Squared error", "ms", "pwlf", "pwlf ms", "100 starts"], regression(table))


if __name__ == "__main__":
    main()
