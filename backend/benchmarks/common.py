"""The eight targets, timing with nothing cached, and Markdown tables."""

import time
import timeit
from collections.abc import Callable, Iterable, Sequence
from itertools import count
from typing import TypeVar

import numpy as np

from approxlab.arrays import Array

Result = TypeVar("Result")

TARGETS: dict[str, tuple[str, Callable[[Array], Array]]] = {
    "sine": ("sin(2πx)", lambda x: np.sin(2 * np.pi * x)),
    "chirp": ("sin(16πx²)", lambda x: np.sin(16 * np.pi * x**2)),
    "parabola": ("x²", lambda x: x**2),
    "runge": ("1/(1+25(2x−1)²)", lambda x: 1 / (1 + 25 * (2 * x - 1) ** 2)),
    "bump": ("exp(−((x−0.5)/0.02)²)", lambda x: np.exp(-(((x - 0.5) / 0.02) ** 2))),
    "front": ("tanh(100(x−0.6))", lambda x: np.tanh(100 * (x - 0.6))),
    "sqrt": ("sqrt(x)", np.sqrt),
    "kink": ("abs(x−0.3)", lambda x: np.abs(x - 0.3)),
}
_spellings = count()


def unseen(formula: str) -> str:
    """The same function as a new text. Every cache is keyed by the text, or by what was made from it."""
    return f"{formula} # {next(_spellings)}"


def timed(work: Callable[[], Result]) -> tuple[float, Result]:
    """Milliseconds, and the result."""
    start = time.perf_counter()
    result = work()
    return 1e3 * (time.perf_counter() - start), result


def print_pace() -> None:
    """Shared machines change speed from minute to minute, so each table says how fast this one was."""
    loop = min(timeit.repeat("sum(i * i for i in range(1000))", number=500, repeat=5)) / 500
    print(f"\nA plain Python loop takes {1e6 * loop:.0f} µs here.", flush=True)


def median(values: Iterable[float]) -> float:
    return float(np.median(list(values)))


def print_table(head: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Each row is printed as soon as it is measured."""
    print_pace()
    print("\n| " + " | ".join(head) + " |\n" + "|---" * len(head) + "|")
    for row in rows:
        print("| " + " | ".join(map(_cell, row)) + " |", flush=True)


def _cell(value: object) -> str:
    if not isinstance(value, float):
        return str(value)
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}" if value >= 0.01 else f"{value:.1e}".replace("e-0", "e-")
