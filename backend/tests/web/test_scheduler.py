"""The scheduler's rules, with processes that are only pretended and a clock that moves only when told."""

import asyncio
from threading import Thread

import pytest

from approxlab.refusal import Refusal
from approxlab.web.pool.attempt import Allowance
from approxlab.web.pool.inside import Fault, LostWhileIdle, ProcessLost
from approxlab.web.pool.job import Asker, Demand, Dropped, QueueFull, Work
from approxlab.web.pool.processes import Processes
from approxlab.web.pool.scheduler import Scheduler

STEP = 0.025


class Pretended:
    """Its work is a pair: the seconds that it takes, and the bytes that it needs."""

    failure_to_start = None
    ready = True

    def __init__(self):
        self.targets, self.paused, self.stopped = {}, False, False
        self.seconds, self.bytes, self.left, self.result = 0.0, 10**8, 0.0, None

    def usage(self):
        return self.seconds, self.bytes

    def set_paused(self, paused):
        self.paused = paused

    async def call(self, work):
        self.left, self.result = work[0], asyncio.Future()
        self.bytes += work[1]
        return await self.result

    @property
    def computes(self):
        return self.result is not None and not self.result.done() and not self.paused

    def advance(self):
        self.seconds, self.left = self.seconds + STEP, self.left - STEP
        if self.left < 1e-9:
            self.result.set_result(self)

    def stop(self):
        self.stopped = True
        return Thread()


class Hall:
    def __init__(self, cores=1, capacity=64):
        self.now, self.all = 0.0, []
        processes = Processes(cores, lambda: self.all.append(Pretended()) or self.all[-1])
        self.scheduler = Scheduler(cores, capacity, Allowance(20, 100), processes, lambda: self.now)

    def ask(self, seconds, client, priority="foreground", address="", is_new=False, needs=0, **work):
        """A task whose result is the process that did the work, and how long the client waited."""

        async def wait():
            start, demand = self.now, Demand()
            with demand.joined_by(Asker(client, address, priority, is_new)):
                return await self.scheduler.run(Work((seconds, needs), **work), demand), self.now - start

        return asyncio.ensure_future(wait())

    @property
    def computing(self):
        return [process for process in self.all if process.computes]

    async def wait(self, seconds):
        for _ in range(round(seconds / STEP)):
            await settle()
            assert len(self.computing) <= self.scheduler.cores
            assert sum(not process.stopped for process in self.all) <= self.scheduler.processes.most
            self.now += STEP
            for process in self.computing:
                process.advance()
            await settle()
            self.scheduler.tick()
        await settle()

    async def latency(self, *request, **more):
        task = self.ask(*request, **more)
        while not task.done():
            await self.wait(STEP)
        return task.result()[1]


async def settle():
    for _ in range(4):
        await asyncio.sleep(0)


def in_a_loop(test):
    return lambda: asyncio.run(test())


@in_a_loop
async def test_short_jobs_run_in_order_and_every_core_is_used():
    hall = Hall(cores=2)
    tasks = [hall.ask(0.1, client) for client in range(6)]
    await hall.wait(1)
    waits = [task.result()[1] for task in tasks]
    assert waits == sorted(waits)
    assert waits[-1] <= 0.3 + STEP + 1e-9


@in_a_loop
async def test_a_long_job_stands_aside_and_loses_nothing():
    hall = Hall()
    long = hall.ask(3, "a")
    await hall.wait(1)
    assert await hall.latency(0.05, "b") <= 0.1
    assert await hall.latency(0.05, "a") <= 0.1
    await hall.wait(2.1)
    assert long.result()[0].seconds == pytest.approx(3)


@in_a_loop
async def test_clients_who_fill_every_process_hold_up_neither_fits_nor_curves():
    hall = Hall(cores=2)
    hogs = [hall.ask(15, client) for client in "abc" for _ in range(6)]
    await hall.wait(4)
    assert max([await hall.latency(0.05, student) for student in range(10)]) <= 0.1
    assert await hall.latency(0.5, "curve", "background") <= 0.6
    assert await hall.latency(2, "patient") <= 5
    assert not any(hog.done() for hog in hogs)


@in_a_loop
async def test_abandoning_each_job_early_does_not_escape_the_debt():
    hall = Hall()
    for _ in range(30):
        hog = hall.ask(9, "hog")
        await hall.wait(0.1)
        hog.cancel()
    hall.ask(9, "hog")
    assert await hall.latency(0.1, "student") <= 0.15


@pytest.mark.parametrize(
    ("flood", "student"),
    [({"is_new": True}, {}), ({"kind": "the same"}, {}), ({"address": "elsewhere"}, {"address": "here"})],
)
def test_a_flood_of_connections_does_not_hold_up_a_student(flood, student):
    async def run():
        hall = Hall()
        for connection in range(40):
            hall.ask(9, connection, **flood)
        await hall.wait(0.3)
        assert await hall.latency(0.05, "student", **student) <= 0.6

    asyncio.run(run())


@in_a_loop
async def test_a_steady_stream_of_short_jobs_does_not_starve_a_longer_fit():
    hall = Hall()
    longer = hall.ask(0.5, "a")
    for client in range(100):
        hall.ask(0.075, client)
        await hall.wait(0.075)
    assert longer.done()


