"""What runs inside a computing process."""

import _thread
import gc
import os
import signal
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

from approxlab.refusal import Refusal
from approxlab.runtime.threads import one_thread

# Garbage is collected after this many allocations, an empirical number. A long table is a million small lists, and
# collecting as often as Python does by default would double the time to read it.
COLLECTION_THRESHOLD = 20_000

_stream: Iterator[Any] = iter(())


class Fault(Exception):
    """An unexpected exception's type and traceback. Its message is left behind, because it can quote the input."""

    @staticmethod
    def of(error: Exception) -> "Fault":
        if isinstance(error, Fault):
            return error
        return Fault(type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))


class ProcessLost(Exception):
    """The process that was to do the work has died."""


class LostWhileIdle(ProcessLost):
    """It died before the work began, so the work is not to blame."""


def prepare(orders: Connection) -> None:
    """Pause and resume as `orders` say, and exit when the front process closes them or dies.

    A process that the system had suspended could not notice that death, and would stay for ever. So a thread listens,
    and pauses the main one by a signal whose handler waits for a lock. This works on Windows too.
    """
    gate = threading.RLock()

    def wait_at_the_gate(*_: object) -> None:
        with gate:
            pass

    def obey() -> None:
        with suppress(EOFError, OSError):
            while True:
                if orders.recv():
                    gate.acquire()
                    _thread.interrupt_main()
                else:
                    gate.release()
        os._exit(0)

    signal.signal(signal.SIGINT, wait_at_the_gate)
    threading.Thread(target=obey, daemon=True).start()
    one_thread()
    gc.freeze()  # What exists by now lives as long as the process, so collections need not visit it.
    gc.set_threshold(COLLECTION_THRESHOLD)


def attempt(pid: int, work: Callable[[], Any]) -> Any:
    """The result of `work`. Only exceptions that are safe to send to the front process get out."""
    if os.getpid() != pid:
        raise LostWhileIdle  # Pebble has replaced the process whose time and memory are being watched.
    try:
        return work()
    except Refusal as refusal:
        raise refusal.within() from None
    except MemoryError:
        raise MemoryError from None
    except Exception as error:
        raise Fault.of(error) from None


def open_stream(work: Callable[[], Iterator[Any]]) -> None:
    global _stream
    _stream = work()


def advance_stream() -> Any:
    """The stream's next item, or None at its end."""
    return next(_stream, None)
