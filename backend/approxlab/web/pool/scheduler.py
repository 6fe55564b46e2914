"""Gives the cores to the jobs with the best claims, pauses the rest, and stops what is unwanted or over its limit.

Only the event loop calls it, so it needs no lock.
"""

import asyncio
import math
import time
from collections import Counter
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing, suppress
from typing import Any

from approxlab.refusal import Refusal
from approxlab.web.pool.attempt import Allowance, Attempt
from approxlab.web.pool.fairness import FIRST_TURN, Fairness
from approxlab.web.pool.inside import Fault, LostWhileIdle, ProcessLost
from approxlab.web.pool.job import PATIENCE, Demand, Dropped, Job, QueueFull, Work
from approxlab.web.pool.processes import Processes

# The four times here are in seconds, and are empirical.
# The processor time and the memory of each running job are read this often.
TICK = 0.025
# Abandoned work may go on this long. Most of it finishes by then, so its process and its caches are kept.
GRACE = 0.5
# A job that has used this much processor time may lose its process even to one that is not quick.
VERY_LONG = 3.0
# A stream that is not read for so long is ended. The network's buffers hide a slow reader's progress for many seconds.
LONGEST_UNREAD = 120.0

# A request under which this many processes have died is taken to be the cause.
MOST_LOSSES = 2


