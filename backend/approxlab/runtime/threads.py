"""The settings of the process that a computation depends on. They are the caller's again once it is over."""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cache

import numpy as np
from scipy import special
from threadpoolctl import ThreadpoolController

_turn = threading.RLock()


@cache
def _controller() -> ThreadpoolController:
    return ThreadpoolController()


def one_thread() -> AbstractContextManager[object]:
    """One BLAS thread: the matrices are small, and a sum split over threads would round differently on each machine.

    It takes effect at once, and for the whole process. In a `with` statement, it ends with the block.
    """
    limit: AbstractContextManager[object] = _controller().limit(limits=1, user_api="blas")
    return limit


@contextmanager
def isolated() -> Iterator[None]:
    """For a call from someone else's program, as a decorator or in a `with` statement.

    Calls from several threads take turns, because BLAS's threads, Arb's precision and the solvers' saved work each
    belong to the whole process.
    """
    with _turn, one_thread(), usual_float_errors():
        yield


@contextmanager
def usual_float_errors() -> Iterator[None]:
    """NumPy's and SciPy's defaults, whatever the caller has set. An underflow to 0, above all, is no fault here."""
    with np.errstate(all="warn", under="ignore"), special.errstate(all="ignore"):  # type: ignore[arg-type]
        yield
