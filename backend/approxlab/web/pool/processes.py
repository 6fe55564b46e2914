"""The set of computing processes: lending one, taking it back, and keeping one spare."""

from collections.abc import Callable, Hashable
from threading import Thread

from approxlab.web.pool.inside import ProcessLost
from approxlab.web.pool.process import ComputingProcess

# This many jobs, and one more for each core, may be paused half done. The limit is empirical, and bounds the memory.
PAUSED_PLACES = 4
# A process that holds this much memory between jobs is replaced. The limit is empirical.
BLOATED_BYTES = 500_000_000
# The server waits at most this long for a stopped process to be cleared away.
TIDYING_SECONDS = 5


class Processes:
    def __init__(self, cores: int, new_process: Callable[[], ComputingProcess] = ComputingProcess) -> None:
        self.least, self.most = cores, 2 * cores + PAUSED_PLACES
        self._new_process = new_process
        self._idle: list[ComputingProcess] = []  # The most recently used is last. Some may still be starting.
        self._lent: set[ComputingProcess] = set()
        self._tidying: list[Thread] = []

    def keep_spare(self, spare: int) -> None:
        """Start processes until that many are idle, as far as the most allows."""
        wanted = min(max(self.least, len(self._lent) + spare), self.most)
        while len(self._idle) + len(self._lent) < wanted:
            self._idle.insert(0, self._new_process())

    def failure_to_start(self) -> BaseException | None:
        """Discard the processes that could not start. If that leaves none, say why."""
        failure = None
        for process in [each for each in self._idle if each.failure_to_start]:
            failure = process.failure_to_start
            self.discard(process)
        return None if self._idle or self._lent else failure

    def lend(self, target: Hashable) -> ComputingProcess | None:
        """An idle process that has met the target, or else the one used last. None if none is ready."""
        ready = [process for process in reversed(self._idle) if process.ready]
        for process in sorted(ready, key=lambda each: target not in each.targets):
            try:
                process.usage()
            except ProcessLost:
                self.discard(process)
                continue
            self._idle.remove(process)
            self._lent.add(process)
            if target is not None:
                process.targets[target] = True
            return process
        return None

    def take_back(self, process: ComputingProcess, held_bytes: int) -> None:
        if held_bytes > BLOATED_BYTES:
            self.discard(process)
        else:
            process.set_paused(False)
            self._lent.remove(process)
            self._idle.append(process)

    def discard(self, process: ComputingProcess) -> None:
        self._lent.discard(process)
        self._idle = [each for each in self._idle if each is not process]
        self._tidying = [*filter(Thread.is_alive, self._tidying), process.stop()]

    def close(self) -> None:
        for process in [*self._idle, *self._lent]:
            self.discard(process)
        for thread in self._tidying:
            thread.join(TIDYING_SECONDS)
