"""One computing process, as the front process sees it.

Each is a Pebble pool of one. A shared pool could not send a request to the process that knows its target, and a process
that is killed while it replies blocks its whole pool. The pools of `concurrent.futures` and loky do not even report it.
"""

import asyncio
import multiprocessing
import os
import sys
import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from multiprocessing import forkserver
from typing import Any

import psutil
from cachetools import LRUCache
from pebble import ProcessExpired, ProcessPool

from approxlab.web.pool import inside
from approxlab.web.pool.inside import LostWhileIdle, ProcessLost

# A fork from a server that has imported everything takes milliseconds. Only on Linux is that safe.
CONTEXT: Any = multiprocessing.get_context("forkserver" if sys.platform == "linux" else "spawn")
multiprocessing.set_forkserver_preload(["approxlab.__main__", "approxlab.web.app", "approxlab.web.preload"])
# A process is presumed to have this many recent targets at hand, as `targets/build.py` caches as many formulas.
REMEMBERED_TARGETS = 32


def begin_preloading() -> None:
    """Start the server from which processes are forked, without waiting for it."""
    if sys.platform == "linux":
        forkserver.ensure_running()


class ComputingProcess:
    """It starts in the background, and can be used once it is `ready`."""

    def __init__(self) -> None:
        self.targets = LRUCache[Hashable, bool](REMEMBERED_TARGETS)
        self.paused = False
        listening, self._orders = CONTEXT.Pipe(duplex=False)
        self._pool = ProcessPool(1, initializer=inside.prepare, initargs=[listening], context=CONTEXT)
        starter = ThreadPoolExecutor(1)
        self._started: Future[psutil.Process] = starter.submit(
            lambda: psutil.Process(self._pool.schedule(os.getpid).result())
        )
        starter.shutdown(wait=False)

    @property
    def ready(self) -> bool:
        return self._started.done() and not self._started.exception()

    @property
    def failure_to_start(self) -> BaseException | None:
        return self._started.exception() if self._started.done() else None

    def usage(self) -> tuple[float, int]:
        """The processor seconds that it has used, and the bytes that it holds. Raises `ProcessLost`."""
        process = self._started.result()
        try:
            times = process.cpu_times()
            return times.user + times.system, process.memory_info().rss
        except psutil.Error:
            raise ProcessLost from None

    async def call(self, work: Callable[[], Any]) -> Any:
        """The result of `work`, which must be picklable. Raises `ProcessLost` if the process dies first."""
        try:
            return await asyncio.wrap_future(self._pool.schedule(inside.attempt, [self._started.result().pid, work]))
        except ProcessExpired:
            raise ProcessLost from None
        except RuntimeError:  # The pool is broken.
            raise LostWhileIdle from None

    def set_paused(self, paused: bool) -> None:
        if paused != self.paused:
            self.paused = paused
            self._orders.send(paused)

    def stop(self) -> threading.Thread:
        """End it at once, whatever it is doing. The thread tidies up."""

        def tidy() -> None:
            self._started.exception()  # A pool that is still starting cannot be stopped.
            self._pool.stop()  # type: ignore[no-untyped-call]
            self._orders.close()
            self._pool.join()

        if self.ready:
            self._pool.stop()  # type: ignore[no-untyped-call]
            with suppress(psutil.Error):
                self._started.result().kill()
        thread = threading.Thread(target=tidy, daemon=True)
        thread.start()
        return thread
