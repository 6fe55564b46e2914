"""Fits by any checkout of approxlab, each in a process of its own, so that two versions are timed alike."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from approxlab.model.activations import NAMED
from approxlab.model.network import Network

THIS_CHECKOUT = Path(__file__).parents[2]
# It uses only the documented Python API, which every release has. A first fit pays for the imports.
WORKER = """
import pickle, sys, time, approxlab
approxlab.approximate("x*y", width=2, options={"effort": "quick"})
while sys.stdin.buffer.peek():
    request = pickle.load(sys.stdin.buffer)
    start = time.process_time()
    hidden, output = approxlab.approximate(**request).network.layers
    weights = hidden.weights, hidden.biases, output.weights[0], output.biases[0]
    pickle.dump((weights, time.process_time() - start), sys.stdout.buffer)
    sys.stdout.flush()
"""


@dataclass(frozen=True)
class Run:
    network: Network
    seconds: float  # Of the processor, for the whole reply.


Approximate = Callable[[dict[str, Any]], Run]


def shallow_network(activation: str, *weights: object) -> Network:
    """From w, b, a and c, each an array or a list."""
    w, b, a, c = (np.array(each, dtype=float) for each in weights)
    return Network.shallow(NAMED[activation], w, b, a, float(c))


@contextmanager
def checkouts(other: Path | None) -> Iterator[tuple[Approximate, Approximate | None]]:
    """This checkout's `approximate` and the other's. Each takes the keywords of a request with a named activation."""
    with ExitStack() as stack:
        this = stack.enter_context(_opened(THIS_CHECKOUT))
        yield this, stack.enter_context(_opened(other.resolve())) if other else None


@contextmanager
def _opened(checkout: Path) -> Iterator[Approximate]:
    environment = {**os.environ, "PYTHONPATH": str(checkout / "backend"), "OPENBLAS_NUM_THREADS": "1"}
    command, pipe = [sys.executable, "-c", WORKER], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, env=environment, cwd=checkout) as worker:

        def approximate(request: dict[str, Any]) -> Run:
            assert worker.stdin
            assert worker.stdout
            pickle.dump(request, worker.stdin)
            worker.stdin.flush()
            weights, seconds = pickle.load(worker.stdout)
            return Run(shallow_network(request["activation"], *weights), seconds)

        yield approximate