@in_a_loop
async def test_more_long_jobs_than_processes_all_finish():
    hall = Hall()
    tasks = [hall.ask(1.5, client) for client in range(12)]
    await hall.wait(1.3 * 1.5 * 12)
    assert all(task.done() and task.result() for task in tasks)


@in_a_loop
async def test_abandoned_work_stops_within_a_second_but_a_short_fit_keeps_its_process():
    hall = Hall()
    for seconds, is_stopped in ((0.1, False), (9, True)):
        running, waiting = hall.ask(seconds, "a"), hall.ask(9, "b", "background")
        await hall.wait(0.05)
        (process,) = hall.computing
        running.cancel()
        waiting.cancel()
        await hall.wait(0.9)
        assert (hall.computing, process.stopped) == ([], is_stopped)


@in_a_loop
async def test_a_target_returns_to_the_process_that_has_met_it():
    hall = Hall(cores=2)
    first = {target: hall.ask(0.1, target, target=target) for target in "fg"}
    await hall.wait(0.2)
    assert first["f"].result()[0] is not first["g"].result()[0]
    for target in "fgf":
        # The second waits for the first, rather than resolve the target in another process.
        again = [hall.ask(0.05, target, target=target) for _ in range(2)]
        await hall.wait(0.2)
        assert {task.result()[0] for task in again} == {first[target].result()[0]}


@in_a_loop
async def test_a_prefetch_gets_only_an_idle_core():
    hall = Hall()
    assert await hall.latency(0.05, "a", "prefetch") <= 0.1
    hall.ask(9, "b", "background")
    await hall.wait(5)
    with pytest.raises(Dropped):
        await hall.latency(0.05, "a", "prefetch")


@in_a_loop
async def test_a_spare_time_job_is_declined_at_once_behind_others_but_waits_for_its_own_client():
    hall = Hall()
    hall.ask(0.3, "a")
    own, other = (hall.ask(0.05, client, "spare", is_bulk=True) for client in "ab")
    await hall.wait(0.15)
    assert isinstance(other.exception(), Dropped)
    await hall.wait(0.3)
    assert 0.3 < own.result()[1] < 0.45


@in_a_loop
async def test_of_too_many_deferrable_jobs_none_waits_long_and_all_go_before_spare_time_work():
    hall = Hall()
    busy, spare = hall.ask(0.05, "a"), hall.ask(0.05, "b", "spare", is_bulk=True)
    jobs = [hall.ask(0.05, client, "deferrable", is_bulk=True) for client in range(20)]
    await hall.wait(0.4)
    assert busy.result()
    assert isinstance(spare.exception(), Dropped)
    assert 4 <= [type(job.exception()) for job in jobs].count(type(None)) <= 5


@in_a_loop
async def test_a_client_with_long_jobs_cannot_have_the_spare_time_jobs_of_others_declined():
    hall = Hall()
    hall.ask(15, "hog")
    await hall.wait(4)
    assert await hall.latency(0.05, "student", "spare", is_bulk=True) <= 0.1


@in_a_loop
async def test_a_steady_stream_of_spare_time_jobs_does_not_starve_a_long_fit():
    hall = Hall()
    long, others = hall.ask(2, "a", "background"), []
    for client in range(50):
        others.append(hall.ask(0.05, client, "spare", is_bulk=True))
        await hall.wait(0.05)
    assert long.done()
    await hall.wait(1)
    assert Dropped in {type(other.exception()) for other in others}


@in_a_loop
async def test_a_full_queue_turns_away_the_client_that_filled_it():
    hall = Hall(capacity=4)
    hogs = [hall.ask(9, "hog") for _ in range(5)]
    await hall.wait(0.05)
    assert await hall.latency(0.05, "student") <= 0.3
    assert [type(hog.exception()) for hog in hogs if hog.done()] == [QueueFull] * 2


@in_a_loop
async def test_the_limits_count_only_what_a_request_itself_uses():
    hall = Hall()
    within = [hall.ask(19, client, needs=9 * 10**7) for client in "ab"]
    await hall.wait(39)
    assert all(task.result() for task in within)
    for request, words in (({"seconds": 21}, "20 s"), ({"seconds": 1, "needs": 11 * 10**7}, "100 MB")):
        with pytest.raises(Refusal, match=words):
            await hall.latency(client="a", **request)
        assert not hall.computing


@in_a_loop
async def test_a_killed_process_costs_at_most_its_own_request():
    for kills, loss in ((1, ProcessLost), (2, ProcessLost), (3, LostWhileIdle)):
        hall = Hall(cores=2)
        victim = hall.ask(1, "a")
        await hall.wait(0.1)
        doomed = hall.computing
        other = hall.ask(1, "b")
        await hall.wait(0.1)
        spared = set(hall.computing) - set(doomed)
        for _ in range(kills):
            (process,) = set(hall.computing) - spared
            process.result.set_exception(loss())
            await hall.wait(0.1)
        await hall.wait(2)
        assert other.result()[0] in spared
        assert isinstance(victim.exception(), ProcessLost) == (kills == 2)


def test_requests_fail_rather_than_hang_if_no_process_can_start(monkeypatch):
    monkeypatch.setattr(Pretended, "ready", False)
    monkeypatch.setattr(Pretended, "failure_to_start", OSError())

    async def run():
        await Hall().latency(0.1, "a")

    with pytest.raises(Fault, match="OSError"):
        asyncio.run(run())