class Scheduler:
    """`cores` jobs compute at once, and `capacity` are held in all."""

    def __init__(
        self,
        cores: int,
        capacity: int,
        allowance: Allowance,
        processes: Processes | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.cores, self.capacity, self.allowance, self.clock = cores, capacity, allowance, clock
        self.processes = processes or Processes(cores)
        self._fairness = Fairness()
        self._jobs: list[Job] = []  # In order of arrival.
        self._attempts: dict[Job, Attempt] = {}
        self._tasks: dict[Job, asyncio.Task[None]] = {}
        self._timer: asyncio.TimerHandle | None = None

    async def run(self, work: Work, demand: Demand) -> Any:
        async with aclosing(self.stream(work, demand)) as results:
            return await anext(results)

    async def stream(self, work: Work, demand: Demand) -> AsyncGenerator[Any, None]:
        """The work's results. Besides its own exceptions, this raises `QueueFull`, `Dropped` and `ProcessLost`."""
        job = Job(work, demand, arrival=self.clock(), wanted_at=self.clock(), read_at=self.clock())
        self._admit(job)
        self._review()
        while (item := await job.outbox.get()) is not None:
            if isinstance(item, Exception):
                raise item
            job.read_at = self.clock()
            job.was_read.set()
            yield item

    def close(self) -> None:
        for job in list(self._jobs):
            self._end(job, QueueFull())
        if self._timer:
            self._timer.cancel()
        self.processes.close()

    def tick(self) -> None:
        """Read the meters, give up what is unwanted, and share the cores anew."""
        now = self.clock()
        if self._timer:
            self._timer.cancel()
            self._timer = None
        for job in list(self._jobs):
            self._inspect(job, now)
        if failure := self.processes.failure_to_start():
            for job in list(self._jobs):
                self._end(job, Fault(type(failure).__name__, "No computing process could be started."))
        self._review()

    def _review(self) -> None:
        """This runs whenever a job comes or goes, and at each tick."""
        if self._jobs:
            self._share_cores(self.clock())
            self._timer = self._timer or asyncio.get_running_loop().call_later(TICK, self.tick)
        elif self._timer:
            self._timer.cancel()
            self._timer = None

    def _admit(self, job: Job) -> None:
        """In a full queue the waiting job with the worst claim is turned away, and that need not be the newest.

        A stream that waits for its reader takes no place, because it needs no core and gives up its process on demand.
        """
        held = [each for each in self._jobs if not each.awaits_reader]
        if job.priority == "prefetch" and sum(each not in self._attempts for each in held) > self.cores:
            raise Dropped
        self._jobs.append(job)
        held.append(job)
        bulk = [each for each in held if each.is_bulk]
        if job.is_bulk and len(bulk) > max(1, self.capacity // 2):
            rivals = bulk
        elif len(held) > self.capacity:
            rivals = held
        else:
            return
        ranked = self._fairness.ranked(rivals, self._attempts, job.arrival)
        worst = next(each for each in reversed(ranked) if each not in self._attempts and not each.sent)
        self._end(worst, Dropped() if worst.priority in PATIENCE else QueueFull())

    def _inspect(self, job: Job, now: float) -> None:
        if job.demand.askers:
            job.wanted_at = now
        if not job.awaits_reader:
            job.read_at = now
        if now - job.read_at > LONGEST_UNREAD:
            message = f"The stream was ended, because it was not read for {LONGEST_UNREAD:g} s. Ask for it again."
            self._end(job, Refusal(message, kind="not_read"))
        elif (attempt := self._attempts.get(job)) is None:
            if not job.demand.askers or self._is_declined(job, now):
                self._end(job, Dropped())
        elif now - job.wanted_at > GRACE:
            self._end(job, Dropped())
        elif not attempt.process.paused:
            try:
                self._fairness.charge(job, attempt.meter(), now)
                attempt.check(self.allowance)
            except ProcessLost:
                self._lose(job)
            except Refusal as refusal:
                self._end(job, refusal)

    def _is_declined(self, job: Job, now: float) -> bool:
        """Any job but a prefetch does wait for its own client's work, which is no sign of a busy server."""
        if now - job.arrival <= PATIENCE.get(job.priority, math.inf):
            return False
        client = job.demand.lead.client
        return job.priority == "prefetch" or all(each.demand.lead.client != client for each in self._attempts)

    def _share_cores(self, now: float) -> None:
        ranked = self._fairness.ranked(self._jobs, self._attempts, now)
        running: set[Job] = set()
        unserved = 0  # Jobs whose process is still starting. Until it has, the next in line use their cores.
        for index, job in enumerate(ranked):
            if len(running) == self.cores:
                break
            if job.awaits_reader or not (job.demand.askers or job in self._attempts):
                continue
            if job in self._attempts:
                running.add(job)
            elif forerunner := self._forerunner(job):
                running.add(forerunner)
            elif len(running) + unserved < self.cores and self._make_room(job, ranked[index:], running, unserved, now):
                if self._begin(job):
                    running.add(job)
                else:
                    unserved += 1
        for job, attempt in self._attempts.items():
            attempt.process.set_paused(job not in running)
        self.processes.keep_spare(unserved + 1)

    def _forerunner(self, job: Job) -> Job | None:
        """The same client's short job on the same target. Waiting for it is cheaper than resolving the target again."""
        for other in self._attempts:
            same = other.work.target == job.work.target and other.demand.lead.client == job.demand.lead.client
            if same and job.work.target is not None and other.used < FIRST_TURN and not other.work.is_stream:
                return other
        return None

    def _make_room(self, job: Job, behind: list[Job], running: set[Job], promised: int, now: float) -> bool:
        """Whether the job may have a process. One for each core is kept for quick jobs.

        If need be, a job with a worse claim loses its process and begins again later. Unless `job` is quick, the loser
        must be over twice as long, or its client must hold more processes, so that no two take one from each other.
        """
        quick = self._fairness.is_quick(job, now)
        if len(self._attempts) + promised < self.processes.most - (0 if quick else self.cores):
            return True
        least_used = 0.0 if quick else max(VERY_LONG, 2 * self._fairness.length(job, now))
        held = Counter(each.demand.lead.client for each in self._attempts)
        weaker = [
            each
            for each in behind
            if each in self._attempts
            and each not in running
            and (each.used >= least_used or held[each.demand.lead.client] > held[job.demand.lead.client] + 1)
        ]
        unread = [each for each in self._attempts if each.awaits_reader]
        if job.priority == "prefetch" or not (losers := weaker + unread):
            return False
        self._interrupt(losers[-1])
        return True

    def _begin(self, job: Job) -> bool:
        if (process := self.processes.lend(job.work.target)) is None:
            return False
        try:
            self._attempts[job] = attempt = Attempt(job, process)
        except ProcessLost:
            self.processes.discard(process)
            return False
        self._tasks[job] = asyncio.ensure_future(self._see_through(job, attempt))
        return True

    async def _see_through(self, job: Job, attempt: Attempt) -> None:
        try:
            await attempt.compute()
        except LostWhileIdle:
            self._interrupt(job)
        except ProcessLost:
            self._lose(job)
        except MemoryError:
            self._end(job, self.allowance.out_of_memory())
        except Exception as error:
            self._finish(job, error)
        else:
            self._finish(job, None)
        self._review()

    def _finish(self, job: Job, outcome: Exception | None) -> None:
        """The work has come to its own end, so its process can take another job."""
        attempt = self._attempts.pop(job)
        del self._tasks[job]
        with suppress(ProcessLost):
            self._fairness.charge(job, attempt.meter(), self.clock(), finished=True)
        self.processes.take_back(attempt.process, attempt.held_bytes)
        self._end(job, outcome)

    def _lose(self, job: Job) -> None:
        job.losses += 1
        if job.losses < MOST_LOSSES:
            self._interrupt(job)
        else:
            self._end(job, ProcessLost())

    def _interrupt(self, job: Job) -> None:
        """Stop the job's process, if it has one. The job waits for another."""
        if attempt := self._attempts.pop(job, None):
            self._tasks.pop(job).cancel()
            self.processes.discard(attempt.process)

    def _end(self, job: Job, outcome: Exception | None) -> None:
        self._interrupt(job)
        self._jobs.remove(job)
        job.outbox.put_nowait(outcome)
